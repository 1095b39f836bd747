//! Gathers what is placed in the world into blocks and meshes.

use std::collections::BTreeMap;

use greenroom_core::Result;
use greenroom_daggerfall::format::PictureId;
use greenroom_daggerfall::format::arch3d::Mesh;
use greenroom_daggerfall::format::bsa::{self, Key};
use greenroom_daggerfall::format::maps::Placement;
use greenroom_daggerfall::format::rdb::{Block, Flat, Light, Model, Object, Reference, Resource};
use greenroom_daggerfall::world::flipped;
use greenroom_gfx::{Surface, Vec3};

use super::grid::Side;
use super::shapes::Piece;

const FIRST_MESH: u32 = 10_000;

#[derive(Default)]
pub struct Site {
    blocks: BTreeMap<[i8; 2], Block>,
    meshes: Vec<(u32, Mesh)>,
    count: i32,
    /// Pictures with shadows painted on them.
    pub floors: Vec<Surface<u8>>,
    pub lights: Vec<(Vec3, f32)>,
    /// What throws a shadow on the floor: its foot, radius and height.
    pub obstacles: Vec<(Vec3, f32, f32)>,
}

fn square(place: Vec3) -> [i8; 2] {
    [place.x, -place.z].map(|part| (part / 2048.0).floor() as i8)
}

fn block_name(index: usize) -> String {
    format!("S{:07}.RDB", index + 1)
}

pub fn flat(picture: PictureId) -> Flat {
    Flat { picture, trigger: 0, magnitude: 0, sound: 0, next: -1, action: 0 }
}

impl Site {
    fn block(&mut self, place: Vec3) -> &mut Block {
        let empty = || Block { references: Vec::new(), cells: vec![Vec::new(); 16] };
        self.blocks.entry(square(place)).or_insert_with(empty)
    }

    /// Gives the offset by which actions name it.
    pub fn add(&mut self, place: Vec3, resource: Resource) -> i32 {
        self.add_to(place, place, resource)
    }

    /// In the block that `owner` lies in.
    pub fn add_to(&mut self, owner: Vec3, place: Vec3, resource: Resource) -> i32 {
        let [x, y, z] = flipped(place).to_array().map(|part| part.round() as i32);
        let ([east, north], offset) = (square(owner).map(i32::from), self.count + 1);
        let position = [x - 2048 * east, y, z - 2048 * north];
        let cell = (position[2] / 512).clamp(0, 3) * 4 + (position[0] / 512).clamp(0, 3);
        self.block(owner).cells[cell as usize].push(Object { offset, position, resource });
        self.count = offset;
        offset
    }

    /// After every other object, since saves know objects by their order.
    pub fn add_last(&mut self, place: Vec3, flat: Flat) {
        let Some((square, block)) = self.blocks.iter_mut().next_back() else { return };
        let [x, y, z] = flipped(place).to_array().map(|part| part.round() as i32);
        let position = [x - 2048 * i32::from(square[0]), y, z - 2048 * i32::from(square[1])];
        self.count += 1;
        block.cells[15].push(Object { offset: self.count, position, resource: Resource::Flat(flat) });
    }

    /// With its back to `side`.
    pub fn model(&mut self, piece: Piece, tag: &str, place: Vec3, side: Side, mut model: Model) -> i32 {
        let known = self.meshes.iter().find(|mesh| mesh.1 == piece.0).map(|mesh| mesh.0);
        let id = known.unwrap_or(FIRST_MESH + self.meshes.len() as u32);
        self.meshes.extend(known.is_none().then_some((id, piece.0)));
        let (reference, references) =
            (Reference { model: id.to_string(), tag: tag.into() }, &mut self.block(place).references);
        if !references.contains(&reference) {
            references.push(reference.clone());
        }
        model.reference = references.iter().take_while(|&other| *other != reference).count() as u16;
        model.angles[1] = side as i32 * 512;
        self.add(place, Resource::Model(model))
    }

    pub fn put(&mut self, piece: Piece, place: Vec3, side: Side) {
        self.model(piece, "XXX", place, side, Model::default());
    }

    pub fn light(&mut self, place: Vec3, radius: u16) {
        self.lights.push((place, 3.0 * f32::from(radius)));
        self.add(place, Resource::Light(Light { flags: 16, unknown: 0, radius }));
    }

    pub fn placements(&self) -> Vec<Placement> {
        let placement = |(index, &grid)| Placement { grid, name: block_name(index), start: grid == [0, 0] };
        self.blocks.keys().enumerate().map(placement).collect()
    }

    pub fn block_archive(&self) -> Result<Vec<u8>> {
        let records = self
            .blocks
            .values()
            .enumerate()
            .map(|(index, block)| Ok((Key::Name(block_name(index)), block.write()?)));
        bsa::write(&records.collect::<Result<Vec<_>>>()?)
    }

    pub fn mesh_archive(&self) -> Result<Vec<u8>> {
        let records = self.meshes.iter().map(|(id, mesh)| Ok((Key::Number(*id), mesh.write()?)));
        bsa::write(&records.collect::<Result<Vec<_>>>()?)
    }
}
