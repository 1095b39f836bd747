//! The console's standard formats.

pub mod adpcm;
pub mod mdec;
pub mod stream;
pub mod tim;
pub mod vab;
mod video_memory;

pub use video_memory::{VideoMemory, rgba, word};
