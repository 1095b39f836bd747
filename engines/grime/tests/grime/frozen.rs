//! Saves that release ce64598 wrote, of the game in `frozen/game`. They are never made again.
//! What is expected is what that release printed as it played on from each.

use greenroom_core::Options;
use greenroom_files::Game;
use greenroom_testkit::released_save;

use crate::fixtures::{Play, files, install, m4b};

fn resumed(name: &str) -> Play {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/grime/frozen");
    let read = |name: &str| (name.to_owned(), std::fs::read(folder.join("game").join(name)).unwrap());
    let game = Game::from_files(["artAll.m4b", "local.m4b", "patch.m4b"].map(read));
    let (fingerprint, state) = released_save(&std::fs::read(folder.join(name)).unwrap());
    assert_eq!(greenroom_grime::former_fingerprints(&game), [fingerprint]);
    let mut play = Play::open(&game, Options::default());
    play.engine.restore(&state).unwrap();
    play.output = Default::default();
    play
}

fn printed(play: &mut Play) -> String {
    assert_eq!(play.ticks(140).problems(), [""; 0]);
    play.output.printed.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_save_inside_a_script_plays_on() {
    let end = "total 59998 second at 2 begun ended";
    assert_eq!(printed(&mut resumed("nested.sav")), format!("a3b 202 crunch a4b 303 {end}"));
    assert_eq!(printed(&mut resumed("budget.sav")), end);
}

#[test]
fn the_games_own_save_opens() {
    let mut play = resumed("nested.sav");
    assert_eq!(play.eval("visits"), "8");
    assert_eq!(play.run("Load('one.gsv')").ticks(1).eval("visits"), "7");
}

#[test]
fn files_beside_a_game_leave_it_the_same_game() {
    let fingerprint = |files| greenroom_grime::detect(&Game::from_files(files)).unwrap().unwrap().fingerprint;
    let script: &[u8] = b"x = 1";
    let archive = m4b(&[("extra.lua", script), ("_system.lua", script)]);
    for (name, bytes) in [("extra.lua", script), ("extra.m4b", &archive), ("i9n.m4b", &archive)] {
        assert_eq!(fingerprint([install(&[]), files(&[(name, bytes)])].concat()), fingerprint(install(&[])));
    }
    let behind_a_loader = |main| files(&[("_system.lua", b"dofile('main.lua')"), ("main.lua", main)]);
    assert_ne!(fingerprint(behind_a_loader(b"x = 1")), fingerprint(behind_a_loader(b"x = 2")));
}

#[test]
fn an_endless_loop_of_slow_functions_is_soon_stopped() {
    let mut play = Play::with(&[]);
    let endless = "n, big = 0, strrep('a', 9999999) while 1 do n = n + 1 setglobal(big, 1) end";
    let error = play.engine.eval(endless, &mut play.output).unwrap_err();
    assert!(error.to_string().ends_with("without a break_here") && play.eval("n < 100") == "1", "{error}");
}
