//! What GAME and PATH mean on the command line.

use std::path::{Path, PathBuf};

use greenroom_demos::Demo;
use greenroom_player::host::Inputs;
use greenroom_player::{Error, Game, Result};

#[derive(clap::Args, Default)]
pub struct Place {
    /// A file, a folder, a zip, a disc image, or demo:ENGINE
    #[arg(value_name = "GAME")]
    pub path: PathBuf,
    /// The movie, room, set, dungeon or level to open
    #[arg(long, value_name = "NAME")]
    pub start: Option<String>,
    /// Lay loose files or an archive over the game; repeatable, later ones on top
    #[arg(long = "mod", value_name = "PATH")]
    pub mods: Vec<PathBuf>,
}

impl Place {
    pub fn at(path: &Path) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// Opens the game for `work`. An error that names no file is given the game's name.
    pub fn with_game<T>(&self, work: impl FnOnce(&Game) -> Result<T>) -> Result<T> {
        let game = match self.path.to_str().and_then(|path| path.strip_prefix("demo:")) {
            Some(engine) => Demo::of(engine)?.game()?.with_mods(&self.mods)?,
            None => Game::open(&self.path, &self.mods)?,
        };
        work(&game).map_err(|error: Error| error.in_file(self.path.to_string_lossy()))
    }

    pub fn inputs(&self) -> Inputs {
        let mut inputs = Inputs::default();
        self.mods.iter().chain([&self.path]).for_each(|path| inputs.add(path));
        inputs
    }
}
