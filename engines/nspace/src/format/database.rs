//! A level's files, which the game calls a database.

use std::fmt;

use greenroom_core::{Context, Error, Reader, Result};
use greenroom_gfx::Rect;
use serde::{Deserialize, Serialize};

use super::playstation::VideoMemory;
use super::{
    Animations, Disc, DiscDraft, Field, Landmarks, Models, Placement, Release, Rooms, Skeletons, Template,
};

const LEVEL_TEXTURES: Rect = Rect::new(0, 256, 576, 512);
const CHARACTER_TEXTURES: Rect = Rect::new(576, 256, 960, 512);
/// It is in an older format, and the game never enters it.
const ABANDONED_LEVEL: LevelNumber = LevelNumber(8);

/// An index into the executable's file table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileNumber(pub u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LevelNumber(pub u8);

impl LevelNumber {
    /// The house, whose toys lead to the other levels.
    pub const HUB: Self = Self(1);
    pub(crate) const COUNT: u8 = 32;
}

impl fmt::Display for LevelNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "level {}", self.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Templates = 239,
    Models = 242,
    Animations = 274,
    Frames = 306,
    Keys = 338,
    Skeletons = 370,
    Placements = 402,
    Rooms = 434,
    Field = 466,
    CharacterTextures = 498,
    Textures = 499,
}

impl Part {
    pub fn number(self, level: LevelNumber) -> FileNumber {
        let is_shared = matches!(self, Self::Templates | Self::CharacterTextures);
        FileNumber(self as u16 + if is_shared { 0 } else { level.0.into() })
    }

    /// The game reads by number; this is the name that the same file has in the disc's directory.
    pub fn path(self, LevelNumber(level): LevelNumber) -> String {
        let ending = match self {
            Self::Templates => return "DATA/DB00/TEMPLATE.BIN".into(),
            Self::CharacterTextures => return "DATA/DB00/CHARACTR.RAW".into(),
            Self::Rooms => return format!("DATA/DB{level:02}/LEVEL{level:02}.BIN"),
            Self::Field => return format!("DATA/DB{level:02}/LEVEL{level:02}.COL"),
            Self::Models => "MOD.BIN",
            Self::Animations => "ANM.BIN",
            Self::Frames => "FRM.BIN",
            Self::Keys => "ROT.BIN",
            Self::Skeletons => "HIE.BIN",
            Self::Placements => "LP.BIN",
            Self::Textures => "A.RAW",
        };
        format!("DATA/DB{level:02}/DB{level:02}{ending}")
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Database {
    pub rooms: Rooms,
    pub field: Field,
    pub models: Models,
    pub skeletons: Skeletons,
    pub animations: Animations,
    pub templates: Vec<Template>,
    pub placements: Vec<Placement>,
    pub landmarks: Landmarks,
    pub video_memory: VideoMemory,
}

impl Disc {
    /// `None` if the level has no such file.
    pub fn parse<T>(
        &self,
        part: Part,
        level: LevelNumber,
        read: impl FnOnce(Reader<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.part(part, level)?
            .map(|bytes| read(Reader::little(&bytes)).in_file(&part.path(level)))
            .transpose()
    }

    fn require<T>(
        &self,
        part: Part,
        level: LevelNumber,
        read: impl FnOnce(Reader<'_>) -> Result<T>,
    ) -> Result<T> {
        self.parse(part, level, read)?
            .ok_or_else(|| Error::missing(format!("the disc has no {level}: {} is absent", part.path(level))))
    }

    /// Those that can be read.
    pub(crate) fn levels(&self) -> Vec<LevelNumber> {
        let is_present = |&level: &LevelNumber| {
            self.executable.file(Part::Rooms.number(level)).is_ok_and(|entry| entry.is_some())
        };
        (0..LevelNumber::COUNT)
            .map(LevelNumber)
            .filter(is_present)
            .filter(|&level| !self.has_abandoned(level))
            .collect()
    }

    fn has_abandoned(&self, level: LevelNumber) -> bool {
        self.release == Release::RugratsUs && level == ABANDONED_LEVEL
    }
}

impl Database {
    pub fn read(disc: &Disc, level: LevelNumber) -> Result<Self> {
        if level.0 >= LevelNumber::COUNT {
            return Err(Error::missing(format!("the disc has no {level}")));
        }
        if disc.has_abandoned(level) {
            return Err(Error::unsupported(format!(
                "{level} is left over in an older format, which the game does not load either"
            )));
        }
        let rooms = disc.require(Part::Rooms, level, Rooms::read)?;
        let mut video_memory = VideoMemory::default();
        for (part, area) in [(Part::Textures, LEVEL_TEXTURES), (Part::CharacterTextures, CHARACTER_TEXTURES)]
        {
            video_memory.load(area, &disc.part(part, level)?.unwrap_or_default());
        }
        let animations = match (disc.part(Part::Frames, level)?, disc.part(Part::Keys, level)?) {
            (Some(frames), Some(keys)) => disc.parse(Part::Animations, level, |index| {
                Animations::read(index, Reader::little(&frames), Reader::little(&keys))
            })?,
            _ => None,
        };
        let (placements, landmarks) = disc.require(Part::Placements, level, Placement::read_all)?;
        Ok(Self {
            rooms,
            field: disc.require(Part::Field, level, Field::read)?,
            models: disc.require(Part::Models, level, Models::read)?,
            skeletons: disc.parse(Part::Skeletons, level, Skeletons::read)?.unwrap_or_default(),
            animations: animations.unwrap_or_default(),
            templates: disc.require(Part::Templates, level, Template::read_all)?,
            placements,
            landmarks,
            video_memory,
        })
    }

    /// The templates and the characters' textures are shared, and the first level written gives them.
    pub fn write(&self, draft: &mut DiscDraft, level: LevelNumber) -> Result<()> {
        let [animations, frames, keys] = self.animations.write()?;
        let parts = [
            (Part::Templates, Template::write_all(&self.templates)),
            (Part::CharacterTextures, self.video_memory.store(CHARACTER_TEXTURES)),
            (Part::Textures, self.video_memory.store(LEVEL_TEXTURES)),
            (Part::Rooms, self.rooms.write()?),
            (Part::Field, self.field.write()?),
            (Part::Models, self.models.write()?),
            (Part::Skeletons, self.skeletons.write()),
            (Part::Animations, animations),
            (Part::Frames, frames),
            (Part::Keys, keys),
            (Part::Placements, Placement::write_all(&self.placements, &self.landmarks)),
        ];
        parts
            .iter()
            .try_for_each(|(part, bytes)| draft.add(Some(part.number(level)), &part.path(level), bytes))
    }
}
