use std::panic::{AssertUnwindSafe, catch_unwind};

use greenroom_core::Random;
use greenroom_demos::{DEMOS, Files};
use greenroom_player::{Game, InputFile, Player, Redraw, tools};

const COPIES: u64 = 60;
const TICKS: u64 = 60;

/// One file is emptied, cut short, or has some bytes overwritten.
fn damage(files: &mut Files, seed: u64) {
    let mut random = Random::new(seed);
    let mut below = |bound: usize| random.below(bound as u32) as usize;
    let chosen = below(files.len());
    let bytes = &mut files[chosen].1;
    match seed % 12 {
        0 => bytes.clear(),
        1 | 2 => bytes.truncate(below(bytes.len())),
        kind => {
            // Headers and tables lie mostly at the start.
            let reach = if kind.is_multiple_of(2) { bytes.len().min(2048) } else { bytes.len() };
            for _ in 0..(1 + reach / 400).min(reach) {
                bytes[below(reach)] = [0, 0x7f, 0x80, 0xff, below(256) as u8][below(5)];
            }
        }
    }
}

/// Whether the damage was noticed.
fn try_out(game: &Game, tour: &InputFile) -> bool {
    let _ = tools::info(game, None);
    let found = tools::check(game, &()).map_or(true, |findings| !findings.errors.is_empty());
    let Ok(mut player) = Player::open(game, tour.options()) else { return true };
    for tick in 1..=TICKS {
        player.step(tour.at(tick));
        if tick.is_multiple_of(20) {
            player.draw(Redraw::Changed);
        }
    }
    found
}

#[test]
fn damaged_copies_give_errors_and_no_panic() {
    for demo in DEMOS {
        let (sound, tour) = ((demo.files)().unwrap(), crate::tour(demo));
        let noticed = (0..COPIES).filter(|&seed| {
            let mut files = sound.clone();
            damage(&mut files, seed);
            let game = Game::from_files(files);
            let noticed = catch_unwind(AssertUnwindSafe(|| try_out(&game, &tour)));
            noticed.unwrap_or_else(|_| panic!("{} panics on damaged copy {seed}", demo.engine))
        });
        // Damage to pixels and samples cannot be seen, but cuts can.
        assert!(noticed.count() as u64 >= COPIES / 6, "{} misses damage", demo.engine);
    }
}
