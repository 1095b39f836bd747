//! What stands on the floor, and the small things that move.

use super::canvas::{Canvas, Place, Shape, around, chance};
use super::palette::{BLACK, BRASS, EMBER, LEAF, MOON, MORTAR, PETAL, Ramp, SLATE, mix};

const MIDDLE: Place = (23.0, 23.0);

fn on_plinth(ramp: Ramp, light: f32, radius: f32) -> Canvas {
    let mut canvas = Canvas::clear(46, 46);
    canvas.fill(Shape::disc((25.0, 26.0), radius), |_| SLATE.at(0.08));
    canvas.solid(Shape::disc(MIDDLE, radius), ramp, light, 4.0);
    canvas
}

/// `rising` is `/`. The loose mirror has a violet foot.
pub fn mirror(rising: bool, loose: bool) -> Canvas {
    let mut canvas = on_plinth(if loose { PETAL } else { BRASS }, 0.55, 18.0);
    canvas.solid(Shape::disc(MIDDLE, 13.0), if loose { PETAL } else { BRASS }, 0.25, -3.0);
    for stud in 0..8 {
        canvas.solid(Shape::disc(around(MIDDLE, 15.5, stud as f32 / 8.0), 1.3), BRASS, 0.85, 1.3);
    }
    let turn = if rising { 0.375 } else { 0.125 };
    let (from, to) = (around(MIDDLE, 22.0, turn), around(MIDDLE, -22.0, turn));
    canvas.fill(Shape::rod((from.0 + 2.0, from.1 + 3.0), (to.0 + 2.0, to.1 + 3.0), 4.0), |_| SLATE.at(0.06));
    canvas.solid(Shape::rod(from, to, 4.6), BRASS, 0.62, 2.0);
    canvas.fill(Shape::rod(from, to, 2.6), |(x, _)| MOON.at(0.78 + 0.22 * libm::sinf(x * 0.4)));
    canvas
}

pub fn lens() -> Canvas {
    let mut canvas = on_plinth(MORTAR, 0.55, 19.0);
    canvas.solid(Shape::slab([1.0, 17.0, 24.0, 29.0], 2.0), BRASS, 0.5, 6.0);
    canvas.solid(Shape::Leaf { from: (39.0, 9.0), to: (39.0, 37.0), width: 6.0 }, MOON, 0.85, 5.0);
    canvas.solid(Shape::slab([16.0, 13.0, 36.0, 33.0], 2.0), BRASS, 0.62, 9.0);
    canvas.solid(Shape::slab([33.0, 8.0, 39.0, 38.0], 2.0), BRASS, 0.75, 3.0);
    canvas
}

/// Leaves or petals around a point.
pub fn rosette(canvas: &mut Canvas, centre: Place, count: i32, size: f32, ramp: Ramp, light: f32) {
    for index in 0..count {
        let whim = chance(index, size as i32 + centre.0 as i32);
        let tip = around(
            centre,
            size * (0.9 + whim * 0.1),
            (index as f32 + whim * 0.3) / count as f32 + size * 0.07,
        );
        let width = size * 1.5 / count as f32;
        canvas.fill(Shape::Leaf { from: centre, to: tip, width: width + 0.8 }, |_| ramp.at(light - 0.4));
        canvas.solid(Shape::Leaf { from: centre, to: tip, width }, ramp, light + whim * 0.1, width);
    }
}

pub fn flower(open: bool) -> Canvas {
    let mut canvas = on_plinth(MORTAR, 0.2, 13.0);
    rosette(&mut canvas, MIDDLE, 7, 21.0, LEAF, 0.55);
    if open {
        bloom(&mut canvas, MIDDLE, 22.0);
    } else {
        canvas.solid(Shape::disc(MIDDLE, 7.5), PETAL, 0.45, 7.0);
        rosette(&mut canvas, MIDDLE, 4, 8.0, PETAL, 0.66);
    }
    canvas
}

pub fn bloom(canvas: &mut Canvas, centre: Place, size: f32) {
    rosette(canvas, centre, 6, size, PETAL, 0.78);
    rosette(canvas, centre, 5, size * 0.64, PETAL, 0.92);
    canvas.solid(Shape::disc(centre, size * 0.18), BRASS, 0.82, size * 0.18);
}

pub fn urn() -> Canvas {
    let mut canvas = on_plinth(EMBER, 0.36, 19.0);
    canvas.solid(Shape::disc(MIDDLE, 14.0), EMBER, 0.5, 3.0);
    canvas.solid(Shape::disc(MIDDLE, 10.5), EMBER, 0.08, -6.0);
    canvas
}

/// Eight pixels of the beam. It is added to the floor, so its dark edges change nothing.
pub fn beam(across: bool) -> Canvas {
    let (width, height) = if across { (8, 12) } else { (12, 8) };
    Canvas::filled(width, height, |(x, y)| {
        let nearness = 1.0 - (if across { y } else { x } - 6.0).abs() / 6.5;
        mix(BLACK, MOON.at(nearness), nearness * nearness * 1.15)
    })
}

pub fn lever(pulled: bool) -> Canvas {
    let mut canvas = Canvas::clear(40, 104);
    let knob = (20.0, if pulled { 88.0 } else { 15.0 });
    canvas.fill(Shape::disc((knob.0 + 3.0, knob.1 + 3.0), 12.0), |_| BRASS.at(0.05));
    canvas.solid(Shape::rod((20.0, 52.0), knob, 4.0), SLATE, 0.75, 4.0);
    canvas.solid(Shape::slab([7.0, 45.0, 33.0, 59.0], 5.0), BRASS, 0.65, 7.0);
    canvas.solid(Shape::disc(knob, 12.0), EMBER, 0.55, 12.0);
    canvas.haze(Shape::disc((knob.0 - 4.0, knob.1 - 5.0), 1.0), 4.0, EMBER.at(1.0), 0.9);
    canvas
}

/// `spread` runs from 0, with folded wings, to 1.
pub fn moth(spread: f32) -> Canvas {
    let mut canvas = Canvas::clear(28, 24);
    for side in [-1.0, 1.0] {
        let tip = |reach: f32, y: f32| (14.0 + side * (3.0 + reach * spread), y);
        canvas.solid(Shape::Leaf { from: (14.0, 11.0), to: tip(6.0, 22.0), width: 3.0 }, MORTAR, 0.8, 3.0);
        canvas.solid(Shape::Leaf { from: (14.0, 13.0), to: tip(10.0, 3.0), width: 4.0 }, BRASS, 0.92, 3.0);
    }
    canvas.solid(Shape::rod((14.0, 8.0), (14.0, 17.0), 1.7), MORTAR, 0.6, 1.7);
    canvas
}
