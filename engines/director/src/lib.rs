//! Macromedia Director: movies, Lingo and the stage.

pub mod assets;
pub mod draw;
pub mod format;
pub mod script;
pub mod tools;
