//! The world's sound cues, played from the level's bank of effects.

use greenroom_audio::{Clip, Gain, Mix, Voice};
use greenroom_core::{Cache, Context, Output, Result};
use serde::{Deserialize, Serialize};

use super::{Camera, World};
use crate::assets::Level;
use crate::format::fixed::Vector;
use crate::format::playstation::vab::Bank;
use crate::format::{Disc, FileNumber, LevelNumber};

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
    pub const COLLECTED: Self = Self(173);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    Effect(Effect, Vector),
    /// The bank's first tone, at this note.
    Footstep(u8),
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
const EARSHOT: i32 = 16_384;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Note {
    sample: u16,
    rate: u32,
    gain: Gain,
    voice: Voice,
}

pub struct Speaker {
    bank: Bank,
    effects: Vec<[u8; 3]>,
    clips: Cache<(u16, u32), Clip>,
}

impl Default for Speaker {
    fn default() -> Self {
        Self { bank: Bank::default(), effects: Vec::new(), clips: Cache::new(4 << 20) }
    }
}

impl Speaker {
    pub fn read(disc: &Disc, level: LevelNumber) -> Result<Self> {
        let Some(number) = disc.executable.effects_bank(level)? else { return Ok(Self::default()) };
        let (Some(body), Some(header)) =
            (disc.file(number)?, disc.file(FileNumber(number.0.wrapping_add(1)))?)
        else {
            return Ok(Self::default());
        };
        let bank = Bank::read(&header, Some(&body)).within(|| format!("the sound effects of {level}"))?;
        Ok(Self { bank, effects: disc.executable.effects()?, ..Self::default() })
    }

    /// A sound fades with its distance from the camera, and lies to its side.
    pub fn start(&self, cue: Cue, level: &Level, camera: &Camera, notes: &mut Vec<Note>) -> Option<()> {
        let ([program, tone, note], place) = match cue {
            Cue::Effect(effect, place) => (*self.effects.get(usize::from(effect.0))?, place),
            Cue::Footstep(note) => ([0, 0, note], camera.aim),
        };
        let tone = self.bank.programs.get(&program)?.get(usize::from(tone))?;
        let (tables, way) = (&level.trigonometry, place - camera.eye);
        let loudness = (EARSHOT - way.length()).max(0) * i32::from(tone.volume);
        let side = tables.sin(tables.heading_of(way).plus(-camera.heading.parts()));
        let gain = Gain::of(loudness, EARSHOT * 127).panned(side, 8192);
        notes.drain(..notes.len().saturating_sub(VOICES - 1));
        notes.push(Note { sample: tone.sample, rate: tone.rate(note), gain, voice: Voice::new(false) });
        Some(())
    }

    pub fn play(&mut self, notes: &mut Vec<Note>, output: &mut Output) {
        if notes.is_empty() {
            return;
        }
        let mut mix = Mix::default();
        notes.retain_mut(|Note { sample, rate, gain, voice }| {
            let clip = self.clips.get_or_insert_with((*sample, *rate), || {
                let clip = self.bank.clip(*sample, *rate).unwrap_or_default();
                let size = clip.byte_size();
                (clip, size)
            });
            voice.play(&clip, *gain, &mut mix)
        });
        mix.write_to(&mut output.sound);
    }
}
