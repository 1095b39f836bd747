//! Saves that release ce64598 wrote, of the game in `frozen/game`. They are never made again.
//! What is expected is what that release printed and drew as it played on from each.

use greenroom_core::Key;
use greenroom_files::Game;
use greenroom_testkit::released_save;

use crate::fixture::*;

fn resumed(name: &str) -> Run {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/dreamfactory/frozen");
    let files = std::fs::read_dir(folder.join("game")).unwrap().map(|entry| {
        let entry = entry.unwrap();
        (entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap())
    });
    let game = Game::from_files(files);
    let (fingerprint, state) = released_save(&std::fs::read(folder.join(name)).unwrap());
    assert_eq!(greenroom_dreamfactory::detect(&game).unwrap().unwrap().fingerprint, fingerprint);
    let mut run = Run::of(&game);
    run.engine.restore(&state).unwrap();
    run
}

#[test]
fn a_save_inside_a_script_plays_on() {
    assert_eq!(resumed("script.sav").ticks(190).printed(), "sum 220 8; plain 3; ring; arrived");
    assert_eq!(resumed("budget.sav").ticks(190).printed(), "total 150014998");
    assert_eq!(resumed("talk.sav").ticks(190).printed(), "chose -2");
}

#[test]
fn a_save_in_a_transition_or_a_film_plays_on() {
    let mut run = resumed("transition.sav");
    assert_eq!([run.ticks(1).colour(351, 0), run.colour(352, 0)], [0x808080, GREY]);
    assert_eq!(run.ticks(20).printed(), "wiped");
    let mut run = resumed("film.sav");
    assert_eq!([run.colour(0, 0), run.ticks(5).colour(0, 0)], [RED, GREEN]);
    assert!(run.click(100, 0).ticks(6).printed().starts_with("film"));
}

#[test]
fn the_games_own_save_opens() {
    let mut run = resumed("script.sav");
    assert_eq!(run.ticks(30).value("visits"), "8");
    assert_eq!((run.key(Key::L).click(100, 370).value("visits"), run.problems()), ("7".into(), vec![]));
}

/// Other code under the same name stands for what a later compiler would make of the script.
#[test]
fn a_save_resumes_in_the_code_that_it_was_made_in() {
    let mut old = play(&[("boot", "code keydown (pressed)\nmessage (1 + delay (5) + 2)\nendcode")]);
    let mut new = play(&[("boot", "code keydown (pressed)\nlocal a, b\nmessage (\"new\")\nendcode")]);
    new.engine.restore(&old.key(Key::Up).engine.snapshot().unwrap()).unwrap();
    assert_eq!(new.ticks(5).key(Key::Up).printed(), "3; new");
}

#[test]
fn an_endless_loop_of_slow_commands_is_soon_stopped() {
    let boot =
        "code keydown (pressed)\nglobal n\nwhile true\nn = n + 1\nsavegame (\"1\", \"a\")\nendwhile\nendcode";
    let mut run = play(&[("boot", boot)]);
    assert!(run.key(Key::Up).ticks(260).problems()[0].ends_with("neither ends nor waits"));
    assert!(run.value("n").parse::<u32>().unwrap() < 1000);
}
