//! `info`, `extract` and `check`.

mod figures;
mod media;
mod scene;

pub(crate) use figures::level_name;
use greenroom_core::tools::{Findings, Info, Progress, Sink};
use greenroom_core::{Context, Result};
use greenroom_files::{File, Game};
use media::Medium;
use serde_json::json;

use crate::engine::level_named;
use crate::format::{Disc, LevelNumber, Release};
use crate::world::{Level, World};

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
            .filter(|path| Medium::may_be(path))
            .filter_map(|path| classify(game.tree.get(path)?))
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

pub fn info(game: &Game, start: Option<&str>) -> Result<Info> {
    let mut info = Info::default();
    if let Some((disc, numbers)) = levels(game, start)? {
        info.text = format!(
            "A disc of {} sectors, with the executable {}\n",
            disc.image.sector_count(),
            disc.release.executable()
        );
        let mut described = Vec::new();
        for number in numbers {
            let name = level_name(disc.release, number);
            let data = match Level::read(&disc, number) {
                Ok(level) => level.data,
                Err(error) if start.is_some() => return Err(error),
                Err(error) => {
                    info.text += &format!("  {number}: {error}\n");
                    continue;
                }
            };
            let (rooms, placements, models) =
                (data.rooms.0.len(), data.placements.len(), data.models.by_id.len());
            info.text += &format!(
                "  {:>2} {name:<28} {rooms} rooms, {placements} placements, {models} models\n",
                number.0
            );
            described.push(json!({
                "number": number, "name": name, "rooms": rooms, "placements": placements, "models": models,
                "skeletons": data.skeletons.0.len(), "animations": data.animations.0.len(),
            }));
        }
        info.json.extend([
            ("executable".into(), disc.release.executable().into()),
            ("levels".into(), described.into()),
        ]);
    }
    let media = media_files(game);
    for (medium, file) in media.iter().filter(|_| start.is_none()) {
        info.text += &format!("{}: {}, {} bytes\n", file.path, medium.name(), file.data.size());
    }
    info.json.insert(
        "media".into(),
        media.iter().map(|(medium, file)| json!({ "path": file.path, "kind": medium.name() })).collect(),
    );
    Ok(info)
}

/// Decodes the levels and the media, and writes them out if there is a sink.
fn convert(
    game: &Game,
    start: Option<&str>,
    sink: Option<&dyn Sink>,
    progress: &dyn Progress,
) -> Result<(Findings, Option<Disc>)> {
    let mut findings = Findings::default();
    let media = if start.is_none() { media_files(game) } else { Vec::new() };
    let disc = levels(game, start)?;
    progress.add_work(media.len() + disc.as_ref().map_or(0, |(_, levels)| levels.len()));
    for (disc, &number) in
        disc.iter().flat_map(|(disc, levels)| levels.iter().map(move |number| (disc, number)))
    {
        if let Some(mut level) = findings.note(Level::read(disc, number)) {
            let world =
                World::new(&mut level, 0).map_err(|error| findings.warnings.push(error.to_string())).ok();
            findings.note(crate::speaker::Speaker::read(disc, number));
            sink.map(|sink| scene::write(&level, world.as_ref(), sink)).transpose()?;
        }
        progress.step_done(&number.to_string());
    }
    for (medium, file) in media {
        findings.note(medium.convert(file, &game.tree, sink).in_file(&file.path));
        progress.step_done(&file.path);
    }
    Ok((findings, disc.map(|(disc, _)| disc)))
}

pub fn extract(
    game: &Game,
    start: Option<&str>,
    sink: &dyn Sink,
    progress: &dyn Progress,
) -> Result<Findings> {
    Ok(convert(game, start, Some(sink), progress)?.0)
}

pub fn check(game: &Game, progress: &dyn Progress) -> Result<Findings> {
    let (mut findings, disc) = convert(game, None, None, progress)?;
    if let Some(disc) = disc.filter(|disc| disc.release == Release::RugratsUs) {
        figures::check(&disc, &mut findings);
    }
    Ok(findings)
}
