//! Checks the films that a movie's video members link to.

use greenroom_core::tools::Job;
use greenroom_core::{Context, Error, Result};
use greenroom_files::Tree;
use greenroom_video::{Decoder, Film, Track, TrackKind};

use crate::format::{MemberKind, Movie};

/// Those that are absent are left to the check of links.
pub fn check_films(movie: &Movie, tree: &Tree, job: &mut Job) -> Result<()> {
    let videos = movie.members.values().filter(|member| matches!(member.kind, MemberKind::Video(_)));
    job.each(&Vec::from_iter(videos.filter_map(|member| member.link.as_ref())), |link, job| {
        let name = movie.config.platform.decode(&link.file);
        if let Some(file) = name.rsplit(['/', '\\', ':']).next().and_then(|name| tree.find(name))
            && let Some(film) = job.findings.note(Film::open(file))
        {
            for track in &film.tracks {
                job.findings.note(decode(&film, track).in_file(&file.path));
            }
        }
        Ok(())
    })?;
    Ok(())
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
