//! Digital video, whose sprites keep their own time whatever the playhead does.

mod controller;
mod showing;
mod terms;

use std::sync::{Arc, LazyLock};

use greenroom_audio::Mix;
use greenroom_core::tools::Job;
use greenroom_core::{Problem, Result};
use greenroom_files::Tree;
use greenroom_gfx::{Point, Rect};
use greenroom_video::{Film, Time, TrackKind};
use serde_json::json;

use crate::assets::{AssetId, FilmFrame, Image};
use crate::format::lingo::Name;
use crate::format::{Cell, Ink, Link, Member, MemberKind, MemberRef, Movie, Pace, VideoInfo};
use crate::lingo::terms::Table;
use crate::members::{Kind, MemberTerms, Placing, SpriteState, record};
use crate::scene::{Look, Scene, Sprite};
use crate::terms::{Commands, SpriteTerms};
use crate::world::Playback;
use crate::world::cast::Edit;
use crate::world::channels::{Channel, SpriteId};
use crate::world::input::Event;
use crate::world::paths::absent_file;
use crate::world::staging::{DIRECT_LAYER, centred};
use crate::world::tasks::Wait;

use controller::Controller;
pub use showing::Showing;
pub use terms::cues_passed;

pub struct Video;

fn info_of(playback: &Playback, slot: MemberRef) -> Option<VideoInfo> {
    record!(playback, slot, MemberKind::Video(info) => *info)
}

fn state_of(channel: &mut Channel) -> Option<&mut Showing> {
    let SpriteState::Video(showing) = channel.state.as_deref_mut()? else { return None };
    Some(showing)
}

/// Finds a video member's film, reports what cannot be played, and gives a member with no size the film's.
fn open_film(playback: &mut Playback, slot: MemberRef) -> Option<(Arc<str>, Arc<Film>)> {
    let (info, link) = (info_of(playback, slot)?, playback.world.movie.cast.member(slot)?.link.as_ref()?);
    let with_ending = |ending: &str| Link { file: [&link.file, ending.as_bytes()].concat(), ..link.clone() };
    let Some(path) = ["", ".mov", ".avi"].into_iter().find_map(|it| playback.find_linked(&with_ending(it)))
    else {
        let name = playback.world.platform().decode(&link.file);
        playback.output.report(absent_file("linked file", &name));
        return None;
    };
    let film = playback.assets.film(&path)?;
    for track in film.tracks.iter().filter(|track| track.enabled && !track.is_decodable()) {
        playback.output.report(match track.kind {
            TrackKind::Video => Problem::unimplemented("video codec", &track.codec),
            TrackKind::Sound => Problem::unimplemented("sound codec", &track.codec),
            TrackKind::Text => {
                Problem::unimplemented("digital video track", "text, which is read and not drawn")
            }
            TrackKind::Music => Problem::unimplemented("digital video track", "music"),
            TrackKind::Panorama => Problem::unimplemented("digital video track", "QuickTime VR"),
            TrackKind::Other => continue,
        });
    }
    if let (true, [width @ (1..), height]) = (info.rect.is_empty(), film.size())
        && let MemberKind::Video(info) = &mut playback.world.movie.cast.edit(slot)?.member.kind
    {
        info.rect = Rect::new(0, 0, width.into(), height.into());
    }
    Some((path.into(), film))
}

/// A film starts when its sprite is first drawn or asked about. `None`: the sprite is no video.
fn showing(playback: &mut Playback, sprite: SpriteId) -> Option<(&mut Showing, Option<Arc<Film>>)> {
    let slot = playback.world.movie.channels.get(sprite)?.cell.member?;
    let (info, link) = (info_of(playback, slot)?, playback.world.movie.cast.member(slot)?.link.clone());
    if state_of(playback.world.movie.channels.get_mut(sprite)?).is_none_or(|showing| showing.link != link) {
        let showing = Showing::new(link, open_film(playback, slot), info);
        playback.world.movie.channels.get_mut(sprite)?.state = Some(SpriteState::Video(showing).into());
    }
    let showing = state_of(playback.world.movie.channels.get_mut(sprite)?)?;
    let film = showing.file.as_ref().and_then(|file| playback.assets.film(file));
    Some((showing, film))
}

/// The picture of a channel's film, scaled or cropped to `whole`.
fn video_sprite(playback: &mut Playback, whole: Sprite, info: VideoInfo) -> Option<Sprite> {
    let (showing, film) = showing(playback, SpriteId(whole.channel))?;
    let (file, film) = showing.file.clone().zip(film).filter(|_| info.video)?;
    let [width, height] = film.size().map(i32::from);
    let (mut rect, mut part) = (whole.rect, Rect::new(0, 0, width, height));
    if info.crop {
        let margin = |outer: i32, inner: i32| if info.centre { outer.saturating_sub(inner) / 2 } else { 0 };
        let corner = rect.top_left() + Point::new(margin(rect.width(), width), margin(rect.height(), height));
        rect = part.offset(corner).intersection(rect);
        part = rect.offset(Point::ZERO - corner);
    }
    let image = Image::Film(FilmFrame { file, place: showing.place(&film), part });
    let look = Look::Bitmap { image, mask: None, alpha_threshold: None };
    Some(match info.direct_to_stage {
        true => {
            Sprite { layer: DIRECT_LAYER, trails: whole.trails, ..Sprite::new(whole.channel, rect, look) }
        }
        false => Sprite { rect, look, ..whole },
    })
}

fn has_controller(info: VideoInfo) -> bool {
    info.controller && info.direct_to_stage
}

/// Lets the mouse work a film's controller, and shows it as it then is.
fn work_controller(playback: &mut Playback, sprite: SpriteId, scene: &mut Scene) -> Option<()> {
    let is_own = |part: &Sprite| part.channel == sprite.0 && Controller::is_part(part);
    let first = scene.sprites.iter().position(is_own)?;
    let bar = scene.sprites[first].rect;
    let (world, controller) = (&playback.world, Controller::under(Rect { bottom: bar.top, ..bar }));
    let mouse =
        world.devices.mouse_is_down().then(|| [world.to_movie(world.devices.click_loc), world.mouse()]);
    let is_new = world.devices.last_click == Some(world.now);
    let (showing, film) = showing(playback, sprite)?;
    let length = film?.duration;
    mouse.inspect(|&mouse| controller.follow(showing, length, mouse, is_new));
    scene.sprites.retain(|part| !is_own(part));
    scene.sprites.splice(first..first, controller.parts(sprite.0, showing, length));
    Some(())
}

/// Sends `cuePassed` for each cue point that play has reached since `before`.
fn announce_cues(playback: &mut Playback, sprite: SpriteId, film: &Film, before: Time, now: Time) {
    let is_reached =
        |time: Time| if before <= now { before <= time && time < now } else { before <= time || time < now };
    for (number, (_, name)) in (1..).zip(film.cue_points()).filter(|(_, (time, _))| is_reached(*time)) {
        playback.world.devices.post(Event::FilmCuePassed(sprite, number, name.into()));
    }
}

/// The tempo channel's wait. For a loop it lasts one turn.
pub fn wait_for(playback: &mut Playback, channel: u8) -> Option<Wait> {
    let sprite = playback.world.movie.channels.id(channel.into())?;
    Some(Wait::Video(sprite, showing(playback, sprite)?.0.turns))
}

pub fn has_ended(playback: &mut Playback, sprite: SpriteId, turns: u32) -> bool {
    let showing = playback.world.movie.channels.get_mut(sprite).and_then(state_of);
    showing.is_none_or(|showing| showing.rate == 0 || showing.turns != turns)
}

impl Kind for Video {
    fn heading(&self) -> &'static str {
        "Digital video"
    }

    fn terms(&self) -> &'static MemberTerms {
        static TERMS: LazyLock<MemberTerms> = LazyLock::new(|| Table::of(&[terms::of_member]));
        &TERMS
    }

    fn sprite_terms(&self) -> &'static SpriteTerms {
        static TERMS: LazyLock<SpriteTerms> = LazyLock::new(|| Table::of(&[terms::of_sprite]));
        &TERMS
    }

    fn add_commands(&self, table: &mut Commands) {
        terms::of_tracks(table);
    }

    fn blank(&self, type_name: &Name, media: &AssetId) -> Option<Edit> {
        let info = VideoInfo { is_xtra: type_name.folded() == "quicktimemedia", ..VideoInfo::default() };
        (info.is_xtra || type_name.folded() == "digitalvideo")
            .then(|| Edit::blank(MemberKind::Video(info), media))
    }

    fn check(&self, movie: &Movie, _: MemberRef, member: &Member, tree: &Tree, job: &mut Job) -> Result<()> {
        // One that is absent is left to the check of links.
        let link = member.link.as_ref().map(|link| movie.config.platform.decode(&link.file));
        if let Some(file) = link.and_then(|link| tree.find(link.rsplit(['/', '\\', ':']).next()?)) {
            greenroom_media::decode_film(file, job);
        }
        Ok(())
    }

    fn details(&self, stored: &MemberKind) -> serde_json::Value {
        json!({ "looped": matches!(stored, MemberKind::Video(VideoInfo { looped: true, .. })) })
    }

    fn bounds(&self, playback: &mut Playback, slot: MemberRef) -> Rect {
        open_film(playback, slot);
        info_of(playback, slot).map(|info| info.rect).unwrap_or_default()
    }

    fn appearance(
        &self,
        playback: &mut Playback,
        slot: MemberRef,
        cell: &Cell,
    ) -> Option<(Rect, Option<Look>)> {
        Some((centred(cell, info_of(playback, slot)?.rect), None))
    }

    fn add_parts(
        &self,
        playback: &mut Playback,
        slot: MemberRef,
        placing: Placing,
        sprites: &mut Vec<Sprite>,
    ) {
        if placing.depth > 0 {
            return playback
                .output
                .report(Problem::unimplemented("cast member", "digitalVideo in a film loop"));
        }
        showing(playback, placing.sprite);
        let (Some(info), Some(whole)) = (info_of(playback, slot), sprites.last_mut()) else { return };
        // Opening the film may have given the member its size.
        whole.rect = centred(placing.cell, info.rect);
        let ink = if placing.cell.ink == Ink::Mask { Ink::Copy } else { placing.cell.ink };
        let (channel, controller) = (whole.channel, Controller::under(whole.rect));
        let picture = video_sprite(playback, Sprite { ink, ..whole.clone() }, info);
        sprites.extend(picture);
        if let Some((showing, Some(film))) =
            showing(playback, placing.sprite).filter(|_| has_controller(info))
        {
            sprites.extend(controller.parts(channel, showing, film.duration));
        }
    }

    fn tick(
        &self,
        playback: &mut Playback,
        slot: MemberRef,
        sprite: SpriteId,
        scene: &mut Scene,
        mix: &mut Option<Mix>,
    ) {
        work_controller(playback, sprite, scene);
        let (info, loudness) = (info_of(playback, slot), playback.world.settings.loudness());
        let Some((info, showing)) =
            info.zip(playback.world.movie.channels.get_mut(sprite).and_then(state_of))
        else {
            return;
        };
        let Some((file, film)) =
            showing.file.clone().and_then(|file| Some((file.clone(), playback.assets.film(&file)?)))
        else {
            showing.rate = 0;
            return;
        };
        for part in scene.sprites.iter_mut().filter(|part| part.channel == sprite.0) {
            if let Look::Bitmap { image: Image::Film(frame), .. } = &mut part.look
                && frame.file == file
            {
                frame.place = showing.place(&film);
            }
        }
        if info.sound && info.pace == Pace::WithSound && showing.rate > 0 {
            showing.mix(&file, &film, loudness, &mut playback.assets, mix);
        }
        if showing.rate != 0 {
            let (before, is_forward) = (showing.time, showing.rate > 0);
            showing.advance(&film, info);
            let now = showing.time;
            if is_forward && playback.dialect().sprite_spans {
                announce_cues(playback, sprite, &film, before, now);
            }
        }
    }
}
