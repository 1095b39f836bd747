//! GrimE's files as plain structs, each writer beside its reader.

pub mod animation;
pub mod archive;
pub mod chunk;
pub mod costume;
pub mod diff;
mod fields;
pub mod font;
pub(crate) mod gzip;
pub mod lip;
pub mod mesh;
pub mod music_map;
pub mod opcodes;
pub mod patch;
pub mod set;
pub mod set_text;
pub mod skeleton;
pub mod sound;
pub mod sprite;
pub mod text_table;
pub mod texture;
pub mod tile;
mod vima;

pub(crate) use fields::{decode_text, encode_text};

/// Red, green, blue and alpha.
pub type Rgba = [u8; 4];

/// How the engine compares file names: in lower case, with `/` between folders.
pub(crate) fn fold_name(name: &str) -> String {
    name.to_ascii_lowercase().replace('\\', "/")
}
