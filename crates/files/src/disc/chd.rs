//! MAME's compressed images.

use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::Mutex;

use chd::Chd;
use greenroom_core::{Error, Reader, Result, contained};

use super::Track;
use super::sector::Layout;
use crate::{Source, Span};

/// A sector and its subchannels.
const FRAME_BYTES: u64 = 2448;
const MOST_TRACKS: usize = 99;

pub(super) fn tracks(image: &Span) -> Result<Vec<Track>> {
    let metadata = refuse_absurd_sizes(image)?;
    let reader = BufReader::new(Cursor { image: image.clone(), position: 0 });
    let file = contained("CHD", || Chd::open(reader, None).map_err(error))?;
    let (size, hunk) = (file.header().logical_bytes(), file.get_hunksized_buffer());
    let frames = Span::new(Hunks { size, state: Mutex::new(Decoded { file, number: None, hunk }) });
    let (mut tracks, mut stored_at, mut next) = (Vec::new(), 0, 0u32);
    for text in track_descriptions(image, metadata)? {
        let field = |name: &str| text.split([' ', '\0']).find_map(|pair| pair.strip_prefix(name));
        let number = |name| field(name).and_then(|value| value.parse::<u32>().ok()).unwrap_or(0);
        let layout = match field("TYPE:").unwrap_or_default() {
            "MODE1" | "MODE2_FORM1" => Layout::Data,
            "MODE1_RAW" | "MODE2_RAW" => Layout::Raw,
            "MODE2" | "MODE2_FORM_MIX" => Layout::Mode2,
            "AUDIO" => Layout::Audio,
            other => return Err(Error::unsupported(format!("a CHD track of type {other}"))),
        };
        let gap_is_stored = field("PGTYPE:").is_some_and(|kind| kind.starts_with('V'));
        let (count, gap) = (u64::from(number("FRAMES:")), number("PREGAP:"));
        let skipped = if tracks.is_empty() && gap_is_stored { u64::from(gap).min(count) } else { 0 };
        let first_sector = if tracks.is_empty() || gap_is_stored { next } else { next.saturating_add(gap) };
        let stored = frames.slice((stored_at + skipped) * FRAME_BYTES, (count - skipped) * FRAME_BYTES)?;
        let pause = if gap_is_stored && skipped == 0 { gap } else { 0 };
        let plain = Track::new(first_sector, layout, FRAME_BYTES, stored);
        let track = Track { pause, samples: super::Samples::BigEndian, ..plain };
        next = first_sector.saturating_add(track.sector_count());
        stored_at += count.next_multiple_of(4);
        tracks.push(track);
    }
    if tracks.is_empty() {
        // An image made as a DVD has no tracks.
        tracks.push(Track::new(0, Layout::Data, 2048, frames));
    }
    Ok(tracks)
}

/// The decoder allocates what the header claims. Gives the offset of the metadata.
fn refuse_absurd_sizes(image: &Span) -> Result<u64> {
    let header = image.read(0, 64)?;
    let mut header = Reader::big(&header).at(12)?;
    let version = header.u32()?;
    if version != 5 {
        return Err(Error::unsupported(format!("CHD version {version}; `chdman copy` makes it version 5")));
    }
    let compressed = header.take(16)?.u32()? != 0;
    let (size, map, metadata, hunk) = (header.u64()?, header.u64()?, header.u64()?, header.u32()?);
    if !(2048..=1 << 20).contains(&hunk) || size > 10 << 30 || header.u32()? == 0 {
        return Err(Error::damaged(format!("a CHD of {size} bytes in hunks of {hunk}")));
    }
    if compressed {
        image.slice(map, 16 + u64::from(Reader::big(&image.read(map, 4)?).u32()?))?;
    }
    Ok(metadata)
}

fn track_descriptions(image: &Span, mut offset: u64) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for _ in 0..2 * MOST_TRACKS {
        if offset == 0 {
            break;
        }
        let entry = image.read(offset, 16)?;
        let mut entry = Reader::big(&entry);
        let (tag, length) = (entry.array::<4>()?, entry.u32()? & 0xff_ffff);
        if matches!(&tag, b"CHT2" | b"CHTR") {
            texts.push(String::from_utf8_lossy(&image.read(offset + 16, length.into())?).into());
        }
        offset = entry.u64()?;
    }
    Ok(texts)
}

fn error(error: chd::Error) -> Error {
    match error {
        chd::Error::RequiresParent | chd::Error::UnsupportedFormat => {
            Error::unsupported(format!("CHD: {error}"))
        }
        _ => Error::damaged(format!("CHD: {error}")),
    }
}

struct Hunks {
    size: u64,
    state: Mutex<Decoded>,
}

struct Decoded {
    file: Chd<BufReader<Cursor>>,
    number: Option<u32>,
    hunk: Vec<u8>,
}

impl Source for Hunks {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, mut offset: u64, mut buffer: &mut [u8]) -> Result<()> {
        let mut state = self.state.lock().map_err(|_| Error::damaged("the CHD decoder failed earlier"))?;
        let Decoded { file, number, hunk } = &mut *state;
        while !buffer.is_empty() {
            let (wanted, skip) = ((offset / hunk.len() as u64) as u32, (offset % hunk.len() as u64) as usize);
            if number.take() != Some(wanted) {
                contained("CHD", || {
                    file.hunk(wanted)
                        .and_then(|mut stored| stored.read_hunk_in(&mut Vec::new(), hunk))
                        .map_err(error)
                })?;
            }
            *number = Some(wanted);
            let length = (hunk.len() - skip).min(buffer.len());
            let (filled, rest) = buffer.split_at_mut(length);
            filled.copy_from_slice(&hunk[skip..][..length]);
            (buffer, offset) = (rest, offset + length as u64);
        }
        Ok(())
    }
}

struct Cursor {
    image: Span,
    position: u64,
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let start = self.position.min(self.image.size());
        let length = (self.image.size() - start).min(buffer.len() as u64);
        let bytes = self.image.read(start, length).map_err(io::Error::other)?;
        buffer[..bytes.len()].copy_from_slice(&bytes);
        self.position += length;
        Ok(bytes.len())
    }
}

impl Seek for Cursor {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = match to {
            SeekFrom::Start(position) => position,
            SeekFrom::Current(by) => self.position.saturating_add_signed(by),
            SeekFrom::End(by) => self.image.size().saturating_add_signed(by),
        };
        Ok(self.position)
    }
}
