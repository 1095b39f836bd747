//! Checks the films that a movie's video members link to.

use greenroom_core::tools::Findings;
use greenroom_core::{Context, Error, Result};
use greenroom_files::Tree;
use greenroom_video::{Decoder, Film, Track, TrackKind};

use crate::format::{MemberKind, Movie};

/// Those that are absent are left to the check of links.
pub fn check_films(movie: &Movie, tree: &Tree, findings: &mut Findings) {
    let videos = movie.members.values().filter(|member| matches!(member.kind, MemberKind::Video(_)));
    for link in videos.filter_map(|member| member.link.as_ref()) {
        let name = movie.config.platform.decode(&link.file);
        let Some(file) = name.rsplit(['/', '\\', ':']).next().and_then(|name| tree.find(name)) else {
            continue;
        };
        let Some(film) = findings.note(Film::open(file)) else { continue };
        for track in &film.tracks {
            findings.note(decode(&film, track).in_file(&file.path));
        }
    }
}

fn decode(film: &Film, track: &Track) -> Result<()> {
    match track.kind {
        TrackKind::Video => {
            let mut decoder = Decoder::default();
            (0..track.frame_count()).try_for_each(|frame| decoder.picture(film, track, frame).map(drop))?;
            decoder.take_damage().map_or(Ok(()), Err)
        }
        TrackKind::Sound => film.sound(track).map(drop),
        TrackKind::Text | TrackKind::Music => Err(Error::unsupported("a text or music track")),
        TrackKind::Other => Ok(()),
    }
}
