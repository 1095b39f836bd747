//! Pictures of a world.

use crate::light::World;
use crate::plan::{Eye, TILES};
use crate::vector::{Vector, towards, v};

const TILE: i32 = 256;

#[derive(Clone, Copy)]
pub enum Lens {
    /// With its focal length.
    Perspective(f32),
    /// With its pixels to a metre. The eye is the point that is aimed at.
    Parallel(f32),
    Sphere,
}

#[derive(Clone, Copy)]
pub struct Camera {
    pub eye: Eye,
    pub lens: Lens,
    /// Left, top, right and bottom, from the pixel that is aimed at.
    pub window: [i32; 4],
    /// Takes more samples at edges.
    pub smooths: bool,
}

pub struct Exposure {
    /// `None` where a sprite is clear.
    pub colours: Vec<Option<[u8; 3]>>,
    pub distances: Vec<Option<f32>>,
}

/// Highlights roll off instead of clipping.
fn developed(colour: Vector) -> Vector {
    colour.map(|level| {
        let level = level.max(0.0) * 1.25;
        (level * (1.0 + level / 9.0) / (1.0 + level * 0.9)).min(1.0).sqrt() * 255.0
    })
}

impl Camera {
    /// 640x480 and 90° across. A picture in motion has half as many pixels each way.
    pub fn screen(eye: Eye, moving: bool) -> Self {
        let half = if moving { 160 } else { 320 };
        let window = [-half, -half * 3 / 4, half, half * 3 / 4];
        Self { eye, lens: Lens::Perspective(half as f32), window, smooths: !moving }
    }

    pub fn tile(eye: Eye, column: usize, row: usize) -> Self {
        let (left, top) = (column as i32 * TILE, row as i32 * TILE);
        Self { eye, lens: Lens::Sphere, window: [left, top, left + TILE, top + TILE], smooths: true }
    }

    pub fn expose(&self, world: &World) -> Exposure {
        let Eye { at: [x, y, z], heading, pitch } = self.eye;
        let (at, forward, right) = (v(x, y, z), towards(heading, pitch), towards(heading - 90.0, 0.0));
        let (down, degrees) = (forward.cross(right), 360.0 / (TILES[0] as i32 * TILE) as f32);
        let [left, top, end, bottom] = self.window;
        let (width, height) = ((end - left) as usize, (bottom - top) as usize);
        // Samples fall on quarters of a pixel, so a sphere's sines can be looked up.
        let quarters = |first: i32, count: usize| {
            (0..4 * count).map(move |step| (first as f32 + step as f32 / 4.0) * degrees)
        };
        let headings: Vec<_> =
            quarters(left, width).map(|longitude| towards(180.0 - longitude, 0.0)).collect();
        let pitches: Vec<_> = quarters(top, height).map(|latitude| towards(0.0, 90.0 - latitude)).collect();
        let sample = |index: usize, [across, below]: [usize; 2]| {
            let (column, row) = (4 * (index % width) + across, 4 * (index / width) + below);
            let offset = right * (left as f32 + column as f32 / 4.0) + down * (top as f32 + row as f32 / 4.0);
            match self.lens {
                Lens::Perspective(focal) => world.look(at, (forward * focal + offset).unit(), 1.0 / focal),
                Lens::Parallel(scale) => {
                    world.look(at + offset * (1.0 / scale) - forward * 4.0, forward, 0.25 / scale)
                }
                Lens::Sphere => {
                    let (level, slope) = (headings[column], pitches[row]);
                    world.look(at, v(level.x * slope.x, level.y * slope.x, slope.z), degrees.to_radians())
                }
            }
        };
        let samples: Vec<_> = (0..width * height).map(|index| sample(index, [2, 2])).collect();
        let is_sprite = matches!(self.lens, Lens::Parallel(_));
        let colours = samples.iter().enumerate().map(|(index, own)| {
            let shows = |distance: Option<f32>| distance.is_some() || !is_sprite;
            let neighbours = [index.wrapping_sub(width), index.wrapping_sub(1), index + 1, index + width];
            let (mut sum, mut count) = (developed(own.colour), 1.0);
            if self.smooths
                && neighbours
                    .iter()
                    .any(|&other| samples.get(other).is_some_and(|other| other.patch != own.patch))
            {
                for extra in [[0, 1], [3, 0], [3, 3]]
                    .map(|place| sample(index, place))
                    .iter()
                    .filter(|extra| shows(extra.distance))
                {
                    (sum, count) = (sum + developed(extra.colour), count + 1.0);
                }
            }
            shows(own.distance).then(|| sum.parts().map(|level| (level / count) as u8))
        });
        let distances = samples.iter().filter(|_| !is_sprite).map(|sample| sample.distance).collect();
        Exposure { colours: colours.collect(), distances }
    }
}
