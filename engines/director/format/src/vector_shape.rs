//! Vector shapes, which lie whole in their member's record.

use greenroom_core::{Reader, Result, Rgb};
use greenroom_gfx::{Point, Rect};
use serde::{Deserialize, Serialize};

const VERTEX: u32 = 10;
/// Set in a key that names an earlier one by its number.
const KNOWN_KEY: u32 = 1 << 31;

/// In hundredths, so that shapes can be compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hundredths(pub i32);

impl Hundredths {
    pub fn of(value: f64) -> Self {
        Self((value * 100.0).round() as i32)
    }

    pub fn value(self) -> f64 {
        f64::from(self.0) / 100.0
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Vertex {
    /// From the shape's origin.
    pub at: Point,
    /// From the vertex: the control points that lead out of it and into it.
    pub handles: Option<[Point; 2]>,
    /// It begins another curve.
    pub is_first: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fill {
    #[default]
    None,
    Solid,
    Gradient,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct VectorShape {
    pub vertices: Vec<Vertex>,
    pub closed: bool,
    pub anti_alias: bool,
    pub stroke_width: Hundredths,
    pub stroke_colour: Rgb,
    pub fill: Fill,
    pub fill_colour: Rgb,
    pub end_colour: Rgb,
    pub background: Rgb,
    pub is_radial: bool,
    /// A percentage.
    pub fill_scale: Hundredths,
    /// In degrees.
    pub fill_direction: Hundredths,
    pub fill_offset: Point,
    pub fill_cycles: i32,
    /// From the top left corner; its middle, if `None`.
    pub registration: Option<Point>,
}

fn vertices(mut list: Reader<'_>) -> Result<Vec<Vertex>> {
    let (count, mut keys, mut vertices, mut is_first) = (list.u32()?, Vec::new(), Vec::new(), false);
    for _ in 0..count {
        let (kind, items) = (list.u32()?, list.u32()?);
        let mut vertex = Vertex { is_first, ..Vertex::default() };
        for _ in 0..items {
            let key = match list.skip(4).and_then(|()| list.u32())? {
                known @ KNOWN_KEY.. => keys.get((known - KNOWN_KEY) as usize).copied().unwrap_or_default(),
                length => list.bytes(length as usize).inspect(|&key| keys.push(key))?,
            };
            if kind == VERTEX {
                let y = list.skip(4).and_then(|()| list.i32())?;
                let point = Point::new((list.i32()? as i16).into(), (y as i16).into());
                match key {
                    b"handle1" => vertex.handles.get_or_insert_default()[0] = point,
                    b"handle2" => vertex.handles.get_or_insert_default()[1] = point,
                    _ => vertex.at = point,
                }
            }
        }
        is_first = kind != VERTEX;
        vertices.extend((kind == VERTEX).then_some(vertex));
    }
    Ok(vertices)
}

impl VectorShape {
    /// `record` starts at the tag `FLSH`.
    pub(super) fn read(record: Reader<'_>) -> Result<Self> {
        let long = |offset: usize| record.at(offset + 4)?.i32();
        let float = |offset| long(offset).map(|bits| Hundredths::of(f32::from_bits(bits as u32).into()));
        let colour = |offset: usize| {
            Ok::<Rgb, greenroom_core::Error>(
                [long(offset + 4)?, long(offset + 8)?, long(offset + 12)?].map(|level| level as u8).into(),
            )
        };
        let point = |offset: usize| {
            Ok::<_, greenroom_core::Error>(Point::new(
                (long(offset + 4)? as i16).into(),
                (long(offset)? as i16).into(),
            ))
        };
        Ok(Self {
            registration: (long(0x0C)? == 0).then(|| point(0x10)).transpose()?,
            anti_alias: long(0x34)? != 0,
            closed: long(0x7C)? != 0,
            stroke_width: float(0x80)?,
            fill: [Fill::None, Fill::Solid, Fill::Gradient]
                .get(long(0x84)? as usize)
                .copied()
                .unwrap_or_default(),
            is_radial: long(0x88)? != 0,
            fill_scale: float(0x8C)?,
            fill_direction: float(0x90)?,
            fill_offset: point(0x94)?,
            fill_cycles: long(0x9C)?,
            stroke_colour: colour(0xA0)?,
            fill_colour: colour(0xB0)?,
            background: colour(0xC0)?,
            end_colour: colour(0xD0)?,
            vertices: vertices(record.at(0xE8)?)?,
        })
    }

    /// Each piece of each curve, as the four points of a cubic Bézier.
    pub fn curves(&self) -> impl Iterator<Item = Vec<[Point; 4]>> {
        self.vertices.chunk_by(|_, next| !next.is_first).map(|curve| {
            let following = curve.iter().cycle().skip(1).take(curve.len() - usize::from(!self.closed));
            let piece = |(from, to): (&Vertex, &Vertex)| {
                [
                    from.at,
                    from.at + from.handles.unwrap_or_default()[0],
                    to.at + to.handles.unwrap_or_default()[1],
                    to.at,
                ]
            };
            curve.iter().zip(following).map(piece).collect()
        })
    }

    /// About its origin, with room for the stroke.
    pub fn bounds(&self) -> Rect {
        let along = |[a, b, c, d]: [i32; 4], step: i64| {
            let rest = 16 - step;
            let weights =
                [rest * rest * rest, 3 * rest * rest * step, 3 * rest * step * step, step * step * step];
            ([a, b, c, d].into_iter().zip(weights).map(|(at, weight)| i64::from(at) * weight).sum::<i64>()
                >> 12) as i32
        };
        let points = self.curves().flatten().flat_map(|piece| {
            (0..=16).map(move |step| {
                Point::new(along(piece.map(|at| at.x), step), along(piece.map(|at| at.y), step))
            })
        });
        let margin = 1 + self.stroke_width.0.clamp(0, 10_000) / 200;
        let around = |at: Point| Rect::sized(at, 1, 1).inset(-margin, -margin);
        points.map(around).reduce(Rect::union).unwrap_or(Rect::new(0, 0, 1, 1))
    }

    /// The registration point, from the top left corner.
    pub fn anchor(&self, bounds: Rect) -> Point {
        self.registration.unwrap_or(Point::new(bounds.width() / 2, bounds.height() / 2))
    }
}
