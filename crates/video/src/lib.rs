//! QuickTime and AVI films. A film in any codec opens and has its duration; Cinepak is decoded.
//!
//! Internal to Greenroom: it has no stable API, apart from what `greenroom-player` re-exports.

mod avi;
mod cinepak;
mod decoder;
mod film;
mod quicktime;
mod sound;
mod time;

pub use decoder::Decoder;
pub use film::{Film, Format, Track, TrackKind};
pub use time::Time;
