//! The crypt's meshes, other than its plain floors and walls.

use greenroom_daggerfall::format::PictureId;
use greenroom_gfx::Vec3;

use super::art::{BANNER, BRASS, CARVED, DAYLIGHT, DRESSED, FLAGS, IRON, WALL, WOOD};
use super::shapes::Piece;

pub const DOOR_HEIGHT: f32 = 96.0;

pub fn pillar(height: f32) -> Piece {
    let mut pillar = Piece::default()
        .block(CARVED, [-26.0, 0.0, -26.0], [26.0, 16.0, 26.0])
        .turned(DRESSED, 0.0, &[(25.0, 16.0), (18.0, 28.0), (16.0, height - 64.0), (28.0, height - 40.0)])
        .block(CARVED, [-30.0, height - 48.0, -30.0], [30.0, height - 32.0, 30.0])
        .block(DRESSED, [-20.0, height - 32.0, -20.0], [20.0, height, 20.0]);
    // Its top would show on the map as a floor that is cut off.
    let top = pillar.0.planes.iter().rposition(|plane| plane.normal[1] < 0);
    if let Some(top) = top {
        pillar.0.planes.remove(top);
    }
    pillar
}

/// A rib under the ceiling, along x.
pub fn rib() -> Piece {
    let mut rib = Piece::default().block(DRESSED, [-64.0, -24.0, -14.0], [64.0, 0.0, 14.0]);
    // Its top would show on the map as a floor.
    rib.0.planes.retain(|plane| plane.normal[1] >= 0);
    rib
}

pub fn tomb() -> Piece {
    Piece::default()
        .block(DRESSED, [-24.0, 0.0, -48.0], [24.0, 16.0, 48.0])
        .block(CARVED, [-21.0, 16.0, -45.0], [21.0, 32.0, 45.0])
        .block(IRON, [-16.0, 32.0, -40.0], [16.0, 32.5, 40.0])
}

pub fn lid() -> Piece {
    Piece::default()
        .block(DRESSED, [-24.0, 32.0, -48.0], [24.0, 39.0, 48.0])
        .block(BRASS, [-3.0, 39.0, -20.0], [3.0, 41.0, 30.0])
        .block(BRASS, [-11.0, 39.0, 30.0], [11.0, 41.0, 34.0])
        .turned(BRASS, -28.0, &[(6.0, 39.0), (3.0, 42.0)])
}

pub fn brazier() -> Piece {
    Piece::default().turned(IRON, 0.0, &[(14.0, 0.0), (4.0, 8.0), (4.0, 30.0)]).turned(
        BRASS,
        0.0,
        &[(5.0, 30.0), (17.0, 38.0), (19.0, 44.0)],
    )
}

pub fn plinth() -> Piece {
    Piece::default().turned(DRESSED, 0.0, &[(16.0, 0.0), (9.0, 10.0), (9.0, 38.0), (16.0, 46.0)])
}

/// It stands just clear of the water.
pub fn pier() -> Piece {
    Piece::default().turned(DRESSED, 0.0, &[(24.0, 0.0), (24.0, 96.0)]).turned(
        CARVED,
        0.0,
        &[(30.0, 96.0), (30.0, 112.0)],
    )
}

pub fn dais() -> Piece {
    Piece::default().turned(CARVED, 0.0, &[(44.0, 0.0), (40.0, 8.0)])
}

pub fn sconce() -> Piece {
    Piece::default()
        .block(IRON, [-1.5, -16.0, 0.0], [1.5, -13.0, 12.0])
        .turned(WOOD, 12.0, &[(1.5, -24.0), (2.5, -6.0)])
        .turned(IRON, 12.0, &[(3.0, -6.0), (6.0, 0.0)])
}

pub fn banner() -> Piece {
    let cloth =
        [[-24.0, 20.0, 3.0], [0.0, 2.0, 3.0], [24.0, 20.0, 3.0], [24.0, 124.0, 3.0], [-24.0, 124.0, 3.0]];
    Piece::default().face(BANNER, &cloth).block(BRASS, [-30.0, 122.0, 0.0], [30.0, 126.0, 6.0])
}

pub fn tablet() -> Piece {
    let slab = Piece::default().block(DRESSED, [-22.0, 44.0, 0.0], [22.0, 80.0, 4.0]);
    [(72.0, 16.0), (65.0, 13.0), (58.0, 17.0), (51.0, 9.0)]
        .into_iter()
        .fold(slab, |slab, (y, half)| slab.block(BRASS, [-half, y, 4.0], [half, y + 2.5, 5.0]))
}

/// Four steps that rise by 64 towards -z.
pub fn stairs() -> Piece {
    (0..4u8).map(f32::from).fold(Piece::default(), |piece, step| {
        piece.block(DRESSED, [-64.0, 16.0 * step, -64.0], [64.0, 16.0 * step + 16.0, 64.0 - 32.0 * step])
    })
}

pub fn ramp() -> Piece {
    Piece::default()
        .face(FLAGS, &[[-64.0, 0.0, 64.0], [64.0, 0.0, 64.0], [64.0, 64.0, -64.0], [-64.0, 64.0, -64.0]])
}

/// A wall 128 high with an opening for a door.
pub fn doorway(picture: PictureId) -> Piece {
    Piece::default()
        .block(picture, [-64.0, 0.0, -8.0], [-32.0, 128.0, 0.0])
        .block(picture, [32.0, 0.0, -8.0], [64.0, 128.0, 0.0])
        .block(picture, [-32.0, DOOR_HEIGHT, -8.0], [32.0, 128.0, 0.0])
}

pub fn door_frame() -> Piece {
    Piece::default()
        .block(DRESSED, [-42.0, 0.0, -12.0], [-31.0, 95.0, 5.0])
        .block(DRESSED, [31.0, 0.0, -12.0], [42.0, 95.0, 5.0])
        .block(CARVED, [-47.0, 95.0, -14.0], [47.0, 112.0, 7.0])
}

/// Hinged on the origin.
pub fn door(picture: PictureId) -> Piece {
    Piece::default().block(picture, [-32.0, 0.0, -5.0], [32.0, DOOR_HEIGHT, 0.0]).shifted(Vec3::X * 32.0)
}

pub fn way_out() -> Piece {
    door_frame().panel(DAYLIGHT, [-32.0, 32.0], [0.0, DOOR_HEIGHT], 1.0)
}

/// A deck on a column that sinks into the floor.
pub fn lift() -> Piece {
    Piece::default().block(WOOD, [-63.0, -10.0, -63.0], [63.0, 2.0, 63.0]).block(
        WALL,
        [-60.0, -200.0, -60.0],
        [60.0, -10.0, 60.0],
    )
}

/// It stands out from the wall, and turns about x.
pub fn lever() -> Piece {
    Piece::default().block(IRON, [-2.0, -2.0, 0.0], [2.0, 2.0, 20.0]).turned(
        BRASS,
        23.0,
        &[(3.0, -6.0), (6.5, -3.0), (6.5, 3.0), (3.0, 6.0)],
    )
}

pub fn lever_plate() -> Piece {
    Piece::default().block(BRASS, [-10.0, -18.0, 0.0], [10.0, 18.0, 2.0]).block(
        IRON,
        [-3.0, -14.0, 2.0],
        [3.0, 14.0, 2.5],
    )
}

pub fn balustrade() -> Piece {
    let rail = Piece::default().block(DRESSED, [-64.0, 30.0, 0.0], [64.0, 37.0, 12.0]);
    [-48.0, -16.0, 16.0, 48.0]
        .into_iter()
        .fold(rail, |rail, x| rail.block(DRESSED, [x - 4.0, 0.0, 2.0], [x + 4.0, 30.0, 10.0]))
}
