//! Draws the parts of sprites that meet an area.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use greenroom_director_ink::blit::{Blit, Columns, columns, fetch_row};
use greenroom_director_ink::brush::{Art, Brush, Paint, uses_matte};
use greenroom_director_ink::colours::{CLEAR, Colours, Value, WHITE};
use greenroom_gfx::{Point, Rect, Rgb, Surface};

use super::field;
use super::patterns::Pattern;
use crate::assets::Bitmap;
use crate::format::{Colour, Ink, Pixels};
use crate::scene::Figure;
use crate::scene::Resources;
use crate::scene::stretched;
use crate::scene::{Depth, Look, Scene, Sprite};

/// How many pixels of fields' and buttons' pictures are kept.
const KEPT_TEXT_PIXELS: usize = 1 << 20;

/// With its opacity.
fn texel(bitmap: &Bitmap, at: Point, colours: &mut Colours) -> Option<(Value, u8)> {
    match (&bitmap.pixels, colours.depth) {
        (Pixels::OneBit(pixels) | Pixels::Indexed(pixels), Depth::Indexed) => {
            Some((pixels.get(at)?.into(), 255))
        }
        _ => bitmap.rgba_at(at).map(|[r, g, b, opacity]| (colours.value(Rgb { r, g, b }), opacity)),
    }
}

/// How much a mask lets through.
fn darkness(mask: &Bitmap, at: Point) -> u8 {
    mask.rgba_at(at).map_or(0, |[r, g, b, _]| !r.min(g).min(b))
}

impl Sprite {
    /// The mask of a bitmap that is not stretched, and its place: their registration points meet.
    fn mask(&self, assets: &mut Resources) -> Option<(Arc<Bitmap>, Rect)> {
        let (Ink::Mask, Look::Bitmap { image, mask: Some(mask), .. }) = (self.ink, &self.look) else {
            return None;
        };
        let (image, mask, corner) = (image.bitmap(assets)?, mask.bitmap(assets)?, self.rect.top_left());
        let rect = mask.bounds().offset(corner + image.anchor - mask.anchor);
        (image.bounds().offset(corner) == self.rect).then_some((mask, rect))
    }

    pub(super) fn paint(&self) -> Paint {
        Paint {
            fore_colour: self.fore_colour,
            back_colour: self.back_colour,
            blend: self.blend,
            hilite: self.hilite,
        }
    }

    /// All that it can draw on.
    pub(super) fn reach(&self, assets: &mut Resources) -> Rect {
        self.mask(assets).map_or(self.rect, |(_, mask)| mask.union(self.rect))
    }
}

#[derive(Debug)]
pub(super) struct Painter {
    pub canvas: Surface<Value>,
    pub colours: Colours,
    /// By channel: a field or a button, and the picture of its part on the stage.
    texts: BTreeMap<u16, (Sprite, Surface<Value>)>,
    row: Vec<Value>,
    spare: Vec<Value>,
    opacities: Vec<u8>,
}

impl Painter {
    pub fn new(scene: &Scene) -> Self {
        let canvas = Surface::new(scene.width.into(), scene.height.into(), WHITE).unwrap_or_default();
        Self {
            canvas,
            colours: Colours::new(scene.depth, scene.palette.clone()),
            texts: BTreeMap::new(),
            row: Vec::new(),
            spare: Vec::new(),
            opacities: Vec::new(),
        }
    }

    /// Takes on a scene's palette and depth.
    pub fn adopt(&mut self, scene: &Scene) {
        if (self.colours.depth, &self.colours.palette) != (scene.depth, &scene.palette) {
            self.colours = Colours::new(scene.depth, scene.palette.clone());
            self.texts.clear();
        }
    }

    /// Draws the stage, its sprites, and over them the pixels that trails hold.
    pub fn compose(
        &mut self,
        scene: &Scene,
        trails: Option<&Surface<Value>>,
        area: Rect,
        assets: &mut Resources,
    ) {
        let area = area.intersection(self.canvas.bounds());
        self.canvas.fill(area, self.colours.named(scene.colour));
        scene.sprites.iter().for_each(|sprite| self.paint(sprite, area, assets));
        let Some(trails) = trails else { return };
        for y in area.top as usize..area.bottom as usize {
            for (pixel, &held) in
                self.canvas.row_mut(y)[columns(area)].iter_mut().zip(&trails.row(y)[columns(area)])
            {
                *pixel = if held == CLEAR { *pixel } else { held };
            }
        }
    }

    /// `area` lies on the canvas.
    pub fn paint(&mut self, sprite: &Sprite, area: Rect, assets: &mut Resources) {
        let area = sprite.clip.map_or(area, |clip| area.intersection(clip));
        if sprite.is_invisible() || (sprite.ink != Ink::Mask && !sprite.rect.meets(area)) {
            return;
        }
        if let Some((mask, rect)) = sprite.mask(assets) {
            self.overhang(sprite, &mask, rect, area.intersection(rect));
        }
        let area = area.intersection(sprite.rect);
        if area.is_empty() {
            return;
        }
        match &sprite.look {
            Look::Bitmap { .. } | Look::Text(_) | Look::VectorShape { .. } | Look::Flash(_) => {
                let Some((bitmap, uses_alpha)) = sprite.picture(assets) else { return };
                let mask = match &sprite.look {
                    Look::Bitmap { mask: Some(mask), .. } if sprite.ink == Ink::Mask => mask.bitmap(assets),
                    _ => None,
                };
                let uses_alpha = uses_alpha && matches!(bitmap.pixels, Pixels::Alpha(_));
                match sprite.has_clear_background() {
                    true => self.bitmap(
                        &Sprite { ink: Ink::Copy, back_colour: Colour::WHITE, ..sprite.clone() },
                        &bitmap,
                        true,
                        None,
                        area,
                    ),
                    false => self.bitmap(sprite, &bitmap, uses_alpha, mask.as_deref(), area),
                }
            }
            &Look::Shape { kind, filled, pattern, line_size } => {
                let fill = filled.then(|| Pattern::numbered(pattern));
                self.shape(sprite, Figure::new(kind, sprite.rect, line_size), fill, area);
            }
            Look::Tiled { kind, line_size, image, part } => {
                let Some(bitmap) = image.bitmap(assets).filter(|_| !part.is_empty()) else { return };
                self.shape(
                    sprite,
                    Figure::new(*kind, sprite.rect, *line_size),
                    Some(Pattern::Picture(&bitmap, *part)),
                    area,
                );
            }
            Look::Field(_) | Look::Button { .. } => self.text(sprite, area, assets),
        }
    }

    fn rows(&mut self, brush: Brush, area: Rect, mut source: impl FnMut(i32, &mut [Value], &mut Colours)) {
        self.row.resize(area.width() as usize, CLEAR);
        for y in area.top..area.bottom {
            source(y, &mut self.row, &mut self.colours);
            let target = &mut self.canvas.row_mut(y as usize)[columns(area)];
            brush.apply(&self.row, target, &mut self.colours, &mut self.spare);
        }
    }

    fn bitmap(
        &mut self,
        sprite: &Sprite,
        bitmap: &Bitmap,
        uses_alpha: bool,
        mask: Option<&Bitmap>,
        area: Rect,
    ) {
        let art = if matches!(bitmap.pixels, Pixels::OneBit(_)) { Art::OneBit } else { Art::Colour };
        let brush = Brush::new(sprite.paint(), sprite.ink, art, &self.colours);
        let matte = (uses_matte(sprite.ink, art) && !uses_alpha).then(|| bitmap.matte());
        let (rect, size, [flip_h, flip_v]) = (sprite.rect, bitmap.bounds(), sprite.flipped);
        let column = |x| stretched(x, rect.left, rect.right, size.right, flip_h) as usize;
        let picks = match sprite.quad {
            Some(_) => Columns::Stretched(Vec::new()),
            None if rect.width() == size.width() && !flip_h => {
                Columns::Run(column(area.left)..column(area.right))
            }
            None => Columns::Stretched((area.left..area.right).map(column).collect()),
        };
        let line = |y| stretched(y, rect.top, rect.bottom, size.bottom, flip_v) as usize;
        let (source, width) = (sprite.source_of(size), area.width() as usize);
        let blit = Blit { picks: &picks, line: &line, canvas: &mut self.canvas, area };
        if let (Pixels::Alpha(pixels), Depth::Direct, None, None, None) =
            (&bitmap.pixels, self.colours.depth, matte, mask, sprite.quad)
            && brush.is_plain(&self.colours)
        {
            let (least_opacity, blend) = (if uses_alpha { 0 } else { 255 }, sprite.blend);
            return blit.lay_over(pixels, least_opacity, blend);
        }
        if let (Pixels::Indexed(pixels), None, None, Some(left_out)) =
            (&bitmap.pixels, mask, sprite.quad, brush.copies_all_but(&self.colours))
            && (matte.is_none() || matches!(picks, Columns::Run(_)))
        {
            return blit.copy_indices(pixels, self.colours.values_of(&bitmap.palette), matte, left_out);
        }
        self.row.resize(width, CLEAR);
        self.opacities.resize(width, 255);
        let is_soft = mask.is_some_and(|mask| !matches!(mask.pixels, Pixels::OneBit(_)))
            && self.colours.depth == Depth::Direct;
        for y in area.top..area.bottom {
            let Self { row, opacities, colours, .. } = self;
            opacities.fill(255);
            if sprite.quad.is_some() {
                for ((x, value), opacity) in (area.left..).zip(&mut *row).zip(&mut *opacities) {
                    let at = source(Point::new(x, y))
                        .filter(|&at| matte.is_none_or(|matte| matte.get(at) == Some(true)));
                    (*value, *opacity) = at.and_then(|at| texel(bitmap, at, colours)).unwrap_or((CLEAR, 0));
                    *opacity |= if uses_alpha { 0 } else { 255 };
                }
            } else {
                fetch_row(&bitmap.pixels, &bitmap.palette, line(y), &picks, row, colours);
                if let (Pixels::Alpha(pixels), true) = (&bitmap.pixels, uses_alpha) {
                    picks.each(pixels.row(line(y)), opacities, |texel, _| texel[3]);
                }
                if let Some(matte) = matte {
                    picks.each(matte.row(line(y)), row, |solid, value| if solid { value } else { CLEAR });
                }
            }
            for (mask, ((x, value), opacity)) in std::iter::repeat(mask)
                .map_while(|mask| mask)
                .zip((area.left..).zip(&mut *row).zip(&mut *opacities))
            {
                *opacity =
                    source(Point::new(x, y)).map_or(0, |at| darkness(mask, at + mask.anchor - bitmap.anchor));
                *value = if *opacity == 0 { CLEAR } else { *value };
            }
            let target = &mut self.canvas.row_mut(y as usize)[columns(area)];
            match uses_alpha || is_soft {
                true => brush.apply_through(
                    &self.opacities,
                    &self.row,
                    target,
                    &mut self.colours,
                    &mut self.spare,
                ),
                false => brush.apply(&self.row, target, &mut self.colours, &mut self.spare),
            }
        }
    }

    /// Where a mask reaches beyond its bitmap, the bitmap counts as white.
    fn overhang(&mut self, sprite: &Sprite, mask: &Bitmap, rect: Rect, area: Rect) {
        let (Pixels::OneBit(mask) | Pixels::Indexed(mask)) = &mask.pixels else { return };
        self.rows(Brush::new(sprite.paint(), Ink::Mask, Art::Colour, &self.colours), area, |y, row, _| {
            for (at, value) in (area.left..).map(|x| Point::new(x, y)).zip(row) {
                let shows = !sprite.rect.contains(at) && mask.get(at - rect.top_left()).unwrap_or(0) != 0;
                *value = if shows { WHITE } else { CLEAR };
            }
        });
    }

    fn shape(&mut self, sprite: &Sprite, figure: Figure, fill: Option<Pattern>, area: Rect) {
        // These inks choose between the sprite's two colours themselves; the rest combine the colours.
        let chooses = matches!(
            sprite.ink,
            Ink::Transparent
                | Ink::NotTransparent
                | Ink::Ghost
                | Ink::NotGhost
                | Ink::NotCopy
                | Ink::BackgroundTransparent
        );
        let (art, fore, back) = if chooses && !matches!(fill, Some(Pattern::Tile(_) | Pattern::Picture(..))) {
            (Art::OneBit, self.colours.black(), WHITE)
        } else {
            (Art::Finished, self.colours.named(sprite.fore_colour), self.colours.named(sprite.back_colour))
        };
        let within = |span: Range<i32>| {
            let start = span.start.clamp(area.left, area.right);
            (start - area.left) as usize..(span.end.clamp(start, area.right) - area.left) as usize
        };
        self.rows(Brush::new(sprite.paint(), sprite.ink, art, &self.colours), area, |y, row, colours| {
            row.fill(CLEAR);
            row[within(figure.span(y))].fill(fore);
            let interior = within(figure.interior().span(y));
            let pixels = (area.left + interior.start as i32..).zip(&mut row[interior]);
            match fill {
                None => pixels.for_each(|(_, pixel)| *pixel = CLEAR),
                Some(Pattern::Bits(u64::MAX)) => {}
                Some(Pattern::Bits(bits)) => {
                    let bits = bits.to_be_bytes()[y as usize % 8];
                    pixels.for_each(|(x, pixel)| {
                        *pixel = if bits << (x % 8) & 0x80 != 0 { fore } else { back }
                    });
                }
                Some(Pattern::Picture(bitmap, part)) => pixels.for_each(|(x, pixel)| {
                    let at = part.top_left() + Point::new(x % part.width().max(1), y % part.height().max(1));
                    *pixel = texel(bitmap, at, colours).map_or(WHITE, |(value, _)| value);
                }),
                Some(Pattern::Tile(tile)) => {
                    pixels.for_each(|(x, pixel)| *pixel = colours.value(tile.colour(x, y)))
                }
            }
        });
    }

    fn text(&mut self, sprite: &Sprite, area: Rect, assets: &mut Resources) {
        let whole = sprite.rect.intersection(self.canvas.bounds());
        let kept = self.texts.remove(&sprite.channel).filter(|(drawn, _)| drawn == sprite);
        let (drawn, picture) = kept
            .unwrap_or_else(|| (sprite.clone(), field::picture(sprite, whole, &mut self.colours, assets)));
        // The picture has already lost its paper, and a button shows its own hilite.
        let ink = if matches!(sprite.ink, Ink::BackgroundTransparent | Ink::Transparent) {
            Ink::Copy
        } else {
            sprite.ink
        };
        let plain =
            Paint { hilite: sprite.hilite && matches!(sprite.look, Look::Field(_)), ..sprite.paint() };
        let part = area.offset(Point::ZERO - whole.top_left());
        self.rows(Brush::new(plain, ink, Art::Finished, &self.colours), area, |y, row, _| {
            row.copy_from_slice(&picture.row((y - whole.top) as usize)[columns(part)]);
        });
        if self.texts.values().map(|(_, picture)| picture.pixels().len()).sum::<usize>() > KEPT_TEXT_PIXELS {
            self.texts.clear();
        }
        self.texts.insert(sprite.channel, (drawn, picture));
    }
}
