//! Sound in integers, so that it is the same on every platform.

mod clip;
mod pcm;
mod voice;
pub mod wav;

pub use clip::Clip;
pub use pcm::decode_file;
pub use voice::{Gain, Mix, Voice};
