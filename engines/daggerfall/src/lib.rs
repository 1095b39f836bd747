//! Daggerfall's dungeons, from the game's own files or Daggerfall Unity's JSON. See `docs/daggerfall.md`.
//!
//! The supported API is `greenroom-player`. These modules are public for the demo and the tests.

#[doc(hidden)]
pub mod assets;
mod controls;
mod draw;
mod engine;
#[doc(hidden)]
pub mod format;
mod speaker;
pub mod tools;
#[doc(hidden)]
pub mod world;

pub use engine::{detect, open};
