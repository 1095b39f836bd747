//! The bitmaps in a picture.

use greenroom_core::{Error, Reader, Result, Rgb, limits};
use greenroom_gfx::{Palette, Rect, Surface};
use greenroom_video::colours::{from_555, index_at};

use crate::records;

pub struct PixelMap {
    pub bounds: Rect,
    pitch: usize,
    depth: usize,
    /// Of 32 bits: 3, or 4 with alpha.
    planes: usize,
    packing: u16,
    palette: Palette,
}

const UNPACKED: u16 = 1;
const THREE_BYTES: u16 = 2;

fn colour_table(reader: &mut Reader<'_>) -> Result<Palette> {
    const IN_ORDER: u16 = 0x8000;
    let (_seed, flags, last) = (reader.u32()?, reader.u16()?, reader.i16()?);
    let mut palette = Palette::default();
    for position in 0..=last {
        let stated = reader.i16()?;
        palette[if flags & IN_ORDER != 0 { position } else { stated } as u8] = records::colour(reader)?;
    }
    Ok(palette)
}

impl PixelMap {
    pub fn read_header(reader: &mut Reader<'_>, is_direct: bool) -> Result<Self> {
        reader.skip(if is_direct { 4 } else { 0 })?;
        let (flags, bounds) = (reader.u16()?, records::rect(reader)?);
        let (pitch, palette) = (usize::from(flags & 0x7FFF), [Rgb::WHITE].into_iter().collect());
        let mut map = Self { bounds, pitch, depth: 1, planes: 1, packing: 0, palette };
        if flags & 0x8000 != 0 || is_direct {
            let fields = reader.take(36)?;
            map.packing = fields.at(2)?.u16()?;
            (map.depth, map.planes) = (fields.at(18)?.u16()?.into(), fields.at(20)?.u16()?.into());
            if !is_direct {
                map.palette = colour_table(reader)?;
            }
        }
        let (depth, width) = (map.depth, bounds.width().max(0) as usize);
        if !matches!((depth, map.planes), (1 | 2 | 4 | 8 | 16, _) | (32, 3 | 4)) || pitch * 8 < width * depth
        {
            return Err(reader.damaged(format!("rows of {pitch} bytes for {width} pixels of {depth} bits")));
        }
        Ok(map)
    }

    /// Short rows are never packed.
    pub fn read_pixels(&self, reader: &mut Reader<'_>, may_be_packed: bool) -> Result<Surface<Rgb>> {
        let Self { pitch, depth, planes, .. } = *self;
        let (width, height) = (self.bounds.width().max(0) as usize, self.bounds.height().max(0) as usize);
        if width * height > reader.remaining().saturating_mul(limits::PIXELS_A_BYTE) {
            return Err(Error::too_large(format!(
                "{} bytes claim {width}x{height} pixels",
                reader.remaining()
            )));
        }
        let has_three_bytes = depth == 32 && self.packing == THREE_BYTES && pitch >= 8;
        let is_packed = may_be_packed && pitch >= 8 && self.packing != UNPACKED && !has_three_bytes;
        let (mut pixels, mut row) = (Surface::new(width, height, Rgb::WHITE)?, Vec::new());
        for y in 0..height {
            row.clear();
            if is_packed {
                let length = if pitch > 250 { reader.u16()? } else { reader.u8()?.into() };
                records::unpack_bits(
                    reader.bytes(length.into())?,
                    1 + usize::from(depth == 16),
                    pitch,
                    &mut row,
                );
            } else {
                row.extend(reader.bytes(if has_three_bytes { 3 * width } else { pitch })?);
            }
            row.resize(pitch, 0);
            let channels = |red: usize, step: usize| Rgb::new(row[red], row[red + step], row[red + 2 * step]);
            for (x, pixel) in pixels.row_mut(y).iter_mut().enumerate() {
                *pixel = match depth {
                    16 => from_555(u16::from_be_bytes([row[2 * x], row[2 * x + 1]])),
                    32 if is_packed => channels((planes - 3) * width + x, width),
                    32 => channels(if has_three_bytes { 3 * x } else { 4 * x + 1 }, 1),
                    _ => self.palette[index_at(&row, x, depth)],
                };
            }
        }
        Ok(pixels)
    }
}
