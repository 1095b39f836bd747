//! Sound in integers, so that it is the same on every platform.
//!
//! Internal to Greenroom: it has no stable API, apart from what `greenroom-player` re-exports.

mod clip;
pub mod ima;
pub mod mp3;
mod pcm;
mod voice;
pub mod wav;

pub use clip::Clip;
pub use pcm::{decode_file, decode_pcm};
pub use voice::{Gain, Mix, Voice};
