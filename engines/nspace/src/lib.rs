//! n-Space's PlayStation engine: the levels of Rugrats: Search for Reptar, for free roaming.
//!
//! The supported API is `greenroom-player`; what is hidden here is public only for the demo, tests and benchmarks.

mod assets;
mod draw;
mod engine;
#[doc(hidden)]
pub mod format;
mod saved;
mod title;
pub mod tools;
mod world;

pub use engine::open;
pub use title::detect;
#[doc(hidden)]
pub use world::{Cylinder, Effect};
