//! Floors, walls and ceilings, from `plan.txt`: a letter is a cell of 128 units, and north is up.
//!
//! Blocks meet before columns 10 and 26, and above row 10.

use greenroom_gfx::{Surface, Vec3};

use super::art::{self, FLAGS, NICHES, WALL, WALL_FOOT};
use super::furniture;
use super::shapes::Piece;
use super::site::Site;

const PLAN: &str = include_str!("plan.txt");
pub const GROUND: f32 = 256.0;
pub const UPSTAIRS: f32 = 448.0;

/// A column and a row.
pub type Cell = [i32; 2];

/// In quarter turns.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    North,
    West,
    South,
    East,
}

impl Side {
    const ALL: [Self; 4] = [Self::North, Self::West, Self::South, Self::East];

    pub fn way(self) -> Vec3 {
        [-Vec3::Z, -Vec3::X, Vec3::Z, Vec3::X][self as usize]
    }

    fn of(self, [column, row]: Cell) -> Cell {
        [column + self.way().x as i32, row + self.way().z as i32]
    }
}

fn letter([column, row]: Cell) -> Option<u8> {
    PLAN.lines().nth(row.try_into().ok()?)?.as_bytes().get(usize::try_from(column).ok()?).copied()
}

/// The floor's and the ceiling's; `None` in rock.
pub fn heights(cell: Cell) -> Option<[f32; 2]> {
    Some(match letter(cell)? {
        b'.' | b':' | b'L' => [GROUND, 576.0],
        b'-' => [GROUND, 384.0],
        b'g' | b'o' => [GROUND, 448.0],
        b'^' | b'b' => [UPSTAIRS, 576.0],
        b'~' => [128.0, 512.0],
        b'u' => [128.0, 224.0],
        b's' => [192.0, 384.0],
        b'S' => [128.0, 384.0],
        b'r' => [192.0, 576.0],
        b'R' | b'P' => [128.0, 576.0],
        _ => return None,
    })
}

/// The middle of its floor.
pub fn middle(cell @ [column, row]: Cell) -> Vec3 {
    Vec3::new(
        (column + 6) as f32 * 128.0 + 64.0,
        heights(cell).map_or(0.0, |[floor, _]| floor),
        (row - 26) as f32 * 128.0 + 64.0,
    )
}

/// The foot of the middle of a wall.
pub fn edge(cell: Cell, side: Side) -> Vec3 {
    middle(cell) + side.way() * 64.0
}

/// After the lights and the furniture, whose shadows it paints on the floors.
pub fn build(site: &mut Site) {
    let paving = Surface::from_fn(128, 128, |x, y| art::flags(x as f32, y as f32));
    let square = |y, turn: f32| [[-64.0, y, -64.0], [-turn, y, turn], [64.0, y, 64.0], [turn, y, -turn]];
    for cell in (0..16).flat_map(|row| (0..32).map(move |column| [column, row])) {
        let Some((letter, [floor, ceiling])) = letter(cell).zip(heights(cell)) else { continue };
        let (place, mut picture) = (middle(cell), FLAGS);
        if b".:go".contains(&letter) {
            picture = art::floor_picture(site.floors.len());
            site.floors.push(shadowed(&paving, cell, site));
        }
        let slabs =
            Piece::default().face(picture, &square(0.0, 64.0)).face(WALL, &square(ceiling - floor, -64.0));
        site.put(slabs, place, Side::North);
        match letter {
            b's' | b'S' => site.put(furniture::stairs(), place, Side::South),
            b'r' | b'R' => site.put(furniture::ramp(), place, Side::West),
            _ => {}
        }
        for side in Side::ALL {
            let [sill, lintel] =
                heights(side.of(cell)).unwrap_or([ceiling; 2]).map(|y| y.clamp(floor, ceiling) - floor);
            // The courses line up from room to room, under water too.
            let foot = if floor < GROUND { GROUND } else { floor } - floor;
            let lower = if b"go".contains(&letter) { NICHES } else { WALL_FOOT };
            let bands = [(WALL, 0.0, foot), (lower, foot, foot + 128.0), (WALL, foot + 128.0, f32::MAX)];
            let mut wall = Piece::default();
            for (low, high) in [(0.0, sill), (lintel, ceiling - floor)] {
                for (picture, from, to) in bands.into_iter().filter(|band| band.1.max(low) < band.2.min(high))
                {
                    wall = wall.panel(
                        picture,
                        [-64.0, 64.0],
                        [from.max(low) - foot, to.min(high) - foot],
                        -64.0,
                    );
                }
            }
            if !wall.0.planes.is_empty() {
                site.put(wall, place + Vec3::Y * foot, side);
            }
        }
    }
}

/// Darker along walls, round furniture, and where furniture hides a light.
fn shadowed(paving: &Surface<u8>, cell: Cell, site: &Site) -> Surface<u8> {
    let (centre, level) = (middle(cell), |vector: Vec3| Vec3 { y: 0.0, ..vector });
    let walls = Vec::from_iter(
        Side::ALL.into_iter().filter(|side| heights(side.of(cell)).is_none_or(|[sill, _]| sill > centre.y)),
    );
    let lights =
        Vec::from_iter(site.lights.iter().filter(|(place, range)| place.distance(centre) < range + 64.0));
    let obstacles =
        Vec::from_iter(site.obstacles.iter().filter(|obstacle| obstacle.0.distance(centre) < 400.0));
    let light = Surface::from_fn(64, 64, |x, y| {
        let offset = Vec3::new(x as f32 * 2.0 - 63.0, 0.0, y as f32 * 2.0 - 63.0);
        let (at, mut given, mut blocked) = (centre + offset, 0.04, 0.0);
        for &&(place, range) in &lights {
            let (ray, strength) = (place - at, (1.0 - place.distance(at) / range).max(0.0));
            let cover = obstacles.iter().map(|&&(foot, radius, height)| {
                let part = (level(foot - at).dot(ray) / level(ray).dot(ray).max(1.0)).clamp(0.0, 1.0);
                let (passed, blur) = (at + ray * part - foot, 3.0 + 16.0 * part);
                ((radius - level(passed).length()).min(height - passed.y) / blur + 0.5).clamp(0.0, 1.0)
            });
            (given, blocked) =
                (given + strength * strength, blocked + strength * strength * cover.fold(0.0, f32::max));
        }
        let gaps = walls.iter().map(|side| 64.0 - offset.dot(side.way()));
        let gaps = gaps.chain(obstacles.iter().map(|(foot, radius, _)| foot.distance(at) - radius));
        (1.0 - 0.8 * blocked / given) * (0.5 + gaps.fold(40.0, f32::min).max(0.0) / 80.0)
    });
    Surface::from_fn(128, 128, |x, y| art::darkened(paving.row(y)[x], light.row(y / 2)[x / 2]))
}
