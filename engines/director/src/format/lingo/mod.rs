//! Compiled Lingo.

mod bytecode;
mod context;
mod extended;
mod name;
mod names;
pub(crate) mod numbered;
mod opcodes;
mod read;
pub mod write;

pub(crate) use bytecode::{Handler, Placement, VariableKind};
pub use bytecode::{Op, Script};
pub(crate) use context::ScriptContext;
pub(crate) use name::Name;
pub(crate) use names::NameTable;
pub(crate) use numbered::ChunkKind;
