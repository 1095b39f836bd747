//! PICTs that were imported as they are.

use std::sync::LazyLock;

use greenroom_core::Result;
use greenroom_gfx::Rect;

use super::bitmap;
use crate::assets::Image;
use crate::format::{Cell, Member, MemberRef, Movie};
use crate::lingo::terms::Table;
use crate::members::{Kind, Media, MemberTerms};
use crate::scene::Look;
use crate::world::Playback;
use crate::world::staging::centred;

pub struct Picture;

impl Kind for Picture {
    fn heading(&self) -> &'static str {
        "Pictures"
    }

    fn terms(&self) -> &'static MemberTerms {
        static TERMS: LazyLock<MemberTerms> = LazyLock::new(|| Table::of(&[bitmap::link_terms]));
        &TERMS
    }

    fn decode(&self, movie: &Movie, slot: MemberRef, _: &Member) -> Result<Media> {
        Ok(Media::Picture { pixels: movie.pixels(slot)?, palette: movie.config.palette, uses_alpha: false })
    }

    fn appearance(
        &self,
        playback: &mut Playback,
        slot: MemberRef,
        cell: &Cell,
    ) -> Option<(Rect, Option<Look>)> {
        Some((centred(cell, self.bounds(playback, slot)), bitmap::look(playback, slot, cell, None)))
    }

    fn image(&self, playback: &mut Playback, slot: MemberRef) -> Option<Image> {
        playback.world.movie.cast.media(slot).map(Image::Asset)
    }
}
