//! Embedded fonts.

use greenroom_core::tools::Job;
use greenroom_core::{Context, Result};
use greenroom_files::Tree;

use super::foreign;
use crate::format::{Member, MemberKind, MemberRef, Movie};
use crate::members::{Kind, Media, Role};

pub struct Font;

impl Kind for Font {
    fn heading(&self) -> &'static str {
        "Fonts"
    }

    fn role(&self, _: &MemberKind) -> Role {
        Role::Font
    }

    fn decode(&self, movie: &Movie, slot: MemberRef, _: &Member) -> Result<Media> {
        foreign::own_file(movie, slot, "pfr")
    }

    fn check(&self, movie: &Movie, slot: MemberRef, _: &Member, _: &Tree, _: &mut Job) -> Result<()> {
        let font = movie.font(slot)?;
        font.codes().try_for_each(|code| {
            font.outline(code, 12.0).map(drop).within(|| format!("{slot}, character {code}"))
        })
    }
}
