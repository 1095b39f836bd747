//! `PICT`: the bitmaps in a QuickDraw picture. Its drawing commands are not read.

use greenroom_core::{Error, Reader, Result, Rgb};
use greenroom_gfx::{Palette, Point, Rect, Surface};

use super::bitmap::{from_rgb555, index_at};
use super::{Pixels, quickdraw};

/// A picture file has 512 bytes of its own before this.
pub fn read(mut reader: Reader<'_>) -> Result<Pixels> {
    reader.skip(2)?;
    let mut frame = quickdraw::rect(&mut reader)?;
    let wide_opcodes = reader.rest().first() == Some(&0);
    let mut picture = None;
    loop {
        let opcode = if wide_opcodes {
            reader.skip(reader.position() % 2)?;
            reader.u16()?
        } else {
            reader.u8()?.into()
        };
        match opcode {
            0x00 | 0x1C | 0x1E => {}
            0x01 => skip_region(&mut reader)?,
            0x11 => reader.skip(1 + usize::from(wide_opcodes))?,
            0x08 | 0xA0 => reader.skip(2)?,
            0x07 | 0x0E | 0x0F => reader.skip(4)?,
            0x1A | 0x1B | 0x1D | 0x1F => reader.skip(6)?,
            0x09 | 0x0A => reader.skip(8)?,
            0xA1 => {
                let (_kind, length) = (reader.u16()?, reader.u16()?);
                reader.skip(length.into())?;
            }
            0xC00 => {
                let header = reader.take(24)?;
                // An extended header gives the frame at the picture's own resolution.
                if header.at(0)?.i16()? == -2 {
                    frame = quickdraw::rect(&mut header.at(12)?)?;
                }
            }
            0x90 | 0x91 | 0x98..=0x9B => {
                let (width, height) = (frame.width().max(0) as usize, frame.height().max(0) as usize);
                let mut canvas =
                    picture.take().map_or_else(|| Surface::new(width, height, Rgb::WHITE), Ok)?;
                copy_bits(&mut reader, opcode, frame, &mut canvas)?;
                picture = Some(canvas);
            }
            0xFF => {
                return picture
                    .map(Pixels::Direct)
                    .ok_or_else(|| Error::unsupported("a PICT with no bitmap"));
            }
            _ => return Err(Error::unsupported(format!("a PICT with the drawing command {opcode:#x}"))),
        }
    }
}

fn skip_region(reader: &mut Reader<'_>) -> Result<()> {
    let length = reader.u16()?;
    reader.skip(usize::from(length).saturating_sub(2))
}

fn colour_table(reader: &mut Reader<'_>) -> Result<Palette> {
    let (_seed, flags, last) = (reader.u32()?, reader.u16()?, reader.u16()?);
    let mut palette = Palette::default();
    for position in 0..=last {
        let stated = reader.u16()?;
        palette[if flags & 0x8000 != 0 { position } else { stated } as u8] = quickdraw::colour(reader)?;
    }
    Ok(palette)
}

fn copy_bits(reader: &mut Reader<'_>, opcode: u16, frame: Rect, canvas: &mut Surface<Rgb>) -> Result<()> {
    let direct = opcode >= 0x9A;
    reader.skip(if direct { 4 } else { 0 })?;
    let (flags, bounds) = (reader.u16()?, quickdraw::rect(reader)?);
    let (pitch, width) = (usize::from(flags & 0x3FFF), bounds.width().max(0) as usize);
    let (mut packing, mut depth, mut planes) = (0, 1, 1);
    let mut palette: Palette = [Rgb::WHITE].into_iter().collect();
    if flags & 0x8000 != 0 {
        let map = reader.take(36)?;
        (packing, depth, planes) =
            (map.at(2)?.u16()?, usize::from(map.at(18)?.u16()?), usize::from(map.at(20)?.u16()?));
        if !direct {
            palette = colour_table(reader)?;
        }
    }
    let (source, target) = (quickdraw::rect(reader)?, quickdraw::rect(reader)?);
    reader.skip(2)?;
    if opcode % 2 == 1 {
        skip_region(reader)?;
    }
    if !matches!((depth, planes), (1 | 2 | 4 | 8 | 16, _) | (32, 3 | 4))
        || pitch * 8 < width * depth
        || pitch == 0
    {
        return Err(reader.damaged(format!("rows of {pitch} bytes for {width} pixels of {depth} bits")));
    }
    if (source.width(), source.height()) != (target.width(), target.height()) {
        return Err(Error::unsupported("a PICT that stretches a bitmap"));
    }
    let three_bytes = depth == 32 && packing == 2;
    let packed = opcode >= 0x98 && pitch >= 8 && packing != 1 && !three_bytes;
    let shift = target.top_left() - source.top_left() - frame.top_left();
    let mut row = Vec::new();
    for y in bounds.top..bounds.bottom {
        row.clear();
        if packed {
            let length = if pitch > 250 { reader.u16()? } else { reader.u8()?.into() };
            quickdraw::unpack_bits(
                reader.bytes(length.into())?,
                if depth == 16 { 2 } else { 1 },
                pitch,
                &mut row,
            );
        } else {
            row.extend(reader.bytes(if three_bytes { 3 * width } else { pitch })?);
        }
        row.resize(pitch, 0);
        for x in 0..width {
            let channels = |red: usize, step: usize| Rgb::new(row[red], row[red + step], row[red + 2 * step]);
            let colour = match depth {
                16 => from_rgb555(row[2 * x], row[2 * x + 1]),
                32 if packed => channels((planes - 3) * width + x, width),
                32 => channels(if three_bytes { 3 * x } else { 4 * x + 1 }, 1),
                _ => palette[index_at(&row, x, depth)],
            };
            let at = Point::new(bounds.left + x as i32, y);
            if source.contains(at) {
                canvas.set(at + shift, colour);
            }
        }
    }
    Ok(())
}
