//! Containers, films, sounds and the engines' formats, through `info`, `check` and `extract`.

use greenroom_core::{Reader, Result};
use greenroom_dreamfactory::format::{Container, ContainerWriter};
use greenroom_files::{File, Game, ResourceFork, Span};
use greenroom_player::tools::{self, Sink};
use greenroom_video::{Decoder, Film, TrackKind};

use crate::piece::{Piece, whole};
use crate::{Seeds, Subjects};

struct Discard;

impl Sink for Discard {
    fn write(&self, _: &str, _: &[u8]) -> Result<()> {
        Ok(())
    }
}

/// One tool an input, since each decodes what the others do. `check` is the quickest.
fn use_tools(game: &Game, input: &[u8]) {
    let _ = tools::info(game, None);
    match greenroom_core::stable_hash(input) % 8 {
        0 => drop(tools::extract(game, None, &Discard, &())),
        1 => drop(tools::daggerfall::floor_plans(game, None)),
        _ => drop(tools::check(game, &())),
    }
}

pub fn seeds(subjects: &mut Subjects, name: &'static str) -> Seeds {
    let subject = subjects.get(name);
    let check = |files| drop(Game::from_spans(files).and_then(|game| tools::check(&game, &())));
    [subject.seeds(check), subject.member_seeds()].concat()
}

/// The demo's rooms take too long to decode, so each large container is cut short.
pub fn dreamfactory_seeds(subjects: &mut Subjects, name: &'static str) -> Seeds {
    let shortened = |(name, file): (&String, &Span)| {
        let container = Container::open(&File::new(name, file.clone())).ok()?;
        let mut short = ContainerWriter::new(container.kind?);
        for slot in container.slots() {
            let mut bytes = container.block(slot).ok()?.bytes;
            bytes.truncate(if bytes.len() > 12_000 { 160 } else { usize::MAX });
            short.set(slot, bytes);
        }
        Some(whole(name, &short.finish()))
    };
    subjects.get(name).files.iter().filter_map(shortened).collect()
}

pub fn inspect(subjects: &mut Subjects, name: &'static str, input: &[u8]) {
    let (Some(piece), subject) = (Piece::parse(input), subjects.get(name)) else { return };
    // These two engines' files mean little without the others.
    let is_part = subject.files.contains_key(piece.name) && ["daggerfall", "nspace"].contains(&name)
        || name == "nspace" && subject.members().contains_key(piece.name);
    let game = match is_part {
        true => subject.altered(&piece),
        false => subject.file(&piece).and_then(|file| Game::from_span(piece.name, file).ok()),
    };
    game.inspect(|game| use_tools(game, input));
}

pub fn grime(subjects: &mut Subjects, name: &'static str, input: &[u8]) {
    use greenroom_grime::tools::{diff, patch, set_text, show_patch};

    inspect(subjects, name, input);
    let Some(Piece { bytes, .. }) = Piece::parse(input) else { return };
    let old = subjects.get(name).members().get("beacon.lua").and_then(|old| old.read_all().ok());
    let old = old.unwrap_or_default();
    let _ = (show_patch("a", &old, bytes), set_text(bytes));
    if bytes.len() < 4096 {
        assert_eq!(diff(&old, bytes).and_then(|made| patch(&old, &made)).as_deref(), Ok(bytes));
    }
}

fn read_container(name: &str, files: Vec<(String, Span)>) {
    let stem = |name: &str| name.rsplit_once('.').map_or(name, |parts| parts.0).to_owned();
    // A cue sheet needs its image.
    let Ok(game) = Game::from_spans(files.into_iter().filter(|file| stem(&file.0) == stem(name))) else {
        return;
    };
    for file in game.tree.files().take(200) {
        let _ = file.data.head(1 << 16);
        let _ = file.raw_sectors().and_then(|sectors| sectors.head(1 << 14));
        let _ = file.resource_fork.as_ref().map(ResourceFork::read);
        if let Ok(inner) = Game::from_span(file.name(), file.data.clone()) {
            inner.tree.files().take(200).for_each(|file| drop(file.data.head(1 << 16)));
        }
    }
}

pub fn container_seeds(subjects: &mut Subjects, name: &'static str) -> Seeds {
    subjects.get(name).seeds(|files| files.iter().for_each(|file| read_container(&file.0, files.clone())))
}

pub fn container(subjects: &mut Subjects, name: &'static str, input: &[u8]) {
    let (Some(piece), subject) = (Piece::parse(input), subjects.get(name)) else { return };
    let Some(file) = subject.file(&piece) else { return };
    let _ = ResourceFork::read(&file);
    read_container(
        piece.name,
        subject.files.clone().into_iter().chain([(piece.name.into(), file)]).collect(),
    );
}

pub fn media_seeds(subjects: &mut Subjects, name: &'static str) -> Seeds {
    subjects.get(name).seeds(drop)
}

pub fn medium(subjects: &mut Subjects, name: &'static str, input: &[u8]) {
    let Some(piece) = Piece::parse(input) else { return };
    let Some(file) = subjects.get(name).file(&piece) else { return };
    let bytes = file.read_all().unwrap_or_default();
    let _ = (greenroom_audio::decode_file(&bytes), greenroom_media::decode_picture(&bytes));
    // As a bitmap of a Windows movie, which is a BMP file without its first header.
    let _ = greenroom_video::decode_dib(Reader::little(bytes.get(14..).unwrap_or_default()));
    let Ok(film) = Film::open(&File::new(piece.name, file)) else { return };
    let _ = (film.size(), film.cue_points());
    for track in film.tracks.iter().take(4) {
        for time in [track.start(), track.end(), film.duration] {
            let _ = (
                track.frame_at(time),
                track.neighbour(time, false, true),
                track.neighbour(time, true, false),
            );
        }
        match track.kind {
            TrackKind::Video => {
                drop(Decoder::default().picture(&film, track, track.frame_count().clamp(1, 4) - 1))
            }
            _ => drop(film.sound(track)),
        }
    }
}
