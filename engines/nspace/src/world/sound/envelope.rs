//! The sound chip's attack, decay, sustain and release.

use greenroom_core::SAMPLES_PER_TICK;
use serde::{Deserialize, Serialize};

pub const FULL: i32 = 0x7fff;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Phase {
    #[default]
    Attack,
    Decay,
    Sustain,
    Release,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Envelope {
    phase: Phase,
    level: u16,
    /// The samples since the last step.
    waited: u32,
}

impl Envelope {
    pub fn release(&mut self) {
        self.phase = Phase::Release;
    }

    pub fn is_released(&self) -> bool {
        self.phase == Phase::Release
    }

    pub fn has_died(&self) -> bool {
        self.is_released() && self.level == 0
    }

    /// Goes on by a tick, and gives its mean level. `words` are the tone's.
    pub fn advance(&mut self, words: [u16; 2]) -> i32 {
        (0..SAMPLES_PER_TICK).map(|_| self.sample(words)).sum::<i32>() / SAMPLES_PER_TICK as i32
    }

    fn sample(&mut self, words: [u16; 2]) -> i32 {
        let ([first, second], level) = (words.map(i32::from), i32::from(self.level).min(FULL));
        let (is_exponential, shift, step) = match self.phase {
            Phase::Attack => (first >> 15 != 0, first >> 10 & 31, 7 - (first >> 8 & 3)),
            Phase::Decay => (true, first >> 4 & 15, -8),
            Phase::Sustain if second >> 14 & 1 == 0 => {
                (second >> 15 != 0, second >> 8 & 31, 7 - (second >> 6 & 3))
            }
            Phase::Sustain => (second >> 15 != 0, second >> 8 & 31, (second >> 6 & 3) - 8),
            Phase::Release => (second >> 5 & 1 != 0, second & 31, -8),
        };
        let is_slowed = is_exponential && step > 0 && level > 0x6000;
        self.waited = self.waited.saturating_add(1);
        if self.waited < 1 << ((shift - 11).max(0) + 2 * i32::from(is_slowed)) {
            return level;
        }
        let step = step << (11 - shift).max(0);
        let level =
            (level + if is_exponential && step < 0 { (step * level) >> 15 } else { step }).clamp(0, FULL);
        self.phase = match self.phase {
            Phase::Attack if level == FULL => Phase::Decay,
            Phase::Decay if level <= ((first & 15) + 1) << 11 => Phase::Sustain,
            phase => phase,
        };
        (self.level, self.waited) = (level as u16, 0);
        level
    }
}
