//! Text, in fonts that stand in for the Mac's.

use greenroom_core::{Result, Rgb};
use greenroom_gfx::text::{Family, Font, Fonts};
use greenroom_gfx::{Point, Rect};

use crate::ink::{Mode, Pattern};
use crate::port::Port;
use crate::region::{Region, Run};

const BOLD: u8 = 1;
const ITALIC: u8 = 2;
const UNDERLINE: u8 = 4;
const OUTLINE_OR_SHADOW: u8 = 0x18;
const CONDENSED: u8 = 0x20;
const EXTENDED: u8 = 0x40;

pub struct Typist {
    pub font: u16,
    /// The names that the picture gives to its fonts' numbers, in lower case.
    pub names: std::collections::BTreeMap<u16, String>,
    pub face: u8,
    pub size: u16,
    pub mode: Mode,
    /// Added to each space, in pixels.
    pub space_extra: i32,
    /// By which the size is multiplied, and divided.
    pub ratio: [i32; 2],
    /// Of the last text's start.
    pub place: Point,
    fonts: Fonts,
}

impl Default for Typist {
    fn default() -> Self {
        let (names, fonts) = Default::default();
        Self {
            font: 0,
            names,
            face: 0,
            size: 0,
            mode: Mode::OR,
            space_extra: 0,
            ratio: [1; 2],
            place: Point::ZERO,
            fonts,
        }
    }
}

impl Typist {
    /// DejaVu is wide for its size, so it is set smaller by what makes lines about as long as they were.
    fn substitute(&self) -> Font {
        let name = self.names.get(&self.font).map_or("", String::as_str);
        let is_any = |names: &[&str], numbers: &[u16]| match name {
            "" => numbers.contains(&self.font),
            _ => names.iter().any(|part| name.contains(part)),
        };
        let (family, percent) = match () {
            () if is_any(&["monaco", "courier", "mono"], &[4, 22]) => (Family::Mono, 100),
            () if is_any(&["times", "garamond"], &[20]) => (Family::Serif, 78),
            () if is_any(&["york", "palatino", "book", "century"], &[2, 14, 16, 34]) => (Family::Serif, 88),
            () if is_any(&["helvetica", "arial"], &[21]) => (Family::Sans, 86),
            () => (Family::Sans, 92),
        };
        let points = i64::from(if self.size == 0 { 12 } else { self.size }) * i64::from(self.ratio[0]);
        let size = (points * percent / i64::from(self.ratio[1].max(1)) + 50) / 100;
        let bold = self.face & BOLD != 0 || is_any(&["chicago"], &[0]);
        Font { bold, italic: self.face & ITALIC != 0, ..Font::new(family, size.clamp(1, 255) as u8) }
    }

    pub fn draw(&mut self, port: &mut Port, text: &[u8]) -> Result<()> {
        let (font, mut pen, mut dots) = (self.substitute(), self.place, Vec::new());
        let is_hollow = self.face & OUTLINE_OR_SHADOW != 0;
        let spacing = i32::from(self.face & EXTENDED != 0) + i32::from(is_hollow)
            - i32::from(self.face & CONDENSED != 0);
        port.count_work(16 * text.len() as u64 * u64::from(font.size).pow(2))?;
        for letter in
            encoding_rs::MACINTOSH.decode_without_bom_handling(text).0.chars().filter(|it| !it.is_control())
        {
            let glyph = self.fonts.glyph(font, letter);
            glyph.draw(pen, |at, _| dots.push(at));
            pen.x += glyph.advance + spacing + if letter == ' ' { self.space_extra } else { 0 };
        }
        let mut shape = region_of(dots.clone());
        if is_hollow {
            let around =
                |&at: &Point| [(-1, 0), (1, 0), (0, -1), (0, 1), (1, 1)].map(|(x, y)| at + Point::new(x, y));
            shape = region_of(dots.iter().flat_map(around).collect()).minus(&shape);
        }
        let (colours, top) = (port.colours, pen.y - font.ascent());
        if self.mode == Mode::COPY {
            let behind = Rect::new(self.place.x, top, pen.x, top + font.line_height());
            port.fill(&Region::rect(behind), &Pattern::Bits([0; 8]), Mode::COPY)?;
        }
        if self.mode == Mode::GREYISH {
            let (fore, back) = (colours.fore, colours.back);
            port.colours.fore =
                Rgb::new(fore.r.midpoint(back.r), fore.g.midpoint(back.g), fore.b.midpoint(back.b));
        }
        port.fill(&shape, &Pattern::SOLID, self.mode)?;
        if self.face & UNDERLINE != 0 {
            let line = Region::rect(Rect::new(self.place.x, pen.y + 1, pen.x, pen.y + 2));
            port.fill(&line.minus(&shape), &Pattern::SOLID, self.mode)?;
        }
        port.colours = colours;
        Ok(())
    }
}

fn region_of(mut dots: Vec<Point>) -> Region {
    dots.sort_unstable_by_key(|at| (at.y, at.x));
    dots.dedup();
    dots.into_iter().map(|at| Run { y: at.y, left: at.x, right: at.x + 1 }).collect()
}
