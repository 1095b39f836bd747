//! Paints shapes that are given as distances from their edge, negative inside.

use greenroom_gfx::Surface;

use super::palette::{BLACK, Colour, Matcher, Ramp, mix};

pub type Place = (f32, f32);

#[derive(Clone, Copy)]
pub enum Shape {
    Disc {
        centre: Place,
        radius: f32,
    },
    Rod {
        from: Place,
        to: Place,
        radius: f32,
    },
    Slab {
        centre: Place,
        half: Place,
        corner: f32,
    },
    /// Pointed at both ends.
    Leaf {
        from: Place,
        to: Place,
        width: f32,
    },
}

pub fn length((x, y): Place) -> f32 {
    (x * x + y * y).sqrt()
}

/// `turns` counts whole turns clockwise from the right.
pub fn around(centre: Place, radius: f32, turns: f32) -> Place {
    let (sine, cosine) = libm::sincosf(turns * std::f32::consts::TAU);
    (centre.0 + radius * cosine, centre.1 + radius * sine)
}

/// From 0 to 1, and always the same for one pair of numbers.
pub fn chance(a: i32, b: i32) -> f32 {
    let mixed = (a as u32).wrapping_mul(0x9e37_79b1) ^ (b as u32).wrapping_mul(0x85eb_ca6b).rotate_left(13);
    ((mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d) >> 16) as f32 / 65_536.0
}

/// Smooth blotches about `size` across, from -0.5 to 0.5.
pub fn mottle((x, y): Place, size: f32) -> f32 {
    let (x, y) = (x / size, y / size);
    let ease = |share: f32| share * share * (3.0 - 2.0 * share);
    let between = |from: f32, to: f32, share: f32| from + (to - from) * ease(share);
    let row = |y: i32| between(chance(x as i32, y), chance(x as i32 + 1, y), x.fract());
    between(row(y as i32), row(y as i32 + 1), y.fract()) - 0.5
}

impl Shape {
    pub fn disc(centre: Place, radius: f32) -> Self {
        Self::Disc { centre, radius }
    }

    pub fn rod(from: Place, to: Place, radius: f32) -> Self {
        Self::Rod { from, to, radius }
    }

    pub fn slab([left, top, right, bottom]: [f32; 4], corner: f32) -> Self {
        let half = ((right - left) / 2.0, (bottom - top) / 2.0);
        Self::Slab { centre: (left + half.0, top + half.1), half, corner }
    }

    pub fn distance(self, (x, y): Place) -> f32 {
        let along = |from: Place, to: Place| {
            let (run, rise) = (to.0 - from.0, to.1 - from.1);
            let share =
                (((x - from.0) * run + (y - from.1) * rise) / (run * run + rise * rise)).clamp(0.0, 1.0);
            (share, length((x - from.0 - run * share, y - from.1 - rise * share)))
        };
        match self {
            Self::Disc { centre, radius } => length((x - centre.0, y - centre.1)) - radius,
            Self::Rod { from, to, radius } => along(from, to).1 - radius,
            Self::Slab { centre, half, corner } => {
                let out = ((x - centre.0).abs() - half.0 + corner, (y - centre.1).abs() - half.1 + corner);
                length((out.0.max(0.0), out.1.max(0.0))) + out.0.max(out.1).min(0.0) - corner
            }
            Self::Leaf { from, to, width } => {
                let (share, distance) = along(from, to);
                distance - width * 4.0 * share * (1.0 - share)
            }
        }
    }

    fn bounds(self) -> [f32; 4] {
        let (a, b, margin) = match self {
            Self::Disc { centre, radius } => (centre, centre, radius),
            Self::Rod { from, to, radius: margin } | Self::Leaf { from, to, width: margin } => {
                (from, to, margin)
            }
            Self::Slab { centre: (x, y), half, .. } => {
                ((x - half.0, y - half.1), (x + half.0, y + half.1), 0.0)
            }
        };
        [a.0.min(b.0) - margin, a.1.min(b.1) - margin, a.0.max(b.0) + margin, a.1.max(b.1) + margin]
    }
}

/// Colours, each with how much of its pixel is covered.
#[derive(Clone)]
pub struct Canvas(Surface<(Colour, f32)>);

impl Canvas {
    pub fn clear(width: usize, height: usize) -> Self {
        Self(Surface::from_fn(width, height, |_, _| (BLACK, 0.0)))
    }

    pub fn filled(width: usize, height: usize, colour: impl Fn(Place) -> Colour) -> Self {
        Self(Surface::from_fn(width, height, |x, y| (colour((x as f32 + 0.5, y as f32 + 0.5)), 1.0)))
    }

    /// `paint` gets each place within `reach` of the shape and its distance, and gives colour and opacity.
    fn near(&mut self, shape: Shape, reach: f32, paint: impl Fn(Place, f32) -> (Colour, f32)) {
        let [left, top, right, bottom] = shape.bounds();
        let span =
            |from: f32, to: f32, most: usize| (from - reach) as usize..most.min((to + reach + 1.0) as usize);
        for y in span(top, bottom, self.0.height()) {
            for x in span(left, right, self.0.width()) {
                let place = (x as f32 + 0.5, y as f32 + 0.5);
                let distance = shape.distance(place);
                if distance < reach {
                    let (colour, opacity) = paint(place, distance);
                    let (under, covered) = &mut self.0.row_mut(y)[x];
                    (*under, *covered) = (mix(*under, colour, opacity), covered.max(opacity));
                }
            }
        }
    }

    pub fn fill(&mut self, shape: Shape, colour: impl Fn(Place) -> Colour) {
        self.near(shape, 0.5, |place, distance| (colour(place), 0.5 - distance));
    }

    /// A solid with an edge `bevel` wide, lit from the upper left. A negative bevel sinks it.
    pub fn solid(&mut self, shape: Shape, ramp: Ramp, light: f32, bevel: f32) {
        self.near(shape, 0.5, |place, distance| {
            let facing = distance - shape.distance((place.0 + 0.6, place.1 + 0.8));
            let slope = (1.0 + distance / bevel.abs()).clamp(0.0, 1.0) * bevel.signum();
            let grain = mottle(place, 13.0) * 0.06 + mottle(place, 2.3) * 0.05;
            (ramp.at(light + facing * slope * 0.3 + grain), 0.5 - distance)
        });
    }

    /// A glow or a shadow that fades out over `reach`.
    pub fn haze(&mut self, shape: Shape, reach: f32, colour: Colour, strength: f32) {
        self.near(shape, reach, |_, distance| {
            let nearness = (1.0 - distance / reach).min(1.0);
            (colour, nearness * nearness * strength)
        });
    }

    pub fn shadow(&mut self, shape: Shape, reach: f32) {
        self.haze(shape, reach, BLACK, 0.85);
    }

    /// Dithered into the palette. What is less than half covered becomes white, for a matte to remove.
    pub fn indices(&self, matcher: &mut Matcher) -> Surface<u8> {
        const ORDER: [[f32; 4]; 4] =
            [[0., 8., 2., 10.], [12., 4., 14., 6.], [3., 11., 1., 9.], [15., 7., 13., 5.]];
        Surface::from_fn(self.0.width(), self.0.height(), |x, y| {
            let (colour, covered) = self.0.row(y)[x];
            let nudge = (ORDER[y % 4][x % 4] - 7.5) * 0.45;
            if covered < 0.5 { 0 } else { matcher.nearest(colour.map(|channel| channel + nudge)) }
        })
    }
}
