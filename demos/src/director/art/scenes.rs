//! The large pictures.

use super::canvas::{Canvas, Place, Shape, around, chance, length, mottle};
use super::palette::{BLACK, BRASS, Colour, EMBER, LEAF, MOON, MORTAR, NIGHT, PETAL, SLATE, mix};
use super::pieces::{bloom, rosette};

const TILE: f32 = 48.0;

fn sky(place: Place) -> Colour {
    let cloud = mottle((place.0 * 0.3, place.1), 34.0) + mottle((place.0 * 0.4, place.1), 11.0) * 0.4;
    let star = if chance(place.0 as i32, place.1 as i32) > 0.9975 { mottle(place, 3.0) + 0.55 } else { 0.0 };
    mix(NIGHT.at(0.2 + place.1 / 900.0 + cloud * 0.11), MOON.at(0.9), star)
}

fn moon(canvas: &mut Canvas, centre: Place, radius: f32) {
    let disc = Shape::disc(centre, radius);
    canvas.haze(disc, radius * 2.6, NIGHT.at(0.95), 0.6);
    canvas.fill(disc, |place| {
        let seas = (mottle(place, radius * 0.4) + mottle(place, radius * 0.14) * 0.5).max(0.0);
        MOON.at(1.0 - seas * 0.42 - length((place.0 - centre.0, place.1 - centre.1)) / radius * 0.08)
    });
}

fn fern(canvas: &mut Canvas, root: Place, turn: f32, size: f32, light: f32) {
    let (mut place, droop) = (root, (turn - 0.75) * 0.07);
    for joint in 0..14 {
        let (heading, left) = (turn + droop * joint as f32, 1.0 - joint as f32 / 16.0);
        let next = around(place, size / 14.0, heading);
        for side in [-0.17, 0.17] {
            let leaf = Shape::Leaf {
                from: next,
                to: around(next, size * 0.22 * left, heading + side),
                width: size / 48.0,
            };
            canvas.solid(leaf, LEAF, light + 0.15 * (1.0 - left), 2.0);
        }
        canvas.fill(Shape::rod(place, next, 0.9), |_| LEAF.at(light + 0.1));
        place = next;
    }
}

fn plaque(canvas: &mut Canvas, [left, top, right, bottom]: [f32; 4]) {
    canvas.shadow(Shape::slab([left + 3.0, top + 4.0, right + 1.0, bottom + 2.0], 8.0), 9.0);
    canvas.solid(Shape::slab([left, top, right, bottom], 8.0), BRASS, 0.52, 3.0);
    canvas.solid(Shape::slab([left + 4.0, top + 4.0, right - 4.0, bottom - 4.0], 5.0), NIGHT, 0.17, -3.0);
}

fn glasshouse(canvas: &mut Canvas, in_bloom: bool) {
    let dome = Shape::disc((320.0, 318.0), 112.0);
    let glass = |place: Place| {
        let glow =
            1.0 - length((place.0 - 320.0, (place.1 - 380.0) * 1.5)) / 330.0 + mottle(place, 17.0) * 0.14;
        if in_bloom { PETAL.at(0.2 + glow * 0.8) } else { MOON.at(glow * 0.5 - 0.04) }
    };
    canvas.haze(dome, 110.0, NIGHT.at(if in_bloom { 1.0 } else { 0.7 }), 0.45);
    canvas.fill(dome, glass);
    canvas.fill(Shape::slab([110.0, 314.0, 530.0, 450.0], 38.0), glass);
    for plant in 0..17 {
        let whim = chance(plant, 5);
        fern(
            canvas,
            (150.0 + plant as f32 * 21.0, 412.0),
            0.69 + whim * 0.12,
            55.0 + chance(plant, 9) * 45.0,
            0.2,
        );
    }
    let mut iron = |from, to, radius| canvas.solid(Shape::rod(from, to, radius), SLATE, 0.16, radius);
    for rib in -4..=4 {
        let joint = |step: i32| {
            let (x, y) = around((0.0, 318.0), 112.0, -step as f32 / 48.0);
            (320.0 + x * libm::sinf(rib as f32 * std::f32::consts::FRAC_PI_8), y)
        };
        (0..12).for_each(|step| iron(joint(step), joint(step + 1), 1.7));
    }
    for post in -7..=7_i32 {
        iron((320.0 + post as f32 * 27.0, 316.0), (320.0 + post as f32 * 27.0, 420.0), 1.5);
    }
    for (y, half, radius) in
        [(244.0, 84.0, 1.5), (280.0, 105.0, 1.5), (315.0, 190.0, 4.0), (356.0, 209.0, 1.8)]
    {
        iron((320.0 - half, y), (320.0 + half, y), radius);
    }
    iron((320.0, 207.0), (320.0, 182.0), 1.6);
    canvas.solid(Shape::disc((320.0, 201.0), 7.0), BRASS, 0.55, 7.0);
}

/// The glasshouse from the garden, before the game or after it.
pub fn outside(in_bloom: bool) -> Canvas {
    let mut canvas = Canvas::filled(640, 480, sky);
    moon(&mut canvas, (536.0, 196.0), 44.0);
    for tree in 0..90 {
        let centre = (tree as f32 * 7.3, 384.0 - chance(tree, 1) * 30.0 - (tree - 45_i32).abs() as f32 * 0.9);
        canvas.solid(Shape::disc(centre, 14.0 + chance(tree, 2) * 20.0), NIGHT, 0.16, 2.0);
    }
    canvas.fill(Shape::slab([-9.0, 360.0, 650.0, 490.0], 0.0), |_| NIGHT.at(0.14));
    glasshouse(&mut canvas, in_bloom);
    canvas.fill(Shape::slab([-9.0, 404.0, 650.0, 490.0], 0.0), |place| {
        LEAF.at(0.36 - length((place.0 - 320.0, (place.1 - 404.0) * 3.0)) / 1100.0
            + mottle((place.0 * 3.0, place.1), 5.0) * 0.1)
    });
    for frond in 0..12 {
        let (side, rank) = (if frond % 2 == 0 { -1.0 } else { 1.0 }, (frond / 2) as f32);
        let root = (320.0 + side * (316.0 - rank * 16.0), 492.0);
        fern(&mut canvas, root, 0.75 - side * (rank - 1.0) * 0.028, 200.0 - rank * 16.0, 0.2 + rank * 0.05);
    }
    for flower in 0..if in_bloom { 14 } else { 0 } {
        let side = if flower % 2 == 0 { -1.0 } else { 1.0 };
        let centre = (320.0 + side * (150.0 + flower as f32 * 11.5), 375.0 + chance(flower, 4) * 88.0);
        canvas.haze(Shape::disc(centre, 8.0), 36.0, PETAL.at(0.7), 0.5);
        bloom(&mut canvas, centre, 14.0 + chance(flower, 6) * 11.0);
    }
    plaque(&mut canvas, [220.0, 418.0, 420.0, 462.0]);
    canvas
}

fn wall(place: Place) -> Colour {
    let course = (place.1 / 20.0) as i32;
    let along = place.0 / 44.0 + course as f32 * 0.5;
    let joint = if place.1 % 20.0 < 1.5 || along.fract() < 0.035 { -0.13 } else { 0.0 };
    MORTAR.at(0.24 + chance(along as i32, course) * 0.09 + mottle(place, 4.0) * 0.06 + joint)
}

/// Everything around the floor.
pub fn room() -> Canvas {
    let mut canvas =
        Canvas::filled(
            640,
            480,
            |place| if place.1 < 56.0 { sky((place.0, place.1 + 110.0)) } else { wall(place) },
        );
    moon(&mut canvas, (58.0, 26.0), 16.0);
    for bar in 0..9 {
        let x = 14.0 + bar as f32 * 77.0;
        canvas.solid(Shape::rod((x, -4.0), (x, 56.0), 2.2), SLATE, 0.25, 2.2);
    }
    canvas.solid(Shape::slab([-9.0, 50.0, 650.0, 60.0], 0.0), MORTAR, 0.45, 3.0);
    canvas.haze(Shape::disc((560.0, 112.0), 12.0), 150.0, mix(MORTAR.at(0.9), BRASS.at(0.7), 0.35), 0.5);
    canvas.shadow(Shape::slab([26.0, 68.0, 474.0, 418.0], 6.0), 12.0);
    canvas.solid(Shape::slab([23.0, 63.0, 473.0, 417.0], 6.0), SLATE, 0.55, 4.0);
    lantern(&mut canvas, (560.0, 112.0));
    plaque(&mut canvas, [148.0, 10.0, 348.0, 44.0]);
    plaque(&mut canvas, [23.0, 426.0, 617.0, 472.0]);
    plaque(&mut canvas, [508.0, 172.0, 612.0, 262.0]);
    canvas.solid(Shape::disc((560.0, 206.0), 23.0), PETAL, 0.14, -5.0);
    plaque(&mut canvas, [508.0, 272.0, 612.0, 416.0]);
    canvas.solid(Shape::slab([538.0, 284.0, 582.0, 386.0], 9.0), BRASS, 0.4, 3.0);
    canvas.solid(Shape::rod((560.0, 298.0), (560.0, 372.0), 5.0), BRASS, 0.06, -3.0);
    for (x, leaves) in [(6.0, 19), (490.0, 12), (631.0, 15)] {
        for leaf in 0..leaves {
            let centre = (x + libm::sinf(leaf as f32 * 1.7 + x) * 6.0, 58.0 + leaf as f32 * 17.0);
            canvas.shadow(Shape::disc((centre.0 + 3.0, centre.1 + 4.0), 5.0), 9.0);
            rosette(&mut canvas, centre, 4, 15.0 - leaf as f32 * 0.3, LEAF, 0.38 + chance(leaf, 3) * 0.2);
        }
    }
    canvas
}

fn lantern(canvas: &mut Canvas, (x, y): Place) {
    canvas.solid(Shape::rod((x, 56.0), (x, y - 30.0), 1.6), BRASS, 0.3, 1.6);
    canvas.solid(Shape::disc((x, y - 20.0), 14.0), BRASS, 0.4, 10.0);
    let glass = Shape::slab([x - 17.0, y - 20.0, x + 17.0, y + 24.0], 5.0);
    canvas.fill(glass, |place| EMBER.at(1.08 - length((place.0 - x, (place.1 - y - 4.0) * 0.7)) / 46.0));
    canvas.fill(Shape::Leaf { from: (x, y - 9.0), to: (x, y + 19.0), width: 4.5 }, |_| PETAL.at(1.0));
    for side in [-17.0, 17.0] {
        canvas.solid(Shape::rod((x + side, y - 20.0), (x + side, y + 24.0), 1.8), BRASS, 0.3, 1.8);
    }
    for level in [y - 21.0, y + 25.0] {
        canvas.solid(Shape::rod((x - 20.0, level), (x + 20.0, level), 3.2), BRASS, 0.42, 3.2);
    }
}

/// Nine tiles by seven. It darkens while the beam runs.
pub fn floor(dimmed: bool) -> Canvas {
    let mut canvas = Canvas::filled(432, 336, |_| SLATE.at(0.1));
    for (column, row) in (0..63).map(|tile| (tile % 9, tile / 9)) {
        let (left, top) = (column as f32 * TILE, row as f32 * TILE);
        let moonlight = 0.16 - length((left - 110.0, top - 60.0)) / 2200.0;
        let light = 0.4 + moonlight + chance(column, row) * 0.06 + ((column + row) % 2) as f32 * 0.05;
        let tile = Shape::slab([left + 1.0, top + 1.0, left + TILE - 1.0, top + TILE - 1.0], 4.0);
        canvas.solid(tile, SLATE, if dimmed { light * 0.62 } else { light }, 2.5);
        if chance(row, column + 40) > 0.72 {
            let moss =
                Shape::rod((left, top + TILE), (left + 8.0 + chance(row, column) * 22.0, top + TILE), 0.5);
            canvas.haze(moss, 6.0, LEAF.at(if dimmed { 0.3 } else { 0.5 }), 0.8);
        }
    }
    canvas.haze(Shape::rod((0.0, 0.0), (432.0, 0.0), 1.0), 14.0, BLACK, 0.7);
    canvas.haze(Shape::rod((0.0, 0.0), (0.0, 336.0), 1.0), 11.0, BLACK, 0.7);
    canvas
}
