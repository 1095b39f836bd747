//! From a scene to pixels.

mod scene;

pub use scene::{Depth, Field, Look, Scene, Sprite};
