//! QuickTime's container, with its movie atom in either fork, compressed or not.

use greenroom_core::{ByteOrder, Context, Error, Reader, Result, Rgb, limits};
use greenroom_files::{File, ResourceFork};
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use crate::film::{Edit, Sample, codec_name, too_many_samples};
use crate::sound::Coding;
use crate::{Film, Format, Time, Track, TrackKind};

fn atoms<'a>(parent: &Reader<'a>) -> impl Iterator<Item = ([u8; 4], Reader<'a>)> + use<'a> {
    let mut rest = parent.clone();
    std::iter::from_fn(move || {
        let (size, tag) = (rest.u32().ok()? as usize, rest.array().ok()?);
        Some((tag, rest.take(size.checked_sub(8)?.min(rest.remaining())).ok()?))
    })
}

fn atom<'a>(parent: &Reader<'a>, wanted: &[u8; 4]) -> Result<Reader<'a>> {
    let found = atoms(parent).find(|(tag, _)| tag == wanted).map(|(_, atom)| atom);
    found.ok_or_else(|| parent.damaged(format!("there is no {} atom", codec_name(wanted))))
}

/// The entries of an atom that holds a version, a count and a table of 32-bit words.
fn table<const WORDS: usize>(atom: &Reader<'_>) -> Result<Vec<[u32; WORDS]>> {
    atom.at(8)?.records(atom.at(4)?.u32()? as usize, 4 * WORDS, |entry| {
        let mut words = [0; WORDS];
        words.iter_mut().try_for_each(|word| entry.u32().map(|value| *word = value))?;
        Ok(words)
    })
}

/// The contents of `moov`. A film that was never flattened keeps it as a resource.
fn movie_atom(file: &File) -> Result<Vec<u8>> {
    let resources = file.resource_fork.as_ref().and_then(|fork| ResourceFork::read(fork).ok());
    let resource = resources.as_ref().and_then(|fork| fork.of_kind(*b"moov").next());
    for fork in resource.map(|resource| &resource.data).into_iter().chain([&file.data]) {
        let mut offset = 0;
        for _ in 0..256 {
            let Ok(header) = fork.read(offset, 8) else { break };
            let size = match Reader::big(&header).u32()? {
                0 => fork.size() - offset,
                1 => Reader::big(&fork.read(offset + 8, 8)?).u64()?,
                size => size.into(),
            };
            let size = size.clamp(8, fork.size() - offset);
            if header.ends_with(b"moov") {
                return fork.read(offset + 8, (size - 8).min(limits::FILM_INDEX_BYTES as u64));
            }
            offset += size;
        }
    }
    Err(match file.data.head(8)?.ends_with(b"mdat") {
        true => {
            Error::damaged("a QuickTime film with no movie atom: cut short, or its resource fork is lost")
        }
        false => Error::unsupported("a film that is neither QuickTime nor AVI"),
    })
}

/// The scale and duration in `mvhd` or `mdhd`.
fn clock(header: &Reader<'_>) -> Result<(u32, Time)> {
    if header.at(0)?.u8()? != 0 {
        return Err(Error::unsupported("a film with 64-bit times"));
    }
    let scale = header.at(12)?.u32()?.max(1);
    Ok((scale, Time::of(header.at(16)?.u32()?.into(), scale)))
}

pub(crate) fn read(file: &File) -> Result<Film> {
    let (stored, inflated);
    stored = movie_atom(file)?;
    let mut movie = Reader::big(&stored);
    if let Ok(compressed) = atom(&movie, b"cmov") {
        let stream = atom(&compressed, b"cmvd")?.at(4)?.rest();
        inflated = decompress_to_vec_zlib_with_limit(stream, limits::FILM_INDEX_BYTES)
            .map_err(|_| Error::damaged("the compressed movie atom does not inflate"))?;
        movie = atom(&Reader::big(&inflated), b"moov")?;
    }
    let (time_scale, duration) = clock(&atom(&movie, b"mvhd")?)?;
    let (mut tracks, mut budget) = (Vec::new(), limits::FILM_SAMPLES);
    for (number, (_, trak)) in (1..).zip(atoms(&movie).filter(|(tag, _)| tag == b"trak")) {
        limits::count("tracks", number, 1000)?;
        let track = track(&trak, time_scale, budget).within(|| format!("track {number}"))?;
        budget -= track.samples.len();
        tracks.push(track);
    }
    Ok(Film { format: Format::QuickTime, time_scale, duration, tracks, data: file.data.clone() })
}

fn track(trak: &Reader<'_>, movie_scale: u32, budget: usize) -> Result<Track> {
    let (header, media) = (atom(trak, b"tkhd")?, atom(trak, b"mdia")?);
    let (scale, media_length) = clock(&atom(&media, b"mdhd")?)?;
    let kind = match &atom(&media, b"hdlr")?.at(8)?.array()? {
        b"vide" => TrackKind::Video,
        b"soun" => TrackKind::Sound,
        b"text" => TrackKind::Text,
        b"musi" => TrackKind::Music,
        _ => TrackKind::Other,
    };
    let mut track = Track { kind, enabled: header.at(3)?.u8()? & 1 != 0, ..Track::default() };
    let list = atom(trak, b"edts").and_then(|edits| table(&atom(&edits, b"elst")?)).unwrap_or_default();
    for [length, media_start, rate] in list {
        track.edits.push(Edit {
            start: track.end(),
            length: Time::of(length.into(), movie_scale),
            media_start: (media_start as i32 >= 0).then(|| Time::of(media_start.into(), scale)),
            rate: rate.max(1).into(),
        });
    }
    if track.edits.is_empty() {
        track.edits.push(Edit::whole(Time::ZERO, media_length));
    }
    let tables = atom(&atom(&media, b"minf")?, b"stbl")?;
    let Some((codec, description)) = atoms(&atom(&tables, b"stsd")?.at(8)?).next() else { return Ok(track) };
    track.codec = codec_name(&codec);
    let mut packet = None;
    match kind {
        TrackKind::Video => {
            describe_pictures(&mut track, &description)?;
            let shown = [header.at(76)?.u16()?, header.at(80)?.u16()?];
            track.shown_size = if shown.contains(&0) { track.size } else { shown };
        }
        TrackKind::Sound => {
            let Some((coding, frames, bytes)) = sound_coding(&codec, &description)? else { return Ok(track) };
            (track.coding, packet) = (Some(coding), Some((frames, bytes)));
        }
        _ => {}
    }
    track.samples = samples(&tables, scale, packet, budget)?;
    Ok(track)
}

fn describe_pictures(track: &mut Track, description: &Reader<'_>) -> Result<()> {
    track.size = [description.at(24)?.u16()?, description.at(26)?.u16()?];
    track.depth = description.at(74)?.u16()?;
    if track.depth == 8 && description.at(76)?.u16()? == 0 {
        let count = usize::from(description.at(84)?.u16()?).min(255) + 1;
        let colour = |entry: &mut Reader<'_>| entry.array().map(|[_, _, r, _, g, _, b, _]| Rgb { r, g, b });
        track.palette = Some(description.at(86)?.records(count, 8, colour)?);
    }
    Ok(())
}

/// With the frames and the bytes of a packet.
fn sound_coding(codec: &[u8; 4], description: &Reader<'_>) -> Result<Option<(Coding, u64, u64)>> {
    let (channels, bits) = (description.at(16)?.u16()?, description.at(18)?.u16()?);
    let rate = description.at(24)?.u32()?.saturating_add(0x8000) >> 16;
    let (order, signed) = match codec {
        b"ima4" if matches!(channels, 1 | 2) => {
            return Ok(Some((
                Coding::AppleIma { rate, stereo: channels == 2 },
                64,
                34 * u64::from(channels),
            )));
        }
        b"raw " | b"NONE" | [0, 0, 0, 0] => (ByteOrder::Big, false),
        b"twos" => (ByteOrder::Big, true),
        b"sowt" => (ByteOrder::Little, true),
        _ => return Ok(None),
    };
    let bytes = u64::from(channels) * u64::from(bits.div_ceil(8));
    Ok(Some((Coding::Pcm { rate, channels, bits, order, signed }, 1, bytes)))
}

/// Sound has a `packet`, and gives one entry for each chunk.
fn samples(
    tables: &Reader<'_>,
    scale: u32,
    packet: Option<(u64, u64)>,
    budget: usize,
) -> Result<Vec<Sample>> {
    let offsets: Vec<u64> = match atom(tables, b"co64") {
        Ok(wide) => {
            table(&wide)?.iter().map(|&[high, low]| u64::from(high & 0xffff) << 32 | u64::from(low)).collect()
        }
        Err(_) => table(&atom(tables, b"stco")?)?.iter().map(|&[offset]| offset.into()).collect(),
    };
    let (runs, sizes) = (table::<3>(&atom(tables, b"stsc")?)?, atom(tables, b"stsz")?);
    let (common_size, mut left, mut sizes) = (sizes.at(4)?.u32()?, sizes.at(8)?.u32()?, sizes.at(12)?);
    let keys = atom(tables, b"stss").ok().map(|keys| table::<1>(&keys)).transpose()?;
    let lengths = table::<2>(&atom(tables, b"stts")?)?;
    let mut lengths = lengths.iter().flat_map(|&[count, length]| std::iter::repeat_n(length, count as usize));
    let (mut samples, mut elapsed) = (Vec::new(), 0);
    for (chunk, mut offset) in (1..).zip(offsets) {
        let run = runs[..runs.partition_point(|run| run[0] <= chunk)].last();
        let count = run.map_or(0, |run| run[1]).min(left);
        left -= count;
        let whole_size = match (packet, common_size) {
            // Old films give every sound sample the size 1.
            (Some((frames, bytes)), 1) => Some(u64::from(count) / frames * bytes),
            (Some(_), 2..) => Some(u64::from(count) * u64::from(common_size)),
            _ => None,
        };
        for _ in 0..if whole_size.is_some() { 1 } else { count } {
            if samples.len() >= budget {
                return Err(too_many_samples());
            }
            let size = match (whole_size, common_size) {
                (Some(size), _) => size.min(u32::MAX.into()) as u32,
                (None, 0) => sizes.u32()?,
                (None, size) => size,
            };
            let is_key =
                keys.as_ref().is_none_or(|keys| keys.binary_search(&[samples.len() as u32 + 1]).is_ok());
            samples.push(Sample { offset, size, time: Time::of(elapsed, scale), is_key });
            offset += u64::from(size);
            elapsed += i64::from(lengths.next().unwrap_or(0));
        }
    }
    Ok(samples)
}
