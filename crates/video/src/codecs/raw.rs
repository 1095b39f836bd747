//! Bare pixels, as QuickDraw or Windows keeps them.

use greenroom_core::{Reader, Result, Rgb};
use greenroom_gfx::Palette;

use super::canvas::Pixels;
use super::{Canvas, Codec, Frame};
use crate::colours::{from_555, index_at};
use crate::description::Coding;

struct Raw {
    pixels: Pixels,
    coding: Coding,
}

pub fn new(coding: Coding) -> Result<Box<dyn Codec>> {
    Ok(Box::new(Raw { pixels: Pixels::new(coding, 1, 1)?, coding }))
}

fn convert<const BYTES: usize>(row: &mut [Rgb], stored: &[u8], colour: impl Fn([u8; BYTES]) -> Rgb) {
    row.iter_mut().zip(stored.as_chunks().0).for_each(|(to, &from)| *to = colour(from));
}

impl Codec for Raw {
    fn decode(&mut self, frame: Reader<'_>, _: &Palette) -> Result<Frame> {
        let ([width, height], depth) = (self.coding.size.map(usize::from), usize::from(self.coding.depth));
        // Writers pad rows as they please, so the frame's size is what tells.
        let pitch = frame.remaining() / height.max(1);
        if pitch < (width * depth).div_ceil(8).max(1) {
            return Err(frame.damaged(format!("{} bytes for {width}x{height} pixels", frame.remaining())));
        }
        let is_mac = &self.coding.code == b"raw ";
        let is_top_down = self.coding.is_top_down && &self.coding.code != b"wraw";
        for (line, stored) in frame.rest().chunks(pitch).take(height).enumerate() {
            let y = if is_top_down { line } else { height - 1 - line };
            match &mut self.pixels {
                Pixels::Indexed(to) if depth == 8 => to.row_mut(y).copy_from_slice(&stored[..width]),
                Pixels::Indexed(to) => (0..width).for_each(|x| to.row_mut(y)[x] = index_at(stored, x, depth)),
                Pixels::Direct(to) => match (to.row_mut(y), depth, is_mac) {
                    (row, 16, true) => convert(row, stored, |word| from_555(u16::from_be_bytes(word))),
                    (row, 16, false) => convert(row, stored, |word| from_555(u16::from_le_bytes(word))),
                    (row, 24, true) => convert(row, stored, |[r, g, b]: [u8; 3]| Rgb { r, g, b }),
                    (row, 24, false) => convert(row, stored, |[b, g, r]: [u8; 3]| Rgb { r, g, b }),
                    (row, _, true) => convert(row, stored, |[_, r, g, b]: [u8; 4]| Rgb { r, g, b }),
                    (row, _, false) => convert(row, stored, |[b, g, r, _]: [u8; 4]| Rgb { r, g, b }),
                },
            }
        }
        Ok(Frame::Whole)
    }

    fn canvas(&self) -> Canvas<'_> {
        self.pixels.canvas()
    }
}
