//! What Tallow Fen shows of its engine.

use greenroom_demos::Demo;
use greenroom_player::{Game, Options, Player, State};

/// The state after each tick of the tour.
fn states(game: &Game) -> Vec<State> {
    let tour = crate::tour(Demo::of("grime").unwrap());
    let mut player = crate::open(game, &tour);
    let step = |tick| {
        player.step(tour.at(tick));
        player.state()
    };
    (1..=tour.last_tick()).map(step).collect()
}

#[test]
fn the_tour_meets_every_scene_and_needs_the_patch() {
    let demo = Demo::of("grime").unwrap();
    let mut files = (demo.files)().unwrap();
    let game = Game::from_files(files.clone());
    let seen = states(&game);
    let changes = |pointer: &str| {
        let mut values: Vec<_> =
            seen.iter().map(|state| state.pointer(pointer).unwrap().to_string().replace('"', "")).collect();
        values.dedup();
        values.join(" ")
    };
    assert_eq!(changes("/setup"), "fen_wide fen_close fen_closer fen_close fen_wide");
    assert_eq!([changes("/actors/wren/parent"), changes("/actors/pole/parent")], ["raft null", "wren raft"]);
    assert_eq!(
        [changes("/actors/twist/parent"), changes("/actors/twist/joint")],
        ["bowl wren", "null wrist_l"]
    );
    assert_eq!(changes("/actors/twist/shown"), "true false");
    let is_talking = |moss: &&State| moss["line"].is_string() && moss["line"] != "Mind my toes!";
    let talking: Vec<_> = seen.iter().map(|state| &state["actors"]["moss"]).filter(is_talking).collect();
    assert!(talking.len() > 60 && talking.iter().all(|moss| moss["pos"] == talking[0]["pos"]));

    let mut player =
        Player::open(&game, Options { start: Some("jump:3".into()), ..Options::default() }).unwrap();
    (0..3).for_each(|_| player.step([]));
    assert_eq!(
        (player.state()["setup"].as_str(), player.take_output().problems),
        (Some("fen_closer"), vec![])
    );

    files.retain(|file| file.0 != "patch.m4b");
    assert!(!(demo.won)(states(&Game::from_files(files)).last().unwrap()));
}

#[test]
fn the_tour_bumps_into_moss_and_saves_a_game_that_the_menu_opens_again() {
    use greenroom_core::Input;

    let demo = Demo::of("grime").unwrap();
    let tour = crate::tour(demo);
    let mut player = crate::open(&demo.game().unwrap(), &tour);
    let mut bumped = false;
    while player.tick() < tour.last_tick() {
        player.step(tour.at(player.tick() + 1));
        bumped |= player.state()["actors"]["moss"]["line"] == "Mind my toes!";
    }
    assert!(bumped && (demo.won)(&player.state()));
    let press = |player: &mut Player, input: Input| {
        player.step([greenroom_player::Action::Input(input)]);
        (0..3).for_each(|_| player.step([]));
    };
    press(&mut player, Input::Type("s".into()));
    assert_eq!(player.state()["text"][2], "Off to the porch");
    press(&mut player, Input::Press(greenroom_core::Key::Down));
    press(&mut player, Input::Type("l".into()));
    let state = player.state();
    assert!(
        !(demo.won)(&state)
            && state["globals"]["knows_recipe"] == 1
            && state["actors"]["thumbnail"].is_null()
    );
}
