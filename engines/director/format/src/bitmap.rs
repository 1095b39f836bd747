//! `BITD`: a bitmap's pixels.

use greenroom_core::{Error, Reader, Result, Rgb, limits};
use greenroom_gfx::{Palette, Rect, Surface};
use greenroom_video::colours::{from_555, index_at};

use super::{BitmapInfo, PaletteRef, quickdraw};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pixels {
    /// 0 is white and 255 is black.
    OneBit(Surface<u8>),
    Indexed(Surface<u8>),
    Direct(Surface<Rgb>),
    /// Red, green, blue and opacity.
    Alpha(Surface<[u8; 4]>),
}

/// Of every built-in palette.
const FOUR_COLOURS: [u32; 4] = [0xFFFFFF, 0xACACAC, 0x555555, 0];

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
            if length > reader.remaining().saturating_mul(65) {
                return Err(reader.damaged(format!(
                    "{} packed bytes cannot hold {width}x{height} pixels",
                    reader.remaining()
                )));
            }
            unpacked.reserve(length + 129);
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
            2 | 4 if let PaletteRef::BuiltIn(palette) = info.palette => {
                standard(if depth == 2 { &FOUR_COLOURS } else { palette.sixteen_colours() })
            }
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
                from_555(u16::from_be_bytes([byte(x, y, 0), byte(x, y, 1)]))
            })),
            _ if info.has_alpha => Self::Alpha(Surface::from_fn(width, height, |x, y| {
                [1, 2, 3, 0].map(|plane| byte(x, y, plane))
            })),
            _ => Self::Direct(Surface::from_fn(width, height, |x, y| {
                Rgb::new(byte(x, y, 1), byte(x, y, 2), byte(x, y, 3))
            })),
        })
    }

    /// Windows' form, with no palette of its own. It counts colours from the other end.
    pub(super) fn read_dib(reader: Reader<'_>) -> Result<Self> {
        let (indices, depth) =
            greenroom_video::decode_dib(reader.with_order(greenroom_core::ByteOrder::Little))?;
        Ok(match depth {
            // These alone run from the top down.
            1 => Self::OneBit(Surface::from_fn(indices.width(), indices.height(), |x, y| {
                indices.row(indices.height() - 1 - y)[x].wrapping_sub(1)
            })),
            4 => Self::Indexed(indices.map(|index| if index == 0 { 255 } else { 15 - index })),
            _ => Self::Indexed(indices.map(|index| !index)),
        })
    }

    pub(super) fn read_pict(reader: Reader<'_>) -> Result<Self> {
        greenroom_pict::read(reader)?.at_screen_size().map(Self::Direct)
    }

    /// A JPEG, GIF, PNG, BMP or PICT.
    pub fn decode_file(bytes: &[u8]) -> Result<Self> {
        let picture = match (greenroom_gfx::image::decode(bytes), greenroom_pict::start_in(bytes)) {
            (Err(_), Some(start)) => return Self::read_pict(Reader::big(&bytes[start..])),
            (picture, _) => picture?,
        };
        Surface::from_pixels(picture.width(), picture.height(), picture.pixels().to_vec()).map(Self::Alpha)
    }

    /// Takes its opacity from `ALFA`, whose rows may be padded and packed.
    pub(super) fn read_alpha(&mut self, reader: Reader<'_>) -> Result<()> {
        let Self::Alpha(pixels) = self else { return Ok(()) };
        let (width, height) = (pixels.width(), pixels.height());
        let fits = |levels: &[u8]| {
            [width, width.next_multiple_of(2)].into_iter().find(|pitch| pitch * height == levels.len())
        };
        let mut unpacked = Vec::new();
        quickdraw::unpack_bits(reader.rest(), 1, (width + 2) * height, &mut unpacked);
        let Some((levels, pitch)) =
            [&unpacked, reader.rest()].into_iter().find_map(|levels| Some((levels, fits(levels)?)))
        else {
            return Err(reader.damaged(format!("{} levels for {width}x{height} pixels", unpacked.len())));
        };
        for (y, levels) in levels.chunks(pitch.max(1)).enumerate() {
            pixels.row_mut(y).iter_mut().zip(levels).for_each(|(pixel, &level)| pixel[3] = level);
        }
        Ok(())
    }

    /// In true colour, whatever its depth.
    pub fn rgba(&self, palette: &Palette) -> Surface<[u8; 4]> {
        match self {
            Self::OneBit(pixels) => pixels.map(|bit| [!bit, !bit, !bit, 255]),
            Self::Indexed(pixels) => pixels.map(|index| palette[index].opaque()),
            Self::Direct(pixels) => pixels.map(Rgb::opaque),
            Self::Alpha(pixels) => pixels.clone(),
        }
    }

    pub fn bounds(&self) -> Rect {
        match self {
            Self::OneBit(pixels) | Self::Indexed(pixels) => pixels.bounds(),
            Self::Direct(pixels) => pixels.bounds(),
            Self::Alpha(pixels) => pixels.bounds(),
        }
    }

    pub fn byte_size(&self) -> usize {
        match self {
            Self::OneBit(pixels) | Self::Indexed(pixels) => pixels.byte_size(),
            Self::Direct(pixels) => pixels.byte_size(),
            Self::Alpha(pixels) => pixels.byte_size(),
        }
    }
}
