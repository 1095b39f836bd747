//! No command loses or leaks anything under its defaults.

use std::fs;

use greenroom_director::format::ScriptType;
use greenroom_director::tools::MovieBuilder;
use greenroom_testkit::{Scratch, corpus, corpus_test};

use crate::{command, done, refused, run};

fn movie(source: &str) -> Vec<u8> {
    let mut builder = MovieBuilder::new(200, 100);
    builder.script("library", ScriptType::Movie, source).unwrap();
    builder.finish().unwrap()
}

fn with_movie() -> Scratch {
    let scratch = Scratch::default();
    scratch.write("w/sub/A.DIR", movie("on startMovie\nbeep"));
    scratch
}

fn holds(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

#[test]
fn a_save_loads_after_a_move_a_new_name_or_a_stray_movie() {
    let scratch = with_movie();
    done(&scratch, "run w/sub/A.DIR --ticks 5 --save a.sav");
    scratch.write("w/note.txt", "a note");
    fs::rename(scratch.join("w/sub/A.DIR"), scratch.join("w/sub/B.DIR")).unwrap();
    done(&scratch, "run w --load a.sav --ticks 9 --save b.sav");
    scratch.write("w/INTRO.DIR", movie(""));
    for game in ["w", "w/sub", "w/sub/B.DIR"] {
        done(&scratch, &format!("run {game} --load b.sav --ticks 12"));
    }
    assert!(refused(&scratch, "run w/INTRO.DIR --load b.sav").contains("another game"));
}

#[test]
fn the_save_folder_is_not_rolled_back_and_only_what_the_game_uses_leaves_it() {
    let scratch = with_movie();
    scratch.write("own/letter.txt", "Dear Sir");
    let game = "run w --save-dir own --ticks 3";
    done(&scratch, &format!(r#"{game} --eval setPref("hi","1") --save own/old.sav"#));
    done(&scratch, &format!(r#"{game} --eval setPref("hi","9000")"#));
    assert_eq!(done(&scratch, &format!(r#"{game} --load own/old.sav --eval getPref("hi")"#)), "9000\n");

    scratch.write("in.txt", "2 eval put getPref(\"hi\")");
    let said = done(&scratch, &format!("{game} --input in.txt --record alone.txt --save new.sav"));
    assert_eq!((done(&scratch, "run w --input alone.txt"), said.contains("9000")), (said, true));
    let save = scratch.read("new.sav");
    assert!(!holds(&save, "Dear Sir") && !holds(&save, "old.sav"));
}

#[test]
fn a_grime_game_that_is_named_among_documents_cannot_read_them() {
    let scratch = Scratch::default();
    scratch.write("stuff/_system.lua", "print(readfrom('diary.txt') and read())");
    scratch.write("stuff/diary.txt", "Dear diary");
    let ran = run(&scratch, "run stuff/_system.lua --ticks 2");
    assert!(!ran.stdout.contains("Dear") && ran.stderr.contains("diary.txt is withheld"), "{ran:?}");
    assert!(done(&scratch, "run stuff --ticks 2").contains("Dear diary"));
}

#[test]
fn a_recording_carries_the_save_that_was_loaded_and_overruled_options_are_named() {
    let scratch = with_movie();
    done(&scratch, "run w --ticks 5 --eval random(9) --save a.sav");
    let ran = run(
        &scratch,
        "run w --load a.sav --ticks 9 --seed 4 --start NOPE --param a=b --record r.txt --save b.sav",
    );
    assert!(["--seed is", "--start is", "--param is"].iter().all(|it| ran.stderr.contains(it)), "{ran:?}");
    done(&scratch, "run w --input r.txt --save c.sav");
    assert_eq!(scratch.read("b.sav"), scratch.read("c.sav"));
}

#[test]
fn a_file_of_the_games_that_is_not_kept_fails_the_run() {
    let scratch = with_movie();
    scratch.write("own/hi.txt/in-the-way", "");
    let ran = run(&scratch, r#"run w --save-dir own --ticks 1 --eval setPref("hi","1")"#);
    assert!(ran.code == 1 && ran.stderr.contains("was not kept"), "{ran:?}");
}

#[test]
fn no_command_replaces_a_file_that_it_was_not_told_to() {
    let scratch = with_movie();
    scratch.write("out/tour.txt", "mine");
    assert!(refused(&scratch, "demo nspace -o out").contains("--force"));
    assert_eq!(
        (scratch.text("out/tour.txt"), fs::read_dir(scratch.join("out")).unwrap().count()),
        ("mine".into(), 1)
    );

    (0..2).for_each(|_| drop(done(&scratch, "extract w/sub/A.DIR -o x")));
    let folder = fs::read_dir(scratch.join("x")).unwrap().flatten().next().unwrap().path();
    fs::write(folder.join("score.txt"), "edited").unwrap();
    assert!(refused(&scratch, "extract w/sub/A.DIR -o x").contains("score.txt"));
    assert_eq!(fs::read(folder.join("score.txt")).unwrap(), b"edited");
    done(&scratch, "extract w/sub/A.DIR -o x --force");
    assert_ne!(fs::read(folder.join("score.txt")).unwrap(), b"edited");

    scratch.write("w/sub/levels.txt", "1 2 3");
    assert!(refused(&scratch, "run w/sub/A.DIR --report w/sub/levels.txt").contains("never written over"));
    assert!(refused(&scratch, "run w --png a --save x/../a").contains("two outputs"));
    let outputs =
        ["png", "report", "save", "record", "trace", "wav"].map(|kind| format!("--{kind} w/sub/{kind}"));
    (0..2).for_each(|_| drop(done(&scratch, &format!("run w/sub/A.DIR --ticks 1 {}", outputs.join(" ")))));
}

#[cfg(target_os = "linux")]
#[test]
fn check_fails_on_a_cut_zip_and_on_a_file_that_another_hides() {
    let scratch = with_movie();
    done(&scratch, "check w");
    let zip = scratch.write("w/more.zip", b"PK\x03\x04cut");
    assert!(refused(&scratch, "check w").contains("more.zip"));
    fs::remove_file(zip).unwrap();
    fs::rename(scratch.join("w/sub/A.DIR"), scratch.join("w/sub/a.dir")).unwrap();
    scratch.write("w/sub/A.DIR", b"RIFX");
    assert!(refused(&scratch, "check w").contains("letter case"));
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_no_half_written_file() {
    let scratch = with_movie();
    fs::create_dir(scratch.join("out")).unwrap();
    let files = || fs::read_dir(scratch.join("out")).unwrap().flatten();
    for signal in ["-INT", "-TERM"] {
        let mut child = command(&scratch, "run w --ticks 900000 --trace out/t --wav out/w").spawn().unwrap();
        while files().all(|file| file.metadata().map_or(0, |it| it.len()) == 0)
            && child.try_wait().unwrap().is_none()
        {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        crate::send(signal, &child);
        assert_eq!((child.wait().unwrap().code(), files().count()), (None, 0));
    }
}

#[corpus_test]
fn a_real_game_keeps_its_saves_beside_a_projector_and_two_behind_one_loader_do_not_share() {
    let scratch = Scratch::default();
    for (from, to) in [("mylk", "m"), ("candystand/matchmaker", "one"), ("candystand/matchmaker", "two")] {
        for file in fs::read_dir(corpus(&format!("director/{from}"))).unwrap().flatten() {
            scratch.write(&format!("{to}/{}", file.file_name().display()), fs::read(file.path()).unwrap());
        }
    }
    let header = |game: &str| {
        done(&scratch, &format!("run {game} --ticks 0 --trace t"));
        scratch.text("t")
    };
    let before = header("m");
    let projector = greenroom_testkit::corpus_files("director/discs/projectors")
        .into_iter()
        .find(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("exe")));
    scratch.write("m/extras/DEMO.EXE", fs::read(projector.unwrap()).unwrap());
    assert_eq!(header("m"), before);

    scratch.write("two/csmmmain.dcr", fs::read(corpus("director/candystand/bowling2/csblmain.dcr")).unwrap());
    assert_ne!(header("one"), header("two"));
    assert_eq!(header("one"), header("one/csmmload.dcr"));
}
