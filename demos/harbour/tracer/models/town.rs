//! The houses along the quay, which all face the sea at +y.

use super::*;
use crate::finish::scatter;
use crate::solids::Model;
use crate::vector::{UP, Vector, v};

const FRONT: f32 = -7.0;
const STOREY: f32 = 2.8;

fn window(model: &mut Model, at: Vector, lit: bool, shutters: u32) {
    model.block(at, v(0.46, 0.05, 0.6), TIMBER);
    model.block(at, v(0.38, 0.06, 0.52), if lit { Glowing(0xf0a040) } else { Shiny(0x384458) });
    model.block(at, v(0.02, 0.08, 0.52), TIMBER);
    model.block(at - UP * 0.62, v(0.55, 0.14, 0.04), OAK);
    for side in [-1.0, 1.0] {
        model.block(at + UP * (0.18 * side), v(0.38, 0.08, 0.016), TIMBER);
        model.block(at + v(0.67 * side, 0.0, 0.0), v(0.2, 0.07, 0.58), Boards(shutters));
    }
}

fn house(
    model: &mut Model,
    [left, right]: [f32; 2],
    front: f32,
    storeys: usize,
    [walls, shutters]: [u32; 2],
) {
    let (middle, half, eaves) = ((left + right) / 2.0, (right - left) / 2.0, STOREY * storeys as f32);
    let (rise, lot) = (half * 0.8, scatter(left as i32, 4));
    model.between(v(left, front - 7.0, 0.0), v(right, front, eaves), Plaster(walls));
    model.between(v(left, front - 7.0, 0.0), v(right, front + 0.04, 0.72), STONE);
    // A diamond whose lower half is inside the house makes the gable.
    let gable = [v(half, 0.0, rise) * 0.5, v(-half, 0.0, rise) * 0.5, v(0.0, 3.49, 0.0)];
    model.slab(v(middle, front - 3.5, eaves), gable, Boards(0x84603c));
    model.block(
        v(middle, front, eaves + rise * 0.38),
        v(0.28, 0.03, 0.34),
        if lot > 0.5 { Glowing(0xd88830) } else { TAR },
    );
    for side in [-1.0, 1.0] {
        let (slope, roof) =
            (v(half * side, 0.0, -rise), Shingles(if lot > 0.4 { 0xa84c30 } else { 0x646878 }));
        model.slab(
            v(middle, front - 3.4, eaves + rise + 0.1) + slope * 0.55,
            [slope * 0.55, v(0.0, 3.95, 0.0), UP * 0.1],
            roof,
        );
        model.block(v(middle + (half - 0.1) * side, front, eaves / 2.0), v(0.12, 0.08, eaves / 2.0), TIMBER);
    }
    model.block(
        v(middle + half * 0.5, front - 2.0, eaves + rise * 0.8),
        v(0.35, 0.35, 1.0),
        Masonry(0x9c6448),
    );
    let bays = (half / 1.05) as usize;
    for (storey, bay) in (0..storeys).flat_map(|storey| (0..bays).map(move |bay| (storey, bay))) {
        let foot = v(left + 2.0 * half * (bay as f32 + 0.5) / bays as f32, front, STOREY * storey as f32);
        if (storey, bay) == (0, 0) {
            model.block(foot + UP * 1.1, v(0.62, 0.08, 1.12), TIMBER);
            model.block(foot + UP * 1.05, v(0.5, 0.1, 1.05), Boards(shutters));
            model.ball(foot + v(0.36, 0.13, 1.05), 0.045, BRASS);
        } else {
            window(
                model,
                foot + UP * 1.65,
                storey == 0 || scatter(foot.x as i32, storey as i32) > 0.55,
                shutters,
            );
        }
        if bay == 0 {
            model.block(v(middle, front, foot.z + STOREY), v(half, 0.1, 0.1), TIMBER);
        }
    }
}

fn porch(model: &mut Model) {
    let (left, right, edge, paint) = (-9.8, -2.6, -4.4, Wood(0xd8ccb0));
    model.between(v(left, FRONT, 0.0), v(right, edge + 0.15, 0.18), Planks(0x94704c));
    model.slab(v(-6.2, -5.55, 3.15), [v(3.9, 0.0, 0.0), v(0.0, 1.5, -0.42), UP * 0.06], Shingles(0xa84c30));
    model.beam(v(left, edge, 2.68), v(right, edge, 2.68), [0.14, 0.18], TIMBER);
    for x in [left, -7.4, right] {
        model.block(v(x, edge, 1.4), v(0.08, 0.08, 1.3), TIMBER);
        for reach in [-0.55, 0.55].into_iter().filter(|reach| (left..right).contains(&(x + reach))) {
            model.beam(v(x, edge, 2.1), v(x + reach, edge, 2.65), [0.07, 0.07], TIMBER);
        }
    }
    for (from, to, count) in
        [(v(-7.4, edge, 0.0), v(right, edge, 0.0), 20), (v(right, edge, 0.0), v(right, FRONT, 0.0), 11)]
    {
        model.beam(from + UP * 1.08, to + UP * 1.08, [0.13, 0.08], paint);
        model.beam(from + UP * 0.3, to + UP * 0.3, [0.08, 0.06], paint);
        for foot in (1..count).map(|index| from.mix(to, index as f32 / count as f32)) {
            model.turned(foot, &[(0.3, 0.025), (0.52, 0.045), (1.06, 0.022)], paint);
        }
    }
    for x in [-4.0, -8.4] {
        model.rod(v(x, -4.9, 2.4), v(x, -4.9, 2.95), 0.008, IRON);
        model.lantern(v(x, -4.9, 2.25), 3.0);
    }
    model.barrel(v(-3.9, -5.3, 0.18));
    // The sign: an anchor on a board.
    let sign = v(-2.0, edge, 2.15);
    model.beam(v(right, edge, 2.62), v(-1.5, edge, 2.62), [0.05, 0.05], IRON);
    model.block(sign, v(0.36, 0.03, 0.36), Planks(0x28585c));
    [-0.28, 0.28]
        .into_iter()
        .for_each(|x| model.rod(sign + v(x, 0.0, 0.3), sign + v(x, 0.0, 0.47), 0.01, IRON));
    model.block(sign, v(0.02, 0.045, 0.25), BRASS);
    model.block(sign + UP * 0.15, v(0.12, 0.045, 0.018), BRASS);
    model.rope(sign + v(-0.22, 0.03, -0.06), sign + v(0.22, 0.03, -0.06), 0.19, 0.022, BRASS);
}

pub fn add(model: &mut Model) {
    house(model, [-9.8, -2.6], FRONT, 2, [0xe0c898, 0x30686c]);
    porch(model);
    house(model, [-2.2, 2.6], -7.8, 3, [0xc88468, 0x405838]);
    house(model, [2.8, 9.2], -7.0, 2, [0xd8d4c0, 0x34507c]);
    house(model, [10.2, 15.0], -6.2, 3, [0xd8b060, 0x7c3428]);
    house(model, [15.2, 21.8], -5.0, 2, [0x98b0a8, 0x604028]);
    house(model, [-15.2, -10.4], -7.6, 3, [0xa0b0c0, 0x7c3428]);
    house(model, [-22.0, -15.4], -6.4, 2, [0xd8a888, 0x405838]);
}
