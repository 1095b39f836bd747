//! Digital video sprites, which keep their own time whatever the playback head does.

use std::collections::BTreeMap;
use std::sync::Arc;

use greenroom_audio::{Gain, Mix, Voice};
use greenroom_core::{Error, Problem};
use greenroom_gfx::{Point, Rect};
use greenroom_video::{Film, Time, Track, TrackKind};
use serde::{Deserialize, Serialize};

use super::Playback;
use super::channels::SpriteId;
use super::sound::TOP_SOUND_LEVEL;
use super::tasks::Wait;
use crate::assets::{FilmFrame, Image};
use crate::draw::{Look, Scene, Sprite};
use crate::format::{Ink, Link, MemberKind, MemberRef, Pace, VideoInfo};

pub const TICKS_PER_SECOND: u32 = 60;
/// `the movieRate` of 1.
pub const FULL_RATE: i32 = 1 << 16;
pub const FULL_VOLUME: i32 = 256;
/// Over every sprite, and under the menus.
const DIRECT_LAYER: i32 = i32::MAX - 1;

/// A film in a channel. It lasts for as long as the channel keeps its member.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Showing {
    link: Option<Link>,
    /// `None` if the game lacks it.
    file: Option<Arc<str>>,
    pub time: Time,
    pub rate: i32,
    pub start: Time,
    pub stop: Time,
    pub volume: i32,
    /// Tracks that a script has turned on or off, from 0.
    pub switched: BTreeMap<usize, bool>,
    /// How often it has reached an end.
    turns: u32,
    voices: BTreeMap<usize, Voice>,
}

impl Showing {
    pub fn is_enabled(&self, number: usize, track: &Track) -> bool {
        self.switched.get(&number).copied().unwrap_or(track.enabled)
    }

    fn playing<'f>(&self, film: &'f Film, kind: TrackKind) -> Vec<(usize, &'f Track)> {
        let plays = |&(number, track): &(usize, &Track)| {
            track.kind == kind && track.is_decodable() && self.is_enabled(number, track)
        };
        film.tracks.iter().enumerate().filter(plays).collect()
    }

    /// Of several video tracks, the last that is running.
    fn place(&self, film: &Film) -> Option<(usize, usize)> {
        let frame = |(number, track): (usize, &Track)| {
            Some((track.end() > self.time, (number, track.frame_at(self.time)?)))
        };
        self.playing(film, TrackKind::Video).into_iter().filter_map(frame).max().map(|(_, place)| place)
    }

    fn advance(&mut self, film: &Film, info: VideoInfo) {
        let frames_per_second = match info.pace {
            Pace::WithSound | Pace::Normal => None,
            Pace::Fastest => Some(TICKS_PER_SECOND.into()),
            Pace::FramesPerSecond(rate) => Some(i64::from(rate.max(1))),
        };
        let pictures = film.tracks.iter().find(|track| track.kind == TrackKind::Video);
        let step = match frames_per_second.zip(pictures) {
            Some((rate, track)) => {
                track.end().scaled(rate, track.frame_count() as i64 * i64::from(TICKS_PER_SECOND))
            }
            None => Time::of(1, TICKS_PER_SECOND),
        };
        self.time = self.time + step.scaled(self.rate.into(), FULL_RATE.into());
        let (stop, is_forward) = (self.stop.min(film.duration), self.rate > 0);
        let start = self.start.min(stop);
        if if is_forward { self.time >= stop } else { self.time <= start } {
            self.turns = self.turns.wrapping_add(1);
            if info.looped && start < stop {
                self.time = start + (self.time - start).wrapped(stop - start);
                self.time = if self.time == start && !is_forward { stop } else { self.time };
            } else {
                (self.time, self.rate) = (if is_forward { stop } else { start }, 0);
            }
        }
    }
}

impl Playback<'_> {
    pub(super) fn video_info(&self, slot: MemberRef) -> Option<VideoInfo> {
        if let MemberKind::Video(info) = self.world.cast.kind(slot)? { Some(*info) } else { None }
    }

    /// Finds a video member's film, reports what cannot be played, and gives a member with no size the film's.
    pub(super) fn open_film(&mut self, slot: MemberRef) -> Option<(Arc<str>, Arc<Film>)> {
        let (info, link) = (self.video_info(slot)?, self.world.cast.member(slot)?.link.as_ref()?);
        let with_ending =
            |ending: &str| Link { file: [&link.file, ending.as_bytes()].concat(), ..link.clone() };
        let Some(path) = ["", ".mov", ".avi"].into_iter().find_map(|it| self.find_linked(&with_ending(it)))
        else {
            let name = self.world.platform().decode(&link.file);
            self.output.report(Error::missing(format!("the linked file {name:?} is missing")));
            return None;
        };
        let film = self.assets.film(&path)?;
        for track in film.tracks.iter().filter(|track| track.enabled && !track.is_decodable()) {
            self.output.report(match track.kind {
                TrackKind::Video => Problem::unimplemented("video codec", &track.codec),
                TrackKind::Sound => Problem::unimplemented("sound codec", &track.codec),
                TrackKind::Text => Problem::unimplemented("digital video track", "text"),
                TrackKind::Music => Problem::unimplemented("digital video track", "music"),
                TrackKind::Other => continue,
            });
        }
        if info.controller && info.direct_to_stage {
            self.output.report(Problem::unimplemented("property", "controller"));
        }
        if let (true, [width @ (1..), height]) = (info.rect.is_empty(), film.size())
            && let MemberKind::Video(info) = &mut self.world.cast.edit(slot)?.member.kind
        {
            info.rect = Rect::new(0, 0, width.into(), height.into());
        }
        Some((path.into(), film))
    }

    /// A film starts when its sprite is first drawn or asked about. `None`: the sprite is no video.
    pub(super) fn showing(&mut self, sprite: SpriteId) -> Option<(&mut Showing, Option<Arc<Film>>)> {
        let channel = self.world.channels.get(sprite)?;
        let slot = channel.cell.member?;
        let (info, link) = (self.video_info(slot)?, &self.world.cast.member(slot)?.link);
        if channel.video.as_ref().is_none_or(|showing| showing.link != *link) {
            let (link, (file, film)) = (link.clone(), self.open_film(slot).unzip());
            self.world.channels.get_mut(sprite)?.video = Some(Box::new(Showing {
                link,
                file,
                time: Time::ZERO,
                rate: if info.paused_at_start || film.is_none() { 0 } else { FULL_RATE },
                start: Time::ZERO,
                stop: film.map_or(Time::ZERO, |film| film.duration),
                volume: FULL_VOLUME,
                switched: BTreeMap::new(),
                turns: 0,
                voices: BTreeMap::new(),
            }));
        }
        let showing = self.world.channels.get_mut(sprite)?.video.as_deref_mut()?;
        let film = showing.file.as_ref().and_then(|file| self.assets.film(file));
        Some((showing, film))
    }

    /// The picture of a channel's film, scaled or cropped to `whole`.
    fn video_sprite(&mut self, whole: Sprite, info: VideoInfo) -> Option<Sprite> {
        let (showing, film) = self.showing(SpriteId(whole.channel))?;
        let (file, film) = showing.file.clone().zip(film).filter(|_| info.video)?;
        let [width, height] = film.size().map(i32::from);
        let (mut rect, mut part) = (whole.rect, Rect::new(0, 0, width, height));
        if info.crop {
            let margin =
                |outer: i32, inner: i32| if info.centre { outer.saturating_sub(inner) / 2 } else { 0 };
            let corner =
                rect.top_left() + Point::new(margin(rect.width(), width), margin(rect.height(), height));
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

    /// Starts the films of a scene's video sprites, and gives each its picture.
    pub(super) fn add_videos(&mut self, scene: &mut Scene) {
        let mut direct = Vec::new();
        for index in (0..scene.sprites.len()).rev() {
            let whole = &scene.sprites[index];
            let Look::Shape { line_size: 0, filled: false, .. } = whole.look else { continue };
            let Some(cell) = self.world.channels.get(SpriteId(whole.channel)).map(|it| it.cell) else {
                continue;
            };
            let Some(info) = cell.member.and_then(|slot| self.video_info(slot)) else { continue };
            let ink = if cell.ink == Ink::Mask { Ink::Copy } else { cell.ink };
            self.showing(SpriteId(whole.channel));
            // Opening the film may have given the member its size.
            scene.sprites[index].rect = self.cell_rect(&cell).unwrap_or_default();
            match self.video_sprite(Sprite { ink, ..scene.sprites[index].clone() }, info) {
                Some(picture) if info.direct_to_stage => direct.insert(0, picture),
                Some(picture) => scene.sprites.insert(index + 1, picture),
                None => {}
            }
        }
        scene.sprites.extend(direct);
    }

    /// One tick of every film, on the stage and in windows.
    pub(super) fn play_videos(&mut self, mix: &mut Option<Mix>) {
        for window in self.world.windows.playing() {
            self.in_window(window, |playback| playback.play_own_videos(mix));
        }
    }

    fn play_own_videos(&mut self, mix: &mut Option<Mix>) {
        let started = self.world.channels.iter().filter(|(_, channel)| channel.video.is_some());
        let started: Vec<_> = started.map(|(sprite, channel)| (sprite, channel.cell.member)).collect();
        if started.is_empty() || self.screen.busy() {
            return;
        }
        let settings = &self.world.settings;
        let level = settings.number("soundlevel").clamp(0, TOP_SOUND_LEVEL)
            * i32::from(settings.is_on("soundenabled"));
        // Only the films move on: what scripts have done to other sprites waits for the next frame.
        let mut scene = self.screen.scene().clone();
        for (sprite, slot) in started {
            let Some(info) = slot.and_then(|slot| self.video_info(slot)) else { continue };
            let Some(showing) = self.world.channels.get_mut(sprite).and_then(|it| it.video.as_deref_mut())
            else {
                continue;
            };
            let Some((file, film)) =
                showing.file.clone().and_then(|file| Some((file.clone(), self.assets.film(&file)?)))
            else {
                showing.rate = 0;
                continue;
            };
            for part in scene.sprites.iter_mut().filter(|part| part.channel == sprite.0) {
                if let Look::Bitmap { image: Image::Film(frame), .. } = &mut part.look
                    && frame.file == file
                {
                    frame.place = showing.place(&film);
                }
            }
            if info.sound && info.pace == Pace::WithSound && showing.rate > 0 {
                let gain =
                    Gain::of(showing.volume.clamp(0, FULL_VOLUME) * level, FULL_VOLUME * TOP_SOUND_LEVEL);
                for (number, _) in showing.playing(&film, TrackKind::Sound) {
                    let Some(clip) = self.assets.film_sound(&file, number) else { continue };
                    let frame = |time: Time| time.count(clip.rate).max(0) as usize;
                    let voice = showing.voices.entry(number).or_default();
                    // Between jumps the voice runs on by itself, which keeps its phase.
                    if voice.frame().abs_diff(frame(showing.time)) > 1 {
                        voice.seek(frame(showing.time));
                    }
                    let rate = (u64::from(clip.rate) * showing.rate as u64 / FULL_RATE as u64) as u32;
                    voice.play_part(0, &clip, frame(showing.stop), rate, gain, mix.get_or_insert_default());
                }
            }
            if showing.rate != 0 {
                showing.advance(&film, info);
            }
        }
        self.screen.present(scene, self.assets);
    }

    /// The tempo channel's wait. For a loop it lasts one turn.
    pub(super) fn wait_for_video(&mut self, channel: u8) -> Option<Wait> {
        let sprite = self.world.channels.id(channel.into())?;
        Some(Wait::Video(sprite, self.showing(sprite)?.0.turns))
    }

    pub(super) fn video_has_ended(&self, sprite: SpriteId, turns: u32) -> bool {
        let showing = self.world.channels.get(sprite).and_then(|channel| channel.video.as_ref());
        showing.is_none_or(|showing| showing.rate == 0 || showing.turns != turns)
    }
}
