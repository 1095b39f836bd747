//! `.laf` bitmap fonts.

use std::collections::BTreeMap;

use greenroom_core::{Reader, Result, Writer, limits};
use greenroom_gfx::{Point, Surface, text};

use super::fields::{ReadFields, WriteFields, decode_text};

/// What a glyph's pixel may be, besides 0 for nothing.
pub(crate) const OUTLINE: u8 = 0x80;
pub(crate) const INK: u8 = 0xff;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Font {
    pub line_height: u16,
    /// From the top of a line down to its baseline.
    pub baseline: i16,
    /// By Windows-1252 code.
    pub glyphs: BTreeMap<u8, Glyph>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Glyph {
    pub advance: i8,
    /// Of the pixels, from the pen on the baseline.
    pub corner: [i8; 2],
    pub pixels: Surface<u8>,
}

impl Font {
    /// One of Greenroom's typefaces, with a dark edge.
    pub fn outlined(face: text::Font) -> Self {
        let mut fonts = text::Fonts::default();
        let glyph = |code: u8| {
            let drawn = fonts.glyph(face, decode_text(&[code]).chars().next().unwrap_or(' '));
            let inked =
                |x: i32, y: i32| drawn.coverage.get(Point::new(x - 1, y - 1)).is_some_and(|part| part > 110);
            let pixels = Surface::from_fn(drawn.coverage.width() + 2, drawn.coverage.height() + 2, |x, y| {
                let (x, y) = (x as i32, y as i32);
                let touches = || (0..9).any(|near| inked(x + near % 3 - 1, y + near / 3 - 1));
                if inked(x, y) { INK } else { OUTLINE * u8::from(touches()) }
            });
            // Other players draw a line on a picture as wide as its advances, and no glyph may leave that.
            let corner = [drawn.corner.x.max(0) as i8, drawn.corner.y as i8 - 1];
            let advance = (drawn.advance as i8).max(pixels.width() as i8 - 1);
            (code, Glyph { advance, corner, pixels })
        };
        let glyphs: BTreeMap<_, _> = (b' '..=255).map(glyph).collect();
        let baseline =
            glyphs.values().fold(face.ascent() as i16, |top, own| top.max(-i16::from(own.corner[1])));
        Self { line_height: face.line_height() as u16 + 1, baseline, glyphs }
    }

    pub fn read(bytes: &[u8]) -> Result<Self> {
        let mut from = Reader::little(bytes);
        let (count, data_bytes) = (from.count()?, from.count()?);
        let mut font =
            Self { line_height: from.u32()? as u16, baseline: from.i32()? as i16, ..Self::default() };
        from.seek(32)?;
        let codes = from.records(count, 18, Reader::u16)?;
        let mut headers = from.take(16 * count)?;
        let data = from.take(data_bytes)?;
        for (index, code) in codes.into_iter().enumerate() {
            let (offset, [advance, left, top, _]) =
                (headers.count()?, headers.array()?.map(|byte| byte as i8));
            let (width, height) = (headers.count()?, headers.count()?);
            // Of several glyphs for one code, the one that stands at that code wins, else the first.
            let wanted = |code: &u8| usize::from(*code) == index || !font.glyphs.contains_key(code);
            let Some(code) = u8::try_from(code).ok().filter(wanted) else { continue };
            if width.max(height) > 512 {
                return Err(headers.damaged(format!("a glyph of {width}x{height}")));
            }
            let pixels = data.at(offset)?.bytes(limits::picture_pixels(width, height)?)?.to_vec();
            let pixels = Surface::from_pixels(width, height, pixels)?;
            font.glyphs.insert(code, Glyph { advance, corner: [left, top], pixels });
        }
        Ok(font)
    }

    pub fn write(&self) -> Vec<u8> {
        let glyphs = || self.glyphs.values();
        let data: Vec<u8> = glyphs().flat_map(|glyph| glyph.pixels.pixels()).copied().collect();
        let mut to = Writer::little();
        to.count(self.glyphs.len())
            .count(data.len())
            .u32(self.line_height.into())
            .i32(self.baseline.into())
            .zeros(8);
        for code in [self.glyphs.keys().next(), self.glyphs.keys().last()] {
            to.u32(code.map_or(0, |&code| code.into()));
        }
        self.glyphs.keys().fold(&mut to, |to, &code| to.u16(code.into()));
        let mut offset = 0;
        for Glyph { advance, corner: [left, top], pixels } in glyphs() {
            to.count(offset)
                .i8(*advance)
                .i8(*left)
                .i8(*top)
                .u8(0)
                .count(pixels.width())
                .count(pixels.height());
            offset += pixels.pixels().len();
        }
        to.bytes(&data);
        to.finish()
    }

    pub fn width(&self, text: &[u8]) -> i32 {
        let glyphs = text.iter().filter_map(|code| self.glyphs.get(code));
        glyphs.fold(0, |width: i32, glyph| width.saturating_add(glyph.advance.into()))
    }
}
