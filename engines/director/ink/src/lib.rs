//! Director's loops over pixels: inks, colour matching and transitions.
//!
//! They are a crate so that the browser's build can optimise them for speed, and the rest of Director for size.

pub mod blit;
pub mod brush;
pub mod colours;
pub mod transition;
pub mod zoom_box;
