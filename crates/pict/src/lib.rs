//! The Mac's PICT pictures, versions 1 and 2: recorded QuickDraw commands, which are played onto white.
//!
//! Internal to Greenroom: it has no stable API.

mod commands;
mod ink;
mod pixel_map;
mod port;
pub mod records;
mod region;
mod text;

use greenroom_core::{Error, Reader, Result, Rgb};
use greenroom_gfx::Surface;

/// A file begins with this much of its application's own.
const FILE_HEADER_BYTES: usize = 512;

#[derive(Clone, Debug)]
pub struct Drawing {
    /// At the picture's own resolution.
    pub pixels: Surface<Rgb>,
    /// Its width and height on a screen, at 72 pixels an inch.
    pub size: [usize; 2],
    pub version: u8,
}

impl Drawing {
    pub fn at_screen_size(self) -> Result<Surface<Rgb>> {
        let ([width, height], from) = (self.size, self.pixels);
        if self.size == [from.width(), from.height()] || from.pixels().is_empty() {
            return Ok(from);
        }
        greenroom_core::limits::picture_pixels(width, height)?;
        let pixel = |x: usize, y: usize| from.row(y * from.height() / height)[x * from.width() / width];
        Ok(Surface::from_fn(width, height, pixel))
    }
}

/// Where the picture begins in a file that starts with `head`. Files with no header of 512 bytes exist too.
pub fn start_in(head: &[u8]) -> Option<usize> {
    [FILE_HEADER_BYTES, 0].into_iter().find(|start| match head.get(start + 10..) {
        Some([0, 0x11, 2, 0xFF, ..]) => true,
        Some([0x11, 1, ..]) => {
            records::rect(&mut Reader::big(&head[start + 2..])).is_ok_and(|it| !it.is_empty())
        }
        _ => false,
    })
}

pub fn read_file(bytes: &[u8]) -> Result<Drawing> {
    let start = start_in(bytes).ok_or_else(|| Error::unsupported("a picture that is no PICT"))?;
    read(Reader::big(&bytes[start..]).with_origin(start as u64))
}

/// A picture as a resource holds it.
pub fn read(reader: Reader<'_>) -> Result<Drawing> {
    commands::play(reader)
}
