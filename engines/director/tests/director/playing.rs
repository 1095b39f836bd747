//! Lingo and the playback head, on movies made for each rule. Values come from the Lingo dictionary.

use greenroom_core::{Engine, Input, Key, Options, Output, Problem, Redraw, Rgb};
use greenroom_director::format::{Cell, FieldInfo, Frame, ScriptType, TextStyle};
use greenroom_director::tools::MovieBuilder;
use greenroom_files::Game;
use greenroom_gfx::Rect;

pub struct Stage {
    pub engine: Box<dyn Engine>,
    pub output: Output,
}

impl Stage {
    fn new(build: impl FnOnce(&mut MovieBuilder)) -> Self {
        let mut builder = MovieBuilder::new(200, 100);
        build(&mut builder);
        let game = Game::from_files([("A.DIR".to_owned(), builder.finish().unwrap())]);
        Self::open(&game, Options::default())
    }

    pub fn open(game: &Game, options: Options) -> Self {
        let mut stage =
            Self { engine: greenroom_director::open(game, options).unwrap(), output: Output::default() };
        stage.run(1);
        stage
    }

    fn with_script(source: &str) -> Self {
        Self::new(|movie| {
            movie.script("library", ScriptType::Movie, source).unwrap();
        })
    }

    pub fn run(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.engine.step(&[], &mut self.output));
    }

    pub fn input(&mut self, input: &[Input]) {
        self.engine.step(input, &mut self.output);
    }

    fn click(&mut self, x: i32, y: i32) {
        self.input(&[Input::Move { x, y }, Input::Press(Key::Mouse), Input::Release(Key::Mouse)]);
    }

    pub fn eval(&mut self, code: &str) -> String {
        self.engine.eval(code, &mut self.output).unwrap().unwrap_or_default()
    }

    pub fn pixel(&mut self, x: usize, y: usize) -> Rgb {
        self.engine.draw(Redraw::Changed, &mut self.output).get(x, y).unwrap()
    }
}

#[test]
fn expressions_have_the_dictionarys_values() {
    let mut stage = Stage::with_script("");
    for (code, expected) in [
        ("7 / 2", "3"),
        ("7 / 2.0", "3.5000"),
        ("-7 mod 4", "-3"),
        ("integer(3.5) && integer(-3.5)", "4 -4"),
        ("the maxInteger + 1", "-2147483648"),
        ("word 2 to 3 of \"fox  dog cat elk\"", "dog cat"),
        ("char 2 of item 2 of \"red,yellow\"", "e"),
        ("the last word in \"a bc\" & the number of items in \"a,,b\"", "bc3"),
        ("offset(\"media\", \"Macromedia\")", "6"),
        ("\"Macromedia\" starts \"MACRO\"", "1"),
        ("[1, 2, 3] * 2", "[2, 4, 6]"),
        ("point(1, 2) + [10, 20]", "point(11, 22)"),
        ("getProp([#a: 1, #b: \"x\"], #b)", "x"),
        ("getOne([#a: 10, #b: 12], 12)", "b"),
        ("union(rect(0, 0, 10, 10), rect(15, 15, 20, 20))", "rect(0, 0, 20, 20)"),
        ("value(\"[1, 2 + 3]\")", "[1, 5]"),
        ("framesToHMS(2710, 30, 0, 0)", " 00:01:30.10 "),
        ("HMStoFrames(\" 00:01:30.10 \", 30, 0, 0)", "2710"),
    ] {
        assert_eq!(stage.eval(code), expected, "{code}");
    }
}

#[test]
fn statements_change_strings_and_lists() {
    let mut stage = Stage::with_script("on byDo\nset n = 1\ndo \"set n = n + 41\"\nreturn n");
    for (code, expected) in [
        ("set x = \"a,b\"\nput \"e\" into item 4 of x", "a,b,,e"),
        ("set x = \"one two six\"\ndelete word 2 of x", "one six"),
        ("set x = \"ac\"\nput \"b\" after char 1 of x", "abc"),
        ("set x = [3, 1]\nsort x\nadd x, 2", "[1, 2, 3]"),
        ("set x = [1]\nsetAt x, 3, 9", "[1, 0, 9]"),
        ("set x = [:]\nsetaProp x, #a, 1\nset the a of x to 2", "[#a: 2]"),
        ("set x = 0\nrepeat with n in [1, 2, 4]\nset x = x + n\nend repeat", "7"),
        ("set x = byDo()", "42"),
    ] {
        stage.eval(code);
        assert_eq!(stage.eval("x"), expected, "{code}");
    }
}

#[test]
fn offspring_inherit_and_factories_keep_their_own_variables() {
    let mut stage = Stage::new(|movie| {
        movie
            .script(
                "animal",
                ScriptType::Movie,
                "property legs\non birth me\nset legs = 4\nreturn me\non count me\nreturn legs",
            )
            .unwrap();
        movie
            .script(
                "dog",
                ScriptType::Movie,
                "property ancestor\non birth me\nset ancestor = birth(script \"animal\")\nreturn me",
            )
            .unwrap();
        movie
            .script(
                "jar",
                ScriptType::Movie,
                "factory Jar\nmethod mNew n\ninstance held\nset held = n\nmethod mHeld\nreturn held",
            )
            .unwrap();
    });
    stage.eval("set rex = birth(script \"dog\")\nset the legs of rex to 3\nset one = Jar(mNew, 1)\nset two = Jar(mNew, 2)");
    assert_eq!(
        stage.eval("count(rex) && count(birth(script \"dog\")) && one(mHeld) && two(mHeld)"),
        "3 4 1 2"
    );
}

#[test]
fn a_puppet_ignores_the_score_until_it_is_released() {
    let mut stage = Stage::new(|movie| {
        let square = movie.rectangle("square", 10, 10, true);
        movie.sprite(1, 1..=1, movie.cell(square, 0, 0));
        movie.sprite(1, 2..=2, movie.cell(square, 50, 0));
        movie.frame_script(2, "on exitFrame\ngo the frame").unwrap();
    });
    stage.eval("puppetSprite 1, TRUE");
    stage.run(30);
    assert_eq!(
        (stage.eval("the frame"), stage.pixel(5, 5), stage.pixel(55, 5)),
        ("2".into(), Rgb::BLACK, Rgb::WHITE)
    );
    stage.eval("puppetSprite 1, FALSE");
    stage.run(30);
    assert_eq!((stage.pixel(5, 5), stage.pixel(55, 5)), (Rgb::WHITE, Rgb::BLACK));
}

#[test]
fn a_hotspot_takes_clicks_and_draws_nothing_and_a_moveable_sprite_follows_the_mouse() {
    let mut stage = Stage::new(|movie| {
        let (hotspot, square) =
            (movie.rectangle("hotspot", 20, 20, false), movie.rectangle("square", 10, 10, true));
        let script = Some(movie.script("click", ScriptType::Score, "on mouseUp\nput the clickOn").unwrap());
        movie.sprite(3, 1..=1, Cell { script, line_size: 0, ..movie.cell(hotspot, 0, 0) });
        movie.sprite(4, 1..=1, Cell { moveable: true, ..movie.cell(square, 50, 50) });
    });
    stage.click(30, 30);
    stage.click(5, 5);
    assert_eq!((stage.output.printed.clone(), stage.pixel(0, 0)), ("-- 3\n".into(), Rgb::WHITE));
    stage.input(&[Input::Move { x: 52, y: 52 }, Input::Press(Key::Mouse)]);
    stage.input(&[Input::Move { x: 102, y: 62 }, Input::Release(Key::Mouse)]);
    stage.run(30);
    assert_eq!(stage.eval("the loc of sprite 4"), "point(100, 60)");
}

#[test]
fn a_tempo_that_does_not_divide_60_carries_its_remainder() {
    let mut stage =
        Stage::with_script("global n\non startMovie\npuppetTempo 25\non exitFrame\nset n = n + 1");
    stage.run(600);
    assert_eq!(stage.eval("n"), "250");
}

#[test]
fn an_editable_field_takes_typing() {
    let mut stage = Stage::new(|movie| {
        let field = movie.field(
            "name",
            "A",
            TextStyle::default(),
            FieldInfo { editable: true, ..MovieBuilder::plain_box(100, 20) },
        );
        movie.sprite(1, 1..=1, movie.cell(field, 0, 0));
    });
    stage.input(&[Input::Type("nnx".into()), Input::Press(Key::Backspace)]);
    assert_eq!(stage.eval("field \"name\""), "Ann");
}

#[test]
fn a_menu_item_runs_by_mouse_and_by_key() {
    let mut stage = Stage::new(|movie| {
        movie.field(
            "menus",
            "menu: File\rOpen/O | put 1\rSave( | put 2",
            TextStyle::default(),
            MovieBuilder::plain_box(100, 20),
        );
    });
    stage.eval("installMenu cast \"menus\"");
    stage.input(&[Input::Move { x: 10, y: 0 }]);
    [0, 50, 30].into_iter().for_each(|y| stage.click(10, y));
    stage.input(&[Input::Press(Key::Command), Input::Press(Key::O)]);
    assert_eq!(stage.output.printed, "-- 1\n-- 1\n");
    assert_eq!(stage.eval("the name of menuItem 2 of menu \"File\""), "Save");
}

#[test]
fn file_io_writes_only_to_the_save_folder() {
    let mut stage = Stage::with_script("");
    stage
        .eval("set f = FileIO(mNew, \"write\", \"..\\..\\HI.TXT\")\nf(mWriteString, \"12 34\")\nf(mDispose)");
    stage.eval("set f = FileIO(mNew, \"read\", the pathName & \"hi.txt\")");
    assert_eq!(
        stage.eval("f(mReadWord) && f(mGetLength) && FileIO(mNew, \"read\", \"/etc/passwd\")"),
        "12 5 -43"
    );
    assert_eq!(
        stage.output.file_changes.iter().map(|change| change.name.as_str()).collect::<Vec<_>>(),
        ["hi.txt"]
    );
}

#[test]
fn a_waiting_script_is_saved_and_resumed() {
    let source = "on startMovie\nset l = [1]\nrepeat while the timer < 20\nend repeat\nput l && the timer";
    let (mut first, mut second) = (Stage::with_script(source), Stage::with_script(source));
    first.run(10);
    second.engine.restore(&first.engine.snapshot().unwrap()).unwrap();
    second.run(9);
    assert_eq!(second.output.printed, "-- \"[1] 20\"\n");
}

#[test]
fn a_runaway_script_and_a_missing_movie_are_named() {
    let mut stage = Stage::with_script(
        "on startMovie\ngo to movie \"attic\"\nspin\non spin\nrepeat while TRUE\nend repeat",
    );
    stage.run(300);
    let [Problem::Asset(missing), Problem::Script { place, message }] = &stage.output.problems[..] else {
        panic!("{:?}", stage.output.problems)
    };
    assert!(
        missing.contains("attic") && place.contains("handler spin, line ") && message.contains("runaway")
    );
}

#[test]
fn work_on_large_values_uses_up_the_ticks_instructions() {
    // Each of these turns would take a few instructions, if its size were not counted.
    for work in [
        "offset(\"b\", s)",
        "the number of words in s",
        "item 2 of s",
        "s = t",
        "s < t",
        "getPos(l, 5)",
        "getPos([s], t)",
        "l = m",
        "max(l)",
        "l + [1]",
        "string(l)",
    ] {
        let mut stage = Stage::with_script(&format!(
            "on startMovie\nglobal turns\nset s = \"a\"\nrepeat with i = 1 to 18\nset s = s & s\nend repeat
             set t = s & \"b\"\nset s = s & \"c\"\nset l = []\nsetAt l, 30000, 1\nset m = l + 0
             repeat with turns = 1 to 100\nset x = {work}\nend repeat\nput #done"
        ));
        assert_eq!(stage.output.printed, "", "{work}");
        stage.run(100);
        assert_eq!((&*stage.output.printed, &*stage.output.problems), ("-- #done\n", &[][..]), "{work}");
    }
}

#[test]
fn a_search_is_linear_and_one_endless_comparison_is_given_up() {
    let mut stage = Stage::with_script(
        "on long doublings\nset s = \"a\"\nrepeat with i = 1 to doublings\nset s = s & s\nend repeat\nreturn s",
    );
    assert_eq!(stage.eval("offset(long(19) & \"B\", long(20) & \"b\")"), "524289");
    let from_the_front = "set s = long(20)\nrepeat with i = 1 to 20000\nset x = offset(\"A\", s)\nend repeat";
    assert_eq!(stage.engine.eval(from_the_front, &mut stage.output), Ok(None));
    let code =
        "set s = long(23)\nset l = []\nset t = s & \"b\"\nrepeat with i = 1 to 100000\nadd l, t\nend repeat
                put getPos(l, s & \"c\")";
    assert!(stage.engine.eval(code, &mut stage.output).unwrap_err().to_string().contains("runaway"));
}

#[test]
fn a_recorded_score_plays_back() {
    let mut stage = Stage::new(|movie| {
        movie.rectangle("box", 10, 10, true);
    });
    stage.eval(
        "beginRecording
         repeat with i = 1 to 3
           go to frame i
           set the castNum of sprite 2 = 1
           set the locH of sprite 2 = i * 20
           updateFrame
         end repeat
         go to frame 2
         deleteFrame
         endRecording",
    );
    assert_eq!(stage.eval("the lastFrame"), "2");
    let places = [1, 2].map(|frame| {
        stage.eval(&format!("go to frame {frame}"));
        stage.eval("the locH of sprite 2")
    });
    assert_eq!(places, ["20", "60"]);
}

#[test]
fn a_film_loop_is_scaled_or_cropped_to_its_sprite() {
    let mut stage = Stage::new(|movie| {
        // Black from 10 to 30, of 40.
        let bar = movie.rectangle("bar", 20, 10, true);
        let frame = Frame { cells: vec![movie.cell(bar, 10, 0)], ..Frame::default() };
        let film = movie.film_loop("film", Rect::new(0, 0, 40, 10), vec![frame]);
        movie.sprite(1, 1..=1, Cell { width: 16, stretch: true, ..movie.cell(film, 108, 5) });
    });
    for (crop, centre, black) in [(0, 0, 104..112), (1, 0, 110..116), (1, 1, 100..116)] {
        stage.eval(&format!("set the crop of cast \"film\" to {crop}"));
        stage.eval(&format!("set the center of cast \"film\" to {centre}"));
        stage.eval("updateStage");
        assert_eq!(
            Vec::from_iter((0..200).filter(|&x| stage.pixel(x, 5) == Rgb::BLACK)),
            Vec::from_iter(black)
        );
    }
}
