//! Blocks, balls and cones, each a unit shape on three axes.

use crate::finish::Finish;
use crate::vector::{UP, Vector, v};

pub const NEAREST: f32 = 1e-3;

#[derive(Clone, Copy)]
enum Shape {
    Block,
    Ball,
    /// The radius grows by this much for each unit along the third axis.
    Cone(f32),
}

#[derive(Clone, Copy)]
pub struct Solid {
    shape: Shape,
    centre: Vector,
    inverse: [Vector; 3],
    pub bounds: [Vector; 2],
    pub finish: Finish,
}

pub fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

pub fn most(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Where a ray enters and leaves a box, given one over its direction.
#[inline(always)]
pub fn span([low, high]: [Vector; 2], from: Vector, over: Vector) -> (f32, f32) {
    let (a, b) = ((low - from) * over, (high - from) * over);
    let (enter, leave) = (a.zip(b, least), a.zip(b, most));
    (most(most(enter.x, enter.y), enter.z), least(least(leave.x, leave.y), leave.z))
}

impl Solid {
    fn new(shape: Shape, centre: Vector, [a, b, c]: [Vector; 3], finish: Finish) -> Self {
        let inverse = [b.cross(c), c.cross(a), a.cross(b)].map(|row| row * (1.0 / a.dot(b.cross(c))));
        let reach = match shape {
            Shape::Block => a.map(f32::abs) + b.map(f32::abs) + c.map(f32::abs),
            Shape::Ball => (a * a + b * b + c * c).map(f32::sqrt),
            Shape::Cone(slope) => (a * a + b * b).map(f32::sqrt) * (1.0 + slope.abs()) + c.map(f32::abs),
        };
        Self { shape, centre, inverse, bounds: [centre - reach, centre + reach], finish }
    }

    fn local(&self, vector: Vector) -> Vector {
        v(self.inverse[0].dot(vector), self.inverse[1].dot(vector), self.inverse[2].dot(vector))
    }

    #[inline]
    pub fn distance(&self, from: Vector, along: Vector) -> Option<f32> {
        let (o, d) = (self.local(from - self.centre), self.local(along));
        // From the point nearest the centre, so that thin and far things keep their precision.
        let skipped = -o.dot(d) / d.dot(d);
        let o = o + d * skipped;
        let entry = match self.shape {
            Shape::Block => {
                let (enter, leave) = span([v(-1.0, -1.0, -1.0), v(1.0, 1.0, 1.0)], o, d.map(f32::recip));
                (enter <= leave).then_some(enter)
            }
            Shape::Ball => (o.dot(o) < 1.0).then(|| -((1.0 - o.dot(o)) / d.dot(d)).sqrt()),
            Shape::Cone(slope) => {
                let (radius, growth) = (1.0 + slope * o.z, slope * d.z);
                let (a, b) =
                    (d.x * d.x + d.y * d.y - growth * growth, o.x * d.x + o.y * d.y - radius * growth);
                let square = b * b - a * (o.x * o.x + o.y * o.y - radius * radius);
                let side = (square >= 0.0)
                    .then(|| (-b - square.sqrt()) / a)
                    .filter(|at| (o.z + d.z * at).abs() <= 1.0);
                side.or_else(|| {
                    let at = (-d.z.signum() - o.z) / d.z;
                    let (cap, radius) = (o + d * at, 1.0 - slope * d.z.signum());
                    (cap.x * cap.x + cap.y * cap.y <= radius * radius).then_some(at)
                })
            }
        };
        entry.map(|entry| entry + skipped).filter(|&distance| distance > NEAREST)
    }

    pub fn normal(&self, at: Vector) -> Vector {
        let p = self.local(at - self.centre);
        let size = p.map(f32::abs);
        let own = match self.shape {
            Shape::Ball => p,
            Shape::Block if size.x > size.y.max(size.z) => v(p.x, 0.0, 0.0),
            Shape::Block if size.y > size.z => v(0.0, p.y, 0.0),
            Shape::Cone(slope) if size.z < 0.999 => v(p.x, p.y, -slope * (1.0 + slope * p.z)),
            Shape::Block | Shape::Cone(_) => v(0.0, 0.0, p.z),
        };
        (self.inverse[0] * own.x + self.inverse[1] * own.y + self.inverse[2] * own.z).unit()
    }
}

#[derive(Default)]
pub struct Model {
    pub solids: Vec<Solid>,
    /// Each light's place and colour.
    pub lamps: Vec<(Vector, Vector)>,
}

/// Two directions square to a line, the first of them level.
fn sides(line: Vector) -> [Vector; 2] {
    let level = if line.x.abs() + line.y.abs() < 1e-4 { v(1.0, 0.0, 0.0) } else { line.cross(UP).unit() };
    [level, level.cross(line).unit()]
}

impl Model {
    /// A block that reaches each way along its axes.
    pub fn slab(&mut self, centre: Vector, axes: [Vector; 3], finish: Finish) {
        self.solids.push(Solid::new(Shape::Block, centre, axes, finish));
    }

    pub fn block(&mut self, centre: Vector, reach: Vector, finish: Finish) {
        self.slab(centre, [v(reach.x, 0.0, 0.0), v(0.0, reach.y, 0.0), UP * reach.z], finish);
    }

    pub fn between(&mut self, corner: Vector, opposite: Vector, finish: Finish) {
        self.block(corner.mix(opposite, 0.5), (opposite - corner) * 0.5, finish);
    }

    pub fn beam(&mut self, from: Vector, to: Vector, [width, height]: [f32; 2], finish: Finish) {
        let [level, other] = sides(to - from);
        self.slab(
            from.mix(to, 0.5),
            [level * (width / 2.0), other * (height / 2.0), (to - from) * 0.5],
            finish,
        );
    }

    pub fn egg(&mut self, centre: Vector, radii: Vector, finish: Finish) {
        self.solids.push(Solid::new(
            Shape::Ball,
            centre,
            [v(radii.x, 0.0, 0.0), v(0.0, radii.y, 0.0), UP * radii.z],
            finish,
        ));
    }

    pub fn ball(&mut self, centre: Vector, radius: f32, finish: Finish) {
        self.egg(centre, v(radius, radius, radius), finish);
    }

    pub fn cone(&mut self, from: Vector, to: Vector, [first, last]: [f32; 2], finish: Finish) {
        let [level, other] = sides(to - from).map(|side| side * ((first + last) / 2.0));
        let shape = Shape::Cone((last - first) / (last + first));
        self.solids.push(Solid::new(shape, from.mix(to, 0.5), [level, other, (to - from) * 0.5], finish));
    }

    pub fn rod(&mut self, from: Vector, to: Vector, radius: f32, finish: Finish) {
        self.cone(from, to, [radius; 2], finish);
    }

    /// A cone with round ends.
    pub fn limb(&mut self, from: Vector, to: Vector, radii: [f32; 2], finish: Finish) {
        self.cone(from, to, radii, finish);
        self.ball(from, radii[0], finish);
        self.ball(to, radii[1], finish);
    }

    /// Turned on a lathe about the vertical, through heights and radii.
    pub fn turned(&mut self, foot: Vector, profile: &[(f32, f32)], finish: Finish) {
        for pair in profile.windows(2) {
            self.cone(foot + UP * pair[0].0, foot + UP * pair[1].0, [pair[0].1, pair[1].1], finish);
        }
    }

    /// Follows a curve from 0 to 1.
    pub fn cord(&mut self, pieces: usize, radius: f32, finish: Finish, curve: impl Fn(f32) -> Vector) {
        for piece in 0..pieces {
            let [from, to] = [piece, piece + 1].map(|end| curve(end as f32 / pieces as f32));
            self.rod(from, from.mix(to, 1.04), radius, finish);
        }
    }
}
