//! Saltmarrow: the quay, the pier and the bay.

use super::*;
use crate::finish::scatter;
use crate::solids::Model;
use crate::vector::{UP, Vector, towards, v};

fn quay(model: &mut Model) {
    model.between(v(-34.0, -16.0, -2.0), v(34.0, 2.3, 0.0), Cobbles(0xb0a494));
    model.between(v(-34.0, 2.3, -2.0), v(34.0, 3.0, 0.03), STONE);
    for x in [-13.0, -9.0, -5.0, -0.6, 5.4, 11.5] {
        model.turned(v(x, 2.55, 0.0), &[(0.0, 0.2), (0.45, 0.13), (0.52, 0.21), (0.6, 0.16)], IRON);
    }
    model.rope(v(5.4, 2.55, 0.4), v(6.2, 3.6, 0.9), 0.2, 0.025, ROPE);
    for x in [0.6, -11.0, 13.0] {
        model.turned(v(x, 2.4, 0.0), &[(0.0, 0.12), (0.6, 0.06), (2.7, 0.035)], IRON);
        model.lantern(v(x, 2.4, 2.82), 2.0);
    }
    for (x, y) in [(-1.5, -6.2), (-0.7, -6.6), (6.6, -5.6), (7.4, -5.9), (7.1, 0.9), (-7.6, 1.5), (-8.3, 1.1)]
    {
        model.barrel(v(x, y, 0.0));
    }
    for (x, y, z, reach, heading) in [
        (8.4, 0.6, 0.0, 0.55, 10.0),
        (9.6, 0.2, 0.0, 0.5, -14.0),
        (8.9, 0.4, 1.1, 0.4, 35.0),
        (-10.6, -2.8, 0.0, 0.5, 20.0),
        (4.4, -6.0, 0.0, 0.45, 5.0),
    ] {
        model.packing_case(v(x, y, z), reach, heading);
    }
    for (x, y, z) in [(7.6, -0.3, 0.18), (8.3, -0.6, 0.18), (7.95, -0.4, 0.48)] {
        model.egg(v(x, y, z), v(0.42, 0.3, 0.2), Wood(0xb8a478));
    }
    model.coil(v(-0.1, 1.6, 0.0));
    model.cannon(v(-3.0, 1.7, 0.0), 105.0);
    // A spyglass on a tripod.
    let pivot = v(4.7, 1.6, 1.3);
    [0.0, 120.0, 240.0]
        .into_iter()
        .for_each(|leg| model.rod(pivot, pivot + towards(leg, 0.0) * 0.4 - UP * 1.3, 0.02, TIMBER));
    model.cone(pivot - towards(110.0, 8.0) * 0.35, pivot + towards(110.0, 8.0) * 0.45, [0.03, 0.065], BRASS);
    // A fort closes the quay at one end, and a wall at the other.
    model.turned(v(27.0, 0.0, -2.0), &[(0.0, 4.6), (9.5, 3.9), (10.0, 4.4), (10.8, 4.4)], STONE);
    (0..12).for_each(|merlon| {
        model.block(v(27.0, 0.0, 9.1) + towards(30.0 * merlon as f32, 0.0) * 3.9, v(0.45, 0.45, 0.45), STONE)
    });
    model.between(v(24.0, -16.0, 0.0), v(26.0, -2.0, 5.0), STONE);
    model.between(v(-29.0, -16.0, 0.0), v(-28.0, 1.0, 2.5), STONE);
}

fn pier(model: &mut Model) {
    model.between(v(1.2, 3.0, -0.14), v(4.2, 16.0, 0.0), Planks(0xac9070));
    for (x, index) in [1.25, 4.15].into_iter().flat_map(|x| (0..6).map(move |index| (x, index))) {
        let foot = v(x, 3.4 + 2.4 * index as f32, 0.0);
        let top = foot + UP * (0.8 + 0.15 * scatter(index, x as i32));
        model.cone(foot - UP * 1.5, top, [0.15, 0.12], Wood(0x7c6448));
        model.rod(foot + UP * 0.55, foot + UP * 0.68, 0.145, ROPE);
        if index < 5 && (x < 2.0 || index != 2) {
            model.rope(foot + UP * 0.62, foot + v(0.0, 2.4, 0.62), 0.22, 0.022, ROPE);
        }
    }
    // The derrick that the chain hangs from.
    let (post, tip) = (v(3.8, 11.5, 0.0), v(4.4, 10.2, 3.95));
    model.block(post + UP * 2.1, v(0.11, 0.11, 2.1), TIMBER);
    model.beam(post + UP * 3.95, (post + UP * 3.95).mix(tip, 1.15), [0.14, 0.16], TIMBER);
    model.beam(post + UP * 2.8, (post + UP * 3.95).mix(tip, 0.7), [0.1, 0.1], TIMBER);
    model.lantern(post + v(-0.25, -0.1, 2.2), 1.5);
    model.barrel(v(1.85, 12.4, 0.0));
    model.packing_case(v(2.1, 14.4, 0.0), 0.42, 12.0);
    model.coil(v(3.4, 7.0, 0.0));
}

fn palm(model: &mut Model, foot: Vector, height: f32) {
    let trunk = |part: f32| foot + v(0.9 * part * part, 0.5 * part * part, height * part);
    model.cord(7, 0.16, Wood(0x7c6448), trunk);
    for frond in 0..11 {
        let (out, lift) = (towards(33.0 * frond as f32, 0.0), 1.2 + 1.8 * scatter(frond, foot.x as i32));
        let spine = |part: f32| trunk(1.0) + out * (2.6 * part) + UP * (lift * part - 2.8 * part * part);
        for (piece, width) in [0.2, 0.42, 0.44, 0.32, 0.14].into_iter().enumerate() {
            model.beam(
                spine(piece as f32 / 5.0),
                spine(piece as f32 / 5.0 + 0.21),
                [width, 0.03],
                Canvas(0x4c7430),
            );
        }
    }
}

fn bay(model: &mut Model) {
    let light = v(-22.0, 56.0, 2.0);
    let ring = |band: usize| (2.3 * band as f32, 2.3 - 0.13 * band as f32);
    for band in 0..7 {
        model.turned(light, &[ring(band), ring(band + 1)], Plain([0xfff8e8, 0xe03020][band % 2]));
    }
    model.turned(light, &[(16.1, 1.5), (16.5, 2.1)], TAR);
    model.turned(light, &[(16.5, 1.1), (18.2, 1.1)], Glowing(0xfff0b0));
    model.turned(light, &[(18.2, 1.7), (19.8, 0.1)], TAR);
    for rock in 0..22 {
        let [x, y, size] = [1, 2, 3].map(|salt| scatter(rock, salt));
        let at = v(light.x - 22.0 * x * x + 4.0, light.y + 9.0 * y - 5.0, -1.5);
        model.egg(at, v(3.0, 3.0, 3.2 - 2.0 * x) * (0.6 + 0.8 * size), Rock(0x6c6058));
    }
    for hill in 0..26 {
        let [far, size] = [5, 6].map(|salt| scatter(hill, salt));
        let at = towards(172.0 + 8.6 * hill as f32, 0.0) * (110.0 + 70.0 * far) - UP * 3.0;
        model.egg(
            at,
            v(30.0, 30.0, 12.0 + 30.0 * size * (1.0 - (hill as f32 / 13.0 - 1.0).abs() * 0.7)),
            Rock(0x70685c),
        );
    }
    model.egg(v(30.0, 330.0, -4.0), v(70.0, 30.0, 22.0), Rock(0x70685c));
    model.egg(v(80.0, 320.0, -4.0), v(45.0, 30.0, 13.0), Rock(0x70685c));
    for (x, y, height) in
        [(-13.5, -3.6, 6.5), (-19.0, -1.0, 7.5), (-24.0, -3.0, 6.0), (12.6, -3.4, 7.0), (19.0, -1.0, 6.0)]
    {
        palm(model, v(x, y, 0.0), height);
    }
    for (x, y) in [(-17.0, 17.0), (-4.0, 33.0)] {
        model.turned(v(x, y, -1.2), &[(0.0, 0.42), (0.35, 0.42), (1.1, 0.06)], Striped(0xc05028));
    }
}

pub fn model() -> Model {
    let mut model = Model::default();
    for add in [quay, pier, bay, town::add, ship::add] {
        add(&mut model);
    }
    model
}
