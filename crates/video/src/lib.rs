//! QuickTime and AVI films. A film in any codec opens and has its duration; those in `codecs` are decoded.
//!
//! Internal to Greenroom: it has no stable API, apart from what `greenroom-player` re-exports.

mod avi;
mod codecs;
pub mod colours;
mod decoder;
mod description;
mod film;
mod quicktime;
mod sound;
mod time;

pub use decoder::{Decoder, decode_dib, decode_still};
pub use film::{Film, Format, Track, TrackKind};
pub use time::Time;
