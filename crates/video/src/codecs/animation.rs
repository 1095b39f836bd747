//! QuickTime's Animation (`rle `): lines of runs, copies and skips. They count units of one pixel or several.

use greenroom_core::{Reader, Result, Rgb};
use greenroom_gfx::{Palette, Surface};

use super::canvas::Pixels;
use super::{Canvas, Codec, Frame};
use crate::colours::{from_555, index_at};
use crate::description::Coding;

struct Animation {
    pixels: Pixels,
    coding: Coding,
}

pub fn new(coding: Coding) -> Result<Box<dyn Codec>> {
    let unit = match coding.depth {
        1 | 2 => 16,
        depth @ (4 | 8) => usize::from(32 / depth),
        _ => 1,
    };
    Ok(Box::new(Animation { pixels: Pixels::new(coding, unit, 1)?, coding }))
}

fn unpacked<const BYTES: usize, const PIXELS: usize>(bytes: [u8; BYTES]) -> [u8; PIXELS] {
    std::array::from_fn(|x| index_at(&bytes, x, 8 * BYTES / PIXELS))
}

/// Writes a run if `code` is negative, and else a copy, from unit `x` on. Gives the number of units.
#[inline]
fn stretch<T: Copy, const BYTES: usize, const PIXELS: usize>(
    row: &mut [T],
    x: usize,
    code: i8,
    frame: &mut Reader<'_>,
    unit: impl Fn([u8; BYTES]) -> [T; PIXELS],
) -> Result<usize> {
    let (count, units) = (usize::from(code.unsigned_abs()), row.as_chunks_mut::<PIXELS>().0);
    let end = units.len().min(x + count);
    let units = &mut units[x.min(end)..end];
    if code < 0 {
        units.fill(unit(frame.array()?));
    } else {
        let stored = frame.bytes(count * BYTES)?.as_chunks().0;
        units.iter_mut().zip(stored).for_each(|(to, &from)| *to = unit(from));
    }
    Ok(count)
}

/// Gives the number of pixels that were written.
fn lines<T: Copy, const BYTES: usize, const PIXELS: usize>(
    surface: &mut Surface<T>,
    changed: std::ops::Range<usize>,
    mut frame: Reader<'_>,
    unit: impl Fn([u8; BYTES]) -> [T; PIXELS] + Copy,
) -> Result<usize> {
    let mut written = 0;
    for y in changed {
        let row = surface.row_mut(y);
        let Some(mut x) = usize::from(frame.u8()?).checked_sub(1) else { break };
        loop {
            match frame.i8()? {
                -1 => break,
                0 => x = (x + usize::from(frame.u8()?)).saturating_sub(1),
                code => {
                    let count = stretch(row, x, code, &mut frame, unit)?;
                    (x, written) = (x + count, written + count * PIXELS);
                }
            }
        }
    }
    Ok(written)
}

/// At one bit, every code comes with a skip, whose top bit starts a new line.
fn one_bit_lines(
    surface: &mut Surface<u8>,
    changed: std::ops::Range<usize>,
    mut frame: Reader<'_>,
) -> Result<usize> {
    let (mut x, mut y, mut rows, mut written) = (0, None, changed, 0);
    while let Ok([skip, code @ 1..=255]) = frame.array() {
        if skip >= 0x80 {
            (x, y) = (0, rows.next());
        }
        let Some(y) = y else { break };
        x += usize::from(skip & 0x7F);
        if code != 0xFF {
            let count = stretch(surface.row_mut(y), x, code as i8, &mut frame, unpacked::<2, 16>)?;
            (x, written) = (x + count, written + count * 16);
        }
    }
    Ok(written)
}

impl Codec for Animation {
    fn decode(&mut self, mut frame: Reader<'_>, _: &Palette) -> Result<Frame> {
        const NAMES_LINES: u16 = 8;
        if frame.remaining() < 8 {
            return Ok(Frame::Change);
        }
        let [width, height] = self.coding.size.map(usize::from);
        let (_size, flags, mut changed) = (frame.u32()?, frame.u16()?, 0..height);
        if flags & NAMES_LINES != 0 {
            let [first, count] = [frame.u32()?, frame.u32()?].map(|field| (field >> 16) as usize);
            changed = first..height.min(first + count);
        }
        let written = match (&mut self.pixels, self.coding.depth) {
            (Pixels::Indexed(to), 1) => one_bit_lines(to, changed, frame),
            (Pixels::Indexed(to), 2) => lines(to, changed, frame, unpacked::<4, 16>),
            (Pixels::Indexed(to), 4) => lines(to, changed, frame, unpacked::<4, 8>),
            (Pixels::Indexed(to), _) => lines(to, changed, frame, |four: [u8; 4]| four),
            (Pixels::Direct(to), 16) => {
                lines(to, changed, frame, |word| [from_555(u16::from_be_bytes(word))])
            }
            (Pixels::Direct(to), 24) => lines(to, changed, frame, |[r, g, b]: [u8; 3]| [Rgb { r, g, b }]),
            (Pixels::Direct(to), _) => lines(to, changed, frame, |[_, r, g, b]: [u8; 4]| [Rgb { r, g, b }]),
        }?;
        let stored_width = if let Pixels::Indexed(indices) = &self.pixels { indices.width() } else { width };
        Ok(Frame::whole_if(written >= stored_width * height))
    }

    fn canvas(&self) -> Canvas<'_> {
        self.pixels.canvas()
    }
}
