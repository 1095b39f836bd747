//! A disc's table of contents and its sound.

use greenroom_core::{Error, Reader, Result};

use super::{Disc, Layout, RAW_SECTOR_BYTES};
use crate::Span;

/// How an image keeps a track's sound.
#[derive(Clone, Copy, Debug)]
pub(super) enum Samples {
    LittleEndian,
    BigEndian,
    Compressed,
}

/// A line of the table of contents. A sector lasts 1/75 s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CdTrack {
    pub first_sector: u32,
    pub sector_count: u32,
    pub is_audio: bool,
}

/// The sectors in a file that a cue sheet names. A WAV file holds them behind its header.
pub(super) fn contents(file: &Span, stated: Samples) -> Result<(Span, Samples)> {
    let head = file.head(4096)?;
    if [b"fLaC".as_slice(), b"OggS", b"ID3", b"MAC "].iter().any(|mark| head.starts_with(mark)) {
        return Ok((file.clone(), Samples::Compressed));
    }
    if !head.starts_with(b"RIFF") {
        return Ok((file.clone(), stated));
    }
    let mut chunks = Reader::little(&head).at(12)?;
    loop {
        let (tag, size) = (chunks.array()?, chunks.u32()?);
        if &tag == b"data" {
            let start = chunks.position() as u64;
            return Ok((file.slice(start, u64::from(size).min(file.size() - start))?, Samples::LittleEndian));
        }
        chunks.skip(size.saturating_add(size % 2) as usize)?;
    }
}

impl Disc {
    /// Track 1 comes first.
    pub fn contents(&self) -> Vec<CdTrack> {
        let listed = |track: &super::Track| CdTrack {
            first_sector: track.first_sector.saturating_add(track.pause),
            sector_count: track.sector_count().saturating_sub(track.pause),
            is_audio: track.layout == Layout::Audio,
        };
        self.tracks.iter().map(listed).collect()
    }

    /// A sector's 588 pairs of samples, at 44,100 a second. Data, and gaps that the image leaves out, are silent.
    pub fn sound(&self, sector: u32) -> Result<Vec<[i16; 2]>> {
        let holds = |track: &&super::Track| sector.wrapping_sub(track.first_sector) < track.sector_count();
        let Some(track) = self.tracks.iter().find(holds).filter(|track| track.layout == Layout::Audio) else {
            return Ok(vec![[0; 2]; RAW_SECTOR_BYTES / 4]);
        };
        let sample = match track.samples {
            Samples::LittleEndian => i16::from_le_bytes,
            Samples::BigEndian => i16::from_be_bytes,
            Samples::Compressed => {
                return Err(Error::unsupported("a compressed audio track; convert it to WAV"));
            }
        };
        let offset = u64::from(sector - track.first_sector) * track.stride;
        let bytes = track.stored.read(offset, RAW_SECTOR_BYTES as u64)?;
        Ok(bytes.as_chunks().0.iter().map(|&[a, b, c, d]| [sample([a, b]), sample([c, d])]).collect())
    }
}
