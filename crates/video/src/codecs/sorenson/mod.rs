//! Sorenson Video 1.

mod codes;
mod plane;

use codes::{Bits, Books};
use greenroom_core::{Error, Reader, Result};
use greenroom_gfx::{Palette, Surface};

use super::{Canvas, Codec, Frame};
use crate::description::Coding;

type Planes = [Surface<u8>; 3];

struct Sorenson {
    /// The film's.
    size: [usize; 2],
    books: &'static Books,
    frames: [Planes; 2],
    /// Which of `frames` the next is predicted from, and which is showing.
    reference: usize,
    showing: usize,
}

fn black([width, height]: [usize; 2]) -> Result<Planes> {
    let plane = |scale: usize, level| {
        Surface::new((width / scale).next_multiple_of(16), (height / scale).next_multiple_of(16), level)
    };
    Ok([plane(1, 16)?, plane(4, 128)?, plane(4, 128)?])
}

pub fn new(coding: Coding) -> Result<Box<dyn Codec>> {
    let size = coding.size.map(usize::from);
    Ok(Box::new(Sorenson {
        size,
        books: codes::books(coding.is_old_ffmpegs),
        frames: [black(size)?, black(size)?],
        reference: 0,
        showing: 0,
    }))
}

const PLAIN: usize = 0x20;
const KEY: usize = 0;
const DROPPABLE: usize = 2;

/// All but plain frames hide 16 bytes of their start, by means of the next 16.
fn unscrambled(frame: &[u8]) -> Vec<u8> {
    let mut bytes = frame.to_vec();
    if Bits::new(frame).take(22) != PLAIN && frame.len() >= 36 {
        for at in 0..16 {
            bytes[4 + at] = frame[4 + (at ^ 2)] ^ frame[32 - at / 4 * 4 + at % 4];
        }
    }
    bytes
}

/// Gives the kind of frame, and a key frame's size.
fn header(bits: &mut Bits<'_>) -> Result<(usize, Option<[usize; 2]>)> {
    const SIZES: [[usize; 2]; 7] =
        [[160, 120], [128, 96], [176, 144], [352, 288], [704, 576], [240, 180], [320, 240]];
    let (code, _time, kind) = (bits.take(22), bits.take(8), bits.take(2));
    if !matches!(code, 0x20 | 0x30 | 0x40 | 0x50 | 0x60 | 0x70) || kind > DROPPABLE {
        return Err(Error::damaged("no Sorenson frame begins so"));
    }
    let size = (kind == KEY).then(|| {
        let (has_checksum, has_message) = (matches!(code, 0x50 | 0x60), matches!(code, 0x40 | 0x60 | 0x70));
        bits.skip(16 * usize::from(has_checksum));
        let message_bytes = if has_message { bits.take(8) } else { 0 };
        bits.skip(8 * message_bytes + 5);
        SIZES.get(bits.take(3)).copied().unwrap_or_else(|| [bits.take(12), bits.take(12)])
    });
    if bits.flag() {
        bits.skip(4);
    }
    while bits.flag() {
        bits.skip(8);
    }
    Ok((kind, size))
}

impl Codec for Sorenson {
    fn decode(&mut self, frame: Reader<'_>, _: &Palette) -> Result<Frame> {
        let bytes = unscrambled(frame.rest());
        let mut bits = Bits::new(&bytes);
        let (kind, size) = header(&mut bits)?;
        // Some encoders round the size up.
        if let Some([width, height]) = size.filter(|size| *size != self.size) {
            if !(0..16).contains(&width.wrapping_sub(self.size[0]))
                || !(0..16).contains(&height.wrapping_sub(self.size[1]))
            {
                return Err(
                    frame.damaged(format!("a frame of {width}x{height}, which is not the film's size"))
                );
            }
            self.frames = [black([width, height])?, black([width, height])?];
        }
        let [first, second] = &mut self.frames;
        let (last, next) = if self.reference == 0 { (first, second) } else { (second, first) };
        for (plane, last) in next.iter_mut().zip(&*last) {
            plane::decode(plane, (kind != KEY).then_some(last), self.books, &mut bits)?;
        }
        self.showing = 1 - self.reference;
        if kind != DROPPABLE {
            self.reference = self.showing;
        }
        Ok(Frame::whole_if(kind == KEY))
    }

    fn canvas(&self) -> Canvas<'_> {
        Canvas::Planes(&self.frames[self.showing])
    }
}
