//! The arithmetic of vectors and transforms. Angles are in degrees, and turn about x, then y, then z.

use std::ops::{Add, Mul, Sub};

use super::{Fallible, Heap, ListKind, Value, fault};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector(pub [f64; 3]);

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self([0, 1, 2].map(|axis| self.0[axis] + other.0[axis]))
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f64> for Vector {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self(self.0.map(|along| along * factor))
    }
}

impl Vector {
    pub const AXES: [Self; 3] = [Self([1.0, 0.0, 0.0]), Self([0.0, 1.0, 0.0]), Self([0.0, 0.0, 1.0])];

    pub fn dot(self, other: Self) -> f64 {
        self.0.iter().zip(other.0).map(|(one, other)| one * other).sum()
    }

    pub fn cross(self, other: Self) -> Self {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        Self([b * z - c * y, c * x - a * z, a * y - b * x])
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// One of no length stays as it is.
    pub fn normalized(self) -> Self {
        Some(self.length()).filter(|&length| length > 0.0).map_or(self, |length| self * length.recip())
    }

    pub fn angle_to(self, other: Self) -> f64 {
        libm::atan2(self.cross(other).length(), self.dot(other)).to_degrees()
    }

    /// The items of its list. The original keeps them in 32 bits.
    fn items(self) -> [Value; 3] {
        self.0.map(|along| f64::from(along as f32 + 0.0).into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub axes: [Vector; 3],
    pub position: Vector,
}

impl Transform {
    pub const IDENTITY: Self = Self { axes: Vector::AXES, position: Vector([0.0; 3]) };

    pub fn translation(position: Vector) -> Self {
        Self { position, ..Self::IDENTITY }
    }

    pub fn scaling(factors: Vector) -> Self {
        Self { axes: [0, 1, 2].map(|axis| Vector::AXES[axis] * factors.0[axis]), ..Self::IDENTITY }
    }

    pub fn turn(axis: Vector, degrees: f64) -> Self {
        let (axis, (sin, cos)) = (axis.normalized(), libm::sincos(degrees.to_radians()));
        let turned = |it: Vector| it * cos + axis.cross(it) * sin + axis * (axis.dot(it) * (1.0 - cos));
        Self { axes: Vector::AXES.map(turned), ..Self::IDENTITY }
    }

    pub fn turns(angles: Vector) -> Self {
        (0..3)
            .fold(Self::IDENTITY, |so_far, axis| so_far.then(Self::turn(Vector::AXES[axis], angles.0[axis])))
    }

    /// Scaled, then turned, then moved.
    pub fn of(scale: Vector, turn: Self, position: Vector) -> Self {
        Self { position, ..Self::scaling(scale).then(turn) }
    }

    fn direction(self, vector: Vector) -> Vector {
        (0..3).fold(Vector::default(), |sum, axis| sum + self.axes[axis] * vector.0[axis])
    }

    pub fn apply(self, point: Vector) -> Vector {
        self.direction(point) + self.position
    }

    pub fn then(self, later: Self) -> Self {
        Self { axes: self.axes.map(|axis| later.direction(axis)), position: later.apply(self.position) }
    }

    /// One that flattens space has none, and gives the identity.
    pub fn inverse(self) -> Self {
        let [x, y, z] = self.axes;
        let Some(volume) = Some(x.dot(y.cross(z))).filter(|&volume| volume != 0.0) else {
            return Self::IDENTITY;
        };
        let rows = [y.cross(z), z.cross(x), x.cross(y)].map(|row| row * volume.recip());
        let turned =
            Self { axes: [0, 1, 2].map(|axis| Vector(rows.map(|row| row.0[axis]))), ..Self::IDENTITY };
        Self { position: turned.direction(self.position) * -1.0, ..turned }
    }

    fn handedness(self) -> f64 {
        if self.axes[0].cross(self.axes[1]).dot(self.axes[2]) < 0.0 { -1.0 } else { 1.0 }
    }

    /// A mirror counts as a negative z. Castle Conquest expects the half turn about x that this leaves.
    pub fn scale(self) -> Vector {
        let [x, y, z] = self.axes.map(Vector::length);
        Vector([x, y, z * self.handedness()])
    }

    /// Giving it the same mirroring scale twice changes nothing. A mirror that is taken away is taken to be in x.
    pub fn rescaled(self, Vector([x, y, z]): Vector) -> Self {
        let scale = match (self.handedness() < 0.0, x * y * z < 0.0) {
            (false, _) => [x, y, z],
            (true, true) => [x, y, z].map(f64::abs),
            (true, false) => [-x, y, z],
        };
        Self { axes: [0, 1, 2].map(|axis| self.axes[axis].normalized() * scale[axis]), ..self }
    }

    /// Without its scale and position.
    pub fn only_turn(self) -> Self {
        let [x, y, z] = self.axes.map(Vector::normalized);
        Self { axes: [x, y, z * self.handedness()], ..Self::IDENTITY }
    }

    pub fn angles(self) -> Vector {
        let [x, y, z] = self.only_turn().axes.map(|axis| axis.0);
        let level = libm::hypot(x[0], x[1]);
        // Straight up or down, the turns about x and z are one.
        let (about_x, about_z) = match level > 1e-6 {
            true => (libm::atan2(y[2], z[2]), libm::atan2(x[1], x[0])),
            false => (libm::atan2(-z[1], y[1]), 0.0),
        };
        Vector([about_x, libm::atan2(-x[2], level), about_z].map(f64::to_degrees))
    }

    pub fn axis_angle(self) -> (Vector, f64) {
        let axes = self.only_turn().axes;
        let [x, y, z] = axes.map(|axis| axis.0);
        let (twist, cos) =
            (Vector([y[2] - z[1], z[0] - x[2], x[1] - y[0]]) * 0.5, (x[0] + y[1] + z[2] - 1.0) / 2.0);
        let axis = match twist.length() > 1e-6 {
            true => twist,
            false if cos > 0.0 => Vector::AXES[0],
            // After half a turn, any direction and its image add up to the axis.
            false => (0..3)
                .map(|it| axes[it] + Vector::AXES[it])
                .find(|sum| sum.length() > 1.0)
                .unwrap_or(Vector::AXES[0]),
        };
        (axis.normalized(), libm::atan2(twist.length(), cos).to_degrees())
    }

    /// `share` of the way to `other`, by the shortest turn.
    pub fn towards(self, other: Self, share: f64) -> Self {
        let between = |from: Vector, to: Vector| from + (to - from) * share;
        let (axis, angle) = self.only_turn().inverse().then(other.only_turn()).axis_angle();
        let turn = self.only_turn().then(Self::turn(axis, angle * share));
        Self::of(between(self.scale(), other.scale()), turn, between(self.position, other.position))
    }

    pub(super) fn items(self) -> Vec<Value> {
        let columns = self.axes.into_iter().map(|axis| (axis, 0.0)).chain([(self.position, 1.0)]);
        columns.flat_map(|(column, last)| column.items().into_iter().chain([Value::Float(last)])).collect()
    }
}

fn vector_of(items: &[Value]) -> Fallible<Vector> {
    let [x, y, z, ..] = items else { return fault("expected a vector") };
    Ok(Vector([x.float()?, y.float()?, z.float()?]))
}

impl Heap {
    pub fn vector(&self, value: &Value) -> Fallible<Vector> {
        vector_of(&self.list_of(value)?.items)
    }

    pub fn transform(&self, value: &Value) -> Fallible<Transform> {
        let [x, y, z, position] = self.list_of(value)?.items.as_chunks::<4>().0 else {
            return fault("expected a transform");
        };
        Ok(Transform { axes: [vector_of(x)?, vector_of(y)?, vector_of(z)?], position: vector_of(position)? })
    }

    pub fn new_vector(&mut self, vector: Vector) -> Fallible<Value> {
        self.new_list(ListKind::Vector, vector.items().into())
    }

    pub fn new_transform(&mut self, transform: Transform) -> Fallible<Value> {
        self.new_list(ListKind::Transform, transform.items())
    }

    pub(crate) fn set_vector(&mut self, id: super::ListId, vector: Vector) -> Fallible<()> {
        self.list_mut(id).map(|list| list.items = vector.items().into())
    }

    pub(crate) fn set_transform(&mut self, id: super::ListId, transform: Transform) -> Fallible<()> {
        self.loans.note_change(id, transform);
        self.list_mut(id).map(|list| list.items = transform.items())
    }
}
