//! What the DreamFactory demo is there to show.

use greenroom_demos::Demo;
use greenroom_player::{Game, Player, Redraw, tools};

fn demo() -> &'static Demo {
    Demo::of("dreamfactory").unwrap()
}

/// As `check` measures it for RedJack's shed, which also has six films. Turned round, the spheres must fail.
#[test]
fn each_sphere_matches_the_first_frame_of_its_films() {
    let (_, room) =
        (demo().files)().unwrap().into_iter().find(|(path, _)| path.ends_with("harbour.sett")).unwrap();
    let agreeing = |room: Vec<u8>| {
        let game = Game::from_files([("shed.sett".into(), room), ("RedJack.exe".into(), vec![0])]);
        let notes = tools::check(&game, &()).unwrap().notes;
        notes.into_iter().filter(|note| note.contains("sphere against the film")).collect::<Vec<_>>()
    };
    let notes = agreeing(room.clone());
    println!("{}", notes.join("\n"));
    assert_eq!(notes.len(), 2 * 6, "{notes:#?}");

    let mut turned = room;
    let films: Vec<_> = turned
        .windows(8)
        .enumerate()
        .filter(|(_, tag)| *tag == b"\0\0\x05\0VOMC")
        .map(|(at, _)| at)
        .collect();
    // The top byte of each first frame's heading.
    films.into_iter().for_each(|film| turned[film + 0x2c + 70] ^= 0x80);
    assert_eq!(agreeing(turned), [""; 0]);
}

#[test]
fn the_tour_meets_a_blow_that_shakes_the_stage_and_turns_it_red_and_skips_the_chest() {
    let tour = crate::tour(demo());
    let mut player = crate::open(&demo().game().unwrap(), &tour);
    let (mut origins, mut reddest, mut chest_steps) = (Vec::new(), 0, 0);
    while player.tick() < tour.last_tick() {
        player.step(tour.at(player.tick() + 1));
        let state = player.state();
        let origin = &state["stage"]["origin"];
        if !origin.is_null() && !origins.contains(origin) {
            origins.push(origin.clone());
            reddest = reddest.max(
                player.draw(Redraw::Changed).pixels().iter().filter(|[r, g, b, _]| r > g.max(b)).count(),
            );
        }
        let chest = state["visible"].as_array().unwrap().iter().find(|figure| figure["prop"] == "chest");
        chest_steps = chest_steps.max(chest.and_then(|chest| chest["step"].as_u64()).unwrap_or(0));
    }
    assert!(origins.len() > 8 && reddest == 640 * 480, "{origins:?} {reddest}");
    assert!((1..9).contains(&chest_steps), "{chest_steps}");
}

#[test]
fn the_keeper_stays_behind_the_railing_during_the_walk() {
    let mut player = Player::open(&demo().game().unwrap(), Default::default()).unwrap();
    while player.state()["frame"] == 0 {
        player.step([]);
    }
    player.eval("launchexit (\"quay\", 1)").unwrap();
    while player.state()["room"]["view"] == "moving" {
        (0..6).for_each(|_| player.step([]));
        let mut with_zclip = |zclip| {
            player.eval(&format!("actorzclip (\"keeper\", {zclip})")).unwrap();
            player.draw(Redraw::Changed).clone()
        };
        let [gone, in_front, behind] = [-2_000_000, 300_000, 0].map(&mut with_zclip);
        let [whole, seen] = [in_front, behind]
            .map(|picture| picture.pixels().iter().zip(gone.pixels()).filter(|(a, b)| a != b).count());
        assert!(seen > whole / 3 && seen < whole * 19 / 20, "{seen} of {whole}");
    }
}

#[test]
fn no_blow_lands_until_the_key_that_ducks_is_released() {
    use greenroom_core::{Input, Key};

    let tour = crate::tour(demo());
    let mut player = crate::open(&demo().game().unwrap(), &tour);
    (1..=600).for_each(|tick| player.step(tour.at(tick)));
    let mut wounds_after = |input: Input| {
        player.step([greenroom_player::Action::Input(input)]);
        (0..130).for_each(|_| player.step([]));
        player.state()["globals"]["wounds"].clone()
    };
    assert_eq!([wounds_after(Input::Press(Key::Down)), wounds_after(Input::Release(Key::Down))], [0, 1]);
}
