//! Looking inside a game without playing it.

pub use greenroom_core::tools::{Findings, Info, Progress, Sink};
use greenroom_core::{Error, Result};
use greenroom_files::Game;

use crate::engines::{EngineKind, unrecognised};

/// Daggerfall's own tools.
pub mod daggerfall {
    pub use greenroom_daggerfall::tools::floor_plans;
}

/// Those that can play the game come first. Never empty.
fn engines_for(game: &Game) -> Result<Vec<&'static EngineKind>> {
    let mut engines: Vec<_> = EngineKind::all().iter().filter(|engine| (engine.recognises)(game)).collect();
    if engines.len() > 1 {
        engines.sort_by_cached_key(|engine| !matches!((engine.detect)(game), Some(Ok(_))));
    }
    if engines.is_empty() { Err(unrecognised(game)) } else { Ok(engines) }
}

/// Whether any engine knows something in these files, be it only a lone asset.
pub fn recognises(game: &Game) -> bool {
    EngineKind::all().iter().any(|engine| (engine.recognises)(game))
}

/// Says what the game is and lists what it, or the part named by `start`, holds.
pub fn info(game: &Game, start: Option<&str>) -> Result<Info> {
    let engine = engines_for(game)?[0];
    let mut info = (engine.info)(game, start)?;
    info.json.insert("engine".into(), engine.name().into());
    Ok(info)
}

/// Converts the game's assets, or those of the part named by `start`, to open formats.
pub fn extract(
    game: &Game,
    start: Option<&str>,
    sink: &dyn Sink,
    progress: &dyn Progress,
) -> Result<Findings> {
    let mut engines = engines_for(game)?;
    if start.is_some() {
        engines.truncate(1);
    }
    gather(&engines, |engine| (engine.extract)(game, start, sink, progress))
}

/// Decodes everything, with every engine that recognises something in the game.
pub fn check(game: &Game, progress: &dyn Progress) -> Result<Findings> {
    gather(&engines_for(game)?, |engine| (engine.check)(game, progress))
}

/// One engine's failure does not stop the others.
fn gather(engines: &[&EngineKind], work: impl Fn(&EngineKind) -> Result<Findings>) -> Result<Findings> {
    if let [only] = engines {
        return work(only);
    }
    let failed = |error: Error| Findings { errors: vec![error], ..Findings::default() };
    let mut findings = Findings::default();
    engines.iter().for_each(|engine| findings.merge(work(engine).unwrap_or_else(failed)));
    Ok(findings)
}
