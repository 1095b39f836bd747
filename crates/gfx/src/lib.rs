//! Software graphics that give the same pixels on every platform.

mod damage;
mod geometry;
mod palette;
pub mod png;
mod surface;
pub mod text;

pub use damage::Damage;
pub use geometry::{Point, Rect};
pub use greenroom_core::{Picture, Rgb};
pub use palette::Palette;
pub use surface::Surface;
