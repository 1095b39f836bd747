//! Lingo: the compiler, the decompiler and the machine.

pub mod compile;
pub mod decompile;
pub(crate) mod library;
pub(crate) mod machine;
mod syntax;
pub(crate) mod values;
