//! The script language: text to tokens and back, tokens to instructions, and values.

mod code;
mod parser;
mod source;
mod value;
mod words;

pub(crate) use code::{Handler, Instruction, Program, Scope};
pub use source::{compile, decompile, tokenise};
pub(crate) use value::Value;
pub use words::Word;
