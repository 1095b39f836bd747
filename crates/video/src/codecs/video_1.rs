//! Microsoft Video 1: blocks of one colour, of two, or of two in each quarter. All runs from the bottom up.

use greenroom_core::{ByteOrder, Reader, Result};
use greenroom_gfx::{Palette, Surface};

use super::blocks::{Block, put};
use super::canvas::Pixels;
use super::{Canvas, Codec, Frame};
use crate::colours::from_555;
use crate::description::Coding;

struct Video1 {
    pixels: Pixels,
    /// Across and down. What is left over at an edge is not coded.
    blocks: [usize; 2],
}

pub fn new(coding: Coding) -> Result<Box<dyn Codec>> {
    let blocks = coding.size.map(|side| usize::from(side / 4));
    Ok(Box::new(Video1 { pixels: Pixels::new(coding, 1, 1)?, blocks }))
}

/// A set bit picks the first of a quarter's two colours.
#[inline]
fn quartered<T: Copy>(colours: [T; 8], choices: u16) -> Block<T> {
    std::array::from_fn(|pixel| {
        let (x, up) = (pixel % 4, 3 - pixel / 4);
        colours[(up & 2) * 2 + (x & 2) + usize::from(!choices >> (4 * up + x) & 1)]
    })
}

#[inline]
fn two_coloured<T: Copy>([first, second]: [T; 2], choices: u16) -> Block<T> {
    quartered([first, second, first, second, first, second, first, second], choices)
}

fn paint<T: Copy>(
    surface: &mut Surface<T>,
    [across, down]: [usize; 2],
    mut frame: Reader<'_>,
    block: impl Fn(u16, &mut Reader<'_>) -> Result<Block<T>>,
) -> Result<Frame> {
    let (mut skipped, mut kind) = (0, Frame::Whole);
    for place in (0..down).rev().flat_map(|y| (0..across).map(move |x| [x, y])) {
        if skipped > 0 {
            skipped -= 1;
            continue;
        }
        match frame.u16()? {
            code @ 0x8400..0x8800 => (skipped, kind) = ((code - 0x8400).saturating_sub(1), Frame::Change),
            code => put(surface, place, &block(code, &mut frame)?),
        }
    }
    Ok(kind)
}

impl Codec for Video1 {
    fn decode(&mut self, frame: Reader<'_>, _: &Palette) -> Result<Frame> {
        let frame = frame.with_order(ByteOrder::Little);
        match &mut self.pixels {
            Pixels::Indexed(indices) => paint(indices, self.blocks, frame, |code, bytes| {
                Ok(match code {
                    ..0x8000 => two_coloured(bytes.array()?, code),
                    0x9000.. => quartered(bytes.array()?, code),
                    _ => [code as u8; 16],
                })
            }),
            Pixels::Direct(colours) => paint(colours, self.blocks, frame, |code, bytes| {
                Ok(match (code, bytes.rest()) {
                    (0x8000.., _) => [from_555(code); 16],
                    (_, [_, 0x80..=0xFF, ..]) => {
                        let words = bytes.array::<16>()?;
                        let colour =
                            |at: usize| from_555(u16::from_le_bytes([words[2 * at], words[2 * at + 1]]));
                        quartered(std::array::from_fn(colour), code)
                    }
                    _ => two_coloured([bytes.u16()?, bytes.u16()?].map(from_555), code),
                })
            }),
        }
    }

    fn canvas(&self) -> Canvas<'_> {
        self.pixels.canvas()
    }
}
