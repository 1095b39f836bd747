//! Meshes. Points and normals are in 1/256 unit with y down, and texture places in 1/16 texel.

use greenroom_core::{Error, Reader, Result, Writer};

use super::{MeshId, PictureId, narrow, triple};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Version {
    V25,
    V26,
    #[default]
    V27,
}

impl Version {
    fn mark(self) -> &'static [u8; 4] {
        match self {
            Self::V25 => b"v2.5",
            Self::V26 => b"v2.6",
            Self::V27 => b"v2.7",
        }
    }

    /// What a corner's offset counts for one point.
    fn point_step(self) -> u32 {
        if self == Self::V25 { 4 } else { 12 }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mesh {
    pub version: Version,
    pub radius: u32,
    pub points: Vec<[i32; 3]>,
    pub planes: Vec<Plane>,
}

/// Its corners run anticlockwise as its front is seen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plane {
    pub picture: PictureId,
    pub normal: [i32; 3],
    pub corners: Vec<Corner>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Corner {
    pub point: u32,
    /// As stored: see [`Mesh::outline`].
    pub uv: [i16; 2],
}

/// A corner as it is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mapped {
    pub point: [i32; 3],
    pub texels: [f32; 2],
}

impl Mesh {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::little(bytes);
        let mark = reader.array()?;
        let version =
            [Version::V25, Version::V26, Version::V27].into_iter().find(|known| *known.mark() == mark);
        let version = version.ok_or_else(|| match mark {
            [b'v', _, b'.', _] => Error::unsupported(format!("a mesh of version {}", mark.escape_ascii())),
            _ => Error::damaged("a mesh has no version mark").at(0),
        })?;
        let (point_count, plane_count, radius) = (reader.u32()?, reader.u32()?, reader.u32()?);
        // The sections between are not needed to draw, and two of the game's are broken.
        let section = |field: usize| reader.at(reader.at(field)?.u32()? as usize);
        let points = section(48)?.records(point_count as usize, 12, triple)?;
        let mut normals = section(52)?;
        let planes = section(60)?.records(plane_count as usize, 8, |reader| {
            let (count, _, picture, _) = (reader.u8()?, reader.u8()?, reader.u16()?, reader.u32()?);
            let corners = reader.records(count.into(), 8, |reader| {
                let offset = reader.u32()?;
                let point = offset / version.point_step();
                if point >= point_count || !offset.is_multiple_of(version.point_step()) {
                    return Err(reader.damaged(format!("no point lies at offset {offset}")));
                }
                Ok(Corner { point, uv: [reader.i16()?, reader.i16()?] })
            })?;
            Ok(Plane { picture: PictureId::unpack(picture), normal: triple(&mut normals)?, corners })
        })?;
        Ok(Self { version, radius, points, planes })
    }

    pub fn write(&self) -> Result<Vec<u8>> {
        let mut file = Writer::little();
        file.bytes(self.version.mark()).u32(narrow(self.points.len(), "a point count")?);
        file.u32(narrow(self.planes.len(), "a plane count")?).u32(self.radius).pad_to(64);
        let begin = |file: &mut Writer, field: usize| {
            let offset = file.position() as u32;
            file.patch(field, |at| at.u32(offset));
        };
        begin(&mut file, 48);
        for &[x, y, z] in &self.points {
            file.i32(x).i32(y).i32(z);
        }
        begin(&mut file, 60);
        for plane in &self.planes {
            file.u8(narrow(plane.corners.len(), "a corner count")?).u8(0).u16(plane.picture.pack()?).u32(0);
            for &Corner { point, uv: [u, v] } in &plane.corners {
                file.u32(point.saturating_mul(self.version.point_step())).i16(u).i16(v);
            }
        }
        begin(&mut file, 52);
        for &Plane { normal: [x, y, z], .. } in &self.planes {
            file.i32(x).i32(y).i32(z);
        }
        begin(&mut file, 24);
        begin(file.zeros(24 * self.planes.len()), 28);
        Ok(file.finish())
    }

    /// A plane's corners, to be drawn as a fan, without those that lie on a straight edge.
    ///
    /// The first corner's texture place is absolute, the next two are steps, and the rest follow
    /// from the map that those three define.
    pub fn outline(&self, id: MeshId, plane: &Plane) -> Vec<Mapped> {
        let point = |corner: &Corner| self.points.get(corner.point as usize).copied();
        let points: Vec<_> = plane.corners.iter().filter_map(point).collect();
        let (&[a, b, c, ..], count) = (points.as_slice(), points.len()) else { return Vec::new() };
        let [first, second, third] =
            [0, 1, 2].map(|index| plane.corners[index].uv.map(|value| f64::from(unpacked(id, value)) / 16.0));
        let to_third = [second[0] + third[0], second[1] + third[1]];
        let mapped = |point, [along, aside]: [f64; 2], steps: [[f64; 2]; 2]| Mapped {
            point,
            texels: [0, 1].map(|axis| (first[axis] + along * steps[0][axis] + aside * steps[1][axis]) as f32),
        };
        if count == 3 {
            let steps = [second, to_third];
            return vec![
                mapped(a, [0.0, 0.0], steps),
                mapped(b, [1.0, 0.0], steps),
                mapped(c, [0.0, 1.0], steps),
            ];
        }
        let (mut edges, mut steps) = ([between(a, b), between(a, c)], [second, to_third]);
        if is_straight(edges[0], edges[1]) {
            // Three corners in a line leave the map open. We take its texels to be square.
            let along = usize::from(dot(edges[1], edges[1]) > dot(edges[0], edges[0]));
            let normal = plane.normal.map(f64::from);
            let aside = cross(edges[along], normal).map(|part| part / dot(normal, normal).sqrt().max(1.0));
            (edges, steps) = ([edges[along], aside], [steps[along], [-steps[along][1], steps[along][0]]]);
        }
        let normal = cross(edges[0], edges[1]);
        let area = dot(normal, normal).max(1.0);
        let turns = |&index: &usize| {
            let before = points[(index + count - 1) % count];
            !is_straight(between(before, points[index]), between(before, points[(index + 1) % count]))
        };
        let mut points_kept: Vec<_> = (0..count).filter(turns).map(|index| points[index]).collect();
        if (0..count).any(|index| points[index] == points[(index + 1) % count]) {
            // A doubled corner looks straight from both sides, and would be lost.
            points_kept.clone_from(&points);
            points_kept.dedup();
        }
        let corner = |point| {
            let place = between(a, point);
            let parts = [cross(place, edges[1]), cross(edges[0], place)].map(|part| dot(part, normal) / area);
            mapped(point, parts, steps)
        };
        points_kept.into_iter().map(corner).collect()
    }
}

/// The oldest meshes keep flags in the top bits of a texture place.
fn unpacked(id: MeshId, stored: i16) -> i32 {
    let value = i32::from(stored);
    if id.0 < 905 && (value.abs() >= 14336 || value == -7168) {
        value - (value + 4096).div_euclid(8192) * 8192
    } else {
        value
    }
}

fn between(from: [i32; 3], to: [i32; 3]) -> [f64; 3] {
    [0, 1, 2].map(|axis| f64::from(to[axis]) - f64::from(from[axis]))
}

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// To within a thousandth of a radian.
fn is_straight(a: [f64; 3], b: [f64; 3]) -> bool {
    dot(cross(a, b), cross(a, b)) <= 1e-6 * dot(a, a) * dot(b, b)
}
