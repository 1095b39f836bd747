//! Daggerfall's dungeons, from the game's own files or Daggerfall Unity's JSON.
//!
//! The supported API is `greenroom-player`; what is hidden here is public only for the demo, tests and benchmarks.

#[doc(hidden)]
pub mod assets;
mod draw;
mod engine;
#[doc(hidden)]
pub mod format;
mod saved;
mod title;
pub mod tools;
#[doc(hidden)]
pub mod world;

pub use engine::open;
pub use title::detect;
