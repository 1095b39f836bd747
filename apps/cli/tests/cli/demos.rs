use greenroom_demos::{DEMOS, Demo};
use greenroom_testkit::Scratch;
use serde_json::Value;

use crate::{done, refused};

/// Each demo, written to `game` in a folder of its own.
fn written() -> impl Iterator<Item = (&'static Demo, Scratch)> {
    DEMOS.iter().map(|demo| {
        let scratch = Scratch::default();
        done(&scratch, &format!("demo {} -o game", demo.engine));
        (demo, scratch)
    })
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_bare_command_wins_each_demo_and_leaves_pictures() {
    let scratch = Scratch::default();
    let ran = crate::run(&scratch, "");
    assert!(ran.code == 0 && ran.stderr.starts_with("No window can open"), "{ran:?}");
    let folder = std::path::Path::new(ran.stdout.split_once("Pictures are in ").unwrap().1.trim_end());
    for demo in DEMOS {
        assert!(ran.stdout.contains(&format!("({}): won", demo.engine)), "{ran:?}");
        assert!(folder.join(format!("{}-6.png", demo.engine)).is_file());
        assert!(refused(&scratch, &format!("play demo:{}", demo.engine)).contains("`greenroom run`"));
    }
}

#[test]
fn a_run_writes_every_output_and_goes_on_from_its_save() {
    for (demo, scratch) in written() {
        let outputs = "--trace whole --record record --report report --png a.png --wav a.wav";
        done(&scratch, &format!("run game --input game/tour.txt --ticks 90 --seed 5 {outputs}"));
        let whole = scratch.text("whole");
        let lines: Vec<_> = whole.lines().collect();
        assert_eq!((lines.len(), &json(lines[0])["seed"]), (91, &5.into()));
        let picture = greenroom_gfx::png::decode(&scratch.read("a.png")).unwrap();
        assert_eq!(json(lines[90])["picture"], format!("{:016x}", picture.hash()));
        assert_eq!(scratch.read("a.wav").len(), 44 + 90 * 735 * 4);
        let report = json(&scratch.text("report"));
        assert_eq!([&report["engine"], &report["ended"]], [demo.engine, "ticks"]);

        done(&scratch, &format!("run demo:{} --input record --ticks 40 --no-draw --save save", demo.engine));
        done(&scratch, "run game --input record --load save --full-redraw --trace rest");
        assert_eq!(scratch.text("rest").lines().skip(1).collect::<Vec<_>>(), lines[41..]);

        scratch.write("cut", &scratch.read("save")[..40]);
        assert!(refused(&scratch, "run game --load cut").starts_with("error: cut: damaged"));
    }
}

#[test]
fn a_demo_is_described_checked_and_extracted() {
    for (demo, scratch) in written() {
        assert_eq!(json(&done(&scratch, "info game --json"))["engine"], demo.engine);
        assert_eq!(json(&done(&scratch, "check game --json"))["ok"], true);
        done(&scratch, "extract game -o out");
        let extracted = greenroom_player::Game::open(&scratch.join("out"), &[]).unwrap().tree;
        assert!(extracted.paths().any(|path| path.ends_with(".png")), "{}", demo.engine);
    }
}

#[test]
fn a_check_in_json_says_which_game_it_is_and_quotes_none_of_it() {
    for (demo, scratch) in written() {
        let (files, whole) = ((demo.files)().unwrap(), done(&scratch, "check game --json"));
        let result = &json(&whole)["results"][0];
        assert!(
            result["engine"] == demo.engine && result["fingerprint"].is_string() && result["files"].is_null()
        );
        assert_eq!(json(&whole)["version"], env!("CARGO_PKG_VERSION"));

        let (path, largest) = files.iter().max_by_key(|(_, bytes)| bytes.len()).unwrap();
        scratch.write(&format!("game/{path}"), &largest[..largest.len() / 2]);
        let reports = whole + &crate::run(&scratch, "check game --json").stdout;
        assert!(reports.contains(r#""ok": false"#), "{}", demo.engine);
        let is_prose = |byte: &u8| byte.is_ascii_alphabetic() || *byte == b' ';
        let texts = files.iter().flat_map(|(_, bytes)| bytes.split(|byte| !is_prose(byte)));
        for text in texts.map(<[u8]>::trim_ascii).filter(|text| text.len() > 20) {
            assert!(!reports.contains(&*String::from_utf8_lossy(text)), "{}", demo.engine);
        }
    }
    let scratch = Scratch::default();
    scratch.write("odd/GAME.DAT", "secret");
    let files = |path| {
        json(&crate::run(&scratch, &format!("check {path} --json")).stdout)["results"][0]["files"].take()
    };
    assert_eq!([files("odd"), files("odd/GAME.DAT")], [json(r#"{"GAME.DAT": 6}"#), Value::Null]);
}

#[test]
fn bad_options_are_refused_and_nothing_is_lost() {
    for (demo, scratch) in written() {
        let (path, contents) = (demo.files)().unwrap().swap_remove(0);
        assert!(refused(&scratch, &format!("run game --png game/{path}")).contains("never written over"));
        assert!(scratch.read(&format!("game/{path}")) == contents);
        scratch.write("typo", "1 press a\n2 pres b");
        assert!(refused(&scratch, "run game --input typo").starts_with("error: typo: line 2: "));
        assert!(refused(&scratch, "run game --trace t --video v.mp4").contains(".gif"));
        assert!(refused(&scratch, "run game --start nowhere").contains("nowhere"));
        assert_eq!(std::fs::read_dir(scratch.path()).unwrap().count(), 2);
    }
}
