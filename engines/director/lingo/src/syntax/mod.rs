//! Lingo as text and as a tree. The compiler reads into the tree, and the decompiler prints from it.

mod expressions;
mod lexer;
mod parser;
mod printer;
mod statements;
mod tree;
mod words;

pub(super) use parser::Parser;
pub(super) use printer::print;
pub(super) use tree::*;
pub(super) use words::{is_function, old_cast_number};
