//! Decoded pictures, and those that scripts make.

use std::sync::{Arc, OnceLock};

use greenroom_core::{Error, Result, Rgb};
use greenroom_gfx::{Palette, Point, Rect, Surface};
use serde::{Deserialize, Serialize};

use super::{AssetId, Assets, FilmFrame};
use crate::format::{BuiltInPalette, Pixels};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Image {
    Asset(AssetId),
    /// By a script, so it is state.
    Made(Arc<Bitmap>),
    Film(FilmFrame),
}

impl Image {
    pub fn bitmap(&self, assets: &mut Assets) -> Option<Arc<Bitmap>> {
        match self {
            Self::Asset(id) => assets.bitmap(id),
            Self::Film(frame) => assets.film_frame(frame),
            Self::Made(bitmap) => Some(bitmap.clone()),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
pub struct Bitmap {
    pub pixels: Pixels,
    /// What its indices mean on a 32-bit stage.
    pub palette: Arc<Palette>,
    /// The registration point, from the top left corner.
    pub anchor: Point,
    matte: OnceLock<Surface<bool>>,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    width: usize,
    height: usize,
    #[serde(with = "serde_bytes")]
    rgba: Vec<u8>,
    anchor: Point,
}

impl From<Bitmap> for Saved {
    fn from(bitmap: Bitmap) -> Self {
        let pixels = bitmap.pixels.rgba(&bitmap.palette);
        Self {
            width: pixels.width(),
            height: pixels.height(),
            rgba: pixels.pixels().concat(),
            anchor: bitmap.anchor,
        }
    }
}

impl TryFrom<Saved> for Bitmap {
    type Error = Error;

    fn try_from(Saved { width, height, rgba, anchor }: Saved) -> Result<Self> {
        Ok(Self {
            anchor,
            ..Self::of_pixels(Surface::from_pixels(width, height, rgba.as_chunks().0.to_vec())?)
        })
    }
}

impl PartialEq for Bitmap {
    fn eq(&self, other: &Self) -> bool {
        (self.anchor, &self.pixels, &self.palette) == (other.anchor, &other.pixels, &other.palette)
    }
}

impl Eq for Bitmap {}

impl Bitmap {
    pub fn new(pixels: Pixels, palette: Arc<Palette>, anchor: Point) -> Self {
        Self { pixels, palette, anchor, matte: OnceLock::new() }
    }

    pub fn of_pixels(pixels: Surface<[u8; 4]>) -> Self {
        static UNUSED: OnceLock<Arc<Palette>> = OnceLock::new();
        let palette = UNUSED.get_or_init(|| Arc::new(BuiltInPalette::SystemMac.colours())).clone();
        Self::new(Pixels::Alpha(pixels), palette, Point::ZERO)
    }

    pub fn bounds(&self) -> Rect {
        self.pixels.bounds()
    }

    #[inline]
    pub fn rgba_at(&self, at: Point) -> Option<[u8; 4]> {
        match &self.pixels {
            Pixels::OneBit(pixels) => pixels.get(at).map(|bit| [!bit, !bit, !bit, 255]),
            Pixels::Indexed(pixels) => pixels.get(at).map(|index| self.palette[index].opaque()),
            Pixels::Direct(pixels) => pixels.get(at).map(Rgb::opaque),
            Pixels::Alpha(pixels) => pixels.get(at),
        }
    }

    /// Lets `change` draw on it, in true colour from now on.
    pub fn edit(&mut self, change: impl FnOnce(&mut Surface<[u8; 4]>)) {
        let mut pixels = match std::mem::replace(&mut self.pixels, Pixels::Alpha(Surface::default())) {
            Pixels::Alpha(pixels) => pixels,
            other => other.rgba(&self.palette),
        };
        change(&mut pixels);
        *self = Self { anchor: self.anchor, ..Self::of_pixels(pixels) };
    }

    /// True except on white that is joined to the edge.
    pub fn matte(&self) -> &Surface<bool> {
        self.matte.get_or_init(|| match &self.pixels {
            Pixels::OneBit(pixels) | Pixels::Indexed(pixels) => matte(pixels, 0),
            Pixels::Direct(pixels) => matte(pixels, Rgb::WHITE),
            Pixels::Alpha(pixels) => matte(&pixels.map(|[r, g, b, _]| r & g & b), 255),
        })
    }
}

fn matte<T: Copy + PartialEq>(pixels: &Surface<T>, white: T) -> Surface<bool> {
    let (width, height) = (pixels.width(), pixels.height());
    let mut solid = pixels.map(|_| true);
    if width * height == 0 {
        return solid;
    }
    let mut spans = vec![(0, 0..width), (height - 1, 0..width)];
    spans.extend((0..height).flat_map(|y| [(y, 0..1), (y, width - 1..width)]));
    while let Some((y, span)) = spans.pop() {
        let (row, solid) = (pixels.row(y), solid.row_mut(y));
        let mut x = span.start;
        while x < span.end {
            if solid[x] && row[x] == white {
                let start = row[..x].iter().rposition(|&pixel| pixel != white).map_or(0, |edge| edge + 1);
                x += row[x..].iter().position(|&pixel| pixel != white).unwrap_or(width - x);
                solid[start..x].fill(false);
                spans.extend(
                    [y.wrapping_sub(1), y + 1].into_iter().filter(|&y| y < height).map(|y| (y, start..x)),
                );
            }
            x += 1;
        }
    }
    solid
}
