//! What scripts draw on image objects with.

use std::sync::Arc;

use greenroom_core::Rgb;
use greenroom_gfx::{Palette, Point, Rect, Surface};

use super::colours::{CLEAR, Colours, direct};
use super::ink::{Art, Brush};
use super::rendering::cover;
use super::shape::Figure;
use super::{Depth, Sprite};
use crate::assets::Bitmap;
use crate::format::{Colour, Ink, ShapeKind};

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

impl Transfer<'_> {
    /// Whether each pixel lands on one pixel, unchanged.
    fn is_plain(&self) -> bool {
        let Sprite { rect, quad, ink, fore_colour, back_colour, blend, .. } = self.onto;
        (rect.width(), rect.height(), quad) == (self.from.width(), self.from.height(), None)
            && (ink, fore_colour, back_colour, blend) == (Ink::Copy, Colour::BLACK, Colour::WHITE, 255)
            && self.mask.is_none()
    }

    fn copy(&self, canvas: &mut Canvas, area: Rect) {
        let shift = self.from.top_left() - self.onto.rect.top_left();
        for y in area.top..area.bottom {
            let row = &mut canvas.row_mut(y as usize)[area.left as usize..area.right as usize];
            for (x, pixel) in (area.left..).zip(row) {
                match self.source.rgba_at(Point::new(x, y) + shift) {
                    Some([r, g, b, opacity @ ..=254]) if self.uses_alpha => {
                        cover(pixel, Rgb { r, g, b }, opacity)
                    }
                    Some([r, g, b, _]) => *pixel = [r, g, b, 255],
                    None => {}
                }
            }
        }
    }

    pub fn apply(&self, canvas: &mut Canvas) {
        let area = self.onto.rect.intersection(canvas.bounds());
        if self.is_plain() {
            return self.copy(canvas, area);
        }
        let mut colours = Colours::new(Depth::Direct, self.palette.clone());
        let brush =
            Brush::new(&Sprite { blend: 255, ..self.onto.clone() }, self.onto.ink, Art::Colour, &colours);
        let locate = self.onto.source_of(Rect::new(0, 0, self.from.width(), self.from.height()));
        let matte = (self.onto.ink == Ink::Matte).then(|| self.source.matte());
        let (mut over, mut opacities, mut inked, mut spare) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for y in area.top..area.bottom {
            let texel = |x| {
                let at = locate(Point::new(x, y))? + self.from.top_left();
                let [r, g, b, opacity] = self
                    .source
                    .rgba_at(at)
                    .filter(|_| matte.is_none_or(|matte| matte.get(at) == Some(true)))?;
                let through = self
                    .mask
                    .map_or(255, |(mask, corner)| mask.rgba_at(at - corner).map_or(0, |pixel| !pixel[1]));
                let shares = [if self.uses_alpha { opacity } else { 255 }, through, self.onto.blend];
                Some((
                    direct(Rgb { r, g, b }),
                    (shares.map(u32::from).iter().product::<u32>() / (255 * 255)) as u8,
                ))
            };
            let row = &mut canvas.row_mut(y as usize)[area.left as usize..area.right as usize];
            over.clear();
            opacities.clear();
            inked.clear();
            for (value, opacity) in (area.left..area.right).map(|x| texel(x).unwrap_or((CLEAR, 0))) {
                over.push(value);
                opacities.push(opacity);
            }
            inked.extend(row.iter().map(|&[r, g, b, _]| direct(Rgb { r, g, b })));
            brush.apply(&over, &mut inked, &mut colours, &mut spare);
            let key =
                (self.onto.ink == Ink::BackgroundTransparent).then(|| colours.named(self.onto.back_colour));
            for (((pixel, &value), &opacity), &source) in
                row.iter_mut().zip(&inked).zip(&opacities).zip(&over)
            {
                match opacity {
                    _ if Some(source) == key => {}
                    255 => *pixel = colours.rgb(value).opaque(),
                    _ => cover(pixel, colours.rgb(value), opacity),
                }
            }
        }
    }
}
