//! Traced pictures as the engine's frames, tiles and sprites.

use std::array;

use greenroom_core::Result;
use greenroom_demo_harbour::plan::{self, CLEAR};
use greenroom_demo_harbour::{Traced, picture};
use greenroom_dreamfactory::format::{Depths, NOTHING_THERE, Sprite, Step};
use greenroom_gfx::{Point, Surface};

/// Room units to a metre.
pub const METRE: f32 = 100_000.0;

fn distances() -> [i32; 256] {
    let mut distances = plan::distances().map(|distance| (distance * METRE) as i32);
    distances[usize::from(CLEAR)] = NOTHING_THERE;
    distances
}

fn step(traced: Traced) -> Result<Step> {
    Ok(Step {
        pixels: Surface::from_pixels(traced.width, traced.height, traced.indices)?,
        table: traced.palette,
        depths: None,
    })
}

pub fn still(name: &str) -> Result<Step> {
    step(picture(name)?)
}

/// A sphere's picture and its depths.
pub fn tile(name: &str) -> Result<[Step; 2]> {
    let mut traced = picture(name)?;
    let levels = Surface::from_pixels(traced.width, traced.height, std::mem::take(&mut traced.levels))?;
    Ok([step(traced)?, Step { pixels: levels, table: distances().map(i32::cast_unsigned), depths: None }])
}

/// Fills the screen from every `stride`th row of a picture that is as wide as it, or half as wide.
fn enlarged(pixels: &[u8], width: usize, stride: usize) -> Result<Surface<u8>> {
    let mut all = Vec::with_capacity(640 * 480);
    for row in pixels.chunks(width).step_by(stride) {
        let start = all.len();
        if width == 640 {
            all.extend_from_slice(row);
        } else {
            all.extend_from_slice(row.iter().map(|&pixel| [pixel; 2]).collect::<Vec<_>>().as_flattened());
        }
        if stride * 640 > width {
            all.extend_from_within(start..);
        }
    }
    Surface::from_pixels(640, 480, all)
}

/// A film's depths have 16-bit row offsets, so they keep every second level and row.
pub fn frame(name: &str) -> Result<Step> {
    let (Traced { width, palette, indices, mut levels, .. }, distances) = (picture(name)?, distances());
    levels.iter_mut().for_each(|level| *level /= 2);
    let distances = distances
        .chunks(2)
        .map(|pair| if pair[1] == NOTHING_THERE { pair[1] } else { pair[0].midpoint(pair[1]) });
    let depths = Depths { levels: enlarged(&levels, width, width / 320)?, distances: distances.collect() };
    Ok(Step { pixels: enlarged(&indices, width, 1)?, table: palette, depths: Some(depths) })
}

pub fn sprite(name: &str) -> Result<Sprite> {
    let Traced { width, height, centre: [x, y], palette, indices, .. } = picture(name)?;
    let pixels = Surface::from_pixels(
        width,
        height,
        indices.into_iter().map(|index| (index != CLEAR).then_some(index)).collect(),
    )?;
    Ok(Sprite { pixels, table: palette, hot_spot: Point::new(x, y) })
}

/// A dark plate with a brass rule, to be lettered on. Its hot spot is its middle.
pub fn plate(width: usize, height: usize) -> Sprite {
    let index = |x: usize, y: usize| match x.min(y).min(width - 1 - x).min(height - 1 - y) {
        2 => 16,
        _ => (15 - 16 * y / height) as u8,
    };
    let table =
        array::from_fn(
            |index| if index == 16 { 0xb8_8c40 } else { 0x10_0c0c + 0x02_0101 * (index as u32 % 16) },
        );
    let hot_spot = Point::new(width as i32 / 2, height as i32 / 2);
    Sprite { pixels: Surface::from_fn(width, height, |x, y| Some(index(x, y))), table, hot_spot }
}
