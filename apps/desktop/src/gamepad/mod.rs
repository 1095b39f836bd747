//! Gamepads, all heard as one.

#[cfg_attr(target_os = "linux", path = "joystick.rs")]
#[cfg_attr(not(target_os = "linux"), path = "gilrs.rs")]
mod device;
#[cfg(target_os = "linux")]
mod layout;

use std::sync::mpsc::{Receiver, Sender, channel};

use eframe::egui;
use greenroom_player::Key;
use serde::{Deserialize, Serialize};

use crate::command::Command;
use crate::storage::settings::Bindings;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Button {
    South,
    East,
    West,
    North,
    LeftBumper,
    RightBumper,
    Select,
    Up,
    Down,
    Left,
    Right,
    LeftTrigger,
    RightTrigger,
    Start,
}

impl Button {
    /// Those whose keys can be changed.
    pub(crate) const FREE: [(Self, &str); 7] = [
        (Self::South, "Bottom button"),
        (Self::East, "Right button"),
        (Self::West, "Left button"),
        (Self::North, "Top button"),
        (Self::LeftBumper, "Left bumper"),
        (Self::RightBumper, "Right bumper"),
        (Self::Select, "Select"),
    ];

    pub(crate) fn command(self) -> Option<Command> {
        match self {
            Self::LeftTrigger => Some(Command::Rewind),
            Self::RightTrigger => Some(Command::FastForward),
            Self::Start => Some(Command::Pause),
            _ => None,
        }
    }

    pub(crate) fn key(self, engine: &str, bindings: &Bindings) -> Option<Key> {
        use Key::*;
        let free = match engine {
            "daggerfall" => [Space, C, E, Q, Shift, T, M],
            "nspace" => [Space, E, Shift, F, Shift, R, H],
            "grime" => [Enter, Period, U, I, Shift, E, Escape],
            _ => [Mouse, Escape, Space, Enter, Shift, Mouse2, Tab],
        };
        let usual = free.into_iter().chain([Up, Down, Left, Right]).nth(self as usize);
        bindings.pad.get(&self).copied().unwrap_or(usual)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stick {
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PadEvent {
    Button(Button, bool),
    /// Across (0) or down (1), from -1 to 1.
    Axis(Stick, usize, f32),
    /// A pad was unplugged, and holds nothing now.
    Gone,
}

/// Passes events to the window, and wakes it.
#[derive(Clone)]
struct Outlet(Sender<PadEvent>, egui::Context);

impl Outlet {
    fn send(&self, event: PadEvent) {
        if self.0.send(event).is_ok() {
            self.1.request_repaint();
        }
    }
}

#[derive(Default)]
pub(crate) struct Gamepads(Option<Receiver<PadEvent>>);

impl Gamepads {
    pub(crate) fn watch(&mut self, context: &egui::Context) {
        let (sender, receiver) = channel();
        let outlet = Outlet(sender, context.clone());
        std::thread::spawn(move || device::watch(&outlet));
        self.0 = Some(receiver);
    }

    pub(crate) fn take(&self) -> Vec<PadEvent> {
        self.0.iter().flat_map(Receiver::try_iter).collect()
    }
}
