//! What surfaces are made of.

use crate::vector::{UP, Vector, hex, ramp, v};

/// Each has its colour as `0xRRGGBB`.
#[derive(Clone, Copy)]
pub enum Finish {
    Plain(u32),
    Shiny(u32),
    Glowing(u32),
    Wood(u32),
    Plaster(u32),
    /// Lets the sun through.
    Canvas(u32),
    Planks(u32),
    /// Planks that run the other way: upright on a wall.
    Boards(u32),
    Cobbles(u32),
    Masonry(u32),
    Shingles(u32),
    Striped(u32),
    Rock(u32),
    Rug(u32),
}

fn floor(value: f32) -> i32 {
    value as i32 - i32::from(value < 0.0)
}

/// From 0 to 1.
pub fn scatter(x: i32, y: i32) -> f32 {
    let mixed = (x.wrapping_mul(0x2c1b_3c6d) ^ y.wrapping_mul(0x297a_2d39)) as u32;
    ((mixed ^ (mixed >> 15)).wrapping_mul(0x85eb_ca6b) >> 8) as f32 / (1 << 24) as f32
}

pub fn noise(x: f32, y: f32) -> f32 {
    let (left, top) = (floor(x), floor(y));
    let (across, down) = (ramp(0.0, 1.0, x - left as f32), ramp(0.0, 1.0, y - top as f32));
    let row = |y| scatter(left, y) + (scatter(left + 1, y) - scatter(left, y)) * across;
    row(top) + (row(top + 1) - row(top)) * down
}

pub fn clouds(x: f32, y: f32) -> f32 {
    0.55 * noise(x, y) + 0.3 * noise(x * 2.3 + 7.0, y * 2.3) + 0.15 * noise(x * 5.7, y * 5.7 + 3.0)
}

/// One stone or plank of a bond.
struct Piece {
    /// From 0 to 1, the same all over the piece.
    lot: f32,
    /// From -0.5 to 0.5.
    within: [f32; 2],
    /// 0 in a joint and 1 clear of it.
    face: f32,
}

fn piece([u, w]: [f32; 2], [long, wide]: [f32; 2], joint: f32, blur: f32) -> Piece {
    let row = floor(w / wide);
    let shifted = u / long + scatter(row, 9);
    let within = [shifted - floor(shifted) as f32 - 0.5, w / wide - row as f32 - 0.5];
    let edge = ((0.5 - within[0].abs()) * long).min((0.5 - within[1].abs()) * wide);
    // A joint that is thinner than a pixel grows fainter instead of breaking up.
    let face = 1.0 - (1.0 - ramp(0.0, joint + blur, edge)) * joint / (joint + blur);
    Piece { lot: scatter(floor(shifted), row), within, face }
}

impl Finish {
    /// The colour and the bumped normal. `blur` is the size of a pixel there.
    pub fn at(self, at: Vector, normal: Vector, blur: f32) -> (Vector, Vector) {
        let (along, across) = match normal.map(f32::abs) {
            size if size.z > 0.9 => (v(1.0, 0.0, 0.0), v(0.0, 1.0, 0.0)),
            size if size.x > size.y => (v(0.0, 1.0, 0.0), UP),
            _ => (v(1.0, 0.0, 0.0), UP),
        };
        let (u, w) = (at.dot(along), at.dot(across));
        let fine = |x: f32, y: f32| (noise(x, y) - 0.5) / (1.0 + 30.0 * blur);
        let domed = |piece: &Piece, by: f32| {
            (normal + (along * piece.within[0] + across * piece.within[1]) * by).unit()
        };
        let planks = |colour, [u, w]: [f32; 2]| {
            let plank = piece([u, w], [3.1, 0.21], 0.016, blur);
            let grain = fine(u * 2.5 + plank.lot * 40.0, w * 55.0) * 0.6 + noise(u * 0.9, w * 0.9) * 0.3;
            (hex(colour) * ((0.6 + 0.45 * plank.lot + grain) * (0.12 + 0.88 * plank.face)), normal)
        };
        match self {
            Self::Plain(colour) | Self::Shiny(colour) | Self::Glowing(colour) => (hex(colour), normal),
            Self::Wood(colour) => {
                (hex(colour) * (1.0 + 0.7 * fine((at.x + at.y) * 38.0, at.z * 4.0 + at.x * 3.0)), normal)
            }
            Self::Canvas(colour) => {
                let cloth = piece([w, u], [40.0, 0.6], 0.03, blur);
                (hex(colour) * ((0.7 + 0.4 * noise(u * 1.5, w * 0.6)) * (0.7 + 0.3 * cloth.face)), normal)
            }
            Self::Plaster(colour) => {
                let (wear, brick) = (clouds(u * 0.9, w * 0.7), piece([u, w], [0.34, 0.12], 0.02, blur));
                let plaster = hex(colour) * (0.62 + 0.6 * wear + 0.16 * fine(u * 22.0, w * 22.0));
                let bare = hex(0x9c5a40) * ((0.6 + 0.6 * brick.lot) * (0.4 + 0.6 * brick.face));
                (plaster.mix(bare, ramp(0.29, 0.26, wear + 0.015 * at.z)), normal)
            }
            Self::Planks(colour) => planks(colour, [u, w]),
            Self::Boards(colour) => planks(colour, [w, u]),
            Self::Cobbles(colour) => {
                let warp = noise(u * 2.3, w * 2.3) * 0.09;
                let stone = piece([u + warp, w - warp], [0.34, 0.22], 0.035, blur);
                let tone = (0.55 + 0.55 * stone.lot + 0.3 * fine(u * 30.0, w * 30.0))
                    * (0.65 + 0.6 * noise(u * 0.4, w * 0.4));
                (hex(0x2c3022).mix(hex(colour) * tone, stone.face), domed(&stone, 0.45 / (1.0 + 12.0 * blur)))
            }
            Self::Masonry(colour) => {
                let stone = piece([u, w], [0.8, 0.36], 0.03, blur);
                let dry = hex(colour)
                    * ((0.6 + 0.5 * stone.lot + 0.5 * fine(u * 11.0, w * 11.0)) * (0.3 + 0.7 * stone.face));
                (dry.mix(dry * hex(0x709058), ramp(-0.3, -0.9, at.z)), domed(&stone, 0.2))
            }
            Self::Shingles(colour) => {
                let tile = piece([u, w], [0.3, 0.2], 0.025, blur);
                (
                    hex(colour) * ((0.65 + 0.55 * tile.lot - 0.5 * tile.within[1]) * (0.3 + 0.7 * tile.face)),
                    normal,
                )
            }
            Self::Striped(colour) => {
                (hex(if floor(at.z * 22.0) % 2 == 0 { colour } else { 0xe0d8c0 }), normal)
            }
            Self::Rock(colour) => {
                let (x, y) = ((at.x + at.z) * 0.22, (at.y - at.z) * 0.22);
                let rough = v(clouds(x, y) - 0.5, clouds(y + 9.0, x) - 0.5, 0.0);
                (
                    hex(colour).mix(hex(0x46642c), ramp(0.5, 0.8, normal.z + rough.x)) * (1.0 + rough.y),
                    (normal + rough * 1.6).unit(),
                )
            }
            Self::Rug(colour) => {
                let knot = |value: f32| (value * 2.5 - floor(value * 2.5) as f32 - 0.5).abs();
                let ring = floor((knot(u) + knot(w)) * 6.0) as usize;
                (
                    hex([0xc8a050, colour, colour, 0x203050, colour, 0xc8a050][ring % 6])
                        * (0.9 + 0.5 * fine(u * 70.0, w * 70.0)),
                    normal,
                )
            }
        }
    }
}
