//! Microsoft RLE: the runs of a Windows bitmap, whose jumps leave the last frame showing.

use greenroom_core::{Reader, Result};
use greenroom_gfx::{Palette, Surface};

use super::canvas::padded;
use super::{Canvas, Codec, Frame};
use crate::colours::index_at;
use crate::description::Coding;

struct MicrosoftRle {
    indices: Surface<u8>,
    depth: usize,
}

pub fn new(coding: Coding) -> Result<Box<dyn Codec>> {
    Ok(Box::new(MicrosoftRle { indices: padded(coding, 1, 1)?, depth: coding.depth.into() }))
}

fn copy(pixels: &mut [u8], stored: &[u8], depth: usize) {
    match depth {
        8 => pixels.copy_from_slice(&stored[..pixels.len()]),
        _ => pixels.iter_mut().enumerate().for_each(|(x, pixel)| *pixel = index_at(stored, x, depth)),
    }
}

impl Codec for MicrosoftRle {
    fn decode(&mut self, mut frame: Reader<'_>, _: &Palette) -> Result<Frame> {
        let (width, height, depth) = (self.indices.width(), self.indices.height(), self.depth);
        // A frame that would not shrink is stored as it is.
        let pitch = (width * depth).div_ceil(32) * 4;
        if frame.remaining() == pitch * height {
            for (y, stored) in (0..height).rev().zip(frame.rest().chunks(pitch)) {
                copy(self.indices.row_mut(y), stored, depth);
            }
            return Ok(Frame::Whole);
        }
        let (mut x, mut up, mut written) = (0, 0, 0);
        while up < height && frame.remaining() >= 2 {
            let code = frame.array()?;
            let count = usize::from(if code[0] == 0 { code[1] } else { code[0] });
            let pixels = &mut self.indices.row_mut(height - 1 - up)[x.min(width)..width.min(x + count)];
            match code {
                [0, 0] => {
                    (x, up) = (0, up + 1);
                    continue;
                }
                [0, 1] => break,
                [0, 2] => {
                    (x, up) = (x + usize::from(frame.u8()?), up + usize::from(frame.u8()?));
                    continue;
                }
                [0, _] => copy(pixels, frame.bytes((count * depth).div_ceil(16) * 2)?, depth),
                [_, index] if depth == 8 => pixels.fill(index),
                [_, both] => {
                    pixels.iter_mut().zip([both >> 4, both & 15].repeat(count)).for_each(|(to, it)| *to = it)
                }
            }
            (x, written) = (x + count, written + pixels.len());
        }
        Ok(Frame::whole_if(written == width * height))
    }

    fn canvas(&self) -> Canvas<'_> {
        Canvas::Indexed(&self.indices)
    }
}
