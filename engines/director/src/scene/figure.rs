//! QuickDraw's shapes, a row at a time.

use std::ops::Range;

use greenroom_gfx::{Point, Rect};

use crate::format::ShapeKind;

/// The width and height of the oval that rounds a rectangle's corners.
const CORNER: i32 = 24;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Figure {
    kind: ShapeKind,
    rect: Rect,
    corner: i32,
    pen: i32,
}

/// How many pixels of row `y` lie left of an oval.
fn oval_gap(width: i32, height: i32, y: i32) -> i32 {
    let (width, height) = (f64::from(width), f64::from(height));
    let from_middle = (2.0 * f64::from(y) + 1.0 - height) / height;
    (width * (1.0 - (1.0 - from_middle * from_middle).max(0.0).sqrt()) / 2.0).round() as i32
}

impl Figure {
    pub fn new(kind: ShapeKind, rect: Rect, pen: u8) -> Self {
        Self { kind, rect, corner: CORNER, pen: pen.into() }
    }

    pub fn with_corner(self, corner: i32) -> Self {
        Self { corner, ..self }
    }

    pub fn is_line(self) -> bool {
        matches!(self.kind, ShapeKind::LineDown | ShapeKind::LineUp)
    }

    /// What the outline surrounds.
    pub fn interior(self) -> Self {
        let rect = if self.is_line() { Rect::default() } else { self.rect.inset(self.pen, self.pen) };
        Self { rect, corner: (self.corner - 2 * self.pen).max(0), ..self }
    }

    pub fn span(self, y: i32) -> Range<i32> {
        let Self { rect, .. } = self;
        if rect.is_empty() || !(rect.top..rect.bottom).contains(&y) {
            return 0..0;
        }
        let (below_top, above_bottom) = (y.saturating_sub(rect.top), (rect.bottom - 1).saturating_sub(y));
        let gap = match self.kind {
            ShapeKind::Rect => 0,
            ShapeKind::Oval => oval_gap(rect.width(), rect.height(), below_top),
            ShapeKind::RoundRect => {
                let (height, from_edge) = (self.corner.min(rect.height()), below_top.min(above_bottom));
                if from_edge < height / 2 {
                    oval_gap(self.corner.min(rect.width()), height, from_edge)
                } else {
                    0
                }
            }
            ShapeKind::LineDown => return self.line_span(below_top),
            ShapeKind::LineUp => return self.line_span(above_bottom),
        };
        rect.left + gap..rect.right - gap
    }

    /// What a square pen leaves on a row as it runs from corner to corner.
    fn line_span(self, row: i32) -> Range<i32> {
        if self.pen == 0 {
            return 0..0;
        }
        let (pen, row) = (i64::from(self.pen), i64::from(row));
        let steps = |side: i32| (i64::from(side) - pen + 1).max(1);
        let (columns, rows) = (steps(self.rect.width()), steps(self.rect.height()));
        let (first_row, last_row) = ((row - pen + 1).clamp(0, rows - 1), row.min(rows - 1));
        let last = ((last_row + 1) * columns / rows - 1).max(last_row * columns / rows);
        let place = |column: i64| (i64::from(self.rect.left) + column).min(self.rect.right.into()) as i32;
        place(first_row * columns / rows)..place(last + pen)
    }

    pub fn contains(self, point: Point) -> bool {
        self.span(point.y).contains(&point.x)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(kind: ShapeKind, width: i32, height: i32) -> Vec<Range<i32>> {
        (0..height).map(|y| Figure::new(kind, Rect::new(0, 0, width, height), 1).span(y)).collect()
    }

    #[test]
    fn an_oval_holds_the_pixels_whose_centres_are_inside() {
        assert_eq!(rows(ShapeKind::Oval, 6, 6), [1..5, 0..6, 0..6, 0..6, 0..6, 1..5]);
    }

    #[test]
    fn lines_run_from_corner_to_corner_without_gaps() {
        assert_eq!(rows(ShapeKind::LineDown, 6, 3), [0..2, 2..4, 4..6]);
        assert_eq!(rows(ShapeKind::LineUp, 2, 4), [1..2, 1..2, 0..1, 0..1]);
    }
}
