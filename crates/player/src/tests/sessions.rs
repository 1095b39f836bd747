use std::io::Cursor;

use greenroom_testkit::Scratch;

use super::toy;
use crate::host::{FolderSink, Inputs, Session, Setup};
use crate::{Action, Input, Result};

fn run(scratch: &Scratch, input: &str, setup: Setup) -> Result<()> {
    let setup = Setup { input: Some(scratch.write("in.txt", input)), ..setup };
    let mut session = Session::open(&toy::game("TOY"), setup, |_| {})?;
    while !session.is_over() && session.player().tick() < session.input().last_tick() {
        session.step(Vec::new())?;
    }
    session.finish()
}

#[test]
fn a_recording_replays_alone_and_a_save_goes_on() {
    let scratch = Scratch::default();
    let file = |name| Some(scratch.join(name));
    let input = "2 move 2 1\n5 move 3 3";
    let setup = Setup { seed: Some(7), ..Setup::default() };
    run(&scratch, input, Setup { trace: file("first"), record: file("record"), ..setup.clone() }).unwrap();
    run(&scratch, &scratch.text("record"), Setup { trace: file("second"), ..Setup::default() }).unwrap();
    assert_eq!(scratch.text("first"), scratch.text("second"));
    run(&scratch, input, Setup { ticks: Some(3), save: file("save"), ..setup }).unwrap();
    run(&scratch, input, Setup { load: file("save"), trace: file("rest"), ..Setup::default() }).unwrap();
    let first = scratch.text("first");
    let lines: Vec<_> = first.lines().collect();
    assert_eq!(scratch.text("rest").lines().collect::<Vec<_>>(), [lines[0], lines[4], lines[5]]);
    assert_eq!(serde_json::from_str::<crate::State>(lines[5]).unwrap()["state"]["count"], 12);
}

#[test]
fn the_games_files_and_shots_stay_in_their_folders() {
    let scratch = Scratch::default();
    scratch.write("saves/HI.TXT", "9");
    let setup = Setup {
        save_dir: Some(scratch.join("saves")),
        shots: Some(scratch.join("shots")),
        ..Setup::default()
    };
    run(&scratch, "1 eval score\n2 eval score\n2 eval shot", setup).unwrap();
    assert_eq!(scratch.text("saves/HI.TXT"), "9!!");
    assert!(scratch.read("shots/A.BMP.png").starts_with(b"\x89PNG"));
}

#[test]
fn an_error_that_ends_the_game_still_leaves_the_report_and_the_sound() {
    let scratch = Scratch::default();
    let setup = Setup { report: Some(scratch.join("r")), wav: Some(scratch.join("w")), ..Setup::default() };
    assert_eq!(run(&scratch, "2 eval die\n9 press a", setup).unwrap_err().cause(), "no next room");
    assert!(scratch.text("r").contains(r#""ended": "error""#));
    let wav = scratch.read("w");
    assert_eq!((wav.len(), &wav[40..48]), (44 + 5880, &[0xf8, 0x16, 0, 0, 1, 0, 0xff, 0xff][..]));
}

#[test]
fn inputs_and_the_game_files_beside_them_are_never_written_over() {
    let scratch = Scratch::default();
    for output in [scratch.join("./in.txt"), scratch.write("next.toy", "TOY next")] {
        let setup = Setup { trace: Some(scratch.join("trace")), record: Some(output), ..Setup::default() };
        assert!(run(&scratch, "1 press a", setup).unwrap_err().cause().contains("never written over"));
    }
    assert_eq!((scratch.text("in.txt"), scratch.text("next.toy")), ("1 press a".into(), "TOY next".into()));
    assert_eq!(std::fs::read_dir(scratch.path()).unwrap().count(), 2);
}

#[test]
fn videos_hold_each_change_for_as_long_as_it_showed() {
    let scratch = Scratch::default();
    for name in ["v.png", "v.gif"] {
        run(&scratch, "7 move 2 1\nticks 30", Setup { video: Some(scratch.join(name)), ..Setup::default() })
            .unwrap();
    }
    let mut png = png::Decoder::new(Cursor::new(scratch.read("v.png"))).read_info().unwrap();
    assert_eq!(png.info().animation_control.unwrap().num_frames, 2);
    let mut pixels = [0; 192];
    let frames = [(); 2].map(|()| {
        png.next_frame(&mut pixels).unwrap();
        png.info().frame_control.map(|frame| (frame.width, frame.height, frame.delay_num)).unwrap()
    });
    assert_eq!((frames, pixels[0], pixels[15]), ([(8, 8, 6), (3, 2, 24)], 0, 255));
    let gif = gif::Decoder::new(Cursor::new(scratch.read("v.gif"))).unwrap();
    let frames: Vec<_> =
        gif.into_iter().map(Result::unwrap).map(|frame| (frame.width, frame.delay)).collect();
    assert_eq!(frames, [(8, 10), (3, 40)]);
}

#[test]
fn extracted_names_stay_inside_and_apart() {
    let scratch = Scratch::default();
    let sink = FolderSink::new(scratch.join("out"), Inputs::default());
    crate::tools::extract(&toy::game("TOY"), None, &sink, &()).unwrap();
    let written = crate::Game::open(&scratch.join("out"), &[]).unwrap().tree;
    assert_eq!(
        written.paths().collect::<Vec<_>>(),
        ["_/_/up.txt", "_aux.png", "a/same-2.TXT", "a/Same.txt", "C__nul"]
    );
}

#[test]
fn a_problem_report_replays_from_a_save_and_only_with_its_game() {
    let scratch = Scratch::default();
    let mut session =
        Session::open(&toy::game("TOY"), Setup { seed: Some(7), ..Setup::default() }, |_| {}).unwrap();
    let step = |session: &mut Session, x| session.step(vec![Action::Input(Input::Move { x, y: 0 })]).unwrap();
    step(&mut session, 1);
    let save = session.player().save().unwrap();
    step(&mut session, 2);
    session.load(&toy::game("TOY"), &save).unwrap();
    step(&mut session, 3);
    session.step(Vec::new()).unwrap();
    let report = session.player().problem_report().unwrap();
    assert!(report.contains(env!("CARGO_PKG_VERSION")) && report.contains("command fly"), "{report}");
    run(&scratch, &report, Setup { save: Some(scratch.join("end")), ..Setup::default() }).unwrap();
    assert_eq!(std::fs::read(scratch.join("end")).unwrap(), session.player().save().unwrap());

    let refusal = |text: &str| run(&scratch, text, Setup::default()).unwrap_err().to_string();
    assert!(refusal(&report.replace("game toy", "game director")).contains("recorded with another game"));
    assert!(refusal(report.trim_end().rsplit_once('\n').unwrap().0).contains("incomplete"));
}
