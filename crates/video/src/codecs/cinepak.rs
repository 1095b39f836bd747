//! Cinepak: strips of 4x4 blocks, each drawn from one codebook entry or from four.

use greenroom_core::{Reader, Result, Rgb};
use greenroom_gfx::{Palette, Surface};

use super::canvas::padded;
use super::{Canvas, Codec, Frame};
use crate::description::Coding;

const MOST_STRIPS: usize = 32;
const KEEPS_CODEBOOKS: u8 = 1;
/// Bits of a chunk's kind.
const PARTIAL: u8 = 1;
const COARSE: u8 = 2;
const GREY: u8 = 4;

/// Squares of 2x2 pixels, as two lines that are stretched to `WIDTH`.
type Codebook<const WIDTH: usize> = [[[Rgb; WIDTH]; 2]; 256];

#[derive(Clone, Debug)]
struct Codebooks {
    /// An entry is doubled to fill a block.
    coarse: Codebook<4>,
    /// Four entries fill a block.
    fine: Codebook<2>,
}

struct Cinepak {
    picture: Surface<Rgb>,
    strips: Vec<Codebooks>,
    has_palette: bool,
}

pub fn new(coding: Coding) -> Result<Box<dyn Codec>> {
    let has_palette = coding.depth == 8 && !coding.is_grey;
    Ok(Box::new(Cinepak { picture: padded(coding, 4, 1)?, strips: Vec::new(), has_palette }))
}

/// Flag bits, which come 32 at a time among the bytes that they govern.
struct Stream<'a> {
    bytes: Reader<'a>,
    flags: u32,
    flags_left: u32,
}

impl Stream<'_> {
    #[inline]
    fn flag(&mut self) -> Result<bool> {
        if self.flags_left == 0 {
            (self.flags, self.flags_left) = (self.bytes.u32()?, u32::BITS);
        }
        self.flags_left -= 1;
        Ok(self.flags >> self.flags_left & 1 != 0)
    }
}

/// A strip or a chunk: a kind, and a length of 24 bits that counts the header.
fn part<'a>(from: &mut Reader<'a>) -> Result<(u8, Reader<'a>)> {
    let word = from.u32()?;
    let length = ((word & 0xff_ffff) as usize).checked_sub(4);
    let length = length.ok_or_else(|| from.damaged("a part is shorter than its header"))?;
    Ok(((word >> 24) as u8, from.take(length.min(from.remaining()))?))
}

/// Whether a frame owes nothing to those before it, whatever the container says.
fn stands_alone(frame: &[u8]) -> bool {
    let look = || -> Result<bool> {
        let (mut strips, mut has_codebook) = (Reader::big(frame).at(10)?, false);
        for _ in 0..Reader::big(frame).at(8)?.u16()? {
            let mut chunks = part(&mut strips)?.1.at(8)?;
            while chunks.remaining() >= 4 {
                let kind = part(&mut chunks)?.0;
                if kind & PARTIAL != 0 {
                    return Ok(false);
                }
                has_codebook |= kind & 0xf0 == 0x20;
            }
        }
        Ok(has_codebook)
    };
    look().unwrap_or(false)
}

/// A codebook may stop anywhere, and the rest of it then stays.
fn update<const WIDTH: usize>(
    book: &mut Codebook<WIDTH>,
    kind: u8,
    mut stream: Stream<'_>,
    palette: Option<&Palette>,
) -> Result<()> {
    for entry in book {
        if stream.bytes.remaining() < 4 && (kind & PARTIAL == 0 || stream.flags_left == 0) {
            break;
        }
        if kind & PARTIAL != 0 && !stream.flag()? {
            continue;
        }
        let Ok(bytes) = stream.bytes.bytes(if kind & GREY == 0 { 6 } else { 4 }) else { break };
        let [u, v] = bytes[4..].first_chunk().map_or([0; 2], |chroma| chroma.map(|it| i16::from(it as i8)));
        for (corner, &byte) in bytes[..4].iter().enumerate() {
            let level = |shift: i16| (i16::from(byte) + shift).clamp(0, 255) as u8;
            let colour = match palette {
                Some(palette) => palette[byte],
                None => Rgb::new(level(2 * v), level(-(u / 2) - v), level(2 * u)),
            };
            entry[corner / 2][corner % 2 * WIDTH / 2..][..WIDTH / 2].fill(colour);
        }
    }
    Ok(())
}

fn paint(
    picture: &mut Surface<Rgb>,
    books: &Codebooks,
    [top, left, bottom, right]: [usize; 4],
    kind: u8,
    mut stream: Stream<'_>,
) -> Result<()> {
    let (width, height) = (picture.width(), picture.height());
    for y in (top..bottom.min(height)).step_by(4) {
        let mut rows = picture.pixels_mut()[y * width..].chunks_mut(width.max(1));
        let mut rows: [&mut [Rgb]; 4] = std::array::from_fn(|_| rows.next().unwrap_or_default());
        for x in (left..right).step_by(4) {
            if kind & PARTIAL != 0 && !stream.flag()? {
                continue;
            }
            let lines = rows.iter_mut().map(|row| row.get_mut(x..x + 4)).enumerate();
            let lines = lines.filter_map(|(line, pixels)| Some((line, pixels?)));
            if kind & COARSE == 0 && stream.flag()? {
                let squares = stream.bytes.array::<4>()?.map(|index| &books.fine[usize::from(index)]);
                for (line, pixels) in lines {
                    pixels[..2].copy_from_slice(&squares[line & 2][line % 2]);
                    pixels[2..].copy_from_slice(&squares[line | 1][line % 2]);
                }
            } else {
                let square = &books.coarse[usize::from(stream.bytes.u8()?)];
                lines.for_each(|(line, pixels)| pixels.copy_from_slice(&square[line / 2]));
            }
        }
    }
    Ok(())
}

impl Codec for Cinepak {
    fn decode(&mut self, mut frame: Reader<'_>, palette: &Palette) -> Result<Frame> {
        let (kind, palette) =
            (Frame::whole_if(stands_alone(frame.rest())), self.has_palette.then_some(palette));
        let [flags, .., high, low] = frame.array::<10>()?;
        let mut last_bottom = 0;
        let strips = usize::from(u16::from_be_bytes([high, low]));
        greenroom_core::limits::count("strips", strips, MOST_STRIPS)?;
        for index in 0..strips {
            let (_, mut strip) = part(&mut frame)?;
            let mut area = [strip.u16()?, strip.u16()?, strip.u16()?, strip.u16()?].map(usize::from);
            // Most encoders give only a height, and the strip then lies under the last.
            if area[0] == 0 {
                (area[0], area[2]) = (last_bottom, last_bottom + area[2]);
            }
            last_bottom = area[2];
            if self.strips.len() == index {
                self.strips.push(Codebooks {
                    coarse: [[[Rgb::BLACK; 4]; 2]; 256],
                    fine: [[[Rgb::BLACK; 2]; 2]; 256],
                });
            }
            if index > 0 && flags & KEEPS_CODEBOOKS == 0 {
                self.strips[index] = self.strips[index - 1].clone();
            }
            let books = &mut self.strips[index];
            while strip.remaining() >= 4 {
                let (kind, bytes) = part(&mut strip)?;
                let stream = Stream { bytes, flags: 0, flags_left: 0 };
                match kind {
                    0x20..=0x27 if kind & COARSE == 0 => update(&mut books.fine, kind, stream, palette)?,
                    0x20..=0x27 => update(&mut books.coarse, kind, stream, palette)?,
                    0x30..=0x32 => {
                        paint(&mut self.picture, books, area, kind, stream)?;
                        break;
                    }
                    _ => {}
                }
            }
        }
        Ok(kind)
    }

    fn canvas(&self) -> Canvas<'_> {
        Canvas::Direct(&self.picture)
    }
}
