//! Names, angles and positions.

use std::cmp::Ordering;
use std::f64::consts::TAU;
use std::hash::{Hash, Hasher};
use std::ops::{Add, Deref, Sub};
use std::sync::Arc;
use std::{array, fmt};

use serde::{Deserialize, Serialize};

/// Text that keeps its letter case and is compared without it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Name(Arc<str>);

impl Name {
    pub fn is(&self, other: &str) -> bool {
        self.0.eq_ignore_ascii_case(other)
    }
}

impl<T: Into<Arc<str>>> From<T> for Name {
    fn from(text: T) -> Self {
        Self(text.into())
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.is(other)
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.bytes().for_each(|byte| hasher.write_u8(byte.to_ascii_lowercase()));
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        let lower = |byte: u8| byte.to_ascii_lowercase();
        self.bytes().map(lower).cmp(other.bytes().map(lower))
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A fraction of a turn in 2^24 parts, always masked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "i32", into = "i32")]
pub struct Angle(i32);

impl Angle {
    pub const TURN: i32 = 1 << 24;
    pub(crate) const HALF: Self = Self(Self::TURN / 2);
    pub const QUARTER: Self = Self(Self::TURN / 4);

    pub const fn new(parts: i32) -> Self {
        Self(parts & (Self::TURN - 1))
    }

    pub fn from_radians(radians: f64) -> Self {
        Self::new((radians * f64::from(Self::TURN) / TAU) as i64 as i32)
    }

    pub const fn parts(self) -> i32 {
        self.0
    }

    /// The short way round.
    pub(crate) const fn signed(self) -> i32 {
        if self.0 > Self::HALF.0 { self.0 - Self::TURN } else { self.0 }
    }

    pub fn radians(self) -> f64 {
        f64::from(self.signed()) * TAU / f64::from(Self::TURN)
    }

    pub(crate) fn sin_cos(self) -> (f64, f64) {
        libm::sincos(self.radians())
    }

    pub fn distance(self, other: Self) -> i32 {
        (self - other).signed().abs()
    }

    pub(crate) fn towards(self, target: Self, step: i32) -> Self {
        let step = step.saturating_abs();
        Self::new(self.0 + (target - self).signed().clamp(-step, step))
    }
}

impl From<i32> for Angle {
    fn from(parts: i32) -> Self {
        Self::new(parts)
    }
}

impl From<Angle> for i32 {
    fn from(angle: Angle) -> Self {
        angle.0
    }
}

impl Add for Angle {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.0 + other.0)
    }
}

impl Sub for Angle {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.0 - other.0)
    }
}

/// x and y are the ground and z is up, 100,000 to a world unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position(pub [i32; 3]);

impl Position {
    pub fn to(self, other: Self) -> [f64; 3] {
        array::from_fn(|axis| f64::from(other.0[axis]) - f64::from(self.0[axis]))
    }

    pub fn distance(self, other: Self) -> f64 {
        self.to(other).iter().map(|delta| delta * delta).sum::<f64>().sqrt()
    }

    pub(crate) fn ground_distance(self, other: Self) -> f64 {
        let [x, y, _] = self.to(other);
        (x * x + y * y).sqrt()
    }

    /// 0x41df00
    pub(crate) fn bearing(self, other: Self) -> Angle {
        let [x, y, _] = self.to(other);
        Angle::from_radians(libm::atan2(y, x))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Camera {
    pub position: Position,
    /// 0 looks along +x and grows towards +y.
    pub heading: Angle,
    /// Positive looks up.
    pub pitch: Angle,
    pub roll: Angle,
    /// Across the view.
    pub fov: Angle,
}

impl Default for Camera {
    fn default() -> Self {
        let level = Angle::default();
        Self { position: Position::default(), heading: level, pitch: level, roll: level, fov: Angle::QUARTER }
    }
}
