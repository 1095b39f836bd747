//! `info`, `extract` and `check`, and the tools for modding.

mod check;
mod contents;
mod convert;
mod extract;
mod info;
mod kind;
mod modding;

pub use check::check;
pub use contents::recognises;
pub use extract::extract;
pub use info::info;
pub use modding::{compile, decompile, diff, pack, patch, run_lua, set_text, show_patch};

pub use crate::world::bindings::table as function_table;
