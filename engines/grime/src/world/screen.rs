//! Copies of the screen, and what is laid over it.

use std::collections::BTreeMap;

use greenroom_gfx::{Picture, Rect, Surface};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::Shape;
use crate::format::tile::{SCREEN_HEIGHT, SCREEN_WIDTH};

/// Meshes and sprites name them `specialty0` to `specialty21`.
pub const SPECIALTY_TEXTURES: u8 = 22;
/// The left, top and side of each texture that `MakeScreenTextures` fills.
const SCREEN_TILES: [[usize; 3]; 8] = [
    [0, 0, 256],
    [256, 0, 256],
    [512, 0, 128],
    [512, 128, 128],
    [0, 256, 256],
    [256, 256, 256],
    [512, 256, 128],
    [512, 384, 128],
];
/// A thumbnail is the screen at a quarter of its size, in the corner of a texture.
const THUMBNAIL_SCALE: usize = 4;
const THUMBNAIL_TEXTURE: [usize; 2] = [256, 128];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Texels {
    width: u16,
    /// Red, green and blue, in rows from the top.
    colours: ByteBuf,
}

impl Texels {
    /// Each is the mean of a square of `scale` pixels a side. Beyond the picture they are black.
    fn of(picture: &Picture, [left, top]: [usize; 2], [width, height]: [usize; 2], scale: usize) -> Self {
        let texel = |index: usize| {
            let [x, y] = [left + index % width * scale, top + index / width * scale];
            let square = (0..scale * scale).filter_map(|at| picture.get(x + at % scale, y + at / scale));
            let sums = square.fold([0; 3], |[r, g, b], pixel| {
                [r + usize::from(pixel.r), g + usize::from(pixel.g), b + usize::from(pixel.b)]
            });
            sums.map(|sum| (sum / (scale * scale)) as u8)
        };
        Self {
            width: width as u16,
            colours: ByteBuf::from(Vec::from_iter((0..width * height).flat_map(texel))),
        }
    }

    pub fn thumbnail(picture: &Picture) -> Self {
        Self::of(picture, [0, 0], THUMBNAIL_TEXTURE, THUMBNAIL_SCALE)
    }

    /// `None` if there are none.
    pub fn surface(&self) -> Option<Surface<[u8; 4]>> {
        let (colours, width) = (self.colours.as_chunks::<3>().0, usize::from(self.width));
        let pixels = colours.iter().map(|&[r, g, b]| [r, g, b, 255]).collect();
        let height = colours.len().checked_div(width).filter(|&height| height > 0)?;
        Surface::from_pixels(width, height, pixels).ok()
    }
}

/// A black frame that closes on a point, or opens from it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Iris {
    pub centre: [i32; 2],
    pub closes: bool,
    pub milliseconds: f32,
    pub elapsed: f32,
}

impl Iris {
    /// What can still be seen.
    pub fn opening(&self) -> Rect {
        let done = if self.elapsed < self.milliseconds { self.elapsed / self.milliseconds } else { 1.0 };
        let closed = if self.closes { done } else { 1.0 - done };
        let edge = |open: usize, axis: usize| {
            (open as f32 + (self.centre[axis] as f32 - open as f32) * closed) as i32
        };
        Rect::new(edge(0, 0), edge(0, 1), edge(SCREEN_WIDTH, 0), edge(SCREEN_HEIGHT, 1))
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Screen {
    pub specialties: BTreeMap<u8, Texels>,
    /// For the game's next save.
    pub thumbnail: Option<Texels>,
    pub iris: Option<Iris>,
    /// These two are for this frame only. A region keeps that share of its brightness.
    pub blasted: Vec<Shape>,
    pub dimmed: Vec<(Rect, f32)>,
}

impl Screen {
    pub fn copy_to_textures(&mut self, picture: &Picture) {
        for (index, [left, top, side]) in (0..).zip(SCREEN_TILES) {
            self.specialties.insert(index, Texels::of(picture, [left, top], [side; 2], 1));
        }
    }

    pub fn specialty(&self, name: &str) -> Option<&Texels> {
        let digits = name.strip_prefix("specialty")?.split(|c: char| !c.is_ascii_digit()).next()?;
        self.specialties.get(&digits.parse().ok()?)
    }
}
