//! A film's tracks, described and converted.

use greenroom_audio::wav;
use greenroom_core::tools::Job;
use greenroom_core::{Context, Error, Result, Rgb};
use greenroom_files::File;
use greenroom_gfx::png;
use greenroom_video::{Decoder, Film, Format, Time, Track, TrackKind};
use serde_json::{Value, json};

fn seconds(time: Time) -> f64 {
    time.count(1000) as f64 / 1000.0
}

pub fn describe(film: &Film) -> (String, Value) {
    let (format, [width, height]) =
        (if film.format == Format::Avi { "AVI" } else { "QuickTime" }, film.size());
    let mut text = format!("film ({format}), {:.2} s, {width}x{height}", seconds(film.duration));
    let mut tracks = Vec::new();
    for (number, track) in (1..).zip(&film.tracks) {
        let (kind, is_built) = (
            format!("{:?}", track.kind).to_lowercase(),
            track.is_decodable() || track.kind == TrackKind::Text,
        );
        let mut json =
            json!({ "kind": kind, "codec": track.codec, "enabled": track.enabled, "supported": is_built });
        text += &format!("\n  track {number}: {kind}, {}", track.codec);
        if track.kind == TrackKind::Video {
            let ([width, height], frames, depth) = (track.size, track.frame_count(), track.depth());
            text += &format!(", {frames} frames of {width}x{height} at {depth} bits");
            json["frames"] = frames.into();
        }
        text += if is_built { "" } else { " (unsupported)" };
        tracks.push(json);
    }
    let duration = seconds(film.duration);
    (
        text,
        json!({ "kind": "film", "format": format, "seconds": duration, "width": width, "height": height, "tracks": tracks }),
    )
}

/// Decodes every track. An extraction writes them in a folder of the film's name.
pub fn decode_film(file: &File, job: &mut Job) {
    let Some(film) = job.findings.note(Film::open(file)) else { return };
    for (number, track) in (1..).zip(&film.tracks) {
        let decoded = decode_track(&film, track, &format!("{}/track-{number}", file.path), job);
        job.findings.note(decoded.within(|| format!("track {number}")).in_file(&file.path));
    }
}

fn decode_track(film: &Film, track: &Track, name: &str, job: &mut Job) -> Result<()> {
    match track.kind {
        TrackKind::Video => {
            let mut decoder = Decoder::default();
            for frame in 0..track.frame_count() {
                let picture = decoder.picture(film, track, frame)?;
                if job.is_extracting() {
                    let picture = picture.to_picture(Rgb::opaque);
                    let encoded = match decoder.indices(track) {
                        Some((indices, palette)) => png::encode_indexed(&indices, palette, None),
                        None => png::encode(&picture),
                    };
                    job.write(&format!("{name}/{:05}.png", frame + 1), &encoded?)?;
                }
            }
            let lost = || Error::damaged(format!("{} of its frames cannot be found", track.lost_frames));
            decoder.take_damage().or((track.lost_frames > 0).then(lost)).map_or(Ok(()), Err)
        }
        TrackKind::Sound => {
            let clip = film.sound(track)?;
            if job.is_extracting() { job.write(&format!("{name}.wav"), &wav::encode(&clip)) } else { Ok(()) }
        }
        TrackKind::Text => {
            let texts = (0..track.frame_count()).filter_map(|sample| film.text(track, sample));
            job.write(&format!("{name}.txt"), &texts.take(10_000).collect::<Vec<_>>().join(&b'\n'))
        }
        TrackKind::Music => Err(Error::unsupported("a music track")),
        TrackKind::Panorama => Err(Error::unsupported("a QuickTime VR panorama")),
        TrackKind::Other => Ok(()),
    }
}
