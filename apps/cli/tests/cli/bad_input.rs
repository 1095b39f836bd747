use greenroom_testkit::Scratch;

use crate::{command, done, refused, run};

#[test]
fn bad_files_get_one_message_that_names_them() {
    let scratch = Scratch::default();
    scratch.write("empty.dir", "");
    scratch.write("letter.dir", "Dear sir or madam");
    scratch.write("letter.txt", "Dear sir or madam");
    scratch.write("cut.zip", "PK\x03\x04 and no more");
    scratch.write("folder/readme.txt", "hello");
    let cases = [
        ("empty.dir", "the file is empty"),
        ("letter.dir", "not a Director movie"),
        ("letter.txt", "not a file of a known engine"),
        ("cut.zip", "cut short"),
        ("folder", "no game of a known engine"),
        ("absent.dir", "os error 2"),
    ];
    for (path, cause) in cases {
        for verb in ["run --png out", "info", "check", "extract -o out"] {
            let message = refused(&scratch, &format!("{verb} {path}"));
            assert!(message.starts_with(&format!("error: {path}: ")) && message.contains(cause), "{message}");
        }
    }
    assert!(!scratch.join("out").exists());
    assert!(refused(&scratch, "run demo:doom").contains("no demo is named \"doom\""));
}

#[test]
fn wrong_usage_is_status_2() {
    let scratch = Scratch::default();
    let usages = [
        "fly",
        "run",
        "run a --ticks -1",
        "run a --param x",
        "run a --no-draw --full-redraw",
        "extract a",
        "check",
    ];
    for arguments in usages {
        assert_eq!(run(&scratch, arguments).code, 2, "{arguments}");
    }
    assert!(done(&scratch, "run --help").contains("--full-redraw"));
}

#[cfg(unix)]
#[test]
fn control_characters_in_names_are_escaped() {
    let scratch = Scratch::default();
    scratch.write("a\x1b[2J\u{9b}", "");
    let ran = run(&scratch, "check a\x1b[2J\u{9b}");
    assert!(
        ran.stdout.starts_with(r"a\u001b[2J\u009b: failed") && ran.stderr.contains(r"a\u001b[2J\u009b"),
        "{ran:?}"
    );
    let json = run(&scratch, "check --json a\x1b[2J\u{9b}").stdout;
    assert!(json.is_ascii());
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&json).unwrap()["results"][0]["path"],
        "a\x1b[2J\u{9b}"
    );
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let scratch = Scratch::default();
    let (_, closed) = std::io::pipe().unwrap();
    let status =
        command(&scratch, "check absent").stdout(closed.try_clone().unwrap()).stderr(closed).status();
    assert_eq!(status.unwrap().code(), Some(1));
}

/// A limit on the size of files kills the process in mid-write, or, if the signal is ignored, fails as a full disk does.
#[cfg(unix)]
#[test]
fn a_save_that_is_cut_off_leaves_the_last_one_whole() {
    let scratch = Scratch::default();
    done(&scratch, "run demo:director --ticks 1 --save slot.sav");
    let before = scratch.read("slot.sav");
    for (signal, code) in [("-", None), ("''", Some(1))] {
        let script = format!(
            "trap {signal} XFSZ; ulimit -c 0; ulimit -f 1; exec \"$0\" run demo:director --ticks 2 --save slot.sav"
        );
        let mut shell = std::process::Command::new("sh");
        let ran =
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_greenroom")]).current_dir(scratch.path()).output();
        assert_eq!(ran.unwrap().status.code(), code);
        assert!(scratch.read("slot.sav") == before);
    }
}
