use std::process::Command;

use greenroom_core::ErrorKind;
use greenroom_files::{DiscWriter, Game};
use greenroom_testkit::{Scratch, program_test};

use crate::paths;

fn long_text() -> Vec<u8> {
    (0..5000).flat_map(|number| format!("{number} ").into_bytes()).collect()
}

/// Made by Info-ZIP or 7-Zip.
fn pack(program: &str, options: &[&str], files: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let scratch = Scratch::default();
    files.iter().for_each(|(path, bytes)| drop(scratch.write(&format!("in/{path}"), bytes)));
    let mut command = Command::new(program);
    command.arg(if program == "zip" { "-r" } else { "a" }).args(options).args(["../a.out", "."]);
    let packing = command.env("LC_ALL", "C.UTF-8").current_dir(scratch.path().join("in")).output().unwrap();
    assert!(packing.status.success());
    scratch.read("a.out")
}

fn game_files() -> Vec<(&'static str, Vec<u8>)> {
    let small = ["My Game/main", "My Game/.DS_Store", "__MACOSX/My Game/._gone"];
    small.map(|path| (path, path.into())).into_iter().chain([("My Game/DATA/Été.txt", long_text())]).collect()
}

fn archive(options: &[&str]) -> Vec<u8> {
    pack("zip", options, &game_files())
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
    assert_damage_shows(&archive(&[]));
}

fn assert_damage_shows(sound: &[u8]) {
    for place in (6..sound.len()).filter(|place| place % 97 == 0 || place + 700 > sound.len()) {
        let mut bytes = sound.to_vec();
        bytes[place] ^= 0x81;
        let read = Game::from_bytes("a", bytes).and_then(|game| game.tree.read("data/été.txt"));
        assert!(read.is_err() || read == Ok(long_text()), "byte {place}");
    }
}

#[program_test("7z")]
fn a_7z_gives_the_same_tree_however_it_is_packed() {
    let files = [game_files(), vec![("My Game/empty", Vec::new())]].concat();
    for options in ["-mx0", "-ms=on", "-ms=off", "-m0=lzma", "-mf=bcj2"] {
        let tree = Game::from_bytes("a", pack("7z", &[options], &files)).unwrap().tree;
        assert_eq!(paths(&tree), ["DATA/Été.txt", "empty", "main"], "{options}");
        assert_eq!(tree.read("data/été.txt").unwrap(), long_text());
        assert_eq!(tree.read("main").unwrap(), b"My Game/main");
        assert_eq!(tree.read("empty").unwrap(), b"");
    }
}

#[program_test("7z")]
fn a_7z_that_is_locked_cut_or_damaged_says_so() {
    let error = |bytes| Game::from_bytes("a", bytes).and_then(|game| game.tree.read("main")).unwrap_err();
    for options in [&["-pword"][..], &["-pword", "-mhe"]] {
        assert_eq!(error(pack("7z", options, &game_files())).cause(), "a 7z with a password");
    }
    let sound = pack("7z", &[], &game_files());
    assert!(error(sound[..300].to_vec()).cause().starts_with("cut short"));
    assert_damage_shows(&sound);
}

/// Larger than an archive's cache, and unlike itself at every offset.
fn assert_read_in_any_order(program: &str, fastest: &str) {
    let mut large = vec![0; 57 << 20];
    for (number, part) in large.chunks_mut(4096).enumerate() {
        part[..4].copy_from_slice(&(number as u32).to_le_bytes());
    }
    let files = [("a", b"first".to_vec()), ("large", large), ("z", b"last".to_vec())];
    let tree = Game::from_bytes("a", pack(program, &[fastest], &files)).unwrap().tree;
    let (file, large) = (tree.get("large").unwrap(), &files[1].1);
    for offset in [40, 2, 56, 17, 16, 9].map(|megabytes| (megabytes << 20) - 5000) {
        assert_eq!(file.data.read(offset as u64, 10_000).unwrap(), large[offset..][..10_000]);
    }
    assert!(file.read().unwrap() == *large);
    assert_eq!([tree.read("a").unwrap(), tree.read("z").unwrap()].concat(), b"firstlast");
}

#[program_test("zip")]
fn a_large_zip_member_is_read_in_any_order() {
    assert_read_in_any_order("zip", "-1");
}

#[program_test("7z")]
fn a_large_7z_member_is_read_in_any_order() {
    assert_read_in_any_order("7z", "-mx1");
}

/// The Rugrats disc has 258,684 sectors, which is more than may be held in memory.
#[program_test("zip")]
fn a_zipped_image_of_a_whole_disc_opens() {
    let (scratch, mut disc) = (Scratch::default(), DiscWriter::new("WHOLE"));
    disc.add("NAME.TXT", b"name").unwrap();
    let image = std::fs::File::options().write(true).open(scratch.write("a.bin", disc.bin())).unwrap();
    image.set_len(258_684 * 2352).unwrap();
    let mut zip = Command::new("zip");
    assert!(zip.args(["-q1", "a.zip", "a.bin"]).current_dir(scratch.path()).status().unwrap().success());
    assert_eq!(
        Game::open(&scratch.path().join("a.zip"), &[]).unwrap().tree.read("name.txt").unwrap(),
        b"name"
    );
}

#[program_test("zip")]
fn a_zip_opens_behind_a_program_and_inside_another() {
    let program = [&b"MZ"[..], &[7; 5000]].concat();
    let nested = pack("zip", &[], &[("game.zip", archive(&[])), ("notes.txt", b"notes".to_vec())]);
    for bytes in [[program.clone(), archive(&[])].concat(), nested] {
        assert_eq!(Game::from_bytes("a", bytes).unwrap().tree.read("data/été.txt").unwrap(), long_text());
    }
    let projector = [program, archive(&[]), vec![0; 4]].concat();
    assert_eq!(Game::from_bytes("a", projector).unwrap().named_file.as_deref(), Some("a"));
}

#[program_test("zip")]
fn what_must_be_unpacked_first_is_named() {
    let ecm = [("a.bin.ecm", b"ECM\0data".to_vec()), ("a.cue", DiscWriter::cue("a.bin").into_bytes())];
    let cases = [
        (ecm[0].1.clone(), "an ECM image"),
        (pack("zip", &[], &ecm), "an ECM image"),
        (b"Rar!\x1a\x07\0".to_vec(), "a RAR archive"),
    ];
    for (bytes, name) in cases {
        assert!(Game::from_bytes("a", bytes).unwrap_err().cause().starts_with(name));
    }
}
