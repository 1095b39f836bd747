//! Video for Windows' container.

use greenroom_core::{Context, Error, Reader, Result, Rgb, limits};
use greenroom_files::Span;

use crate::description::Description;
use crate::film::{Edit, MOST_DESCRIPTIONS, Sample, codec_name, too_many_samples};
use crate::sound::Coding;
use crate::{Film, Format, Time, Track, TrackKind};

/// A list goes by its own type, and its contents start after that.
struct Chunk {
    tag: [u8; 4],
    offset: u64,
    size: u64,
}

/// The last chunk is cut to what there is.
fn chunks(data: &Span, start: u64, size: u64) -> impl Iterator<Item = Chunk> {
    let (mut next, end) = (start, data.size().min(start + size));
    std::iter::from_fn(move || {
        let header = data.read(next, end.checked_sub(next)?.min(12)).ok()?;
        let mut header = Reader::little(&header);
        let (tag, size, offset) = (header.array().ok()?, u64::from(header.u32().ok()?), next + 8);
        next = offset + size.next_multiple_of(2);
        let size = size.min(end - offset);
        Some(match &tag {
            b"LIST" => Chunk { tag: header.array().ok()?, offset: offset + 4, size: size.saturating_sub(4) },
            _ => Chunk { tag, offset, size },
        })
    })
    .take(2 * limits::FILM_SAMPLES)
}

struct Stream {
    track: Track,
    /// A frame lasts `scale / rate` seconds.
    scale: u32,
    rate: u32,
    start: u32,
    length: u32,
}

impl Stream {
    fn read(data: &Span, list: &Chunk) -> Result<Self> {
        let part = |tag: &[u8; 4]| {
            let found = chunks(data, list.offset, list.size).find(|chunk| chunk.tag == *tag);
            let chunk = found.ok_or_else(|| Error::damaged(format!("there is no {}", codec_name(tag))))?;
            data.read(chunk.offset, chunk.size)
        };
        let (header, description) = (part(b"strh")?, part(b"strf")?);
        let (header, format) = (Reader::little(&header), Reader::little(&description));
        let mut track = Track { enabled: header.at(8)?.u32()? & 1 == 0, ..Track::default() };
        match &header.at(0)?.array()? {
            b"vids" => {
                let first = Description::of_avi(&format)?;
                (track.kind, track.size, track.shown_size) =
                    (TrackKind::Video, first.coding.size, first.coding.size);
                track.codec = match format.at(16)?.array()? {
                    [0, 0, 0, 0] => "DIB".into(),
                    [1 | 2, 0, 0, 0] => "RLE".into(),
                    code => codec_name(&code),
                };
                track.descriptions.push((0, first.into()));
            }
            b"auds" => {
                let codec = format.at(0)?.u16()?;
                track.kind = TrackKind::Sound;
                track.codec = match codec {
                    1 => "PCM".into(),
                    2 => "MS ADPCM".into(),
                    6 => "A-law".into(),
                    7 => "mu-law".into(),
                    0x11 => "IMA ADPCM".into(),
                    0x22 => "TrueSpeech".into(),
                    0x55 => "MP3".into(),
                    _ => format!("WAVE {codec:#x}"),
                };
                track.coding =
                    greenroom_audio::is_wave_codec(codec).then(|| Coding::Wave(description.clone()));
            }
            b"txts" => track.kind = TrackKind::Text,
            b"mids" => track.kind = TrackKind::Music,
            _ => {}
        }
        let mut times = header.at(20)?;
        Ok(Self { track, scale: times.u32()?, rate: times.u32()?, start: times.u32()?, length: times.u32()? })
    }

    /// A `pc` chunk gives new colours from the next frame on.
    fn change_palette(&mut self, change: &[u8]) -> Result<()> {
        let (track, [first, count, _, _, colours @ ..]) = (&mut self.track, change) else { return Ok(()) };
        let Some((_, last)) = track.descriptions.last() else { return Ok(()) };
        limits::count("changes of palette", track.descriptions.len(), MOST_DESCRIPTIONS)?;
        let (mut next, count) = (Description::clone(last), usize::from(count.wrapping_sub(1)) + 1);
        for (index, &[r, g, b, _]) in (*first..=255).zip(colours.as_chunks().0).take(count) {
            next.palette[index] = Rgb { r, g, b };
        }
        track.descriptions.push((track.samples.len(), next.into()));
        Ok(())
    }

    fn time(&self, frames: u32) -> Time {
        Time::of(i64::from(frames).saturating_mul(self.scale.into()), self.rate)
    }
}

/// From `idx1`, whose offsets count from the `movi` tag or from the start of the file.
fn indexed(data: &Span, index: &Chunk, movie: &Chunk) -> Result<Vec<(Chunk, bool)>> {
    const KEY_FRAME: u32 = 0x10;
    let table = data.read(index.offset, index.size)?;
    let mut entries = Reader::little(&table).records(table.len() / 16, 16, |entry| {
        let (tag, is_key) = (entry.array()?, entry.u32()? & KEY_FRAME != 0);
        Ok((Chunk { tag, offset: u64::from(entry.u32()?) + 8, size: entry.u32()?.into() }, is_key))
    })?;
    entries.retain(|(chunk, _)| chunk.tag[0].is_ascii_digit());
    let (first, _) = entries.first().ok_or_else(|| Error::damaged("the index is empty"))?;
    let fits = |base: &u64| data.read(base + first.offset - 8, 4).is_ok_and(|tag| tag == first.tag);
    let base = [movie.offset - 4, 0].into_iter().find(fits);
    let base = base.ok_or_else(|| Error::damaged("the index fits no chunk"))?;
    entries.iter_mut().for_each(|(chunk, _)| chunk.offset += base);
    Ok(entries)
}

/// Without an index any frame may be a key frame, and the decoder looks for itself.
fn scanned(data: &Span, movie: &Chunk) -> Vec<(Chunk, bool)> {
    let opened = |chunk: Chunk| match &chunk.tag {
        b"rec " => chunks(data, chunk.offset, chunk.size).collect(),
        _ => vec![chunk],
    };
    let all = chunks(data, movie.offset, movie.size).flat_map(opened);
    all.map(|chunk| (chunk, true)).take(limits::FILM_SAMPLES + 1).collect()
}

pub(crate) fn read(data: &Span) -> Result<Film> {
    let top: Vec<_> = chunks(data, 12, data.size()).take(64).collect();
    let find = |tag: &[u8; 4]| {
        let found = top.iter().find(|chunk| chunk.tag == *tag);
        found.ok_or_else(|| Error::damaged(format!("an AVI with no {} chunk", codec_name(tag))))
    };
    let (header, movie) = (find(b"hdrl")?, find(b"movi")?);
    let lists = chunks(data, header.offset, header.size).filter(|chunk| &chunk.tag == b"strl");
    let lists: Vec<_> = lists.take(101).collect();
    limits::count("streams", lists.len(), 100)?;
    let mut streams: Vec<_> =
        lists.iter().map(|list| Stream::read(data, list)).collect::<Result<_>>().within(|| "AVI stream")?;
    let entries = find(b"idx1").and_then(|index| indexed(data, index, movie));
    let entries = entries.unwrap_or_else(|_| scanned(data, movie));
    if entries.len() > limits::FILM_SAMPLES {
        return Err(too_many_samples());
    }
    for (chunk, is_key) in entries {
        let [tens @ b'0'..=b'9', ones @ b'0'..=b'9', kind, _] = chunk.tag else { continue };
        let Some(stream) = streams.get_mut(usize::from((tens - b'0') * 10 + ones - b'0')) else { continue };
        if kind == b'p' {
            stream
                .change_palette(&data.read(chunk.offset, chunk.size.min(4 + 4 * 256)).unwrap_or_default())?;
        } else if kind.is_ascii_alphanumeric() {
            let time = stream.time(stream.track.samples.len() as u32);
            stream.track.samples.push(Sample { offset: chunk.offset, size: chunk.size as u32, time, is_key });
        }
    }
    let finished = |stream: Stream| {
        let counted = if stream.track.kind == TrackKind::Video { stream.track.samples.len() } else { 0 };
        let edit = Edit::whole(stream.time(stream.start), stream.time(stream.length.max(counted as u32)));
        let lost_frames = if counted > 0 { (stream.length as usize).saturating_sub(counted) } else { 0 };
        Track { edits: vec![edit], lost_frames, ..stream.track }
    };
    let tracks: Vec<_> = streams.into_iter().map(finished).collect();
    let duration = tracks.iter().map(Track::end).max().unwrap_or_default();
    Ok(Film { format: Format::Avi, time_scale: 60, duration, tracks, data: data.clone() })
}
