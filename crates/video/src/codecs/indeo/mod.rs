//! Intel's Indeo 3. A tree of halvings cuts each plane into cells: first by their motion, then by their coding.

mod cell;
mod tables;

use cell::{Area, Cell};
use greenroom_core::{ByteOrder, Error, Reader, Result};
use greenroom_gfx::{Palette, Surface};
use tables::{TABLES, rounded};

use super::{Canvas, Codec, Frame};
use crate::description::Coding;

type Planes = [Surface<u8>; 3];

struct Indeo {
    /// Frames take turns at these as they choose, and each is predicted from the other.
    buffers: [Planes; 2],
    /// With eight bits a pixel, and without the row above the first.
    showing: Planes,
}

fn planes(size: [u16; 2], rows_above: usize, [luma, chroma]: [u8; 2]) -> Result<Planes> {
    let plane = |scale: usize, level| {
        let [width, height] =
            size.map(|side| (usize::from(side).next_multiple_of(4) / scale).next_multiple_of(4));
        Surface::new(width, height + rows_above, level)
    };
    Ok([plane(1, luma)?, plane(4, chroma)?, plane(4, chroma)?])
}

pub fn new(coding: Coding) -> Result<Box<dyn Codec>> {
    let mut buffer = planes(coding.size, 1, [0; 2])?;
    buffer.iter_mut().for_each(|plane| plane.row_mut(0).fill(0x40));
    Ok(Box::new(Indeo { buffers: [buffer.clone(), buffer], showing: planes(coding.size, 0, [16, 128])? }))
}

#[derive(Clone, Copy)]
enum Prediction {
    FromAbove,
    /// Down and across.
    Moved([u8; 2]),
}

/// The decoding of one plane.
struct Walk<'a> {
    plane: &'a mut Surface<u8>,
    last: &'a mut Surface<u8>,
    /// The tree's codes come four to a byte, among the cells' own bytes.
    bytes: Reader<'a>,
    codes: u8,
    codes_left: u8,
    motions: &'a [[u8; 2]],
    /// The widest cell, in pixels.
    strip: usize,
    first_table: usize,
    table_pairs: [u8; 16],
}

/// The first part of a side that is cut, which is a multiple of 8 where it can be.
fn first_half(side: usize) -> usize {
    if side > 8 { (side + 8) / 16 * 8 } else { 4 }
}

impl Walk<'_> {
    fn code(&mut self) -> Result<u8> {
        if self.codes_left == 0 {
            (self.codes, self.codes_left) = (self.bytes.u8()?, 4);
        }
        self.codes_left -= 1;
        Ok(self.codes >> (2 * self.codes_left) & 3)
    }

    fn tree(&mut self, whole: Area) -> Result<()> {
        let mut pending = vec![(whole, None)];
        while let Some((area, prediction)) = pending.pop() {
            let Area { x, y, width, height } = area;
            if width == 0 || height == 0 {
                return Err(self.bytes.damaged("a cell that is cut too small"));
            }
            match (self.code()?, prediction) {
                (0, _) => {
                    let upper = first_half(height);
                    let halves = [
                        Area { y: y + upper, height: height - upper, ..area },
                        Area { height: upper, ..area },
                    ];
                    pending.extend(halves.map(|half| (half, prediction)));
                }
                (1, _) => {
                    let left = match width.div_ceil(self.strip) {
                        1 => first_half(width),
                        2 => self.strip,
                        _ => 2 * self.strip,
                    };
                    let halves =
                        [Area { x: x + left, width: width - left, ..area }, Area { width: left, ..area }];
                    pending.extend(halves.map(|half| (half, prediction)));
                }
                (2, None) => pending.push((area, Some(Prediction::FromAbove))),
                (_, None) => {
                    let motion = self.motions.get(usize::from(self.bytes.u8()?));
                    let motion = motion.ok_or_else(|| self.bytes.damaged("a motion that is not listed"))?;
                    pending.push((area, Some(Prediction::Moved(*motion))));
                }
                (2, Some(prediction)) => match (self.code()?, prediction) {
                    (0 | 1, Prediction::Moved(motion)) => self.copy(area, self.source(area, motion)?),
                    (0, Prediction::FromAbove) => {
                        let (pitch, above) = (self.plane.width(), (y - 1) * self.plane.width() + x);
                        for row in 1..=height {
                            self.plane.pixels_mut().copy_within(above..above + width, above + row * pitch);
                        }
                    }
                    (1, Prediction::FromAbove) => {}
                    _ => return Err(self.bytes.damaged("an unknown kind of empty cell")),
                },
                (_, Some(prediction)) => self.cell(area, prediction)?,
            }
        }
        Ok(())
    }

    /// The corner in the last frame that a cell comes from.
    fn source(&self, area: Area, [down, across]: [u8; 2]) -> Result<[usize; 2]> {
        let moved = |from: usize, by: u8, room: usize| {
            from.checked_add_signed((by as i8).into()).filter(|to| *to <= room)
        };
        let x = moved(area.x, across, self.last.width() - area.width);
        let corner = x.zip(moved(area.y, down, self.last.height() - area.height));
        corner.map(Into::into).ok_or_else(|| self.bytes.damaged("a motion that leads out of the picture"))
    }

    fn copy(&mut self, area: Area, [x, y]: [usize; 2]) {
        for row in 0..area.height {
            let source = &self.last.row(y + row)[x..][..area.width];
            self.plane.row_mut(area.y + row)[area.x..][..area.width].copy_from_slice(source);
        }
    }

    fn cell(&mut self, area: Area, prediction: Prediction) -> Result<()> {
        let (mode, choice) = self.bytes.u8().map(|byte| (byte >> 4, usize::from(byte & 15)))?;
        let (numbers, grid) = match (mode, self.table_pairs[choice]) {
            (1 | 4, pair) => ([pair & 15, pair >> 4].map(|it| self.first_table + usize::from(it)), choice),
            _ => ([self.first_table + choice; 2], self.first_table + choice),
        };
        let [Some(even), Some(odd)] = numbers.map(|number| TABLES.get(number)) else {
            return Err(self.bytes.damaged("a table that does not exist"));
        };
        // The later tables first round the row that they start from, where it lies.
        let round = |row: &mut [u8]| {
            if grid >= 8 {
                row[..area.width].iter_mut().for_each(|level| *level = rounded(*level, grid));
            }
        };
        match prediction {
            Prediction::FromAbove => round(&mut self.plane.row_mut(area.y - 1)[area.x..]),
            Prediction::Moved(motion) => {
                let [x, y] = self.source(area, motion)?;
                if mode < 10 {
                    round(&mut self.last.row_mut(y)[x..]);
                }
                self.copy(area, [x, y]);
            }
        }
        let (plane, is_predicted) = (&mut *self.plane, matches!(prediction, Prediction::Moved(_)));
        match (mode, is_predicted) {
            (0 | 1, _) => Cell::<4, 1> { plane, area, is_predicted }.decode([even, odd], &mut self.bytes),
            (3 | 4, false) | (11, true) => {
                Cell::<4, 2> { plane, area, is_predicted }.decode([even, odd], &mut self.bytes)
            }
            (10, _) => Cell::<8, 2> { plane, area, is_predicted }.decode([even, odd], &mut self.bytes),
            _ => Err(self.bytes.damaged(format!("a cell of mode {mode}"))),
        }
    }
}

impl Codec for Indeo {
    fn decode(&mut self, mut frame: Reader<'_>, _: &Palette) -> Result<Frame> {
        const EIGHT_BITS_OR_HALF_PIXELS: u16 = 0x32;
        const KEY: u16 = 4;
        const SECOND_BUFFER: u16 = 0x200;
        frame.skip(16)?;
        let header = frame.take(frame.remaining())?.with_order(ByteOrder::Little);
        let (version, flags, bits) = (header.at(0)?.u16()?, header.at(2)?.u16()?, header.at(4)?.u32()?);
        // A frame that is only this much of a header repeats the last.
        if bits.div_ceil(8) == 16 {
            return Ok(Frame::Change);
        }
        if version != 32 || flags & EIGHT_BITS_OR_HALF_PIXELS != 0 {
            return Err(Error::unsupported(format!("Indeo of version {version} with the flags {flags:#x}")));
        }
        let [first, second] = &mut self.buffers;
        let (next, last) = if flags & SECOND_BUFFER == 0 { (first, second) } else { (second, first) };
        let places = [(16, 160), (24, 40), (20, 40)];
        for (((plane, last), shown), (field, strip)) in
            next.iter_mut().zip(last).zip(&mut self.showing).zip(places)
        {
            let mut bytes = header.at(header.at(field)?.u32()? as usize)?;
            let motions =
                bytes.u32().and_then(|count| bytes.bytes((count as usize).saturating_mul(2)))?.as_chunks().0;
            let (first_table, table_pairs) = (header.at(8)?.u8()?.into(), header.at(32)?.array()?);
            let whole = Area { x: 0, y: 1, width: shown.width(), height: shown.height() };
            Walk { plane, last, bytes, codes: 0, codes_left: 0, motions, strip, first_table, table_pairs }
                .tree(whole)?;
            let levels = &plane.pixels()[plane.width()..];
            shown.pixels_mut().iter_mut().zip(levels).for_each(|(to, level)| *to = level << 1);
        }
        Ok(Frame::whole_if(flags & KEY != 0))
    }

    fn canvas(&self) -> Canvas<'_> {
        Canvas::Planes(&self.showing)
    }
}
