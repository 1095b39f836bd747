//! Film loops, which have a score of their own.

use std::sync::Arc;
use std::sync::LazyLock;

use greenroom_core::{Result, limits};
use greenroom_gfx::Rect;
use serde_json::json;

use crate::assets::AssetId;
use crate::format::{Cell, FilmLoopInfo, Member, MemberKind, MemberRef, Movie, Score};
use crate::lingo::terms::Table;
use crate::members::{Kind, Media, MemberTerms, Placing, record, record_rows};
use crate::scene::{Framing, Look, Sprite};
use crate::terms::SpriteRef;
use crate::world::Playback;
use crate::world::channels::SpriteId;
use crate::world::staging::centred;

pub struct FilmLoop;

/// A film loop, as far as a sprite has played it.
pub struct Running {
    sprite: SpriteId,
    slot: MemberRef,
    info: FilmLoopInfo,
    media: AssetId,
    pub score: Arc<Score>,
    pub frame: u32,
}

impl Running {
    fn of(playback: &mut Playback, sprite: SpriteId, slot: MemberRef, age: u32) -> Option<Self> {
        let info = record!(playback, slot, MemberKind::FilmLoop(info) => *info)?;
        let media = playback.world.movie.cast.media(slot)?;
        let score = playback.assets.film_loop(&media)?;
        let count = score.frame_count().max(1);
        let frame = 1 + if info.looped { age % count } else { age.min(count - 1) };
        Some(Self { sprite, slot, info, media, score, frame })
    }

    fn in_sprite(playback: &mut Playback, sprite: SpriteId) -> Option<Self> {
        let channel = playback.world.movie.channels.get(sprite)?;
        Self::of(playback, sprite, channel.cell.member?, channel.age)
    }

    /// Its score numbers the libraries as its own file does.
    fn renumber<'a>(&self, playback: &mut Playback, members: impl Iterator<Item = &'a mut MemberRef>) {
        let Ok(file) = playback.assets.movie(&self.media.file) else { return };
        members.for_each(|member| {
            *member = file.named_by(self.media.member.library, *member).named_in(self.slot.library)
        });
    }

    pub fn go(&self, playback: &mut Playback, frame: i32) {
        if let Some(channel) = playback.world.movie.channels.get_mut(self.sprite) {
            channel.age = (frame.max(1) as u32).min(self.score.frame_count().max(1)) - 1;
        }
    }
}

/// Returns whether the sprite shows a film loop, which then listens.
pub fn tell(playback: &mut Playback, sprite: SpriteRef) -> bool {
    let told = sprite.id(playback).filter(|&sprite| Running::in_sprite(playback, sprite).is_some());
    playback.world.movie.playhead.told_loop = told;
    told.is_some()
}

pub fn told(playback: &mut Playback) -> Option<Running> {
    Running::in_sprite(playback, playback.world.movie.playhead.told_loop?)
}

/// What the film loops on the stage have in their two sound channels. The lowest sprite's come first.
pub fn sounds(playback: &mut Playback) -> [Option<MemberRef>; 2] {
    let (cast, mut sounds) = (&playback.world.movie.cast, [None; 2]);
    let is_heard = |slot| matches!(cast.kind(slot), Some(MemberKind::FilmLoop(info)) if info.sound);
    let heard = playback
        .world
        .movie
        .channels
        .shown()
        .filter(|(_, channel)| channel.cell.member.is_some_and(is_heard));
    for sprite in heard.map(|(sprite, _)| sprite).collect::<Vec<_>>() {
        let Some(running) = Running::in_sprite(playback, sprite) else { continue };
        let mut own = running.score.sounds(running.frame);
        running.renumber(playback, own.iter_mut().flatten());
        sounds = [0, 1].map(|channel| sounds[channel].or(own[channel]));
    }
    sounds
}

/// The last of `sprites` is the one that shows the cells.
fn add_cells(
    playback: &mut Playback,
    placing: Placing,
    cells: &[Cell],
    info: FilmLoopInfo,
    sprites: &mut Vec<Sprite>,
) {
    if let Err(refusal) =
        limits::count("film loops within each other", placing.depth + 1, limits::FILM_LOOP_NESTING)
    {
        return playback.output.report(refusal);
    }
    let (first, rect) = (sprites.len(), sprites.last().map(|whole| whole.rect).unwrap_or_default());
    for cell in cells {
        playback.add_sprites(Placing { cell, depth: placing.depth + 1, ..placing }, sprites);
    }
    let framing = Framing::new(info, info.rect, rect);
    sprites[first..].iter_mut().for_each(|inner| inner.embed(info.rect, framing, placing.cell));
}

pub fn terms(table: &mut MemberTerms) {
    record_rows!(table, MemberKind::FilmLoop(info) | MemberKind::Movie(info) => {
        "loop": bool = info.looped,
        "crop": bool = info.crop,
        "center": bool = info.centre,
        "sound": bool = info.sound,
    });
}

impl Kind for FilmLoop {
    fn heading(&self) -> &'static str {
        "Film loops"
    }

    fn terms(&self) -> &'static MemberTerms {
        static TERMS: LazyLock<MemberTerms> = LazyLock::new(|| Table::of(&[terms]));
        &TERMS
    }

    fn decode(&self, movie: &Movie, slot: MemberRef, _: &Member) -> Result<Media> {
        movie.film_loop(slot).map(Media::Score)
    }

    fn details(&self, stored: &MemberKind) -> serde_json::Value {
        let (MemberKind::FilmLoop(info) | MemberKind::Movie(info)) = stored else { return json!({}) };
        json!({ "looped": info.looped })
    }

    fn appearance(
        &self,
        playback: &mut Playback,
        slot: MemberRef,
        cell: &Cell,
    ) -> Option<(Rect, Option<Look>)> {
        Some((centred(cell, self.bounds(playback, slot)), None))
    }

    fn add_parts(
        &self,
        playback: &mut Playback,
        slot: MemberRef,
        placing: Placing,
        sprites: &mut Vec<Sprite>,
    ) {
        if let Some(running) = Running::of(playback, placing.sprite, slot, placing.age) {
            let mut cells = running.score.filled_cells(running.frame).unwrap_or_default();
            running.renumber(playback, cells.iter_mut().filter_map(|cell| cell.member.as_mut()));
            add_cells(playback, placing, &cells, running.info, sprites);
        }
    }
}
