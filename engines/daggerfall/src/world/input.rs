//! Keys, mouse and stick.

use greenroom_core::{Control, Input, Key, Keys};
use serde::{Deserialize, Serialize};

use super::Intent;

const RUN: &[Key] = &[Key::Shift];
const RISE: &[Key] = &[Key::Space];
const SINK: &[Key] = &[Key::C];
pub(crate) const USE: &[Key] = &[Key::Mouse, Key::E, Key::Enter];
const STRIKE: &[Key] = &[Key::Mouse2, Key::Q];
pub const MAP: &[Key] = &[Key::M, Key::Tab];
pub(crate) const FLY: &[Key] = &[Key::F];
pub(crate) const LIGHT: &[Key] = &[Key::T];
/// In 1/2048 turn a tick. A count of the mouse is one.
const KEY_TURN: f32 = 12.0;

pub(crate) const CONTROLS: &[Control] = &[
    Control { keys: &[Key::W, Key::A, Key::S, Key::D], action: "Walk; the mouse looks" },
    Control { keys: &[Key::Up, Key::Left, Key::Down, Key::Right], action: "Walk and turn" },
    Control { keys: &[Key::PageUp, Key::PageDown], action: "Look up and down; peel the map" },
    Control { keys: RUN, action: "Run" },
    Control { keys: RISE, action: "Jump, swim up; hold to climb a wall" },
    Control { keys: SINK, action: "Crouch, dive" },
    Control { keys: USE, action: "Use" },
    Control { keys: STRIKE, action: "Strike, force a lock" },
    Control { keys: MAP, action: "Map" },
    Control { keys: &[Key::Minus, Key::Equals], action: "Zoom the map" },
    Control { keys: LIGHT, action: "Torch, no torch, full light" },
    Control { keys: FLY, action: "Fly" },
];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Controller {
    pub keys: Keys,
    stick: [i32; 2],
    /// In this tick.
    #[serde(skip)]
    look: [f32; 2],
    /// Down or up, in the tick in which the stick goes over.
    #[serde(skip)]
    flick: i32,
}

impl Controller {
    pub fn apply(&mut self, inputs: &[Input]) {
        self.keys.next_frame();
        self.look = [0.0; 2];
        let lean = |[_, y]: [i32; 2]| (y / 64).signum();
        let before = lean(self.stick);
        for input in inputs {
            match *input {
                Input::Look { dx, dy } => self.look = [self.look[0] + dx as f32, self.look[1] - dy as f32],
                Input::Stick { x, y } => self.stick = [x, y],
                _ => self.keys.apply(input),
            }
        }
        self.flick = if lean(self.stick) == before { 0 } else { lean(self.stick) };
    }

    /// How many lines down a list the player asks to go.
    pub fn lines(&self, page: i32) -> i32 {
        let way = |down: &[Key], up: &[Key]| {
            i32::from(self.keys.is_pressed(down)) - i32::from(self.keys.is_pressed(up))
        };
        self.flick
            + way(&[Key::Down, Key::S], &[Key::Up, Key::W])
            + page * way(&[Key::Right, Key::D, Key::PageDown], &[Key::Left, Key::A, Key::PageUp])
    }

    pub fn axis(&self, more: &[Key], less: &[Key]) -> f32 {
        self.keys.axis(more, less).into()
    }

    pub fn intent(&self, has_map: bool) -> Intent {
        let [right, back] = self.stick.map(|part| part.clamp(-127, 127) as f32 / 127.0);
        let tilt = if has_map { 0.0 } else { self.axis(&[Key::PageUp], &[Key::PageDown]) };
        Intent {
            walk: [
                self.axis(&[Key::D], &[Key::A]),
                self.axis(&[Key::W, Key::Up], &[Key::S, Key::Down]) - back,
            ],
            turn: [
                self.look[0] + KEY_TURN * (self.axis(&[Key::Right], &[Key::Left]) + right),
                self.look[1] + KEY_TURN / 2.0 * tilt,
            ],
            runs: self.keys.is_held(RUN),
            rises: self.keys.is_held(RISE),
            sinks: self.keys.is_held(SINK),
            uses: self.keys.is_pressed(USE),
            strikes: self.keys.is_pressed(STRIKE),
        }
    }
}
