//! Recognising a game, and the names of its levels.

use greenroom_core::{Error, Identity, Result, stable_hash};
use greenroom_files::Game;

use crate::format::{Disc, LevelNumber, Release};

#[rustfmt::skip]
const LEVEL_NAMES: [&str; 23] = [
    "Menus", "Pickles' Home", "Grandpa's Teeth", "Incident on Aisle 7", "7 Voyages of Cynthia", "Visitors from Outer Space",
    "Toy Palace", "Reptar 2010", "Ice Cream Mountain", "The Mysterious Mr. Friend", "Chuckie's Glasses", "Circus Angelicus",
    "Let There Be Light", "Cookie Race", "The Return of Mr. Friend", "Mirrorland", "Training Level", "Gold Rush", "Egg Hunt",
    "Be Bad", "No More Cookies", "Touchdown Tommy", "Multiplayer Golf",
];

pub fn detect(game: &Game) -> Option<Result<Identity>> {
    Disc::recognises(game).then(|| {
        let disc = Disc::open(game)?;
        let title = match disc.release {
            Release::RugratsUs => "Rugrats: Search for Reptar".into(),
            Release::HomeMade => disc.image.volume_name()?,
        };
        Ok(Identity { title, fingerprint: stable_hash(disc.executable.bytes()) })
    })
}

pub fn level_named(name: &str) -> Result<LevelNumber> {
    let number = name
        .trim()
        .to_ascii_lowercase()
        .trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == ' ')
        .parse();
    number.map(LevelNumber).map_err(|_| {
        Error::missing(format!("no level is named {name:?}; levels go by number, and `info` lists them"))
    })
}

pub fn level_name(release: Release, level: LevelNumber) -> String {
    match (release, LEVEL_NAMES.get(usize::from(level.0))) {
        (Release::HomeMade, _) => level.to_string(),
        (Release::RugratsUs, Some(name)) => (*name).into(),
        (Release::RugratsUs, None) => format!("Golf, hole {}", level.0 - 22),
    }
}

/// What a door of the hub says: the first hole of golf stands for the course (0x80049eec).
pub fn door_name(release: Release, level: LevelNumber) -> String {
    level_name(release, if (release, level.0) == (Release::RugratsUs, 25) { LevelNumber(8) } else { level })
}
