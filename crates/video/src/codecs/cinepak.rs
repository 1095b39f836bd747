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

/// Squares of 2x2 pixels.
type Codebook = [[Rgb; 4]; 256];

#[derive(Clone, Debug)]
struct Codebooks {
    /// An entry is doubled to fill a block.
    coarse: Codebook,
    /// Four entries fill a block.
    fine: Codebook,
}

struct Cinepak {
    picture: Surface<Rgb>,
    strips: Vec<Codebooks>,
    has_palette: bool,
}

pub fn new(coding: Coding) -> Result<Box<dyn Codec>> {
    let has_palette = coding.depth == 8 && !coding.is_grey;
    Ok(Box::new(Cinepak { picture: padded(coding, 1, 1)?, strips: Vec::new(), has_palette }))
}

/// Flag bits, which come 32 at a time among the bytes that they govern.
struct Stream<'a> {
    bytes: Reader<'a>,
    flags: u32,
    flags_left: u32,
}

impl Stream<'_> {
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
fn update(book: &mut Codebook, kind: u8, mut stream: Stream<'_>, palette: Option<&Palette>) -> Result<()> {
    for entry in book {
        if stream.bytes.remaining() < 4 && (kind & PARTIAL == 0 || stream.flags_left == 0) {
            break;
        }
        if kind & PARTIAL != 0 && !stream.flag()? {
            continue;
        }
        let Ok(bytes) = stream.bytes.bytes(if kind & GREY == 0 { 6 } else { 4 }) else { break };
        let [u, v] = [4, 5].map(|index| bytes.get(index).map_or(0, |&chroma| i32::from(chroma as i8)));
        *entry = [0, 1, 2, 3].map(|corner| match palette {
            Some(palette) => palette[bytes[corner]],
            None => {
                let level = |shift: i32| (i32::from(bytes[corner]) + shift).clamp(0, 255) as u8;
                Rgb::new(level(2 * v), level(-(u / 2) - v), level(2 * u))
            }
        });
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
        for x in (left..right).step_by(4) {
            if kind & PARTIAL != 0 && !stream.flag()? {
                continue;
            }
            let squares = if kind & COARSE == 0 && stream.flag()? {
                stream.bytes.array::<4>()?.map(|index| books.fine[usize::from(index)])
            } else {
                books.coarse[usize::from(stream.bytes.u8()?)].map(|colour| [colour; 4])
            };
            for line in (0..4).take(if x < width { height - y } else { 0 }) {
                let (near, far, at) = (squares[line & 2], squares[(line & 2) + 1], line % 2 * 2);
                let pixels = [near[at], near[at + 1], far[at], far[at + 1]];
                let row = &mut picture.row_mut(y + line)[x..];
                match row.first_chunk_mut() {
                    Some(four) => *four = pixels,
                    None => row.copy_from_slice(&pixels[..width - x]),
                }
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
                self.strips.push(Codebooks { coarse: [[Rgb::BLACK; 4]; 256], fine: [[Rgb::BLACK; 4]; 256] });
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
