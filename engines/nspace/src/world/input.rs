//! Keys and stick, as the pad.

use greenroom_core::{Control, Input, Key, Keys};
use serde::{Deserialize, Serialize};

use crate::format::fixed::{ONE, Vector};

const JUMP: &[Key] = &[Key::Space];
const WALK: &[Key] = &[Key::Shift];
const GRAB: &[Key] = &[Key::E];
const ACT: &[Key] = &[Key::F, Key::Enter];
const CAMERA: &[Key] = &[Key::R];
const HOME: &[Key] = &[Key::H];

pub const CONTROLS: &[Control] = &[
    Control {
        keys: &[Key::Up, Key::Left, Key::Down, Key::Right, Key::W, Key::A, Key::S, Key::D],
        action: "Run",
    },
    Control { keys: WALK, action: "Walk" },
    Control { keys: JUMP, action: "Jump; higher if held" },
    Control { keys: GRAB, action: "Pick up or put down" },
    Control { keys: ACT, action: "Use or throw" },
    Control { keys: CAMERA, action: "Camera behind" },
    Control { keys: HOME, action: "Back to the house" },
];

/// The pad as one frame sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pad {
    /// Right along x and away along z, each to 4096.
    pub stick: Vector,
    /// Square
    pub walks: bool,
    /// Cross
    pub holds_jump: bool,
    /// These are set in the frame of the press only.
    pub jumps: bool,
    /// Circle
    pub grabs: bool,
    /// Triangle
    pub acts: bool,
    /// R1
    pub resets_camera: bool,
    /// The pause menu's way out of a level.
    pub goes_home: bool,
}

/// The keys and the stick, between two frames.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Controller {
    keys: Keys,
    stick: Vector,
}

impl Controller {
    pub fn apply(&mut self, input: &Input) {
        match *input {
            Input::Stick { x, y } => {
                self.stick = Vector::new(x.clamp(-127, 127), 0, -y.clamp(-127, 127)).scaled(ONE.into(), 127)
            }
            _ => self.keys.apply(input),
        }
    }

    pub fn sample(&mut self) -> Pad {
        let axis = |more: &[Key], less: &[Key]| ONE * i32::from(self.keys.axis(more, less));
        let keys = Vector::new(
            axis(&[Key::Right, Key::D], &[Key::Left, Key::A]),
            0,
            axis(&[Key::Up, Key::W], &[Key::Down, Key::S]),
        );
        let pad = Pad {
            stick: keys.zip(self.stick, |key, stick| if key == 0 { stick } else { key }),
            walks: self.keys.is_held(WALK),
            holds_jump: self.keys.is_held(JUMP),
            jumps: self.keys.is_pressed(JUMP),
            grabs: self.keys.is_pressed(GRAB),
            acts: self.keys.is_pressed(ACT),
            resets_camera: self.keys.is_pressed(CAMERA),
            goes_home: self.keys.is_pressed(HOME),
        };
        self.keys.next_frame();
        pad
    }
}
