//! Looking inside a game without playing it.

use greenroom_core::Result;
pub use greenroom_core::tools::{Findings, Info, Progress, Sink};
use greenroom_files::Game;

use crate::engines::{EngineKind, TOOLS, Tools, unrecognised};

/// Daggerfall's own tools.
pub mod daggerfall {
    pub use greenroom_daggerfall::tools::floor_plans;
}

/// For films, sounds and pictures that no engine claims.
static MEDIA: Tools =
    Tools { info: greenroom_media::info, extract: greenroom_media::extract, check: greenroom_media::check };

/// Each with its name. Those that can play the game come first. Never empty.
fn engines_for(game: &Game) -> Result<Vec<(&'static str, &'static Tools)>> {
    let mut engines: Vec<_> =
        EngineKind::all().iter().zip(TOOLS).filter(|(engine, _)| (engine.recognises)(game)).collect();
    if engines.len() > 1 {
        engines.sort_by_cached_key(|(engine, _)| !matches!((engine.detect)(game), Some(Ok(_))));
    }
    match engines.as_slice() {
        [] if greenroom_media::recognises(game) => Ok(vec![("media", &MEDIA)]),
        [] => Err(unrecognised(game)),
        _ => Ok(engines.into_iter().map(|(engine, tools)| (engine.name(), tools)).collect()),
    }
}

/// Whether any engine knows something in these files, be it only a lone asset.
pub fn recognises(game: &Game) -> bool {
    EngineKind::all().iter().any(|engine| (engine.recognises)(game))
}

/// Says what the game is and lists what it, or the part named by `start`, holds.
pub fn info(game: &Game, start: Option<&str>) -> Result<Info> {
    let (engine, tools) = engines_for(game)?[0];
    let mut info = (tools.info)(game, start)?;
    info.json.insert("engine".into(), engine.into());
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
    gather(&engines, |tools| (tools.extract)(game, start, sink, progress))
}

/// Decodes everything, with every engine that recognises something in the game.
pub fn check(game: &Game, progress: &dyn Progress) -> Result<Findings> {
    let (archives, faults): (Vec<_>, Vec<_>) = game.unopened().into_iter().partition(Result::is_ok);
    let checked =
        engines_for(game).and_then(|engines| gather(&engines, |tools| (tools.check)(game, progress)));
    let mut findings = if faults.is_empty() { checked? } else { checked.unwrap_or_else(Findings::from) };
    findings.errors.extend(faults.into_iter().filter_map(Result::err));
    let unchecked = |path| format!("{path} is an archive, whose contents are checked only if it is named");
    findings.warnings.extend(archives.into_iter().flatten().map(unchecked));
    Ok(findings)
}

/// One engine's failure does not stop the others.
fn gather(engines: &[(&str, &Tools)], work: impl Fn(&Tools) -> Result<Findings>) -> Result<Findings> {
    if let [(_, only)] = engines {
        return work(only);
    }
    let mut findings = Findings::default();
    engines.iter().for_each(|(_, tools)| findings.merge(work(tools).unwrap_or_else(Findings::from)));
    Ok(findings)
}
