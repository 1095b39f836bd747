//! A SWF file as plain structs. The `swf` crate reads each tag.

pub mod code;
pub mod effect;
pub mod font;
pub mod picture;
mod read;
pub mod shape;
pub mod sound;
mod text;
pub mod timeline;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use greenroom_core::{Error, Picture, Result, locked};
use serde::{Deserialize, Serialize};

use self::code::{Extent, Instruction, Run, Runs};
pub use self::text::{Text, code_unit, decoded, from_code_unit, inward, outward};
use self::timeline::Timeline;
use crate::limits;
use crate::units::{Bounds, Rgba};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct CharacterId(pub u16);

#[derive(Debug)]
pub enum Character {
    Shape(Arc<shape::Shape>),
    Morph(shape::Morph),
    Text(font::StaticText),
    Field(font::FieldRecord),
    Font(font::Font),
    Sprite(Arc<Timeline>),
    Button(timeline::Button),
    /// Its whole tag, which is decoded when it is needed.
    Picture(Extent),
    Sound(sound::Sound),
    Video(Bounds),
    Import {
        url: Text,
        name: Text,
    },
}

impl Character {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Shape(_) => "shape",
            Self::Morph(_) => "morph",
            Self::Text(_) => "text",
            Self::Field(_) => "field",
            Self::Font(_) => "font",
            Self::Sprite(_) => "sprite",
            Self::Button(_) => "button",
            Self::Picture(_) => "picture",
            Self::Sound(_) => "sound",
            Self::Video(_) => "video",
            Self::Import { .. } => "import",
        }
    }
}

#[derive(Debug, Default)]
pub struct Movie {
    pub version: u8,
    pub stage: Bounds,
    /// Frames in 256 seconds.
    pub rate: u16,
    pub background: Option<Rgba>,
    pub timeline: Arc<Timeline>,
    pub characters: BTreeMap<CharacterId, Character>,
    pub exports: Vec<(Text, CharacterId)>,
    pub most_calls: Option<u16>,
    /// The size of the file, and what its header gives as the size when it is unpacked.
    pub sizes: [u32; 2],
    /// Tags that could not be read. The rest plays.
    pub damage: Vec<Error>,
    pub has_action_script_3: bool,
    /// The file, unpacked.
    pub(crate) bytes: Vec<u8>,
    jpeg_tables: Extent,
    runs: Mutex<Runs>,
}

/// Whether a file begins as a SWF does.
pub fn recognises(head: &[u8]) -> bool {
    matches!(head, [b'F' | b'C' | b'Z', b'W', b'S', 1..=60, ..])
}

/// As much as can be unpacked, up to `most` bytes.
fn inflate(packed: &[u8], most: usize) -> Vec<u8> {
    let most = most.min(packed.len().saturating_mul(limits::INFLATION)).min(limits::FILE_BYTES);
    miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(packed, most).unwrap_or_else(|error| error.output)
}

impl Movie {
    pub fn frames_a_second(&self) -> f64 {
        f64::from(self.rate) / 256.0
    }

    /// In whole pixels.
    pub fn size(&self) -> [i32; 2] {
        [self.stage.width(), self.stage.height()].map(|side| (side / 20).clamp(1, limits::STAGE_SIDE))
    }

    pub fn exported(&self, name: &str) -> Option<CharacterId> {
        self.exports.iter().rfind(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, id)| id)
    }

    pub fn export_name(&self, id: CharacterId) -> Option<&Text> {
        self.exports.iter().find(|(_, known)| *known == id).map(|(name, _)| name)
    }

    /// Its colours are multiplied by its alpha.
    pub fn picture(&self, tag: Extent) -> Result<Picture> {
        let tables = self.jpeg_tables.bytes(&self.bytes);
        read::tag(tag.bytes(&self.bytes), self.version)
            .and_then(|read| picture::decode(&read, tables))
            .map_err(|error| error.at(tag.0.into()))
    }

    /// The actions from the start of `code` on, and where among them the first is.
    pub(crate) fn run(&self, code: Extent) -> (Run, usize) {
        locked(&self.runs).find(&self.bytes, code, self.version)
    }

    pub(crate) fn instruction(&self, at: u32) -> Instruction {
        code::instruction(&self.bytes, at, self.version)
    }
}
