//! The world's sound: its cues and sources, from the level's bank of effects, and its music.

mod envelope;
mod music;

use std::collections::BTreeMap;
use std::sync::Arc;

use greenroom_audio::{Clip, Gain, Mix, Voice};
use greenroom_core::{Cache, Context, Error, Output, Problem, Result};
use music::Music;
use serde::{Deserialize, Serialize};

use super::{Camera, World};
use crate::assets::Level;
use crate::format::fixed::Vector;
use crate::format::playstation::sep::{self, Song};
use crate::format::playstation::vab::{Bank, Tone};
use crate::format::{Disc, FileNumber, Source};

/// An index into the executable's table of effects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effect(pub u8);

impl Effect {
    pub const JUMP: Self = Self(6);
    pub const LANDING: Self = Self(11);
    pub const HINGE_OPENS: Self = Self(14);
    pub const HINGE_CLOSES: Self = Self(15);
    pub const SLIDES_OPEN: Self = Self(16);
    pub const SLIDES_SHUT: Self = Self(17);
    pub const DOOR_SHUT: Self = Self(54);
    pub const DOOR_RISES: Self = Self(71);

    /// Of taking a collectible of this kind (0x800514b0).
    pub const fn collecting(kind: i16) -> Self {
        Self(match kind {
            3 => 28,
            4 | 14 => 29,
            2 | 15 | 17 => 31,
            6..=11 => 113,
            _ => 30,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    Effect(Effect, Vector),
    /// The bank's first tone, at this note.
    Footstep(u8),
    Song(u8),
    /// Something that is not built, by its kind and number.
    Lacking(&'static str, u8),
}

impl World {
    pub(super) fn sound(&mut self, effect: Effect, at: Vector) {
        self.cues.push(Cue::Effect(effect, at));
    }

    /// 0x8007013c
    pub(super) fn footstep(&mut self) {
        let note = 22 + (self.random.next() & 7);
        self.cues.push(Cue::Footstep(note));
    }
}

/// The voices that the original keeps for effects.
const VOICES: usize = 7;
const SOURCE_VOICES: usize = 3;
const EARSHOT: i32 = 16_384;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Note {
    sample: u16,
    rate: u32,
    gain: Gain,
    voice: Voice,
}

/// All that is sounding.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sounds {
    effects: Vec<Note>,
    /// By their place in the level's list.
    sources: BTreeMap<usize, Voice>,
    pub music: Music,
}

/// A bank, with its samples decoded as they are needed.
struct Instruments {
    bank: Bank,
    clips: Cache<u16, Clip>,
}

impl Default for Instruments {
    fn default() -> Self {
        Self { bank: Bank::default(), clips: Cache::new(4 << 20) }
    }
}

impl Instruments {
    /// A bank whose files are unused entries of the table is empty.
    fn read(disc: &Disc, body: FileNumber) -> Result<Self> {
        let files = disc.file(body)?.zip(disc.file(FileNumber(body.0.wrapping_add(1)))?);
        let bank = files.map(|(body, header)| Bank::read(&header, Some(&body))).transpose()?;
        Ok(Self { bank: bank.unwrap_or_default(), ..Self::default() })
    }

    fn tone(&self, [program, tone, _]: [u8; 3]) -> Option<Tone> {
        self.bank.programs.get(&program)?.get(usize::from(tone)).copied()
    }

    fn clip(&mut self, sample: u16) -> Arc<Clip> {
        self.clips.get_or_insert_with(sample, || {
            let clip = self.bank.clip(sample, 0).unwrap_or_default();
            let size = clip.byte_size();
            (clip, size)
        })
    }

    /// A tick of a held note, which repeats if its sample does. Returns whether it goes on.
    fn play(&mut self, sample: u16, rate: u32, gain: Gain, voice: &mut Voice, mix: &mut Mix) -> bool {
        let clip = self.clip(sample);
        voice.looped = clip.loop_frames.is_some();
        voice.play_part(0, &clip, clip.frames(), rate, gain, mix).is_none()
    }
}

#[derive(Default)]
pub struct Speaker {
    effects: Instruments,
    /// The program, tone and note of each effect.
    keys: Vec<[u8; 3]>,
    sources: Vec<(Source, [u8; 3])>,
    band: Instruments,
    songs: Vec<Song>,
}

/// How far to the right of the camera a place lies, out of 4096.
fn side(level: &Level, camera: &Camera, place: Vector) -> i32 {
    let tables = &level.trigonometry;
    tables.sin(tables.heading_of(place - camera.eye).plus(-camera.heading.parts()))
}

/// Out of 127. A difference of height counts twice (0x8006fd68).
fn loudness(source: &Source, eye: Vector) -> i64 {
    let [x, y, z] = (source.position - eye).axes().map(|apart| i64::from(apart).pow(2));
    let [near, far, volume] = [source.near, source.far, source.volume.into()].map(i64::from);
    match (x >> 14) + (y >> 12) + (z >> 14) {
        distance if distance < near => volume,
        distance if distance > far => 0,
        distance => {
            volume
                - (far - near)
                    .checked_div(volume)
                    .and_then(|step| (distance - near).checked_div(step))
                    .unwrap_or(0)
        }
    }
}

impl Speaker {
    /// Without its music.
    pub fn read(disc: &Disc, level: &Level) -> Result<Self> {
        let (executable, number) = (&disc.executable, level.number);
        let Some(set) = executable.song_set(number)? else { return Ok(Self::default()) };
        let keyed =
            |source: &Source| Ok(executable.source_key(number, source.sound)?.map(|key| (*source, key)));
        Ok(Self {
            effects: Instruments::read(disc, set.effects)
                .within(|| format!("the sound effects of {number}"))?,
            keys: executable.effects()?,
            sources: level
                .data
                .landmarks
                .sources
                .iter()
                .map(keyed)
                .filter_map(Result::transpose)
                .collect::<Result<_>>()?,
            ..Self::default()
        })
    }

    pub fn read_music(&mut self, disc: &Disc, level: &Level) -> Result<()> {
        let mut read = || {
            let Some([bank, songs]) = disc.executable.song_set(level.number)?.and_then(|set| set.music)
            else {
                return Ok(());
            };
            self.band = Instruments::read(disc, bank)?;
            self.songs = disc.file(songs)?.map_or(Ok(Vec::new()), |bytes| sep::read(&bytes))?;
            Ok::<_, Error>(())
        };
        read().within(|| format!("the music of {}", level.number))
    }

    /// A sound fades with its distance from the camera, and lies to its side.
    pub fn start(&self, cue: Cue, level: &Level, camera: &Camera, sounds: &mut Sounds, output: &mut Output) {
        let (key, place) = match cue {
            Cue::Effect(effect, place) => (self.keys.get(usize::from(effect.0)).copied(), place),
            Cue::Footstep(note) => (Some([0, 0, note]), camera.aim),
            Cue::Song(song) => return sounds.music.change_to(song),
            Cue::Lacking(kind, number) => {
                return output.report(Problem::unimplemented(kind, number.to_string()));
            }
        };
        let Some((tone, [.., note])) = key.and_then(|key| Some((self.effects.tone(key)?, key))) else {
            return;
        };
        let loudness = (EARSHOT - (place - camera.eye).length()).max(0) * i32::from(tone.volume);
        let gain = Gain::of(loudness, EARSHOT * 127).panned(side(level, camera, place), 8192);
        sounds.effects.drain(..sounds.effects.len().saturating_sub(VOICES - 1));
        sounds.effects.push(Note {
            sample: tone.sample,
            rate: tone.rate(note),
            gain,
            voice: Voice::new(false),
        });
    }

    /// A source takes one of three voices when it comes into hearing, and keeps it until it leaves (0x8006f88c).
    fn play_sources(
        &mut self,
        voices: &mut BTreeMap<usize, Voice>,
        level: &Level,
        camera: &Camera,
        mix: &mut Mix,
    ) {
        for (index, (source, key)) in self.sources.iter().enumerate() {
            let loudness = loudness(source, camera.eye).min(100) as i32;
            let Some(tone) = self.effects.tone(*key).filter(|_| loudness > 0) else {
                voices.remove(&index);
                continue;
            };
            if voices.len() < SOURCE_VOICES || voices.contains_key(&index) {
                let gain = Gain::of(loudness * i32::from(tone.volume), 127 * 127);
                let gain = gain.panned(side(level, camera, source.position), 8192);
                self.effects.play(
                    tone.sample,
                    tone.rate(key[2]),
                    gain,
                    voices.entry(index).or_default(),
                    mix,
                );
            }
        }
    }

    pub fn play(&mut self, sounds: &mut Sounds, level: &Level, camera: &Camera, output: &mut Output) {
        let mut mix = Mix::default();
        sounds.effects.retain_mut(|Note { sample, rate, gain, voice }| {
            let clip = self.effects.clip(*sample);
            voice.play_part(0, &clip, clip.frames(), *rate, *gain, &mut mix).is_none()
        });
        self.play_sources(&mut sounds.sources, level, camera, &mut mix);
        if let Err(error) = sounds.music.play(&self.songs, &mut self.band, &mut mix) {
            output.report(error);
        }
        mix.write_to(&mut output.sound);
    }
}
