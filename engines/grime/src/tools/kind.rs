//! What a file is: by its first bytes where it has a signature, and otherwise by its name.

use crate::format::{chunk, fold_name, patch, set_text, sound};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Patch,
    TextPatch,
    Bytecode,
    Source,
    Set,
    Background,
    Costume,
    Mesh,
    Skeleton,
    Animation,
    Sprite,
    Texture,
    Surface,
    TextTable,
    Font,
    Lips,
    MusicMap,
    Sound,
    Film,
    Other,
}

/// How much of a file [`Kind::of`] looks at.
pub const HEAD_BYTES: u64 = 2048;

impl Kind {
    pub fn of(name: &str, head: &[u8]) -> Self {
        let name = fold_name(name);
        match name.rsplit_once('.').map_or("", |parts| parts.1) {
            _ if head.starts_with(b"PATR") => Self::Patch,
            _ if chunk::recognises(head) => Self::Bytecode,
            _ if set_text::recognises(head) => Self::Set,
            "patchr" if patch::is_text_patch(head) => Self::TextPatch,
            "patchr" => Self::Patch,
            "lua" => Self::Source,
            "setb" => Self::Set,
            "til" => Self::Background,
            "cosb" => Self::Costume,
            "meshb" => Self::Mesh,
            "sklb" => Self::Skeleton,
            "animb" => Self::Animation,
            "sprb" => Self::Sprite,
            "tga" => Self::Texture,
            "sur" => Self::Surface,
            "tab" => Self::TextTable,
            "laf" => Self::Font,
            "lip" => Self::Lips,
            "imt" => Self::MusicMap,
            "aif" | "wvc" | "imc" | "imu" | "wav" | "mp3" => Self::Sound,
            _ if [b"BIK".as_slice(), b"SMUSH", b"SANM", b"ANIM"]
                .iter()
                .any(|magic| head.starts_with(magic)) =>
            {
                Self::Film
            }
            "m4b" | "lab" if sound::recognises(head) => Self::Sound,
            _ => Self::Other,
        }
    }

    /// Whether such a file, met alone, can only be GrimE's.
    pub fn is_own(self, head: &[u8]) -> bool {
        match self {
            Self::Source | Self::Texture | Self::Surface | Self::MusicMap | Self::Film | Self::Other => false,
            Self::TextTable => head.starts_with(b"RCNE") || head.starts_with(b"DOEL"),
            Self::Sound => head.starts_with(b"MCMP") || head.starts_with(b"iMUS"),
            _ => true,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Patch => "patch",
            Self::TextPatch => "old text patch",
            Self::Bytecode => "compiled Lua",
            Self::Source => "Lua source",
            Self::Set => "set",
            Self::Background => "background",
            Self::Costume => "costume",
            Self::Mesh => "mesh",
            Self::Skeleton => "skeleton",
            Self::Animation => "animation",
            Self::Sprite => "sprite",
            Self::Texture => "texture",
            Self::Surface => "surface",
            Self::TextTable => "text table",
            Self::Font => "font",
            Self::Lips => "lip sync",
            Self::MusicMap => "music map",
            Self::Sound => "sound",
            Self::Film => "film",
            Self::Other => "other",
        }
    }
}
