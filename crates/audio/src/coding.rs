//! The codecs that Apple names by four letters, in films, AIFF files and `snd ` resources alike.

use greenroom_core::{ByteOrder, Error, Result};

use crate::{Clip, decode_pcm, g711, ima, mace};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coding {
    Pcm { bits: u16, order: ByteOrder, signed: bool },
    AppleIma,
    Mace3,
    Mace6,
    MuLaw,
    ALaw,
}

impl Coding {
    /// `bits` is the size of a sample that the header states.
    pub fn named(code: &[u8; 4], bits: u16) -> Option<Self> {
        let pcm = |bits, order, signed| Self::Pcm { bits, order, signed };
        Some(match code {
            b"raw " => pcm(bits, ByteOrder::Big, false),
            b"twos" => pcm(bits, ByteOrder::Big, true),
            b"sowt" => pcm(bits, ByteOrder::Little, true),
            b"in24" => pcm(24, ByteOrder::Big, true),
            b"in32" => pcm(32, ByteOrder::Big, true),
            b"ima4" => Self::AppleIma,
            b"MAC3" => Self::Mace3,
            b"MAC6" => Self::Mace6,
            b"ulaw" | b"ULAW" => Self::MuLaw,
            b"alaw" | b"ALAW" => Self::ALaw,
            _ => return None,
        })
    }

    /// The samples and the bytes in one channel's packet.
    pub fn packet(self) -> (u64, u64) {
        match self {
            Self::Pcm { bits, .. } => (1, bits.div_ceil(8).into()),
            Self::AppleIma => (64, 34),
            Self::Mace3 => (6, 2),
            Self::Mace6 => (6, 1),
            Self::MuLaw | Self::ALaw => (1, 1),
        }
    }

    pub fn decode(self, data: &[u8], channels: u16, rate: u32) -> Result<Clip> {
        let stereo = is_stereo(channels)?;
        let samples = match self {
            Self::Pcm { bits, order, signed } => {
                return decode_pcm(data, channels, bits, rate, order, signed);
            }
            Self::AppleIma => ima::decode_apple(data, stereo),
            Self::Mace3 => mace::decode_3(data, stereo),
            Self::Mace6 => mace::decode_6(data, stereo),
            Self::MuLaw => g711::decode(data, g711::mu_law),
            Self::ALaw => g711::decode(data, g711::a_law),
        };
        Ok(Clip { stereo, ..Clip::mono(rate, samples) })
    }
}

pub(crate) fn is_stereo(channels: u16) -> Result<bool> {
    match channels {
        1 | 2 => Ok(channels == 2),
        _ => Err(Error::unsupported(format!("a sound of {channels} channels"))),
    }
}
