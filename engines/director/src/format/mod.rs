//! Bytes to plain structs and back. Knows nothing of play.

pub mod lingo;
mod version;

pub use version::{Platform, Version};
