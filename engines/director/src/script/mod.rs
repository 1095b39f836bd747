//! Lingo: the compiler, the decompiler and the machine.

pub mod compile;
pub mod decompile;
mod syntax;
