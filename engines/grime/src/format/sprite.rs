//! `.sprb` sprites: one textured quad that faces the camera.

use greenroom_core::{Reader, Result, Writer};

use super::Rgba;
use super::fields::{ReadFields, WriteFields};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sprite {
    pub name: String,
    pub texture: String,
    /// May hold [`super::mesh::ADDITIVE`].
    pub texture_flags: u32,
    pub size: [f32; 2],
    pub offset: [f32; 3],
    /// Clockwise from the top left.
    pub colours: [Rgba; 4],
    pub uvs: [[f32; 2]; 4],
    pub flags: u32,
}

impl Sprite {
    pub const DEPTH_TESTED: u32 = 0x100;

    pub fn read(bytes: &[u8]) -> Result<Self> {
        let from = &mut Reader::little(bytes);
        let colour = |from: &mut Reader| from.wide_colour().map(|[a, r, g, b]| [r, g, b, a]);
        Ok(Self {
            name: from.string()?,
            texture: from.skip(40).and_then(|()| from.string())?,
            texture_flags: from.u32()?,
            size: from.floats()?,
            offset: from.floats()?,
            colours: [colour(from)?, colour(from)?, colour(from)?, colour(from)?],
            uvs: [from.floats()?, from.floats()?, from.floats()?, from.floats()?],
            flags: from.u32()?,
        })
    }

    pub fn write(&self) -> Vec<u8> {
        let mut to = Writer::little();
        to.string(&self.name).zeros(40).string(&self.texture).u32(self.texture_flags);
        to.floats(&self.size).floats(&self.offset);
        self.colours.iter().fold(&mut to, |to, &[r, g, b, a]| to.wide_colour(&[a, r, g, b]));
        to.floats(self.uvs.as_flattened()).u32(self.flags);
        to.finish()
    }
}
