//! `info`, `extract` and `check`, and the tools for modding.

mod convert;
mod inspect;
mod kind;
mod modding;

pub use inspect::{check, extract, info, recognises};
pub use modding::{compile, decompile, diff, pack, patch, run_lua, set_text, show_patch};

pub use crate::functions::table as function_table;
