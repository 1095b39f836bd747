//! Sound in integers, so that it is the same on every platform.
//!
//! Internal to Greenroom: it has no stable API, apart from what `greenroom-player` re-exports.

mod clip;
mod coding;
mod g711;
pub mod ima;
mod mace;
mod mace_steps;
pub mod mp3;
mod ms_adpcm;
mod pcm;
mod voice;
pub mod wav;

pub use clip::Clip;
pub use coding::Coding;
pub use pcm::{decode_file, decode_pcm, decode_wave, file_kind, is_wave_codec};
pub use voice::{Gain, Mix, Voice};
