use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{Input, Key};

/// The keys as one frame of a game sees them. A tap shorter than the frame still counts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Keys {
    held: BTreeSet<Key>,
    pressed: BTreeSet<Key>,
}

impl Keys {
    pub fn apply(&mut self, input: &Input) {
        match *input {
            Input::Press(key) if self.held.insert(key) => _ = self.pressed.insert(key),
            Input::Release(key) => _ = self.held.remove(&key),
            _ => {}
        }
    }

    /// Forgets the presses so far.
    pub fn next_frame(&mut self) {
        self.pressed.clear();
    }

    pub fn is_pressed(&self, any_of: &[Key]) -> bool {
        any_of.iter().any(|key| self.pressed.contains(key))
    }

    pub fn is_held(&self, any_of: &[Key]) -> bool {
        self.is_pressed(any_of) || any_of.iter().any(|key| self.held.contains(key))
    }

    /// 1, 0 or -1.
    pub fn axis(&self, more: &[Key], less: &[Key]) -> i8 {
        i8::from(self.is_held(more)) - i8::from(self.is_held(less))
    }
}
