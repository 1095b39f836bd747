//! The camera's matrix (0x435a40), and points put through it (0x435740).

use std::array;

use greenroom_gfx::Point;

use crate::SCREEN;
use crate::format::{Camera, Position, Quad};

pub type Vector = [f64; 3];

const CENTRE: Point = Point::new(SCREEN.right / 2, SCREEN.bottom / 2);
/// Far off any screen, and far from overflow.
const FARTHEST_PIXEL: f64 = 1e8;

pub fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[derive(Clone, Copy, Debug)]
pub struct Lens {
    pub position: Position,
    pub forward: Vector,
    pub left: Vector,
    pub up: Vector,
    pub focal: f64,
}

impl Lens {
    pub fn new(camera: Camera) -> Self {
        let [(sh, ch), (sp, cp), (sr, cr)] =
            [camera.heading, camera.pitch, camera.roll].map(|angle| angle.sin_cos());
        Self {
            position: camera.position,
            forward: [ch * cp, sh * cp, sp],
            left: [-sh * cr - sp * ch * sr, ch * cr - sp * sh * sr, cp * sr],
            up: [sh * sr - sp * ch * cr, -ch * sr - sp * sh * cr, cp * cr],
            focal: f64::from(CENTRE.x) / libm::tan(camera.fov.radians().abs().clamp(0.01, 3.13) / 2.0),
        }
    }

    /// The pixel and the depth along the view of a point, given from the camera. `None` behind it.
    pub fn project(&self, delta: Vector) -> Option<(Point, f64)> {
        let depth = dot(delta, self.forward);
        let offset =
            |axis| (self.focal * dot(delta, axis) / depth).clamp(-FARTHEST_PIXEL, FARTHEST_PIXEL) as i32;
        (depth > 0.0).then(|| (Point::new(CENTRE.x - offset(self.left), CENTRE.y - offset(self.up)), depth))
    }

    /// The way through a pixel's middle, scaled so that its depth is 1.
    pub fn ray(&self, pixel: Point) -> Vector {
        let [across, above] =
            [CENTRE.x - pixel.x, CENTRE.y - pixel.y].map(|offset| (f64::from(offset) - 0.5) / self.focal);
        array::from_fn(|axis| self.forward[axis] + across * self.left[axis] + above * self.up[axis])
    }

    /// How many times its own size a frame is drawn (0x4358d0).
    pub fn magnification(&self, position: Position, scale: i32, depth_ref: i32) -> f64 {
        let [x, y, z] = self.position.to(position);
        let depth = dot([x, y, z - (i64::from(depth_ref) * i64::from(scale) / 1000) as f64], self.forward);
        if depth > 0.0 { f64::from(scale) * self.focal / (depth * 1000.0) } else { 0.0 }
    }

    /// One corner behind the camera drops the whole quad (0x497160).
    pub fn quad_corners(&self, quad: &Quad) -> Option<[Point; 4]> {
        let ((sh, ch), (sp, cp)) = (libm::sincos(quad.heading), libm::sincos(quad.pitch));
        let ([x, y, z], eye) = (quad.stored_point.0.map(f64::from), self.position.0.map(f64::from));
        let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|(across, down)| {
            let (across, down) = (across * f64::from(quad.width), down * f64::from(quad.height));
            let stored = [x + across * ch - down * sp * sh, y + down * cp, z - down * sp * ch - across * sh];
            self.project([stored[2] - eye[0], -stored[0] - eye[1], -stored[1] - eye[2]])
        });
        let [a, b, c, d] = corners;
        Some([a?.0, b?.0, c?.0, d?.0])
    }

    pub fn quad_holds(&self, quad: &Quad, pixel: Point) -> bool {
        let Some([a, b, c, d]) = self.quad_corners(quad) else { return false };
        let crossed = [(a, b), (b, c), (c, d), (d, a)].into_iter().filter(|(from, to)| {
            let along = f64::from(pixel.y - from.y) / f64::from(to.y - from.y);
            (from.y > pixel.y) != (to.y > pixel.y)
                && f64::from(pixel.x - from.x) < along * f64::from(to.x - from.x)
        });
        crossed.count() % 2 == 1
    }
}
