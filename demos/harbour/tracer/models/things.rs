//! Small things, for the sets and as props.

use super::*;
use crate::finish::scatter;
use crate::solids::Model;
use crate::vector::{UP, Vector, towards, v};

impl Model {
    pub fn barrel(&mut self, foot: Vector) {
        self.turned(foot, &[(0.0, 0.29), (0.28, 0.36), (0.62, 0.36), (0.9, 0.29)], OAK);
        for (height, radius) in [(0.06, 0.32), (0.27, 0.37), (0.59, 0.37), (0.8, 0.325)] {
            self.rod(foot + UP * height, foot + UP * (height + 0.045), radius, IRON);
        }
    }

    pub fn packing_case(&mut self, foot: Vector, reach: f32, heading: f32) {
        let (centre, [a, b, c]) = (
            foot + UP * reach,
            [towards(heading, 0.0), towards(heading + 90.0, 0.0), UP].map(|axis| axis * reach),
        );
        self.slab(centre, [a, b, c], Planks(0xb08c58));
        for (along, p, q) in [(a, b, c), (b, c, a), (c, a, b)] {
            for corner in [p + q, p - q, q - p, (p + q) * -1.0] {
                self.slab(centre + corner * 0.92, [along * 1.03, p * 0.12, q * 0.12], OAK);
            }
        }
    }

    pub fn lantern(&mut self, at: Vector, strength: f32) {
        self.block(at, v(0.07, 0.07, 0.11), Glowing(0xffc868));
        self.turned(at, &[(0.11, 0.14), (0.22, 0.02)], IRON);
        self.block(at - UP * 0.12, v(0.09, 0.09, 0.015), IRON);
        for [x, y] in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
            self.block(at + v(x, y, 0.0) * 0.07, v(0.01, 0.01, 0.11), IRON);
        }
        self.lamps.push((at, v(1.0, 0.58, 0.22) * strength));
    }

    pub fn rope(&mut self, from: Vector, to: Vector, sag: f32, radius: f32, finish: Finish) {
        self.cord(6, radius, finish, |part| from.mix(to, part) - UP * (4.0 * sag * part * (1.0 - part)));
    }

    /// Reaches each way along two axes.
    pub fn ring(&mut self, centre: Vector, [a, b]: [Vector; 2], radius: f32, finish: Finish) {
        self.cord(12, radius, finish, |part| {
            let way = towards(360.0 * part, 0.0);
            centre + a * way.x + b * way.y
        });
    }

    pub fn coil(&mut self, foot: Vector) {
        for (height, radius) in [(0.03, 0.3), (0.03, 0.23), (0.08, 0.27), (0.13, 0.25)] {
            self.ring(foot + UP * height, [v(radius, 0.0, 0.0), v(0.0, radius, 0.0)], 0.03, ROPE);
        }
    }

    pub fn bottle(&mut self, foot: Vector, colour: u32) {
        self.turned(foot, &[(0.0, 0.045), (0.17, 0.048), (0.22, 0.016), (0.3, 0.016)], Shiny(colour));
        self.rod(foot + UP * 0.3, foot + UP * 0.32, 0.012, OAK);
    }

    pub fn cannon(&mut self, foot: Vector, heading: f32) {
        let (aim, side) = (towards(heading, 5.0), towards(heading + 90.0, 0.0));
        self.slab(foot + UP * 0.24, [towards(heading, 0.0) * 0.42, side * 0.2, UP * 0.13], Wood(0x8c3424));
        self.limb(foot + UP * 0.47 - aim * 0.35, foot + UP * 0.47 + aim * 0.8, [0.14, 0.08], IRON);
        self.rod(foot + UP * 0.47 + aim * 0.8, foot + UP * 0.47 + aim * 0.9, 0.105, IRON);
        for axle in [-0.28, 0.28].map(|along| foot + towards(heading, 0.0) * along + UP * 0.13) {
            self.rod(axle - side * 0.27, axle + side * 0.27, 0.13, TIMBER);
        }
    }
}

/// With its lid open by so many degrees.
pub fn chest(opened: f32) -> Model {
    let (mut model, wood) = (Model::default(), Planks(0x482820));
    model.between(v(-0.24, -0.42, 0.0), v(0.24, 0.42, 0.36), wood);
    model.between(v(-0.25, -0.43, 0.32), v(0.25, 0.43, 0.355), BRASS);
    model.block(v(0.25, 0.0, 0.27), v(0.015, 0.05, 0.06), BRASS);
    let (hinge, out, up) = (v(-0.24, 0.0, 0.36), towards(0.0, opened), towards(0.0, opened + 90.0));
    let arch = |step: usize| towards(30.0 * step as f32, 0.0);
    let arch = |step: usize| hinge + out * (0.24 + 0.24 * arch(step).x) + up * (0.16 * arch(step).y);
    for (from, to) in (0..6).map(|step| (arch(step), arch(step + 1))) {
        let (middle, half) = (from.mix(to, 0.5), (to - from) * 0.52);
        let thick = half.cross(v(0.0, 1.0, 0.0)).unit();
        model.slab(middle, [half, v(0.0, 0.42, 0.0), thick * 0.012], Wood(0x482820));
        for y in [-0.39, -0.18, 0.18, 0.39] {
            model.slab(middle + v(0.0, y, 0.0), [half, v(0.0, 0.028, 0.0), thick * 0.02], BRASS);
        }
    }
    for y in [-0.39, -0.18, 0.18, 0.39] {
        model.block(v(0.0, y, 0.17), v(0.25, 0.028, 0.17), BRASS);
    }
    for coin in 0..160 {
        let (x, y) = (scatter(coin, 1) - 0.5, scatter(coin, 2) - 0.5);
        let at = v(x * 0.38, y * 0.76, 0.37 + 0.07 * scatter(coin, 3) * (1.0 - 4.0 * x * x));
        model.egg(at, v(0.03, 0.03, 0.012), [Shiny(0xffd040), Glowing(0xd89820)][coin as usize % 2]);
    }
    model.rod(v(0.08, -0.22, 0.45), v(0.0, 0.22, 0.46), 0.032, Plain(0xf0e4c0));
    model.rod(v(0.044, -0.02, 0.455), v(0.036, 0.02, 0.455), 0.036, Plain(0xc02020));
    model
}

pub fn plank() -> Model {
    let mut model = Model::default();
    model.between(v(-0.04, -0.44, 0.0), v(0.0, 0.44, 2.1), Boards(0x80684c));
    for cleat in 0..7 {
        let at = v(0.01, 0.0, 0.12 + 0.31 * cleat as f32);
        model.block(at, v(0.015, 0.42, 0.028), TIMBER);
        [-0.35, 0.35].into_iter().for_each(|y| model.ball(at + v(0.012, y, 0.0), 0.014, IRON));
    }
    model
}

/// Hangs from the origin.
pub fn chain(locked: bool) -> Model {
    let (mut model, steel) = (Model::default(), Shiny(0x787880));
    for link in 0..23 {
        let width = if link % 2 == 0 { v(0.0, 0.04, 0.0) } else { v(0.04, 0.008, 0.0) };
        model.ring(UP * (-0.06 - 0.112 * link as f32), [width, UP * 0.07], 0.014, steel);
    }
    model.ring(UP * -2.69, [v(0.0, 0.11, 0.0), UP * 0.11], 0.02, steel);
    if locked {
        model.ring(v(0.03, 0.0, -2.82), [v(0.0, 0.045, 0.0), UP * 0.06], 0.012, steel);
        model.egg(v(0.04, 0.0, -2.91), v(0.04, 0.1, 0.085), BRASS);
        model.egg(v(0.078, 0.0, -2.91), v(0.006, 0.014, 0.03), TAR);
    }
    model
}

pub fn bottles() -> Model {
    let mut model = Model::default();
    for (x, y, colour) in [(0.0, -0.11, 0x2c7838), (-0.08, 0.0, 0x8c4018), (0.04, 0.1, 0x286070)] {
        model.bottle(v(x, y, 0.0), colour);
    }
    model
}

pub fn gull() -> Model {
    let (mut model, white, yellow) = (Model::default(), Plain(0xe8e8e8), Plain(0xe8a820));
    model.egg(v(0.0, 0.0, 0.17), v(0.07, 0.14, 0.075), white);
    model.limb(v(0.0, 0.08, 0.2), v(0.0, 0.12, 0.3), [0.05, 0.042], white);
    model.egg(v(0.035, -0.05, 0.185), v(0.05, 0.14, 0.05), Plain(0x8890a0));
    model.cone(v(0.03, -0.14, 0.185), v(0.02, -0.27, 0.2), [0.035, 0.004], TAR);
    model.cone(v(0.0, 0.15, 0.3), v(0.0, 0.23, 0.285), [0.016, 0.004], yellow);
    model.ball(v(0.036, 0.135, 0.312), 0.008, TAR);
    [-0.01, 0.035].into_iter().for_each(|y| model.rod(v(0.0, y, 0.0), v(0.0, y, 0.12), 0.007, yellow));
    model
}

pub fn key() -> Model {
    let mut model = Model::default();
    model.ring(v(0.0, -0.1, 0.0), [v(0.0, 0.05, 0.0), UP * 0.05], 0.015, BRASS);
    model.rod(v(0.0, -0.05, 0.0), v(0.0, 0.16, 0.0), 0.014, BRASS);
    [0.09, 0.135].into_iter().for_each(|y| model.block(v(0.0, y, -0.03), v(0.008, 0.013, 0.03), BRASS));
    model
}
