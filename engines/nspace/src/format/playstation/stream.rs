//! STR movies and XA sound: sectors of pictures and of several sound channels, interleaved.

use std::collections::BTreeMap;

use greenroom_audio::Clip;
use greenroom_core::{Error, Reader, Result};

use super::adpcm::{Predictor, decode_xa};

const AUDIO: u8 = 4;
const PICTURE_MAGIC: [u8; 4] = [0x60, 0x01, 0x01, 0x80];
const PIECE: usize = 2016;
pub(crate) const SYNC: [u8; 12] = [0, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 0];

pub struct Frame {
    pub width: usize,
    pub height: usize,
    /// A BS picture.
    pub bytes: Vec<u8>,
}

/// Takes a stream's sectors in order.
#[derive(Default)]
pub struct Demultiplexer {
    /// By file and channel number.
    sounds: BTreeMap<(u8, u8), (Clip, [Predictor; 2])>,
    pieces: Vec<u8>,
}

/// How long the sectors of a file are that holds them whole, or from their subheaders on.
pub(crate) fn sector_size(head: &[u8], size: u64) -> Option<usize> {
    let has_subheader =
        |at: usize| head.get(at..at + 8).is_some_and(|both| both[..4] == both[4..] && both[2] & 0x0e != 0);
    if head.starts_with(&SYNC) && has_subheader(16) {
        Some(2352)
    } else {
        (size.is_multiple_of(2336) && has_subheader(0)).then_some(2336)
    }
}

/// Whether a whole sector of a disc holds XA sound or a piece of a picture.
pub(crate) fn is_streamed(sector: &[u8; 2352]) -> bool {
    let (mode, submode, coding) = (sector[15], sector[18], sector[19]);
    mode == 2 && (submode & AUDIO != 0 && coding & 0xaa == 0 || sector[24..].starts_with(&PICTURE_MAGIC))
}

impl Demultiplexer {
    /// `sector` begins at its subheader. Gives a picture when this is its last piece.
    pub(crate) fn take(&mut self, sector: &[u8]) -> Result<Option<Frame>> {
        let mut reader = Reader::little(sector);
        let [file, channel, submode, coding, ..] = reader.array::<8>()?;
        if submode & AUDIO != 0 {
            let (clip, predictors) = self.sounds.entry((file, channel)).or_default();
            decode_xa(coding, reader.rest(), predictors, clip);
        }
        if submode & AUDIO != 0 || reader.array()? != PICTURE_MAGIC {
            return Ok(None);
        }
        let (piece, pieces) = (usize::from(reader.u16()?), usize::from(reader.u16()?));
        let (width, height) = (reader.at(24)?.u16()?.into(), reader.at(26)?.u16()?.into());
        if piece == 0 {
            self.pieces.clear();
        }
        if self.pieces.len() != piece * PIECE {
            return Err(Error::damaged(format!("piece {piece} of a picture is out of order")));
        }
        self.pieces.extend(reader.at(40)?.bytes(PIECE)?);
        Ok((piece + 1 == pieces).then(|| Frame { width, height, bytes: std::mem::take(&mut self.pieces) }))
    }

    /// Each with its file and channel number.
    pub(crate) fn into_sounds(self) -> impl Iterator<Item = ((u8, u8), Clip)> {
        self.sounds.into_iter().map(|(channel, (clip, _))| (channel, clip))
    }
}
