//! Sound in integers, so that it is the same on every platform.

mod clip;
mod voice;
pub mod wav;

pub use clip::Clip;
pub use voice::{Gain, Mix, Voice};
