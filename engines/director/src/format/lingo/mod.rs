//! Compiled Lingo.

mod bytecode;
mod name;

pub use bytecode::{Handler, Op, Placement, Script, VariableKind};
pub use name::Name;
