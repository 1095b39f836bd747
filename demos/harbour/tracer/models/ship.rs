//! The Magpie, moored beside the pier with her bow to the sea.

use super::*;
use crate::solids::Model;
use crate::vector::{UP, Vector, ramp, v};

const KEEL: f32 = 8.4;
const STERN: f32 = 3.6;
const FRAME: f32 = 1.2;
const FRAMES: usize = 15;
const GANGWAY: usize = 4;
const RED: Finish = Planks(0x8c3024);

/// The edge of the deck at a frame, on one side.
fn edge(frame: usize, side: f32) -> Vector {
    let along = frame as f32 / FRAMES as f32;
    let forward = ((along - 0.45) / 0.55).max(0.0);
    v(
        KEEL + side * (2.1 + 0.55 * ramp(-0.1, 0.35, along)) * (1.02 - forward * forward * forward),
        STERN + FRAME * frame as f32,
        0.0,
    )
}

fn hull(model: &mut Model) {
    for (frame, side) in (0..FRAMES).flat_map(|frame| [(frame, -1.0), (frame, 1.0)]) {
        let [from, to] = [frame, frame + 1].map(|frame| edge(frame, side));
        let (middle, half, out) =
            (from.mix(to, 0.5), (to - from) * 0.52, (to - from).cross(UP).unit() * side);
        let [low, high] = [from, to].map(|at| at + UP * (0.85 + 0.7 * ramp(13.0, 24.0, at.y)));
        model.slab(
            middle - UP * 0.7 - out * 0.2,
            [half, out * 0.08, out * 0.2 + UP * 0.69],
            Planks(0x58402c),
        );
        model.beam(from - UP * 0.12, to - UP * 0.12, [0.3, 0.16], Wood(0xc89c40));
        if (frame, side) != (GANGWAY, -1.0) {
            let top = low.mix(high, 0.5);
            model.slab(
                top - UP * (top.z / 2.0 + 0.05),
                [(high - low) * 0.52, out * 0.06, UP * (top.z / 2.0 + 0.05)],
                RED,
            );
            model.beam(low, low.mix(high, 1.04), [0.24, 0.09], TIMBER);
        }
        model.beam(from, low + UP * 0.1, [0.2, 0.12], TIMBER);
        if side > 0.0 {
            model.between(v(2.0 * KEEL - middle.x, from.y, -0.3), v(middle.x, to.y, 0.0), Boards(0xb8986c));
        }
        if [6, 8].contains(&frame) {
            model.block(middle + UP * 0.5, v(0.08, 0.24, 0.22), TAR);
            model.cannon(middle - out * 0.55, 90.0 - 90.0 * side);
        }
    }
    model.cone(v(KEEL, 20.0, 0.9), v(KEEL, 27.0, 3.2), [0.2, 0.07], OAK);
}

fn castle(model: &mut Model) {
    model.between(v(KEEL - 2.25, STERN - 0.1, -1.3), v(KEEL + 2.25, 6.2, 0.4), Planks(0x58402c));
    model.between(v(KEEL - 2.4, STERN - 0.3, 0.0), v(KEEL + 2.4, 6.3, 2.4), RED);
    for height in [0.62, 2.4] {
        model.block(
            v(KEEL, 4.8, height),
            v(2.48, if height > 1.0 { 1.75 } else { 1.55 }, 0.06),
            Wood(0xc89c40),
        );
    }
    model.block(v(KEEL, 6.3, 1.0), v(0.6, 0.08, 1.06), TIMBER);
    model.block(v(KEEL, 6.3, 0.98), v(0.48, 0.1, 0.98), Boards(0x285058));
    model.ball(v(KEEL - 0.34, 6.44, 1.0), 0.045, BRASS);
    model.lantern(v(KEEL + 0.9, 6.5, 1.85), 1.6);
    let panes = [-1.6, -0.55, 0.55, 1.6].map(|x| (v(KEEL + x, STERN - 0.3, 1.5), v(0.36, 0.0, 0.42)));
    let others = [(v(KEEL - 2.4, 4.2, 1.5), v(0.0, 0.3, 0.36)), (v(KEEL - 2.4, 5.4, 1.5), v(0.0, 0.3, 0.36))];
    let front = [-1.6, 1.6].map(|x| (v(KEEL + x, 6.3, 1.5), v(0.28, 0.0, 0.28)));
    for (at, reach) in panes.into_iter().chain(others).chain(front) {
        model.block(at, reach.map(|part| if part > 0.0 { part + 0.07 } else { 0.03 }), Wood(0xc89c40));
        model.block(at, reach.map(|part| part.max(0.04)), Glowing(0xe89438));
        model.block(
            at,
            v(0.0, 0.0, reach.z).zip(reach, |own, part| if part > 0.0 { own.max(0.018) } else { 0.05 }),
            TIMBER,
        );
        model.block(at, v(reach.x.max(0.05), reach.y.max(0.05), 0.018), TIMBER);
    }
    let corners = [(-2.35, 3.35), (2.35, 3.35), (2.35, 6.4), (-2.35, 6.4), (-2.35, 3.35)]
        .map(|(x, y)| v(KEEL + x, y, 2.4));
    for pair in corners.windows(2) {
        model.beam(pair[0] + UP * 0.7, pair[1] + UP * 0.7, [0.12, 0.08], TIMBER);
        for foot in (0..9).map(|post| pair[0].mix(pair[1], post as f32 / 9.0)) {
            model.rod(foot, foot + UP * 0.7, 0.035, OAK);
        }
    }
    model.lantern(v(KEEL, 3.3, 3.3), 1.5);
}

/// Hangs from a yard, and bellies towards the bow.
fn sail(model: &mut Model, top: Vector, reach: f32, drop: f32) {
    let yard = v(reach, reach * 0.3, 0.0);
    [-1.1, 1.1].into_iter().for_each(|side| model.cone(top, top + yard * side, [0.11, 0.05], TIMBER));
    let point = |part: f32| top + v(0.0, 0.2 + drop * 0.75 * part * (1.15 - part), -drop * part);
    for (from, to) in (0..10).map(|strip| (point(strip as f32 / 10.0), point((strip + 1) as f32 / 10.0))) {
        let width = 0.9 + 0.14 * (top.z - to.z) / drop;
        model.slab(
            from.mix(to, 0.5),
            [yard * width, (to - from) * 0.51, v(0.0, 0.004, 0.0)],
            Canvas(0xe0d0b0),
        );
    }
}

fn mast(model: &mut Model, frame: usize, height: f32) -> Vector {
    let foot = v(KEEL, edge(frame, 0.0).y, 0.0);
    model.turned(foot, &[(0.0, 0.24), (height * 0.6, 0.17), (height, 0.06)], OAK);
    [0.3, 1.3, 2.3]
        .into_iter()
        .for_each(|at| model.rod(foot + UP * at, foot + UP * (at + 0.14), 0.255, ROPE));
    model.turned(foot + UP * (height * 0.6), &[(0.0, 0.5), (0.4, 0.7)], TIMBER);
    sail(model, foot + v(0.0, 0.25, height * 0.56), height * 0.25, height * 0.27);
    sail(model, foot + v(0.0, 0.2, height * 0.88), height * 0.18, height * 0.22);
    for side in [-1.0, 1.0] {
        let (head, rail) = (foot + UP * (height * 0.6), edge(frame, side) + UP * 0.9);
        let shroud = |back: f32, part: f32| (rail - v(0.0, back, 0.0)).mix(head, part);
        [0.0, 0.6, 1.2].into_iter().for_each(|back| model.cord(8, 0.018, TAR, |part| shroud(back, part)));
        (1..15)
            .map(|rung| rung as f32 / 17.0)
            .for_each(|part| model.rod(shroud(0.0, part), shroud(1.2, part), 0.012, TAR));
    }
    foot + UP * height
}

pub fn add(model: &mut Model) {
    hull(model);
    castle(model);
    let (main, fore) = (mast(model, 7, 14.0), mast(model, 11, 11.5));
    for (from, to) in [
        (main, fore),
        (fore, v(KEEL, 26.8, 3.2)),
        (main, v(KEEL, 3.4, 3.1)),
        (fore - UP * 4.4, v(KEEL, 24.0, 2.3)),
    ] {
        model.rope(from, to, 0.25, 0.022, TAR);
    }
    for fold in 0..5 {
        let at = main + v(0.2 + 0.4 * fold as f32, 0.0, -0.5 - 0.04 * fold as f32);
        model.slab(
            at,
            [
                v(0.21, if fold % 2 == 0 { 0.1 } else { -0.1 }, 0.0),
                v(0.0, 0.01, 0.0),
                UP * (0.5 - 0.07 * fold as f32),
            ],
            Plain(0x242028),
        );
    }
    model.barrel(v(10.3, 7.1, 0.0));
    model.barrel(v(6.6, 6.9, 0.0));
    model.packing_case(v(10.2, 8.9, 0.0), 0.4, 8.0);
    model.coil(v(7.3, 10.9, 0.0));
    model.block(v(KEEL, 14.4, 0.1), v(0.8, 0.9, 0.1), Planks(0x5c4028));
}
