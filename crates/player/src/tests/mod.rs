//! The player is tried against a tiny engine, which only a unit test can put in its table.

mod input_files;
mod keeping;
mod killing;
mod playing;
mod sessions;
pub(crate) mod toy;
