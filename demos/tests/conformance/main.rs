//! What every engine promises, tried on its demo.

mod damage;
mod debugging;
mod grime;
mod mutations;
mod released;
mod saltmarrow;

use greenroom_demos::{DEMOS, Demo};
use greenroom_player::{Game, InputFile, Player, Redraw, State};

fn tour(demo: &Demo) -> InputFile {
    InputFile::parse(demo.tour.as_bytes()).unwrap()
}

fn open(game: &Game, tour: &InputFile) -> Player {
    Player::open(game, tour.options()).unwrap()
}

/// All that can be seen and heard of one tick.
#[derive(Debug, PartialEq)]
struct Moment {
    state: State,
    picture: Option<u64>,
    sound: u64,
    printed: String,
}

fn step(player: &mut Player, tour: &InputFile, redraw: Option<Redraw>) -> Moment {
    player.step(tour.at(player.tick() + 1));
    let picture = redraw.map(|redraw| player.draw(redraw).hash());
    let output = player.take_output();
    let sound: Vec<u8> = output.sound.as_flattened().iter().flat_map(|sample| sample.to_le_bytes()).collect();
    Moment {
        state: player.state(),
        picture,
        sound: greenroom_core::stable_hash(&sound),
        printed: output.printed,
    }
}

#[test]
fn the_tour_wins_with_sound_and_no_problem() {
    for demo in DEMOS {
        let tour = tour(demo);
        let mut player = open(&demo.game().unwrap(), &tour);
        assert_eq!(player.engine().name(), demo.engine);
        let mut heard = false;
        while player.tick() < tour.last_tick() && player.ending().is_none() {
            player.step(tour.at(player.tick() + 1));
            let output = player.take_output();
            assert_eq!(output.problems, [], "{} at tick {}", demo.engine, player.tick());
            heard |= output.sound.iter().any(|&sample| sample != [0, 0]);
        }
        assert!((demo.won)(&player.state()), "{} ends in {}", demo.engine, player.state());
        assert!(heard, "{} is silent", demo.engine);
    }
}

#[test]
fn doing_nothing_does_not_win() {
    for demo in DEMOS {
        let tour = tour(demo);
        let mut player = open(&demo.game().unwrap(), &tour);
        (0..tour.last_tick()).for_each(|_| player.step([]));
        assert!(!(demo.won)(&player.state()), "{}", demo.engine);
    }
}

#[test]
fn the_files_are_the_same_each_time_and_pass_check() {
    for demo in DEMOS {
        assert!((demo.files)().unwrap() == (demo.files)().unwrap(), "{}", demo.engine);
        let findings = greenroom_player::tools::check(&demo.game().unwrap(), &()).unwrap();
        assert_eq!(findings.errors, [], "{}", demo.engine);
        assert!(findings.decoded > 0, "{}", demo.engine);
    }
}

#[test]
fn two_runs_give_one_trace_however_they_are_drawn() {
    for demo in DEMOS {
        let (game, tour) = (demo.game().unwrap(), tour(demo));
        let [mut drawn, mut redrawn, mut undrawn] = [(); 3].map(|()| open(&game, &tour));
        for tick in 1..=tour.last_tick() {
            let mut expected = step(&mut drawn, &tour, Some(Redraw::Changed));
            assert_eq!(step(&mut redrawn, &tour, Some(Redraw::Full)), expected, "{} at {tick}", demo.engine);
            let last = (tick == tour.last_tick()).then_some(Redraw::Changed);
            expected.picture = last.and(expected.picture);
            assert_eq!(step(&mut undrawn, &tour, last), expected, "{} undrawn at {tick}", demo.engine);
        }
        assert_eq!(drawn.take_output().problems, []);
        assert_eq!(drawn.report()["warnings"], State::Array(Vec::new()), "{}", demo.engine);
    }
}

#[test]
fn rewinding_returns_to_what_was_there() {
    for demo in DEMOS {
        let tour = tour(demo);
        let mut player = open(&demo.game().unwrap(), &tour);
        player.keep_rewind();
        let look = |player: &mut Player| (player.tick(), player.state(), player.draw(Redraw::Changed).hash());
        let mut seen = Vec::new();
        for _ in 0..8 {
            seen.push(look(&mut player));
            (0..77).for_each(|_| player.step(tour.at(player.tick() + 1)));
        }
        for expected in seen.into_iter().rev() {
            assert_eq!((player.rewind(77), look(&mut player)), (Ok(77), expected), "{}", demo.engine);
        }
    }
}

/// A relay: at uneven steps the game passes through a save to a new player, so that whatever a
/// save leaves out is missed from then on. Every other leg, a player that has run ahead takes it.
#[test]
fn a_save_at_any_tick_resumes_into_the_same_trace() {
    for demo in DEMOS {
        let (game, tour) = (demo.game().unwrap(), tour(demo));
        let [mut straight, mut relay] = [(); 2].map(|()| open(&game, &tour));
        let mut random = greenroom_core::Random::new(1);
        let (mut next_save, mut legs) = (0, 0u32);
        while straight.tick() < tour.last_tick() && straight.ending().is_none() {
            if relay.tick() == next_save {
                let save = relay.save().unwrap();
                if legs.is_multiple_of(2) {
                    relay = Player::resume(&game, &save, tour.options()).unwrap();
                } else {
                    (0..5).for_each(|_| drop(step(&mut relay, &tour, Some(Redraw::Changed))));
                    relay.restore(&save).unwrap();
                }
                next_save += 1 + u64::from(random.below((tour.last_tick() / 50 + 2) as u32));
                legs += 1;
            }
            let [expected, resumed] =
                [&mut straight, &mut relay].map(|player| step(player, &tour, Some(Redraw::Changed)));
            assert_eq!(resumed, expected, "{} at tick {}", demo.engine, straight.tick());
        }
    }
}
