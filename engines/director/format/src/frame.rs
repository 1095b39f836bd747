//! One frame of a score: its effect channels and its sprite cells.

use greenroom_core::{Reader, Result};
use greenroom_gfx::Point;
use serde::{Deserialize, Serialize};

use super::{ButtonKind, Colour, Hundredths, MemberRef, PaletteRef, ShapeKind, SpanId, quickdraw};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Ink {
    #[default]
    Copy = 0,
    Transparent = 1,
    Reverse = 2,
    Ghost = 3,
    NotCopy = 4,
    NotTransparent = 5,
    NotReverse = 6,
    NotGhost = 7,
    Matte = 8,
    Mask = 9,
    Blend = 32,
    AddPin = 33,
    Add = 34,
    SubtractPin = 35,
    BackgroundTransparent = 36,
    Lightest = 37,
    Subtract = 38,
    Darkest = 39,
    /// From version 7, like `Darken`.
    Lighten = 40,
    Darken = 41,
}

impl Ink {
    /// Those of version 4.
    pub const ALL: [Self; 18] = [
        Self::Copy,
        Self::Transparent,
        Self::Reverse,
        Self::Ghost,
        Self::NotCopy,
        Self::NotTransparent,
        Self::NotReverse,
        Self::NotGhost,
        Self::Matte,
        Self::Mask,
        Self::Blend,
        Self::AddPin,
        Self::Add,
        Self::SubtractPin,
        Self::BackgroundTransparent,
        Self::Lightest,
        Self::Subtract,
        Self::Darkest,
    ];

    pub fn from_number(number: u8) -> Option<Self> {
        Self::ALL.into_iter().chain([Self::Lighten, Self::Darken]).find(|ink| ink.number() == number)
    }

    pub const fn number(self) -> u8 {
        self as u8
    }
}

/// What the score says a cell holds: `the type of sprite`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CellType(pub u8);

impl CellType {
    pub const EMPTY: Self = Self(0);
    pub const BITMAP: Self = Self(1);
    /// Whatever its member is.
    pub const MEMBER: Self = Self(16);

    /// A shape that has no member, and whether it is filled.
    pub fn shape(self) -> Option<(ShapeKind, bool)> {
        Some(match self.0 {
            2 => (ShapeKind::Rect, true),
            3 => (ShapeKind::RoundRect, true),
            4 => (ShapeKind::Oval, true),
            5 | 15 => (ShapeKind::LineDown, false),
            6 => (ShapeKind::LineUp, false),
            12 => (ShapeKind::Rect, false),
            13 => (ShapeKind::RoundRect, false),
            14 => (ShapeKind::Oval, false),
            _ => return None,
        })
    }

    pub fn button(self) -> Option<ButtonKind> {
        [ButtonKind::Push, ButtonKind::CheckBox, ButtonKind::Radio]
            .get(usize::from(self.0).checked_sub(8)?)
            .copied()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
    pub kind: CellType,
    pub member: Option<MemberRef>,
    /// Of a shape that has no member.
    pub pattern: u16,
    /// Before version 6; from then on, its span has behaviours.
    pub script: Option<MemberRef>,
    pub span: SpanId,
    /// Of a bitmap's registration point, a film loop's centre, or the top left corner of the rest.
    pub location: Point,
    pub width: i32,
    pub height: i32,
    pub ink: Ink,
    pub fore_colour: Colour,
    pub back_colour: Colour,
    /// In pixels.
    pub line_size: u8,
    /// 255 is opaque.
    pub blend: u8,
    pub trails: bool,
    pub stretch: bool,
    pub moveable: bool,
    pub editable: bool,
    pub flip_h: bool,
    pub flip_v: bool,
    /// In degrees, clockwise.
    pub rotation: Hundredths,
    pub skew: Hundredths,
}

/// How a frame's bytes are laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Layout {
    #[default]
    D4,
    D5,
    D6,
    D7,
}

impl Layout {
    pub fn of(frame_version: u16, cell_bytes: u16) -> Option<Self> {
        Some(match (frame_version, cell_bytes) {
            (_, 20) => Self::D4,
            (..=7, 24) => Self::D5,
            (_, 24) => Self::D6,
            (_, 48) => Self::D7,
            _ => return None,
        })
    }

    pub const fn cell_bytes(self) -> usize {
        [20, 24, 24, 48][self as usize]
    }

    pub const fn effect_bytes(self) -> usize {
        self.cell_bytes() * [2, 2, 6, 6][self as usize]
    }

    pub const fn channels(self) -> usize {
        [48, 48, 120, 1000][self as usize]
    }
}

impl Cell {
    pub(super) fn read(reader: &mut Reader<'_>, layout: Layout) -> Result<Self> {
        let record = reader.take(layout.cell_bytes())?;
        let byte = |offsets: [usize; 4]| record.rest()[offsets[layout as usize]];
        let (kind, ink_byte) = (CellType(byte([1, 0, 0, 0])), byte([5, 1, 1, 1]));
        let (flags, transparency, thickness) =
            (byte([18, 20, 20, 20]), byte([19, 21, 21, 21]), byte([4, 22, 22, 22]));
        let short = |offset| record.at(offset)?.u16().map(MemberRef::stored);
        let long = |offset| MemberRef::read(&mut record.at(offset)?);
        let (member, script, span) = match layout {
            Layout::D4 => (short(6)?, short(16)?, 0),
            Layout::D5 => (long(2)?, long(6)?, 0),
            Layout::D6 | Layout::D7 => (long(4)?, None, record.at(8)?.u32()?),
        };
        let mut place = record.at(if layout == Layout::D4 { 8 } else { 12 })?;
        let (location, size) = (quickdraw::point(&mut place)?, quickdraw::point(&mut place)?);
        let is_latest = layout == Layout::D7;
        let colour = |side: usize| {
            let levels = [24, 26].map(|offset| record.rest().get(offset + side).copied().unwrap_or(0));
            let first = byte([2, 10, 2, 2].map(|offset| offset + side));
            Colour::stored(is_latest && flags & 0x10 << side != 0, [first, levels[0], levels[1]])
        };
        let angle = |offset| Hundredths(record.at(offset).and_then(|mut at| at.i32()).unwrap_or(0));
        let ink = Ink::from_number(ink_byte & 0x3F).unwrap_or_default();
        // Other cells keep a stale amount.
        let blends = thickness & 0x10 != 0 || ink == Ink::Blend;
        let is_shape = kind.shape().is_some();
        Ok(Self {
            kind,
            member: member.filter(|_| kind != CellType::EMPTY && !is_shape),
            pattern: member.filter(|_| is_shape).map_or(0, |member| member.number),
            script,
            span: SpanId(span),
            location,
            width: size.x.max(0),
            height: size.y.max(0),
            ink,
            fore_colour: colour(0),
            back_colour: colour(1),
            line_size: (thickness & 0x0F).saturating_sub(1),
            blend: if blends { !transparency } else { 255 },
            trails: ink_byte & 0x40 != 0,
            stretch: ink_byte & 0x80 != 0,
            moveable: flags & 0x80 != 0,
            editable: flags & 0x40 != 0,
            flip_h: is_latest && thickness & 0x20 != 0,
            flip_v: is_latest && thickness & 0x40 != 0,
            rotation: angle(28),
            skew: angle(32),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tempo {
    FramesPerSecond(u16),
    WaitSeconds(u16),
    WaitForClick,
    /// Sound channel 1 or 2.
    WaitForSound(u8),
    /// For a cue point of sound channel 1 or 2, by its number; 0 is the next.
    WaitForCue(u8, u16),
    /// In this sprite channel.
    WaitForVideo(u8),
}

impl Tempo {
    pub fn from_code(code: u8) -> Option<Self> {
        Some(match code {
            1..=120 => Self::FramesPerSecond(code.into()),
            128 => Self::WaitForClick,
            134 | 135 => Self::WaitForSound(136 - code),
            136..=183 => Self::WaitForVideo(code - 135),
            184.. => Self::WaitSeconds(code.wrapping_neg().into()),
            _ => return None,
        })
    }

    /// From version 6.
    fn with_number(code: u8, number: i16) -> Option<Self> {
        const END_OF_SOUND: i16 = -2;
        Some(match (code, number) {
            (0, _) => return None,
            (246, _) => Self::FramesPerSecond(number.clamp(1, 999) as u16),
            (247, _) => Self::WaitSeconds(number.max(0) as u16),
            (248, _) => Self::WaitForClick,
            (254 | 255, END_OF_SOUND) => Self::WaitForSound(code.wrapping_neg()),
            (254 | 255, _) => Self::WaitForCue(code.wrapping_neg(), number.max(0) as u16),
            _ => Self::WaitForVideo(code),
        })
    }
}

/// A transition's number in `puppetTransition`, 1 to 52.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TransitionKind(pub u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transition {
    pub kind: TransitionKind,
    pub milliseconds: u32,
    pub chunk_size: u8,
    pub changing_area_only: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PaletteChange {
    /// Straight to the new palette.
    Fade,
    ThroughBlack,
    ThroughWhite,
    /// Rotates the colours `first..=last`.
    Cycle {
        first: u8,
        last: u8,
        cycles: u16,
        auto_reverse: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PaletteEffect {
    pub palette: PaletteRef,
    pub change: PaletteChange,
    /// 1 to 30; a fade at 30 is immediate.
    pub speed: u8,
    /// Spread over `frames` frames, and not played between two.
    pub over_time: bool,
    pub frames: u16,
}

impl PaletteEffect {
    fn read(reader: &mut Reader<'_>, layout: Layout) -> Result<Option<Self>> {
        let library = if layout == Layout::D4 { 1 } else { reader.i16()? };
        let (number, [a, b, c, d]) = (reader.i16()?, reader.array()?);
        let [first, last, flags, speed] = if layout == Layout::D4 { [a, b, c, d] } else { [c, d, b, a] };
        let (frames, cycles) = (reader.u16()?, reader.u16()?);
        let change = match flags & 0xE0 {
            0x80.. => PaletteChange::Cycle {
                first: first ^ 0x80,
                last: last ^ 0x80,
                cycles,
                auto_reverse: flags & 0x10 != 0,
            },
            0x60 => PaletteChange::ThroughBlack,
            0x40 => PaletteChange::ThroughWhite,
            _ => PaletteChange::Fade,
        };
        let over_time = flags & 4 != 0;
        Ok(PaletteRef::from_number(number).map(|palette| Self {
            palette: palette.in_library(library),
            change,
            speed,
            over_time,
            frames,
        }))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    pub script: Option<MemberRef>,
    /// Of the script, from version 6.
    pub span: SpanId,
    pub tempo: Option<Tempo>,
    pub transition: Option<Transition>,
    /// From version 5 a transition is a cast member.
    pub transition_member: Option<MemberRef>,
    pub sounds: [Option<MemberRef>; 2],
    pub palette: Option<PaletteEffect>,
    /// Channel 1 first. Channels after the last are empty.
    pub cells: Vec<Cell>,
}

impl Frame {
    pub(super) fn read(mut reader: Reader<'_>, layout: Layout) -> Result<Self> {
        let effects = reader.take(layout.effect_bytes())?;
        let cells =
            reader.records(reader.remaining() / layout.cell_bytes(), layout.cell_bytes(), |cell| {
                Cell::read(cell, layout)
            })?;
        let member = |offset| MemberRef::read(&mut effects.at(offset)?);
        let channel = |number: usize| number * layout.cell_bytes();
        Ok(match layout {
            Layout::D4 => Self { cells, ..Self::effects_of_version_4(effects)? },
            Layout::D5 => Self {
                script: member(0)?,
                sounds: [member(4)?, member(8)?],
                transition_member: member(12)?,
                tempo: Tempo::from_code(effects.at(21)?.u8()?),
                palette: PaletteEffect::read(&mut effects.at(24)?, layout)?,
                cells,
                ..Self::default()
            },
            Layout::D6 | Layout::D7 => Self {
                script: member(0)?,
                span: SpanId(effects.at(4)?.u32()?),
                tempo: Tempo::with_number(
                    effects.at(channel(1) + 6)?.u8()?,
                    effects.at(channel(1) + 4)?.i16()?,
                ),
                transition: None,
                transition_member: member(channel(2))?,
                sounds: [member(channel(4))?, member(channel(3))?],
                palette: PaletteEffect::read(&mut effects.at(channel(5))?, layout)?,
                cells,
            },
        })
    }

    fn effects_of_version_4(mut effects: Reader<'_>) -> Result<Self> {
        let [_, sound_type, timing, chunk_size, tempo, transition] = effects.array()?;
        let (first_sound, second_sound, second_type) = (effects.u16()?, effects.u16()?, effects.u8()?);
        // Types 1 to 22 name a system sound or a MIDI command, not a member.
        let sound = |number, kind| MemberRef::stored(number).filter(|_| !matches!(kind, 1..=22));
        Ok(Self {
            script: MemberRef::stored(effects.at(16)?.u16()?),
            tempo: Tempo::from_code(tempo),
            transition: (transition != 0).then_some(Transition {
                kind: TransitionKind(transition),
                milliseconds: u32::from(timing & 0x7F) * 250,
                chunk_size,
                changing_area_only: timing & 0x80 != 0,
            }),
            sounds: [sound(first_sound, sound_type), sound(second_sound, second_type)],
            palette: PaletteEffect::read(&mut effects.at(20)?, Layout::D4)?,
            ..Self::default()
        })
    }
}
