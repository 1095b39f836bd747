//! Movies that play in a sprite of another, a frame for each of that movie's frames.

use std::sync::LazyLock;

use greenroom_core::{Error, Result, limits};
use greenroom_gfx::{Point, Rect};

use super::{Kind, MemberTerms, Placing, film_loop, record_rows};
use crate::assets::AssetId;
use crate::format::lingo::Name;
use crate::format::{Cell, FilmLoopInfo, Link, Member, MemberKind, MemberRef};
use crate::lingo::terms::Table;
use crate::lingo::values::{CoreObject, ExternalId, Text};
use crate::scene::{Framing, Look, Sprite};
use crate::terms::SpriteTerms;
use crate::world::Playback;
use crate::world::cast::Edit;
use crate::world::channels::SpriteId;
use crate::world::externals::External;
use crate::world::movies::{Hosting, Movie};
use crate::world::paths::absent_module;
use crate::world::staging::centred;

pub struct LinkedMovie;

fn terms(table: &mut MemberTerms) {
    table.row("fileName|url").set(|playback, slot, file: Text| playback.set_link(slot, &file));
    record_rows!(table, MemberKind::Movie(info) => { "scriptsEnabled": bool = info.runs_scripts });
}

fn sprite_terms(table: &mut SpriteTerms) {
    table.row("movie").get(|playback, sprite| sprite.movie(playback).map(CoreObject::Movie));
}

fn open(playback: &mut Playback, link: &Link, host: Hosting) -> Result<ExternalId> {
    let name = playback.world.platform().decode(&link.file);
    let path = playback.find_linked(link).or_else(|| playback.paths().movie(&name));
    let path = path.ok_or_else(|| absent_module("linked movie", &name))?;
    let is_ours = |movie: &&Movie| {
        movie.host.is_some_and(|own| own.is_same_sprite(host)) && **movie.cast.path() == *path
    };
    if let Some(movie) = playback.world.movie.all().find(is_ours) {
        return Ok(movie.window);
    }
    let window =
        playback.world.externals.add(External::LinkedMovie).map_err(|fault| Error::too_large(fault.0))?;
    playback.load_window(window, &path).inspect_err(|_| playback.world.externals.remove(window))?;
    // The movie that the sprite showed before.
    for movie in playback.world.movie.all_mut() {
        movie
            .host
            .iter_mut()
            .filter(|own| own.is_same_sprite(host))
            .for_each(|own| own.member = MemberRef::new(0));
    }
    playback.in_window(window, |playback| playback.world.movie.host = Some(host));
    Ok(window)
}

impl Kind for LinkedMovie {
    fn heading(&self) -> &'static str {
        "Linked movies"
    }

    fn terms(&self) -> &'static MemberTerms {
        static TERMS: LazyLock<MemberTerms> = LazyLock::new(|| Table::of(&[terms, film_loop::terms]));
        &TERMS
    }

    fn sprite_terms(&self) -> &'static SpriteTerms {
        static TERMS: LazyLock<SpriteTerms> = LazyLock::new(|| Table::of(&[sprite_terms]));
        &TERMS
    }

    fn blank(&self, type_name: &Name, media: &AssetId) -> Option<Edit> {
        let info = FilmLoopInfo {
            rect: Rect::default(),
            looped: true,
            sound: true,
            crop: false,
            centre: false,
            runs_scripts: true,
        };
        (type_name.folded() == "movie").then(|| Edit::blank(MemberKind::Movie(info), media))
    }

    fn details(&self, stored: &MemberKind) -> serde_json::Value {
        film_loop::FilmLoop.details(stored)
    }

    /// One that a script has made has no size but its file's.
    fn bounds(&self, playback: &mut Playback, slot: MemberRef) -> Rect {
        let Some(member) = playback.world.movie.cast.member(slot) else { return Rect::default() };
        let (stored, link) = (member.kind.rect().filter(|rect| !rect.is_empty()), member.link.clone());
        let of_file = || {
            let path = playback.find_linked(&link?)?;
            Some(playback.assets.movie(&path).ok()?.config.stage)
        };
        stored.or_else(of_file).unwrap_or_default()
    }

    fn appearance(
        &self,
        playback: &mut Playback,
        slot: MemberRef,
        cell: &Cell,
    ) -> Option<(Rect, Option<Look>)> {
        Some((centred(cell, self.bounds(playback, slot)), None))
    }

    fn movie(&self, playback: &mut Playback, slot: MemberRef, sprite: SpriteId) -> Option<ExternalId> {
        let Member { kind: MemberKind::Movie(info), link: Some(link), .. } =
            playback.world.movie.cast.member(slot)?.clone()
        else {
            return None;
        };
        let host = Hosting { window: playback.world.movie.window, sprite, member: slot, info, age: 0 };
        let window = open(playback, &link, host).map_err(|error| playback.output.report(error)).ok()?;
        playback.in_window(window, |playback| {
            playback.world.movie.host.iter_mut().for_each(|host| host.info = info)
        });
        Some(window)
    }

    fn add_parts(
        &self,
        playback: &mut Playback,
        slot: MemberRef,
        placing: Placing,
        sprites: &mut Vec<Sprite>,
    ) {
        let window = (placing.depth == 0).then(|| self.movie(playback, slot, placing.sprite)).flatten();
        let Some((window, &Sprite { rect, channel, layer, .. })) = window.zip(sprites.last()) else { return };
        let corner = playback.world.movie.rect.top_left();
        playback.in_window(window, |playback| {
            let Some(info) = playback.world.movie.host.as_ref().map(|host| host.info) else { return };
            let framing = Framing::new(info, playback.world.movie.source_bounds(), rect);
            // Its mouse is measured by these.
            let rect = framing.place;
            playback.world.movie.rect = rect.offset(corner);
            playback.world.movie.draw_rect = Some(Rect::sized(Point::ZERO, rect.width(), rect.height()));
            let room = limits::SPRITES.saturating_sub(sprites.len());
            let shown = playback.display().scene();
            for inner in shown.sprites.iter().take(room) {
                let mut inner = Sprite { channel, layer, ..inner.clone() };
                inner.embed(shown.bounds(), framing, placing.cell);
                sprites.push(inner);
            }
        });
    }
}
