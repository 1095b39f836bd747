//! `info`, `check` and `extract` for films, sounds, pictures and 3D worlds that belong to no game.
//!
//! Internal to Greenroom: it has no stable API.

mod films;
mod medium;
mod worlds;

pub use films::decode_film;
use greenroom_core::tools::{Findings, Info, Job, Progress, Sink};
use greenroom_core::{Context, Error, Result};
use greenroom_files::{File, Game};
use medium::Medium;
pub use medium::decode_picture;

/// The named file, or all in a folder. Pictures that any program opens count only if they are named.
fn media<'a>(game: &'a Game, part: Option<&'a str>) -> impl Iterator<Item = (&'a File, Medium)> {
    let listed = game.named_file.is_none().then(|| game.tree.files()).into_iter().flatten();
    let named = game.named().and_then(|file| Some((file, Medium::of(file)?)));
    let listed =
        listed.filter_map(|file| Some((file, Medium::of(file).filter(|it| *it != Medium::CommonPicture)?)));
    let is_wanted = move |path: &str| part.is_none_or(|part| path.eq_ignore_ascii_case(part));
    named.into_iter().chain(listed).filter(move |(file, _)| is_wanted(&file.path) || is_wanted(file.name()))
}

fn chosen<'a>(game: &'a Game, part: Option<&'a str>) -> Result<Vec<(&'a File, Medium)>> {
    let found: Vec<_> = media(game, part).collect();
    if found.is_empty() {
        return Err(Error::missing(format!(
            "no film, sound or picture is named {}",
            part.unwrap_or_default()
        )));
    }
    Ok(found)
}

pub fn recognises(game: &Game) -> bool {
    media(game, None).next().is_some()
}

pub fn info(game: &Game, part: Option<&str>) -> Result<Info> {
    let (mut info, mut files) = (Info::default(), Vec::new());
    for (file, medium) in chosen(game, part)? {
        let (text, mut json) = match medium.describe(file).in_file(&file.path) {
            Ok((text, json)) => (format!("{}: {text}", file.path), json),
            Err(error) if game.named_file.is_some() => return Err(error),
            Err(error) => (error.to_string(), serde_json::json!({ "error": error.to_string() })),
        };
        json["path"] = file.path.clone().into();
        info.text += &format!("{text}\n");
        files.push(json);
    }
    info.json.insert("files".into(), files.into());
    Ok(info)
}

fn decode_all(game: &Game, part: Option<&str>, mut job: Job, progress: &dyn Progress) -> Result<Findings> {
    let name = |(file, _): &(&File, Medium)| file.path.clone();
    job.each_step(&chosen(game, part)?, progress, name, |&(file, medium), job| {
        medium.decode(file, job);
        Ok(())
    })?;
    Ok(job.findings)
}

pub fn check(game: &Game, progress: &dyn Progress) -> Result<Findings> {
    decode_all(game, None, Job::checking(), progress)
}

/// `a.pict` gives `a.pict.png` and `b.aiff` gives `b.aiff.wav`. A film gives a folder.
pub fn extract(
    game: &Game,
    part: Option<&str>,
    sink: &dyn Sink,
    progress: &dyn Progress,
) -> Result<Findings> {
    decode_all(game, part, Job::extracting(sink), progress)
}
