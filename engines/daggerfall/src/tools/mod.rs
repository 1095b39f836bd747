//! `info`, `extract`, `check` and `daggerfall map`.

mod check;
mod extract;
mod floor_plans;
mod info;
mod published;
mod scene;
mod ways;

pub use check::check;
pub use extract::extract;
pub use floor_plans::floor_plans;
use greenroom_core::Result;
use greenroom_files::Game;
pub use info::info;

use crate::assets::kind::Kind;
use crate::assets::{Entry, Library, Site};
use crate::world::Manager;

pub fn recognises(game: &Game) -> bool {
    Library::open(game).is_some()
}

fn created(library: &Library, site: &Site) -> Result<Manager> {
    let mut manager = Manager::default();
    manager.create(library, site).map(|()| manager)
}

/// The file that the user named, else every file.
fn subjects(library: &Library) -> Vec<(&str, &Entry)> {
    library.named().map_or_else(|| library.entries().collect(), |named| vec![named])
}

/// Whether the user named a block or a location as a file.
fn names_a_site(library: &Library) -> bool {
    library.named().is_some_and(|(_, entry)| matches!(entry.kind, Kind::Block(_) | Kind::Location))
}
