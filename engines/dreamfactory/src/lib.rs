//! CyberFlix DreamFactory: version 5 games, and version 4 rooms and stages.
//!
//! The supported API is `greenroom-player`; what is hidden here is public only for the demo, tests and benchmarks.

mod assets;
mod draw;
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

const SCREEN: greenroom_gfx::Rect = greenroom_gfx::Rect::new(0, 0, 640, 480);
