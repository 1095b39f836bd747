//! `BITD`: a bitmap's pixels.

use greenroom_core::{Error, Reader, Result, Rgb, limits};
use greenroom_gfx::{Rect, Surface};

use super::{BitmapInfo, quickdraw};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pixels {
    /// 0 is white and 255 is black.
    OneBit(Surface<u8>),
    Indexed(Surface<u8>),
    Direct(Surface<Rgb>),
}

/// The Mac's standard colours for 2 and 4 bits.
const FOUR_COLOURS: [u32; 4] = [0xFFFFFF, 0xACACAC, 0x555555, 0];
const SIXTEEN_COLOURS: [u32; 16] = [
    0xFFFFFF, 0xFCF305, 0xFF6402, 0xDD0806, 0xF20884, 0x4600A5, 0x0000D4, 0x02ABEA, 0x1FB714, 0x006411,
    0x562C05, 0x90713A, 0xC0C0C0, 0x808080, 0x404040, 0,
];

pub(super) fn index_at(row: &[u8], x: usize, depth: usize) -> u8 {
    row[x * depth / 8] >> (8 - depth - x * depth % 8) & (0xFF >> (8 - depth))
}

pub(super) fn from_rgb555(high: u8, low: u8) -> Rgb {
    let channel = |shift: u16| {
        let level = (u16::from_be_bytes([high, low]) >> shift & 31) as u8;
        level << 3 | level >> 2
    };
    Rgb::new(channel(10), channel(5), channel(0))
}

impl Pixels {
    pub fn read(reader: Reader<'_>, info: &BitmapInfo) -> Result<Self> {
        let (width, height) = (info.rect.width().max(0) as usize, info.rect.height().max(0) as usize);
        let (depth, pitch) = (usize::from(info.depth), usize::from(info.pitch));
        if !matches!(depth, 1 | 2 | 4 | 8 | 16 | 32) {
            return Err(Error::unsupported(format!("a bitmap of {depth} bits a pixel")));
        }
        if limits::picture_pixels(width, height)? == 0 {
            return Ok(Self::Indexed(Surface::default()));
        }
        if pitch * 8 < width * depth {
            return Err(reader.damaged(format!("rows of {pitch} bytes for {width} pixels of {depth} bits")));
        }
        let length = pitch * height;
        let packed = reader.remaining() != length;
        let mut unpacked = Vec::new();
        if packed {
            unpacked.reserve(length.min(reader.remaining().saturating_mul(65)) + 129);
            quickdraw::unpack_bits(reader.rest(), 1, length, &mut unpacked);
            if unpacked.len() < length {
                return Err(
                    reader.damaged(format!("the pixels end after {} of {length} bytes", unpacked.len()))
                );
            }
        }
        let bytes = if packed { &unpacked } else { reader.rest() };
        let row = |y: usize| &bytes[y * pitch..][..pitch];
        // A packed row holds each byte of all its pixels in turn.
        let byte = |x, y, plane| row(y)[if packed { plane * width + x } else { x * depth / 8 + plane }];
        let index = |x, y| index_at(row(y), x, depth);
        let standard = |colours: &[u32]| {
            Self::Direct(Surface::from_fn(width, height, |x, y| Rgb::hex(colours[usize::from(index(x, y))])))
        };
        Ok(match depth {
            1 => Self::OneBit(Surface::from_fn(width, height, |x, y| index(x, y) * 255)),
            2 if info.palette == Default::default() => standard(&FOUR_COLOURS),
            4 if info.palette == Default::default() => standard(&SIXTEEN_COLOURS),
            2 | 4 => {
                // The last colour of any depth is black.
                let widen = |index| if index == (1 << depth) - 1 { 255 } else { index };
                Self::Indexed(Surface::from_fn(width, height, |x, y| widen(index(x, y))))
            }
            8 => {
                let rows: Vec<_> = (0..height).map(|y| &row(y)[..width]).collect();
                Self::Indexed(Surface::from_pixels(width, height, rows.concat())?)
            }
            16 => Self::Direct(Surface::from_fn(width, height, |x, y| {
                from_rgb555(byte(x, y, 0), byte(x, y, 1))
            })),
            _ => Self::Direct(Surface::from_fn(width, height, |x, y| {
                Rgb::new(byte(x, y, 1), byte(x, y, 2), byte(x, y, 3))
            })),
        })
    }

    pub fn bounds(&self) -> Rect {
        match self {
            Self::OneBit(pixels) | Self::Indexed(pixels) => pixels.bounds(),
            Self::Direct(pixels) => pixels.bounds(),
        }
    }

    pub fn byte_size(&self) -> usize {
        match self {
            Self::OneBit(pixels) | Self::Indexed(pixels) => pixels.byte_size(),
            Self::Direct(pixels) => pixels.byte_size(),
        }
    }
}
