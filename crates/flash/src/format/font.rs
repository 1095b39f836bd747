//! Embedded fonts, static text, and what a text field begins as.

use std::collections::BTreeMap;

use super::shape::{Step, glyph};
use super::{CharacterId, Text, decoded};
use crate::units::{Bounds, Matrix, Rgba, Spot, colour};

/// The units of a glyph to the em.
pub const EM: i32 = 20 * 1024;

#[derive(Debug, Default)]
pub struct Glyph {
    pub path: Vec<Step>,
    pub advance: i32,
}

#[derive(Debug, Default)]
pub struct Font {
    pub name: Text,
    pub is_bold: bool,
    pub is_italic: bool,
    pub glyphs: Vec<Glyph>,
    /// The number of each character's glyph.
    pub codes: BTreeMap<char, u16>,
    /// Ascent and descent. Without them, and the advances that come with them, only static text can use it.
    pub heights: Option<[i32; 2]>,
    pub kerning: BTreeMap<[u16; 2], i32>,
}

fn scaled(records: &[swf::ShapeRecord], by: i32) -> Vec<Step> {
    glyph(records)
        .into_iter()
        .map(|step| step.map(|spot| spot.map(|along| along.saturating_mul(by))))
        .collect()
}

impl Font {
    pub(super) fn read_first(it: &swf::FontV1) -> Self {
        let glyphs =
            it.glyphs.iter().map(|records| Glyph { path: scaled(records, 20), advance: 0 }).collect();
        Self { glyphs, ..Self::default() }
    }

    pub(super) fn read(it: &swf::Font<'_>, version: u8) -> Self {
        let scale = if it.version >= 3 { 1 } else { 20 };
        let glyph = |it: &swf::Glyph| Glyph {
            path: scaled(&it.shape_records, scale),
            advance: i32::from(it.advance) * scale,
        };
        let pair = |it: &swf::KerningRecord| ([it.left_code, it.right_code], it.adjustment.get() * scale);
        let mut font = Self {
            glyphs: it.glyphs.iter().map(glyph).collect(),
            heights: it.layout.as_ref().map(|it| [it.ascent, it.descent].map(|it| i32::from(it) * scale)),
            kerning: it.layout.iter().flat_map(|it| &it.kerning).map(pair).collect(),
            is_bold: it.flags.contains(swf::FontFlag::IS_BOLD),
            is_italic: it.flags.contains(swf::FontFlag::IS_ITALIC),
            ..Self::default()
        };
        font.name(it.name, it.glyphs.iter().map(|glyph| glyph.code), version);
        font
    }

    pub(super) fn name(&mut self, name: &swf::SwfStr, codes: impl Iterator<Item = u16>, version: u8) {
        self.name = decoded(name.as_bytes(), version).trim_end_matches('\0').into();
        let character = |code: u16| match u8::try_from(code) {
            Ok(byte) if version < 6 => decoded(&[byte], version).chars().next(),
            _ => char::from_u32(code.into()),
        };
        self.codes =
            codes.zip(0..=u16::MAX).filter_map(|(code, index)| Some((character(code)?, index))).collect();
    }
}

/// Glyphs of one font, size and colour, each with its place on the baseline.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct GlyphRun<Face> {
    pub font: Face,
    pub size: i32,
    pub colour: Rgba,
    pub glyphs: Vec<(u16, Spot)>,
}

#[derive(Debug)]
pub struct StaticText {
    pub bounds: Bounds,
    pub matrix: Matrix,
    pub runs: Vec<GlyphRun<CharacterId>>,
}

impl StaticText {
    pub(super) fn read(it: &swf::Text) -> Self {
        let (mut font, mut size, mut ink, [mut x, mut y]) = (0, 0, [0, 0, 0, 255], [0, 0]);
        let run = |record: &swf::TextRecord| {
            font = record.font_id.unwrap_or(font);
            size = record.height.map_or(size, swf::Twips::get);
            ink = record.color.map_or(ink, colour);
            [x, y] = [record.x_offset.map_or(x, swf::Twips::get), record.y_offset.map_or(y, swf::Twips::get)];
            let placed = |entry: &swf::GlyphEntry| {
                let at = [x, y];
                x = x.wrapping_add(entry.advance);
                (entry.index as u16, at)
            };
            GlyphRun {
                font: CharacterId(font),
                size,
                colour: ink,
                glyphs: record.glyphs.iter().map(placed).collect(),
            }
        };
        Self {
            bounds: it.bounds.into(),
            matrix: it.matrix.into(),
            runs: it.records.iter().map(run).collect(),
        }
    }
}

#[derive(Debug)]
pub struct FieldRecord {
    pub bounds: Bounds,
    pub flags: swf::EditTextFlag,
    pub font: Option<(CharacterId, i32)>,
    pub colour: Rgba,
    pub most_characters: u16,
    pub layout: Option<swf::TextLayout>,
    pub variable: Text,
    pub text: Text,
}

impl FieldRecord {
    pub(super) fn read(it: &swf::EditText<'_>, version: u8) -> Self {
        Self {
            bounds: (*it.bounds()).into(),
            flags: it.flags(),
            font: it.font_id().map(CharacterId).zip(it.height().map(swf::Twips::get)),
            colour: it.color().map_or([0, 0, 0, 255], colour),
            most_characters: it.max_length().unwrap_or(0),
            layout: it.layout().cloned(),
            variable: decoded(it.variable_name().as_bytes(), version),
            text: decoded(it.initial_text().map_or(&[], swf::SwfStr::as_bytes), version),
        }
    }
}
