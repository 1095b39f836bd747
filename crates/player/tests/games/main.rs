//! Other people's games, played from the corpus.

mod causes;
mod cdrom;
mod debugger;
mod director;
mod flash;
mod released;
mod shockwave;
mod worlds;

use std::path::Path;

use greenroom_player::{Game, InputFile, Options, Player};
use greenroom_testkit::corpus_name;

fn is_long() -> bool {
    std::env::var_os("GREENROOM_LONG").is_some()
}

fn open(game: &Game, options: Options) -> Player {
    Player::open(game, options).unwrap()
}

/// A case of a list of known failures, if the movie has had a script error.
fn first_error(path: &Path, player: &Player) -> Option<(String, String)> {
    Some((corpus_name(path), player.report()["script_errors"].get(0)?.as_str()?.into()))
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
