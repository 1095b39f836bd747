//! The pictures of fields and buttons.

use greenroom_core::Rgb;
use greenroom_director_ink::colours::{CLEAR, Colours, Value};
use greenroom_gfx::{Point, Rect, Surface};

use crate::format::{ButtonKind, Face, Ink, ShapeKind};
use crate::scene::CheckMark;
use crate::scene::Figure;
use crate::scene::Resources;
use crate::scene::field::{MARK, SCROLL_BAR, padding};
use crate::scene::{Field, Look, Sprite};

/// Draws the part `area` of a field or a button, in the stage's own coordinates.
struct Drawing<'a> {
    pixels: Surface<Value>,
    area: Rect,
    colours: &'a mut Colours,
    fore: Value,
    back: Value,
}

/// The part `area` of a field's or a button's picture.
pub(super) fn picture(
    sprite: &Sprite,
    area: Rect,
    colours: &mut Colours,
    assets: &mut Resources,
) -> Surface<Value> {
    let pixels = Surface::new(area.width() as usize, area.height() as usize, CLEAR).unwrap_or_default();
    let (fore, back) = (colours.named(sprite.fore_colour), colours.named(sprite.back_colour));
    let mut drawing = Drawing { pixels, area, colours, fore, back };
    let see_through = matches!(sprite.ink, Ink::BackgroundTransparent | Ink::Transparent);
    let mut paper = |field: &Field| match field.info.background {
        _ if see_through => CLEAR,
        Rgb::WHITE => back,
        colour => drawing.colours.value(colour),
    };
    match &sprite.look {
        Look::Field(field) => {
            let paper = paper(field);
            drawing.field(field, sprite.rect, paper, assets);
        }
        Look::Button { kind, checked, label, mark } => {
            let paper = paper(label);
            drawing.button(sprite, *kind, checked.then_some(*mark), paper);
            drawing.text(label, sprite.rect.top_left() + padding(*kind).top_left(), sprite.rect, assets);
            if *kind == ButtonKind::Push && *checked != sprite.hilite {
                drawing.invert(push_button(sprite.rect).interior());
            }
        }
        _ => {}
    }
    drawing.pixels
}

fn push_button(rect: Rect) -> Figure {
    Figure::new(ShapeKind::RoundRect, rect, 1).with_corner(12)
}

fn rectangle(rect: Rect, pen: u8) -> Figure {
    Figure::new(ShapeKind::Rect, rect, pen)
}

impl Drawing<'_> {
    fn shade(&mut self, figure: Figure, shade: impl Fn(Point, Value) -> Value) {
        for y in self.area.top..self.area.top + self.pixels.height() as i32 {
            let (span, row) = (figure.span(y), self.pixels.row_mut((y - self.area.top) as usize));
            for x in span.start.max(self.area.left)..span.end.min(self.area.right) {
                let pixel = &mut row[(x - self.area.left) as usize];
                *pixel = shade(Point::new(x, y), *pixel);
            }
        }
    }

    fn fill(&mut self, figure: Figure, value: Value) {
        self.shade(figure, |_, _| value);
    }

    fn outlined(&mut self, figure: Figure, paper: Value) {
        self.fill(figure, self.fore);
        self.fill(figure.interior(), paper);
    }

    fn invert(&mut self, figure: Figure) {
        let (black, back) = (self.colours.black(), self.back);
        self.shade(figure, |_, value| if value == CLEAR { back } else { value } ^ black);
    }

    fn field(&mut self, field: &Field, rect: Rect, paper: Value, assets: &mut Resources) {
        let shadow = Point::new(field.info.box_shadow.into(), field.info.box_shadow.into());
        let body = Rect::sized(rect.top_left(), rect.width() - shadow.x, rect.height() - shadow.y);
        self.fill(rectangle(body.offset(shadow), 0), self.fore);
        self.outlined(rectangle(body, field.info.border), paper);
        let border = field.info.border.into();
        let height = self.text(field, field.text_origin(rect), body.inset(border, border), assets);
        if let Some(bar) = field.scroll_bar(rect) {
            self.scroll_bar(bar, field.info.scroll, height.saturating_sub(field.info.rect.height()));
        }
    }

    fn scroll_bar(&mut self, bar: Rect, scroll: i32, most: i32) {
        let (fore, back) = (self.fore, self.back);
        self.outlined(rectangle(bar, 1), back);
        let square = |top: i32| Rect::sized(bar.top_left() + Point::new(0, top), SCROLL_BAR, SCROLL_BAR);
        let travel = bar.height() - 3 * SCROLL_BAR;
        if most > 0 && travel >= 0 {
            let dotted = |at: Point, _| if at.x & 3 == (at.y & 1) * 2 { fore } else { back };
            self.shade(rectangle(bar, 1).interior(), dotted);
            let thumb = i64::from(travel) * i64::from(scroll.clamp(0, most)) / i64::from(most);
            self.outlined(rectangle(square(SCROLL_BAR + thumb as i32), 1), back);
        }
        for (end, tip, step) in [(square(0), 5, 1), (square(bar.height() - SCROLL_BAR), 10, -1)] {
            self.outlined(rectangle(end.intersection(bar), 1), back);
            for row in 0..5 {
                let stroke =
                    Rect::sized(end.top_left() + Point::new(7 - row, tip + row * step), 2 + 2 * row, 1);
                self.fill(rectangle(stroke.intersection(bar), 0), fore);
            }
        }
    }

    fn button(&mut self, sprite: &Sprite, kind: ButtonKind, checked: Option<CheckMark>, paper: Value) {
        let mark = Rect::sized(sprite.rect.top_left() + Point::new(1, 2), MARK, MARK);
        let pen = 1 + u8::from(sprite.hilite);
        if kind == ButtonKind::Push {
            return self.outlined(push_button(sprite.rect), paper);
        }
        self.fill(rectangle(sprite.rect, 0), paper);
        let (outline, strokes, inset): (_, &[_], _) = match (kind, checked) {
            (ButtonKind::Radio, _) => (ShapeKind::Oval, &[ShapeKind::Oval], 3),
            (_, Some(CheckMark::Inset)) => (ShapeKind::Rect, &[ShapeKind::Rect], 2),
            (_, Some(CheckMark::Filled)) => (ShapeKind::Rect, &[ShapeKind::Rect], 0),
            _ => (ShapeKind::Rect, &[ShapeKind::LineDown, ShapeKind::LineUp], 0),
        };
        self.outlined(Figure::new(outline, mark, pen), paper);
        for &stroke in strokes.iter().filter(|_| checked.is_some()) {
            self.fill(Figure::new(stroke, mark.inset(inset, inset), 1), self.fore);
        }
    }

    /// Gives the text's height.
    fn text(&mut self, field: &Field, origin: Point, clip: Rect, assets: &mut Resources) -> i32 {
        let layout = field.layout(assets);
        let (clip, corner) = (clip.intersection(self.area), self.area.top_left());
        let reach = clip.inset(-512, -256);
        let shadow = i32::from(field.info.text_shadow);
        for (letter, pen) in layout.placed_letters(origin) {
            if let Some(character) = letter.character.filter(|_| reach.contains(pen)) {
                let (style, typeface) = &layout.styles[letter.style];
                let ink =
                    if style.colour == Rgb::BLACK { self.fore } else { self.colours.value(style.colour) };
                let (glyph, fore, back) = (typeface.glyph(character, assets), self.fore, self.back);
                let underline = Rect::sized(pen + Point::new(0, 1), letter.advance, 1).intersection(clip);
                if style.face.has(Face::UNDERLINE) {
                    self.fill(rectangle(underline, 0), ink);
                }
                let mut strike = |x, y, value| {
                    for again in 0..=i32::from(typeface.struck_twice) {
                        glyph.draw(pen + Point::new(x + again, y), |at, _| {
                            if clip.contains(at) {
                                self.pixels.set(at - corner, value);
                            }
                        });
                    }
                };
                if shadow > 0 {
                    strike(shadow, shadow, fore);
                }
                if style.face.has(Face::OUTLINE) || style.face.has(Face::SHADOW) {
                    let spread = -1..=1 + i32::from(style.face.has(Face::SHADOW));
                    spread.clone().for_each(|y| spread.clone().for_each(|x| strike(x, y, ink)));
                    strike(0, 0, back);
                } else {
                    strike(0, 0, ink);
                }
            }
        }
        for band in field.selection.iter().flat_map(|selection| layout.bands(selection.clone())) {
            self.invert(rectangle(band.offset(origin).intersection(clip), 0));
        }
        layout.height()
    }
}
