use greenroom_files::{File, Game, Tree};
use greenroom_testkit::Scratch;

use crate::paths;

#[test]
fn a_named_file_brings_its_folder() {
    let scratch = Scratch::default();
    scratch.write("Data/Cafe\u{301}.DIR", "two");
    scratch.write(".git/config", "");
    let game = Game::open(&scratch.write("Start.dir", "one"), &[]).unwrap();
    assert_eq!(game.named().unwrap().read().unwrap(), b"one");
    assert_eq!(game.tree.read("DATA/CAF\u{c9}.dir").unwrap(), b"two");
    assert_eq!(game.tree.list(""), ["Data", "Start.dir"]);
}

#[test]
fn a_bare_name_finds_the_file_nearest_the_root() {
    let tree_of = |paths: &[&str]| paths.iter().map(|path| File::new(*path, Vec::new())).collect::<Tree>();
    let tree = tree_of(&["a/b/Song", "z/SONG", "y/song", "birdsong"]);
    assert_eq!(tree.find("Song").unwrap().path, "y/song");
    assert!(tree.find("b").is_none());
    assert_eq!(tree.overlaid(&tree_of(&["song"])).find("Song").unwrap().path, "song");
}

#[test]
fn an_absent_path_is_named() {
    assert_eq!(Game::open("no/such".as_ref(), &[]).unwrap_err().file(), Some("no/such"));
}

#[test]
fn mods_lose_their_wrapping_but_not_the_games_folders() {
    let scratch = Scratch::default();
    for path in ["game/wrap/main", "game/wrap/data/a", "mod/v2/DATA/A", "MAIN"] {
        scratch.write(path, path);
    }
    let game = Game::open(&scratch.join("game"), &[scratch.join("mod"), scratch.join("MAIN")]).unwrap();
    assert_eq!(paths(&game.tree), ["data/a", "main"]);
    assert_eq!(game.modded_tree().read("data/a").unwrap(), b"mod/v2/DATA/A");
    assert_eq!(game.modded_tree().read("main").unwrap(), b"MAIN");
}

#[cfg(unix)]
#[test]
fn loops_and_dead_links_are_passed_over() {
    let scratch = Scratch::default();
    scratch.write("game/real/file", "");
    scratch.write("outside", "");
    let links =
        [("..", "real/up"), ("..", "parent"), ("gone", "dead"), ("real", "alias"), ("real/file", "link")];
    for (target, link) in links {
        std::os::unix::fs::symlink(target, scratch.join("game").join(link)).unwrap();
    }
    assert_eq!(paths(&Game::open(&scratch.join("game"), &[]).unwrap().tree), ["link", "real/file"]);
}
