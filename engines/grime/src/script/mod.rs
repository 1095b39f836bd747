//! Lua 3.1-alpha with 32-bit floats, as GrimE has it.

mod compiler;
mod decompiler;
mod heap;
mod lexer;
mod library;
mod machine;
mod native;
mod rebase;
mod tags;
mod tasks;
mod value;

pub use compiler::{Lines, compile};
pub use decompiler::decompile;
pub(crate) use library::{FILE as LIBRARY_FILE, is_standard};
pub(crate) use machine::Machine;
pub(crate) use native::{Call, Host, Outcome, Reply, Results};
pub use rebase::rebase;
pub(crate) use value::{Value, readable};
