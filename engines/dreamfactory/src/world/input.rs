//! The pointer, the keys and the queue of events.

use std::collections::{BTreeSet, VecDeque};

use greenroom_core::{Control, Input, Key, Result, limits};
use greenroom_gfx::Point;
use serde::{Deserialize, Serialize};

use crate::format::Name;

pub const CONTROLS: &[Control] = &[
    Control { keys: &[Key::Mouse], action: "Use things; rest at an edge to look round" },
    Control { keys: &[Key::Left, Key::Right], action: "Turn" },
    Control { keys: &[Key::Up], action: "Walk" },
    Control { keys: &[Key::Space], action: "Hold to skip an opening" },
    Control { keys: &[Key::Escape], action: "Skip a film or a line" },
];

/// What the player does beyond this while the game is busy is left out, as by a full keyboard buffer.
const LONGEST_QUEUE: usize = 8;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Devices {
    pub pointer: Point,
    pub held: BTreeSet<Key>,
    pub queue: VecDeque<Event>,
    /// Of the press being handled: 1 is the left button and 2 the right.
    pub button: i32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    Click { at: Point, button: i32 },
    Key { name: Name, repeats: bool },
}

impl Event {
    pub fn is_escape(&self) -> bool {
        matches!(self, Self::Key { name, .. } if name.is("escape"))
    }
}

impl Devices {
    pub fn take(&mut self, input: &Input, old_names: bool) -> Result<()> {
        match *input {
            Input::Move { x, y } => {
                self.pointer = Point::new(x.clamp(-32_000, 32_000), y.clamp(-32_000, 32_000))
            }
            Input::Press(key) => {
                let repeats = !self.held.insert(key);
                let name = match key {
                    Key::Mouse | Key::Mouse2 if !repeats => {
                        let button = if key == Key::Mouse { 1 } else { 2 };
                        self.post(Event::Click { at: self.pointer, button });
                        return Ok(());
                    }
                    Key::Mouse | Key::Mouse2 | Key::Shift | Key::Control | Key::Alt | Key::Command => {
                        return Ok(());
                    }
                    Key::Up | Key::Down | Key::Left | Key::Right if old_names => format!("{key}arrow"),
                    _ => key.character(self.held.contains(&Key::Shift)).map_or(key.to_string(), String::from),
                };
                if !repeats || self.queue.is_empty() {
                    self.post(Event::Key { name: name.into(), repeats });
                }
            }
            Input::Release(key) => _ = self.held.remove(&key),
            Input::Type(ref text) => {
                for typed in text.chars() {
                    limits::count("waiting keys", self.queue.len() + 1, limits::WAITING_EVENTS)?;
                    self.queue.push_back(Event::Key { name: typed.to_string().into(), repeats: false });
                }
            }
            Input::Look { .. } | Input::Stick { .. } => {}
        }
        Ok(())
    }

    fn post(&mut self, event: Event) {
        if self.queue.len() < LONGEST_QUEUE {
            self.queue.push_back(event);
        }
    }

    pub fn button_is_down(&self) -> bool {
        self.held.contains(&Key::Mouse) || self.held.contains(&Key::Mouse2)
    }
}
