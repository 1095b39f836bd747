//! The sound channels: the score's two, and those that only Lingo reaches.

use std::sync::Arc;

use greenroom_audio::{Clip, Gain, Mix, Voice};
use greenroom_core::SAMPLE_RATE;
use serde::{Deserialize, Serialize};

use super::Playback;
use super::clock::Instant;
use crate::assets::AssetId;
use crate::format::{MemberKind, MemberRef};

const CHANNELS: usize = 8;
const FULL_VOLUME: i32 = 255;
const TOP_SOUND_LEVEL: i32 = 7;

/// Counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SoundChannel(u8);

impl SoundChannel {
    pub const FIRST: Self = Self(0);

    /// From Lingo's number, 1 to 8.
    pub fn new(number: i32) -> Option<Self> {
        (1..=CHANNELS as i32).contains(&number).then(|| Self(number as u8 - 1))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    Member(AssetId),
    /// A path in the game's tree.
    File(String),
    Beeps(u8),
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
    playing: Option<(Source, Voice)>,
    /// What the score had here in the last frame.
    scored: Option<MemberRef>,
    is_puppet: bool,
    /// A puppet sound, which starts when the stage is next drawn.
    waiting: Option<MemberRef>,
    /// Below full volume, so that the default is loud.
    attenuation: i32,
    fade: Option<Fade>,
}

impl Track {
    pub fn volume(&self) -> i32 {
        FULL_VOLUME - self.attenuation.clamp(0, FULL_VOLUME)
    }

    pub fn set_volume(&mut self, volume: i32) {
        (self.attenuation, self.fade) = (FULL_VOLUME - volume.clamp(0, FULL_VOLUME), None);
    }

    pub fn stop(&mut self) {
        (self.playing, self.waiting, self.fade) = (None, None, None);
    }

    pub fn play(&mut self, source: Source, looped: bool) {
        self.playing = Some((source, Voice::new(looped)));
        // A fade out lasts only as long as its sound.
        self.fade.take_if(|fade| fade.to == 0);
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
        self.fade.as_ref().map_or(FULL_VOLUME, |fade| {
            let done = f64::from(now.ticks_since(fade.start).min(fade.ticks)) / f64::from(fade.ticks);
            (f64::from(fade.from) + (f64::from(fade.to) - f64::from(fade.from)) * done) as i32 & 0xff
        })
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

    pub fn is_busy(&self, channel: SoundChannel) -> bool {
        self.tracks[usize::from(channel.0) % CHANNELS].playing.is_some()
    }

    pub fn busy_channels(&self) -> impl Iterator<Item = usize> {
        (1..).zip(&self.tracks).filter(|(_, track)| track.playing.is_some()).map(|(number, _)| number)
    }

    /// Members go with their movie; files play on.
    pub fn start_movie(&mut self) {
        for track in &mut self.tracks {
            track.playing.take_if(|(source, _)| matches!(source, Source::Member(_)));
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

impl Playback<'_> {
    fn play_member(&mut self, index: usize, slot: MemberRef) {
        let cast = &self.world.cast;
        let (Some(member), Some(media)) = (cast.member(slot), cast.media(slot)) else { return };
        let MemberKind::Sound { looped } = member.kind else { return };
        let linked = member.link.as_ref().and_then(|link| self.find_linked(link));
        self.world.sounds.tracks[index].play(linked.map_or(Source::Member(media), Source::File), looped);
    }

    pub(super) fn play_scored_sounds(&mut self, sounds: [Option<MemberRef>; 2]) {
        for (index, sound) in sounds.into_iter().enumerate() {
            let track = &mut self.world.sounds.tracks[index];
            if std::mem::replace(&mut track.scored, sound) == sound || track.is_puppet {
                continue;
            }
            match (sound, &mut track.playing) {
                (Some(slot), _) => self.play_member(index, slot),
                // A loop plays its turn out.
                (None, Some((_, voice))) if voice.looped => voice.looped = false,
                (None, Some((Source::Member(_), _))) => track.playing = None,
                (None, _) => {}
            }
        }
    }

    pub(super) fn start_puppet_sounds(&mut self) {
        for index in 0..CHANNELS {
            if let Some(slot) = self.world.sounds.tracks[index].waiting.take() {
                self.play_member(index, slot);
            }
        }
    }

    pub(super) fn beep(&mut self, count: i32) {
        self.world.sounds.beep.play(Source::Beeps(count.clamp(1, 8) as u8), false);
    }

    pub(super) fn mix_sounds(&mut self) {
        let Sounds { tracks, beep } = &mut self.world.sounds;
        let settings = &self.world.settings;
        let mut mix = None;
        for track in tracks.iter_mut().chain([beep]).filter(|track| track.playing.is_some()) {
            let level = settings.number("soundlevel").clamp(0, TOP_SOUND_LEVEL)
                * i32::from(settings.is_on("soundenabled"));
            let volume = track.volume() * track.fade_level(self.world.now) * level;
            let gain = Gain::of(volume, FULL_VOLUME * FULL_VOLUME * TOP_SOUND_LEVEL);
            track.playing.take_if(|(source, voice)| {
                let clip = match source {
                    Source::Member(id) => self.assets.clip(id),
                    Source::File(path) => self.assets.sound_file(path),
                    Source::Beeps(count) => Some(Arc::new(beeps(*count))),
                };
                !clip.is_some_and(|clip| voice.play(&clip, gain, mix.get_or_insert_with(Mix::default)))
            });
        }
        if let Some(mix) = mix {
            mix.write_to(&mut self.output.sound);
        }
    }
}
