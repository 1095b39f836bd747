//! Solids with their light baked in.

use std::f32::consts::PI;

use greenroom_core::Rgb;
use greenroom_nspace::format::fixed::{Bounds, Vector};
use greenroom_nspace::format::{Database, Face, Mesh, Model, ModelId, Texture};

use super::textures::{Surface, dimmed};

pub const fn v(x: i32, y: i32, z: i32) -> Vector {
    Vector::new(x, y, z)
}

/// The corners run top left, top right, bottom left, bottom right, as the front is seen.
pub fn quad(mesh: &mut Mesh, corners: [Vector; 4], colours: [Rgb; 4], texture: Option<Texture>) {
    let first = mesh.vertices.len() as u8;
    mesh.vertices.extend(corners);
    mesh.faces.push(Face {
        corners: [0, 1, 2, 3].map(|corner| first + corner),
        is_quad: true,
        colours,
        texture,
        flags: 0,
    });
}

/// In percent, for light from above and a little to one side. Coarse, since a model has 256 shades.
fn light(normal: Vector) -> i32 {
    82 + (normal.dot(v(8, -26, -6)) / i64::from(normal.length().max(1))) as i32 / 3 * 3
}

#[derive(Clone, Copy)]
pub enum Finish {
    Paint(u32),
    Covering(Surface),
}

#[derive(Default)]
pub struct Solid {
    mesh: Mesh,
    boxes: Vec<Bounds>,
}

impl Solid {
    pub fn cuboid(self, centre: Vector, half: Vector, finish: Finish) -> Self {
        self.fronted(centre, half, finish, finish)
    }

    /// `front` covers the two faces that look along z.
    pub fn fronted(mut self, centre: Vector, half: Vector, front: Finish, rest: Finish) -> Self {
        let first = self.mesh.vertices.len();
        self.mesh.vertices.extend(Bounds::about(half).moved(centre).corners());
        let faces = [
            ([0, 1, 2, 3], v(0, 0, -1), front),
            ([5, 4, 7, 6], v(0, 0, 1), front),
            ([4, 0, 6, 2], v(-1, 0, 0), rest),
            ([1, 5, 3, 7], v(1, 0, 0), rest),
            ([4, 5, 0, 1], v(0, -1, 0), rest),
            ([2, 3, 6, 7], v(0, 1, 0), rest),
        ];
        for (indices, normal, finish) in faces {
            let (colour, texture) = match finish {
                Finish::Paint(colour) => (colour, None),
                Finish::Covering(surface) => (0x888480, Some(surface.whole())),
            };
            let shade =
                |index: usize| dimmed(Rgb::hex(colour), light(normal) + if index & 2 == 0 { 6 } else { -9 });
            let corners = indices.map(|index| (first + index) as u8);
            self.mesh.faces.push(Face {
                corners,
                is_quad: true,
                colours: indices.map(shade),
                texture,
                flags: 0,
            });
        }
        self
    }

    /// An ellipsoid whose segments take turns at the colours.
    pub fn ball(mut self, centre: Vector, radii: Vector, colours: &[u32]) -> Self {
        let (rings, segments) = if radii.x > 70 { (5, 8) } else { (3, 5) };
        let first = self.mesh.vertices.len();
        let normal = |ring: usize, segment: usize| {
            let (down, round) =
                (PI * ring as f32 / rings as f32, 2.0 * PI * segment as f32 / segments as f32);
            Vector::from(
                [
                    libm::sinf(down) * libm::sinf(round),
                    -libm::cosf(down),
                    -libm::sinf(down) * libm::cosf(round),
                ]
                .map(|axis| (axis * 1024.0) as i32),
            )
        };
        let grid =
            |rows: usize| (0..rows).flat_map(move |ring| (0..segments).map(move |segment| (ring, segment)));
        self.mesh.vertices.extend(grid(rings + 1).map(|(ring, segment)| {
            centre + normal(ring, segment).zip(radii, |axis, radius| axis * radius / 1024)
        }));
        for (ring, segment) in grid(rings) {
            let places = [(0, 0), (0, 1), (1, 0), (1, 1)]
                .map(|(down, round)| (ring + down, (segment + round) % segments));
            self.mesh.faces.push(Face {
                corners: places.map(|(ring, segment)| (first + ring * segments + segment) as u8),
                is_quad: true,
                colours: places.map(|(ring, round)| {
                    dimmed(Rgb::hex(colours[segment % colours.len()]), light(normal(ring, round)))
                }),
                texture: None,
                flags: 0,
            });
        }
        self
    }

    /// Five points, thick in the middle.
    pub fn star(mut self, radius: i32, colour: u32) -> Self {
        let rim = |step: i32| {
            let (angle, reach) =
                (PI * step as f32 / 5.0, radius as f32 * if step % 2 == 0 { 1.0 } else { 0.45 });
            v((libm::sinf(angle) * reach) as i32, -(libm::cosf(angle) * reach) as i32, 0)
        };
        for step in 0..10 {
            let shade = dimmed(Rgb::hex(colour), if step % 2 == 0 { 110 } else { 82 });
            quad(
                &mut self.mesh,
                [v(0, 0, -radius / 3), rim(step), rim(step + 1), v(0, 0, radius / 3)],
                [shade; 4],
                None,
            );
        }
        self.flagged(Face::TWO_SIDED)
    }

    /// Gives these flags to every face so far.
    pub fn flagged(mut self, flags: u8) -> Self {
        self.mesh.faces.iter_mut().for_each(|face| face.flags |= flags);
        self
    }

    pub fn blocking(mut self, centre: Vector, half: Vector) -> Self {
        self.boxes.push(Bounds::about(half).moved(centre));
        self
    }

    pub fn add_to(self, level: &mut Database) -> ModelId {
        // The game hides whatever has the first model, so that one is left empty.
        level.models.by_id.entry(ModelId(0)).or_default();
        let (id, radius) = (
            ModelId(level.models.by_id.len() as u16),
            self.mesh.vertices.iter().map(|vertex| vertex.length()).max(),
        );
        level
            .models
            .by_id
            .insert(id, Model { radius: radius.unwrap_or(0) as u16, boxes: self.boxes, mesh: self.mesh });
        id
    }
}
