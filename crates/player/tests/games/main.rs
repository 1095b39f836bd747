//! Other people's games, played from the corpus.

mod director;
mod shockwave;

use greenroom_player::{Game, InputFile, Options, Player};

fn is_long() -> bool {
    std::env::var_os("GREENROOM_LONG").is_some()
}

fn open(game: &Game, options: Options) -> Player {
    Player::open(game, options).unwrap()
}

/// Steps until the game ends or `ticks` have run, and gives all that it printed.
fn play(player: &mut Player, input: &str, ticks: u64, mut after_tick: impl FnMut(&mut Player)) -> String {
    let input = InputFile::parse(input.as_bytes()).unwrap();
    let mut printed = String::new();
    while player.tick() < ticks && player.ending().is_none() {
        player.step(input.at(player.tick() + 1));
        after_tick(player);
        printed += &player.take_output().printed;
    }
    printed
}
