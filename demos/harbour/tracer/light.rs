//! The colour of a ray: an evening sun, the sky, the sea and lamps.

use crate::finish::{Finish, clouds, noise};
use crate::solids::Model;
use crate::tree::Tree;
use crate::vector::{UP, Vector, hex, ramp, sharpen, v};

pub const SEA_LEVEL: f32 = -1.1;
const SUNLIGHT: Vector = v(2.9, 1.75, 0.85);
const LAMP_REACH: f32 = 6.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    Outdoors,
    /// Little daylight, and lamps cast shadows.
    Indoors,
    /// No sky and no sea, for a sprite.
    Alone,
}

pub struct World {
    tree: Tree,
    lamps: Vec<(Vector, Vector)>,
    sun: Vector,
    setting: Setting,
}

#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub colour: Vector,
    /// `None` for the sky.
    pub distance: Option<f32>,
    /// Differs between neighbours where there is an edge to smooth.
    pub patch: usize,
}

impl World {
    pub fn new(model: Model, sun: Vector, setting: Setting) -> Self {
        Self { tree: Tree::new(model.solids), lamps: model.lamps, sun, setting }
    }

    fn clear_sky(&self, along: Vector) -> Vector {
        let (sunward, height) = (along.dot(self.sun), along.z.max(0.0));
        let horizon = hex(0xc890a0).mix(hex(0xffb060) * 1.4, ramp(-0.4, 1.0, sunward));
        let low = horizon.mix(hex(0x8c88b4), ramp(-0.08, 0.42, height));
        low.mix(hex(0x34508c), ramp(0.15, 0.85, height)) + v(1.2, 0.65, 0.2) * sharpen(sunward, 6)
    }

    fn sky(&self, along: Vector) -> Vector {
        let (sunward, scale) = (along.dot(self.sun), 1.0 / (along.z.abs() + 0.14));
        let (x, y) = (along.x * scale * 1.1 + 4.0, along.y * scale * 2.2);
        let cloud = clouds(x, y) + 0.16 * (clouds(x * 9.0, y * 9.0) - 0.5);
        let lit = hex(0xf0a8a0).mix(hex(0xffc880) * 1.7, ramp(0.0, 1.0, sunward));
        let colour = lit.mix(hex(0x7c6484), ramp(0.58, 0.85, cloud));
        let sky = self.clear_sky(along).mix(colour, ramp(0.5, 0.68, cloud) * ramp(0.0, 0.12, along.z) * 0.9);
        sky + v(6.0, 4.5, 2.2) * ramp(0.9991, 0.9995, sunward)
    }

    fn sea(&self, at: Vector, along: Vector, distance: f32) -> Vector {
        let wave = |x: f32, y: f32| {
            noise(x * 1.1, y * 1.9) + 0.5 * noise(x * 4.3, y * 5.1) / (1.0 + distance * 0.05)
                - 0.5
                - 0.25 / (1.0 + distance * 0.05)
        };
        let normal = (UP
            + v(wave(at.x, at.y), wave(at.y + 31.0, at.x), 0.0) * (0.13 / (1.0 + distance * 0.03)))
            .unit();
        let mirrored = along.reflected(normal);
        let mirrored = v(mirrored.x, mirrored.y, mirrored.z.abs());
        let seen = match self.tree.meet::<false>(at, mirrored, f32::MAX) {
            Some((solid, distance)) => self.surface(solid, at + mirrored * distance, mirrored, 0.2, false).0,
            None => self.clear_sky(mirrored) + v(3.0, 2.0, 0.8) * sharpen(mirrored.dot(self.sun), 8),
        };
        hex(0x12444c).mix(seen, 0.07 + 0.6 * sharpen(1.0 + along.dot(normal), 2))
    }

    /// Also says whether the sun reaches it.
    fn surface(&self, solid: usize, at: Vector, along: Vector, blur: f32, shadows: bool) -> (Vector, bool) {
        let solid = &self.tree.solids[solid];
        let true_normal = solid.normal(at);
        let (colour, normal) = solid.finish.at(at, true_normal, blur / along.dot(true_normal).abs().max(0.3));
        let start = at + true_normal * (0.002 + blur * 0.3);
        let reaches = |way: Vector, limit| !shadows || self.tree.meet::<true>(start, way, limit).is_none();
        let sunlit = true_normal.dot(self.sun) > 0.0 && reaches(self.sun, f32::MAX);
        let ambient = v(0.3, 0.2, 0.16).mix(v(0.36, 0.4, 0.58), 0.5 + 0.5 * normal.z)
            + v(0.2, 0.1, 0.04) * normal.dot(self.sun);
        // Walls darken towards the ground, which hides half of their sky.
        let open = 1.0 - 0.45 * ramp(0.7, 0.0, at.z) * (1.0 - normal.z.abs());
        let mut light = ambient * if self.setting == Setting::Indoors { 0.33 } else { open };
        if sunlit {
            light = light + SUNLIGHT * normal.dot(self.sun).max(0.0);
        }
        for &(place, glow) in &self.lamps {
            let (way, square) = (place - at, (place - at).dot(place - at));
            if square < LAMP_REACH * LAMP_REACH && normal.dot(way) > 0.0 {
                let (distance, way) = (square.sqrt(), way.unit());
                if self.setting != Setting::Indoors || reaches(way, distance - 0.3) {
                    light =
                        light + glow * (normal.dot(way) * ramp(LAMP_REACH, 2.0, distance) / (0.6 + square));
                }
            }
        }
        let colour = match solid.finish {
            Finish::Glowing(_) => colour * (1.2 + 1.2 * noise((at.x + at.y) * 3.0, at.z * 3.0)),
            Finish::Canvas(_) => colour * (light + SUNLIGHT * (0.4 * (-normal.dot(self.sun)).max(0.0))),
            Finish::Shiny(_) => {
                let mirrored = along.reflected(normal);
                let glint = if sunlit { sharpen(mirrored.dot(self.sun), 4) } else { 0.0 };
                colour * (light * 0.7 + self.clear_sky(mirrored) * 0.6) + SUNLIGHT * (glint * 0.6)
            }
            _ => colour * light,
        };
        (colour, sunlit)
    }

    /// `spread` is a pixel's size for each metre of distance.
    pub fn look(&self, from: Vector, along: Vector, spread: f32) -> Sample {
        let to_sea = Some((SEA_LEVEL - from.z) / along.z)
            .filter(|_| along.z < -1e-3 && self.setting != Setting::Alone);
        let (colour, distance, patch) =
            match (self.tree.meet::<false>(from, along, to_sea.unwrap_or(f32::MAX)), to_sea) {
                (Some((solid, distance)), _) => {
                    let (colour, sunlit) =
                        self.surface(solid, from + along * distance, along, spread * distance, true);
                    (colour, distance, 2 + 2 * solid + usize::from(sunlit))
                }
                (None, Some(distance)) => (self.sea(from + along * distance, along, distance), distance, 1),
                (None, None) if self.setting == Setting::Alone => return Sample::default(),
                (None, None) => return Sample { colour: self.sky(along), ..Sample::default() },
            };
        let haze = distance * distance / (distance * distance + 200.0 * distance + 15_000.0);
        Sample {
            colour: colour.mix(self.clear_sky(v(along.x, along.y, 0.1)), haze),
            distance: Some(distance),
            patch,
        }
    }
}
