//! Lua 3.1-alpha with 32-bit floats, as GrimE has it.

mod compile;
mod decompile;
mod heap;
mod lexer;
mod library;
mod machine;
mod native;
mod rebase;
mod tags;
mod tasks;
mod value;

pub use compile::{Lines, compile};
pub use decompile::decompile;
pub(crate) use library::{FILE as LIBRARY_FILE, is_standard};
pub(crate) use machine::Machine;
pub(crate) use native::{Call, Host, Outcome, Reply, Results};
pub use rebase::rebase;
pub(crate) use value::{Value, readable};
