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
    /// For a bitmap of 4 bits, and before version 7, this number is VGA's.
    Web216 = -8,
    Vga = -9,
    SystemWin = -101,
    SystemWin5 = -102,
}

impl BuiltInPalette {
    pub const ALL: [Self; 11] = [
        Self::SystemMac,
        Self::Rainbow,
        Self::Grayscale,
        Self::Pastels,
        Self::Vivid,
        Self::Ntsc,
        Self::Metallic,
        Self::Vga,
        Self::Web216,
        Self::SystemWin,
        Self::SystemWin5,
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
            Self::Web216 => "Web 216",
            Self::SystemWin => "System - Win",
            Self::SystemWin5 => "System - Win (5)",
        }
    }

    pub fn colours(self) -> Palette {
        let listed = match self {
            Self::SystemMac => return greenroom_video::colours::mac_palette(8),
            Self::Web216 => return web_216(),
            Self::Grayscale => return (0..=255).rev().map(|level| Rgb::new(level, level, level)).collect(),
            Self::Rainbow => &palette_colours::RAINBOW,
            Self::Pastels => &palette_colours::PASTELS,
            Self::Vivid => &palette_colours::VIVID,
            Self::Ntsc => &palette_colours::NTSC,
            Self::Metallic => &palette_colours::METALLIC,
            // VGA has only sixteen colours, and the Windows palette holds them all.
            Self::SystemWin | Self::Vga => &palette_colours::SYSTEM_WIN,
            Self::SystemWin5 => &{
                // From version 5, Windows' own colours are as dark as Windows has them.
                let mut colours = palette_colours::SYSTEM_WIN;
                colours[246] = 0xA6C8F0;
                colours[249..255].iter_mut().for_each(|colour| *colour &= 0x808080);
                colours
            },
        };
        Palette(listed.map(Rgb::hex))
    }

    /// What it has for a bitmap of 4 bits.
    pub(super) fn sixteen_colours(self) -> &'static [u32; 16] {
        &palette_colours::SIXTEEN[match self {
            Self::SystemMac => 0,
            Self::Rainbow => 1,
            Self::Grayscale | Self::Metallic => 2,
            Self::Pastels => 3,
            Self::Vivid => 4,
            Self::Ntsc => 5,
            Self::Web216 | Self::Vga | Self::SystemWin | Self::SystemWin5 => 6,
        }]
    }
}

/// The whole cube between the colours that Windows keeps at each end. Its white and black are one level
/// off, so that only the first and last index have those.
fn web_216() -> Palette {
    let (mac, mut colours) =
        (greenroom_video::colours::mac_palette(8), palette_colours::SYSTEM_WIN.map(Rgb::hex));
    colours[10..245].fill(Rgb::hex(1));
    colours[10..225].copy_from_slice(&mac.0[..215]);
    (colours[10], colours[245]) = (Rgb::hex(0xFFFFFE), Rgb::hex(0xDDDDDD));
    Palette(colours)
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
    pub(super) fn from_stored(library: i16, number: i16) -> Self {
        Self::from_number(if number <= 0 { number.saturating_sub(1) } else { number })
            .unwrap_or_default()
            .in_library(library)
    }

    /// See [`MemberRef::named_in`].
    pub fn named_in(self, library: u16) -> Self {
        if let Self::Member(member) = self { Self::Member(member.named_in(library)) } else { self }
    }

    pub(super) fn in_library(self, library: i16) -> Self {
        match self {
            Self::Member(member) => Self::Member(MemberRef { library: library as u16, ..member }),
            built_in => built_in,
        }
    }
}

pub(super) fn read(mut reader: Reader<'_>) -> Result<Palette> {
    Ok(reader.records((reader.remaining() / 6).min(256), 6, quickdraw::colour)?.into())
}
