//! n-Space's PlayStation engine: the levels of Rugrats: Search for Reptar, for free roaming.

mod draw;
mod engine;
pub mod fixed;
pub mod format;
mod speaker;
pub mod tools;
pub mod trigonometry;
mod world;

pub use engine::{detect, open};
pub use world::{Cylinder, Effect};
