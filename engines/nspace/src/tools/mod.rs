//! `info`, `extract` and `check`.

mod check;
mod extract;
mod info;
mod media;
mod published;
mod scene;

pub use check::check;
pub use extract::extract;
use greenroom_core::tools::{Job, Progress};
use greenroom_core::{Context, Result};
use greenroom_files::{File, Game};
pub use info::info;
use media::Medium;

use crate::assets::Level;
use crate::format::{Disc, LevelNumber};
use crate::title::level_named;
use crate::world::{Speaker, World};

/// A disc of the engine, or any PlayStation pictures and sounds.
pub fn recognises(game: &Game) -> bool {
    Disc::recognises(game) || !media_files(game).is_empty()
}

fn media_files(game: &Game) -> Vec<(Medium, &File)> {
    let classify = |file| Some((Medium::of(file)?, file));
    match game.named() {
        Some(file) => classify(file).into_iter().collect(),
        None => game
            .tree
            .paths()
            .filter_map(|path| classify(game.tree.get(path).filter(|file| Medium::may_be(file))?))
            .collect(),
    }
}

/// The disc, if the game is one, with the level that is asked for or else all of them.
fn levels(game: &Game, start: Option<&str>) -> Result<Option<(Disc, Vec<LevelNumber>)>> {
    let Some(disc) = Disc::recognises(game).then(|| Disc::open(game)).transpose()? else { return Ok(None) };
    let levels =
        start.map_or_else(|| Ok(disc.levels()), |name| level_named(name).map(|level| vec![level]))?;
    Ok(Some((disc, levels)))
}

/// Decodes the levels and the media, and writes them out if the job extracts. Gives the disc, if there is one.
fn convert(game: &Game, start: Option<&str>, job: &mut Job, progress: &dyn Progress) -> Result<Option<Disc>> {
    let (media, disc) = (if start.is_none() { media_files(game) } else { Vec::new() }, levels(game, start)?);
    if let Some((disc, numbers)) = &disc {
        job.each_step(numbers, progress, ToString::to_string, |&number, job| {
            let Some(mut level) = job.findings.note(Level::read(disc, number)) else { return Ok(()) };
            let world =
                World::new(&mut level, 0).map_err(|error| job.findings.warnings.push(error.to_string())).ok();
            let music =
                job.findings.note(Speaker::read(disc, &level)).map(|mut it| it.read_music(disc, &level));
            // No song of the real disc has been read, so a failure may be ours.
            job.findings.warnings.extend(music.and_then(Result::err).map(|error| error.to_string()));
            if job.is_extracting() { scene::write(&level, world.as_ref(), job) } else { Ok(()) }
        })?;
    }
    job.each_step(
        &media,
        progress,
        |(_, file)| file.path.clone(),
        |(medium, file), job| {
            let converted = medium.convert(file, &game.tree, job);
            job.findings.note(converted.in_file(&file.path));
            Ok(())
        },
    )?;
    Ok(disc.map(|(disc, _)| disc))
}
