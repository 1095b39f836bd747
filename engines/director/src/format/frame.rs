//! One frame of a score: its effect channels and its sprite cells.

use greenroom_core::{Reader, Result};
use greenroom_gfx::Point;
use serde::{Deserialize, Serialize};

use super::{ButtonKind, MemberRef, PaletteRef, ShapeKind, quickdraw};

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
}

impl Ink {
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
        Self::ALL.into_iter().find(|ink| ink.number() == number)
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
    pub const FIELD: Self = Self(7);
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
    pub script: Option<MemberRef>,
    /// Of a bitmap's registration point, a film loop's centre, or the top left corner of the rest.
    pub location: Point,
    pub width: i32,
    pub height: i32,
    pub ink: Ink,
    pub fore_colour: u8,
    pub back_colour: u8,
    /// In pixels.
    pub line_size: u8,
    /// 255 is opaque.
    pub blend: u8,
    pub trails: bool,
    pub stretch: bool,
    pub moveable: bool,
    pub editable: bool,
}

impl Cell {
    fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let [_, kind, fore_colour, back_colour, thickness, ink_byte] = reader.array()?;
        let (kind, number, location) = (CellType(kind), reader.u16()?, quickdraw::point(reader)?);
        let (height, width, script) = (reader.i16()?, reader.i16()?, reader.u16()?);
        let [flags, transparency] = reader.array()?;
        let ink = Ink::from_number(ink_byte & 0x3F).unwrap_or_default();
        // Other cells keep a stale amount.
        let blends = thickness & 0x10 != 0 || ink == Ink::Blend;
        let is_shape = kind.shape().is_some();
        Ok(Self {
            kind,
            member: MemberRef::stored(number).filter(|_| kind != CellType::EMPTY && !is_shape),
            pattern: if is_shape { number } else { 0 },
            script: MemberRef::stored(script),
            location,
            width: width.max(0).into(),
            height: height.max(0).into(),
            ink,
            fore_colour,
            back_colour,
            line_size: (thickness & 0x0F).saturating_sub(1),
            blend: if blends { !transparency } else { 255 },
            trails: ink_byte & 0x40 != 0,
            stretch: ink_byte & 0x80 != 0,
            moveable: flags & 0x80 != 0,
            editable: flags & 0x40 != 0,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tempo {
    FramesPerSecond(u8),
    WaitSeconds(u8),
    WaitForClick,
    /// Sound channel 1 or 2.
    WaitForSound(u8),
    /// In this sprite channel.
    WaitForVideo(u8),
}

impl Tempo {
    pub fn from_code(code: u8) -> Option<Self> {
        Some(match code {
            1..=120 => Self::FramesPerSecond(code),
            128 => Self::WaitForClick,
            134 | 135 => Self::WaitForSound(136 - code),
            136..=183 => Self::WaitForVideo(code - 135),
            184.. => Self::WaitSeconds(code.wrapping_neg()),
            _ => return None,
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
    fn read(reader: &mut Reader<'_>) -> Result<Option<Self>> {
        let (number, [first, last, flags, speed]) = (reader.i16()?, reader.array()?);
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
        Ok(PaletteRef::from_number(number).map(|palette| Self { palette, change, speed, over_time, frames }))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    pub script: Option<MemberRef>,
    pub tempo: Option<Tempo>,
    pub transition: Option<Transition>,
    pub sounds: [Option<MemberRef>; 2],
    pub palette: Option<PaletteEffect>,
    /// Channel 1 first, one for every channel.
    pub cells: Vec<Cell>,
}

impl Frame {
    pub(super) const EFFECT_BYTES: usize = 40;
    pub(super) const CELL_BYTES: usize = 20;

    pub(super) fn read(mut reader: Reader<'_>) -> Result<Self> {
        let mut effects = reader.take(Self::EFFECT_BYTES)?;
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
            palette: PaletteEffect::read(&mut effects.at(20)?)?,
            cells: reader.records(reader.remaining() / Self::CELL_BYTES, Self::CELL_BYTES, Cell::read)?,
        })
    }
}
