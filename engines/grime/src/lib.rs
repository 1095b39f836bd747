//! LucasArts GrimE: Escape from Monkey Island's sets, actors and Lua, and the tools to mod them.
//!
//! The supported API is `greenroom-player`; what is hidden here is public only for the demo, tests and benchmarks.

mod assets;
mod draw;
mod engine;
#[doc(hidden)]
pub mod format;
mod saved;
#[doc(hidden)]
pub mod script;
mod title;
pub mod tools;
mod world;

pub use engine::open;
pub use title::{detect, former_fingerprints};
#[doc(hidden)]
pub use world::rotation;
