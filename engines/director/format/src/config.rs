//! `VWCF` and `DRCF`: a movie's settings.

use greenroom_core::{Error, Reader, Result, limits};
use greenroom_gfx::Rect;

use super::{Colour, PaletteRef, Platform, Version, quickdraw};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    pub version: Version,
    pub platform: Platform,
    /// On the author's screen.
    pub stage: Rect,
    pub stage_colour: Colour,
    /// The bits a pixel of the screen that the movie was saved on.
    pub depth: u8,
    /// Frames a second, until the score says otherwise.
    pub tempo: u16,
    pub palette: PaletteRef,
    /// The number of the first slot of the cast.
    pub first_member: u16,
    pub protected: bool,
}

/// The first file version of each release, newest first.
const RELEASES: [(u16, u16); 12] = [
    (0x79F, 1200),
    (0x782, 1150),
    (0x781, 1100),
    (0x73B, 1000),
    (0x6A4, 850),
    (0x582, 800),
    (0x4C8, 700),
    (0x4C2, 600),
    (0x4B1, 500),
    (0x45D, 404),
    (0x45B, 400),
    (0x404, 300),
];

impl Config {
    /// Reads only the version, which every release keeps in one place.
    pub fn version(reader: &Reader<'_>) -> Result<Version> {
        let stored = reader.at(36)?.u16()?;
        Ok(Version(RELEASES.iter().find(|(first, _)| stored >= *first).map_or(200, |&(_, release)| release)))
    }

    pub fn read(reader: Reader<'_>, is_cast: bool) -> Result<Self> {
        let version = Self::version(&reader)?;
        if version < Version::D4 {
            return Err(Error::unsupported(format!("a movie of Director {version}")));
        }
        let stage = quickdraw::rect(&mut reader.at(4)?)?;
        if stage.is_empty() && !is_cast {
            return Err(reader.at(4)?.damaged(format!("a stage of {}x{}", stage.width(), stage.height())));
        }
        limits::picture_pixels(stage.width().max(0) as usize, stage.height().max(0) as usize)?;
        let ([green, blue], [is_rgb, red]) = (reader.at(18)?.array()?, reader.at(26)?.array()?);
        let word = |offset| reader.at(offset)?.i16();
        Ok(Self {
            version,
            platform: if word(56)? == 2 { Platform::Windows } else { Platform::Mac },
            stage,
            stage_colour: Colour::stored(is_rgb != 0 && version >= Version::D7, [red, green, blue]),
            depth: word(28)? as u8,
            tempo: word(54)?.clamp(1, 999) as u16,
            palette: match version >= Version::D5 {
                true => PaletteRef::from_stored(word(76).unwrap_or(0), word(78).unwrap_or(0)),
                false => PaletteRef::from_stored(1, word(70).unwrap_or(0)),
            },
            first_member: word(12)?.max(1) as u16,
            protected: word(58)? % 23 == 0,
        })
    }
}
