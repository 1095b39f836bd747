//! Compiled Lingo.

mod bytecode;
mod context;
mod extended;
mod name;
mod names;
pub mod numbered;
mod opcodes;
mod read;
pub mod write;

pub use bytecode::{Handler, Placement, VariableKind};
pub use bytecode::{Op, Script};
pub use context::ScriptContext;
pub use name::{Name, NameMap};
pub use names::NameTable;
pub use numbered::ChunkKind;
