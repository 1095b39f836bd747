//! `LEVELnn.BIN`: rooms, their portals and their meshes.

use greenroom_core::{Context, Error, Reader, Result, Rgb, Writer};
use serde::{Deserialize, Serialize};

use super::fixed::{Bounds, Vector};
use super::model::END_OF_FACES;
use super::{Face, Mesh, Texture, Vectors, colour, long_vector, short_vector};

const TRIANGLES: u16 = 0x60;
const QUADS: u16 = 0x61;
const CLOSED: u16 = 2;
const MESH_HEADER: usize = 28;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RoomId(pub u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Portal {
    /// From the room's centre.
    pub corners: [Vector; 4],
    pub beyond: RoomId,
    pub closed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Room {
    pub centre: Vector,
    pub bounds: Bounds,
    pub portals: Vec<Portal>,
    /// The rooms that can be seen from it; any, if empty.
    pub visible: Vec<RoomId>,
    /// From the centre. Every face is textured, and faces that share a vertex share its colour.
    pub meshes: Vec<Mesh>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rooms(pub Vec<Room>);

fn counted<'a, T>(
    reader: &mut Reader<'a>,
    size: usize,
    mut read: impl FnMut(Reader<'a>) -> Result<T>,
) -> Result<Vec<T>> {
    let count = reader.u32()? as usize;
    reader.records(count, size, |reader| read(reader.take(size)?))
}

fn read_portal(mut reader: Reader<'_>) -> Result<Portal> {
    let corners = reader.records(4, 8, short_vector)?;
    Ok(Portal {
        corners: [0, 1, 2, 3].map(|index| corners[index].0),
        beyond: RoomId(corners[1].1),
        closed: corners[0].1 & CLOSED != 0,
    })
}

fn read_mesh(blob: &Reader<'_>, textures: &[Texture]) -> Result<Mesh> {
    let mut header = blob.at(20)?;
    let (count, faces_at) = (header.u32()? as usize, header.u32()? as usize);
    let (vertices, colours): (Vec<_>, Vec<Rgb>) = header
        .records(count, 12, |reader| Ok((short_vector(reader)?.0, colour(reader)?)))?
        .into_iter()
        .unzip();
    let (mut groups, mut faces) = (blob.at(faces_at)?, Vec::new());
    loop {
        let is_quad = match groups.u16()? {
            END_OF_FACES => return Ok(Mesh { vertices, faces }),
            kind @ (TRIANGLES | QUADS) => kind == QUADS,
            kind => return Err(groups.damaged(format!("a group of faces of kind {kind:#x}"))),
        };
        let count = groups.u16()?;
        faces.extend(groups.records(count.into(), 8, |reader| {
            let corners = Face::checked_corners(reader, is_quad, vertices.len())?;
            let texture = textures.get(usize::from(reader.u32()? as u16)).copied();
            Ok(Face {
                corners,
                is_quad,
                colours: corners.map(|corner| colours[usize::from(corner)]),
                texture,
                flags: 0,
            })
        })?);
    }
}

fn write_mesh(mesh: &Mesh, textures: &[Texture]) -> Vec<u8> {
    let mut colours = vec![Rgb::BLACK; 256];
    for (corner, colour) in mesh.faces.iter().flat_map(|face| face.corners.into_iter().zip(face.colours)) {
        colours[usize::from(corner)] = colour;
    }
    let bounds =
        mesh.vertices.iter().map(|&vertex| Bounds { min: vertex, max: vertex }).reduce(Bounds::union);
    let mut writer = Writer::little();
    writer.u32(0).short_bounds(bounds.unwrap_or_default());
    writer.u32(mesh.vertices.len() as u32).u32((MESH_HEADER + 12 * mesh.vertices.len()) as u32);
    for (&vertex, Rgb { r, g, b }) in mesh.vertices.iter().zip(colours) {
        writer.short_vector(vertex, 0).bytes(&[r, g, b, 0]);
    }
    for group in mesh.faces.chunk_by(|one, other| one.is_quad == other.is_quad) {
        writer.u16(if group[0].is_quad { QUADS } else { TRIANGLES }).u16(group.len() as u16);
        for face in group {
            let index = face.texture.and_then(|texture| textures.binary_search(&texture).ok());
            writer.bytes(&face.corners).u16(index.map_or(u16::MAX, |index| index as u16)).u16(0);
        }
    }
    writer.u16(END_OF_FACES).u16(1);
    writer.finish()
}

impl Rooms {
    pub fn get(&self, room: RoomId) -> Option<&Room> {
        self.0.get(usize::from(room.0))
    }

    pub fn iter(&self) -> impl Iterator<Item = (RoomId, &Room)> {
        (0..=u16::MAX).map(RoomId).zip(&self.0)
    }

    pub fn read(mut reader: Reader<'_>) -> Result<Self> {
        counted(&mut reader, 56, Ok)?;
        let mut portals = counted(&mut reader, 48, read_portal)?.into_iter();
        counted(&mut reader, 24, Ok)?;
        let mut rooms = counted(&mut reader, 112, |mut record| {
            let (centre, min, max) =
                (long_vector(&mut record)?, long_vector(&mut record)?, long_vector(&mut record)?);
            let portals = portals.by_ref().take(record.u32()? as usize).collect();
            Ok(Room { centre, bounds: Bounds { min, max }, portals, ..Room::default() })
        })?;
        let lists_start = reader.position();
        for room in &mut rooms {
            room.visible =
                reader.pascal()?.iter().map(|stored| RoomId(stored.wrapping_sub(1).into())).collect();
        }
        // A whole word, if the lists end on one; then each room's size, which its meshes repeat.
        reader.skip(4 - (reader.position() - lists_start) % 4 + 4 * rooms.len())?;
        let mut blobs = Vec::new();
        for _ in &rooms {
            let lengths = counted(&mut reader, 4, |mut length| length.u32())?;
            blobs.push(
                lengths.into_iter().map(|length| reader.take(length as usize)).collect::<Result<Vec<_>>>()?,
            );
        }
        let textures = counted(&mut reader, 12, |mut entry| Texture::read(&mut entry))?;
        for (index, (room, blobs)) in rooms.iter_mut().zip(blobs).enumerate() {
            room.meshes = blobs
                .iter()
                .map(|blob| read_mesh(blob, &textures))
                .collect::<Result<_>>()
                .within(|| format!("room {index}"))?;
        }
        Ok(Self(rooms))
    }

    pub fn write(&self) -> Result<Vec<u8>> {
        let meshes = || self.0.iter().flat_map(|room| &room.meshes);
        if meshes().any(|mesh| mesh.vertices.len() > 256) {
            return Err(Error::too_large("a room's mesh has at most 256 vertices"));
        }
        let mut textures: Vec<_> =
            meshes().flat_map(|mesh| &mesh.faces).filter_map(|face| face.texture).collect();
        textures.sort();
        textures.dedup();
        let mut writer = Writer::little();
        writer.u32(0).u32(self.0.iter().map(|room| room.portals.len() as u32).sum());
        for Portal { corners, beyond, closed } in self.0.iter().flat_map(|room| &room.portals) {
            let flags = [CLOSED * u16::from(*closed), beyond.0, 0, 0];
            corners
                .iter()
                .zip(flags)
                .fold(&mut writer, |writer, (&corner, flags)| writer.short_vector(corner, flags))
                .zeros(16);
        }
        writer.u32(0).u32(self.0.len() as u32);
        for room in &self.0 {
            writer.long_vector(room.centre).long_vector(room.bounds.min).long_vector(room.bounds.max);
            writer.u32(room.portals.len() as u32).zeros(60);
        }
        let lists_start = writer.position();
        for room in &self.0 {
            writer
                .pascal(&room.visible.iter().map(|room| (room.0 as u8).wrapping_add(1)).collect::<Vec<_>>());
        }
        writer.zeros(4 - (writer.position() - lists_start) % 4);
        let section = |room: &Room| {
            let blobs: Vec<_> = room.meshes.iter().map(|mesh| write_mesh(mesh, &textures)).collect();
            let mut section = Writer::little();
            blobs
                .iter()
                .fold(section.u32(blobs.len() as u32), |section, blob| section.u32(blob.len() as u32))
                .bytes(&blobs.concat());
            section.finish()
        };
        let sections: Vec<_> = self.0.iter().map(section).collect();
        sections
            .iter()
            .fold(&mut writer, |writer, section| writer.u32(section.len() as u32))
            .bytes(&sections.concat());
        writer.u32(textures.len() as u32);
        textures.iter().for_each(|texture| texture.write(&mut writer));
        Ok(writer.finish())
    }
}
