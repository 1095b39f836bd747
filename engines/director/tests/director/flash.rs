//! Flash members. What is expected is what the MX 2004 manual says.

use greenroom_core::{Engine, Input, Key, Options, Output, Redraw, Rgb};

use greenroom_files::Game;
use greenroom_flash::tools::assemble;
use greenroom_testkit::{corpus, corpus_test};

use crate::dictionary::BLANK;

/// A red button of 10 pixels in the corner, in a movie of three frames.
const WORDS: &str = "1 'clip 2 createEmptyMovieClip() pop  16711680 1 $clip .beginFill() pop
    0 10 2 $clip .lineTo() pop  10 10 2 $clip .lineTo() pop  10 0 2 $clip .lineTo() pop  0 $clip .endFill() pop
    $clip { 'event:heard(7,\"two\") 1 getURL() pop } .onRelease=  5 =score
    { $arguments 0 get dup + return } =twice  stop frame 'second =reached stop frame stop";
const SET_UP: &str = r#"the colorDepth = 32
    new(#script).scriptText = "on heard me, a, b" & RETURN & "global gHeard" & RETURN & "gHeard = [a, b]" & RETURN & "end"
    bar = new(#bitmap)
    bar.image = image(64, 8, 32)
    bar.image.fill(rect(0, 0, 64, 8), rgb(0, 0, 0))
    m = new(#flash)
    m.fileName = "a.swf"
    m.name = "a"
    repeat with i = 1 to 2
        puppetSprite i, 1
        sprite(i).member = [bar, m][i]
        sprite(i).rect = rect(0, 0, 64, [8, 48][i])
    end repeat"#;

struct Stage(Box<dyn Engine>, Output);

impl Stage {
    /// The movie lies in the corner at its own size, over a black bar along the top.
    fn new() -> Self {
        let files =
            [("A.dir".into(), std::fs::read(corpus(BLANK)).unwrap()), ("a.swf".into(), assemble(8, WORDS))];
        let game = Game::from_files(files);
        let mut stage = Self(greenroom_director::open(&game, Options::default()).unwrap(), Output::default());
        stage.run(1);
        stage.eval(SET_UP);
        stage.run(10);
        stage
    }

    fn run(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.0.step(&[], &mut self.1));
    }

    fn eval(&mut self, code: &str) -> String {
        self.0.eval(code, &mut self.1).unwrap().unwrap_or_default()
    }

    fn top_row<const N: usize>(&mut self, xs: [usize; N]) -> [Rgb; N] {
        self.run(10);
        let picture = self.0.draw(Redraw::Changed, &mut self.1);
        xs.map(|x| picture.get(x, 4).unwrap())
    }
}

#[corpus_test]
fn lingo_reads_and_steers_a_linked_movie() {
    let mut stage = Stage::new();
    for (command, question, answer) in [
        (
            "",
            "[member(\"a\").frameCount, member(\"a\").frameRate, member(\"a\").flashRect]",
            "[3, 60, rect(0, 0, 64, 48)]",
        ),
        ("", "[sprite(2).frame, sprite(2).playing, sprite(2).getVariable(\"score\")]", "[1, 0, \"5\"]"),
        ("sprite(2).setVariable(\"score\", \"9\")", "[getVariable(sprite 2, \"score\")]", "[\"9\"]"),
        (
            "sprite(2).callFrame(2)",
            "[sprite(2).frame, sprite(2).getVariable(\"reached\")]",
            "[1, \"second\"]",
        ),
        ("sprite(2).goToFrame(3)", "[sprite(2).frame]", "[3]"),
        ("", "[sprite(2).getVariable(\"_root\", 0).twice(21)]", "[42]"),
        ("", "[sprite(2).hitTest(point(5, 5)), sprite(2).hitTest(point(25, 5))]", "[#button, #background]"),
        ("sprite(2).setFlashProperty(\"clip\", #posX, 20)", "[sprite(2).hitTest(point(25, 5))]", "[#button]"),
        (
            "sprite(2).rect = rect(0, 0, 128, 96)",
            "[sprite(2).flashToStage(point(10, 20))]",
            "[point(20, 40)]",
        ),
        (
            "",
            "[newObject(\"Array\", 4, 5, 6).join(\"-\"), newObject(\"Array\", 4, 5, 6)[0]]",
            "[\"4-5-6\", 4]",
        ),
    ] {
        (!command.is_empty()).then(|| stage.eval(command));
        assert_eq!(stage.eval(question), answer, "{command}");
    }
    assert_eq!(stage.1.problems, []);
}

#[corpus_test]
fn ink_and_size_decide_what_is_drawn() {
    let (mut stage, red) = (Stage::new(), Rgb::new(255, 0, 0));
    let (white, black) = (Rgb::new(255, 255, 255), Rgb::new(0, 0, 0));
    assert_eq!(stage.top_row([9, 10, 20]), [red, white, white]);
    stage.eval("sprite(2).directToStage = 0\nsprite(2).ink = 36");
    assert_eq!(stage.top_row([9, 10, 20]), [red, black, black]);
    stage.eval("sprite(2).rect = rect(0, 0, 128, 96)");
    assert_eq!(stage.top_row([9, 19, 20]), [red, red, black]);
    stage.eval("sprite(2).imageEnabled = 0");
    assert_eq!(stage.top_row([9]), [black]);
}

#[corpus_test]
fn a_button_sends_an_event_to_lingo() {
    let mut stage = Stage::new();
    for input in [Input::Move { x: 5, y: 5 }, Input::Press(Key::Mouse), Input::Release(Key::Mouse)] {
        stage.0.step(&[input], &mut stage.1);
        stage.run(5);
    }
    assert_eq!(stage.eval("_global.gHeard"), "[7, \"two\"]");
}

#[corpus_test]
fn flash_games_are_the_same_whether_or_not_they_are_drawn_and_saved() {
    for path in ["spybot/spybot_0807_sw.dcr", "junkbot/junkbot2_13g_asp.dcr", "lions-abcow/abcow.dcr"] {
        let game = Game::open(&corpus(&format!("director/web/{path}")), &[]).unwrap();
        let open = || greenroom_director::open(&game, Options::default()).unwrap();
        let (mut plain, mut watched) = (open(), open());
        for tick in 1..=240 {
            let mut outputs = [Output::default(), Output::default()];
            plain.step(&[], &mut outputs[0]);
            watched.step(&[], &mut outputs[1]);
            assert!(outputs[0].sound == outputs[1].sound, "{path}, tick {tick}");
            let picture = watched.draw(Redraw::Changed, &mut outputs[1]).clone();
            if tick % 79 == 0 {
                let save = watched.snapshot().unwrap();
                assert!(save == plain.snapshot().unwrap(), "{path}, tick {tick}");
                watched = open();
                watched.restore(&save).unwrap();
                assert!(picture == *watched.draw(Redraw::Full, &mut outputs[1]), "{path}, tick {tick}");
            }
        }
    }
}
