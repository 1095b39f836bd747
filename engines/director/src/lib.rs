//! Macromedia Director: movies, Lingo and the stage.

pub mod assets;
pub mod draw;
mod engine;
pub mod format;
pub mod script;
mod title;
pub mod tools;
mod world;

pub use engine::open;
pub use title::detect;
