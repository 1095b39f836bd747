//! `.meshb` meshes.

use greenroom_core::{Reader, Result, Writer};

use super::Rgba;
use super::fields::{ReadFields, WriteFields};

const FULL: u32 = 19;
const WITHOUT_NORMALS: u32 = 18;
const WITHOUT_UVS: u32 = 3;

/// In the flags of a mesh's texture or of a sprite.
pub const ADDITIVE: u32 = 0x400;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub name: String,
    pub radius: f32,
    pub centre: [f32; 3],
    pub bounds: [[f32; 3]; 2],
    /// Names and flags.
    pub textures: Vec<(String, u32)>,
    pub positions: Vec<[f32; 3]>,
    /// One of `normals` and `uvs` may be empty. Otherwise these three are as long as `positions`.
    pub normals: Vec<[f32; 3]>,
    pub colours: Vec<Rgba>,
    pub uvs: Vec<[f32; 2]>,
    pub groups: Vec<FaceGroup>,
    pub bones: Vec<String>,
    /// In the order of their vertices.
    pub weights: Vec<Weight>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FaceGroup {
    pub flags: u32,
    pub texture: Option<usize>,
    /// Clockwise on the screen when seen from the front.
    pub triangles: Vec<[usize; 3]>,
}

impl FaceGroup {
    pub(crate) const UNLIT: u32 = 0x20;
    pub(crate) const BLENDED: u32 = 0x5_0000;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weight {
    pub vertex: usize,
    pub bone: usize,
    pub share: f32,
}

impl Mesh {
    /// The PlayStation 2's meshes differ only in their wider indices, and say so nowhere.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        match Self::read_with(bytes, false) {
            Ok((mesh, 0)) => Ok(mesh),
            narrow => match Self::read_with(bytes, true) {
                Ok((mesh, 0)) => Ok(mesh),
                _ => narrow.map(|(mesh, _)| mesh),
            },
        }
    }

    /// Also gives the count of bytes left over.
    fn read_with(bytes: &[u8], wide_indices: bool) -> Result<(Self, usize)> {
        let from = &mut Reader::little(bytes);
        let mut mesh =
            Self { name: from.string()?, radius: from.f32()?, centre: from.floats()?, ..Self::default() };
        mesh.bounds = [from.floats()?, from.floats()?];
        from.skip(8)?;
        mesh.textures = from.list(8, |from| Ok((from.string()?, from.u32()?)))?;
        let layout = from.u32()?;
        if ![FULL, WITHOUT_NORMALS, WITHOUT_UVS].contains(&layout) {
            return Err(from.damaged(format!("a vertex layout of {layout}")));
        }
        mesh.positions = from.list(12, Reader::floats)?;
        let count = mesh.positions.len();
        mesh.normals = from.records(if layout == WITHOUT_NORMALS { 0 } else { count }, 12, Reader::floats)?;
        mesh.colours = from.records(count, 4, Reader::array)?;
        mesh.uvs = from.records(if layout == WITHOUT_UVS { 0 } else { count }, 8, Reader::floats)?;
        if from.at_end() {
            return Ok((mesh, 0));
        }
        let below = |from: &Reader, index: usize, bound: usize, what: &str| match index < bound {
            true => Ok(index),
            false => Err(from.damaged(format!("{what} {index} is named, of {bound}"))),
        };
        mesh.groups = from.list(12, |from| {
            let (flags, textured) = (from.u32()?, from.u32()? != 0);
            let texture = if textured { Some(from.count()?) } else { None };
            let corners = from.list(2, |from| {
                let index = if wide_indices { from.count()? } else { from.u16()?.into() };
                below(from, index, count, "vertex")
            })?;
            Ok(FaceGroup { flags, texture, triangles: corners.as_chunks().0.to_vec() })
        })?;
        if from.u32()? == 1 {
            mesh.bones = from.list(4, Reader::string)?;
            let mut vertices = 0usize;
            mesh.weights = from.list(12, |from| {
                vertices += usize::from(from.u32()? == 1);
                let (bone, share) = (from.count()?, from.f32()?);
                let vertex = below(from, vertices.saturating_sub(1), count, "vertex")?;
                Ok(Weight { vertex, bone: below(from, bone, mesh.bones.len(), "bone")?, share })
            })?;
        }
        Ok((mesh, from.remaining()))
    }

    pub fn write(&self) -> Vec<u8> {
        let mut to = Writer::little();
        to.string(&self.name)
            .f32(self.radius)
            .floats(&self.centre)
            .floats(self.bounds.as_flattened())
            .u32(1)
            .u32(0);
        to.list(&self.textures, |to, (name, flags)| to.string(name).u32(*flags));
        to.u32(match (self.normals.is_empty(), self.uvs.is_empty()) {
            (true, _) => WITHOUT_NORMALS,
            (_, true) => WITHOUT_UVS,
            _ => FULL,
        });
        to.list(&self.positions, |to, position| to.floats(position)).floats(self.normals.as_flattened());
        to.bytes(self.colours.as_flattened()).floats(self.uvs.as_flattened());
        to.list(&self.groups, |to, group| {
            to.u32(group.flags).list(group.texture.as_slice(), |to, &texture| to.count(texture));
            to.list(group.triangles.as_flattened(), |to, &index| to.u16(index as u16))
        });
        to.u32((!self.bones.is_empty()).into());
        if !self.bones.is_empty() {
            to.list(&self.bones, |to, name| to.string(name)).count(self.weights.len());
            let mut last = None;
            for weight in &self.weights {
                let starts_vertex = last.replace(weight.vertex) != Some(weight.vertex);
                to.u32(starts_vertex.into()).count(weight.bone).f32(weight.share);
            }
        }
        to.finish()
    }
}
