//! The demo's pictures, painted in full colour and then dithered into its palette.

pub mod canvas;
pub mod palette;
pub mod pieces;
pub mod scenes;
