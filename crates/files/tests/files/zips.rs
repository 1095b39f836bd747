use std::process::Command;

use greenroom_core::ErrorKind;
use greenroom_files::Game;
use greenroom_testkit::{Scratch, program_test};

use crate::paths;

fn long_text() -> Vec<u8> {
    (0..5000).flat_map(|number| format!("{number} ").into_bytes()).collect()
}

/// Made by Info-ZIP.
fn archive(options: &[&str]) -> Vec<u8> {
    let scratch = Scratch::default();
    scratch.write("My Game/DATA/Été.txt", long_text());
    for path in ["My Game/main", "My Game/.DS_Store", "__MACOSX/My Game/._gone"] {
        scratch.write(path, path);
    }
    let mut zip = Command::new("zip");
    zip.args(options).args(["-qr", "a.zip", "My Game", "__MACOSX"]).current_dir(scratch.path());
    assert!(zip.status().unwrap().success());
    scratch.read("a.zip")
}

#[program_test("zip")]
fn stored_deflated_and_zip64_archives_give_the_same_tree() {
    for options in ["-0", "-9", "-fz"] {
        let tree = Game::from_bytes("a.zip", archive(&[options])).unwrap().tree;
        assert_eq!(paths(&tree), ["DATA/Été.txt", "main"]);
        let file = tree.get("data/ÉTÉ.TXT").unwrap();
        assert_eq!(file.data.read(2, 3).unwrap(), b"1 2");
        assert_eq!(file.data.read(20_000, 9).unwrap(), long_text()[20_000..][..9]);
        assert_eq!(file.read().unwrap(), long_text());
    }
}

#[program_test("zip")]
fn a_password_is_unsupported_and_a_cut_is_damage() {
    let locked = Game::from_bytes("a.zip", archive(&["-P", "word"])).unwrap();
    assert_eq!(locked.tree.read("main").unwrap_err().kind(), ErrorKind::Unsupported);
    let cut = Game::from_bytes("a.zip", archive(&[])[..300].to_vec());
    assert_eq!(cut.unwrap_err().kind(), ErrorKind::Damaged);
}

#[program_test("zip")]
fn damage_never_gives_wrong_bytes() {
    let sound = archive(&[]);
    for place in (4..sound.len()).filter(|place| place % 97 == 0 || place + 700 > sound.len()) {
        let mut bytes = sound.clone();
        bytes[place] ^= 0x81;
        let read = Game::from_bytes("a.zip", bytes).and_then(|game| game.tree.read("data/été.txt"));
        assert!(read.is_err() || read == Ok(long_text()), "byte {place}");
    }
}
