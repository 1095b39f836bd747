//! Where a field's characters lie, and the figures that show them.

use std::ops::Range;
use std::sync::Arc;

use super::{Anchor, Attribute, Field, Flag, Format};
use crate::format::font::{EM, GlyphRun};
use crate::format::shape::{Paint, Pen, Shape};
use crate::format::{Character, CharacterId, Movie, code_unit};
use crate::library::{Asset, DeviceFont, Face};
use crate::scene::{Art, Figure, Item};
use crate::script::Machine;
use crate::units::{Bounds, Matrix, Rgba, Spot, Tint, rgba};
use crate::world::MovieId;
use crate::world::node::NodeId;
use crate::world::showing::rectangle;

/// Between a field's edge and its text.
const GUTTER: i32 = 40;
const BULLET_INDENT: i32 = 36 * 20;
/// Arial's, in the units of a glyph.
const DEVICE_HEIGHTS: [i32; 2] = [EM * 905 / 1000, EM * 212 / 1000];

#[derive(Debug)]
struct Style {
    /// `None` for an embedded font that the movie lacks, which shows nothing.
    face: Option<Face>,
    size: i32,
    colour: Rgba,
    heights: [i32; 2],
    format: Arc<Format>,
}

#[derive(Clone, Copy, Debug)]
struct Letter {
    character: char,
    glyph: Option<u16>,
    style: usize,
    /// From the start of its line.
    x: i32,
    advance: i32,
}

#[derive(Debug)]
struct Line {
    letters: Range<usize>,
    /// From the top left corner of the text.
    left: i32,
    top: i32,
    ascent: i32,
    bottom: i32,
    width: i32,
}

#[derive(Debug, Default)]
pub struct Layout {
    /// Once it has fitted itself to its text.
    pub bounds: Bounds,
    /// Of the text.
    pub size: Spot,
    pub heights: [i32; 2],
    styles: Vec<Style>,
    letters: Vec<Letter>,
    lines: Vec<Line>,
}

fn length(format: &Format, attribute: Attribute) -> i32 {
    (format.number(attribute).clamp(-2000.0, 2000.0) * 20.0) as i32
}

fn scaled(units: i32, size: i32) -> i32 {
    (i64::from(units) * i64::from(size) / i64::from(EM)) as i32
}

fn device_font(name: &str) -> DeviceFont {
    let name = name.to_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
    match () {
        () if has(&["_typewriter", "courier", "mono", "monaco", "console"]) => DeviceFont::Typewriter,
        () if has(&["_serif", "times", "georgia", "garamond", "palatino", "book"]) => DeviceFont::Serif,
        () => DeviceFont::Sans,
    }
}

impl Layout {
    fn inner_size(&self) -> Spot {
        [self.bounds.width(), self.bounds.height()].map(|side| side.saturating_sub(2 * GUTTER))
    }

    /// The furthest that it can be scrolled: in lines, and in twips.
    pub fn most_scroll(&self) -> (u32, i32) {
        let [width, height] = self.inner_size();
        let first = self.lines.iter().position(|line| self.size[1].saturating_sub(line.top) <= height);
        (
            first.unwrap_or(self.lines.len().saturating_sub(1)) as u32,
            self.size[0].saturating_sub(width).max(0),
        )
    }

    /// The lines that are seen. The first is, even if it does not fit.
    pub fn shown_lines(&self, scroll: u32) -> Range<usize> {
        let first = scroll.min(self.most_scroll().0) as usize;
        let end = self.lines.get(first).map_or(0, |line| line.top).saturating_add(self.inner_size()[1]);
        first
            ..(first + self.lines.iter().skip(first).take_while(|line| line.bottom <= end).count().max(1))
                .min(self.lines.len())
    }

    /// Where the corner of the text is, in the field's twips.
    fn origin(&self, (lines, across): (u32, i32)) -> Spot {
        let top = self.lines.get(self.shown_lines(lines).start).map_or(0, |line| line.top);
        [
            self.bounds.left.wrapping_add(GUTTER).wrapping_sub(across),
            self.bounds.top.wrapping_add(GUTTER).wrapping_sub(top),
        ]
    }

    pub fn line_of(&self, index: usize) -> usize {
        self.lines.iter().rposition(|line| line.letters.start <= index).unwrap_or(0)
    }

    /// From the start of the text.
    pub fn x_of(&self, index: usize) -> i32 {
        self.lines.get(self.line_of(index)).map_or(0, |line| {
            let before =
                self.letters[line.letters.start..index.clamp(line.letters.start, line.letters.end)].last();
            line.left.saturating_add(before.map_or(0, |letter| letter.x.saturating_add(letter.advance)))
        })
    }

    pub fn index_in(&self, line: usize, x: i32) -> usize {
        let Some(line) = self.lines.get(line) else { return self.letters.len() };
        let is_before = |it: &&Letter| {
            it.character != '\r' && line.left.saturating_add(it.x).saturating_add(it.advance / 2) < x
        };
        line.letters.start + self.letters[line.letters.clone()].iter().take_while(is_before).count()
    }

    pub fn index_at(&self, [x, y]: Spot, scroll: (u32, i32)) -> usize {
        let [left, top] = self.origin(scroll);
        self.index_in(
            self.lines.iter().rposition(|line| line.top <= y.saturating_sub(top)).unwrap_or(0),
            x.saturating_sub(left),
        )
    }

    fn break_lines(&mut self, field: &Field) {
        let (room, mut start, mut top) = (field.bounds.width().saturating_sub(2 * GUTTER), 0, 0_i32);
        let (mut is_first, mut aligned, mut widest) = (true, Vec::new(), 0);
        loop {
            let style = self.letters.get(start).or(self.letters.last()).map_or(0, |letter| letter.style);
            let format = self.styles[style].format.clone();
            let left = length(&format, Attribute::LeftMargin)
                + length(&format, Attribute::BlockIndent)
                + if is_first { length(&format, Attribute::Indent) } else { 0 }
                + if format.is(Attribute::Bullet) { BULLET_INDENT } else { 0 };
            let margins = left + length(&format, Attribute::RightMargin);
            let (mut end, mut x, mut after_space) = (start, 0_i32, None);
            while let Some(letter) = self.letters.get_mut(end) {
                let is_over = x.saturating_add(letter.advance) > room.saturating_sub(margins);
                if field.has(Flag::WordWrap)
                    && is_over
                    && end > start
                    && !matches!(letter.character, ' ' | '\r')
                {
                    end = after_space.unwrap_or(end);
                    break;
                }
                (letter.x, x, end) = (x, x.saturating_add(letter.advance), end + 1);
                match letter.character {
                    '\r' => break,
                    ' ' | '-' => after_space = Some(end),
                    _ => {}
                }
            }
            let letters = &self.letters[start..end];
            let width = letters.iter().rfind(|it| !it.character.is_whitespace() || end == self.letters.len());
            let width = width.map_or(0, |last| last.x.saturating_add(last.advance));
            let styles = || letters.iter().map(|letter| letter.style).chain([style]);
            let [ascent, descent] =
                [0, 1].map(|side| styles().map(|it| self.styles[it].heights[side]).max().unwrap_or(0));
            let bottom = top.saturating_add(ascent).saturating_add(descent);
            is_first = letters.last().is_some_and(|last| last.character == '\r');
            self.lines.push(Line { letters: start..end, left, top, ascent, bottom, width });
            aligned.push((
                margins,
                ["center", "right"].iter().position(|it| *it == format.text(Attribute::Align)),
            ));
            widest = widest.max(width.saturating_add(margins));
            (start, top) = (end, bottom.saturating_add(length(&format, Attribute::Leading)));
            // After a last line end there is a line only to type on.
            if end == self.letters.len() && !(is_first && field.has(Flag::Editable)) {
                break;
            }
        }
        let last = self.lines.last().filter(|_| !self.letters.is_empty());
        self.size =
            [self.lines.iter().map(|line| line.width).max().unwrap_or(0), last.map_or(0, |line| line.bottom)];
        self.heights = self.styles[0].heights;
        self.bounds = field.bounds;
        if let Some(anchor) = field.auto_size {
            let width = if field.has(Flag::WordWrap) {
                field.bounds.width()
            } else {
                widest.saturating_add(2 * GUTTER)
            };
            let slack = field.bounds.width().saturating_sub(width);
            let left = field.bounds.left.saturating_add(match anchor {
                Anchor::Left => 0,
                Anchor::Center => slack / 2,
                Anchor::Right => slack,
            });
            self.bounds =
                Bounds::sized([left, field.bounds.top], [width, self.size[1].saturating_add(2 * GUTTER)]);
        }
        let room = self.inner_size()[0];
        for (line, (margins, align)) in self.lines.iter_mut().zip(aligned) {
            let slack = room.saturating_sub(margins).saturating_sub(line.width).max(0);
            line.left = line.left.saturating_add(align.map_or(0, |align| slack / (2 - align as i32)));
        }
    }
}

impl Machine<'_> {
    /// By its name or its export name, and of those the nearest in style.
    fn embedded_font(
        &mut self,
        movie_id: MovieId,
        own: Option<CharacterId>,
        format: &Format,
    ) -> Option<(Asset, Arc<Movie>)> {
        let (movie, source, name) =
            (self.movie(movie_id), self.source(movie_id), format.text(Attribute::Font));
        let fonts = movie
            .characters
            .iter()
            .filter(|(_, it)| matches!(it, Character::Font(_) | Character::Import { .. }));
        let ranked = fonts.filter_map(|(&id, _)| {
            let (asset, home) = self.library.home(Asset(source.clone(), id));
            let Some(Character::Font(font)) = home.characters.get(&asset.1) else { return None };
            let is_alike =
                (font.is_bold, font.is_italic) == (format.is(Attribute::Bold), format.is(Attribute::Italic));
            let rank = (!font.glyphs.is_empty(), font.heights.is_some(), is_alike, own == Some(id));
            (font.name.eq_ignore_ascii_case(name) || movie.exported(name) == Some(id))
                .then_some((rank, asset, home))
        });
        ranked.max_by_key(|it| it.0).map(|(_, asset, home)| (asset, home))
    }

    pub(crate) fn lay_out(&mut self, field: &Field, movie: MovieId) -> Layout {
        let (mut layout, mut characters) = (Layout::default(), field.text.chars());
        let blank = [(0, Arc::new(field.format.clone()))];
        for (count, format) in if field.runs.is_empty() { &blank[..] } else { &field.runs } {
            let (size, is_bold) = (length(format, Attribute::Size).max(0), format.is(Attribute::Bold));
            let found =
                field.has(Flag::EmbedFonts).then(|| self.embedded_font(movie, field.font, format)).flatten();
            let font = found.as_ref().and_then(|(asset, home)| match home.characters.get(&asset.1) {
                Some(Character::Font(font)) if !font.glyphs.is_empty() => Some(font),
                _ => None,
            });
            let device = device_font(format.text(Attribute::Font));
            let face = match &found {
                Some((asset, _)) if font.is_some() => Some(Face::Embedded(asset.clone())),
                None if field.has(Flag::EmbedFonts) => None,
                _ => Some(Face::Device { font: device, is_bold, is_italic: format.is(Attribute::Italic) }),
            };
            for character in characters.by_ref().take(*count as usize) {
                let shown = if field.has(Flag::Password) {
                    '*'
                } else if character == '\t' {
                    ' '
                } else {
                    character
                };
                let (glyph, advance) = match font {
                    _ if face.is_none() || shown.is_control() => (None, 0),
                    Some(font) => {
                        let glyph = font.codes.get(&shown).copied();
                        if let Some(last) =
                            layout.letters.last_mut().filter(|_| format.is(Attribute::Kerning))
                        {
                            let kerning = font.kerning.get(&[last.character, shown].map(code_unit));
                            last.advance =
                                last.advance.saturating_add(scaled(kerning.copied().unwrap_or(0), size));
                        }
                        (
                            glyph,
                            glyph.and_then(|it| font.glyphs.get(usize::from(it))).map_or(0, |it| it.advance),
                        )
                    }
                    None => (
                        Some(code_unit(shown)),
                        self.library.device_glyph(device, is_bold, code_unit(shown)).advance,
                    ),
                };
                let spacing = if glyph.is_some() { length(format, Attribute::LetterSpacing) } else { 0 };
                let advance = if character == '\t' {
                    BULLET_INDENT
                } else {
                    scaled(advance, size).saturating_add(spacing)
                };
                layout.letters.push(Letter { character, glyph, style: layout.styles.len(), x: 0, advance });
            }
            let heights =
                font.and_then(|font| font.heights).unwrap_or(DEVICE_HEIGHTS).map(|units| scaled(units, size));
            let colour = rgba(format.number(Attribute::Color) as i64 as i32, 255);
            layout.styles.push(Style { face, size, colour, heights, format: format.clone() });
        }
        layout.break_lines(field);
        layout
    }

    /// It is no work, since whether it is at hand is not part of the state. Changing a field pays for it.
    pub(crate) fn layout(&mut self, node: NodeId) -> Arc<Layout> {
        let Some(field) = self[node].field() else { return Arc::default() };
        if let Some(layout) = &field.layout {
            return layout.clone();
        }
        let layout = Arc::new(self.lay_out(&field.clone(), self[node].movie));
        self[node].field_mut().into_iter().for_each(|field| field.layout = Some(layout.clone()));
        layout
    }

    pub(in crate::world) fn lettering(&mut self, node: NodeId) -> Art {
        let (layout, scroll) = (self.layout(node), self[node].field().map_or((0, 0), |field| field.scroll));
        let ([left, top], mut runs) = (layout.origin(scroll), Vec::new());
        for line in &layout.lines[layout.shown_lines(scroll.0)] {
            let at = |x: i32| {
                [
                    left.wrapping_add(line.left).wrapping_add(x),
                    top.wrapping_add(line.top).wrapping_add(line.ascent),
                ]
            };
            for letters in layout.letters[line.letters.clone()].chunk_by(|one, next| one.style == next.style)
            {
                let Style { face, size, colour, format, .. } = &layout.styles[letters[0].style];
                let glyphs =
                    letters.iter().filter_map(|letter| Some((letter.glyph?, at(letter.x)))).collect();
                runs.extend(face.clone().map(|font| GlyphRun { font, size: *size, colour: *colour, glyphs }));
                let begins_item = letters[0].x == 0
                    && layout.letters[..line.letters.start].last().is_none_or(|it| it.character == '\r');
                if format.is(Attribute::Bullet) && begins_item {
                    let font = Face::Device { font: DeviceFont::Sans, is_bold: false, is_italic: false };
                    runs.push(GlyphRun {
                        font,
                        size: *size,
                        colour: *colour,
                        glyphs: vec![(0x2022, at(-BULLET_INDENT / 2))],
                    });
                }
            }
        }
        Art::Glyphs(runs.into())
    }

    pub(in crate::world) fn show_field(
        &mut self,
        node: NodeId,
        matrix: Matrix,
        tint: Tint,
        items: &mut Vec<Item>,
    ) {
        let (layout, lettering) = (self.layout(node), self.lettering(node));
        let Some(field) = self[node].field() else { return };
        let block = |bounds, colour| Item::Figure(rectangle(bounds, colour, matrix, tint));
        items.extend(field.has(Flag::Background).then(|| block(layout.bounds, field.background_colour)));
        if field.has(Flag::Border) {
            let border =
                Shape::rectangle(layout.bounds, Paint::Solid(field.border_colour), Some(Pen::default()));
            items.push(Item::Figure(Figure { art: Art::Drawing(border.into()), matrix, tint }));
        }
        let overflows = layout.size[0] > layout.inner_size()[0] || layout.size[1] > layout.inner_size()[1];
        items.extend(
            overflows.then(|| Item::Mask(vec![rectangle(layout.bounds, [255; 4], matrix, Tint::default())])),
        );
        let ([left, top], selected) = (layout.origin(field.scroll), field.selected());
        for index in layout.shown_lines(field.scroll.0) {
            let line = &layout.lines[index];
            let band = |from: i32, width: i32, down: i32, height: i32| {
                Bounds::sized(
                    [left.wrapping_add(from), top.wrapping_add(line.top).wrapping_add(down)],
                    [width, height],
                )
            };
            for letter in &layout.letters[line.letters.clone()] {
                let style = &layout.styles[letter.style];
                let under =
                    band(line.left.wrapping_add(letter.x), letter.advance, line.ascent.wrapping_add(20), 20);
                items.extend(style.format.is(Attribute::Underline).then(|| block(under, style.colour)));
            }
            let (from, to) = (selected.start.max(line.letters.start), selected.end.min(line.letters.end));
            if self.devices.focus == Some(node) && from <= to && layout.line_of(from) == index {
                let width = layout.letters[from..to]
                    .iter()
                    .fold(0, |sum: i32, it| sum.saturating_add(it.advance))
                    .max(20);
                let [red, green, blue, _] = layout.styles[0].colour;
                let colour = [red, green, blue, if from == to { 255 } else { 80 }];
                items.push(block(
                    band(layout.x_of(from), width, 0, line.bottom.wrapping_sub(line.top)),
                    colour,
                ));
            }
        }
        items.push(Item::Figure(Figure { art: lettering, matrix, tint }));
        items.extend(overflows.then_some(Item::End));
    }
}
