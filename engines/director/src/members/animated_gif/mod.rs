//! Animated GIFs, whose sprites keep their own time.

use std::sync::{Arc, LazyLock};

use greenroom_audio::Mix;
use greenroom_core::Result;
use greenroom_gfx::{Point, Rect};
use serde::{Deserialize, Serialize};

use super::{Kind, Media, MemberTerms, Placing, SpriteState, record, record_mut, record_rows};
use crate::assets::{Animation, AssetId, Image};
use crate::format::lingo::Name;
use crate::format::{Cell, GifInfo, Ink, Member, MemberKind, MemberRef, Movie, PlayBackMode};
use crate::lingo::terms::Table;
use crate::lingo::values::{Text, Value};
use crate::scene::{Look, Scene, Sprite};
use crate::terms::{Choices, SpriteTerms};
use crate::world::Playback;
use crate::world::cast::Edit;
use crate::world::channels::SpriteId;
use crate::world::staging::anchored;

pub struct AnimatedGif;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Showing {
    frame: u16,
    /// Of this frame, in thirds of a millisecond, of which a tick has fifty.
    shown_for: u32,
    /// Its channel's, as of the last tick.
    age: u32,
    is_paused: bool,
}

const TICK: u32 = 50;
const MODES: Choices<PlayBackMode> = Choices(&[
    ("normal", PlayBackMode::Normal),
    ("lockStep", PlayBackMode::LockStep),
    ("fixed", PlayBackMode::Fixed),
]);

fn info(playback: &Playback, slot: MemberRef) -> GifInfo {
    record!(playback, slot, MemberKind::AnimatedGif(info) => *info).unwrap_or_default()
}

fn animation(playback: &mut Playback, slot: MemberRef) -> Option<(AssetId, Arc<Animation>)> {
    let cast = &playback.world.movie.cast;
    let linked = cast.member(slot)?.link.as_ref().and_then(|link| playback.find_linked(link));
    let id = linked.map(|path| AssetId::of_file(&path)).or_else(|| cast.media(slot))?;
    playback.assets.animation(&id).filter(|frames| !frames.is_empty()).map(|frames| (id, frames))
}

fn showing(playback: &mut Playback, sprite: SpriteId) -> Option<&mut Showing> {
    let state = &mut playback.world.movie.channels.get_mut(sprite)?.state;
    let state = state.get_or_insert_with(|| SpriteState::AnimatedGif(Showing::default()).into());
    if let SpriteState::AnimatedGif(showing) = &mut **state { Some(showing) } else { None }
}

fn registration(playback: &mut Playback, slot: MemberRef) -> Point {
    let size = AnimatedGif.bounds(playback, slot);
    info(playback, slot).registration.unwrap_or(Point::new(size.width() / 2, size.height() / 2))
}

fn look(id: AssetId, frame: u16, ink: Ink) -> Look {
    Look::Bitmap {
        image: Image::Frame(id, frame),
        mask: None,
        alpha_threshold: (ink != Ink::Copy).then_some(1),
    }
}

fn terms(table: &mut MemberTerms) {
    record_rows!(table, MemberKind::AnimatedGif(info) => { "fixedRate|frameRate": u16 = info.fixed_rate });
    table.row("playBackMode").get(|playback, slot| MODES.symbol(info(playback, slot).mode)).set(|playback, slot, name: Value| {
        record_mut!(playback, slot, MemberKind::AnimatedGif(info) => info.mode = MODES.named(&name).unwrap_or(info.mode))
    });
    table.row("regPoint").get(registration).set(|playback, slot, point: Point| {
        record_mut!(playback, slot, MemberKind::AnimatedGif(info) => info.registration = Some(point))
    });
    table.row("fileName|pathName|url").set(|playback, slot, file: Text| playback.set_link(slot, &file));
}

fn sprite_terms(table: &mut SpriteTerms) {
    let mut method = |name, act: fn(&mut Showing)| {
        table.row(name).call(move |playback, sprite, _| {
            sprite.id(playback).and_then(|it| showing(playback, it)).map(act)
        });
    };
    method("pause", |showing| showing.is_paused = true);
    method("resume", |showing| showing.is_paused = false);
    method("rewind", |showing| (showing.frame, showing.shown_for) = (0, 0));
}

impl Kind for AnimatedGif {
    fn heading(&self) -> &'static str {
        "Animated GIFs"
    }

    fn terms(&self) -> &'static MemberTerms {
        static TERMS: LazyLock<MemberTerms> = LazyLock::new(|| Table::of(&[terms]));
        &TERMS
    }

    fn sprite_terms(&self) -> &'static SpriteTerms {
        static TERMS: LazyLock<SpriteTerms> = LazyLock::new(|| Table::of(&[sprite_terms]));
        &TERMS
    }

    fn blank(&self, type_name: &Name, media: &AssetId) -> Option<Edit> {
        (type_name.folded() == "animgif")
            .then(|| Edit::blank(MemberKind::AnimatedGif(GifInfo::default()), media))
    }

    fn decode(&self, movie: &Movie, slot: MemberRef, member: &Member) -> Result<Media> {
        if member.link.is_some() {
            Ok(Media::None)
        } else {
            movie.gif(slot).map(|file| Media::File("gif", file))
        }
    }

    fn bounds(&self, playback: &mut Playback, slot: MemberRef) -> Rect {
        animation(playback, slot).map(|(_, frames)| frames[0].0.bounds()).unwrap_or_default()
    }

    fn appearance(
        &self,
        playback: &mut Playback,
        slot: MemberRef,
        cell: &Cell,
    ) -> Option<(Rect, Option<Look>)> {
        let (id, frames) = animation(playback, slot)?;
        Some((
            anchored(cell, frames[0].0.bounds(), registration(playback, slot)),
            Some(look(id, 0, cell.ink)),
        ))
    }

    fn add_parts(
        &self,
        playback: &mut Playback,
        slot: MemberRef,
        placing: Placing,
        sprites: &mut Vec<Sprite>,
    ) {
        let Some(((id, frames), whole)) = animation(playback, slot).zip(sprites.last_mut()) else { return };
        let own = (placing.depth == 0).then(|| showing(playback, placing.sprite)).flatten();
        let frame = own.map_or(placing.age as usize, |showing| showing.frame.into()) % frames.len();
        whole.look = look(id, frame as u16, placing.cell.ink);
    }

    fn tick(
        &self,
        playback: &mut Playback,
        slot: MemberRef,
        sprite: SpriteId,
        scene: &mut Scene,
        _: &mut Option<Mix>,
    ) {
        let (info, age) =
            (info(playback, slot), playback.world.movie.channels.get(sprite).map_or(0, |it| it.age));
        let Some(((id, frames), showing)) = animation(playback, slot).zip(showing(playback, sprite)) else {
            return;
        };
        let is_new_frame = std::mem::replace(&mut showing.age, age) != age;
        if showing.is_paused {
            return;
        }
        showing.shown_for = showing.shown_for.saturating_add(TICK);
        let lasts = match info.mode {
            PlayBackMode::Normal => 3 * frames[usize::from(showing.frame) % frames.len()].1,
            PlayBackMode::Fixed => 3000 / u32::from(info.fixed_rate.max(1)),
            PlayBackMode::LockStep if is_new_frame => 0,
            PlayBackMode::LockStep => return,
        };
        if let Some(over) = showing.shown_for.checked_sub(lasts) {
            (showing.frame, showing.shown_for) =
                (((usize::from(showing.frame) + 1) % frames.len()) as u16, over.min(TICK));
        }
        for drawn in scene.sprites.iter_mut().filter(|drawn| drawn.channel == sprite.0) {
            if matches!(&drawn.look, Look::Bitmap { image: Image::Frame(shown, _), .. } if *shown == id) {
                drawn.look = look(id.clone(), showing.frame, drawn.ink);
            }
        }
    }

    fn image(&self, playback: &mut Playback, slot: MemberRef) -> Option<Image> {
        animation(playback, slot).map(|(id, _)| Image::Frame(id, 0))
    }
}
