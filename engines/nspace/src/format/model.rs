//! `DBnnMOD.BIN`: a level's models.

use std::collections::BTreeMap;

use greenroom_core::{Context, Error, Reader, Result, Rgb, Writer, limits};
use serde::{Deserialize, Serialize};

use super::fixed::{Bounds, Vector};
use super::{Vectors, colour, short_bounds, short_vector};

const MAGIC: u32 = 0xc0de_0001;
const OFFSET_BITS: u32 = 21;
pub(super) const END_OF_FACES: u16 = 0xff;
const POLYGON: u16 = 0x20;
const TEXTURED: u16 = 4;
const QUAD: u16 = 8;
const GOURAUD: u16 = 0x10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ModelId(pub u16);

/// A face's place in video memory, in the GPU's own words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Texture {
    pub texels: [[u8; 2]; 4],
    pub palette: u16,
    pub page: u16,
}

impl Texture {
    pub(super) fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let (first, palette, second, page) = (reader.array()?, reader.u16()?, reader.array()?, reader.u16()?);
        Ok(Self { texels: [first, second, reader.array()?, reader.array()?], palette, page })
    }

    pub(super) fn write(&self, writer: &mut Writer) {
        let [first, second, third, fourth] = &self.texels;
        writer.bytes(first).u16(self.palette).bytes(second).u16(self.page).bytes(third).bytes(fourth);
    }
}

/// A quad is the triangles 0-1-2 and 1-2-3. A triangle repeats its last corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Face {
    pub corners: [u8; 4],
    pub is_quad: bool,
    /// On a textured face, 128 leaves the texture as it is.
    pub colours: [Rgb; 4],
    pub texture: Option<Texture>,
    /// A room's faces have none.
    pub flags: u8,
}

impl Face {
    pub const TWO_SIDED: u8 = 1;
    pub const TRANSLUCENT: u8 = 0x80;

    /// The console's way of blending, from 0 to 3, if it is translucent.
    pub fn blend(&self) -> Option<u8> {
        let word = self.texture.map_or(self.flags, |texture| texture.page as u8);
        (self.flags & Self::TRANSLUCENT != 0).then_some(word >> 5 & 3)
    }

    /// Indices into `corners`, each triangle wound the same way.
    pub(crate) fn triangles(&self) -> &'static [[usize; 3]] {
        if self.is_quad { &[[0, 1, 2], [2, 1, 3]] } else { &[[0, 1, 2]] }
    }

    pub(super) fn checked_corners(
        reader: &mut Reader<'_>,
        is_quad: bool,
        vertices: usize,
    ) -> Result<[u8; 4]> {
        let [a, b, c, d] = reader.array()?;
        let corners = [a, b, c, if is_quad { d } else { c }];
        match corners.iter().find(|&&corner| usize::from(corner) >= vertices) {
            Some(corner) => Err(reader.damaged(format!("a face names vertex {corner} of {vertices}"))),
            None => Ok(corners),
        }
    }

    fn kind(&self) -> u16 {
        let is_flat = self.colours.iter().all(|&colour| colour == self.colours[0]);
        POLYGON
            | (TEXTURED * u16::from(self.texture.is_some()))
            | (QUAD * u16::from(self.is_quad))
            | (GOURAUD * u16::from(!is_flat))
    }
}

/// At most 256 vertices.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mesh {
    pub vertices: Vec<Vector>,
    pub faces: Vec<Face>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Model {
    /// For culling only: an object's size comes from its boxes.
    pub radius: u16,
    pub boxes: Vec<Bounds>,
    pub mesh: Mesh,
}

impl Model {
    /// `model` begins at the model, from which its offsets count.
    fn read(model: &Reader<'_>) -> Result<Self> {
        let mut header = model.at(8)?;
        let (radius, box_count, boxes_at) = (header.u16()?, header.u16()?, header.u32()?);
        let (vertex_count, colour_count) = (header.u16()?, header.u16()?);
        let (vertices_at, colours_at, faces_at) = (header.u32()?, header.u32()?, header.u32()?);
        // The offset of an empty list means nothing.
        let list = |offset: u32, count: u16| model.at(if count == 0 { 0 } else { offset as usize });
        limits::count("boxes", box_count.into(), limits::MODEL_BOXES)?;
        let boxes = list(boxes_at, box_count)?.records(box_count.into(), 16, short_bounds)?;
        // A face names them by a byte, so no more can be used.
        let vertices =
            list(vertices_at, vertex_count)?
                .records(vertex_count.min(256).into(), 8, |reader| Ok(short_vector(reader)?.0))?;
        let palette = list(colours_at, colour_count)?.records(colour_count.min(256).into(), 4, colour)?;
        let (mut groups, mut faces) = (model.at(faces_at as usize)?, Vec::new());
        loop {
            let (kind, count) = (groups.u16()?, groups.u16()?);
            if kind == END_OF_FACES {
                return Ok(Self { radius, boxes, mesh: Mesh { vertices, faces } });
            }
            if kind & !(TEXTURED | QUAD | GOURAUD) != POLYGON || faces.len() > usize::from(u16::MAX) {
                return Err(groups.damaged(format!("a group of faces of kind {kind:#x}")));
            }
            faces.extend(groups.records(count.into(), 12, |reader| {
                let is_quad = kind & QUAD != 0;
                let flags = reader.u32()? as u8;
                let corners = Face::checked_corners(reader, is_quad, vertices.len())?;
                let shade @ [r, g, b, last] = reader.array()?;
                let indexed =
                    |index: u8| palette.get(usize::from(index)).copied().unwrap_or(Rgb::hex(0x808080));
                let colours = match kind & GOURAUD {
                    0 => [Rgb { r, g, b }; 4],
                    _ => [shade[0], shade[1], shade[2], if is_quad { last } else { b }].map(indexed),
                };
                let texture = (kind & TEXTURED != 0).then(|| Texture::read(reader)).transpose()?;
                Ok(Face { corners, is_quad, colours, texture, flags })
            })?);
        }
    }

    fn write(&self) -> Result<Vec<u8>> {
        let Mesh { vertices, faces } = &self.mesh;
        let mut palette: Vec<_> =
            faces.iter().filter(|face| face.kind() & GOURAUD != 0).flat_map(|face| face.colours).collect();
        palette.sort();
        palette.dedup();
        if palette.len().max(vertices.len()) > 256 {
            return Err(Error::too_large("a model has at most 256 vertices and 256 shades"));
        }
        let vertices_at = 32 + 16 * self.boxes.len() as u32;
        let colours_at = vertices_at + 8 * vertices.len() as u32;
        let mut writer = Writer::little();
        writer.zeros(8).u16(self.radius).u16(self.boxes.len() as u16).u32(32);
        writer.u16(vertices.len() as u16).u16(palette.len() as u16);
        writer.u32(vertices_at).u32(colours_at).u32(colours_at + 4 * palette.len() as u32);
        self.boxes.iter().fold(&mut writer, |writer, &bounds| writer.short_bounds(bounds));
        vertices.iter().fold(&mut writer, |writer, &vertex| writer.short_vector(vertex, 0));
        palette.iter().fold(&mut writer, |writer, shade| writer.bytes(&[shade.r, shade.g, shade.b, 0]));
        for group in faces.chunk_by(|one, other| one.kind() == other.kind()) {
            let kind = group[0].kind();
            writer.u16(kind).u16(group.len() as u16);
            for Face { corners, colours, texture, flags, .. } in group {
                let indices = colours.map(|shade| palette.binary_search(&shade).unwrap_or(0) as u8);
                let flat = [colours[0].r, colours[0].g, colours[0].b, kind as u8];
                writer.u32((*flags).into()).bytes(corners).bytes(if kind & GOURAUD == 0 {
                    &flat
                } else {
                    &indices
                });
                texture.inspect(|texture| texture.write(&mut writer));
            }
        }
        writer.u16(END_OF_FACES).u16(1);
        Ok(writer.finish())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Models {
    pub by_id: BTreeMap<ModelId, Model>,
    /// The model stored first. The game cannot tell it from a missing one, and hides objects that have it.
    pub first: Option<ModelId>,
}

impl Models {
    pub fn read(mut reader: Reader<'_>) -> Result<Self> {
        if reader.u32()? != MAGIC {
            return Err(reader.at(0)?.damaged("this is no file of models"));
        }
        let count = usize::from(reader.u32()? as u16);
        let entries = reader.records(count, 4, Reader::u32)?;
        let (mut models, mut faces) = (Self::default(), 0);
        for entry in entries.into_iter().filter(|&entry| entry != u32::MAX) {
            let (id, offset) =
                (ModelId((entry >> OFFSET_BITS) as u16), (entry & ((1 << OFFSET_BITS) - 1)) as usize);
            let model = reader
                .at(reader.position() + offset)
                .and_then(|mut at| Model::read(&at.take(at.remaining())?));
            let model = model.within(|| format!("model {}", id.0))?;
            faces += model.mesh.faces.len();
            if faces > reader.remaining() {
                return Err(reader.damaged("its models overlap"));
            }
            models.by_id.insert(id, model);
            models.first = models.first.or((offset == 0).then_some(id));
        }
        Ok(models)
    }

    /// The model with the lowest id is stored first.
    pub fn write(&self) -> Result<Vec<u8>> {
        let (mut table, mut bodies) = (Writer::little(), Vec::new());
        table.u32(MAGIC).u32(self.by_id.len() as u32);
        for (id, model) in &self.by_id {
            table.u32(u32::from(id.0) << OFFSET_BITS | bodies.len() as u32);
            bodies.extend(model.write()?);
        }
        table.bytes(&bodies);
        Ok(table.finish())
    }
}
