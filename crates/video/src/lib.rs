//! QuickTime and AVI films. A film in any codec opens and has its duration; Cinepak is decoded.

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
