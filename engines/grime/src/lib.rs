//! LucasArts GrimE: Escape from Monkey Island's sets, actors and Lua, and the tools to mod them.

mod assets;
mod draw;
mod engine;
pub mod format;
mod functions;
mod install;
pub mod script;
pub mod tools;
mod world;

pub use engine::open;
pub use install::detect;
pub use world::rotation;
