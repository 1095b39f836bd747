//! QuickTime's Graphics (`smc `): blocks of 1, 2, 4, 8 or 16 colours of a palette.

use greenroom_core::{Reader, Result};
use greenroom_gfx::{Palette, Surface};

use super::blocks::{Blocks, chosen};
use super::canvas::padded;
use super::{Canvas, Codec, Frame};
use crate::description::Coding;

/// The last 256 sets of colours of one size.
struct Sets<const COLOURS: usize> {
    sets: [[u8; COLOURS]; 256],
    /// How many this frame has stated.
    stated: usize,
}

impl<const COLOURS: usize> Sets<COLOURS> {
    const EMPTY: Self = Self { sets: [[0; COLOURS]; 256], stated: 0 };

    fn read(&mut self, is_known: bool, bytes: &mut Reader<'_>, frame: &mut Frame) -> Result<[u8; COLOURS]> {
        if is_known {
            let number = usize::from(bytes.u8()?);
            *frame = if number < self.stated { *frame } else { Frame::Change };
            return Ok(self.sets[number]);
        }
        let set = bytes.array()?;
        self.sets[self.stated % 256] = set;
        self.stated += 1;
        Ok(set)
    }
}

struct Graphics {
    indices: Surface<u8>,
    pairs: Sets<2>,
    fours: Sets<4>,
    eights: Sets<8>,
}

pub fn new(coding: Coding) -> Result<Box<dyn Codec>> {
    let indices = padded(coding, 4, 4)?;
    Ok(Box::new(Graphics { indices, pairs: Sets::EMPTY, fours: Sets::EMPTY, eights: Sets::EMPTY }))
}

/// Each of three words holds a row in its top 12 bits. What is left over makes the fourth row.
fn three_bit_choices(words: [u16; 3]) -> u64 {
    let gathered = |width: u32, part: fn(u16) -> u16| {
        words.iter().fold(0, |bits, &word| bits << width | u64::from(part(word)))
    };
    gathered(12, |word| word >> 4) << 12 | gathered(4, |word| word & 15)
}

impl Codec for Graphics {
    fn decode(&mut self, mut frame: Reader<'_>, _: &Palette) -> Result<Frame> {
        frame.skip(4)?;
        (self.pairs.stated, self.fours.stated, self.eights.stated) = (0, 0, 0);
        let mut blocks = Blocks::new(&mut self.indices);
        while !blocks.is_full() {
            let code = frame.u8()?;
            // In the lower codes this bit asks for a longer count; in the upper, for a known set.
            let flag = code & 0x10 != 0;
            let count = usize::from(if flag && code < 0x80 { frame.u8()? } else { code & 15 }) + 1;
            match code >> 5 {
                0 => blocks.skip(count),
                1 => {
                    let last = blocks.earlier(1)?;
                    (0..count).for_each(|_| blocks.push(&last));
                }
                2 => {
                    let two = [blocks.earlier(2)?, blocks.earlier(1)?];
                    (0..2 * count).for_each(|turn| blocks.push(&two[turn % 2]));
                }
                3 => {
                    let block = [frame.u8()?; 16];
                    (0..count).for_each(|_| blocks.push(&block));
                }
                4 => {
                    let set = self.pairs.read(flag, &mut frame, &mut blocks.frame)?;
                    for _ in 0..count {
                        blocks.push(&chosen::<_, 1, 2>(set, frame.u16()?.into()));
                    }
                }
                5 => {
                    let set = self.fours.read(flag, &mut frame, &mut blocks.frame)?;
                    for _ in 0..count {
                        blocks.push(&chosen::<_, 2, 4>(set, frame.u32()?.into()));
                    }
                }
                6 => {
                    let set = self.eights.read(flag, &mut frame, &mut blocks.frame)?;
                    for _ in 0..count {
                        let choices = three_bit_choices([frame.u16()?, frame.u16()?, frame.u16()?]);
                        blocks.push(&chosen::<_, 3, 8>(set, choices));
                    }
                }
                _ => {
                    for _ in 0..if flag { usize::from(frame.u8()?) + 1 } else { count } {
                        blocks.push(&frame.array()?);
                    }
                }
            }
        }
        Ok(blocks.finish())
    }

    fn canvas(&self) -> Canvas<'_> {
        Canvas::Indexed(&self.indices)
    }
}
