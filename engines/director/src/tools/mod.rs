//! `info`, `extract` and `check`, and a builder of movies.

mod builder;
mod check;
mod contents;
mod extract;
mod info;
mod listing;
mod needs;

#[doc(hidden)]
pub use builder::MovieBuilder;
pub use check::check;
pub use contents::recognises;
pub use extract::extract;
pub use info::info;
