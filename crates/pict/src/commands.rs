//! A picture's opcodes, as Inside Macintosh lists them in "Imaging With QuickDraw", appendix A.

use greenroom_core::{Reader, Result};
use greenroom_gfx::{Point, Rect};

use crate::Drawing;
use crate::ink::{Colours, Mode, Pattern, old_colour};
use crate::pixel_map::PixelMap;
use crate::port::Port;
use crate::records::{colour, point, rect};
use crate::region::Region;
use crate::text::Typist;

struct Player {
    port: Port,
    typist: Typist,
    pen: Point,
    pen_size: Point,
    pen_mode: Mode,
    pen_pattern: Pattern,
    fill_pattern: Pattern,
    back_pattern: Pattern,
    /// The size of a rounded rectangle's corners.
    oval: Point,
    /// The last of each, which a command may use again.
    rect: Rect,
    polygon: Vec<Point>,
    region: Region,
    /// Whether the next inversion is a highlighting.
    highlights: bool,
    /// Whether the next bitmap only stands in for a picture that QuickTime has drawn.
    awaits_stand_in: bool,
}

/// The low bits of a shape's opcode.
const FRAME: u16 = 0;
const PAINT: u16 = 1;
const ERASE: u16 = 2;
const INVERT: u16 = 3;
const FILL: u16 = 4;
const SAME_SHAPE: u16 = 8;

pub fn play(mut reader: Reader<'_>) -> Result<Drawing> {
    let (_size, frame) = (reader.u16()?, rect(&mut reader)?);
    let version = if reader.rest().first() == Some(&0x11) { 1 } else { 2 };
    // An extended header gives the frame at the picture's own resolution.
    let own_frame = match reader.rest() {
        [0, 0x11, 2, 0xFF, 0x0C, 0, 0xFF, 0xFE, header @ ..] => rect(&mut Reader::big(header).at(10)?)?,
        _ => frame,
    };
    let mut player = Player {
        port: Port::new(if own_frame.is_empty() { frame } else { own_frame })?,
        typist: Typist::default(),
        pen: Point::ZERO,
        pen_size: Point::new(1, 1),
        pen_mode: Mode::COPY,
        pen_pattern: Pattern::SOLID,
        fill_pattern: Pattern::SOLID,
        back_pattern: Pattern::Bits([0; 8]),
        oval: Point::ZERO,
        rect: Rect::default(),
        polygon: Vec::new(),
        region: Region::default(),
        highlights: false,
        awaits_stand_in: false,
    };
    loop {
        let opcode = match version {
            1 => reader.u8()?.into(),
            _ => reader.skip(reader.position() % 2).and_then(|()| reader.u16())?,
        };
        match opcode {
            0x11 => reader.skip(1)?,
            0xFF => break,
            _ => player.command(opcode, &mut reader)?,
        }
    }
    let size = [frame.width(), frame.height()].map(|side| side.max(0) as usize);
    Ok(Drawing { pixels: player.port.pixels, size, version })
}

/// Coordinates have 16 bits.
fn moved(from: Point, across: impl Into<i32>, down: impl Into<i32>) -> Point {
    Point::new(((from.x + across.into()) as i16).into(), ((from.y + down.into()) as i16).into())
}

/// How long the data of an opcode that draws nothing is.
fn skip(opcode: u16, reader: &mut Reader<'_>) -> Result<()> {
    let length = match opcode {
        0x15 | 0x16 | 0xA0 => 2,
        0xA1 => usize::from(reader.skip(2).and_then(|()| reader.u16())?),
        0x24..=0x2F | 0x92..=0x9F | 0xA2..=0xAF => reader.u16()?.into(),
        0xD0..=0xFE | 0x8100.. => reader.u32()? as usize,
        0x0100..=0x7FFF => usize::from(opcode >> 8) * 2,
        _ => 0,
    };
    reader.skip(length)
}

impl Player {
    fn command(&mut self, opcode: u16, reader: &mut Reader<'_>) -> Result<()> {
        let (colours, typist) = (&mut self.port.colours, &mut self.typist);
        match opcode {
            0x01 => {
                let clip = Region::read(reader)?;
                self.port.count_work(clip.runs().len() as u64)?;
                self.port.clip = Some(clip);
            }
            0x02 => self.back_pattern = Pattern::Bits(reader.array()?),
            0x03 => typist.font = reader.u16()?,
            0x04 => typist.face = reader.u8()?,
            0x05 => typist.mode = Mode(reader.u16()?),
            0x06 => typist.space_extra = (reader.i32()? >> 15).saturating_add(1) >> 1,
            0x07 => self.pen_size = point(reader)?,
            0x08 => self.pen_mode = Mode(reader.u16()?),
            0x09 => self.pen_pattern = Pattern::Bits(reader.array()?),
            0x0A => self.fill_pattern = Pattern::Bits(reader.array()?),
            0x0B => self.oval = point(reader)?,
            0x0C => self.port.move_origin(Point::new(reader.i16()?.into(), reader.i16()?.into())),
            0x0D => typist.size = reader.u16()?,
            0x0E => colours.fore = old_colour(reader.u32()?),
            0x0F => colours.back = old_colour(reader.u32()?),
            0x10 => typist.ratio = [point(reader)?.y, point(reader)?.y],
            0x12 => self.back_pattern = Pattern::read_coloured(reader)?,
            0x13 => self.pen_pattern = Pattern::read_coloured(reader)?,
            0x14 => self.fill_pattern = Pattern::read_coloured(reader)?,
            0x1A => colours.fore = colour(reader)?,
            0x1B => colours.back = colour(reader)?,
            0x1C => self.highlights = true,
            0x1D => colours.highlight = colour(reader)?,
            0x1E => colours.highlight = Colours::PLAIN.highlight,
            0x1F => colours.operand = colour(reader)?,
            0x20..=0x23 => {
                let from = if opcode.is_multiple_of(2) { point(reader)? } else { self.pen };
                self.pen =
                    if opcode < 0x22 { point(reader)? } else { moved(from, reader.i8()?, reader.i8()?) };
                self.line(from, self.pen)?;
            }
            0x28..=0x2B => {
                let mut step = |bit: u16| if opcode & bit != 0 { reader.u8() } else { Ok(0) };
                let near = moved(typist.place, step(1)?, step(2)?);
                typist.place = if opcode == 0x28 { point(reader)? } else { near };
                typist.draw(&mut self.port, reader.pascal()?)?;
            }
            0x2C => {
                let mut body = reader.u16().and_then(|length| reader.take(length.into()))?;
                typist.names.insert(body.u16()?, body.pascal()?.escape_ascii().to_string().to_lowercase());
            }
            0x30..=0x8F => self.shape(opcode, reader)?,
            0x90 | 0x91 | 0x98..=0x9B => self.bits(opcode, reader)?,
            0x8200 | 0x8201 => self.quicktime(opcode == 0x8200, reader)?,
            _ => skip(opcode, reader)?,
        }
        Ok(())
    }

    fn line(&mut self, from: Point, to: Point) -> Result<()> {
        self.port.fill(&Region::line(from, to, self.pen_size), &self.pen_pattern, self.pen_mode)
    }

    fn shape(&mut self, opcode: u16, reader: &mut Reader<'_>) -> Result<()> {
        let (kind, verb, pen) = (opcode >> 4, opcode & 7, self.pen_size);
        match kind {
            _ if opcode & SAME_SHAPE != 0 => {}
            7 => {
                let length = usize::from(reader.u16()?).saturating_sub(10);
                self.polygon = reader.take(length + 8)?.at(8)?.records(length / 4, 4, point)?;
            }
            8 => self.region = Region::read(reader)?,
            _ => self.rect = rect(reader)?,
        }
        let shape = match kind {
            7 if verb == FRAME => {
                let corners = self.polygon.clone();
                self.port.count_work(corners.len() as u64)?;
                return corners.windows(2).try_for_each(|side| self.line(side[0], side[1]));
            }
            7 => {
                let bounds =
                    self.polygon.iter().fold(Rect::default(), |all, &at| all.union(Rect::sized(at, 1, 1)));
                let rows = bounds.intersection(self.port.frame);
                self.port.count_work((1 + rows.height() as u64) * self.polygon.len() as u64)?;
                Region::polygon(&self.polygon, rows)
            }
            8 => {
                self.port.count_work(64 * self.region.runs().len() as u64)?;
                if verb == FRAME { self.region.rim(pen) } else { self.region.clone() }
            }
            _ => {
                let oval = [Point::ZERO, self.oval].get(usize::from(kind - 3)).copied();
                let oval = oval.unwrap_or(Point::new(self.rect.width(), self.rect.height()));
                self.port.count_work(8 * self.rect.height().max(0) as u64)?;
                let mut shape = Region::rounded(self.rect, oval);
                if verb == FRAME && pen.x > 0 && pen.y > 0 {
                    shape = shape.minus(&Region::rounded(self.rect.inset(pen.x, pen.y), oval - pen - pen));
                }
                if kind == 6 {
                    let seen = shape.within(&Region::rect(self.port.frame.intersection(self.rect)));
                    self.port
                        .count_work(seen.runs().iter().map(|run| 8 * (run.right - run.left) as u64).sum())?;
                    shape = seen.wedge(self.rect, reader.i16()?.into(), reader.i16()?.into());
                }
                shape
            }
        };
        let inversion = if std::mem::take(&mut self.highlights) { Mode(50) } else { Mode::XOR };
        match verb {
            FRAME if pen.x <= 0 || pen.y <= 0 => Ok(()),
            FRAME | PAINT => self.port.fill(&shape, &self.pen_pattern, self.pen_mode),
            ERASE => self.port.fill(&shape, &self.back_pattern, Mode::COPY),
            INVERT => self.port.fill(&shape, &Pattern::SOLID, inversion),
            FILL => self.port.fill(&shape, &self.fill_pattern, Mode::COPY),
            _ => Ok(()),
        }
    }

    fn bits(&mut self, opcode: u16, reader: &mut Reader<'_>) -> Result<()> {
        let map = PixelMap::read_header(reader, opcode >= 0x9A)?;
        let (source, target, mode) = (rect(reader)?, rect(reader)?, Mode(reader.u16()?));
        let mask = (opcode % 2 == 1).then(|| Region::read(reader)).transpose()?;
        let source = source.offset(Point::ZERO - map.bounds.top_left());
        let pixels = map.read_pixels(reader, opcode >= 0x98)?;
        if std::mem::take(&mut self.awaits_stand_in) {
            return Ok(());
        }
        self.port.copy(&pixels, [source, target], mode, mask)
    }

    /// A picture that QuickTime places by a matrix, of which the scale and the shift are used.
    fn quicktime(&mut self, is_compressed: bool, reader: &mut Reader<'_>) -> Result<()> {
        let mut body = reader.u32().and_then(|length| reader.take(length as usize))?;
        let (matrix, matte_bytes, _matte_rect) = (body.take(38)?, body.u32()? as usize, rect(&mut body)?);
        let skip_matte = |body: &mut Reader<'_>| match matte_bytes {
            0 => Ok(()),
            _ => body.skip((body.clone().u32()? as usize).saturating_add(matte_bytes)),
        };
        if is_compressed {
            let (mode, source, _accuracy, mask_bytes) =
                (Mode(body.u16()?), rect(&mut body)?, body.u32()?, body.u32()?);
            skip_matte(&mut body)?;
            let mask =
                (mask_bytes > 0).then(|| Region::read(&mut body.take(mask_bytes as usize)?)).transpose()?;
            let description = body.take(body.clone().u32()? as usize)?;
            let pixels = greenroom_video::decode_still(description, body.take(body.remaining())?)?;
            let place = |along: i32, scale: usize, shift: usize| -> Result<i32> {
                let [scale, shift] = [scale, shift].map(|cell| matrix.at(2 + 4 * cell)?.i32().map(i64::from));
                Ok((((i64::from(along) * scale? + shift? + 0x8000) >> 16) as i16).into())
            };
            let [left, right] = [source.left, source.right].map(|x| place(x, 0, 6));
            let [top, bottom] = [source.top, source.bottom].map(|y| place(y, 4, 7));
            self.port.copy(&pixels, [source, Rect::new(left?, top?, right?, bottom?)], mode, mask)?;
        } else {
            skip_matte(&mut body)?;
            if let opcode @ 0x98..=0x9B = body.u16()? {
                self.bits(opcode, &mut body)?;
            }
        }
        // What follows for Macs without QuickTime is a bitmap, or opens with a false pen size that gives its length.
        reader.skip(reader.position() % 2)?;
        match *reader.rest() {
            [0, 7, 0, 0xAE, high, low, ..] => {
                reader.skip(6 + usize::from(u16::from_be_bytes([high, low])))?
            }
            [0, 0x90 | 0x91 | 0x98..=0x9B, ..] => self.awaits_stand_in = true,
            _ => {}
        }
        Ok(())
    }
}
