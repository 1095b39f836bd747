//! Image objects: those of their own, and those of members.

use std::collections::HashMap;
use std::sync::Arc;

use greenroom_core::{Redraw, Rgb};
use greenroom_gfx::{Point, Rect, Surface};
use serde::{Deserialize, Serialize};

use crate::assets::{Bitmap, Image};
use crate::draw::canvas::{self, Canvas, Transfer};
use crate::draw::{Look, Quad, Sprite};
use crate::format::{BitmapInfo, BuiltInPalette, Colour, Ink, MemberKind, MemberRef, PaletteRef, ShapeKind};
use crate::script::library::Arguments;
use crate::script::values::{Fallible, Fault, Unit, Value, Values, fault};
use crate::world::Playback;
use crate::world::xobjects::External;

/// Whatever its depth, it is kept in true colour.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ImageObject {
    pub bitmap: Arc<Bitmap>,
    pub info: BitmapInfo,
}

const WHITE: [u8; 4] = [255; 4];

#[rustfmt::skip]
const INK_NAMES: [(&str, Ink); 20] = [
    ("copy", Ink::Copy), ("transparent", Ink::Transparent), ("reverse", Ink::Reverse), ("ghost", Ink::Ghost),
    ("notcopy", Ink::NotCopy), ("nottransparent", Ink::NotTransparent), ("notreverse", Ink::NotReverse),
    ("notghost", Ink::NotGhost), ("matte", Ink::Matte), ("mask", Ink::Mask), ("blend", Ink::Blend), ("addpin", Ink::AddPin),
    ("add", Ink::Add), ("subtractpin", Ink::SubtractPin), ("backgroundtransparent", Ink::BackgroundTransparent),
    ("lightest", Ink::Lightest), ("subtract", Ink::Subtract), ("darkest", Ink::Darkest), ("lighten", Ink::Lighten),
    ("darken", Ink::Darken),
];

impl ImageObject {
    fn of(pixels: Canvas, depth: u8, palette: PaletteRef) -> Self {
        let info = BitmapInfo {
            palette,
            ..BitmapInfo::of_size(pixels.width() as i32, pixels.height() as i32, depth)
        };
        Self { bitmap: Bitmap::of_pixels(pixels).into(), info }
    }

    /// Of 8 bits, where black is full.
    fn of_levels(levels: Surface<u8>) -> Self {
        Self::of(
            levels.map(|level| [!level, !level, !level, 255]),
            8,
            PaletteRef::BuiltIn(BuiltInPalette::Grayscale),
        )
    }

    fn pixels(&self) -> Canvas {
        self.bitmap.pixels.rgba(&self.bitmap.palette)
    }

    pub fn part(&self, area: Rect) -> Fallible<Self> {
        let mut pixels = Surface::new(area.width().max(0) as usize, area.height().max(0) as usize, WHITE)?;
        let inside = area.intersection(self.bitmap.bounds());
        for at in (inside.top..inside.bottom)
            .flat_map(|y| (inside.left..inside.right).map(move |x| Point::new(x, y)))
        {
            pixels.set(at - area.top_left(), self.bitmap.rgba_at(at).unwrap_or(WHITE));
        }
        let part = Self::of(pixels, self.info.depth, self.info.palette);
        Ok(Self { info: BitmapInfo { uses_alpha: self.info.uses_alpha, ..part.info }, ..part })
    }
}

/// Four numbers, a rect or two points; and the arguments after them.
fn leading_rect<'a>(values: &Values, arguments: &'a [Value]) -> Fallible<(Rect, &'a [Value])> {
    Ok(match arguments {
        [rect, rest @ ..] if let Ok(rect) = values.heap.rect(rect) => (rect, rest),
        [near @ Value::List(_), far, rest @ ..] => {
            let (near, far) = (values.heap.point(near)?, values.heap.point(far)?);
            (Rect::new(near.x, near.y, far.x, far.y), rest)
        }
        [left, top, right, bottom, rest @ ..] => {
            (Rect::new(left.integer()?, top.integer()?, right.integer()?, bottom.integer()?), rest)
        }
        _ => return fault("expected a rect"),
    })
}

fn leading_point<'a>(values: &Values, arguments: &'a [Value]) -> Fallible<(Point, &'a [Value])> {
    match arguments {
        [point @ Value::List(_), rest @ ..] => Ok((values.heap.point(point)?, rest)),
        [x, y, rest @ ..] => Ok((Point::new(x.integer()?, y.integer()?), rest)),
        _ => fault("expected a point"),
    }
}

impl Playback<'_> {
    pub(super) fn image(&mut self, value: &Value) -> Option<ImageObject> {
        match *value {
            Value::External(id) if let External::Image(image) = self.world.externals.get(id)? => {
                Some(image.clone())
            }
            Value::Image(slot) | Value::Picture(slot) => {
                let bitmap = self
                    .image_of(slot)?
                    .bitmap(self.assets)
                    .unwrap_or_else(|| Bitmap::of_pixels(Surface::default()).into());
                let info = match self.world.cast.kind(slot)? {
                    MemberKind::Bitmap(info) => {
                        BitmapInfo { palette: info.palette.named_in(slot.library), ..*info }
                    }
                    _ => BitmapInfo::of_size(bitmap.bounds().width(), bitmap.bounds().height(), 32),
                };
                Some(ImageObject { bitmap, info })
            }
            _ => None,
        }
    }

    fn required_image(&mut self, value: &Value) -> Fallible<ImageObject> {
        self.image(value).ok_or_else(|| Fault(format!("expected an image, got {}", value.kind())))
    }

    pub(super) fn add_image(&mut self, values: &mut Values, image: ImageObject) -> Fallible<Value> {
        self.work.add(image.bitmap.bounds().area() as usize, Unit::Pixel);
        values.heap.charge(image.bitmap.pixels.byte_size() + 1024)?;
        self.world.externals.add(External::Image(image)).map(Value::External)
    }

    /// Of text or a vector shape it is a copy.
    pub(super) fn member_image(&mut self, values: &mut Values, slot: MemberRef) -> Fallible<Value> {
        match self.drawn_look(slot).and_then(|look| look.rendered(true, self.assets)) {
            Some(bitmap) => self.add_image(
                values,
                ImageObject {
                    info: BitmapInfo::of_size(bitmap.bounds().right, bitmap.bounds().bottom, 32),
                    bitmap,
                },
            ),
            None => Ok(self.image_of(slot).map(|_| Value::Image(slot)).unwrap_or_default()),
        }
    }

    /// A copy of what the stage shows.
    pub(super) fn stage_image(&mut self, values: &mut Values) -> Fallible<Value> {
        let picture = self.screen.draw(Redraw::Changed, self.assets, self.output);
        let pixels = Surface::from_pixels(picture.width(), picture.height(), picture.pixels().to_vec())?;
        self.add_image(values, ImageObject::of(pixels, 32, PaletteRef::default()))
    }

    pub(super) fn set_member_image(&mut self, slot: MemberRef, image: ImageObject) {
        if let Some(edit) = self.world.cast.edit(slot) {
            let size = BitmapInfo::of_size(
                image.bitmap.bounds().right,
                image.bitmap.bounds().bottom,
                image.info.depth,
            );
            edit.member.kind = MemberKind::Bitmap(BitmapInfo {
                uses_alpha: image.info.uses_alpha,
                palette: image.info.palette,
                ..size
            });
            (edit.member.link, edit.image) = (None, Some(image.bitmap));
        }
    }

    /// Draws on an image in place, and brings the colours in `area` to its depth.
    fn draw_on(&mut self, target: &Value, area: Rect, draw: impl FnOnce(&mut Canvas)) -> Fallible<()> {
        let ImageObject { bitmap, info } = self.required_image(target)?;
        let (area, palette) = (
            area.intersection(bitmap.bounds()),
            (info.depth <= 8).then(|| self.palette_colours(info.palette)),
        );
        let held = match *target {
            Value::External(id) if let Some(External::Image(image)) = self.world.externals.get_mut(id) => {
                &mut image.bitmap
            }
            Value::Image(slot) if let Some(edit) = self.world.cast.edit(slot) => {
                edit.image.get_or_insert_with(|| bitmap.clone())
            }
            _ => return fault("this image cannot be drawn on"),
        };
        drop(bitmap);
        self.work.add(area.area() as usize, Unit::Pixel);
        Arc::make_mut(held).edit(|pixels| {
            draw(pixels);
            let Some(palette) = palette else { return };
            let (mut last, mut known) = ((WHITE, WHITE), HashMap::new());
            let nearest = |[r, g, b, _]: [u8; 4]| match info.depth {
                1 if g < 128 => Rgb::BLACK,
                1 => Rgb::WHITE,
                _ => palette[Colour::Rgb(Rgb { r, g, b }).index(&palette)],
            };
            for y in area.top..area.bottom {
                for pixel in &mut pixels.row_mut(y as usize)[area.left as usize..area.right as usize] {
                    if *pixel != last.0 {
                        last = (*pixel, *known.entry(*pixel).or_insert_with(|| nearest(*pixel).opaque()));
                    }
                    *pixel = last.1;
                }
            }
        });
        Ok(())
    }

    /// A number is an index, or at 16 and 32 bits the pixel itself.
    fn pixel_from(&mut self, info: &BitmapInfo, colour: &Value) -> Fallible<[u8; 4]> {
        Ok(match *colour {
            Value::Colour(Colour::Rgb(colour)) => colour.opaque(),
            Value::Integer(number) if info.depth == 32 => number.rotate_left(8).to_be_bytes(),
            Value::Integer(number) if info.depth == 16 => {
                Rgb::from([10, 5, 0].map(|shift| ((number >> shift & 31) * 255 / 31) as u8)).opaque()
            }
            _ if info.depth > 8 => self.world.palette.colours[colour.integer()? as u8].opaque(),
            _ if info.depth == 1 => if colour.is_true() { Rgb::BLACK } else { Rgb::WHITE }.opaque(),
            _ => self.palette_colours(info.palette)[colour.integer()? as u8].opaque(),
        })
    }

    fn pixel_value(&mut self, image: &ImageObject, at: Point, as_number: bool) -> Value {
        let Some([r, g, b, opacity]) = image.bitmap.rgba_at(at) else { return 0.into() };
        let colour = Colour::Rgb(Rgb { r, g, b });
        match (image.info.depth, as_number) {
            (32, true) => i32::from_be_bytes([opacity, r, g, b]).into(),
            (16, true) => (i32::from(r >> 3) << 10 | i32::from(g >> 3) << 5 | i32::from(b >> 3)).into(),
            (16 | 32, false) => Value::Colour(colour),
            (depth, _) => {
                let index = match &image.bitmap.pixels {
                    crate::format::Pixels::Indexed(pixels) => pixels.get(at).unwrap_or(0),
                    _ if depth == 1 => u8::from(g < 128),
                    _ => colour.index(&self.palette_colours(image.info.palette)),
                };
                if as_number { index.into() } else { Value::Colour(Colour::Index(index)) }
            }
        }
    }

    fn copy_pixels(&mut self, values: &Values, arguments: Arguments) -> Fallible<()> {
        let (source, options) = (self.required_image(&arguments[1])?, &arguments[4]);
        let option = |name| values.heap.entry(options, name);
        let quad = self.quad_from(values, &arguments[2]).ok();
        let mut rect = quad.map_or_else(|| values.heap.rect(&arguments[2]), |quad| Ok(quad.bounds()))?;
        // A rect that is inside out turns the picture over.
        let quad = quad.or((rect.width() < 0 || rect.height() < 0).then(|| Quad::of(rect)));
        rect = quad.map_or(rect, Quad::bounds);
        let named_ink = |ink: &Value| {
            INK_NAMES
                .iter()
                .find(|(name, _)| ink.is_word(name))
                .map(|it| it.1)
                .or_else(|| Ink::from_number(ink.integer().ok()? as u8))
        };
        let blend = match (option("blendlevel"), option("blend")) {
            (Some(level), _) => level.integer()?,
            (None, percent) => percent.map_or(Ok(100), Value::integer)?.saturating_mul(255) / 100,
        };
        let look =
            Look::Bitmap { image: Image::Made(source.bitmap.clone()), mask: None, alpha_threshold: None };
        let onto = Sprite {
            quad,
            ink: option("ink").and_then(named_ink).unwrap_or_default(),
            fore_colour: option("color")
                .map_or(Ok(Colour::BLACK), |colour| self.colour_from(values, colour))?,
            back_colour: option("bgcolor")
                .map_or(Ok(Colour::WHITE), |colour| self.colour_from(values, colour))?,
            blend: blend.clamp(0, 255) as u8,
            ..Sprite::new(0, rect, look)
        };
        let mask = option("maskimage").and_then(|mask| self.image(mask));
        let offset = option("maskoffset").map_or(Ok(Point::ZERO), |offset| values.heap.point(offset))?;
        let transfer = Transfer {
            source: &source.bitmap,
            from: values.heap.rect(&arguments[3])?,
            uses_alpha: source.info.uses_alpha,
            mask: mask.as_ref().map(|mask| (&*mask.bitmap, offset)),
            onto,
            palette: self.world.palette.colours.clone(),
        };
        self.draw_on(&arguments[0], rect, |canvas| transfer.apply(canvas))
    }

    fn draw_shape(
        &mut self,
        values: &Values,
        info: &BitmapInfo,
        is_filled: bool,
        arguments: Arguments,
    ) -> Fallible<()> {
        let (rect, rest) = leading_rect(values, &arguments.0[1..])?;
        let how = &Arguments(rest)[0];
        let option = |name| values.heap.entry(how, name);
        let colour = self.pixel_from(
            info,
            option("color").unwrap_or(if matches!(how, Value::List(_)) {
                &Value::Colour(Colour::BLACK)
            } else {
                how
            }),
        )?;
        let rises = (rect.width() < 0) != (rect.height() < 0);
        let kind = match option("shapetype") {
            Some(kind) if kind.is_word("oval") => ShapeKind::Oval,
            Some(kind) if kind.is_word("roundrect") => ShapeKind::RoundRect,
            kind if kind.map_or(is_filled, |kind| kind.is_word("rect")) => ShapeKind::Rect,
            _ if rises => ShapeKind::LineUp,
            _ => ShapeKind::LineDown,
        };
        let pen = option("linesize").map_or(Ok(i32::from(!is_filled)), Value::integer)?.clamp(0, 255);
        let is_line = matches!(kind, ShapeKind::LineUp | ShapeKind::LineDown);
        let (bounds, pen) = (Quad::of(rect).bounds(), pen.max(is_line.into()));
        // A line's pen hangs below and to the right of its ends.
        let rect = if is_line {
            Rect::sized(
                bounds.top_left(),
                bounds.width().saturating_add(pen),
                bounds.height().saturating_add(pen),
            )
        } else {
            bounds
        };
        let [r, g, b, _] = option("bgcolor")
            .filter(|_| is_filled)
            .map_or(Ok(colour), |border| self.pixel_from(info, border))?;
        self.draw_on(&arguments[0], rect, |canvas| {
            canvas::shape(canvas, kind, rect, (pen as u8, Rgb { r, g, b }), is_filled.then_some(colour))
        })
    }

    pub(super) fn image_command(
        &mut self,
        values: &mut Values,
        name: &str,
        arguments: Arguments,
    ) -> Fallible<Option<Value>> {
        let (target, rest) = (&arguments[0], arguments.0.get(1..).unwrap_or_default());
        if name == "image" && rest.len() >= 2 {
            let [width, height, depth] = [0, 1, 2].map(|index| arguments[index].integer());
            let palette = rest[2..]
                .iter()
                .rfind(|it| !matches!(it, Value::Integer(_)))
                .map(|palette| self.palette_named(values, palette))
                .transpose()?;
            let (width, height) = (width?.max(0) as usize, height?.max(0) as usize);
            values.heap.charge(width.saturating_mul(height))?;
            let depth =
                [1, 2, 4, 8, 16].into_iter().find(|&known| Ok(i32::from(known)) == depth).unwrap_or(32);
            let image = ImageObject::of(
                Surface::new(width, height, WHITE)?,
                depth,
                palette.flatten().unwrap_or(self.world.palette.name),
            );
            return self.add_image(values, image).map(Some);
        }
        let Some(image) = self.image(target).filter(|_| !matches!(target, Value::Picture(_))) else {
            return Ok(None);
        };
        let (info, bounds) = (image.info, image.bitmap.bounds());
        let made = match name {
            "getpixel" => {
                let (at, rest) = leading_point(values, rest)?;
                return Ok(Some(self.pixel_value(&image, at, Arguments(rest)[0].is_word("integer"))));
            }
            "duplicate" => image,
            "crop" => image.part(values.heap.rect(&arguments[1])?)?,
            "trimwhitespace" => {
                self.work.add(bounds.area() as usize, Unit::Item);
                let is_inked = |&at: &Point| {
                    image
                        .bitmap
                        .rgba_at(at)
                        .is_some_and(|pixel| pixel[..3] != WHITE[..3] && (pixel[3] > 0 || !info.uses_alpha))
                };
                let points =
                    (0..bounds.bottom).flat_map(|y| (0..bounds.right).map(move |x| Point::new(x, y)));
                image.part(
                    points
                        .filter(is_inked)
                        .map(|at| Rect::sized(at, 1, 1))
                        .reduce(Rect::union)
                        .unwrap_or_default(),
                )?
            }
            "extractalpha" => ImageObject::of_levels(image.pixels().map(|pixel| pixel[3])),
            "createmask" => ImageObject::of_levels(image.pixels().map(|[r, g, b, _]| !r.min(g).min(b))),
            "creatematte" if info.uses_alpha => {
                let least = arguments[1].integer()?.clamp(1, 255) as u8;
                ImageObject::of_levels(
                    image.pixels().map(|pixel| if pixel[3] < least { 0 } else { pixel[3] }),
                )
            }
            "creatematte" => ImageObject::of_levels(image.bitmap.matte().map(|solid| 255 * u8::from(solid))),
            _ => {
                // A second owner would make each stroke copy the whole picture.
                drop(image);
                return self.change_image(values, name, &info, bounds, arguments);
            }
        };
        self.add_image(values, made).map(Some)
    }

    fn change_image(
        &mut self,
        values: &Values,
        name: &str,
        info: &BitmapInfo,
        bounds: Rect,
        arguments: Arguments,
    ) -> Fallible<Option<Value>> {
        let target = &arguments[0];
        match name {
            "copypixels" => self.copy_pixels(values, arguments)?,
            "fill" | "draw" => self.draw_shape(values, info, name == "fill", arguments)?,
            "setpixel" | "floodfill" => {
                let (at, rest) = leading_point(values, &arguments.0[1..])?;
                let colour = self.pixel_from(info, &Arguments(rest)[0])?;
                match name {
                    "setpixel" => {
                        self.draw_on(target, Rect::sized(at, 1, 1), |canvas| canvas.set(at, colour))?
                    }
                    _ => self.draw_on(target, bounds, |canvas| canvas::flood(canvas, at, colour))?,
                }
                return Ok(Some(bounds.contains(at).into()));
            }
            "setalpha" if info.depth != 32 => return Ok(Some(false.into())),
            "setalpha" => {
                let levels = self.image(&arguments[1]).map(|levels| levels.pixels());
                let level = if levels.is_none() { arguments[1].integer()?.clamp(0, 255) as u8 } else { 0 };
                if levels.as_ref().is_some_and(|levels| levels.bounds() != bounds) {
                    return Ok(Some(false.into()));
                }
                self.draw_on(target, bounds, |canvas| {
                    for (index, pixel) in canvas.pixels_mut().iter_mut().enumerate() {
                        pixel[3] = levels.as_ref().map_or(level, |levels| !levels.pixels()[index][1]);
                    }
                })?;
            }
            "ilk" if arguments.0.len() > 1 => return Ok(Some(arguments[1].is_word("image").into())),
            "ilk" => return Ok(Some(Value::symbol("image"))),
            _ => return Ok(None),
        }
        Ok(Some(true.into()))
    }

    pub(super) fn image_property(
        &mut self,
        values: &mut Values,
        image: &Value,
        name: &str,
    ) -> Fallible<Option<Value>> {
        let Some(ImageObject { bitmap, info }) = self.image(image) else { return Ok(None) };
        Ok(Some(match name {
            "width" => bitmap.bounds().width().into(),
            "height" => bitmap.bounds().height().into(),
            "rect" => values.heap.new_rect(bitmap.bounds())?,
            "depth" => info.depth.into(),
            "usealpha" => info.uses_alpha.into(),
            "paletteref" => Self::palette_value(info.palette),
            "ilk" => Value::symbol("image"),
            _ => return Ok(None),
        }))
    }

    /// Returns whether it is an image with such a property.
    pub(super) fn set_image_property(
        &mut self,
        values: &Values,
        image: &Value,
        name: &str,
        value: &Value,
    ) -> Fallible<bool> {
        let palette = if name == "paletteref" { self.palette_named(values, value)? } else { None };
        let info = match *image {
            Value::External(id) if let Some(External::Image(image)) = self.world.externals.get_mut(id) => {
                &mut image.info
            }
            Value::Image(slot)
                if let Some(MemberKind::Bitmap(info)) =
                    self.world.cast.edit(slot).map(|edit| &mut edit.member.kind) =>
            {
                info
            }
            _ => return Ok(false),
        };
        match name {
            "usealpha" => info.uses_alpha = value.is_true() && info.depth == 32,
            "paletteref" => info.palette = palette.unwrap_or_default(),
            _ => return Ok(false),
        }
        Ok(true)
    }
}
