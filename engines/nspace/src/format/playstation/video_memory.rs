//! The 1024x512 words of video memory, in which textures and their palettes lie.

use greenroom_core::{Picture, Rgb};
use greenroom_gfx::{Point, Rect, Surface};

/// Five bits a channel, red lowest. Only the word 0 is transparent.
pub(crate) fn rgba(word: u16) -> [u8; 4] {
    let channel = |shift: u16| {
        let level = (word >> shift & 31) as u8;
        level << 3 | level >> 2
    };
    [channel(0), channel(5), channel(10), if word == 0 { 0 } else { 255 }]
}

/// Never transparent.
pub fn word(colour: Rgb) -> u16 {
    (u16::from(colour.r >> 3) | u16::from(colour.g >> 3) << 5 | u16::from(colour.b >> 3) << 10).max(1)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VideoMemory(pub Surface<u16>);

impl Default for VideoMemory {
    fn default() -> Self {
        Self(Surface::from_fn(1024, 512, |_, _| 0))
    }
}

impl VideoMemory {
    fn places(area: Rect) -> impl Iterator<Item = Point> {
        (area.top..area.bottom).flat_map(move |y| (area.left..area.right).map(move |x| Point::new(x, y)))
    }

    /// A block that is short fills only the first rows.
    pub(crate) fn load(&mut self, area: Rect, bytes: &[u8]) {
        for (at, word) in Self::places(area).zip(bytes.as_chunks::<2>().0) {
            self.0.set(at, u16::from_le_bytes(*word));
        }
    }

    pub(crate) fn store(&self, area: Rect) -> Vec<u8> {
        Self::places(area).flat_map(|at| self.0.get(at).unwrap_or(0).to_le_bytes()).collect()
    }

    /// The texels of `area` within a texture page, by the GPU's page and palette words.
    pub fn texels(&self, page: u16, palette: u16, area: Rect) -> Picture {
        let word_at = |x: i32, y: i32| self.0.get(Point::new(x & 1023, y & 511)).unwrap_or(0);
        let (left, top) = (i32::from(page & 15) * 64, i32::from(page >> 4 & 1) * 256);
        let shade =
            |index: u16| word_at(i32::from(palette & 63) * 16 + i32::from(index), i32::from(palette >> 6));
        let mut picture = Picture::new(area.width() as usize, area.height() as usize);
        for (pixel, Point { x, y }) in picture.pixels_mut().iter_mut().zip(Self::places(area)) {
            *pixel = rgba(match page >> 7 & 3 {
                0 => shade(word_at(left + x / 4, top + y) >> (x % 4 * 4) & 15),
                1 => shade(word_at(left + x / 2, top + y) >> (x % 2 * 8) & 255),
                _ => word_at(left + x, top + y),
            });
        }
        picture
    }
}
