//! Outlines of lines and cubic curves, filled or stroked into levels of coverage.

use zeno::{Cap, Command, Join, Mask, Stroke, Style, Transform};

use crate::{Point, Rect, Surface};

/// In pixels, with y down.
#[derive(Clone, Debug, Default)]
pub struct Path(Vec<Command>);

/// The rasteriser counts in fixed point, so what lies further out is brought in to here.
const FARTHEST: f32 = 30_000.0;

fn point(at: [f32; 2]) -> zeno::Point {
    at.map(|along| if along.is_nan() { 0.0 } else { along.clamp(-FARTHEST, FARTHEST) }).into()
}

impl Path {
    pub fn move_to(&mut self, to: [f32; 2]) {
        self.0.push(Command::MoveTo(point(to)));
    }

    pub fn line_to(&mut self, to: [f32; 2]) {
        self.0.push(Command::LineTo(point(to)));
    }

    pub fn curve_to(&mut self, first: [f32; 2], second: [f32; 2], to: [f32; 2]) {
        self.0.push(Command::CurveTo(point(first), point(second), point(to)));
    }

    pub fn close(&mut self) {
        self.0.push(Command::Close);
    }

    /// The whole pixels that its points lie in.
    pub fn bounds(&self) -> Rect {
        let points = self.0.iter().flat_map(|command| match *command {
            Command::MoveTo(to) | Command::LineTo(to) => vec![to],
            Command::CurveTo(first, second, to) => vec![first, second, to],
            Command::QuadTo(..) | Command::Close => Vec::new(),
        });
        let pixel = |at: zeno::Point| Rect::sized(Point::new(at.x.floor() as i32, at.y.floor() as i32), 1, 1);
        points.map(pixel).reduce(Rect::union).unwrap_or_default()
    }

    /// What it winds round, within `area`.
    pub fn fill(&self, area: Rect) -> Surface<u8> {
        self.coverage(zeno::Fill::NonZero.into(), area)
    }

    /// What an odd number of its curves enclose.
    pub fn fill_alternate(&self, area: Rect) -> Surface<u8> {
        self.coverage(zeno::Fill::EvenOdd.into(), area)
    }

    /// With a round pen.
    pub fn stroke(&self, width: f32, area: Rect) -> Surface<u8> {
        self.coverage((*Stroke::new(width).join(Join::Round).cap(Cap::Round)).into(), area)
    }

    /// An area beyond the limits gives nothing.
    fn coverage(&self, style: Style<'_>, area: Rect) -> Surface<u8> {
        let mut levels = Surface::new(area.width() as usize, area.height() as usize, 0).unwrap_or_default();
        if !levels.pixels().is_empty() {
            Mask::new(&self.0[..])
                .style(style)
                .transform(Some(Transform::translation(-area.left as f32, -area.top as f32)))
                .size(levels.width() as u32, levels.height() as u32)
                .render_into(levels.pixels_mut(), None);
        }
        levels
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_a_pixel_is_half_covered() {
        let mut path = Path::default();
        path.move_to([11.0, 20.0]);
        [[12.5, 20.0], [12.5, 21.0], [11.0, 21.0]].into_iter().for_each(|corner| path.line_to(corner));
        assert!(matches!(path.fill(Rect::new(10, 20, 14, 21)).pixels(), [0, 255, 127 | 128, 0]));
    }
}
