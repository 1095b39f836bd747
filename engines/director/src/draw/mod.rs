//! From a scene to pixels.

mod colours;
mod field;
mod hit;
mod ink;
mod layout;
mod painter;
mod patterns;
mod scene;
mod screen;
mod shape;
mod transition;
mod zoom_box;

pub use layout::{Layout, Line};
pub use scene::{Depth, Field, Look, Scene, Sprite};
pub use screen::Screen;
