//! The picture codecs. Each is one file, and one line in [`maker`].

mod animation;
mod apple_video;
mod blocks;
mod canvas;
mod cinepak;
mod graphics;
mod indeo;
mod jpeg;
mod microsoft_rle;
mod raw;
mod sorenson;
mod stills;
mod video_1;

pub use canvas::Canvas;
use greenroom_core::{Error, Reader, Result};
use greenroom_gfx::Palette;

use crate::description::Coding;
use crate::film::codec_name;

/// What a frame turned out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Frame {
    /// It owes nothing to those before it.
    Whole,
    Change,
}

impl Frame {
    fn whole_if(is_whole: bool) -> Self {
        if is_whole { Self::Whole } else { Self::Change }
    }
}

pub trait Codec: Send + Sync {
    /// `frame` is not empty. What comes before an error stays drawn.
    fn decode(&mut self, frame: Reader<'_>, palette: &Palette) -> Result<Frame>;

    /// At least as large as the film.
    fn canvas(&self) -> Canvas<'_>;
}

type Maker = fn(Coding) -> Result<Box<dyn Codec>>;

fn maker(coding: Coding) -> Option<Maker> {
    Some(match (&coding.code, coding.depth) {
        (b"cvid", _) => cinepak::new,
        (b"rle ", 1 | 2 | 4 | 8 | 16 | 24 | 32) => animation::new,
        (b"rpza" | b"azpr", _) => apple_video::new,
        (b"smc ", _) => graphics::new,
        (b"mrle" | b"wrle", 4 | 8) => microsoft_rle::new,
        (b"msvc" | b"cram" | b"wham", _) => video_1::new,
        (b"iv31" | b"iv32", _) => indeo::new,
        (b"svq1" | b"svqi", _) => sorenson::new,
        (b"jpeg" | b"mjpa" | b"mjpg" | b"dmb1" | b"png " | b"mpng" | b"gif ", _) => stills::new,
        (b"raw " | b"dib " | b"rgb " | b"wraw", 1 | 2 | 4 | 8 | 16 | 24 | 32) => raw::new,
        _ => return None,
    })
}

pub fn is_built(coding: Coding) -> bool {
    maker(coding).is_some()
}

pub fn new(coding: Coding) -> Result<Box<dyn Codec>> {
    maker(coding).ok_or_else(|| Error::unsupported(format!("codec {}", codec_name(&coding.code))))?(coding)
}
