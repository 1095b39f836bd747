//! A small complete game for each engine, built into that engine's real file formats.

mod daggerfall;
mod director;
mod dreamfactory;
mod grime;
mod nspace;

use greenroom_core::{Error, Result, State};
use greenroom_files::Game;

/// Paths and contents.
pub type Files = Vec<(String, Vec<u8>)>;

pub struct Demo {
    /// The engine's name in commands.
    pub engine: &'static str,
    pub title: &'static str,
    /// One sentence, for the launcher.
    pub about: &'static str,
    pub files: fn() -> Result<Files>,
    /// An input file that wins the game.
    pub tour: &'static str,
    pub won: fn(&State) -> bool,
}

/// One line an engine, such as `director::DEMO`. Each joins the conformance suite by standing here.
pub const DEMOS: &[Demo] = &[director::DEMO, dreamfactory::DEMO, nspace::DEMO, daggerfall::DEMO, grime::DEMO];

impl Demo {
    pub fn of(engine: &str) -> Result<&'static Self> {
        DEMOS.iter().find(|demo| demo.engine.eq_ignore_ascii_case(engine)).ok_or_else(|| {
            let engines: Vec<_> = DEMOS.iter().map(|demo| demo.engine).collect();
            Error::invalid(format!("no demo is named {engine:?}; the demos are: {}", engines.join(", ")))
        })
    }

    /// The demo as a folder in memory, to be recognised and opened like any other game.
    pub fn game(&self) -> Result<Game> {
        (self.files)().map(Game::from_files)
    }
}
