//! A `.til` file's layers, laid out on the screen once and kept as runs of pixels.

use greenroom_core::{Error, Result, limits};
use greenroom_gfx::{Picture, Point, Surface};

use crate::assets::{Asset, Assets};
use crate::format::Rgba;
use crate::format::tile::{Background, Quad, SCREEN_HEIGHT, SCREEN_WIDTH};

struct Run {
    /// Among the screen's pixels.
    start: usize,
    opaque: bool,
    pixels: Vec<Rgba>,
}

pub struct Backdrop {
    layers: Vec<Vec<Run>>,
}

impl Asset for Backdrop {
    fn decode(bytes: &[u8], _: &Assets) -> Result<Self> {
        Self::read(bytes)
    }

    fn byte_size(&self, _: usize) -> usize {
        self.layers.iter().flatten().map(|run| size_of::<Run>() + 4 * run.pixels.len()).sum()
    }
}

/// Quads are upright rectangles. `room` is how many more pixels may be laid out.
fn lay_out(quad: &Quad, tile: &Surface<Rgba>, runs: &mut Vec<Run>, room: &mut usize) -> Result<()> {
    let [near, far] = [quad.corners[0], quad.corners[2]];
    let [[left, right], [top, bottom]] = [
        [near, far].map(|corner| (corner.screen[0] + 1.0) * SCREEN_WIDTH as f32 / 2.0),
        [near, far].map(|corner| (1.0 - corner.screen[1]) * SCREEN_HEIGHT as f32 / 2.0),
    ];
    let covered = |a: f32, b: f32, limit: usize| {
        (a.min(b).round() as usize).min(limit)..(a.max(b).round() as usize).min(limit)
    };
    let texel = |at: usize, [from, to]: [f32; 2], axis: usize, size: usize| {
        let part = (at as f32 + 0.5 - from) / (to - from);
        (((near.texture[axis] + (far.texture[axis] - near.texture[axis]) * part) * size as f32) as i32)
            .min(size as i32 - 1)
            .max(0)
    };
    let (across, down) = (covered(left, right, SCREEN_WIDTH), covered(top, bottom, SCREEN_HEIGHT));
    *room = room
        .checked_sub(across.len() * down.len())
        .ok_or_else(|| Error::too_large("layers of over 100 screens"))?;
    let columns: Vec<_> = across.clone().map(|x| texel(x, [left, right], 0, tile.width())).collect();
    for y in down {
        let row = texel(y, [top, bottom], 1, tile.height());
        let pixels: Vec<_> =
            columns.iter().map(|&column| tile.get(Point::new(column, row)).unwrap_or_default()).collect();
        let mut start = y * SCREEN_WIDTH + across.start;
        for run in pixels.chunk_by(|a, b| (a[3] == 0) == (b[3] == 0)) {
            if run[0][3] != 0 {
                runs.push(Run {
                    start,
                    opaque: run.iter().all(|pixel| pixel[3] == 255),
                    pixels: run.to_vec(),
                });
            }
            start += run.len();
        }
    }
    Ok(())
}

impl Backdrop {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let (background, mut room) = (Background::read(bytes)?, limits::BACKGROUND_PIXELS);
        let layers = background.layers.iter().map(|quads| {
            let mut runs = Vec::new();
            quads
                .iter()
                .try_for_each(|quad| lay_out(quad, &background.tiles[quad.tile], &mut runs, &mut room))?;
            Ok(runs)
        });
        Ok(Self { layers: layers.collect::<Result<_>>()? })
    }

    pub fn layer_count(&self) -> usize {
        self.layers.len()
    }

    /// On a picture of the screen's size.
    pub fn paint(&self, layer: usize, picture: &mut Picture) {
        for run in self.layers.get(layer).into_iter().flatten() {
            let behind = &mut picture.pixels_mut()[run.start..][..run.pixels.len()];
            if run.opaque {
                behind.copy_from_slice(&run.pixels);
                continue;
            }
            for (behind, front) in behind.iter_mut().zip(&run.pixels) {
                let alpha = u32::from(front[3]);
                for channel in 0..3 {
                    behind[channel] = ((u32::from(front[channel]) * alpha
                        + u32::from(behind[channel]) * (255 - alpha))
                        / 255) as u8;
                }
            }
        }
    }

    /// One layer with its alpha.
    pub fn picture(&self, layer: usize) -> Picture {
        let mut picture = Picture::new(SCREEN_WIDTH, SCREEN_HEIGHT);
        picture.pixels_mut().fill([0; 4]);
        for run in self.layers.get(layer).into_iter().flatten() {
            picture.pixels_mut()[run.start..][..run.pixels.len()].copy_from_slice(&run.pixels);
        }
        picture
    }
}

/// What a setup with no background shows: a draughtsman's grid.
pub fn paint_default(picture: &mut Picture) {
    for (y, row) in picture.pixels_mut().chunks_mut(SCREEN_WIDTH).enumerate() {
        for (x, pixel) in row.iter_mut().enumerate() {
            let on_grid = |spacing: usize| u8::from(x % spacing == 0 || y % spacing == 0);
            let lift = 9 * on_grid(16) + 16 * on_grid(80) + (y / 32) as u8;
            *pixel = [22 + lift, 38 + lift, 58 + lift, 255];
        }
    }
}
