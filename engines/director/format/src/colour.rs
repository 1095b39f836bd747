use std::fmt;

use greenroom_core::Rgb;
use greenroom_gfx::Palette;
use serde::{Deserialize, Serialize};

/// Before version 7 every colour is an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Colour {
    Index(u8),
    Rgb(Rgb),
}

impl Colour {
    pub const WHITE: Self = Self::Index(0);
    pub const BLACK: Self = Self::Index(255);

    /// Files keep an index and a red level in the same byte.
    pub(super) fn stored(is_rgb: bool, levels: [u8; 3]) -> Self {
        if is_rgb { Self::Rgb(levels.into()) } else { Self::Index(levels[0]) }
    }

    pub fn rgb(self, palette: &Palette) -> Rgb {
        match self {
            Self::Index(index) => palette[index],
            Self::Rgb(colour) => colour,
        }
    }

    /// The nearest, by the largest difference in any channel.
    pub fn index(self, palette: &Palette) -> u8 {
        let Rgb { r, g, b } = match self {
            Self::Index(index) => return index,
            Self::Rgb(colour) => colour,
        };
        let distance = |other: Rgb| r.abs_diff(other.r).max(g.abs_diff(other.g)).max(b.abs_diff(other.b));
        (0..=u8::MAX).min_by_key(|&index| distance(palette[index])).unwrap_or(0)
    }

    /// As a file of version 4 has to keep it.
    pub(super) fn byte(self) -> u8 {
        self.index(&super::BuiltInPalette::SystemMac.colours())
    }
}

impl Default for Colour {
    fn default() -> Self {
        Self::WHITE
    }
}

impl From<u8> for Colour {
    fn from(index: u8) -> Self {
        Self::Index(index)
    }
}

/// As Lingo writes it.
impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Index(index) => write!(f, "paletteIndex( {index} )"),
            Self::Rgb(Rgb { r, g, b }) => write!(f, "rgb( {r}, {g}, {b} )"),
        }
    }
}
