//! `info`, `extract` and `check`, and the table of commands.

mod check;
mod commands;
mod contents;
mod extract;
mod info;
mod published;

pub use check::check;
#[doc(hidden)]
pub use commands::command_table;
pub use extract::extract;
use greenroom_core::{Error, Result};
use greenroom_files::{File, Game};
pub use info::info;

use crate::assets::FileId;
use crate::title;

pub fn recognises(game: &Game) -> bool {
    !title::files(game).is_empty()
}

/// The files called `start`, else the named file, else all of them.
fn chosen(game: &Game, start: Option<&str>) -> Result<Vec<File>> {
    let named_file = game.named_file.clone().filter(|_| start.is_none());
    let game = Game { tree: game.modded_tree(), named_file, mods: Vec::new() };
    let wanted = |file: &&File| start.is_none_or(|start| FileId::named(&file.path).answers_to(start));
    let files: Vec<_> = title::files(&game).into_iter().filter(wanted).cloned().collect();
    match start {
        _ if !files.is_empty() => Ok(files),
        Some(start) => Err(Error::missing(format!("the game has no file named {start}"))),
        None => Err(Error::missing("there is no DreamFactory file here")),
    }
}
