//! `copyPixels`.

use greenroom_core::Rgb;
use greenroom_gfx::{Point, Rect};

use super::colours::{CLEAR, Colours, direct};
use super::ink::{Art, Brush};
use crate::format::{Colour, Ink};
use crate::scene::canvas::{Canvas, Transfer};
use crate::scene::cover;
use crate::scene::{Depth, Sprite};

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

    pub(super) fn apply(&self, canvas: &mut Canvas) {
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
