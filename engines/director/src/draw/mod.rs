//! From a scene to pixels.

pub mod canvas;
mod colours;
mod field;
mod hit;
mod ink;
mod layout;
mod mapping;
mod overlays;
mod painter;
mod patterns;
mod rendering;
mod scene;
mod screen;
mod shape;
mod trails;
mod transition;
mod typeface;
mod zoom_box;

pub use layout::{Layout, Line};
pub use mapping::Quad;
pub use overlays::overlays;
pub use scene::{Depth, Field, Look, Scene, Sprite};
pub use screen::Screen;
