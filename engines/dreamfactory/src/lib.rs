//! CyberFlix DreamFactory: version 5 games, and version 4 rooms and stages.

mod assets;
mod draw;
mod engine;
pub mod format;
mod panorama;
pub mod script;
mod title;
pub mod tools;
mod world;

pub use engine::open;
pub use title::detect;

const SCREEN: greenroom_gfx::Rect = greenroom_gfx::Rect::new(0, 0, 640, 480);
