//! `info`, `extract` and `check`, and a builder of movies.

mod builder;
mod check;
mod extract;
mod films;
mod info;
mod listing;
mod movies;

pub use builder::MovieBuilder;
pub use check::check;
pub use extract::extract;
pub use info::info;
pub use movies::recognises;
