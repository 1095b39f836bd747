//! `info`, `check` and `extract`, for lone files and for a host's embedded ones.

mod assembler;
mod listing;

use std::collections::BTreeMap;

use greenroom_core::tools::{Findings, Info, Job, Progress, Sink};
use greenroom_core::{Context, Error, Picture, Result};
use greenroom_files::{File, Game};
use serde_json::json;

#[doc(hidden)]
pub use self::assembler::assemble;
use crate::engine::movies;
use crate::format::effect::Filter;
use crate::format::picture::straight;
use crate::format::timeline::{Command, Timeline};
use crate::format::{Character, Movie};

pub fn recognises(game: &Game) -> bool {
    !movies(game).is_empty()
}

fn chosen<'a>(game: &'a Game, start: Option<&str>) -> Result<Vec<&'a File>> {
    let Some(name) = start else { return Ok(movies(game)) };
    let file = game.tree.get(name).or_else(|| game.tree.find(name));
    file.map(|file| vec![file]).ok_or_else(|| Error::missing(format!("no Flash movie is named {name}")))
}

fn timelines(movie: &Movie) -> impl Iterator<Item = (String, &Timeline)> {
    let sprites = movie.characters.iter().filter_map(|(id, it)| {
        if let Character::Sprite(it) = it { Some((format!("sprite-{}", id.0), &**it)) } else { None }
    });
    [("movie".into(), &*movie.timeline)].into_iter().chain(sprites)
}

/// What a movie holds that is not built.
pub fn unbuilt(movie: &Movie) -> Vec<String> {
    let commands = timelines(movie).flat_map(|(_, timeline)| timeline.frames.iter().flatten());
    let filters = commands
        .filter_map(|it| if let Command::Place(place) = it { place.filters.as_ref() } else { None })
        .flatten();
    let mut names: Vec<_> = filters
        .filter_map(|filter| if let Filter::Other(name) = filter { Some(name.clone()) } else { None })
        .collect();
    names.extend(movie.has_action_script_3.then(|| "ActionScript 3".into()));
    names.extend(
        movie.characters.values().any(|it| matches!(it, Character::Video(_))).then(|| "Flash video".into()),
    );
    names.sort();
    names.dedup();
    names
}

pub fn describe(movie: &Movie) -> (String, serde_json::Value) {
    let mut counts = BTreeMap::new();
    movie.characters.values().for_each(|character| *counts.entry(character.kind()).or_insert(0) += 1);
    let ([width, height], rate, frames, scripts) =
        (movie.size(), movie.frames_a_second(), movie.timeline.length(), listing::scripts(movie).len());
    let labels: Vec<_> = movie.timeline.labels.iter().map(|(label, _)| label.to_string()).collect();
    let exports: Vec<_> = movie.exports.iter().map(|(name, _)| name.to_string()).collect();
    let mut text = format!(
        "SWF {}, {width}x{height}, {frames} frames at {rate} a second, {scripts} scripts\n",
        movie.version
    );
    let characters = counts.iter().map(|(kind, count)| format!("{kind} {count}")).collect();
    for (heading, names) in [
        ("Characters", &characters),
        ("Labels", &labels),
        ("Exports", &exports),
        ("Not built", &unbuilt(movie)),
    ] {
        text.extend((!names.is_empty()).then(|| format!("  {heading}: {}\n", names.join(", "))));
    }
    let json = json!({
        "version": movie.version, "width": width, "height": height, "frames": frames, "frame_rate": rate, "scripts": scripts,
        "characters": counts, "labels": labels, "exports": exports, "not_built": unbuilt(movie),
    });
    (text, json)
}

pub fn info(game: &Game, start: Option<&str>) -> Result<Info> {
    let (mut info, mut described, files) = (Info::default(), serde_json::Map::new(), chosen(game, start)?);
    for file in &files {
        let (text, json) = match file.read().and_then(|bytes| Movie::read(&bytes)) {
            Ok(movie) => describe(&movie),
            Err(error) if files.len() > 1 => (format!("{error}\n"), json!({"error": error.to_string()})),
            Err(error) => return Err(error.in_file(&file.path)),
        };
        info.text += &format!("{}: {text}", file.path);
        described.insert(file.path.clone(), json);
    }
    info.json.insert("movies".into(), described.into());
    Ok(info)
}

fn png(mut picture: Picture) -> Result<Vec<u8>> {
    picture.pixels_mut().iter_mut().for_each(|pixel| *pixel = straight(*pixel));
    greenroom_gfx::png::encode(&picture)
}

/// Decodes all of a movie. An extraction puts its pictures, sounds and scripts in `folder`.
/// `place` says where an error lies.
pub fn unpack(file: &[u8], folder: &str, job: &mut Job<'_>, place: impl Fn(Error) -> Error) -> Result<()> {
    let movie = Movie::read(file).map_err(&place)?;
    job.findings.errors.extend(movie.damage.iter().cloned().map(&place));
    job.findings.errors.extend(unbuilt(&movie).into_iter().map(Error::unsupported).map(&place));
    let is_extracting = job.is_extracting();
    let mut keep = |name: String, file: Result<Vec<u8>>| {
        let file = job.findings.note(file.within(|| name.clone()).map_err(&place));
        file.map_or(Ok(()), |file| job.write(&format!("{folder}/{name}"), &file))
    };
    let wav = |clip| if is_extracting { greenroom_audio::wav::encode(&clip) } else { Vec::new() };
    for (id, character) in &movie.characters {
        match character {
            Character::Picture(tag) => keep(
                format!("picture-{}.png", id.0),
                movie.picture(*tag).and_then(|it| if is_extracting { png(it) } else { Ok(Vec::new()) }),
            )?,
            Character::Sound(sound) => {
                keep(format!("sound-{}.wav", id.0), sound.decode(&movie.bytes).map(wav))?
            }
            _ => {}
        }
    }
    for (owner, timeline) in timelines(&movie) {
        if let Some(stream) = timeline
            .stream
            .as_ref()
            .filter(|stream| stream.blocks.iter().any(|(_, block)| block.1 > block.0 + 4))
        {
            keep(format!("{owner}-stream.wav"), stream.decode(&movie.bytes).map(|(clip, _)| wav(clip)))?;
        }
    }
    let (mut text, mut damage) = (String::new(), None);
    for (heading, code) in listing::scripts(&movie) {
        text += &format!("{}// {heading}\n", if text.is_empty() { "" } else { "\n" });
        damage = damage.or(listing::list(&movie, code, &mut text));
    }
    if !text.is_empty() {
        keep("scripts.txt".into(), Ok(text.into_bytes()))?;
    }
    job.findings
        .errors
        .extend(damage.map(|at| place(Error::damaged("an action cannot be read").at(at.into()))));
    Ok(())
}

fn run(mut job: Job<'_>, files: Vec<&File>, progress: &dyn Progress) -> Result<Findings> {
    progress.add_work(files.len());
    for file in files {
        let folder = file.path.rsplit_once('.').map_or(&*file.path, |(stem, _)| stem);
        match file
            .read()
            .and_then(|bytes| unpack(&bytes, folder, &mut job, |error| error.in_file(&file.path)))
        {
            Err(error) if error.kind() == greenroom_core::ErrorKind::Io => return Err(error),
            outcome => _ = job.findings.note(outcome),
        }
        progress.step_done(&file.path);
    }
    Ok(job.findings)
}

pub fn extract(
    game: &Game,
    start: Option<&str>,
    sink: &dyn Sink,
    progress: &dyn Progress,
) -> Result<Findings> {
    run(Job::extracting(sink), chosen(game, start)?, progress)
}

pub fn check(game: &Game, progress: &dyn Progress) -> Result<Findings> {
    run(Job::checking(), movies(game), progress)
}
