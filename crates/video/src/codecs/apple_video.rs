//! QuickTime's Video (`rpza`): blocks of one colour, of four along a line between two, or of sixteen.

use greenroom_core::{Reader, Result, Rgb};
use greenroom_gfx::{Palette, Surface};

use super::blocks::{Blocks, chosen};
use super::canvas::padded;
use super::{Canvas, Codec, Frame};
use crate::colours::from_555;
use crate::description::Coding;

struct AppleVideo(Surface<Rgb>);

pub fn new(coding: Coding) -> Result<Box<dyn Codec>> {
    Ok(Box::new(AppleVideo(padded(coding, 4, 4)?)))
}

/// From `near` to `far` in about thirds.
fn ramp(far: u16, near: u16) -> [Rgb; 4] {
    [0, 11, 21, 32].map(|share| {
        let channel =
            |shift: u16| ((share * (far >> shift & 31) + (32 - share) * (near >> shift & 31)) / 32) << shift;
        from_555(channel(10) | channel(5) | channel(0))
    })
}

impl Codec for AppleVideo {
    fn decode(&mut self, mut frame: Reader<'_>, _: &Palette) -> Result<Frame> {
        frame.skip(4)?;
        let mut blocks = Blocks::new(&mut self.0);
        while !frame.at_end() && !blocks.is_full() {
            let code = frame.u8()?;
            let (far, count) = match (code >> 5, usize::from(code & 31) + 1) {
                (4, count) => {
                    blocks.skip(count);
                    continue;
                }
                (5, count) => {
                    let block = [from_555(frame.u16()?); 16];
                    (0..count).for_each(|_| blocks.push(&block));
                    continue;
                }
                (6, count) => (frame.u16()?, count),
                (7, _) => return Err(frame.damaged(format!("an unknown code {code:#x}"))),
                // The code is the first half of a colour, and the next colour's top bit tells what follows.
                _ => {
                    let first = u16::from_be_bytes([code, frame.u8()?]);
                    if frame.rest().first().is_some_and(|&next| next < 0x80) {
                        let mut block = [from_555(first); 16];
                        for (pixel, &word) in block[1..].iter_mut().zip(frame.bytes(30)?.as_chunks().0) {
                            *pixel = from_555(u16::from_be_bytes(word));
                        }
                        blocks.push(&block);
                        continue;
                    }
                    (first, 1)
                }
            };
            let colours = ramp(far, frame.u16()?);
            for _ in 0..count {
                blocks.push(&chosen::<_, 2, 4>(colours, frame.u32()?.into()));
            }
        }
        Ok(blocks.finish())
    }

    fn canvas(&self) -> Canvas<'_> {
        Canvas::Direct(&self.0)
    }
}
