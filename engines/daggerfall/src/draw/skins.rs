//! Textures, and meshes as triangles by texture, made when they are first seen.

use std::collections::BTreeMap;
use std::sync::Arc;

use greenroom_core::{Cache, Error, Rgb, limits};
use greenroom_gfx::raster::{Clut, Texture, Vertex};
use greenroom_gfx::{Palette, Surface, Vec3};

use crate::assets::Library;
use crate::format::{MeshId, PictureId};
use crate::world::{Shape, TextureTable};

pub struct Skin {
    /// Never empty.
    frames: Vec<Texture>,
    pub is_stand_in: bool,
}

impl Skin {
    pub fn frame(&self, count: u64) -> &Texture {
        &self.frames[(count % self.frames.len() as u64) as usize]
    }
}

/// The faces of a mesh that have one picture.
#[derive(Default)]
pub struct Part {
    /// After the texture table.
    pub picture: Option<PictureId>,
    pub vertices: Vec<Vertex>,
    pub normals: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

/// A magenta chequer.
pub fn stand_in() -> (Surface<u8>, Palette) {
    let palette = [Rgb::hex(0x301030), Rgb::hex(0xe020e0)].into_iter().collect();
    (Surface::from_fn(16, 16, |x, y| u8::from((x < 8) != (y < 8))), palette)
}

/// For one dungeon.
pub struct Skins {
    pub palette: Palette,
    skins: Cache<(Option<PictureId>, bool), Skin>,
    parts: Cache<Option<MeshId>, Vec<Part>>,
    pub problems: Vec<Error>,
}

impl Skins {
    /// With no palette, pictures are grey.
    pub fn new(library: &Library) -> Self {
        let mut problems = Vec::new();
        let palette =
            library.palette().map_err(|error| problems.push(error)).unwrap_or_else(|()| Palette::greys());
        let (skins, parts) = (Cache::new(limits::CACHE_BYTES / 2), Cache::new(limits::CACHE_BYTES / 3));
        Self { palette, skins, parts, problems }
    }

    /// Index 0 is clear in a sprite.
    pub fn skin(&mut self, library: &Library, picture: Option<PictureId>, is_sprite: bool) -> Arc<Skin> {
        self.skins.get_or_insert_with((picture, is_sprite), || {
            let record =
                picture.and_then(|id| library.picture(id).map_err(|error| self.problems.push(error)).ok());
            let is_stand_in = record.is_none();
            let (frames, clut) = match record {
                Some(record) => (record.frames, Clut::new(&self.palette, is_sprite.then_some(0))),
                None => (vec![stand_in().0], Clut::new(&stand_in().1, None)),
            };
            let frames: Vec<_> = frames.iter().map(|frame| Texture::from_indices(frame, &clut)).collect();
            let size = frames.iter().map(Texture::byte_size).sum();
            (Skin { frames, is_stand_in }, size)
        })
    }

    pub fn forget_parts(&mut self) {
        self.parts.clear();
    }

    pub fn parts(&mut self, library: &Library, shape: &Shape, table: &TextureTable) -> Arc<Vec<Part>> {
        self.parts.get(&shape.id).unwrap_or_else(|| {
            let mut parts = BTreeMap::new();
            for face in &shape.faces {
                let picture = face.picture.map(|picture| table.apply(picture));
                let part = parts.entry(picture).or_insert_with(|| Part { picture, ..Part::default() });
                let (skin, first) = (self.skin(library, picture, false), part.vertices.len() as u32);
                let (width, height) = (skin.frame(0).width() as f32, skin.frame(0).height() as f32);
                let corners =
                    face.corners.iter().map(|&(place, [u, v])| Vertex::new(place, [u / width, v / height]));
                part.vertices.extend(corners);
                part.normals.resize(part.vertices.len(), face.normal);
                part.triangles
                    .extend((first + 2..part.vertices.len() as u32).map(|last| [first, last - 1, last]));
            }
            let size = parts.values().map(|part| part.vertices.len() * 60).sum();
            self.parts.insert(shape.id, parts.into_values().collect(), size)
        })
    }
}
