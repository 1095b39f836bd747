//! Right-handed 3D arithmetic that gives the same bits on every platform. Angles are in radians.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f32; 3]", into = "[f32; 3]")]
pub struct Vec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

impl Vec3 {
    pub const ZERO: Self = Self::splat(0.0);
    pub const ONE: Self = Self::splat(1.0);
    pub const X: Self = Self::new(1.0, 0.0, 0.0);
    pub const Y: Self = Self::new(0.0, 1.0, 0.0);
    pub const Z: Self = Self::new(0.0, 0.0, 1.0);

    #[inline]
    pub const fn new(x: f32, y: f32, z: f32) -> Self {
        Self { x, y, z }
    }

    #[inline]
    pub const fn splat(value: f32) -> Self {
        Self::new(value, value, value)
    }

    #[inline]
    pub const fn to_array(self) -> [f32; 3] {
        [self.x, self.y, self.z]
    }

    #[inline]
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    #[inline]
    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    #[inline]
    pub fn distance(self, other: Self) -> f32 {
        (self - other).length()
    }

    /// Zero if it has no direction.
    #[inline]
    pub fn normalised(self) -> Self {
        let length = self.length();
        if length > 1e-18 && length.is_finite() { self / length } else { Self::ZERO }
    }

    #[inline]
    pub fn lerp(self, to: Self, part: f32) -> Self {
        self + (to - self) * part
    }

    #[inline]
    pub fn min(self, other: Self) -> Self {
        Self::new(self.x.min(other.x), self.y.min(other.y), self.z.min(other.z))
    }

    #[inline]
    pub fn max(self, other: Self) -> Self {
        Self::new(self.x.max(other.x), self.y.max(other.y), self.z.max(other.z))
    }

    #[inline]
    pub fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite() && self.z.is_finite()
    }
}

impl From<[f32; 3]> for Vec3 {
    #[inline]
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<Vec3> for [f32; 3] {
    #[inline]
    fn from(vector: Vec3) -> Self {
        vector.to_array()
    }
}

macro_rules! operator {
    ($kind:ident<$other:ty>, $method:ident, |$left:ident, $right:ident| $result:expr) => {
        impl $kind<$other> for Vec3 {
            type Output = Self;

            #[inline]
            fn $method(self, $right: $other) -> Self {
                let $left = self;
                $result
            }
        }
    };
}

operator!(Add<Vec3>, add, |a, b| Vec3::new(a.x + b.x, a.y + b.y, a.z + b.z));
operator!(Sub<Vec3>, sub, |a, b| Vec3::new(a.x - b.x, a.y - b.y, a.z - b.z));
operator!(Mul<Vec3>, mul, |a, b| Vec3::new(a.x * b.x, a.y * b.y, a.z * b.z));
operator!(Mul<f32>, mul, |a, b| Vec3::new(a.x * b, a.y * b, a.z * b));
operator!(Div<f32>, div, |a, b| Vec3::new(a.x / b, a.y / b, a.z / b));

impl Neg for Vec3 {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}

impl AddAssign for Vec3 {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vec3 {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

/// A rotation. `a * b` turns by `b` first.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

impl Default for Quat {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Quat {
    pub const IDENTITY: Self = Self::new(0.0, 0.0, 0.0, 1.0);

    pub const fn new(x: f32, y: f32, z: f32, w: f32) -> Self {
        Self { x, y, z, w }
    }

    /// Anticlockwise, looking back along `axis`, which has length 1.
    pub fn about(axis: Vec3, angle: f32) -> Self {
        let (sine, cosine) = libm::sincosf(angle / 2.0);
        Self::new(axis.x * sine, axis.y * sine, axis.z * sine, cosine)
    }

    /// The turn that takes x, y and z to these axes, which are square to each other and have length 1.
    pub fn of_axes(x: Vec3, y: Vec3, z: Vec3) -> Self {
        let candidates = [
            Self::new(y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + x.x + y.y + z.z),
            Self::new(1.0 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y),
            Self::new(x.y + y.x, 1.0 - x.x + y.y - z.z, y.z + z.y, z.x - x.z),
            Self::new(x.z + z.x, y.z + z.y, 1.0 - x.x - y.y + z.z, x.y - y.x),
        ];
        // All are multiples of the answer, and the longest is the most exact.
        let longer = |a: Self, b: Self| if b.dot(b) > a.dot(a) { b } else { a };
        candidates.into_iter().fold(candidates[0], longer).normalised()
    }

    pub const fn to_array(self) -> [f32; 4] {
        [self.x, self.y, self.z, self.w]
    }

    pub fn dot(self, other: Self) -> f32 {
        self.vector().dot(other.vector()) + self.w * other.w
    }

    /// The identity if it has no length.
    pub fn normalised(self) -> Self {
        let length = self.dot(self).sqrt();
        if length > 1e-18 && length.is_finite() {
            Self::new(self.x / length, self.y / length, self.z / length, self.w / length)
        } else {
            Self::IDENTITY
        }
    }

    pub fn inverse(self) -> Self {
        Self::new(-self.x, -self.y, -self.z, self.w)
    }

    /// At an even speed, the short way round.
    pub fn slerp(self, to: Self, part: f32) -> Self {
        let cosine = self.dot(to);
        let (mut own, mut other) = (1.0 - part, part);
        if cosine.abs() < 0.9995 {
            let angle = libm::acosf(cosine.abs());
            (own, other) = (libm::sinf(own * angle), libm::sinf(other * angle));
        }
        let other = if cosine < 0.0 { -other } else { other };
        let vector = self.vector() * own + to.vector() * other;
        Self::new(vector.x, vector.y, vector.z, self.w * own + to.w * other).normalised()
    }

    #[inline]
    pub fn rotate(self, vector: Vec3) -> Vec3 {
        let twice = self.vector().cross(vector) * 2.0;
        vector + twice * self.w + self.vector().cross(twice)
    }

    #[inline]
    fn vector(self) -> Vec3 {
        Vec3::new(self.x, self.y, self.z)
    }
}

impl Mul for Quat {
    type Output = Self;

    fn mul(self, first: Self) -> Self {
        let (a, b) = (self.vector(), first.vector());
        let vector = b * self.w + a * first.w + a.cross(b);
        Self::new(vector.x, vector.y, vector.z, self.w * first.w - a.dot(b))
    }
}

/// A 4x4 matrix whose last row is 0 0 0 1, as its columns; perspective is the rasteriser's `Lens`.
/// `a * b` applies `b` first.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mat4 {
    pub x: Vec3,
    pub y: Vec3,
    pub z: Vec3,
    pub origin: Vec3,
}

impl Default for Mat4 {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Mat4 {
    pub const IDENTITY: Self = Self { x: Vec3::X, y: Vec3::Y, z: Vec3::Z, origin: Vec3::ZERO };

    /// Turns, then moves.
    pub fn placed(origin: Vec3, turn: Quat) -> Self {
        Self { x: turn.rotate(Vec3::X), y: turn.rotate(Vec3::Y), z: turn.rotate(Vec3::Z), origin }
    }

    pub fn translation(origin: Vec3) -> Self {
        Self { origin, ..Self::IDENTITY }
    }

    pub fn scale(by: Vec3) -> Self {
        Self { x: Vec3::X * by.x, y: Vec3::Y * by.y, z: Vec3::Z * by.z, origin: Vec3::ZERO }
    }

    /// Scales, turns, then moves.
    pub fn composed(origin: Vec3, turn: Quat, scale: Vec3) -> Self {
        Self::placed(origin, turn) * Self::scale(scale)
    }

    /// The turn and the scale that [`Self::composed`] would take. A mirror is a negative scale along x.
    pub fn turn_and_scale(&self) -> (Quat, Vec3) {
        let sign = if self.is_mirrored() { -1.0 } else { 1.0 };
        let turn = Quat::of_axes(self.x.normalised() * sign, self.y.normalised(), self.z.normalised());
        (turn, Vec3::new(self.x.length() * sign, self.y.length(), self.z.length()))
    }

    pub fn is_mirrored(&self) -> bool {
        self.x.dot(self.y.cross(self.z)) < 0.0
    }

    /// From the world to the space of a camera: x right, y up, looking along -z.
    pub fn look_at(eye: Vec3, target: Vec3, up: Vec3) -> Self {
        let z = (eye - target).normalised();
        let x = up.cross(z).normalised();
        Self { x, y: z.cross(x), z, origin: eye }.inverse()
    }

    #[inline]
    pub fn point(&self, point: Vec3) -> Vec3 {
        self.vector(point) + self.origin
    }

    /// Without the translation.
    #[inline]
    pub fn vector(&self, vector: Vec3) -> Vec3 {
        self.x * vector.x + self.y * vector.y + self.z * vector.z
    }

    /// The identity if there is no inverse.
    pub fn inverse(&self) -> Self {
        let [a, b, c] = [self.y.cross(self.z), self.z.cross(self.x), self.x.cross(self.y)];
        let determinant = self.x.dot(a);
        if !determinant.is_normal() {
            return Self::IDENTITY;
        }
        let turned = Self {
            x: Vec3::new(a.x, b.x, c.x) / determinant,
            y: Vec3::new(a.y, b.y, c.y) / determinant,
            z: Vec3::new(a.z, b.z, c.z) / determinant,
            origin: Vec3::ZERO,
        };
        Self { origin: -turned.vector(self.origin), ..turned }
    }
}

impl Mul for Mat4 {
    type Output = Self;

    #[inline]
    fn mul(self, first: Self) -> Self {
        Self {
            x: self.vector(first.x),
            y: self.vector(first.y),
            z: self.vector(first.z),
            origin: self.point(first.origin),
        }
    }
}

/// A box along the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    /// A point at the origin if there are none.
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        let grown = |a: Self, b: Self| Self { min: a.min.min(b.min), max: a.max.max(b.max) };
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(grown).unwrap_or_default()
    }

    #[inline]
    pub fn around(centre: Vec3, reach: Vec3) -> Self {
        Self { min: centre - reach, max: centre + reach }
    }

    #[inline]
    pub fn centre(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    pub fn corners(&self) -> [Vec3; 8] {
        let pick = |high: usize| if high == 0 { self.min } else { self.max };
        std::array::from_fn(|index| Vec3::new(pick(index & 1).x, pick(index & 2).y, pick(index & 4).z))
    }

    pub fn transformed(&self, by: &Mat4) -> Self {
        Self::of(self.corners().map(|corner| by.point(corner)))
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        (self.min.x <= other.max.x && other.min.x <= self.max.x)
            && (self.min.y <= other.max.y && other.min.y <= self.max.y)
            && (self.min.z <= other.max.z && other.min.z <= self.max.z)
    }

    /// Zero inside.
    #[inline]
    pub fn distance(&self, point: Vec3) -> f32 {
        point.max(self.min).min(self.max).distance(point)
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;

    use super::*;

    fn assert_near(found: Vec3, expected: Vec3) {
        assert!(found.distance(expected) < 1e-5, "{found:?} is not {expected:?}");
    }

    #[test]
    fn turns_are_right_handed_and_apply_from_the_right() {
        let [x, z] = [Vec3::X, Vec3::Z].map(|axis| Quat::about(axis, FRAC_PI_2));
        assert_near(z.rotate(Vec3::X), Vec3::Y);
        assert_near((x * z).rotate(Vec3::X), Vec3::Z);
        assert_near(
            (Mat4::placed(Vec3::X, x) * Mat4::placed(Vec3::ZERO, z)).point(Vec3::X),
            Vec3::Z + Vec3::X,
        );
        assert_near(Quat::IDENTITY.slerp(z, 1.0 / 3.0).rotate(Vec3::X), Vec3::new(0.75f32.sqrt(), 0.5, 0.0));
    }

    #[test]
    fn a_matrix_comes_apart_as_it_was_put_together() {
        for angle in [0.3, 2.0, std::f32::consts::PI] {
            let (turn, scale) = (Quat::about(Vec3::new(0.6, 0.0, 0.8), angle), Vec3::new(-2.0, 3.0, 0.5));
            let (found_turn, found_scale) = Mat4::composed(Vec3::X, turn, scale).turn_and_scale();
            assert_near(found_scale, scale);
            assert_near(found_turn.rotate(Vec3::ONE), turn.rotate(Vec3::ONE));
        }
    }

    #[test]
    fn a_camera_looks_along_negative_z() {
        let view = Mat4::look_at(Vec3::ONE, Vec3::new(4.0, 1.0, 1.0), Vec3::Y);
        assert_near(view.point(Vec3::new(4.0, 3.0, 2.0)), Vec3::new(1.0, 2.0, -3.0));
    }
}
