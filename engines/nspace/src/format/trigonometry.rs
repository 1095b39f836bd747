//! Angles and unit vectors, by the executable's own tables. They are inexact, and traces depend on that.

use std::f64::consts::TAU;

use super::fixed::{Angle, Angles, Matrix, ONE, Quaternion, Vector, product};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trigonometry {
    /// Over a quarter turn.
    pub sine: [i16; 1025],
    /// Of 1 down to 0.
    pub arc_cosine: [i16; 4097],
    /// Of 1 up to 4, in sixty-fourths.
    pub inverse_root: [i16; 192],
    /// Of 0 up to 1.
    pub arc_tangent: [i16; 1025],
}

impl Trigonometry {
    /// Tables for a disc of one's own, from their definitions.
    pub fn computed() -> Self {
        let parts = |radians: f64| (radians / TAU * 4096.0).round() as i16;
        Self {
            sine: std::array::from_fn(|index| {
                (libm::sin(index as f64 * TAU / 4096.0) * 4096.0).round() as i16
            }),
            arc_cosine: std::array::from_fn(|index| parts(libm::acos(1.0 - index as f64 / 4096.0))),
            inverse_root: std::array::from_fn(|index| (4096.0 / (1.0 + index as f64 / 64.0).sqrt()) as i16),
            arc_tangent: std::array::from_fn(|index| parts(libm::atan(index as f64 / 1024.0))),
        }
    }

    pub(crate) fn sin(&self, angle: Angle) -> i32 {
        let within_half = angle.parts() % 2048;
        let size = i32::from(self.sine[within_half.min(2048 - within_half) as usize]);
        if angle.parts() > 2048 { -size } else { size }
    }

    pub(crate) fn cos(&self, angle: Angle) -> i32 {
        self.sin(angle.plus(Angle::QUARTER))
    }

    /// From 0 to 2048.
    pub(crate) fn acos(&self, cosine: i32) -> i32 {
        let angle = i32::from(self.arc_cosine[ONE.saturating_sub(cosine.saturating_abs()).max(0) as usize]);
        if cosine < 0 { 2048 - angle } else { angle }
    }

    /// The heading along which `way` lies (0x800a0328).
    pub(crate) fn heading_of(&self, way: Vector) -> Angle {
        let (across, along) = (u64::from(way.x.unsigned_abs()), u64::from(way.z.unsigned_abs()));
        let Some(ratio) = (across.min(along) << 10).checked_div(across.max(along)) else {
            return Angle::default();
        };
        let from_nearer_axis = i32::from(self.arc_tangent[ratio as usize]);
        let from_z = if across < along { from_nearer_axis } else { Angle::QUARTER - from_nearer_axis };
        let from_forward = if way.z < 0 { 2048 - from_z } else { from_z };
        Angle::new(if way.x < 0 { -from_forward } else { from_forward })
    }

    /// About 4096 long (0x8009f278). The top bits of the squared length pick an inverse root.
    pub fn unit(&self, vector: Vector) -> Vector {
        // The original keeps 16 bits of each axis; ours are made to fit them.
        let excess =
            (vector.axes().map(i32::unsigned_abs).into_iter().max().unwrap_or(0) >> 14).checked_ilog2();
        let vector = vector.map(|axis| axis >> excess.map_or(0, |bits| bits + 1));
        let squared = vector.dot(vector) as u64;
        let Some(top_bit) = squared.checked_ilog2() else { return Vector::ZERO };
        let halvings = top_bit / 2;
        let root = i32::from(self.inverse_root[((squared << 6) >> (2 * halvings)) as usize - 64]);
        vector.map(|axis| (axis * root) >> halvings)
    }

    /// `vector` made `length` long (0x80076944).
    pub(crate) fn with_length(&self, vector: Vector, length: i32) -> Vector {
        self.unit(vector).map(|axis| product(axis, length))
    }

    /// Squares a matrix up about its second row (0x8009f398).
    fn normalised(&self, Matrix([first, second, _]): Matrix) -> Matrix {
        let cross = |a: Vector, b: Vector| {
            let minor = |p: i32, q: i32, r: i32, s: i32| {
                ((i64::from(p) * i64::from(q) - i64::from(r) * i64::from(s)) >> 12) as i32
            };
            Vector::new(minor(a.y, b.z, a.z, b.y), minor(a.z, b.x, a.x, b.z), minor(a.x, b.y, a.y, b.x))
        };
        let third = cross(first, second);
        Matrix([cross(second, third), second, third].map(|row| self.unit(row)))
    }

    /// Roll about z, then pitch about x, then heading about y.
    fn turning(&self, Angles { heading, pitch, roll }: Angles) -> Matrix {
        let both = |angle| (self.sin(angle), self.cos(angle));
        let ((sin_h, cos_h), (sin_p, cos_p), (sin_r, cos_r)) = (both(heading), both(pitch), both(roll));
        let pitched = |a, b| product(product(a, b), sin_p);
        Matrix([
            Vector::new(
                product(cos_r, cos_h) + pitched(sin_r, sin_h),
                pitched(cos_r, sin_h) - product(sin_r, cos_h),
                product(cos_p, sin_h),
            ),
            Vector::new(product(sin_r, cos_p), product(cos_r, cos_p), -sin_p),
            Vector::new(
                pitched(sin_r, cos_h) - product(cos_r, sin_h),
                product(sin_r, sin_h) + pitched(cos_r, cos_h),
                product(cos_p, cos_h),
            ),
        ])
    }

    /// From an object's frame into the world (0x80020d10).
    pub(crate) fn outward(&self, angles: impl Into<Angles>) -> Matrix {
        self.normalised(self.turning(angles.into()))
    }

    /// From the world into an object's frame (0x80020ee0).
    pub(crate) fn inward(&self, angles: impl Into<Angles>) -> Matrix {
        self.normalised(self.turning(angles.into()).transposed())
    }

    /// The angles of an object placed with this quaternion, which the loader inverts (0x800202b8).
    pub(crate) fn placed_angles(&self, rotation: Quaternion) -> Angles {
        let Matrix([first, second, third]) = self.normalised(Matrix::from(rotation).transposed());
        let angle = |sine: i32, cosine: i32| self.heading_of(Vector::new(sine, 0, cosine));
        let pitch = self.acos(third.y) - Angle::QUARTER;
        if pitch.abs() == Angle::QUARTER {
            return Angles {
                heading: angle(second.x, second.z),
                pitch: pitch.into(),
                roll: Angle::default(),
            };
        }
        Angles { heading: angle(-first.z, third.z), pitch: pitch.into(), roll: angle(-second.x, second.y) }
    }

    /// The quaternion that places an object at this heading.
    pub fn placing(&self, heading: Angle) -> Quaternion {
        let half = f64::from(heading.parts()) * TAU / 8192.0;
        Quaternion([0.0, libm::sin(half), 0.0, libm::cos(half)].map(|part| (part * 4096.0).round() as i32))
    }
}
