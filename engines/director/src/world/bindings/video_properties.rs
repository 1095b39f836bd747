//! Lingo's view of digital video members and sprites.

use greenroom_gfx::Rect;
use greenroom_video::{Film, Format, Time, TrackKind};

use crate::format::{Link, MemberKind, MemberRef, Pace, VideoInfo};
use crate::script::library::Arguments;
use crate::script::values::{Fallible, ListKind, Value, Values};
use crate::world::Playback;
use crate::world::channels::SpriteId;
use crate::world::video::{FULL_RATE, TICKS_PER_SECOND};

#[rustfmt::skip]
const TRACK_FUNCTIONS: &[&str] = &[
    "trackcount", "tracktype", "trackstarttime", "trackstoptime", "trackenabled", "settrackenabled", "tracktext",
    "tracknextkeytime", "trackpreviouskeytime", "tracknextsampletime", "trackprevioussampletime",
];

fn switch<'a>(info: &'a mut VideoInfo, name: &str) -> Option<&'a mut bool> {
    Some(match name {
        "loop" => &mut info.looped,
        "pausedatstart" => &mut info.paused_at_start,
        "directtostage" => &mut info.direct_to_stage,
        "controller" => &mut info.controller,
        "video" => &mut info.video,
        "sound" => &mut info.sound,
        "crop" => &mut info.crop,
        "center" => &mut info.centre,
        "preload" => &mut info.preload,
        _ => return None,
    })
}

fn units(time: Time, scale: u32) -> Value {
    (time.count_up(scale).clamp(0, i32::MAX.into()) as i32).into()
}

impl Playback<'_> {
    /// The units of a second in which scripts count.
    fn video_scale(&self, film: Option<&Film>) -> u32 {
        match self.world.settings.number("digitalvideotimescale") {
            scale @ 1.. => scale as u32,
            _ => film.map_or(TICKS_PER_SECOND, |film| film.time_scale),
        }
    }

    /// `None` if the member is no video, or the property not a video's own.
    pub(super) fn video_member_property(
        &mut self,
        values: &mut Values,
        slot: MemberRef,
        name: &str,
    ) -> Fallible<Option<Value>> {
        let Some(mut info) = self.video_info(slot) else { return Ok(None) };
        if let Some(is_on) = switch(&mut info, name) {
            return Ok(Some((*is_on).into()));
        }
        let needs_film = matches!(
            name,
            "duration" | "timescale" | "digitalvideotype" | "trackcount" | "width" | "height" | "rect"
        );
        let film = needs_film.then(|| self.open_film(slot)).flatten().map(|(_, film)| film);
        let film = film.as_deref();
        Ok(Some(match name {
            "duration" => units(film.map_or(Time::ZERO, |film| film.duration), self.video_scale(film)),
            "timescale" => Value::count(film.map_or(TICKS_PER_SECOND, |film| film.time_scale) as usize),
            "trackcount" => Value::count(film.map_or(0, |film| film.tracks.len())),
            "digitalvideotype" => Value::symbol(match film.map(|film| film.format) {
                Some(Format::Avi) => "videoForWindows",
                _ => "quickTime",
            }),
            "framerate" => match info.pace {
                Pace::WithSound => 0.into(),
                Pace::Normal => (-1).into(),
                Pace::Fastest => (-2).into(),
                Pace::FramesPerSecond(rate) => rate.into(),
            },
            "cuepointnames" | "cuepointtimes" => values.heap.new_list(ListKind::Linear, Vec::new())?,
            "isvrmovie" => false.into(),
            "percentstreamed" => 100.into(),
            _ => return Ok(None),
        }))
    }

    /// Returns whether the member is a video and has such a property.
    pub(super) fn set_video_member_property(
        &mut self,
        values: &Values,
        slot: MemberRef,
        name: &str,
        value: &Value,
    ) -> Fallible<bool> {
        let Some(mut info) = self.video_info(slot) else { return Ok(false) };
        let Some(edit) = self.world.cast.edit(slot) else { return Ok(false) };
        match (switch(&mut info, name), name) {
            (Some(is_on), _) => *is_on = value.is_true(),
            (_, "framerate") => {
                info.pace = match value.integer()? {
                    0 => Pace::WithSound,
                    -1 => Pace::Normal,
                    ..-1 => Pace::Fastest,
                    rate => Pace::FramesPerSecond(rate.min(255) as u8),
                }
            }
            (_, "filename" | "url") => {
                let file = values.text(value).to_vec();
                edit.member.link = (!file.is_empty()).then(|| Link { folder: Vec::new(), file });
                info.rect = Rect::default();
            }
            _ => return Ok(false),
        }
        edit.member.kind = MemberKind::Video(info);
        Ok(true)
    }

    /// Any sprite has the oldest five. The rest could be a behaviour's own.
    pub(super) fn is_video_property(&mut self, sprite: Option<SpriteId>, name: &str) -> bool {
        match name {
            "movierate" | "movietime" | "starttime" | "stoptime" | "volume" => true,
            "currenttime" | "duration" | "trackcount" => sprite.is_some_and(|it| self.showing(it).is_some()),
            _ => false,
        }
    }

    /// 0 if the sprite is no video.
    pub(super) fn video_sprite_property(&mut self, sprite: Option<SpriteId>, name: &str) -> Value {
        let Some((showing, film)) = sprite.and_then(|sprite| self.showing(sprite)) else { return 0.into() };
        let time = match name {
            "movierate" => return (f64::from(showing.rate) / f64::from(FULL_RATE)).into(),
            "volume" => return showing.volume.into(),
            "trackcount" => return Value::count(film.map_or(0, |film| film.tracks.len())),
            "currenttime" => return units(showing.time, 1000),
            "starttime" => showing.start,
            "stoptime" => showing.stop,
            "duration" => film.as_ref().map_or(Time::ZERO, |film| film.duration),
            _ => showing.time,
        };
        units(time, self.video_scale(film.as_deref()))
    }

    pub(super) fn set_video_sprite_property(
        &mut self,
        sprite: SpriteId,
        name: &str,
        value: &Value,
    ) -> Fallible<()> {
        let film = self.showing(sprite).and_then(|(_, film)| film);
        let scale = if name == "currenttime" { 1000 } else { self.video_scale(film.as_deref()) };
        let Some((showing, _)) = self.showing(sprite) else { return Ok(()) };
        let duration = film.map_or(Time::ZERO, |film| film.duration);
        let time = Time::of(value.integer()?.into(), scale).min(duration).max(Time::ZERO);
        match name {
            "movierate" => showing.rate = (value.float()?.clamp(-100.0, 100.0) * f64::from(FULL_RATE)) as i32,
            "volume" => showing.volume = value.integer()?,
            "movietime" | "currenttime" => showing.time = time,
            "starttime" => (showing.start, showing.time) = (time, showing.time.max(time)),
            "stoptime" => showing.stop = if time == Time::ZERO { duration } else { time },
            _ => {}
        }
        Ok(())
    }

    /// The first argument is a sprite or a member, and the second a track, from 1.
    pub(super) fn track_function(&mut self, name: &str, arguments: Arguments<'_>) -> Fallible<Option<Value>> {
        if !TRACK_FUNCTIONS.contains(&name) {
            return Ok(None);
        }
        let sprite = match arguments[0] {
            Value::Sprite(number) | Value::Integer(number) => self.world.channels.id(number),
            _ => None,
        };
        let film = match sprite {
            Some(sprite) => self.showing(sprite).and_then(|(_, film)| film),
            None => self.slot(&arguments[0]).and_then(|slot| self.open_film(slot)).map(|(_, film)| film),
        };
        let Some(film) = film else { return Ok(Some(0.into())) };
        if name == "trackcount" {
            return Ok(Some(Value::count(film.tracks.len())));
        }
        if name == "tracktext" {
            self.unimplemented("digital video track", "text");
            return Ok(Some(Value::ascii("")));
        }
        let (number, scale) =
            ((arguments[1].integer()? as usize).wrapping_sub(1), self.video_scale(Some(&film)));
        let Some(track) = film.tracks.get(number) else { return Ok(Some(0.into())) };
        let showing = sprite.and_then(|sprite| self.showing(sprite)).map(|(showing, _)| showing);
        Ok(Some(match name {
            "tracktype" => Value::symbol(match track.kind {
                TrackKind::Video => "video",
                TrackKind::Sound => "sound",
                TrackKind::Text => "text",
                TrackKind::Music => "music",
                TrackKind::Other => "other",
            }),
            "trackstarttime" => units(track.start(), scale),
            "trackstoptime" => units(track.end(), scale),
            "trackenabled" => showing.map_or(track.enabled, |it| it.is_enabled(number, track)).into(),
            "settrackenabled" => {
                showing.map(|showing| showing.switched.insert(number, arguments[2].is_true()));
                Value::Void
            }
            _ => {
                let (now, is_later) =
                    (showing.map_or(Time::ZERO, |it| it.time), name.starts_with("tracknext"));
                let end = if is_later { track.end() } else { track.start() };
                units(track.neighbour(now, is_later, name.ends_with("keytime")).unwrap_or(end), scale)
            }
        }))
    }
}
