//! Plays the world's sound cues from the level's bank of effects.

use greenroom_audio::{Clip, Gain, Mix, Voice};
use greenroom_core::{Cache, Context, Output, Result};
use serde::{Deserialize, Serialize};

use crate::format::playstation::vab::Bank;
use crate::format::{Disc, FileNumber, LevelNumber};
use crate::world::{Camera, Cue, Level};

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
            let clip = self.clips.get(&(*sample, *rate)).unwrap_or_else(|| {
                let clip = self.bank.clip(*sample, *rate).unwrap_or_default();
                let size = clip.byte_size();
                self.clips.insert((*sample, *rate), clip, size)
            });
            voice.play(&clip, *gain, &mut mix)
        });
        mix.write_to(&mut output.sound);
    }
}
