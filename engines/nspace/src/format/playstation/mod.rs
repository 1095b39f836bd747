//! The console's standard formats.

pub(crate) mod adpcm;
pub(crate) mod mdec;
pub mod sep;
pub(crate) mod stream;
pub mod tim;
pub mod vab;
mod video_memory;

pub(crate) use video_memory::rgba;
pub use video_memory::{VideoMemory, word};
