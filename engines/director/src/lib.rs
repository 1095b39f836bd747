//! Macromedia Director: movies, Lingo and the stage.
//!
//! The supported API is `greenroom-player`; what is hidden here is public only for the demo, tests and benchmarks.

#[doc(hidden)]
pub mod assets;
#[doc(hidden)]
pub mod draw;
mod engine;
#[doc(hidden)]
pub mod format;
#[doc(hidden)]
pub mod script;
mod title;
pub mod tools;
mod world;

pub use engine::open;
pub use title::detect;
