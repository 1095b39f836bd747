//! `CLUT`, and the palettes that are built into Director.

use greenroom_core::{Reader, Result, Rgb};
use greenroom_gfx::Palette;
use serde::{Deserialize, Serialize};

use super::{MemberRef, palette_colours, quickdraw};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum BuiltInPalette {
    SystemMac = -1,
    Rainbow = -2,
    Grayscale = -3,
    Pastels = -4,
    Vivid = -5,
    Ntsc = -6,
    Metallic = -7,
    Vga = -8,
    SystemWin = -101,
}

impl BuiltInPalette {
    pub const ALL: [Self; 9] = [
        Self::SystemMac,
        Self::Rainbow,
        Self::Grayscale,
        Self::Pastels,
        Self::Vivid,
        Self::Ntsc,
        Self::Metallic,
        Self::Vga,
        Self::SystemWin,
    ];

    /// As `puppetPalette` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::SystemMac => "System - Mac",
            Self::Rainbow => "Rainbow",
            Self::Grayscale => "Grayscale",
            Self::Pastels => "Pastels",
            Self::Vivid => "Vivid",
            Self::Ntsc => "NTSC",
            Self::Metallic => "Metallic",
            Self::Vga => "VGA",
            Self::SystemWin => "System - Win",
        }
    }

    pub fn colours(self) -> Palette {
        let listed = match self {
            Self::SystemMac => return system_mac(),
            Self::Grayscale => return (0..=255).rev().map(|level| Rgb::new(level, level, level)).collect(),
            Self::Rainbow => &palette_colours::RAINBOW,
            Self::Pastels => &palette_colours::PASTELS,
            Self::Vivid => &palette_colours::VIVID,
            Self::Ntsc => &palette_colours::NTSC,
            Self::Metallic => &palette_colours::METALLIC,
            // VGA has only sixteen colours, and the Windows palette holds them all.
            Self::SystemWin | Self::Vga => &palette_colours::SYSTEM_WIN,
        };
        Palette(listed.map(Rgb::hex))
    }
}

/// A cube of six levels without its black, then ramps of red, green, blue and grey, then black.
fn system_mac() -> Palette {
    let level = |step: u8| 0xFF - 0x33 * (step % 6);
    let cube = (0..215).map(|index| Rgb::new(level(index / 36), level(index / 6), level(index)));
    let ramp =
        |unit: u32| (1..15u32).rev().filter(|step| step % 3 != 0).map(move |step| Rgb::hex(unit * step));
    cube.chain([0x110000, 0x001100, 0x000011, 0x111111].into_iter().flat_map(ramp)).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum PaletteRef {
    BuiltIn(BuiltInPalette),
    Member(MemberRef),
}

impl Default for PaletteRef {
    fn default() -> Self {
        Self::BuiltIn(BuiltInPalette::SystemMac)
    }
}

impl PaletteRef {
    /// As the score and Lingo number palettes: built-in ones are negative, and 0 is none.
    pub fn from_number(number: i16) -> Option<Self> {
        if number >= 0 {
            return MemberRef::stored(number as u16).map(Self::Member);
        }
        let known = BuiltInPalette::ALL.into_iter().find(|&palette| palette as i16 == number);
        let system = if number < -100 { BuiltInPalette::SystemWin } else { BuiltInPalette::SystemMac };
        Some(Self::BuiltIn(known.unwrap_or(system)))
    }

    pub fn number(self) -> i16 {
        match self {
            Self::BuiltIn(palette) => palette as i16,
            Self::Member(member) => member.number as i16,
        }
    }

    /// Bitmaps and the config count built-in palettes from 0.
    pub(super) fn from_stored(number: i16) -> Self {
        Self::from_number(if number <= 0 { number.saturating_sub(1) } else { number }).unwrap_or_default()
    }
}

pub(super) fn read(mut reader: Reader<'_>) -> Result<Palette> {
    Ok(reader.records((reader.remaining() / 6).min(256), 6, quickdraw::colour)?.into())
}
