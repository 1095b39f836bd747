//! From a scene to pixels.

mod colours;
mod copy_pixels;
mod field;
mod ink;
mod overlays;
mod painter;
mod patterns;
mod screen;
mod screens;
mod trails;
mod transition;
mod zoom_box;

pub use overlays::overlays;
pub use screen::Screen;
pub(crate) use screens::{Screens, paste};
