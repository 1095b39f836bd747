//! Which of a game's files are Daggerfall's.

use greenroom_files::File;

use crate::format::MeshId;
use crate::format::bsa::Archive;

pub const BLOCKS: &str = "BLOCKS.BSA";
pub const MAPS: &str = "MAPS.BSA";
pub const MESHES: &str = "ARCH3D.BSA";
pub const SOUNDS: &str = "DAGGER.SND";
pub(crate) const PACKED: &str = "PACKED.DAT";
pub const CLIMATE: &str = "CLIMATE.PAK";
pub const TEXTS: &str = "TEXT.RSC";
pub const PALETTE: &str = "ART_PAL.COL";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Archive,
    Packed,
    Climate,
    Texts,
    Palette,
    Textures(u16),
    Mesh(MeshId),
    /// Binary or JSON, with the block's name.
    Block(String),
    Location,
    Rules,
}

impl Kind {
    /// The game finds its files by name, and so do we. `name` is in upper case.
    pub(crate) fn of_name(name: &str) -> Option<Self> {
        Some(match (name, name.rsplit_once('.')?) {
            (SOUNDS, _) | (_, (_, "BSA")) => Self::Archive,
            (PACKED, _) => Self::Packed,
            (CLIMATE, _) => Self::Climate,
            (TEXTS, _) => Self::Texts,
            (_, (_, "COL" | "PAL")) => Self::Palette,
            (_, ("TEXTURE", number)) => Self::Textures(number.parse().ok()?),
            (_, (number, "3D")) => Self::Mesh(MeshId(number.parse().ok()?)),
            (_, (_, "RDB")) => Self::Block(name.into()),
            (_, (stem, "JSON")) if stem.ends_with(".RDB") => Self::Block(stem.into()),
            (_, (stem, "JSON")) if stem.starts_with("LOCATION-") || stem.starts_with("LOCATIONNEW-") => {
                Self::Location
            }
            (_, (_, "RULES")) => Self::Rules,
            _ => return None,
        })
    }

    /// A file that the user named may have been renamed, or be another game's with a common ending.
    pub(crate) fn of_named(file: &File) -> Option<Self> {
        let (name, head) = (file.name().to_ascii_uppercase(), file.data.head(4096).ok()?);
        let head =
            greenroom_core::typed_text(&head).unwrap_or_else(|_| String::from_utf8_lossy(&head).into());
        let says = |word: &str| head.trim_start().starts_with(['{', '/']) && head.contains(word);
        let stem = name.split('.').next().unwrap_or_default();
        match Self::of_name(&name) {
            Some(Self::Palette) => [768, 776].contains(&file.data.size()).then_some(Self::Palette),
            Some(Self::Rules) => None,
            Some(kind) => Some(kind),
            None if says("\"MapTableData\"") => Some(Self::Location),
            None if says("\"Rdb\"") || says("\"RdbBlock\"") => Some(Self::Block(format!("{stem}.RDB"))),
            None => Archive::open(&file.data)
                .is_ok_and(|archive| !archive.records.is_empty())
                .then_some(Self::Archive),
        }
    }

    /// Whether a folder that holds such a file has something of Daggerfall's, and not just of any game.
    pub(crate) fn is_telling(&self, name: &str) -> bool {
        name == PALETTE
            || !matches!(self, Self::Palette | Self::Rules | Self::Packed | Self::Texts | Self::Mesh(_))
    }
}
