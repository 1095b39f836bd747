//! CD images behind one sector interface.

mod audio;
#[cfg(feature = "chd")]
mod chd;
mod cue;
mod hfs;
mod iso9660;
pub(crate) mod mount;
mod sector;
mod writer;

use std::sync::Arc;

pub use audio::CdTrack;
use audio::Samples;
use greenroom_core::{Error, Result};
use sector::Layout;
pub use sector::{RAW_SECTOR_BYTES, SECTOR_BYTES};
pub use writer::DiscWriter;

use crate::{Source, Span};

/// A CD, whatever kind of image holds it. Sector 0 is the first of track 1. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Disc {
    tracks: Arc<[Track]>,
}

/// Where a file lies on its disc.
#[derive(Clone, Debug)]
pub struct DiscPlace {
    pub disc: Disc,
    pub first_sector: u32,
}

/// A disc whose files are in a tree.
#[derive(Clone, Debug)]
pub struct Volume {
    /// Where its root lies in the tree.
    pub folder: String,
    pub disc: Disc,
}

#[derive(Clone, Debug)]
struct Track {
    first_sector: u32,
    /// How many of its sectors are the pause before it.
    pause: u32,
    samples: Samples,
    layout: Layout,
    /// Bytes from one sector to the next, which may include subchannels.
    stride: u64,
    stored: Span,
}

impl Track {
    fn new(first_sector: u32, layout: Layout, stride: u64, stored: Span) -> Self {
        Self { first_sector, pause: 0, samples: Samples::LittleEndian, layout, stride, stored }
    }

    fn sector_count(&self) -> u32 {
        u32::try_from(self.stored.size() / self.stride).unwrap_or(u32::MAX)
    }
}

impl Disc {
    /// Recognises a whole image by content. `None`: it is some other file.
    pub fn open(image: &Span) -> Result<Option<Self>> {
        if image.head(8)? == b"MComprHD" {
            #[cfg(feature = "chd")]
            return chd::tracks(image).map(|tracks| Some(Self { tracks: tracks.into() }));
            #[cfg(not(feature = "chd"))]
            return Err(Error::unsupported("a CHD image, and this build lacks the `chd` feature"));
        }
        let shapes = [(Layout::Data, 2048), (Layout::Raw, 2352), (Layout::Mode2, 2336), (Layout::Raw, 2448)];
        let discs = shapes.map(|(layout, stride)| {
            let track = Track::new(0, layout, stride, image.clone());
            Self { tracks: [track].into() }
        });
        // HFS lies within the first sector, which does not tell the strides of raw images apart.
        let is_hfs = |disc: &&Self| disc.keeps_sync() && hfs::recognises(disc);
        Ok(discs.iter().find(|disc| iso9660::recognises(disc)).or_else(|| discs.iter().find(is_hfs)).cloned())
    }

    pub fn sector_count(&self) -> u32 {
        self.tracks.last().map_or(0, |track| track.first_sector.saturating_add(track.sector_count()))
    }

    /// Whether the image keeps subheaders and Form 2 data, which one of 2048-byte sectors has lost.
    pub fn is_raw(&self) -> bool {
        self.data_track().is_some_and(|track| track.layout != Layout::Data)
    }

    pub fn volume_name(&self) -> Result<String> {
        iso9660::volume_name(self).or_else(|error| hfs::volume_name(self).ok_or(error))
    }

    /// The name that a Mac shows, which on a hybrid disc may be another.
    pub fn mac_volume_name(&self) -> Result<String> {
        hfs::volume_name(self).map_or_else(|| self.volume_name(), Ok)
    }

    /// `size` bytes of user data from sector `first` on, 2048 to a sector. Nothing is read yet.
    pub fn data(&self, first: u32, size: u64) -> Span {
        Span::new(Sectors { disc: self.clone(), first, size, raw: false })
    }

    /// `count` whole sectors of 2352 bytes. Nothing is read yet.
    pub fn raw_sectors(&self, first: u32, count: u32) -> Result<Span> {
        if !self.is_raw() {
            return Err(not_raw());
        }
        let size = u64::from(count) * RAW_SECTOR_BYTES as u64;
        Ok(Span::new(Sectors { disc: self.clone(), first, size, raw: true }))
    }

    /// The user data of the first data track.
    fn data_bytes(&self) -> Span {
        match self.data_track() {
            // An HFS image need not end with a whole sector.
            Some(track) if track.stride == SECTOR_BYTES as u64 => track.stored.clone(),
            Some(track) => {
                self.data(track.first_sector, u64::from(track.sector_count()) * SECTOR_BYTES as u64)
            }
            None => Vec::new().into(),
        }
    }

    /// Whether the second sector starts where this stride expects it, as far as the layout can show.
    fn keeps_sync(&self) -> bool {
        let second = || self.stored(1, 1).is_ok_and(|(_, bytes)| bytes.starts_with(&sector::SYNC));
        self.data_track().is_some_and(|track| track.layout != Layout::Raw || second())
    }

    fn data_track(&self) -> Option<&Track> {
        self.tracks.iter().find(|track| track.layout != Layout::Audio)
    }

    /// Up to `count` stored sectors from `first` on: at least one, and all of one track.
    fn stored(&self, first: u64, count: u64) -> Result<(&Track, Vec<u8>)> {
        let track = self.tracks.iter().rfind(|track| u64::from(track.first_sector) <= first);
        let inside = track.map(|track| (track, first - u64::from(track.first_sector)));
        let Some((track, index)) = inside.filter(|(track, index)| *index < track.sector_count().into())
        else {
            let count = self.sector_count();
            return Err(Error::damaged(format!("cut short: sector {first} is not in an image of {count}")));
        };
        let count = count.min(u64::from(track.sector_count()) - index);
        Ok((track, track.stored.read(index * track.stride, count * track.stride)?))
    }
}

fn not_raw() -> Error {
    Error::unsupported("an image of 2048-byte sectors has no raw sectors; use BIN/CUE or CHD")
}

struct Sectors {
    disc: Disc,
    first: u32,
    size: u64,
    raw: bool,
}

impl Source for Sectors {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, mut buffer: &mut [u8]) -> Result<()> {
        const BATCH: usize = 256;
        let width = if self.raw { RAW_SECTOR_BYTES } else { SECTOR_BYTES };
        let mut number = u64::from(self.first) + offset / width as u64;
        let mut skip = (offset % width as u64) as usize;
        while !buffer.is_empty() {
            let wanted = (skip + buffer.len()).div_ceil(width).min(BATCH);
            let (track, bytes) = self.disc.stored(number, wanted as u64)?;
            for stored in bytes.chunks_exact(track.stride as usize) {
                let whole;
                let sector = if self.raw {
                    whole = track.layout.raw(stored, number as u32).ok_or_else(not_raw)?;
                    &whole
                } else {
                    track.layout.data(stored)
                };
                let length = (width - skip).min(buffer.len());
                let (filled, rest) = buffer.split_at_mut(length);
                filled.copy_from_slice(&sector[skip..][..length]);
                (buffer, skip, number) = (rest, 0, number + 1);
            }
        }
        Ok(())
    }
}
