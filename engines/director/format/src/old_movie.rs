//! Mac movies of versions 2 and 3, which are resources. They are rewritten as the chunks of version 4,
//! whose records mostly kept their shape, and then read as any movie is.

use greenroom_core::{Context, Error, Reader, Result, Writer};
use greenroom_files::{ResourceFork, Span};

use super::write::ContainerWriter;
use super::{ChunkId, Config, Version};

/// The cast has 512 slots. The movie's script takes this one, and the score's scripts those after it.
const MOVIE_SCRIPT: u16 = 1000;
const OLD_RECORD: usize = 16;
const NEW_RECORD: usize = 20;
/// Two of effects, then the sprites, as far as a patch can reach.
const RECORDS: usize = 32;

/// The movie as a file of version 4, and the version that it really has.
pub(super) fn upgrade(fork: &Span) -> Result<(Vec<u8>, Version)> {
    let size = fork.size();
    let fork = ResourceFork::read(fork)?;
    let own = fork.of_kind(*b"VWCF").next().ok_or_else(|| Error::unsupported("not a Director movie"))?;
    let mut spent = 0;
    // Members' resources are numbered on from the movie's own.
    let mut resource = |tag: &[u8; 4], number: u16| {
        let Some(resource) = fork.get(*tag, own.id.wrapping_add(number as i16)) else { return Ok(None) };
        spent += resource.data.size();
        if spent > size {
            Err(Error::damaged("resources overlap"))
        } else {
            resource.data.read_all().map(Some)
        }
    };
    let mut config = own.data.read_all()?;
    let version = Config::version(&Reader::big(&config)).unwrap_or(Version(200));
    let first = Reader::big(&config).at(12)?.u16()?.clamp(1, MOVIE_SCRIPT);
    let tempo = Reader::big(&config).at(16)?.u8()?;
    config.truncate(30);
    let mut new_config = Writer::big();
    // A version, the tempo, the Mac, and no protection.
    new_config.bytes(&config).pad_to(36).u16(0x45B).pad_to(54).u16(tempo.into()).u16(1).u16(1).pad_to(80);

    let (mut movie, mut cast) = (ContainerWriter::default(), Writer::big());
    let own = Some(ChunkId::MOVIE);
    movie.add(own, b"VWCF", new_config.finish());
    let records = resource(b"VWCR", 0)?.unwrap_or_default();
    let mut records = Reader::big(&records);
    for number in first..MOVIE_SCRIPT {
        let record = if records.at_end() { &[] } else { records.pascal().within(|| "VWCR")? };
        let Some(kind) = record.first() else {
            cast.u32(0);
            continue;
        };
        let tag = match kind {
            1 => b"BITD",
            2 => b"SCVW",
            4 => b"CLUT",
            5 => b"PICT",
            6 => b"snd ",
            _ => b"STXT",
        };
        let (info, media) = (resource(b"VWCI", number)?.unwrap_or_default(), resource(tag, number)?);
        let info = member_info(&info, media.is_none()).within(|| format!("member {number}"))?;
        let id = movie.add(None, b"CASt", member(record, &info));
        cast.u32(id.0);
        if let Some(media) = media {
            let media =
                if tag == b"SCVW" { score(&media).within(|| format!("member {number}"))? } else { media };
            movie.add(Some(id), tag, media);
        }
    }

    let (info, actions) =
        (resource(b"VWFI", 0)?.unwrap_or_default(), resource(b"VWAC", 0)?.unwrap_or_default());
    let own_script = super::library::items(&Reader::big(&info)).unwrap_or_default().first().copied();
    let scripts = score_scripts(&actions).within(|| "VWAC")?.into_iter().map(|source| (source, 1));
    for (source, kind) in [(own_script.unwrap_or_default(), 3)].into_iter().chain(scripts) {
        let mut info = Writer::big();
        info.u32(20).pad_to(20).u16(1).u32(0).u32(source.len() as u32).bytes(source);
        let record = member(&[11, 0, 0, kind], &info.finish());
        cast.u32(if source.is_empty() { 0 } else { movie.add(None, b"CASt", record).0 });
    }
    movie.add(own, b"CAS*", cast.finish());
    if let Some(frames) = resource(b"VWSC", 0)? {
        movie.add(own, b"VWSC", score(&frames).within(|| "VWSC")?);
    }
    for tag in [b"VWLB", b"VWFM"] {
        resource(tag, 0)?.map(|table| movie.add(own, tag, table));
    }
    Ok((movie.finish()?, version))
}

fn member(record: &[u8], info: &[u8]) -> Vec<u8> {
    let mut chunk = Writer::big();
    chunk.u16(record.len() as u16).u32(info.len() as u32).bytes(record).bytes(info);
    chunk.finish()
}

/// `VWCI` lacks a script's number, and does not say which members are linked.
fn member_info(old: &[u8], lacks_media: bool) -> Result<Vec<u8>> {
    let (old, mut info) = (Reader::big(old), Writer::big());
    if !old.at_end() {
        let flags = old.at(12)?.u32()? & !1 | u32::from(lacks_media);
        info.u32(20).pad_to(12).u32(flags).u32(0).bytes(old.at(old.at(0)?.u32()? as usize)?.rest());
    }
    Ok(info.finish())
}

/// `VWAC`. The score counts them from 1, in a byte.
fn score_scripts(actions: &[u8]) -> Result<Vec<&[u8]>> {
    let mut table = Reader::big(actions);
    let count @ 1.. = usize::from(table.u16().unwrap_or(0)) else { return Ok(Vec::new()) };
    let starts = table.records(count + 1, 4, |entry| entry.u32().map(|word| word as usize & 0xffff))?;
    let source = |ends: &[usize]| {
        table.rest().get(ends[0]..ends[1]).ok_or_else(|| table.damaged("a script lies outside"))
    };
    starts.windows(2).take(255).map(source).collect()
}

/// The records grow from 16 bytes to 20, and scripts become members.
fn new_frame(old: &[u8; RECORDS * OLD_RECORD]) -> [[u8; NEW_RECORD]; RECORDS] {
    std::array::from_fn(|index| {
        let mut record = [0; NEW_RECORD];
        record[..OLD_RECORD].copy_from_slice(&old[index * OLD_RECORD..][..OLD_RECORD]);
        let is_palette = index == 1;
        if !is_palette && let script @ 1.. = std::mem::take(&mut record[0]) {
            record[16..18].copy_from_slice(&(MOVIE_SCRIPT + u16::from(script)).to_be_bytes());
        }
        if index > 1 && matches!(record[1..4], [7..=11, 0, 0]) {
            // Text and buttons leave their colours unset.
            record[2] = 255;
        } else if index > 1 && record[1] != 0 {
            // Colours are signed.
            (record[2], record[3]) = (record[2] ^ 0x80, record[3] ^ 0x80);
        }
        record
    })
}

/// A patch gives its length and offset in a byte each, counting pairs of bytes.
fn score(old: &[u8]) -> Result<Vec<u8>> {
    const MOST_FRAMES: usize = u16::MAX as usize;
    let length = (Reader::big(old).u32()? as usize).clamp(4, old.len());
    let (mut frames, mut new) = (Reader::big(&old[..length]).at(4)?, Writer::big());
    new.u32(0).u32(20).u32(0).u16(4).u16(NEW_RECORD as u16).u16(50).u16(0);
    let (mut frame, mut before) = ([0; RECORDS * OLD_RECORD], [[0; NEW_RECORD]; RECORDS]);
    for _ in 0..=MOST_FRAMES {
        let Ok(length) = frames.u16() else { break };
        let mut patches = frames.take(usize::from(length).saturating_sub(2))?;
        while !patches.at_end() {
            let [length, offset] = patches.array()?.map(|pairs| 2 * usize::from(pairs));
            let place = frame.get_mut(offset..offset + length);
            place
                .ok_or_else(|| patches.damaged("a change beyond the last channel"))?
                .copy_from_slice(patches.bytes(length)?);
        }
        let after = new_frame(&frame);
        let changed: Vec<_> = (0..RECORDS).filter(|&index| before[index] != after[index]).collect();
        new.u16((2 + changed.len() * (4 + NEW_RECORD)) as u16);
        for index in changed {
            new.u16(NEW_RECORD as u16).u16((index * NEW_RECORD) as u16).bytes(&after[index]);
        }
        before = after;
    }
    let length = new.position() as u32;
    new.patch(0, |start| start.u32(length));
    Ok(new.finish())
}
