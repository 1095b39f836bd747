//! Recognising a game.

use greenroom_core::{Error, Identity, Result};
use greenroom_files::Game;

use crate::assets::Library;

pub fn detect(game: &Game) -> Option<Result<Identity>> {
    let fingerprint = |game: &Game| Library::open(game)?.fingerprint().transpose();
    // Mods leave it as it is, unless they bring all that there is to play.
    let bare = Game { mods: Vec::new(), ..game.clone() };
    let fingerprint = fingerprint(&bare).or_else(|| fingerprint(game))?;
    Some(fingerprint.map(|fingerprint| Identity { title: "Daggerfall dungeons".into(), fingerprint }))
}

pub(crate) fn library(game: &Game) -> Result<Library> {
    Library::open(game).ok_or_else(|| Error::unsupported("it has none of Daggerfall's files"))
}
