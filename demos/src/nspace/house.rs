//! The rooms: their collision field, their portals, and their surfaces with light and shadow baked in.

use std::collections::BTreeMap;

use greenroom_core::Rgb;
use greenroom_nspace::format::fixed::{Bounds, Vector};
use greenroom_nspace::format::{
    CELL, Database, Mesh, Portal, Post, Room, RoomId, RoomSettings, Source, Texture, Tile,
};

use super::shapes::{quad, v};
use super::textures::Surface::{self, *};
use super::toys::SHADOWS;

const HALF: i32 = CELL / 2;
const TALL: i32 = 4 * CELL;
pub const DOORWAY: i32 = 2560;

/// In cells; the floor is at y 0.
struct Plan {
    x: [i32; 2],
    z: [i32; 2],
    height: i32,
    floor: Surface,
    paper: Surface,
}

/// The nursery, a doorway, the hall, a doorway, the playroom, and the hall's cupboard behind a flap.
const PLANS: [Plan; 6] = [
    Plan { x: [1, 9], z: [1, 10], height: TALL, floor: Boards, paper: Stars },
    Plan { x: [4, 6], z: [10, 11], height: DOORWAY, floor: Boards, paper: Plaster },
    Plan { x: [1, 11], z: [11, 18], height: TALL, floor: Tiles, paper: Stripes },
    Plan { x: [11, 12], z: [13, 15], height: DOORWAY, floor: Boards, paper: Plaster },
    Plan { x: [12, 22], z: [9, 20], height: TALL, floor: Carpet, paper: Clouds },
    Plan { x: [7, 9], z: [18, 22], height: DOORWAY, floor: Boards, paper: Plaster },
];

/// What hangs on a wall or lies on a floor: its room, its top left corner, and its two sides.
#[rustfmt::skip]
const DECORATIONS: [(usize, Surface, Vector, Vector, Vector); 8] = [
    (0, Window, v(1040, -3300, 4600), v(0, 0, 2048), v(0, 2048, 0)),
    (0, Window, v(9200, -3300, 7600), v(0, 0, -2048), v(0, 2048, 0)),
    (0, Painting, v(2000, -2700, 10224), v(1300, 0, 0), v(0, 1100, 0)),
    (0, Rug, v(3600, -12, 7600), v(3072, 0, 0), v(0, 0, -3072)),
    (2, Window, v(3000, -3300, 18416), v(2048, 0, 0), v(0, 2048, 0)),
    (2, Painting, v(11248, -2700, 17400), v(0, 0, -1300), v(0, 1100, 0)),
    (4, Window, v(22512, -3300, 15400), v(0, 0, -2048), v(0, 2048, 0)),
    (4, Window, v(13600, -3300, 20464), v(2048, 0, 0), v(0, 2048, 0)),
];

impl Plan {
    fn bounds(&self) -> Bounds {
        Bounds {
            min: v(self.x[0] * CELL, -self.height, self.z[0] * CELL),
            max: v(self.x[1] * CELL, 0, self.z[1] * CELL),
        }
    }

    /// A warm lamp in the middle, cool light from the windows, dark corners, and shadows under the furniture.
    fn light(&self, at: Vector) -> Rgb {
        let bounds = self.bounds();
        let gaps = (at - bounds.min).zip(bounds.max - at, i32::min).axes();
        let corner: i32 = gaps.iter().map(|gap| (700 - gap).max(0)).sum::<i32>() - 700;
        let glow = |source: Vector, strength: i32, range: i32| {
            strength * (range - (at - source).length()).max(0) / range
        };
        let lamp = glow(bounds.middle().with_y(-self.height * 2 / 3), 72, 8000);
        let windows =
            DECORATIONS.iter().filter(|decoration| decoration.1 == Window && bounds.holds(decoration.2));
        let sky: i32 = windows
            .map(|&(_, _, corner, across, _)| glow((corner + across.scaled(1, 2)).with_y(-600), 36, 3600))
            .sum();
        let shadow = SHADOWS.iter().map(|&(centre, range)| glow(centre, 70, range)).max().unwrap_or(0);
        let base = 92 - corner.max(0) / 30 - shadow;
        [base + lamp + sky * 3 / 4, base + lamp * 7 / 8 + sky, base + 4 + lamp * 5 / 8 + sky * 5 / 4]
            .map(|level| level.clamp(24, 200) as u8)
            .into()
    }
}

fn room_at(point: Vector) -> Option<usize> {
    PLANS.iter().position(|plan| plan.bounds().holds(point))
}

struct Builder<'a> {
    plan: &'a Plan,
    room: Room,
}

impl Builder<'_> {
    fn panel(&mut self, corner: Vector, across: Vector, down: Vector, texture: Texture, glows: bool) {
        if self.room.meshes.last().is_none_or(|mesh| mesh.faces.len() == 64) {
            self.room.meshes.push(Mesh::default());
        }
        let corners = [corner, corner + across, corner + down, corner + across + down];
        let colours = corners.map(|at| if glows { Rgb::hex(0x888888) } else { self.plan.light(at) });
        if let Some(mesh) = self.room.meshes.last_mut() {
            quad(mesh, corners.map(|at| at - self.room.centre), colours, Some(texture));
        }
    }

    /// In quarters, since the console maps textures without perspective.
    fn quartered(&mut self, corner: Vector, across: Vector, down: Vector, surface: Surface) {
        for (x, y) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            let (across, down) = (across.scaled(1, 2), down.scaled(1, 2));
            let corner = corner + across.scaled(x.into(), 1) + down.scaled(y.into(), 1);
            self.panel(corner, across, down, surface.part([x, y, x + 1, y + 1]), surface == Window);
        }
    }

    /// One cell's width of wall, whose foot runs from `start` along `across` as it is seen from inside.
    fn wall(&mut self, start: Vector, across: Vector) {
        let outside = start + across.scaled(1, 2) + v(-across.z, 0, across.x).scaled(1, 2);
        let beyond = room_at(outside);
        let opening = beyond.map_or(0, |other| PLANS[other].height.min(self.plan.height));
        for (level, half) in
            (opening / HALF..self.plan.height / HALF).flat_map(|level| [(level, 0), (level, 1)])
        {
            let (surface, row) = (if level < 2 { Panelling } else { self.plan.paper }, 1 - level as u8 % 2);
            let corner = start + across.scaled(half.into(), 2) - Vector::down((level + 1) * HALF);
            self.panel(
                corner,
                across.scaled(1, 2),
                Vector::down(HALF),
                surface.part([half, row, half + 1, row + 1]),
                false,
            );
        }
        if let Some(beyond) = beyond {
            let corners = [start, start + across, (start + across).with_y(-opening), start.with_y(-opening)];
            self.room.portals.push(Portal {
                corners: corners.map(|at| at - self.room.centre),
                beyond: RoomId(beyond as u16),
                closed: false,
            });
        }
    }
}

pub fn build(level: &mut Database) {
    level.field.bounds = Bounds { min: v(0, -2 * TALL, 0), max: v(24 * CELL, CELL, 24 * CELL) };
    level.field.columns = vec![BTreeMap::new(); 24];
    let (east, north) = (v(CELL, 0, 0), v(0, 0, CELL));
    for (index, plan) in PLANS.iter().enumerate() {
        let bounds = plan.bounds();
        let mut builder = Builder { plan, room: Room { centre: bounds.middle(), bounds, ..Room::default() } };
        for (x, z) in (plan.x[0]..plan.x[1]).flat_map(|x| (plan.z[0]..plan.z[1]).map(move |z| (x, z))) {
            level.field.columns[x as usize]
                .insert(z as u8, vec![Tile { room: index as u8, ..Tile::flat(0, -plan.height) }]);
            let corner = v(x * CELL, 0, z * CELL);
            builder.quartered(corner + north, east, -north, plan.floor);
            builder.panel(corner.with_y(-plan.height), east, north, Plaster.whole(), false);
            let sides = [
                (z == plan.z[1] - 1, corner + north, east),
                (x == plan.x[1] - 1, corner + north + east, -north),
                (z == plan.z[0], corner + east, -east),
                (x == plan.x[0], corner, north),
            ];
            sides
                .into_iter()
                .filter(|side| side.0)
                .for_each(|(_, start, across)| builder.wall(start, across));
        }
        for (_, surface, corner, across, down) in
            DECORATIONS.into_iter().filter(|decoration| decoration.0 == index)
        {
            builder.quartered(corner, across, down, surface);
        }
        level.rooms.0.push(builder.room);
    }
    // The camera follows the bear, but watches the cupboard from a post in its far corner.
    let (follows, stands) = (1, 3);
    level.landmarks.posts.push(Post { position: v(7400, -2200, 22300), ..Post::default() });
    for (room, camera, song) in [(0, follows, 1), (2, follows, 1), (4, follows, 2), (5, stands, 0)] {
        level.landmarks.rooms.push(RoomSettings { room: RoomId(room), cut_scene: 0, camera, post: 1, song });
    }
    let bowl = Source { sound: 0, position: v(2100, -1300, 15000), near: 400, far: 2500, volume: 70 };
    level.landmarks.sources.push(bowl);
}
