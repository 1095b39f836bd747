//! The real window on an X server of its own, judged by the pixels on that server's screen.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use greenroom_director::format::{Pixels, ScriptType};
use greenroom_director::tools::MovieBuilder;
use greenroom_gfx::Surface;
use greenroom_player::{Picture, saved_tick};
use greenroom_testkit::{Scratch, program_test};

use crate::{command, done};

/// Of the launcher's window, which the game then plays in.
const SCREEN: [usize; 2] = [1040, 760];
const BAR_HEIGHT: usize = 36;
const GAME: &str = "demo:grime";

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Desktop<'a> {
    scratch: &'a Scratch,
    display: String,
    _server: Running,
}

impl<'a> Desktop<'a> {
    fn start(scratch: &'a Scratch) -> Self {
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0"]);
        server.arg(format!("{}x{}x24", SCREEN[0], SCREEN[1])).arg("-fbdir").arg(scratch.path());
        let mut server = Running(server.stdout(Stdio::piped()).spawn().unwrap());
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        Self { scratch, display: format!(":{}", number.trim()), _server: server }
    }

    fn launch(&self) -> Running {
        let mut launcher = command(self.scratch, "");
        launcher.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1");
        launcher.env("GREENROOM_GAMEPAD", self.scratch.join("no-pad"));
        let running = Running(launcher.spawn().unwrap());
        self.wait("the launcher", || self.try_to("search --onlyvisible --name ^Greenroom$ windowfocus"));
        running
    }

    fn try_to(&self, words: &str) -> bool {
        let ran = Command::new("xdotool").args(words.split(' ')).env("DISPLAY", &self.display).output();
        ran.unwrap().status.success()
    }

    fn act(&self, words: &str) {
        assert!(self.try_to(words), "{words}");
    }

    /// Xvfb keeps its screen in a file that ends with the pixels.
    fn shown(&self, [left, top]: [usize; 2], [width, height]: [usize; 2]) -> Picture {
        let file = self.scratch.read("Xvfb_screen0");
        let screen = file[file.len() - SCREEN[0] * SCREEN[1] * 4..].as_chunks::<4>().0;
        let mut picture = Picture::new(width, height);
        for (index, pixel) in picture.pixels_mut().iter_mut().enumerate() {
            let [blue, green, red, _] = screen[(top + index / width) * SCREEN[0] + left + index % width];
            *pixel = [red, green, blue, 255];
        }
        picture
    }

    fn shows(&self, picture: &Picture) -> bool {
        let size = [picture.width(), picture.height()];
        self.shown([(SCREEN[0] - size[0]) / 2, (SCREEN[1] + BAR_HEIGHT - size[1]) / 2], size) == *picture
    }

    fn wait(&self, what: &str, mut is_done: impl FnMut() -> bool) {
        let start = Instant::now();
        while !is_done() {
            if start.elapsed() > Duration::from_secs(60) {
                let screen = greenroom_gfx::png::encode(&self.shown([0, 0], SCREEN)).unwrap();
                panic!("waited in vain for {what}; see {:?}", self.scratch.write("screen.png", screen));
            }
            sleep(Duration::from_millis(100));
        }
    }

    /// What the headless command draws.
    fn expected(&self, options: &str) -> Picture {
        done(self.scratch, &format!("run {GAME} {options} --no-draw --png expected.png"));
        greenroom_gfx::png::decode(&self.scratch.read("expected.png")).unwrap()
    }

    /// Presses F5, copies the save to `name`, and gives its tick.
    fn quick_save(&self, name: &str) -> u64 {
        let path = || {
            let folder = fs::read_dir(self.scratch.join("greenroom/saves")).ok()?.flatten().next()?;
            Some(folder.path().join("quick.sav"))
        };
        let written = || fs::metadata(path()?).ok()?.modified().ok();
        let before = written();
        self.act("key F5");
        self.wait("a quick save", || written() != before);
        let save = fs::read(path().unwrap()).unwrap();
        self.scratch.write(name, &save);
        saved_tick(&save).unwrap()
    }

    /// Plays with `key` held until `is_enough` of the tick, and pauses.
    fn play_until(&self, key: &str, is_enough: impl Fn(u64) -> bool, name: &str) -> u64 {
        let mut tick = 0;
        self.wait(key, || {
            self.act(&format!("keydown {key} key F9 sleep 0.7 key F9 keyup {key}"));
            tick = self.quick_save(name);
            is_enough(tick)
        });
        tick
    }
}

#[program_test("Xvfb", "xdotool")]
fn a_demo_is_opened_played_saved_rewound_reported_and_loaded() {
    let scratch = Scratch::default();
    scratch.write(
        "greenroom/settings.json",
        r#"{"scaling": "whole", "volume": 0, "hot_keys": {"report": "insert"}}"#,
    );
    scratch.write("greenroom/library.json", "{\"games\": [");
    let desktop = Desktop::start(&scratch);
    drop(desktop.launch());
    assert_eq!(scratch.text("greenroom/library-damaged-001.json"), "{\"games\": [");

    let _window = desktop.launch();
    let index = greenroom_demos::DEMOS.iter().position(|demo| GAME.ends_with(demo.engine)).unwrap();
    let cover = [100 + index % 3 * 334, 120 + index / 3 * 327];
    desktop.wait("the demo's cover", || {
        let pixels = desktop.shown(cover, [100, 60]);
        pixels.pixels().iter().collect::<std::collections::BTreeSet<_>>().len() > 200
    });
    desktop.act(&format!("mousemove {} {} sleep 0.2 click 1", cover[0], cover[1]));
    desktop.wait("the game", || desktop.try_to("search --name ..Greenroom$"));
    // Only now: a slow window that hears the move with the click takes the click to be there.
    desktop.act("mousemove 5 700 key F9");

    desktop.play_until("F7", |tick| tick > 300, "first.sav");
    let first_tick = desktop.play_until("Up", |_| true, "first.sav");
    let first = desktop.expected(&format!("--load first.sav --ticks {first_tick}"));
    desktop.wait("the saved picture", || desktop.shows(&first));
    desktop.act("key F10");
    assert_eq!(desktop.quick_save("stepped.sav"), first_tick + 1);

    // From here on, play has begun from a save.
    desktop.act("key F8");
    let late_tick = desktop.play_until("Left", |tick| tick > first_tick + 150, "late.sav");
    let late = desktop.expected(&format!("--load late.sav --ticks {late_tick}"));
    assert!(late != first);
    desktop.wait("the later picture", || desktop.shows(&late));

    desktop.act("keydown F6");
    desktop.wait("rewinding", || !desktop.shows(&late));
    desktop.act("keyup F6 key F10");
    let rewound_tick = desktop.quick_save("rewound.sav");
    assert!((first_tick + 1..late_tick).contains(&rewound_tick), "{first_tick} {rewound_tick} {late_tick}");
    desktop.act("key Insert");
    let report = "greenroom/captures/problem-001.txt";
    desktop.wait("the report", || scratch.join(report).exists());
    desktop.act("key Escape");
    let rewound = desktop.expected(&format!("--input {report} --save replayed.sav"));
    assert!(scratch.read("replayed.sav") == scratch.read("rewound.sav"));
    desktop.wait("the report's picture", || desktop.shows(&rewound));

    desktop.act("keydown Right key F9");
    desktop.wait("play", || !desktop.shows(&rewound));
    desktop.act("keyup Right key F9 key F8");
    desktop.wait("the loaded picture", || desktop.shows(&rewound));
}

#[program_test("Xvfb", "xdotool")]
fn two_windows_on_one_library_each_keep_their_play_through_a_signal() {
    let scratch = Scratch::default();
    let desktop = Desktop::start(&scratch);
    let mut windows = ["one", "two"].map(|name| {
        let mut window = command(&scratch, &format!("play demo:nspace --record {name}.txt"));
        window.env("DISPLAY", &desktop.display).env("GREENROOM_GAMEPAD", scratch.join("no-pad"));
        Running(window.spawn().unwrap())
    });
    // A window that is wholly covered stands still.
    desktop.wait("both windows", || {
        desktop.try_to("search --onlyvisible --name Greenroom$ windowmove %2 600 0")
    });
    let automatic_ticks = || {
        let games = fs::read_dir(scratch.join("greenroom/saves")).into_iter().flatten().flatten();
        let paths =
            games.flat_map(|game| fs::read_dir(game.path()).unwrap().flatten()).map(|file| file.path());
        let is_automatic = |name: &str| name.starts_with("auto-") && name.ends_with(".sav");
        let paths = paths.filter(|path| is_automatic(&path.file_name().unwrap().to_string_lossy()));
        paths.map(|path| saved_tick(&fs::read(path).unwrap()).unwrap()).collect::<Vec<_>>()
    };
    desktop.wait("an automatic save of each", || automatic_ticks().len() == 2);
    for (window, name) in windows.iter_mut().zip(["one.txt", "two.txt"]) {
        crate::send("-TERM", &window.0);
        desktop.wait("the window to close", || window.0.try_wait().unwrap().is_some());
        let last = greenroom_player::InputFile::parse(&scratch.read(name)).unwrap().last_tick();
        assert!(automatic_ticks().contains(&last), "{last} {:?}", automatic_ticks());
    }
}

#[program_test("Xvfb", "xdotool")]
fn a_protected_movie_is_stopped_stepped_back_and_asked_who_changed_a_global() {
    const RULES: &str = "global score, turns\n\non exitFrame\n  set turns = turns + 1\n  if turns = 2 then\n    set score = 7\n  end if\nend";
    let mut movie = MovieBuilder::new(320, 240);
    let rules = movie.script("rules", ScriptType::Movie, RULES).unwrap();
    movie.draft.members.get_mut(&rules).unwrap().record.script_source.clear();
    let dot = movie.bitmap("dot", Pixels::Indexed(Surface::from_fn(4, 4, |_, _| 255)));
    movie.sprite(1, 1..=1, movie.cell(dot, 10, 10));
    let scratch = Scratch::default();
    scratch.write("game/A.DXR", movie.finish().unwrap());

    let desktop = Desktop::start(&scratch);
    let mut window = command(&scratch, "play game/A.DXR");
    window.env("DISPLAY", &desktop.display).env("WINIT_X11_SCALE_FACTOR", "1");
    let _window = Running(window.env("GREENROOM_GAMEPAD", scratch.join("no-pad")).spawn().unwrap());
    desktop.wait("the window", || {
        desktop
            .try_to("search --onlyvisible --name Greenroom$ windowmove 0 0 windowsize 1040 760 windowfocus")
    });
    // The line and the tick, as the window's title gives them.
    let stop = || {
        let title = Command::new("xdotool")
            .args(["getwindowfocus", "getwindowname"])
            .env("DISPLAY", &desktop.display)
            .output();
        let title = String::from_utf8(title.unwrap().stdout).unwrap();
        <[u64; 2]>::try_from(Vec::from_iter(title.split(' ').filter_map(|word| word.parse().ok()))).ok()
    };
    // Each click waits for the part of the window that it changes.
    let act = |words: &str, corner, size| {
        let before = desktop.shown(corner, size);
        desktop.act(words);
        desktop.wait(words, || desktop.shown(corner, size) != before);
    };
    let click = |[x, y]: [usize; 2]| format!("mousemove {x} {y} sleep 0.5 click 1 sleep 0.5");
    desktop.wait("ten frames", || {
        desktop.shown([900, 700], [1, 1]).pixels()[0] == [255; 4] && desktop.quick_save("a.sav") > 40
    });
    act("key F3", [700, 600], [20, 20]);
    act(&click([899, 56]), [630, 140], [200, 100]);
    act(&click([760, 222]), [0, 430], [400, 140]);
    desktop.act(&click([300, 489]));
    desktop.wait("the breakpoint", || stop().is_some());
    let [line, tick] = stop().unwrap();
    assert_eq!(line, 4);
    desktop.act(&click([668, 125]));
    desktop.wait("the step back", || stop() == Some([5, tick - 4]));
    desktop.act(&click([656, 279]));
    // The second frame ends in tick 9.
    desktop.wait("the change of the score", || stop() == Some([6, 9]));
}
