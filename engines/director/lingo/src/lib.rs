//! Lingo: its values, compiler, decompiler and machine. It reaches a movie only through [`machine::Host`].
//!
//! Internal to Greenroom: it has no stable API.

pub mod compile;
pub mod decompile;
pub mod library;
pub mod listing;
pub mod machine;
mod syntax;
pub mod terms;
pub mod values;

use greenroom_director_format as format;
