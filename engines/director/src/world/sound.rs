//! The sound channels: the score's two, and those that only Lingo reaches.

use std::collections::VecDeque;
use std::sync::Arc;

use greenroom_audio::{Clip, Gain, Mix, Voice};
use greenroom_core::{SAMPLE_RATE, limits};
use serde::{Deserialize, Serialize};

use super::Playback;
use super::clock::Instant;
use super::input::Event;
use crate::assets::{AssetId, Assets};
use crate::format::{CuePoint, MemberRef};
use crate::lingo::values::{ExternalId, Value};

pub const CHANNELS: usize = 8;
pub const FULL_VOLUME: i32 = 255;
pub const TOP_SOUND_LEVEL: i32 = 7;

/// Counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SoundChannel(u8);

impl SoundChannel {
    pub const FIRST: Self = Self(0);

    /// From Lingo's number, 1 to 8.
    pub fn new(number: i32) -> Option<Self> {
        (1..=CHANNELS as i32).contains(&number).then(|| Self(number as u8 - 1))
    }

    pub fn number(self) -> i32 {
        i32::from(self.0) + 1
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    /// A member, or a file in the game's tree.
    Asset(AssetId),
    Beeps(u8),
}

/// A sound, and how it is to be played. Times are in milliseconds; an end of 0 is the sound's own.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub source: Source,
    pub member: Option<MemberRef>,
    pub start_time: i32,
    pub end_time: i32,
    /// 0 is for ever.
    pub loop_count: i32,
    pub loop_start_time: i32,
    pub loop_end_time: i32,
    /// In semitones.
    pub rate_shift: i32,
}

impl Entry {
    pub fn new(source: Source) -> Self {
        Self {
            source,
            member: None,
            start_time: 0,
            end_time: 0,
            loop_count: 1,
            loop_start_time: 0,
            loop_end_time: 0,
            rate_shift: 0,
        }
    }

    pub fn clip(&self, assets: &mut Assets) -> Option<Arc<Clip>> {
        match &self.source {
            Source::Asset(id) => assets.clip(id),
            Source::Beeps(count) => Some(Arc::new(beeps(*count))),
        }
    }

    pub fn cue_points(&self, assets: &mut Assets) -> Vec<CuePoint> {
        let Source::Asset(id) = &self.source else { return Vec::new() };
        assets.cue_points(id).as_deref().cloned().unwrap_or_default()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Playing {
    pub entry: Entry,
    /// `None` until its first tick.
    voice: Option<Voice>,
    /// Turns of the loop that are still to begin; `None` is for ever.
    pub turns_left: Option<i32>,
    pub started: Instant,
    /// Where it has got to, in milliseconds.
    pub time: i32,
    pub cues_passed: u16,
}

impl Playing {
    fn new(entry: Entry, started: Instant) -> Self {
        let turns_left = Some(entry.loop_count.saturating_sub(1)).filter(|&left| left >= 0);
        Self { time: entry.start_time, entry, voice: None, turns_left, started, cues_passed: 0 }
    }

    /// Mixes from sample `first` of the tick on. If it ends, gives the sample at which it did.
    fn mix(&mut self, mut first: usize, clip: &Clip, gain: Gain, mix: &mut Mix) -> Option<usize> {
        let entry = &self.entry;
        let frame = |time: i32, otherwise: usize| match time {
            1.. => ((time as u64 * u64::from(clip.rate) / 1000) as usize).min(clip.frames()),
            _ => otherwise,
        };
        let (start, end, own_loop) =
            (frame(entry.start_time, 0), frame(entry.end_time, clip.frames()), clip.repeated_frames());
        let repeated = frame(entry.loop_start_time, own_loop.start.max(start))
            ..frame(entry.loop_end_time, own_loop.end.min(end));
        let rate =
            (f64::from(clip.rate) * libm::exp2(f64::from(entry.rate_shift.clamp(-48, 48)) / 12.0)) as u32;
        let voice = self.voice.get_or_insert_with(|| {
            let mut voice = Voice::default();
            voice.seek(start);
            voice
        });
        for _ in 0..limits::SOUND_STARTS_PER_TICK {
            let loops = self.turns_left != Some(0) && !repeated.is_empty();
            let ended = voice.play_part(first, clip, if loops { repeated.end } else { end }, rate, gain, mix);
            self.time = (voice.frame() as u64 * 1000 / u64::from(clip.rate.max(1))) as i32;
            first = ended?;
            if !loops {
                return Some(first);
            }
            voice.seek(repeated.start + voice.frame().saturating_sub(repeated.end) % repeated.len());
            (self.turns_left, self.cues_passed) =
                (self.turns_left.map(|left| left.saturating_sub(1).max(0)), 0);
        }
        None
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Fade {
    from: i32,
    to: i32,
    start: Instant,
    ticks: i32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Track {
    pub playing: Option<Playing>,
    pub queue: VecDeque<Entry>,
    pub is_paused: bool,
    /// From -100, all left, to 100.
    pub pan: i32,
    /// What the score had here in the last frame.
    scored: Option<MemberRef>,
    /// The window whose score that was. Another's silence does not stop it.
    scored_in: Option<ExternalId>,
    is_puppet: bool,
    /// A puppet sound, which starts when the stage is next drawn.
    waiting: Option<MemberRef>,
    /// Below full volume, so that the default is loud.
    attenuation: i32,
    fade: Option<Fade>,
    /// Of the volume itself, which then stays.
    slide: Option<Fade>,
}

impl Fade {
    fn level(&self, now: Instant) -> i32 {
        let done = f64::from(now.ticks_since(self.start).min(self.ticks)) / f64::from(self.ticks);
        (f64::from(self.from) + (f64::from(self.to) - f64::from(self.from)) * done) as i32 & 0xff
    }
}

impl Track {
    pub fn volume(&self) -> i32 {
        FULL_VOLUME - self.attenuation.clamp(0, FULL_VOLUME)
    }

    pub fn set_volume(&mut self, volume: i32) {
        (self.attenuation, self.fade, self.slide) = (FULL_VOLUME - volume.clamp(0, FULL_VOLUME), None, None);
    }

    pub fn slide_volume(&mut self, to: i32, start: Instant, ticks: i32) {
        self.slide =
            Some(Fade { from: self.volume(), to: to.clamp(0, FULL_VOLUME), start, ticks: ticks.max(1) });
    }

    pub fn stop(&mut self) {
        (self.playing, self.waiting, self.fade, self.is_paused) = (None, None, None, false);
    }

    pub fn play(&mut self, entry: Entry, now: Instant) {
        (self.playing, self.is_paused) = (Some(Playing::new(entry, now)), false);
        // A fade out lasts only as long as its sound.
        self.fade.take_if(|fade| fade.to == 0);
    }

    pub fn seek(&mut self, start_time: i32) {
        if let Some(playing) = self.playing.take() {
            self.play(Entry { start_time, ..playing.entry }, playing.started);
        }
    }

    pub fn play_next(&mut self, now: Instant) {
        self.playing = None;
        if let Some(entry) = self.queue.pop_front() {
            self.play(entry, now);
        }
    }

    /// With no member, the channel goes back to the score.
    pub fn puppet(&mut self, member: Option<MemberRef>) {
        if member.is_none() && self.is_puppet {
            self.stop();
            self.scored = None;
        }
        (self.is_puppet, self.waiting) = (member.is_some(), member);
    }

    pub fn fade(&mut self, fades_in: bool, start: Instant, ticks: i32) {
        let (from, to) = if fades_in { (0, FULL_VOLUME) } else { (self.fade_level(start), 0) };
        self.fade = Some(Fade { from, to, start, ticks: ticks.max(1) });
    }

    fn fade_level(&self, now: Instant) -> i32 {
        self.fade.as_ref().map_or(FULL_VOLUME, |fade| fade.level(now))
    }

    /// The next in the queue starts on the very sample where the last one ends.
    fn mix(&mut self, level: i32, now: Instant, assets: &mut Assets, mix: &mut Mix) {
        if let Some(slide) = &self.slide {
            self.attenuation = FULL_VOLUME - slide.level(now);
        }
        let volume = self.volume() * self.fade_level(now) * level;
        let (gain, mut first) =
            (Gain::of(volume, FULL_VOLUME * FULL_VOLUME * TOP_SOUND_LEVEL).panned(self.pan, 100), 0);
        for _ in 0..limits::SOUND_STARTS_PER_TICK {
            let Some(playing) = &mut self.playing else { return };
            match playing.entry.clip(assets).map_or(Some(first), |clip| playing.mix(first, &clip, gain, mix))
            {
                Some(ended) => first = ended,
                None => return,
            }
            self.play_next(now);
        }
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Sounds {
    tracks: [Track; CHANNELS],
    beep: Track,
}

impl Sounds {
    pub fn track(&mut self, channel: SoundChannel) -> &mut Track {
        &mut self.tracks[usize::from(channel.0) % CHANNELS]
    }

    pub fn playing(&self, channel: SoundChannel) -> Option<&Playing> {
        self.tracks[usize::from(channel.0) % CHANNELS].playing.as_ref()
    }

    pub fn is_busy(&self, channel: SoundChannel) -> bool {
        self.playing(channel).is_some()
    }

    fn channels() -> impl DoubleEndedIterator<Item = SoundChannel> {
        (0..CHANNELS as u8).map(SoundChannel)
    }

    /// The one that is playing a member.
    pub fn channel_of(&self, slot: MemberRef) -> Option<SoundChannel> {
        Self::channels()
            .find(|&channel| self.playing(channel).is_some_and(|it| it.entry.member == Some(slot)))
    }

    /// Or the highest of all.
    pub fn highest_free_channel(&self) -> SoundChannel {
        Self::channels().rfind(|&channel| !self.is_busy(channel)).unwrap_or(SoundChannel(CHANNELS as u8 - 1))
    }

    pub fn busy_channels(&self) -> impl Iterator<Item = usize> {
        (1..).zip(&self.tracks).filter(|(_, track)| track.playing.is_some()).map(|(number, _)| number)
    }

    /// Members go with their movie; files play on.
    pub fn start_movie(&mut self) {
        for track in &mut self.tracks {
            track.playing.take_if(|playing| playing.entry.member.is_some());
            track.queue.clear();
            (track.scored, track.is_puppet, track.waiting) = (None, false, None);
        }
    }
}

/// A short, decaying triangle wave for each beep.
fn beeps(count: u8) -> Clip {
    const LENGTH: i32 = SAMPLE_RATE as i32 / 4;
    let sample = |index: i32| (((index % 50 - 25).abs() * 2 - 25) * 300 * (LENGTH - index) / LENGTH) as i16;
    Clip::mono(SAMPLE_RATE, (0..count).flat_map(|_| (0..LENGTH).map(sample)).collect())
}

impl Playback {
    fn play_member(&mut self, index: usize, slot: MemberRef) {
        if let Some(entry) = self.sound_entry(slot) {
            self.world.sounds.tracks[index].play(entry, self.world.now);
        }
    }

    pub fn play_scored_sounds(&mut self, sounds: [Option<MemberRef>; 2]) {
        for (index, sound) in sounds.into_iter().enumerate() {
            let (track, window) = (&mut self.world.sounds.tracks[index], Some(self.world.movie.window));
            if sound.is_none() && track.scored_in.is_some() && track.scored_in != window {
                continue;
            }
            track.scored_in = sound.and(window);
            if std::mem::replace(&mut track.scored, sound) == sound || track.is_puppet {
                continue;
            }
            match (sound, &mut track.playing) {
                (Some(slot), _) => self.play_member(index, slot),
                // A loop plays its turn out.
                (None, Some(playing)) if playing.turns_left.is_none() => playing.turns_left = Some(0),
                (None, playing) => drop(playing.take_if(|playing| playing.entry.member.is_some())),
            }
        }
    }

    /// How many of the cue points that have passed have this number or name.
    pub fn cues_passed(&mut self, channel: SoundChannel, cue: &Value) -> usize {
        let (playing, name) = (self.world.sounds.playing(channel), self.machine.values.text(cue));
        let passed = playing
            .iter()
            .flat_map(|it| it.entry.cue_points(&mut self.assets).into_iter().take(it.cues_passed.into()));
        let is_meant = |(number, point): &(i32, CuePoint)| {
            *cue == Value::Integer(*number) || name.eq_ignore_ascii_case(&point.name)
        };
        (1..).zip(passed).filter(is_meant).count()
    }

    pub fn start_puppet_sounds(&mut self) {
        for index in 0..CHANNELS {
            if let Some(slot) = self.world.sounds.tracks[index].waiting.take() {
                self.play_member(index, slot);
            }
        }
    }

    pub fn beep(&mut self, count: i32) {
        self.world.sounds.beep.play(Entry::new(Source::Beeps(count.clamp(1, 8) as u8)), self.world.now);
    }

    pub fn mix_sounds(&mut self) {
        let (Sounds { tracks, beep }, settings) = (&mut self.world.sounds, &self.world.settings);
        let mut mix = None;
        for (index, track) in tracks
            .iter_mut()
            .chain([beep])
            .enumerate()
            .filter(|(_, it)| it.playing.is_some() && !it.is_paused)
        {
            track.mix(
                settings.loudness(),
                self.world.now,
                &mut self.assets,
                mix.get_or_insert_with(Mix::default),
            );
            let Some(playing) = &mut track.playing else { continue };
            let cues = playing.entry.cue_points(&mut self.assets);
            for cue in cues
                .into_iter()
                .skip(playing.cues_passed.into())
                .take_while(|cue| cue.milliseconds <= playing.time)
            {
                playing.cues_passed = playing.cues_passed.saturating_add(1);
                self.world.devices.post(Event::CuePassed(
                    SoundChannel(index as u8),
                    playing.cues_passed,
                    cue.name.into(),
                ));
            }
        }
        self.mix_cd(&mut mix);
        for window in self.world.playing_windows() {
            self.in_window(window, |playback| playback.tick_sprites(&mut mix));
        }
        crate::members::flash::tick_global(self, &mut mix);
        if let Some(mix) = mix {
            mix.write_to(&mut self.output.sound);
        }
    }
}

pub fn milliseconds(clip: &Clip) -> i32 {
    (clip.frames() as u64 * 1000 / u64::from(clip.rate.max(1))) as i32
}
