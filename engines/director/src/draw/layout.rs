//! Breaks a field's text into lines, in substitute fonts.

use std::ops::Range;

use greenroom_gfx::Point;
use greenroom_gfx::text::{Family, Font};

use super::Field;
use crate::assets::Assets;
use crate::format::{Alignment, Face, TextStyle};

/// Parts of font names, with a substitute and the percentage of the size at which it is about as wide.
const SUBSTITUTES: [(&str, Family, u32); 16] = [
    ("geneva", Family::Sans, 94),
    ("chicago", Family::Sans, 96),
    ("verdana", Family::Sans, 100),
    ("ms sans", Family::Sans, 90),
    ("courier", Family::Mono, 100),
    ("mono", Family::Mono, 100),
    ("monaco", Family::Mono, 100),
    ("fixed", Family::Mono, 100),
    ("terminal", Family::Mono, 100),
    ("sans", Family::Sans, 88),
    ("times", Family::Serif, 78),
    ("garamond", Family::Serif, 76),
    ("new york", Family::Serif, 92),
    ("palatino", Family::Serif, 86),
    ("book", Family::Serif, 90),
    ("serif", Family::Serif, 84),
];
/// Helvetica's and Arial's.
const USUAL_PERCENTAGE: u32 = 88;
/// From this size up bold has a face of its own; below it, as in QuickDraw, it is struck twice.
const TRUE_BOLD_SIZE: u32 = 18;

/// A style as we draw it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Type {
    pub font: Font,
    pub struck_twice: bool,
    spacing: i32,
    ascent: i32,
    descent: i32,
}

impl Type {
    fn of(style: &TextStyle) -> Self {
        let name = style.font.to_ascii_lowercase();
        let known = SUBSTITUTES.iter().find(|(part, ..)| name.contains(part));
        let (family, percentage) =
            known.map_or((Family::Sans, USUAL_PERCENTAGE), |&(_, family, share)| (family, share));
        let size = if style.size == 0 { 12 } else { u32::from(style.size) };
        let has = |face| style.face.has(face);
        let heavy = has(Face::BOLD) || name == "chicago" || name == "system";
        let bold = heavy && size >= TRUE_BOLD_SIZE;
        let percentage = if bold && family != Family::Mono { percentage * 94 / 100 } else { percentage };
        // Below nine pixels the substitute is no longer legible.
        let pixels = ((size * percentage + 50) / 100).clamp(size.min(9), 255) as u8;
        let font = Font { bold, italic: has(Face::ITALIC), ..Font::new(family, pixels) };
        let struck_twice = heavy && !bold;
        let widening = [struck_twice, has(Face::OUTLINE), has(Face::SHADOW), has(Face::EXTEND)];
        let spacing = widening.into_iter().map(i32::from).sum::<i32>() - i32::from(has(Face::CONDENSE));
        let ascent = if style.ascent == 0 { size as i32 } else { style.ascent.into() };
        let height =
            if style.line_height == 0 { (size as i32 * 4 + 1) / 3 } else { style.line_height.into() };
        Self { font, struck_twice, spacing, ascent: ascent.min(height), descent: (height - ascent).max(0) }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Letter {
    /// `None` for a control character.
    pub character: Option<char>,
    /// An index into [`Layout::styles`].
    pub style: usize,
    pub advance: i32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// In bytes of the text, with the space or return that ends it.
    pub range: Range<usize>,
    pub left: i32,
    pub top: i32,
    pub height: i32,
    pub ascent: i32,
}

/// Positions count from the top left corner of the text, as if it were not scrolled.
#[derive(Clone, Debug)]
pub struct Layout {
    /// Never empty.
    pub lines: Vec<Line>,
    pub(super) letters: Vec<Letter>,
    pub(super) styles: Vec<(TextStyle, Type)>,
}

fn width(letters: &[Letter]) -> i32 {
    letters.iter().fold(0, |sum, letter| sum.saturating_add(letter.advance))
}

impl Field {
    pub fn layout(&self, assets: &mut Assets) -> Layout {
        let (bytes, runs) = (&self.text.bytes, &self.text.runs);
        let mut styles: Vec<_> = runs.iter().map(|run| (run.style.clone(), Type::of(&run.style))).collect();
        if styles.is_empty() {
            styles.push((TextStyle::default(), Type::of(&TextStyle::default())));
        }
        let letter = |(index, character): (usize, char)| {
            let style = runs.partition_point(|run| run.start <= index).saturating_sub(1);
            let Type { font, spacing, .. } = styles[style].1;
            let character =
                Some(if character == '\t' { ' ' } else { character }).filter(|it| !it.is_control());
            let advance = character.map_or(0, |it| (assets.fonts.glyph(font, it).advance + spacing).max(0));
            Letter { character, style, advance }
        };
        let letters = self.platform.decode(bytes).chars().enumerate().map(letter).collect();
        let mut layout = Layout { lines: Vec::new(), letters, styles };
        let room = self.info.rect.width();
        let mut start = 0;
        loop {
            let end = layout.line_end(bytes, start, if self.info.word_wrap { room } else { i32::MAX });
            let inked = bytes[start..end].trim_ascii_end().len();
            let spare = room.saturating_sub(width(&layout.letters[start..start + inked]));
            layout.add_line(
                start..end,
                match self.info.alignment {
                    Alignment::Left => 0,
                    Alignment::Centre => spare / 2,
                    Alignment::Right => spare,
                },
            );
            // A last return opens one more line, which is empty.
            if end == bytes.len() && bytes[start..end].last() != Some(&b'\r') {
                return layout;
            }
            start = end;
        }
    }
}

impl Layout {
    /// Breaks after the last space or hyphen that fits, or inside a word that is wider than the line.
    fn line_end(&self, bytes: &[u8], start: usize, room: i32) -> usize {
        let (mut used, mut last_break) = (0i32, None);
        for (index, (&byte, letter)) in bytes.iter().zip(&self.letters).enumerate().skip(start) {
            used = used.saturating_add(letter.advance);
            match byte {
                b'\r' => return index + 1,
                b' ' | b'\t' => last_break = Some(index + 1),
                _ if used > room && index > start => return last_break.unwrap_or(index),
                b'-' => last_break = Some(index + 1),
                _ => {}
            }
        }
        bytes.len()
    }

    fn add_line(&mut self, range: Range<usize>, left: i32) {
        let styles = || {
            let inherited = range.is_empty().then(|| self.letters.last().map_or(0, |letter| letter.style));
            self.letters[range.clone()]
                .iter()
                .map(|letter| letter.style)
                .chain(inherited)
                .map(|it| self.styles[it].1)
        };
        let ascent = styles().map(|style| style.ascent).max().unwrap_or(0);
        let height = ascent + styles().map(|style| style.descent).max().unwrap_or(0);
        self.lines.push(Line { range, left, top: self.height(), height, ascent });
    }

    pub fn height(&self) -> i32 {
        self.lines.last().map_or(0, |line| line.top.saturating_add(line.height))
    }

    /// The line that holds a byte of the text, or else the last.
    pub fn line_of(&self, index: usize) -> &Line {
        &self.lines[self.lines.partition_point(|line| line.range.end <= index).min(self.lines.len() - 1)]
    }

    /// The top left corner of a character.
    pub fn position(&self, index: usize) -> Point {
        let line = self.line_of(index);
        let before = &self.letters[line.range.start..index.min(line.range.end)];
        Point::new(line.left.saturating_add(width(before)), line.top)
    }

    fn line_at(&self, y: i32) -> &Line {
        &self.lines[self.lines.partition_point(|line| line.top <= y).saturating_sub(1)]
    }

    /// The first character of a line that reaches beyond `x` with this many halves of its width.
    fn reaching(&self, line: &Line, x: i32, halves: i32) -> Option<usize> {
        let mut pen = line.left;
        line.range.clone().find(|&index| {
            let (left, advance) = (pen, self.letters[index].advance);
            pen = pen.saturating_add(advance);
            left.saturating_add(advance * halves / 2) > x
        })
    }

    /// The character under a point, or the nearest on that line. `None` above or below the text.
    pub fn character_at(&self, point: Point) -> Option<usize> {
        let line = Some(self.line_at(point.y)).filter(|_| (0..self.height()).contains(&point.y))?;
        self.reaching(line, point.x, 2).or(line.range.clone().next_back())
    }

    /// Where a click puts the caret.
    pub fn caret_at(&self, point: Point) -> usize {
        let line = self.line_at(point.y);
        let is_last = self.lines.last() == Some(line);
        self.reaching(line, point.x, 1).unwrap_or(line.range.end.saturating_sub(usize::from(!is_last)))
    }
}
