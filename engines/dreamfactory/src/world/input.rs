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

/// The presses that wait while the game is busy.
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
    KeyUp { name: Name },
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
                let button =
                    [Key::Mouse, Key::Mouse2].into_iter().zip(1..).find(|(own, _)| *own == key && !repeats);
                match (button, self.name(key, old_names)) {
                    (Some((_, button)), _) => self.post(Event::Click { at: self.pointer, button })?,
                    (_, Some(name)) if !repeats || self.queue.is_empty() => {
                        self.post(Event::Key { name, repeats })?
                    }
                    _ => {}
                }
            }
            Input::Release(key) => {
                if let Some(name) = self.name(key, old_names).filter(|_| self.held.contains(&key)) {
                    // It is not left out with the presses, or the game would believe the key to be held.
                    let event = Event::KeyUp { name };
                    self.queue.retain(|waiting| *waiting != event);
                    self.queue.push_back(event);
                }
                self.held.remove(&key);
            }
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

    /// `None` for what scripts do not hear of as a key.
    fn name(&self, key: Key, old_names: bool) -> Option<Name> {
        let name = match key {
            Key::Mouse | Key::Mouse2 | Key::Shift | Key::Control | Key::Alt | Key::Command => return None,
            Key::Up | Key::Down | Key::Left | Key::Right if old_names => format!("{key}arrow"),
            _ => key.character(self.held.contains(&Key::Shift)).map_or(key.to_string(), String::from),
        };
        Some(name.into())
    }

    fn post(&mut self, event: Event) -> Result<()> {
        let presses = self.queue.iter().filter(|event| !matches!(event, Event::KeyUp { .. })).count();
        limits::count("presses waiting for the game", presses.min(LONGEST_QUEUE) + 1, LONGEST_QUEUE)?;
        self.queue.push_back(event);
        Ok(())
    }

    pub fn button_is_down(&self) -> bool {
        self.held.contains(&Key::Mouse) || self.held.contains(&Key::Mouse2)
    }
}
