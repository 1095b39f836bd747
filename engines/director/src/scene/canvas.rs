//! What scripts draw on image objects with.

use std::sync::Arc;

use greenroom_core::Rgb;
use greenroom_gfx::{Palette, Point, Rect, Surface};

use super::{Figure, Sprite};
use crate::assets::Bitmap;
use crate::format::ShapeKind;

pub type Canvas = Surface<[u8; 4]>;

/// `outline` is the pen's width and colour. A line is only that.
pub fn shape(canvas: &mut Canvas, kind: ShapeKind, rect: Rect, outline: (u8, Rgb), inside: Option<[u8; 4]>) {
    let (figure, area) = (Figure::new(kind, rect, outline.0), rect.intersection(canvas.bounds()));
    for y in area.top..area.bottom {
        let (whole, interior) = (figure.span(y), figure.interior().span(y));
        for x in whole.start.max(area.left)..whole.end.min(area.right) {
            let colour = if interior.contains(&x) { inside } else { Some(outline.1.opaque()) };
            colour.inspect(|&colour| canvas.set(Point::new(x, y), colour));
        }
    }
}

/// Of what is joined to `start` and has its colour.
pub fn flood(canvas: &mut Canvas, start: Point, colour: [u8; 4]) {
    let (old, mut pending) = (canvas.get(start).filter(|&old| old != colour), vec![start]);
    while let Some(at) = pending.pop() {
        if old.is_some() && canvas.get(at) == old {
            canvas.set(at, colour);
            pending.extend([(1, 0), (-1, 0), (0, 1), (0, -1)].map(|(x, y)| at + Point::new(x, y)));
        }
    }
}

/// One `copyPixels`.
pub struct Transfer<'a> {
    pub source: &'a Bitmap,
    pub from: Rect,
    pub uses_alpha: bool,
    /// Black lets the source through. Its top left corner lies at this point of the source.
    pub mask: Option<(&'a Bitmap, Point)>,
    /// Where it goes, with what ink, colours and blend.
    pub onto: Sprite,
    pub palette: Arc<Palette>,
}
