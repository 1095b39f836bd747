//! Games as people really have them give the same result as a clean copy.

use std::fs;
use std::path::Path;
use std::process::Command;

use greenroom_demos::{DEMOS, Files};
use greenroom_testkit::{Scratch, program_test};
use serde_json::Value;

use crate::{command, done};

const WRAPPING: &str = "Mes jeux/Été 1996 (CD)";
/// Finder data and no resource fork, as macOS writes it.
const APPLE_DOUBLE: &[u8] = b"\0\x05\x16\x07\0\x02\0\0Mac OS X        \0\x01\0\0\0\x09\0\0\0\x26\0\0\0\x20\
    \0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";

fn write(scratch: &Scratch, folder: &str, files: &Files, rename: impl Fn(&str) -> String) {
    for (path, bytes) in files {
        let edited =
            |text: &str| format!("\u{feff}{}", text.to_lowercase().replace('\r', "").replace('\n', "\r\n"));
        let is_sheet = folder != "clean" && path.ends_with(".CUE");
        let sheet = is_sheet.then(|| edited(str::from_utf8(bytes).unwrap()).into_bytes());
        scratch.write(&format!("{folder}/{}", rename(path)), sheet.as_ref().unwrap_or(bytes));
    }
}

fn set_read_only(path: &Path, is_read_only: bool) {
    fs::read_dir(path)
        .into_iter()
        .flatten()
        .for_each(|entry| set_read_only(&entry.unwrap().path(), is_read_only));
    let mut permissions = fs::metadata(path).unwrap().permissions();
    permissions.set_readonly(is_read_only);
    fs::set_permissions(path, permissions).unwrap();
}

/// The trace, and what `check` decoded.
fn result(scratch: &Scratch, game: &str) -> (String, Value) {
    assert!(command(scratch, "run --ticks 12 --trace trace").arg(game).status().unwrap().success(), "{game}");
    let checked = command(scratch, "check --json").arg(game).output().unwrap();
    let mut checked: Value = serde_json::from_slice(&checked.stdout).unwrap();
    checked["results"][0]["path"].take();
    (scratch.text("trace"), checked)
}

#[program_test("zip")]
fn case_wrapping_litter_and_permissions_make_no_difference() {
    for demo in DEMOS {
        let (scratch, files) = (Scratch::default(), (demo.files)().unwrap());
        write(&scratch, "clean", &files, str::to_owned);
        let expected = result(&scratch, "clean");
        assert_eq!((expected.0.lines().count(), &expected.1["ok"]), (13, &true.into()));

        write(&scratch, "à moi", &files, |path| format!("{WRAPPING}/{};1", path.to_uppercase()));
        scratch.write("à moi/Read me.txt", "From the attic.");
        scratch.write("à moi/desktop.ini", "[.ShellClassInfo]");
        set_read_only(&scratch.join("à moi"), true);
        assert_eq!(result(&scratch, "à moi"), expected, "{} in capitals", demo.engine);
        set_read_only(&scratch.join("à moi"), false);

        write(&scratch, WRAPPING, &files, str::to_lowercase);
        scratch.write(&format!("{WRAPPING}/.DS_Store"), [0; 8]);
        for (path, _) in &files {
            let path = format!("__MACOSX/{WRAPPING}/{}", path.to_lowercase());
            let (folder, name) = path.rsplit_once('/').unwrap();
            scratch.write(&format!("{folder}/._{name}"), APPLE_DOUBLE);
        }
        let mut zip = Command::new("zip");
        zip.args(["-qr1", "-n", ".sett:.m4b", "a.zip", "Mes jeux", "__MACOSX"]).current_dir(scratch.path());
        assert!(zip.status().unwrap().success());
        assert_eq!(result(&scratch, "a.zip"), expected, "{} zipped", demo.engine);
    }
}

#[test]
fn extract_writes_the_same_on_one_thread_and_on_many() {
    let scratch = Scratch::default();
    done(&scratch, "demo director -o games/a");
    done(&scratch, "demo daggerfall -o games/b");
    let [one, many] = ["1", "5"].map(|threads| {
        let mut extract = command(&scratch, &format!("extract games -o {threads}"));
        assert!(extract.env("RAYON_NUM_THREADS", threads).output().unwrap().status.success());
        let tree = greenroom_player::Game::open(&scratch.join(threads), &[]).unwrap().tree;
        Vec::from_iter(tree.files().map(|file| (file.path.clone(), file.read().unwrap())))
    });
    assert!(one.len() > 200 && one == many);
}
