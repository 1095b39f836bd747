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
    Alignment, BoxType, ButtonKind, FieldInfo, Link, Member, MemberKind, MemberRef, ScriptType, Shape,
    ShapeKind,
};
pub(crate) use cast::{BitmapInfo, FilmLoopInfo, TextInfo};
pub use colour::Colour;
pub use config::Config;
pub use container::Container;
pub(crate) use container::{ChunkEntry, ChunkId, Tag};
pub(crate) use font::EmbeddedFont;
pub use frame::{
    Cell, CellType, Frame, Ink, PaletteChange, PaletteEffect, Tempo, Transition, TransitionKind,
};
pub(crate) use library::Library;
pub use movie::Movie;
pub use palette::{BuiltInPalette, PaletteRef};
pub use projector::Projector;
pub use score::Score;
pub(crate) use score::{Behaviour, Label, SpanId};
pub(crate) use sound::{CuePoint, decode_sound_file};
pub use text::{Face, StyledText, TextStyle};
pub(crate) use text::{FontMap, Paragraph, StyleRun};
pub(crate) use vector_shape::{Fill, Hundredths, VectorShape, Vertex};
pub use version::{Platform, Version};
pub(crate) use video::Pace;
pub use video::VideoInfo;
