//! From a scene to pixels.

mod copy_pixels;
mod field;
mod overlays;
mod painter;
mod patterns;
mod screen;
mod screens;
mod trails;

pub use overlays::overlays;
pub use screen::Screen;
pub(crate) use screens::{Screens, paste};
