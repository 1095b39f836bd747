//! Places in twips, of which a pixel has twenty, and the transforms of place and colour.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

pub type Spot = [i32; 2];
/// Red, green, blue and alpha.
pub type Rgba = [u8; 4];

pub fn twips(pixels: f64) -> i32 {
    (pixels * 20.0) as i32
}

pub fn pixels(twips: i32) -> f64 {
    f64::from(twips) / 20.0
}

/// From `0xRRGGBB`.
pub fn rgba(rgb: i32, alpha: u8) -> Rgba {
    let [_, red, green, blue] = rgb.to_be_bytes();
    [red, green, blue, alpha]
}

pub fn packed([red, green, blue, _]: Rgba) -> i32 {
    i32::from_be_bytes([0, red, green, blue])
}

pub(crate) fn colour(colour: swf::Color) -> Rgba {
    [colour.r, colour.g, colour.b, colour.a]
}

/// Its edges are part of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Bounds {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Bounds {
    pub fn at([x, y]: Spot) -> Self {
        Self { left: x, top: y, right: x, bottom: y }
    }

    pub fn sized([left, top]: Spot, [width, height]: Spot) -> Self {
        Self { left, top, right: left.saturating_add(width), bottom: top.saturating_add(height) }
    }

    pub fn width(self) -> i32 {
        self.right.saturating_sub(self.left)
    }

    pub fn height(self) -> i32 {
        self.bottom.saturating_sub(self.top)
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn grown(self, by: i32) -> Self {
        Self {
            left: self.left.saturating_sub(by),
            top: self.top.saturating_sub(by),
            right: self.right.saturating_add(by),
            bottom: self.bottom.saturating_add(by),
        }
    }

    pub fn contains(self, spot: Spot) -> bool {
        self.meets(Self::at(spot))
    }

    pub fn meets(self, other: Self) -> bool {
        self.left <= other.right
            && other.left <= self.right
            && self.top <= other.bottom
            && other.top <= self.bottom
    }

    /// Clockwise from the top left.
    pub fn corners(self) -> [Spot; 4] {
        [[self.left, self.top], [self.right, self.top], [self.right, self.bottom], [self.left, self.bottom]]
    }
}

impl From<swf::Rectangle<swf::Twips>> for Bounds {
    fn from(it: swf::Rectangle<swf::Twips>) -> Self {
        Self { left: it.x_min.get(), top: it.y_min.get(), right: it.x_max.get(), bottom: it.y_max.get() }
    }
}

/// As Flash keeps a transform: it moves by whole twips.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Matrix {
    /// `a`, `b`, `c` and `d`.
    pub axes: [f32; 4],
    pub shift: Spot,
}

impl Default for Matrix {
    fn default() -> Self {
        Self::moving([0, 0])
    }
}

impl Matrix {
    pub fn moving(shift: Spot) -> Self {
        Self { axes: [1.0, 0.0, 0.0, 1.0], shift }
    }

    pub fn apply(&self, spot: Spot) -> Spot {
        let ([a, b, c, d], [x, y]) = (self.axes, spot.map(|along| along as f32));
        let moved = |along: f32, by: i32| (along.round_ties_even() as i32).wrapping_add(by);
        [moved(a * x + c * y, self.shift[0]), moved(b * x + d * y, self.shift[1])]
    }

    /// What `inner` does, then this.
    pub fn around(&self, inner: &Self) -> Self {
        let ([a, b, c, d], [e, f, g, h]) = (self.axes, inner.axes);
        Self {
            axes: [a * e + c * f, b * e + d * f, a * g + c * h, b * g + d * h],
            shift: self.apply(inner.shift),
        }
    }

    pub fn inverse(&self) -> Option<Self> {
        let [a, b, c, d, x, y] = Affine::from(*self).inverse()?.0;
        Some(Self {
            axes: [a, b, c, d].map(|it| it as f32),
            shift: [x, y].map(|it| it.round_ties_even() as i32),
        })
    }

    pub fn bounds_of(&self, bounds: Bounds) -> Bounds {
        let [first, rest @ ..] = bounds.corners().map(|corner| Bounds::at(self.apply(corner)));
        rest.into_iter().fold(first, Bounds::union)
    }

    fn bits(&self) -> ([u32; 4], Spot) {
        (self.axes.map(f32::to_bits), self.shift)
    }
}

impl PartialEq for Matrix {
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl Eq for Matrix {}

impl Hash for Matrix {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits().hash(state);
    }
}

impl From<swf::Matrix> for Matrix {
    fn from(it: swf::Matrix) -> Self {
        Self { axes: [it.a, it.b, it.c, it.d].map(swf::Fixed16::to_f32), shift: [it.tx.get(), it.ty.get()] }
    }
}

/// A transform that rounds nothing: `a`, `b`, `c`, `d`, then the shift.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Affine(pub [f64; 6]);

impl Affine {
    pub fn scaling(x: f64, y: f64) -> Self {
        Self([x, 0.0, 0.0, y, 0.0, 0.0])
    }

    pub fn moving(x: f64, y: f64) -> Self {
        Self([1.0, 0.0, 0.0, 1.0, x, y])
    }

    /// Clockwise.
    pub fn turning(radians: f64) -> Self {
        let (sin, cos) = libm::sincos(radians);
        Self([cos, sin, -sin, cos, 0.0, 0.0])
    }

    pub fn apply(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [a, b, c, d, right, down] = self.0;
        [a * x + c * y + right, b * x + d * y + down]
    }

    /// This, then `outer`.
    pub fn then(&self, outer: Self) -> Self {
        let ([a, b, c, d, ..], [e, f, g, h, x, y]) = (outer.0, self.0);
        let [x, y] = outer.apply([x, y]);
        Self([a * e + c * f, b * e + d * f, a * g + c * h, b * g + d * h, x, y])
    }

    pub fn inverse(&self) -> Option<Self> {
        let [a, b, c, d, x, y] = self.0;
        let size = a * d - b * c;
        size.is_normal().then(|| Self([d, -b, -c, a, c * y - d * x, b * x - a * y].map(|it| it / size)))
    }

    /// How much longer it makes each axis.
    pub fn scales(&self) -> [f64; 2] {
        let [a, b, c, d, ..] = self.0;
        [(a * a + b * b).sqrt(), (c * c + d * d).sqrt()]
    }
}

impl PartialEq for Affine {
    fn eq(&self, other: &Self) -> bool {
        self.0.map(f64::to_bits) == other.0.map(f64::to_bits)
    }
}

impl Eq for Affine {}

impl From<Matrix> for Affine {
    fn from(Matrix { axes, shift }: Matrix) -> Self {
        let [a, b, c, d] = axes.map(f64::from);
        Self([a, b, c, d, shift[0].into(), shift[1].into()])
    }
}

/// A colour transform, for red, green, blue and alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tint {
    /// In 256ths.
    pub times: [i16; 4],
    pub plus: [i16; 4],
}

impl Default for Tint {
    fn default() -> Self {
        Self { times: [256; 4], plus: [0; 4] }
    }
}

impl Tint {
    pub fn apply(&self, colour: Rgba) -> Rgba {
        std::array::from_fn(|index| {
            let scaled = (i32::from(colour[index]) * i32::from(self.times[index])) >> 8;
            (scaled + i32::from(self.plus[index])).clamp(0, 255) as u8
        })
    }

    /// What `inner` does, then this.
    pub fn around(&self, inner: &Self) -> Self {
        let scaled = |index: usize, by: i16| ((i32::from(self.times[index]) * i32::from(by)) >> 8) as i16;
        Self {
            times: std::array::from_fn(|index| scaled(index, inner.times[index])),
            plus: std::array::from_fn(|index| {
                scaled(index, inner.plus[index]).wrapping_add(self.plus[index])
            }),
        }
    }
}

impl From<swf::ColorTransform> for Tint {
    fn from(it: swf::ColorTransform) -> Self {
        Self {
            times: [it.r_multiply, it.g_multiply, it.b_multiply, it.a_multiply].map(swf::Fixed8::get),
            plus: [it.r_add, it.g_add, it.b_add, it.a_add],
        }
    }
}
