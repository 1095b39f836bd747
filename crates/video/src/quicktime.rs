//! QuickTime's container, with its movie atom in either fork, compressed or not.

use std::sync::Arc;

use greenroom_core::{Context, Error, Reader, Result, Writer, limits};
use greenroom_files::{File, ResourceFork, Span};
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use crate::description::Description;
use crate::film::{Edit, MOST_DESCRIPTIONS, Sample, codec_name, too_many_samples};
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

/// A film that was never flattened keeps its movie atom as a resource.
pub(crate) fn movie_resource(file: &File) -> Option<Span> {
    let resources = ResourceFork::read(file.resource_fork.as_ref()?).ok()?;
    resources.of_kind(*b"moov").next().map(|resource| resource.data.clone())
}

/// The contents of `moov`.
fn movie_atom(file: &File) -> Result<Vec<u8>> {
    for fork in movie_resource(file).iter().chain([&file.data]) {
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
        b"STpn" | b"pano" | b"qtvr" => TrackKind::Panorama,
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
    let entries = atom(&tables, b"stsd")?.at(8)?;
    let Some((codec, description)) = atoms(&entries).next() else { return Ok(track) };
    track.codec = codec_name(&codec);
    let mut packet = None;
    if kind == TrackKind::Sound {
        let Some((coding, size)) = sound_coding(&codec, &description)? else { return Ok(track) };
        (track.coding, packet) = (Some(coding), Some(size));
    }
    let changes;
    (track.samples, changes) = samples(&tables, scale, packet, budget)?;
    if kind == TrackKind::Video {
        let described = |(code, body)| Description::of_quicktime(code, &body).map(Arc::new);
        let listed: Vec<_> = atoms(&entries).take(MOST_DESCRIPTIONS).map(described).collect::<Result<_>>()?;
        let numbered =
            |number: u32| listed.get((number as usize).wrapping_sub(1)).unwrap_or(&listed[0]).clone();
        track.descriptions = changes.into_iter().map(|(first, number)| (first, numbered(number))).collect();
        track.size = listed[0].coding.size;
        let shown = [header.at(76)?.u16()?, header.at(80)?.u16()?];
        track.shown_size = if shown.contains(&0) { track.size } else { shown };
    }
    Ok(track)
}

/// The frames of sound that are coded together, and their bytes.
#[derive(Clone, Copy)]
struct Packet {
    frames: u64,
    bytes: u64,
}

fn sound_coding(codec: &[u8; 4], description: &Reader<'_>) -> Result<Option<(Coding, Packet)>> {
    let (channels, bits) = (description.at(16)?.u16()?, description.at(18)?.u16()?);
    let rate = description.at(24)?.u32()?.saturating_add(0x8000) >> 16;
    let wave_codec = match *codec {
        [b'm', b's', high, low] => Some(u16::from_be_bytes([high, low])),
        [b'.', b'm', b'p', b'3'] => Some(0x55),
        _ => None,
    };
    if let Some(number) = wave_codec {
        // Only a description of version 1 gives the size of a packet.
        let field = |offset| description.at(offset).and_then(|mut field| field.u32()).unwrap_or(0);
        let packet = Packet { frames: field(28).max(1).into(), bytes: field(36).into() };
        let mut format = Writer::little();
        format.u16(number).u16(channels).u32(rate).u32(0).u16(packet.bytes as u16).u16(bits);
        return Ok(greenroom_audio::is_wave_codec(number).then(|| (Coding::Wave(format.finish()), packet)));
    }
    let codec = if matches!(codec, b"NONE" | [0, 0, 0, 0]) { b"raw " } else { codec };
    Ok(greenroom_audio::Coding::named(codec, bits).map(|coding| {
        let (frames, bytes) = coding.packet();
        (Coding::Apple { coding, channels, rate }, Packet { frames, bytes: bytes * u64::from(channels) })
    }))
}

/// Each sample from which on another description holds, and that one's number.
type Changes = Vec<(usize, u32)>;

/// Sound has a `packet`, and gives one entry for each chunk.
fn samples(
    tables: &Reader<'_>,
    scale: u32,
    packet: Option<Packet>,
    budget: usize,
) -> Result<(Vec<Sample>, Changes)> {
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
    let (mut samples, mut elapsed, mut changes) = (Vec::new(), 0, vec![(0, 1)]);
    for (chunk, mut offset) in (1..).zip(offsets) {
        let run = runs[..runs.partition_point(|run| run[0] <= chunk)].last();
        let count = run.map_or(0, |run| run[1]).min(left);
        left -= count;
        if let Some(&[_, _, number]) = run.filter(|run| count > 0 && run[2] != changes[changes.len() - 1].1) {
            changes.push((samples.len(), number));
        }
        let whole_size = match (packet, common_size) {
            // Old films give every sound sample the size 1.
            (Some(Packet { frames, bytes }), 1) => Some(u64::from(count) / frames * bytes),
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
    Ok((samples, changes))
}
