//! `STXT`, the text of fields and buttons, and the maps that name its fonts.

use std::collections::BTreeMap;

use greenroom_core::{Reader, Result, Rgb};
use serde::{Deserialize, Serialize};

use super::{Alignment, Platform, quickdraw};

/// QuickDraw's style bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Face(pub u8);

impl Face {
    pub const PLAIN: Self = Self(0);
    pub const BOLD: Self = Self(1);
    pub const ITALIC: Self = Self(2);
    pub const UNDERLINE: Self = Self(4);
    pub const OUTLINE: Self = Self(8);
    pub const SHADOW: Self = Self(16);
    pub const CONDENSE: Self = Self(32);
    pub const EXTEND: Self = Self(64);

    pub const fn has(self, bit: Self) -> bool {
        self.0 & bit.0 != 0
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextStyle {
    pub font: String,
    pub size: u16,
    pub face: Face,
    pub colour: Rgb,
    /// As the author's font had them; 0 leaves them to the substitute.
    pub line_height: u16,
    pub ascent: u16,
    /// Only a text member has them. A paragraph goes by its first character's.
    pub paragraph: Option<Paragraph>,
    /// In ascending order. Like `paragraph`, they go by a paragraph's first character.
    pub tabs: Vec<TabStop>,
    /// Pixels that are added after each letter.
    pub spacing: i16,
    pub link: Option<Hyperlink>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TabStop {
    pub kind: TabKind,
    pub position: i16,
}

/// Which part of the text that follows a tab stands at its stop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum TabKind {
    #[default]
    Left,
    Centre,
    Right,
    Decimal,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hyperlink {
    pub target: Vec<u8>,
    pub state: LinkState,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum LinkState {
    #[default]
    Normal,
    Active,
    Visited,
}

/// In pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Paragraph {
    pub alignment: Alignment,
    pub left_indent: i16,
    pub right_indent: i16,
    pub first_indent: i16,
    /// 0 leaves it to the fonts.
    pub line_space: i16,
    pub top_spacing: i16,
    pub bottom_spacing: i16,
}

impl Default for TextStyle {
    fn default() -> Self {
        Self {
            font: "Geneva".into(),
            size: 12,
            face: Face::PLAIN,
            colour: Rgb::BLACK,
            line_height: 0,
            ascent: 0,
            paragraph: None,
            tabs: Vec::new(),
            spacing: 0,
            link: None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StyleRun {
    pub start: usize,
    pub style: TextStyle,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StyledText {
    /// In the movie's character set. Lines end with a carriage return.
    pub bytes: Vec<u8>,
    /// In ascending order. As read there is at least one, and the first starts at 0.
    pub runs: Vec<StyleRun>,
}

impl StyledText {
    pub fn plain(bytes: impl Into<Vec<u8>>, style: TextStyle) -> Self {
        Self { bytes: bytes.into(), runs: vec![StyleRun { start: 0, style }] }
    }

    pub fn read(reader: Reader<'_>, fonts: &FontMap) -> Result<Self> {
        let mut body = reader.at(reader.at(0)?.u32()? as usize)?;
        let bytes = body.bytes(reader.at(4)?.u32()? as usize)?.to_vec();
        let count = body.u16().unwrap_or(0);
        let mut runs = body.records(count.into(), 20, |run| {
            let (start, line_height, ascent) = (run.u32()? as usize, run.u16()?, run.u16()?);
            let font = fonts.name(run.u16()?).to_owned();
            let ([face, _], size, colour) = (run.array()?, run.u16()?, quickdraw::colour(run)?);
            Ok(StyleRun {
                start,
                style: TextStyle {
                    font,
                    size,
                    face: Face(face),
                    colour,
                    line_height,
                    ascent,
                    ..TextStyle::default()
                },
            })
        })?;
        runs.sort_by_key(|run| run.start);
        match runs.first_mut() {
            Some(first) => first.start = 0,
            None => runs.push(StyleRun::default()),
        }
        Ok(Self { bytes, runs })
    }
}

/// Font names by the numbers that a movie's text uses.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FontMap(pub BTreeMap<u16, String>);

impl FontMap {
    /// `Fmap`.
    pub fn read(reader: Reader<'_>, platform: Platform) -> Result<Self> {
        let names = Reader::big(reader.at((reader.at(0)?.u32()? as usize).saturating_add(8))?.rest());
        let count = reader.at(16)?.u32()? as usize;
        let fonts = reader.at(36)?.records(count, 8, |entry| {
            let mut name = names.at(entry.u32()? as usize)?;
            let (_platform, number, length) = (entry.u16()?, entry.u16()?, name.u32()? as usize);
            Ok((number, platform.decode(name.bytes(length.min(255))?)))
        })?;
        Ok(Self(fonts.into_iter().collect()))
    }

    /// `VWFM`, which movies brought over from version 3 keep.
    pub fn read_old(mut reader: Reader<'_>, platform: Platform) -> Result<Self> {
        let count = reader.u16().unwrap_or(0);
        let numbers = reader.records(count.into(), 2, Reader::u16)?;
        let fonts = numbers.into_iter().map(|number| Ok((number, platform.decode(reader.pascal()?))));
        fonts.collect::<Result<_>>().map(Self)
    }

    /// Numbers that the map lacks are the Mac's own.
    pub fn name(&self, number: u16) -> &str {
        match (self.0.get(&number), number) {
            (Some(name), _) => name,
            (None, 0) => "Chicago",
            (None, 2) => "New York",
            (None, 4) => "Monaco",
            (None, 16) => "Palatino",
            (None, 20) => "Times",
            (None, 21) => "Helvetica",
            (None, 22) => "Courier",
            (None, _) => "Geneva",
        }
    }
}
