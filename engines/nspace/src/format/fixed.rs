//! The engine's integers. They wrap, as the PlayStation's do, and y grows downward.

use std::ops::{Add, AddAssign, Neg, Sub};

use serde::{Deserialize, Serialize};

/// What stands for 1 in matrices, normals and quaternions.
pub(crate) const ONE: i32 = 4096;

/// `a * b / 4096`, rounded toward zero. Where the original shifts instead, so do we.
pub(crate) fn product(a: i32, b: i32) -> i32 {
    a.wrapping_mul(b) / ONE
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[i32; 3]", into = "[i32; 3]")]
pub struct Vector {
    pub x: i32,
    pub y: i32,
    pub z: i32,
}

impl Vector {
    pub const ZERO: Self = Self::new(0, 0, 0);
    pub(crate) const UP: Self = Self::new(0, -ONE, 0);
    pub(crate) const FORWARD: Self = Self::new(0, 0, ONE);

    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self { x, y, z }
    }

    pub const fn splat(all: i32) -> Self {
        Self::new(all, all, all)
    }

    pub const fn down(y: i32) -> Self {
        Self::new(0, y, 0)
    }

    pub const fn with_y(self, y: i32) -> Self {
        Self { y, ..self }
    }

    pub const fn axes(self) -> [i32; 3] {
        [self.x, self.y, self.z]
    }

    pub fn map(self, each: impl Fn(i32) -> i32) -> Self {
        Self::new(each(self.x), each(self.y), each(self.z))
    }

    pub fn zip(self, other: Self, each: impl Fn(i32, i32) -> i32) -> Self {
        Self::new(each(self.x, other.x), each(self.y, other.y), each(self.z, other.z))
    }

    pub fn dot(self, other: Self) -> i64 {
        let term = |a: i32, b: i32| i64::from(a) * i64::from(b);
        term(self.x, other.x).wrapping_add(term(self.y, other.y)).wrapping_add(term(self.z, other.z))
    }

    /// Rounded down.
    pub fn length(self) -> i32 {
        (self.dot(self) as u64).isqrt().min(i32::MAX as u64) as i32
    }

    /// `self * numerator / denominator`, rounded toward zero.
    pub fn scaled(self, numerator: i64, denominator: i64) -> Self {
        self.map(|axis| i64::from(axis).wrapping_mul(numerator).checked_div(denominator).unwrap_or(0) as i32)
    }
}

impl From<[i32; 3]> for Vector {
    fn from([x, y, z]: [i32; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<Vector> for [i32; 3] {
    fn from(vector: Vector) -> Self {
        vector.axes()
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip(other, i32::wrapping_add)
    }
}

impl AddAssign for Vector {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, i32::wrapping_sub)
    }
}

impl Neg for Vector {
    type Output = Self;

    fn neg(self) -> Self {
        self.map(i32::wrapping_neg)
    }
}

/// A box along the axes. Its edges belong to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bounds {
    pub min: Vector,
    pub max: Vector,
}

impl Bounds {
    /// About the origin.
    pub fn about(half: Vector) -> Self {
        Self { min: -half, max: half }
    }

    pub fn holds(self, point: Vector) -> bool {
        point.zip(self.max, i32::min) == point && point.zip(self.min, i32::max) == point
    }

    pub fn middle(self) -> Vector {
        (self.min + self.max).map(|sum| sum / 2)
    }

    pub fn half(self) -> Vector {
        (self.max - self.min).map(|side| side / 2)
    }

    /// How far it reaches from the origin on each axis.
    pub fn reach(self) -> Vector {
        self.min.zip(self.max, |low, high| low.saturating_abs().max(high.saturating_abs()))
    }

    pub fn moved(self, by: Vector) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub(crate) fn grown(self, by: Vector) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.zip(other.min, i32::min), max: self.max.zip(other.max, i32::max) }
    }

    /// Bit 0 of the index picks the greater x, bit 1 the greater y and bit 2 the greater z.
    pub fn corners(self) -> [Vector; 8] {
        std::array::from_fn(|index| {
            let pick = |bit: usize| if index & bit == 0 { self.min } else { self.max };
            Vector::new(pick(1).x, pick(2).y, pick(4).z)
        })
    }
}

/// 4096 to a turn. A heading of 0 looks along +z, and 1024 along +x.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "i32", into = "i32")]
pub struct Angle(u16);

impl Angle {
    pub(crate) const QUARTER: i32 = 1024;

    pub const fn new(parts: i32) -> Self {
        Self((parts & 4095) as u16)
    }

    /// From 0 to 4095.
    pub const fn parts(self) -> i32 {
        self.0 as i32
    }

    pub(crate) const fn plus(self, parts: i32) -> Self {
        Self::new(self.parts().wrapping_add(parts))
    }

    /// The shorter turn to `other`; half a turn keeps its sign (0x8005bc80).
    pub(crate) const fn turn_to(self, other: Self) -> i32 {
        match other.parts() - self.parts() {
            turn @ 2049.. => turn - 4096,
            turn @ ..-2048 => turn + 4096,
            turn => turn,
        }
    }
}

impl From<i32> for Angle {
    fn from(parts: i32) -> Self {
        Self::new(parts)
    }
}

impl From<Angle> for i32 {
    fn from(angle: Angle) -> Self {
        angle.parts()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Angles {
    pub heading: Angle,
    pub pitch: Angle,
    pub roll: Angle,
}

impl From<Angle> for Angles {
    fn from(heading: Angle) -> Self {
        Self { heading, ..Self::default() }
    }
}

/// x, y, z and w, of any length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Quaternion(pub [i32; 4]);

/// Rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Matrix(pub [Vector; 3]);

impl Matrix {
    pub(crate) const IDENTITY: Self = Self([Vector::new(ONE, 0, 0), Vector::new(0, ONE, 0), Vector::FORWARD]);

    /// Rounds down, as the geometry coprocessor does.
    pub(crate) fn apply(&self, vector: Vector) -> Vector {
        self.0.map(|row| (row.dot(vector) >> 12) as i32).into()
    }

    pub(crate) fn transposed(&self) -> Self {
        Self([0, 1, 2].map(|column| self.0.map(|row| row.axes()[column]).into()))
    }

    pub fn times(&self, other: &Self) -> Self {
        Self(other.transposed().0.map(|column| self.apply(column))).transposed()
    }
}

impl From<Quaternion> for Matrix {
    /// All zeros is no turn.
    fn from(Quaternion(parts): Quaternion) -> Self {
        let [x, y, z, w] = parts.map(|part| i64::from(part as i16));
        let length = x * x + y * y + z * z + w * w;
        let twice = |sum: i64| (sum * 2 * i64::from(ONE)).checked_div(length).unwrap_or(0) as i32;
        Self([
            Vector::new(ONE - twice(y * y + z * z), twice(x * y - w * z), twice(x * z + w * y)),
            Vector::new(twice(x * y + w * z), ONE - twice(x * x + z * z), twice(y * z - w * x)),
            Vector::new(twice(x * z - w * y), twice(y * z + w * x), ONE - twice(x * x + y * y)),
        ])
    }
}
