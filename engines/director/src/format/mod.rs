//! Bytes to plain structs and back. Knows nothing of play.

mod afterburner;
mod bitmap;
mod cast;
mod colour;
mod config;
mod container;
mod font;
mod frame;
mod library;
pub mod lingo;
mod markup;
mod member_record;
mod movie;
mod old_movie;
mod palette;
mod palette_colours;
pub mod pict;
mod projector;
mod quickdraw;
mod rich_text;
mod score;
mod sound;
mod text;
mod vector_shape;
mod version;
mod video;
pub mod write;

pub use bitmap::Pixels;
pub use cast::{
    Alignment, BitmapInfo, BoxType, ButtonKind, FieldInfo, FilmLoopInfo, Link, Member, MemberKind, MemberRef,
    ScriptType, Shape, ShapeKind, TextInfo,
};
pub use colour::Colour;
pub use config::Config;
pub use container::{Chunk, ChunkEntry, ChunkId, Container, Tag};
pub use font::EmbeddedFont;
pub use frame::{
    Cell, CellType, Frame, Ink, PaletteChange, PaletteEffect, Tempo, Transition, TransitionKind,
};
pub use library::Library;
pub use movie::Movie;
pub use palette::{BuiltInPalette, PaletteRef};
pub use projector::Projector;
pub use score::{Behaviour, Label, Score, SpanId};
pub use sound::{CuePoint, decode_sound_file};
pub use text::{Face, FontMap, Paragraph, StyleRun, StyledText, TextStyle};
pub use vector_shape::{Fill, Hundredths, VectorShape, Vertex};
pub use version::{Platform, Version};
pub use video::{Pace, VideoInfo};
