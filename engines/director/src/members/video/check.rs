//! Checks the film that a video member links to.

use greenroom_core::tools::Job;
use greenroom_core::{Context, Error, Result};
use greenroom_files::Tree;
use greenroom_video::{Decoder, Film, Track, TrackKind};

/// One that is absent is left to the check of links.
pub fn film(link: &str, tree: &Tree, job: &mut Job) {
    if let Some(file) = link.rsplit(['/', '\\', ':']).next().and_then(|name| tree.find(name))
        && let Some(film) = job.findings.note(Film::open(file))
    {
        for track in &film.tracks {
            job.findings.note(decode(&film, track).in_file(&file.path));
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
