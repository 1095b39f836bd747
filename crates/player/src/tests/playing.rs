use super::toy;
use crate::{Action, Game, Input, Key, Options, Player};

fn open(contents: &str) -> Player {
    Player::open(&toy::game(contents), Options::default()).unwrap()
}

#[test]
fn a_problem_comes_once_and_stays_in_the_report() {
    let mut player = open("TOY");
    let counts = [(); 2].map(|()| {
        player.step([]);
        player.take_output().problems.len()
    });
    assert_eq!(counts, [1, 0]);
    player.step([Action::Eval("nonsense".into())]);
    assert_eq!(player.report()["unimplemented"][0], "command fly");
    assert_eq!(player.report()["script_errors"][0], "eval at tick 3: no such word");
}

#[test]
fn going_back_cuts_the_recording_short() {
    let mut player = open("TOY");
    player.step([Action::Input(Input::Move { x: 1, y: 2 })]);
    let save = player.save().unwrap();
    player.step([Action::Eval("quit".into())]);
    player.step([]);
    assert_eq!((player.tick(), &player.report()["ended"]), (2, &"quit".into()));
    player.restore(&save).unwrap();
    assert_eq!(player.recording().to_string(), "seed 0\nticks 1\n1 move 1 2\n");
    assert_eq!(player.ending(), None);
}

#[test]
fn rewinding_returns_to_each_earlier_state_and_cuts_the_recording() {
    let mut player = open("TOY");
    player.keep_rewind();
    let mut saves = Vec::new();
    for tick in 0..500 {
        saves.push((player.save().unwrap(), player.recording().clone()));
        let key = if tick % 50 < 20 { Input::Press(Key::Up) } else { Input::Release(Key::Up) };
        player.step([Input::Move { x: tick % 7, y: 0 }, key].map(Action::Input));
    }
    player.step([Action::Eval("quit".into())]);
    assert_eq!((player.rewind(87), player.ending()), (Ok(87), None));
    assert_eq!(player.let_go(), [Action::Input(Input::Release(Key::Up))]);
    while player.rewind(5).unwrap() > 0 {
        assert!((player.save().unwrap(), player.recording().clone()) == saves[player.tick() as usize]);
    }
    assert_eq!(player.tick(), 0);
}

#[test]
fn another_games_save_is_refused_by_name() {
    let message = open("TOY2").restore(&open("TOY1").save().unwrap()).unwrap_err().to_string();
    assert!(message.contains("another game: TOY1.toy") && message.contains("not TOY2.toy"), "{message}");
}

#[test]
fn every_cut_and_every_changed_byte_of_a_save_is_refused() {
    let mut player = open("TOY");
    let save = player.save().unwrap();
    for place in 0..save.len() {
        let mut changed = save.clone();
        changed[place] ^= 1;
        assert!(player.restore(&changed).is_err() && player.restore(&save[..place]).is_err(), "byte {place}");
    }
}

#[test]
fn a_save_of_format_1_still_opens() {
    let player =
        Player::resume(&toy::game("TOY"), include_bytes!("toy-format-1.sav"), Options::default()).unwrap();
    assert_eq!((player.tick(), player.state()), (3, serde_json::json!({ "x": 2, "count": 10 })));
}

#[test]
fn empty_and_foreign_files_are_told_apart() {
    let refusal =
        |bytes: &[u8]| crate::detect(&Game::from_bytes("f", bytes.into()).unwrap()).unwrap_err().to_string();
    assert_eq!(refusal(b""), "f: damaged: the file is empty");
    assert!(refusal(b"hello").starts_with("f: unsupported: not a file of a known engine"));
}

#[test]
fn the_games_own_files_outlast_loading_and_rewinding_and_the_replay_still_holds() {
    let score = || [Action::Eval("score".into())];
    let mut player = open("TOY");
    player.keep_rewind();
    player.step(score());
    let save = player.save().unwrap();
    player.step(score());
    player.restore(&save).unwrap();
    player.step([]);
    player.step(score());
    player.rewind(1).unwrap();
    player.step(score());
    assert_eq!(player.take_output().file_changes[0].contents.as_deref(), Some(&b"!!!!"[..]));

    let input = player.replay().unwrap();
    let mut again = Player::open_for(&toy::game("TOY"), &input, Options::default()).unwrap();
    (again.tick()..input.last_tick()).for_each(|tick| again.step(input.at(tick + 1)));
    assert_eq!(again.save(), player.save());
}
