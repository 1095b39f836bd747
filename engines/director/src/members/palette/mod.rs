//! Palettes.

use greenroom_core::Result;

use crate::format::{Member, MemberRef, Movie};
use crate::members::{Kind, Media};

pub struct Palette;

impl Kind for Palette {
    fn heading(&self) -> &'static str {
        "Palettes"
    }

    fn decode(&self, movie: &Movie, slot: MemberRef, _: &Member) -> Result<Media> {
        Ok(Media::Palette(movie.palette(slot)?.into()))
    }
}
