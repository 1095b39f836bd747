//! The player as the site's worker calls it. Anything with a shape crosses as JSON, and input as the lines of
//! an input file.

#[cfg(target_arch = "wasm32")]
mod page_files;
#[cfg(target_arch = "wasm32")]
mod panics;
mod session;

use greenroom_player::{Error, Game, InputFile, Options, Player, detect};
use serde_json::json;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen::prelude::wasm_bindgen;

pub use session::Session;

/// The error is thrown as its message.
type Result<T> = std::result::Result<T, String>;

fn message(error: Error) -> String {
    error.to_string()
}

/// A game's files, from which any number of sessions can start.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub struct Title {
    game: Game,
    own_files: Vec<(String, Vec<u8>)>,
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
impl Title {
    pub fn identity(&self) -> Result<String> {
        let (engine, identity) = detect(&self.game).map_err(message)?;
        let identity = json!({
            "title": identity.title, "fingerprint": format!("{:016x}", identity.fingerprint),
            "engine": engine.name(), "engineTitle": engine.title(),
        });
        Ok(identity.to_string())
    }

    /// Sets or removes a file that the game wrote for itself, for the sessions that start later.
    pub fn set_own_file(&mut self, name: String, contents: Option<Vec<u8>>) {
        self.own_files.retain(|(other, _)| *other != name);
        self.own_files.extend(contents.map(|contents| (name, contents)));
    }

    /// `script` is an input file: it gives the seed, start and parameters, and its input is replayed.
    pub fn start(&self, script: &str, save: Option<Vec<u8>>) -> Result<Session> {
        let script = InputFile::parse(script.as_bytes()).map_err(message)?;
        let options = Options { save_folder: self.own_files.iter().cloned().collect(), ..script.options() };
        let player = match save {
            Some(save) => Player::resume(&self.game, &save, options),
            None => Player::open(&self.game, options),
        };
        Ok(Session::new(player.map_err(message)?, script))
    }
}
