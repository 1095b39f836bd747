//! A save of each release, from halfway through each tour. These files are never made again.

use greenroom_demos::Demo;
use greenroom_player::{InputFile, Options, Player};

const SAVES: &[(&str, &str)] = &[
    ("director", include_str!("released/1-director.txt")),
    ("dreamfactory", include_str!("released/1-dreamfactory.txt")),
    ("daggerfall", include_str!("released/1-daggerfall.txt")),
    ("grime", include_str!("released/1-grime.txt")),
    ("nspace", include_str!("released/1-nspace.txt")),
    ("director", include_str!("released/2-director.txt")),
    ("dreamfactory", include_str!("released/2-dreamfactory.txt")),
    ("daggerfall", include_str!("released/2-daggerfall.txt")),
    ("grime", include_str!("released/2-grime.txt")),
    ("nspace", include_str!("released/2-nspace.txt")),
];

/// Each names its game's fingerprint, so this also fails if a demo's files change and the player is not told
/// its new one (`crates/player/src/former.rs`).
#[test]
fn released_saves_open_and_the_tour_wins_from_them() {
    for &(engine, text) in SAVES {
        let demo = Demo::of(engine).unwrap();
        let (stored, tour) = (InputFile::parse(text.as_bytes()).unwrap(), crate::tour(demo));
        let mut player = Player::open_for(&demo.game().unwrap(), &stored, Options::default()).unwrap();
        assert!(
            (1..=tour.last_tick() / 2).contains(&player.tick()) && !(demo.won)(&player.state()),
            "{engine}"
        );
        (player.tick()..tour.last_tick()).for_each(|tick| player.step(tour.at(tick + 1)));
        assert!((demo.won)(&player.state()), "{engine}");
    }
}
