//! One case-blind tree of files, whatever holds them.

mod disk;
mod game;
mod mac;
mod resource_fork;
mod source;
mod tree;
mod zip;

pub use game::Game;
pub use resource_fork::{Resource, ResourceFork};
pub use source::{Source, Span};
pub use tree::{File, Tree};
