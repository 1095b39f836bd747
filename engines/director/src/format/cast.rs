//! `CASt`: one cast member's record.

use std::fmt;

use greenroom_core::{Reader, Result, Rgb};
use greenroom_gfx::{Point, Rect};
use serde::{Deserialize, Serialize};

use super::{ChunkId, PaletteRef, quickdraw};

/// A slot of a cast library. Version 4 has one library, numbered 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MemberRef {
    pub library: u16,
    pub number: u16,
}

impl MemberRef {
    /// In the first library.
    pub const fn new(number: u16) -> Self {
        Self { library: 1, number }
    }

    /// Zero stands for no member.
    pub fn stored(number: u16) -> Option<Self> {
        (number != 0).then_some(Self::new(number))
    }
}

impl fmt::Display for MemberRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.library {
            1 => write!(f, "member {}", self.number),
            library => write!(f, "member {} of castLib {library}", self.number),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    pub name: Vec<u8>,
    /// Empty in a protected movie.
    pub script_source: Vec<u8>,
    /// Its key in [`super::Movie::scripts`].
    pub script_number: Option<u32>,
    pub auto_hilite: bool,
    pub purge_priority: u8,
    pub link: Option<Link>,
    pub kind: MemberKind,
    /// The record's own chunk, which owns the media.
    #[serde(skip)]
    pub chunk: Option<ChunkId>,
}

/// Where linked media lay on the author's machine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub folder: Vec<u8>,
    pub file: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MemberKind {
    Bitmap(BitmapInfo),
    FilmLoop(FilmLoopInfo),
    Field(FieldInfo),
    Palette,
    Picture { rect: Rect },
    Sound { looped: bool },
    Button(ButtonKind, FieldInfo),
    Shape(Shape),
    Movie(FilmLoopInfo),
    Video(VideoInfo),
    Script(ScriptType),
    Other(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BitmapInfo {
    /// In the paint window, like `registration`.
    pub rect: Rect,
    pub registration: Point,
    /// Bytes a row.
    pub pitch: u16,
    pub depth: u8,
    pub palette: PaletteRef,
}

impl BitmapInfo {
    /// The registration point, from the top left corner.
    pub fn anchor(&self) -> Point {
        self.registration - self.rect.top_left()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FilmLoopInfo {
    /// What its sprites cover, in the coordinates of its own score.
    pub rect: Rect,
    pub looped: bool,
    pub sound: bool,
    pub crop: bool,
    pub centre: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct VideoInfo {
    pub rect: Rect,
    pub looped: bool,
    pub paused_at_start: bool,
    pub flags: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum BoxType {
    #[default]
    AdjustToFit,
    Scrolling,
    Fixed,
    LimitToField,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Alignment {
    #[default]
    Left,
    Centre,
    Right,
}

/// The box of a field or a button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FieldInfo {
    /// The text's own area, without margin, border, shadow or scroll bar.
    pub rect: Rect,
    pub border: u8,
    pub margin: u8,
    pub box_shadow: u8,
    pub text_shadow: u8,
    pub box_type: BoxType,
    pub alignment: Alignment,
    pub background: Rgb,
    pub scroll: i32,
    pub editable: bool,
    pub auto_tab: bool,
    pub word_wrap: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ButtonKind {
    Push,
    CheckBox,
    Radio,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ShapeKind {
    Rect,
    RoundRect,
    Oval,
    /// From top left to bottom right.
    LineDown,
    /// From bottom left to top right.
    LineUp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    pub kind: ShapeKind,
    pub rect: Rect,
    /// 1 is solid, up to 56 are patterns, and 57 to 64 are tiles.
    pub pattern: u16,
    pub fore_colour: u8,
    pub back_colour: u8,
    pub filled: bool,
    /// In pixels; an unfilled shape with 0 is invisible.
    pub line_size: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScriptType {
    Score,
    Movie,
    Parent,
}

impl MemberKind {
    /// As `the castType` gives it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Bitmap(_) => "bitmap",
            Self::FilmLoop(_) => "filmLoop",
            Self::Field(_) => "text",
            Self::Palette => "palette",
            Self::Picture { .. } => "picture",
            Self::Sound { .. } => "sound",
            Self::Button(..) => "button",
            Self::Shape(_) => "shape",
            Self::Movie(_) => "movie",
            Self::Video(_) => "digitalVideo",
            Self::Script(_) => "script",
            Self::Other(_) => "unknown",
        }
    }

    /// For members that can stand on the stage.
    pub fn rect(&self) -> Option<Rect> {
        match self {
            Self::Bitmap(BitmapInfo { rect, .. })
            | Self::FilmLoop(FilmLoopInfo { rect, .. })
            | Self::Movie(FilmLoopInfo { rect, .. })
            | Self::Field(FieldInfo { rect, .. })
            | Self::Button(_, FieldInfo { rect, .. })
            | Self::Shape(Shape { rect, .. })
            | Self::Video(VideoInfo { rect, .. })
            | Self::Picture { rect } => Some(*rect),
            Self::Palette | Self::Sound { .. } | Self::Script(_) | Self::Other(_) => None,
        }
    }

    fn read(code: u8, reader: &mut Reader<'_>, info_flags: u32) -> Result<Self> {
        Ok(match code {
            1 => Self::Bitmap(bitmap(reader)?),
            2 => Self::FilmLoop(film_loop(reader)?),
            3 => Self::Field(field(reader)?),
            4 => Self::Palette,
            5 => Self::Picture { rect: quickdraw::rect(reader)? },
            6 => Self::Sound { looped: info_flags & 0x10 == 0 },
            7 => {
                let field = field(reader)?;
                let kind = match reader.u16()? {
                    2 => ButtonKind::CheckBox,
                    3 => ButtonKind::Radio,
                    _ => ButtonKind::Push,
                };
                Self::Button(kind, field)
            }
            8 => Self::Shape(shape(reader)?),
            9 => Self::Movie(film_loop(reader)?),
            10 => {
                let (rect, flags) = (quickdraw::rect(reader)?, reader.u32()?);
                Self::Video(VideoInfo {
                    rect,
                    looped: flags & 0x10 != 0,
                    paused_at_start: flags & 0x100 != 0,
                    flags,
                })
            }
            11 => Self::Script(match reader.u16()? {
                3 => ScriptType::Movie,
                7 => ScriptType::Parent,
                _ => ScriptType::Score,
            }),
            other => Self::Other(other),
        })
    }
}

fn bitmap(reader: &mut Reader<'_>) -> Result<BitmapInfo> {
    let pitch = reader.u16()? & 0x3FFF;
    let rect = quickdraw::rect(reader)?;
    reader.skip(8)?;
    let registration = quickdraw::point(reader)?;
    // The record of a 1-bit picture ends here.
    let depth = reader.u16().map_or(1, |depth| (depth as u8).max(1));
    let palette = PaletteRef::from_stored(reader.i16().unwrap_or(0));
    Ok(BitmapInfo { rect, registration, pitch, depth, palette })
}

fn film_loop(reader: &mut Reader<'_>) -> Result<FilmLoopInfo> {
    let (rect, flags) = (quickdraw::rect(reader)?, reader.u32()?);
    let set = |bit: u32| flags & bit != 0;
    Ok(FilmLoopInfo { rect, looped: !set(0x40), sound: set(8), crop: !set(2), centre: set(1) })
}

fn field(reader: &mut Reader<'_>) -> Result<FieldInfo> {
    let [border, margin, box_shadow, box_type] = reader.array()?;
    let box_type = match box_type {
        1 => BoxType::Scrolling,
        2 => BoxType::Fixed,
        3 => BoxType::LimitToField,
        _ => BoxType::AdjustToFit,
    };
    let alignment = match reader.i16()? {
        0 => Alignment::Left,
        1 => Alignment::Centre,
        _ => Alignment::Right,
    };
    let (background, scroll) = (quickdraw::colour(reader)?, reader.i16()?.into());
    let rect = quickdraw::rect(reader)?;
    let [_, _, text_shadow, flags, _, _] = reader.array()?;
    Ok(FieldInfo {
        rect,
        border,
        margin,
        box_shadow,
        text_shadow,
        box_type,
        alignment,
        background,
        scroll,
        editable: flags & 1 != 0,
        auto_tab: flags & 2 != 0,
        word_wrap: flags & 4 == 0,
    })
}

fn shape(reader: &mut Reader<'_>) -> Result<Shape> {
    let (kind, rect, pattern) = (reader.u16()?, quickdraw::rect(reader)?, reader.u16()?);
    let [fore, back, filled, thickness, direction] = reader.array()?;
    let kind = match kind {
        2 => ShapeKind::RoundRect,
        3 => ShapeKind::Oval,
        4 if direction == 6 => ShapeKind::LineUp,
        4 => ShapeKind::LineDown,
        _ => ShapeKind::Rect,
    };
    Ok(Shape {
        kind,
        rect,
        pattern,
        fore_colour: fore ^ 0x80,
        back_colour: back ^ 0x80,
        filled: filled != 0,
        line_size: (thickness & 0x0F).saturating_sub(1),
    })
}

/// The part of a record that all kinds share.
#[derive(Default)]
struct Info<'a> {
    flags: u32,
    script_number: u32,
    items: Vec<&'a [u8]>,
}

impl<'a> Info<'a> {
    fn read(reader: Reader<'a>) -> Result<Self> {
        if reader.at_end() {
            return Ok(Self::default());
        }
        let mut list = reader.at(reader.at(0)?.u32()? as usize)?;
        let count = usize::from(list.u16()?);
        let offsets = list.records(count + 1, 4, Reader::u32)?;
        let item = |ends: &[u32]| list.rest().get(ends[0] as usize..ends[1] as usize).unwrap_or_default();
        let items = offsets.windows(2).map(item).collect();
        Ok(Self { flags: reader.at(12)?.u32()?, script_number: reader.at(16)?.u32()?, items })
    }

    fn item(&self, index: usize) -> &'a [u8] {
        self.items.get(index).copied().unwrap_or_default()
    }

    fn string(&self, index: usize) -> Vec<u8> {
        Reader::big(self.item(index)).pascal().unwrap_or_default().to_vec()
    }
}

impl Member {
    /// With no name, script or link.
    pub fn new(kind: MemberKind) -> Self {
        Self {
            name: Vec::new(),
            script_source: Vec::new(),
            script_number: None,
            auto_hilite: false,
            purge_priority: 3,
            link: None,
            kind,
            chunk: None,
        }
    }

    pub fn read(mut reader: Reader<'_>) -> Result<Self> {
        let (specific_length, info_length) = (reader.u16()?, reader.u32()?);
        let mut specific = reader.take(specific_length.into())?;
        let info = Info::read(reader.take(info_length as usize)?)?;
        let code = specific.u8()?;
        specific.skip(specific.remaining().min(1))?;
        let link = Link { folder: info.string(2), file: info.string(3) };
        Ok(Self {
            name: info.string(1),
            script_source: info.item(0).to_vec(),
            script_number: Some(info.script_number).filter(|&number| number != 0),
            auto_hilite: info.flags & 2 != 0,
            purge_priority: [3, 0, 1, 2][info.flags as usize >> 2 & 3],
            // An imported member also remembers its file; the flag says that the media stayed there.
            link: (info.flags & 1 != 0 && !link.file.is_empty()).then_some(link),
            kind: MemberKind::read(code, &mut specific, info.flags)?,
            chunk: None,
        })
    }
}
