//! One case-blind tree of files, whatever holds them.

mod source;
mod tree;

pub use source::{Source, Span};
pub use tree::{File, Game, Tree};
