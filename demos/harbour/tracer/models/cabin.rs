//! The captain's cabin. The door is at -x, and the stern windows at +x.

use super::*;
use crate::finish::scatter;
use crate::solids::Model;
use crate::vector::{UP, v};

const DOOR: f32 = -1.7;
const STERN: f32 = 5.2;
const SIDE: f32 = 2.2;
const CEILING: f32 = 2.4;

fn shell(model: &mut Model) {
    let walls = Planks(0x98683c);
    model.between(v(DOOR, -SIDE, -0.2), v(STERN, SIDE, 0.0), Planks(0xa07c54));
    model.between(v(DOOR, -SIDE, CEILING), v(STERN + 0.1, SIDE, 2.6), Planks(0x846040));
    model.between(v(DOOR - 0.2, -SIDE, 0.0), v(DOOR, SIDE, CEILING), walls);
    model.between(v(STERN, -SIDE, -0.2), v(STERN + 0.1, SIDE, 0.9), Boards(0x285058));
    model.between(v(STERN, -SIDE, 2.15), v(STERN + 0.1, SIDE, CEILING), walls);
    model.block(v(STERN, 0.0, 0.9), v(0.2, SIDE, 0.04), OAK);
    for bar in 0..=12 {
        model.block(
            v(STERN, -SIDE + SIDE * bar as f32 / 6.0, 1.5),
            v(0.03, if bar % 3 == 0 { 0.09 } else { 0.014 }, 0.7),
            TIMBER,
        );
    }
    [1.3, 1.72]
        .into_iter()
        .for_each(|height| model.block(v(STERN, 0.0, height), v(0.02, SIDE, 0.014), TIMBER));
    for side in [-1.0, 1.0] {
        model.between(v(DOOR, side * SIDE, -0.2), v(STERN + 0.1, side * (SIDE + 0.2), 2.6), walls);
        model.between(v(DOOR, side * (SIDE - 0.03), 0.0), v(STERN, side * SIDE, 0.9), Boards(0x285058));
        model.beam(v(DOOR, side * SIDE, 0.9), v(STERN, side * SIDE, 0.9), [0.14, 0.06], OAK);
        for x in [-1.1, 1.15, 3.4] {
            model.block(v(x, side * SIDE, 1.2), v(0.09, 0.14, 1.2), TIMBER);
            model.beam(v(x, side * SIDE, 1.75), v(x, side * (SIDE - 0.6), CEILING), [0.14, 0.14], TIMBER);
            model.block(v(x, side * SIDE / 2.0, CEILING), v(0.09, SIDE / 2.0, 0.14), TIMBER);
        }
    }
    model.block(v(DOOR, 0.0, 1.0), v(0.05, 0.6, 1.06), TIMBER);
    model.block(v(DOOR, 0.0, 0.98), v(0.07, 0.48, 0.98), Boards(0x285058));
    model.ball(v(DOOR + 0.11, 0.34, 1.0), 0.045, BRASS);
}

fn furniture(model: &mut Model) {
    model.block(v(1.8, 0.0, 0.0), v(1.6, 1.0, 0.012), Rug(0x8c2828));
    model.block(v(3.95, 0.0, 0.72), v(0.5, 1.05, 0.035), Boards(0x9c6030));
    for (x, y) in [(3.55, -0.9), (3.55, 0.9), (4.35, -0.9), (4.35, 0.9)] {
        model.turned(v(x, y, 0.0), &[(0.0, 0.03), (0.45, 0.07), (0.7, 0.04)], TIMBER);
    }
    model.bottle(v(3.9, 0.8, 0.755), 0x2c7838);
    model.slab(v(3.75, -0.75, 0.76), [v(0.18, 0.05, 0.0), v(-0.05, 0.2, 0.0), UP * 0.004], Wood(0xe8d8a8));
    model.turned(v(4.15, -0.8, 0.755), &[(0.0, 0.07), (0.03, 0.015), (0.14, 0.03)], BRASS);
    model.rod(v(4.15, -0.8, 0.89), v(4.15, -0.8, 1.04), 0.016, Plain(0xf0e8d0));
    model.egg(v(4.15, -0.8, 1.07), v(0.012, 0.012, 0.03), Glowing(0xffe090));
    for shelf in 0..3 {
        let height = 0.95 + 0.4 * shelf as f32;
        model.block(v(2.28, SIDE, height), v(1.0, 0.3, 0.02), OAK);
        for book in (0..20).filter(|&book| scatter(book, shelf) > 0.18) {
            let (tall, colour) = (
                0.11 + 0.05 * scatter(shelf, book),
                [0x8c2c24, 0x30543c, 0xa88448, 0x2c3c64][(scatter(book, shelf + 7) * 4.0) as usize],
            );
            model.block(
                v(1.4 + 0.09 * book as f32, SIDE - 0.14, height + 0.02 + tall),
                v(0.04, 0.1, tall),
                Wood(colour),
            );
        }
    }
    // A bunk, with a chart above it.
    model.block(v(2.28, -1.8, 0.25), v(1.0, 0.4, 0.25), Planks(0x6c4828));
    model.egg(v(2.1, -1.8, 0.5), v(0.85, 0.4, 0.14), Wood(0x8c2828));
    model.egg(v(3.0, -1.8, 0.58), v(0.22, 0.3, 0.1), Plain(0xe0d8c0));
    for x in [0.0, 2.28] {
        model.block(v(x, -SIDE, 1.55), v(0.62, 0.03, 0.42), BRASS);
        model.block(v(x, -SIDE, 1.55), v(0.57, 0.04, 0.37), Wood(0xd8c898));
        for isle in 0..9 {
            let [across, up, size] = [1, 2, 3].map(|salt| scatter(isle, salt + x as i32) - 0.5);
            model.egg(
                v(x + 0.8 * across, 0.04 - SIDE, 1.55 + 0.5 * up),
                v(0.1 + 0.1 * size, 0.004, 0.06),
                Plain(0x788850),
            );
        }
    }
    model.cannon(v(0.1, 1.25, 0.0), 90.0);
    model.block(v(0.1, SIDE, 0.55), v(0.3, 0.06, 0.28), Planks(0x8c3024));
    model.barrel(v(-1.2, -1.5, 0.0));
    model.packing_case(v(-1.2, 1.5, 0.0), 0.38, 6.0);
    for (x, y) in [(-0.5, -1.0), (2.9, 1.0)] {
        model.rod(v(x, y, 2.1), v(x, y, CEILING), 0.008, IRON);
        model.lantern(v(x, y, 1.92), 4.2);
    }
}

pub fn model() -> Model {
    let mut model = Model::default();
    shell(&mut model);
    furniture(&mut model);
    model
}
