//! `copyPixels`.

use greenroom_core::Rgb;
use greenroom_director_ink::brush::{Art, Brush, Paint};
use greenroom_director_ink::colours::{CLEAR, Colours, direct};
use greenroom_gfx::{Point, Rect};

use crate::format::{Colour, Ink, Pixels};
use crate::scene::canvas::{Canvas, Transfer};

use crate::scene::{Depth, Sprite, cover, stretched};

type Pixel = [u8; 4];

const NOTHING: Pixel = [0; 4];

/// Lays a row over another by its own alpha.
fn lay(over: &[Pixel], row: &mut [Pixel], has_alpha: bool) {
    for (pixel, &[r, g, b, opacity]) in row.iter_mut().zip(over) {
        match opacity {
            0 => {}
            255 => *pixel = [r, g, b, 255],
            _ => {
                pixel[3] |= if has_alpha { 0 } else { 255 };
                cover(pixel, Rgb { r, g, b }, opacity)
            }
        }
    }
}

impl Transfer<'_> {
    fn is_upright(&self) -> bool {
        self.onto.quad.is_none()
    }

    /// Whether the ink does no more than choose pixels, so that none has to be worked out.
    fn only_copies(&self) -> bool {
        let Sprite { ink, fore_colour, back_colour, .. } = self.onto;
        let is_white = back_colour.rgb(&self.palette) == Rgb::WHITE;
        fore_colour == Colour::BLACK
            && (ink == Ink::BackgroundTransparent
                || is_white && matches!(ink, Ink::Copy | Ink::Matte | Ink::Blend))
    }

    fn shrinks_smoothly(&self) -> bool {
        let (from, to) = (self.from, self.onto.rect);
        self.has_true_colour
            && self.is_upright()
            && self.onto.ink == Ink::Copy
            && (from.width() > to.width() || from.height() > to.height())
    }

    #[inline]
    fn texel(&self, at: Point) -> Pixel {
        self.source
            .rgba_at(at)
            .map_or(NOTHING, |[r, g, b, opacity]| [r, g, b, if self.uses_alpha { opacity } else { 255 }])
    }

    /// Of the source's pixels between two places, weighed by their alpha.
    fn average(&self, near: Point, far: Point) -> Pixel {
        let block = Rect::new(
            near.x,
            near.y,
            far.x.max(near.x.saturating_add(1)),
            far.y.max(near.y.saturating_add(1)),
        );
        let (block, mut sums) = (block.intersection(self.source.bounds()), [0_u64; 4]);
        for at in
            (block.top..block.bottom).flat_map(|y| (block.left..block.right).map(move |x| Point::new(x, y)))
        {
            let [r, g, b, opacity] = self.texel(at).map(u64::from);
            sums = [sums[0] + r * opacity, sums[1] + g * opacity, sums[2] + b * opacity, sums[3] + opacity];
        }
        let share = |sum: u64, whole: u64| (sum + whole / 2).checked_div(whole).unwrap_or(0) as u8;
        [
            share(sums[0], sums[3]),
            share(sums[1], sums[3]),
            share(sums[2], sums[3]),
            share(sums[3], block.area()),
        ]
    }

    pub(super) fn apply(&self, canvas: &mut Canvas) {
        let (to, from, ink) = (self.onto.rect, self.from, self.onto.ink);
        let area = to.intersection(canvas.bounds());
        if area.is_empty() || from.width() == 0 || from.height() == 0 {
            return;
        }
        let mut colours = Colours::new(Depth::Direct, self.palette.clone());
        let brush = Brush::new(Paint { blend: 255, ..self.onto.paint() }, ink, Art::Colour, &colours);
        let warp = self.onto.source_of(Rect::new(0, 0, from.width(), from.height()));
        let column = |x| stretched(x, to.left, to.right, from.width(), false).saturating_add(from.left);
        let line = |y| stretched(y, to.top, to.bottom, from.height(), false).saturating_add(from.top);
        let columns: Vec<_> = (area.left..=area.right).map(column).collect();
        let matte = (ink == Ink::Matte).then(|| self.source.matte());
        let key = (ink == Ink::BackgroundTransparent)
            .then(|| <[u8; 3]>::from(self.onto.back_colour.rgb(&self.palette)));
        let (is_smooth, only_copies) = (self.shrinks_smoothly(), self.only_copies());
        let (mut over, mut values, mut inked, mut spare) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for y in area.top..area.bottom {
            let (top, bottom) = (line(y), line(y + 1));
            let place = |index: usize| match self.is_upright() {
                true => Some(Point::new(columns[index], top)),
                false => warp(Point::new(area.left + index as i32, y)).map(|at| at + from.top_left()),
            };
            let run = Rect::sized(Point::new(columns[0], top), area.width(), 1);
            over.clear();
            match &self.source.pixels {
                _ if is_smooth => over.extend(
                    columns.windows(2).map(|x| self.average(Point::new(x[0], top), Point::new(x[1], bottom))),
                ),
                Pixels::Alpha(pixels)
                    if self.is_upright() && from.width() == to.width() && pixels.bounds().encloses(run) =>
                {
                    over.extend_from_slice(&pixels.row(top as usize)[run.left as usize..run.right as usize]);
                    over.iter_mut().filter(|_| !self.uses_alpha).for_each(|pixel| pixel[3] = 255);
                }
                _ => over.extend(
                    (0..area.width() as usize).map(|index| place(index).map_or(NOTHING, |at| self.texel(at))),
                ),
            }
            if let Some(key) = key {
                over.iter_mut()
                    .filter(|pixel| [pixel[0], pixel[1], pixel[2]] == key)
                    .for_each(|pixel| pixel[3] = 0);
            }
            if matte.is_some() || self.mask.is_some() || self.onto.blend != 255 {
                for (index, pixel) in over.iter_mut().enumerate().filter(|(_, pixel)| pixel[3] > 0) {
                    let at = place(index).filter(|&at| matte.is_none_or(|matte| matte.get(at) == Some(true)));
                    let through = at.map_or(0, |at| {
                        self.mask.map_or(255, |(mask, corner)| {
                            mask.rgba_at(at - corner).map_or(0, |pixel| !pixel[1])
                        })
                    });
                    pixel[3] = (u32::from(pixel[3]) * u32::from(through) * u32::from(self.onto.blend)
                        / (255 * 255)) as u8;
                }
            }
            let row = &mut canvas.row_mut(y as usize)[area.left as usize..area.right as usize];
            if !only_copies {
                let value = |&[r, g, b, _]: &Pixel| direct(Rgb { r, g, b });
                values.splice(.., over.iter().map(|pixel| if pixel[3] == 0 { CLEAR } else { value(pixel) }));
                inked.splice(.., row.iter().map(value));
                brush.apply(&values, &mut inked, &mut colours, &mut spare);
                for (pixel, &value) in over.iter_mut().zip(&inked) {
                    let Rgb { r, g, b } = colours.rgb(value);
                    *pixel = [r, g, b, pixel[3]];
                }
            }
            lay(&over, row, self.onto_alpha);
        }
    }
}
