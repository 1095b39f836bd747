use serde::{Deserialize, Serialize};

use super::World;
use crate::fixed::Vector;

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
