//! Bytes to plain structs and back. Knows nothing of play.

mod bitmap;
mod cast;
mod config;
mod container;
mod frame;
pub mod lingo;
mod movie;
mod palette;
mod palette_colours;
pub mod pict;
mod projector;
mod quickdraw;
mod score;
mod sound;
mod text;
mod version;
pub mod write;

pub use bitmap::Pixels;
pub use cast::{
    Alignment, BitmapInfo, BoxType, ButtonKind, FieldInfo, FilmLoopInfo, Link, Member, MemberKind, MemberRef,
    ScriptType, Shape, ShapeKind, VideoInfo,
};
pub use config::Config;
pub use container::{Chunk, ChunkEntry, ChunkId, Container, Tag};
pub use frame::{
    Cell, CellType, Frame, Ink, PaletteChange, PaletteEffect, Tempo, Transition, TransitionKind,
};
pub use movie::Movie;
pub use palette::{BuiltInPalette, PaletteRef};
pub use projector::Projector;
pub use score::{Label, Score};
pub use text::{Face, FontMap, StyleRun, StyledText, TextStyle};
pub use version::{Platform, Version};
