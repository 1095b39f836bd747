//! A film as it plays in one sprite.

use std::collections::BTreeMap;
use std::sync::Arc;

use greenroom_audio::{Gain, Mix, Voice};
use greenroom_video::{Film, Time, Track, TrackKind};
use serde::{Deserialize, Serialize};

use crate::assets::Assets;
use crate::format::{Link, Pace, VideoInfo};
use crate::world::sound::TOP_SOUND_LEVEL;

pub const TICKS_PER_SECOND: u32 = 60;
/// `the movieRate` of 1.
pub const FULL_RATE: i32 = 1 << 16;
pub const FULL_VOLUME: i32 = 256;

/// A film in a channel. It lasts for as long as the channel keeps its member.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Showing {
    pub(super) link: Option<Link>,
    /// `None` if the game lacks it.
    pub(super) file: Option<Arc<str>>,
    pub time: Time,
    pub rate: i32,
    pub start: Time,
    pub stop: Time,
    pub volume: i32,
    /// Tracks that a script has turned on or off, from 0.
    pub switched: BTreeMap<usize, bool>,
    /// How often it has reached an end.
    pub(super) turns: u32,
    voices: BTreeMap<usize, Voice>,
}

impl Showing {
    pub(super) fn new(link: Option<Link>, opened: Option<(Arc<str>, Arc<Film>)>, info: VideoInfo) -> Self {
        let (file, film) = opened.unzip();
        Self {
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
        }
    }

    /// One tick of its sound tracks.
    pub(super) fn mix(
        &mut self,
        file: &Arc<str>,
        film: &Film,
        loudness: i32,
        assets: &mut Assets,
        mix: &mut Option<Mix>,
    ) {
        let gain = Gain::of(self.volume.clamp(0, FULL_VOLUME) * loudness, FULL_VOLUME * TOP_SOUND_LEVEL);
        for (number, _) in self.playing(film, TrackKind::Sound) {
            let Some(clip) = assets.film_sound(file, number) else { continue };
            let frame = |time: Time| time.count(clip.rate).max(0) as usize;
            let voice = self.voices.entry(number).or_default();
            // Between jumps the voice runs on by itself, which keeps its phase.
            if voice.frame().abs_diff(frame(self.time)) > 1 {
                voice.seek(frame(self.time));
            }
            let rate = (u64::from(clip.rate) * self.rate as u64 / FULL_RATE as u64) as u32;
            voice.play_part(0, &clip, frame(self.stop), rate, gain, mix.get_or_insert_default());
        }
    }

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
    pub(super) fn place(&self, film: &Film) -> Option<(usize, usize)> {
        let frame = |(number, track): (usize, &Track)| {
            Some((track.end() > self.time, (number, track.frame_at(self.time)?)))
        };
        self.playing(film, TrackKind::Video).into_iter().filter_map(frame).max().map(|(_, place)| place)
    }

    pub(super) fn advance(&mut self, film: &Film, info: VideoInfo) {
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
