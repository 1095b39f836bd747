//! What is sounding.

use std::sync::Arc;

use greenroom_audio::{Gain, Mix, Voice};
use greenroom_core::{SAMPLE_RATE, SAMPLES_PER_TICK};
use serde::{Deserialize, Serialize};

use super::Player;
use super::node::{Content, NodeId};
use crate::format::sound::{Cue, Manner};
use crate::format::timeline::Timeline;
use crate::library::{Asset, Samples, SoundId};
use crate::limits;
use crate::script::{Kind, Machine, ObjectId};

/// A clip's sound transform, in percent.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Levels {
    pub volume: i32,
    /// `ll`, `lr`, `rr` and `rl`.
    pub sides: [i32; 4],
}

impl Default for Levels {
    fn default() -> Self {
        Self { volume: 100, sides: [100, 0, 100, 0] }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Playing {
    pub id: SoundId,
    pub owner: Option<NodeId>,
    /// The `Sound` that started it.
    pub object: Option<ObjectId>,
    voice: Voice,
    manner: Manner,
    /// Samples that it has put out.
    age: u32,
    #[serde(skip)]
    samples: Option<Arc<Samples>>,
}

impl Playing {
    pub fn is_stream(&self) -> bool {
        matches!(self.id, SoundId::Stream(..))
    }

    /// In 256ths.
    fn envelope(&self) -> [i64; 2] {
        let points = &self.manner.envelope;
        let next = points.partition_point(|point| point.0 <= self.age);
        match (next.checked_sub(1).and_then(|last| points.get(last)), points.get(next)) {
            (Some(&(from, start)), Some(&(to, end))) if from < to => [0, 1].map(|side| {
                let (start, end) = (i64::from(start[side]), i64::from(end[side]));
                start + (end - start) * (i64::from(self.age) - i64::from(from)) / i64::from(to - from)
            }),
            (Some(point), _) | (_, Some(point)) => point.1.map(i64::from),
            (None, None) => [256; 2],
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sounds {
    pub playing: Vec<Playing>,
    /// Of a `Sound` with no target.
    pub levels: Levels,
}

impl Sounds {
    pub fn add_references(&self, found: &mut Vec<ObjectId>) {
        found.extend(self.playing.iter().flat_map(|it| [it.owner.map(|owner| owner.0), it.object]).flatten());
    }
}

impl Player {
    pub(crate) fn stop_sounds(&mut self, test: impl Fn(&Self, &Playing) -> bool) {
        let mut playing = std::mem::take(&mut self.sounds.playing);
        playing.retain(|it| !test(self, it));
        self.sounds.playing = playing;
    }

    pub(super) fn stop_stream(&mut self, clip: NodeId) {
        self.stop_sounds(|_, it| it.owner == Some(clip) && it.is_stream());
    }

    pub(crate) fn start_sound(
        &mut self,
        id: SoundId,
        manner: Manner,
        owner: Option<NodeId>,
        object: Option<ObjectId>,
    ) {
        if self.sounds.playing.len() < limits::VOICES && self.switches.sound {
            self.sounds.playing.push(Playing {
                id,
                owner,
                object,
                voice: Voice::new(false),
                manner,
                age: 0,
                samples: None,
            });
        }
    }

    fn gain(&self, playing: &Playing, volume: i32) -> Gain {
        let owners = playing.owner.into_iter().flat_map(|owner| self.lineage(owner));
        let all = owners.filter_map(|node| Some(self[node].clip()?.levels)).chain([self.sounds.levels]);
        let [left, right] = all.fold(
            playing.envelope().map(|level| level * i64::from(volume) / 256),
            |[left, right], Levels { volume, sides }| {
                let [ll, lr, rr, rl] = sides
                    .map(|side| i64::from(side.clamp(-1000, 1000)) * i64::from(volume.clamp(-1000, 1000)));
                [left * ll + right * lr, right * rr + left * rl].map(|level| (level / 10_000).abs().min(4096))
            },
        );
        Gain { left: left as u16, right: right as u16 }
    }
}

impl Machine<'_> {
    pub(super) fn play_cue(&mut self, owner: NodeId, cue: &Cue) {
        let source = self.source(self[owner].movie);
        let id = SoundId::Event(self.library.home(Asset(source, cue.id)).0);
        match cue.event {
            swf::SoundEvent::Stop => self.stop_sounds(|_, it| it.id == id),
            swf::SoundEvent::Start if self.sounds.playing.iter().any(|it| it.id == id) => {}
            _ => self.start_sound(id, cue.manner.clone(), Some(owner), None),
        }
    }

    /// A stream begins when its clip plays a frame that has a piece of it, and lasts until a long silence.
    pub(super) fn follow_stream(&mut self, node: NodeId, timeline: &Timeline) {
        const LONGEST_GAP: u16 = 8;
        let (Some(stream), Some(clip)) = (&timeline.stream, self[node].clip()) else { return };
        let Ok(first) = stream.blocks.binary_search_by_key(&clip.frame, |block| block.0) else { return };
        if clip.is_stopped || self.sounds.playing.iter().any(|it| it.owner == Some(node) && it.is_stream()) {
            return;
        }
        let id = SoundId::Stream(
            self.source(self[node].movie),
            self[node].character.filter(|_| clip.content == Content::Sprite),
        );
        let count = stream.blocks[first..]
            .chunk_by(|one, next| next.0 - one.0 <= LONGEST_GAP)
            .next()
            .map_or(0, <[_]>::len);
        let samples = self.library.sound(&id);
        let place = |block: usize| {
            Some(
                (*samples.starts.get(block)? as u64 * u64::from(SAMPLE_RATE)
                    / u64::from(samples.clip.rate.max(1))) as u32,
            )
        };
        if let Some(from) = place(first) {
            self.start_sound(
                id,
                Manner { from, to: place(first + count), ..Manner::default() },
                Some(node),
                None,
            );
        }
    }

    /// Adds one tick of one sound. False if it has ended.
    fn mix_one(&mut self, playing: &mut Playing, mix: &mut Mix, volume: i32) -> bool {
        let samples = playing.samples.get_or_insert_with(|| self.library.sound(&playing.id)).clone();
        let (clip, gain) = (&samples.clip, self.gain(playing, volume));
        let frame = |place: u32| (u64::from(place) * u64::from(clip.rate) / u64::from(SAMPLE_RATE)) as usize;
        let (from, to) = (frame(playing.manner.from), playing.manner.to.map_or(clip.frames(), frame));
        if playing.age == 0 {
            playing.voice.seek(from);
        }
        playing.age = playing.age.saturating_add(SAMPLES_PER_TICK as u32);
        let (mut first, mut goes_on) = (0, true);
        for _ in 0..limits::SOUND_STARTS_PER_TICK {
            let Some(ended) = playing.voice.play_part(first, clip, to, clip.rate, gain, mix) else { break };
            (playing.manner.times, first) = (playing.manner.times.saturating_sub(1), ended);
            goes_on = playing.manner.times > 0;
            if !goes_on {
                break;
            }
            playing.voice.seek(from);
        }
        if let Some(Kind::Sound(sound)) = playing.object.map(|object| &mut self[object].kind) {
            let position =
                playing.voice.frame().min(clip.frames()) as f64 * 1000.0 / f64::from(clip.rate.max(1));
            sound.position = if goes_on || to < clip.frames() {
                position.round()
            } else {
                sound.duration.unwrap_or(position)
            };
        }
        goes_on
    }

    /// Adds one tick of sound. `volume` is in 256ths.
    pub fn mix(&mut self, mix: &mut Mix, volume: i32) {
        for mut playing in std::mem::take(&mut self.sounds.playing) {
            if self.mix_one(&mut playing, mix, volume) {
                self.sounds.playing.push(playing);
            } else if let Some(object) = playing.object {
                self.queue_method(object, "onSoundComplete", Vec::new());
            }
        }
        self.library.report(self.output);
    }

    pub fn is_sounding(&self) -> bool {
        !self.sounds.playing.is_empty()
    }
}
