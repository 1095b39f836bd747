//! A film's sound track as one clip.

use greenroom_audio::{Clip, decode_file, decode_wave};
use greenroom_core::{Error, Result, limits};
use greenroom_files::Span;

use crate::Track;

#[derive(Clone, Debug)]
pub(crate) enum Coding {
    Apple {
        coding: greenroom_audio::Coding,
        channels: u16,
        rate: u32,
    },
    /// As a WAV file's `fmt ` chunk describes it.
    Wave(Vec<u8>),
    /// A whole sound file.
    File,
}

pub(crate) fn decode(data: &Span, track: &Track) -> Result<Clip> {
    let coding = track.coding.as_ref().ok_or_else(|| Error::unsupported(format!("codec {}", track.codec)))?;
    let size: u64 = track.samples.iter().map(|run| u64::from(run.size)).sum();
    // A file that is cut short keeps the sound that it has.
    let mut bytes = Vec::with_capacity(limits::file_bytes(size.min(data.size()))?);
    for run in track.samples.iter().take_while(|run| run.offset + u64::from(run.size) <= data.size()) {
        bytes.extend(data.read(run.offset, run.size.into())?);
        if bytes.len() as u64 > data.size() {
            return Err(Error::damaged("the sound is larger than its file"));
        }
    }
    let media = match *coding {
        Coding::Apple { coding, channels, rate } => coding.decode(&bytes, channels, rate)?,
        Coding::Wave(ref format) => decode_wave(format, &bytes)?,
        Coding::File => decode_file(&bytes)?,
    };
    edited(media, track)
}

fn edited(media: Clip, track: &Track) -> Result<Clip> {
    const SPARE_SAMPLES: usize = 16 << 20;
    let most = (media.samples.len().saturating_mul(limits::FILM_SOUND_GROWTH) + SPARE_SAMPLES)
        .min(limits::FILE_BYTES / 2);
    let place = |time: crate::Time| {
        let frame = time.count(media.rate).clamp(0, i32::MAX.into()) as usize;
        frame << usize::from(media.stereo)
    };
    let mut samples = Vec::new();
    for edit in &track.edits {
        let Some(media_start) = edit.media_start else { continue };
        let (start, rest) = (place(edit.start), media.samples.get(place(media_start)..).unwrap_or_default());
        let part = &rest[..rest.len().min(place(edit.start + edit.length).saturating_sub(start))];
        if start.saturating_add(part.len()) > most {
            return Err(Error::too_large(format!("edits that make a sound of more than {most} samples")));
        }
        samples.resize(start, 0);
        samples.extend(part);
    }
    Ok(Clip { samples, ..media })
}
