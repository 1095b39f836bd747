//! Privateer's Hold from the corpus: its published layout, and another program's export of it.

use std::collections::BTreeMap;
use std::fs;

use greenroom_daggerfall::format::arch3d::{Corner, Mesh, Plane};
use greenroom_daggerfall::format::bsa::{self, Key};
use greenroom_daggerfall::format::maps::{self, Layout, Location, Placement};
use greenroom_daggerfall::format::rdb::{Block, Model, Object, Reference, Resource};
use greenroom_daggerfall::format::texture::{self, Record};
use greenroom_daggerfall::format::{PictureId, json, palette};
use greenroom_daggerfall::world::{METRES_PER_UNIT, flipped};
use greenroom_gfx::{Picture, Rgb, Surface, Vec3, png};
use greenroom_testkit::corpus;
use serde_json::Value;

const BLOCKS: [(&str, [i8; 2]); 5] = [
    ("S0000999", [0, 0]),
    ("B0000009", [-1, 0]),
    ("B0000006", [0, -1]),
    ("B0000003", [1, 0]),
    ("B0000012", [0, 1]),
];

type Files = Vec<(String, Vec<u8>)>;

pub fn read(path: &str) -> Vec<u8> {
    fs::read(corpus(&format!("daggerfall/{path}"))).unwrap()
}

/// MAPS.BSA and BLOCKS.BSA, with each block as `edit` leaves it.
pub fn layout(mut edit: impl FnMut(&mut Block, bool)) -> Vec<(String, Vec<u8>)> {
    let blocks =
        BLOCKS.map(|(name, grid)| Placement { grid, name: format!("{name}.RDB"), start: grid == [0, 0] });
    let records = blocks.clone().map(|Placement { name, start, .. }| {
        let mut block = json::read_block(&read(&format!("blocks/{name}.json"))).unwrap();
        edit(&mut block, start);
        (Key::Name(name), block.write().unwrap())
    });
    let dungeon = Some(Layout { id: 50050, blocks: blocks.into() });
    let mut regions = vec![Vec::new(); 17];
    regions.push(vec![Location {
        name: "Privateer's Hold".into(),
        exterior_id: 50049,
        dungeon,
        ..Location::default()
    }]);
    vec![
        ("MAPS.BSA".into(), maps::write(&regions).unwrap()),
        ("BLOCKS.BSA".into(), bsa::write(&records).unwrap()),
    ]
}

pub struct Glb {
    pub document: Value,
    binary: Vec<u8>,
}

/// A texture's index, and three places in units with their UVs.
pub type Triangle = (usize, [(Vec3, [f32; 2]); 3]);

fn index(value: &Value) -> usize {
    value.as_u64().unwrap_or(0) as usize
}

impl Glb {
    pub fn new(bytes: &[u8]) -> Self {
        let end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        Self { document: serde_json::from_slice(&bytes[20..end]).unwrap(), binary: bytes[end + 8..].into() }
    }

    pub fn hold() -> Self {
        Self::new(&read("privateers-hold/privateers-hold.glb"))
    }

    fn view(&self, owner: &Value) -> &[u8] {
        let view = &self.document["bufferViews"][index(&owner["bufferView"])];
        &self.binary[index(&view["byteOffset"])..][..index(&view["byteLength"])]
    }

    fn words(&self, accessor: &Value) -> &[[u8; 4]] {
        self.view(&self.document["accessors"][index(accessor)]).as_chunks().0
    }

    /// Of every mesh, in its own space.
    pub fn triangles(&self) -> Vec<Triangle> {
        let meshes = self.document["meshes"].as_array().unwrap();
        let triangles =
            meshes.iter().flat_map(|mesh| mesh["primitives"].as_array().unwrap()).flat_map(|primitive| {
                let [places, uvs] =
                    ["POSITION", "TEXCOORD_0"].map(|name| self.words(&primitive["attributes"][name]));
                let material = &self.document["materials"][index(&primitive["material"])];
                let texture = index(&material["pbrMetallicRoughness"]["baseColorTexture"]["index"]);
                let corner = move |word: [u8; 4]| {
                    let at = u32::from_le_bytes(word) as usize;
                    let place = Vec3::from([0, 1, 2].map(|axis| f32::from_le_bytes(places[3 * at + axis])));
                    (place / METRES_PER_UNIT, [0, 1].map(|axis| f32::from_le_bytes(uvs[2 * at + axis])))
                };
                self.words(&primitive["indices"])
                    .as_chunks()
                    .0
                    .iter()
                    .map(move |&three| (texture, <[_; 3]>::map(three, corner)))
            });
        triangles.collect()
    }

    pub fn textures(&self) -> Vec<Picture> {
        let images = self.document["images"].as_array().unwrap();
        images.iter().map(|image| png::decode(self.view(image)).unwrap()).collect()
    }

    /// Its triangles as meshes, one for each cube of 256 units that has any, with the cube's corner;
    /// and the files of their textures.
    pub fn as_meshes(&self) -> (Vec<([i32; 3], Mesh)>, Files) {
        // The export took the wrong palette.
        let colours = palette::read(&read("original/PAL.PAL")).unwrap();
        let indices: BTreeMap<Rgb, u8> = (0..=255).map(|index| (colours[index], index)).collect();
        let frames = Vec::from_iter(self.textures().iter().map(|picture| {
            Surface::from_fn(picture.width(), picture.height(), |x, y| indices[&picture.get(x, y).unwrap()])
        }));
        let mut meshes: BTreeMap<[i32; 3], Mesh> = BTreeMap::new();
        for (texture, corners) in self.triangles() {
            let middle = flipped(corners[0].0 + corners[1].0 + corners[2].0) / 3.0;
            let origin = middle.to_array().map(|part| (part / 256.0).floor() as i32 * 256);
            let (mesh, size) =
                (meshes.entry(origin).or_default(), [frames[texture].width(), frames[texture].height()]);
            let mut last = [0, 1].map(|axis| corners[0].1[axis].floor());
            let corners = corners.map(|(place, uv)| {
                let place = flipped(place).to_array();
                mesh.points
                    .push([0, 1, 2].map(|axis| ((place[axis] - origin[axis] as f32) * 256.0).round() as i32));
                let before = std::mem::replace(&mut last, uv);
                let uv =
                    [0, 1].map(|axis| ((uv[axis] - before[axis]) * size[axis] as f32 * 16.0).round() as i16);
                Corner { point: mesh.points.len() as u32 - 1, uv }
            });
            let picture = PictureId::new(500 + texture as u16 / 10, texture as u8 % 10);
            mesh.planes.push(Plane { picture, normal: [0; 3], corners: corners.into() });
        }
        let archives = (500..).zip(frames.chunks(10)).map(|(archive, frames)| {
            let records =
                frames.iter().map(|frame| Record { frames: vec![frame.clone()], ..Record::default() });
            (texture::file_name(archive), texture::write("", &Vec::from_iter(records)).unwrap())
        });
        let files = archives.chain([("ART_PAL.COL".into(), read("original/ART_PAL.COL"))]).collect();
        (meshes.into_iter().collect(), files)
    }
}

/// A game in which the export's triangles take the place of the Hold's models. Its lights and markers stay.
pub fn exported_hold() -> Vec<(String, Vec<u8>)> {
    exported_hold_without(|_| false)
}

pub fn exported_hold_without(is_left_out: impl Fn([Vec3; 3]) -> bool) -> Vec<(String, Vec<u8>)> {
    let (mut meshes, textures) = Glb::hold().as_meshes();
    for (origin, Mesh { points, planes, .. }) in &mut meshes {
        let place = |point: [i32; 3]| {
            flipped(Vec3::from([0, 1, 2].map(|axis| origin[axis] as f32 + point[axis] as f32 / 256.0)))
        };
        planes.retain(|plane| {
            !is_left_out([0, 1, 2].map(|corner| place(points[plane.corners[corner].point as usize])))
        });
    }
    let layout = layout(|block, is_start| {
        let is_kept = |object: &Object| match &object.resource {
            Resource::Model(_) => false,
            Resource::Flat(flat) => flat.picture.archive == 199,
            Resource::Light(_) => true,
        };
        block.cells.iter_mut().for_each(|cell| cell.retain(is_kept));
        block.references.clear();
        for (reference, &(position, _)) in (0..).zip(&meshes).filter(|_| is_start) {
            block.references.push(Reference { model: (10_000 + reference).to_string(), tag: "XXX".into() });
            block.cells[0].push(Object {
                offset: 0,
                position,
                resource: Resource::Model(Model { reference, ..Model::default() }),
            });
        }
    });
    let records =
        Vec::from_iter((10_000..).zip(&meshes).map(|(id, mesh)| (Key::Number(id), mesh.1.write().unwrap())));
    [layout, textures, vec![("ARCH3D.BSA".into(), bsa::write(&records).unwrap())]].concat()
}
