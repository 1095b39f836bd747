//! The corpus's games that are measured, each with an input that plays it.

use std::path::PathBuf;

use greenroom_demos::Demo;
use greenroom_player::{Game, InputFile};
use greenroom_testkit::corpus;

use crate::Result;

const INPUTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../crates/player/tests/games/inputs");

#[derive(Clone, Copy)]
pub struct Played {
    pub name: &'static str,
    movie: &'static str,
    input: &'static str,
}

impl Played {
    const fn new(name: &'static str, movie: &'static str, input: &'static str) -> Self {
        Self { name, movie, input }
    }

    pub fn path(self) -> PathBuf {
        corpus(&format!("director/{}", self.movie))
    }

    pub fn input_path(self) -> String {
        format!("{INPUTS}/{}.txt", self.input)
    }

    pub fn input(self) -> Result<InputFile> {
        Ok(InputFile::parse(&std::fs::read(self.input_path())?)?)
    }
}

pub const GAMES: [Played; 24] = [
    Played::new("Downhill Skiing", "candystand/downhillskiing/cskimain.dcr", "skiing"),
    Played::new("Sonic Spinball", "candystand/spinball/scspload.dcr", "spinball"),
    Played::new("Gummies March", "candystand/gummiesmarch/Trmhmain.dcr", "gummies"),
    Played::new("Ten Pin Bowling", "candystand/bowling2/csblload.dcr", "bowling"),
    Played::new("Match Maker", "candystand/matchmaker/csmmload.dcr", "matchmaker"),
    Played::new("Spaced Penguin", "spaced-penguin/spaced_penguin.dcr", "penguin"),
    Played::new("Airhead Hockey", "web/airhead-hockey", "airhead-hockey"),
    Played::new("Barrel Maze", "web/dk-barrelmaze", "barrel-maze"),
    Played::new("15-Love", "web/15love", "15love"),
    Played::new("Junkbot", "web/junkbot", "junkbot"),
    Played::new("Mario 7", "web/mario-7", "mario"),
    Played::new("Panda Pang", "web/pandapang", "pandapang"),
    Played::new("Trick or Treat", "web/trickortreat", "trick-or-treat"),
    Played::new("The Music Box", "web/pbs-arthur-musicbox", "music-box"),
    Played::new("Elmo's Road Trip", "web/sesame-road-trip", "road-trip"),
    Played::new("Elmo's story", "web/sesame-story-elmo", "elmo"),
    Played::new("Sprite Invaders", "dice-age/clevermedia-samples/spriteinvadersgame.dir", "sprite-invaders"),
    Played::new("Falling Objects", "dice-age/clevermedia-samples/fallingobjectsgame.dir", "falling-objects"),
    Played::new("Memory Game", "dice-age/clevermedia-samples/memorygame.dir", "memory"),
    Played::new("eat_fruit", "dice-age/lingoclub-web/eat_fruit.dcr", "eat-fruit"),
    Played::new("avoid_fruit", "dice-age/lingoclub-web/avoid_fruit.dcr", "avoid-fruit"),
    Played::new("cleanup_dishes", "dice-age/lingoclub-web/cleanup_dishes.dcr", "cleanup-dishes"),
    Played::new("race", "dice-age/lingoclub-web/race.dcr", "race"),
    Played::new("race_score", "dice-age/lingoclub-web/race_score.dcr", "race-score"),
];
/// Those after these are small, and only the slowest of them has a row.
pub const LARGE_GAMES: usize = 16;
pub const GAMES_IN_3D: [Played; 5] = [
    Played::new("Castle Conquest", "web/castle-conquest", "castle-conquest"),
    Played::new("On the Run", "web/on-the-run", "on-the-run"),
    Played::new("RC Rally", "web/rcrally", "rcrally"),
    Played::new("Roll On", "web/rollon", "rollon"),
    Played::new("Slipstream", "web/slipstream", "slipstream"),
];
pub const GAMES_WITH_FLASH: [Played; 2] = [
    Played::new("Spybot", "web/spybot/spybot_0807_sw.dcr", "spybot"),
    Played::new("Ben 10", "web/ben10/ben10.dcr", "ben10"),
];
pub const MYLK: Played = Played::new("MYLK", "mylk/MYLK.DXR", "mylk");

/// One of the games above or a demo, by its name, and its input.
pub fn open(name: &str) -> Result<(Game, InputFile)> {
    if let Some(engine) = name.strip_prefix("demo:") {
        let demo = Demo::of(engine)?;
        return Ok((demo.game()?, InputFile::parse(demo.tour.as_bytes())?));
    }
    let mut all = GAMES.into_iter().chain(GAMES_WITH_FLASH).chain(GAMES_IN_3D).chain([MYLK]);
    let played = all.find(|game| game.name == name).ok_or(format!("no game is called {name}"))?;
    Ok((Game::open(&played.path(), &[])?, played.input()?))
}
