//! Macromedia Director: movies, Lingo and the stage.
//!
//! The supported API is `greenroom-player`; what is hidden here is public only for the demo, tests and benchmarks.

#[doc(hidden)]
pub mod assets;
mod belongings;
#[doc(hidden)]
pub mod draw;
mod engine;
mod fingerprint;
#[doc(hidden)]
pub mod format;
mod holdings;
mod mentions;
#[doc(hidden)]
pub mod script;
mod title;
pub mod tools;
mod world;

pub use engine::open;
pub use fingerprint::{beginnings, detect, former_fingerprints};
