//! Which pixel of a picture lands on a pixel of the stage.

use greenroom_gfx::{Point, Rect};
use serde::{Deserialize, Serialize};

use super::Sprite;

const PARTS_PER_PIXEL: f64 = 64.0;
const FARTHEST: f64 = 1_000_000.0;

/// Where a picture's corners go: top left, top right, bottom right and bottom left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Quad([Point; 4]);

impl Quad {
    pub fn new(corners: [[f64; 2]; 4]) -> Self {
        let parts = |along: f64| (along.clamp(-FARTHEST, FARTHEST) * PARTS_PER_PIXEL).round() as i32;
        Self(corners.map(|[x, y]| Point::new(parts(x), parts(y))))
    }

    pub fn of(Rect { left, top, right, bottom }: Rect) -> Self {
        Self::new(
            [[left, top], [right, top], [right, bottom], [left, bottom]].map(|corner| corner.map(f64::from)),
        )
    }

    pub fn corners(self) -> [[f64; 2]; 4] {
        self.0.map(|corner| [corner.x, corner.y].map(|parts| f64::from(parts) / PARTS_PER_PIXEL))
    }

    pub fn map(self, each: impl Fn([f64; 2]) -> [f64; 2]) -> Self {
        Self::new(self.corners().map(each))
    }

    pub fn bounds(self) -> Rect {
        let along = |axis: usize| self.corners().map(|corner| corner[axis].round() as i32);
        let ends = |values: [i32; 4]| {
            (values.into_iter().fold(i32::MAX, i32::min), values.into_iter().fold(i32::MIN, i32::max))
        };
        let ((left, right), (top, bottom)) = (ends(along(0)), ends(along(1)));
        Rect::new(left, top, right, bottom)
    }

    /// For a pixel's centre, how far across and down the picture it lies, each from 0 up to 1.
    pub fn inverse(self) -> impl Fn(Point) -> Option<[f64; 2]> {
        let [origin, right, far, below] = self.corners();
        let less = |a: [f64; 2], b: [f64; 2]| [a[0] - b[0], a[1] - b[1]];
        let cross = |a: [f64; 2], b: [f64; 2]| a[0] * b[1] - a[1] * b[0];
        let (across, down, twist) =
            (less(right, origin), less(below, origin), less(less(far, right), less(below, origin)));
        let (squared, area) = (cross(twist, down), cross(across, down));
        move |pixel| {
            let offset = less([f64::from(pixel.x) + 0.5, f64::from(pixel.y) + 0.5], origin);
            let (linear, constant) = (area + cross(offset, twist), cross(offset, across));
            let at = |v: f64| {
                let edge = [across[0] + twist[0] * v, across[1] + twist[1] * v];
                let axis = usize::from(edge[1].abs() > edge[0].abs());
                Some([(offset[axis] - down[axis] * v) / edge[axis], v])
                    .filter(|both| both.iter().all(|part| (0.0..1.0).contains(part)))
            };
            if squared == 0.0 {
                return at(-constant / linear);
            }
            let root = (linear * linear - 4.0 * squared * constant).sqrt();
            at((root - linear) / (2.0 * squared)).or_else(|| at((-root - linear) / (2.0 * squared)))
        }
    }
}

/// Of a picture `length` long that is stretched from `from` to `to`.
#[inline]
pub(crate) fn stretched(at: i32, from: i32, to: i32, length: i32, is_flipped: bool) -> i32 {
    let along =
        ((i64::from(at) - i64::from(from)) * i64::from(length) / (i64::from(to) - i64::from(from))) as i32;
    if is_flipped { length - 1 - along } else { along }
}

impl Sprite {
    /// Where a pixel of its picture lands.
    pub(crate) fn place_of(&self, picture: Rect, at: Point) -> Point {
        let share = |at: i32, length: i32, is_flipped: bool| {
            let share = (f64::from(at) + 0.5) / f64::from(length);
            if is_flipped { 1.0 - share } else { share }
        };
        let (u, v) =
            (share(at.x, picture.right, self.flipped[0]), share(at.y, picture.bottom, self.flipped[1]));
        let [a, b, c, d] = self.quad.unwrap_or(Quad::of(self.rect)).corners();
        let along = |i: usize| (a[i] + (b[i] - a[i]) * u) * (1.0 - v) + (d[i] + (c[i] - d[i]) * u) * v;
        Point::new(along(0).floor() as i32, along(1).floor() as i32)
    }

    /// For pixels within its rectangle.
    pub(crate) fn source_of(&self, picture: Rect) -> impl Fn(Point) -> Option<Point> + use<> {
        let (rect, [flip_h, flip_v], inverse) = (self.rect, self.flipped, self.quad.map(Quad::inverse));
        move |at| match &inverse {
            Some(inverse) => inverse(at).map(|[u, v]| {
                Point::new((u * f64::from(picture.right)) as i32, (v * f64::from(picture.bottom)) as i32)
            }),
            None => Some(Point::new(
                stretched(at.x, rect.left, rect.right, picture.right, flip_h),
                stretched(at.y, rect.top, rect.bottom, picture.bottom, flip_v),
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_middle_of_a_trapezium_is_the_mean_of_its_corners() {
        let inverse = Quad::new([[10.5, 0.5], [30.5, 0.5], [40.5, 20.5], [0.5, 20.5]]).inverse();
        assert_eq!(inverse(Point::new(20, 10)), Some([0.5, 0.5]));
        assert_eq!(inverse(Point::new(2, 2)), None);
    }
}
