//! The window's events as a game's input.

use std::collections::{BTreeMap, VecDeque};

use eframe::egui::{self, Event, Modifiers, PointerButton, Vec2};
use greenroom_player::{Action, Input, Key};

use crate::view::View;

/// What the player's own keys and buttons do. With Shift held, these keys go to the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Pause,
    FullScreen,
    Screenshot,
}

#[derive(Default)]
pub(crate) struct Controls {
    pub commands: Vec<Command>,
    /// Whether motion turns the view instead of moving a pointer.
    pub captured: bool,
    pending: VecDeque<Input>,
    /// The game's keys that are down, by the place on the keyboard or mouse that pressed them.
    held: BTreeMap<Key, Key>,
    modifiers: Modifiers,
    pointer: Option<[i32; 2]>,
    motion: Vec2,
}

impl Controls {
    pub(crate) fn hear(&mut self, events: &[Event], view: &View) {
        let mut events = events.iter().peekable();
        while let Some(event) = events.next() {
            match *event {
                Event::Key { key, physical_key, pressed, repeat, modifiers } => {
                    self.set_modifiers(modifiers);
                    let typed = match events.next_if(|next| pressed && matches!(next, Event::Text(_))) {
                        Some(Event::Text(text)) => Some(text.as_str()),
                        _ => None,
                    };
                    self.key(key, physical_key.unwrap_or(key), pressed, repeat, typed);
                }
                Event::Text(ref text) => self.pending.push_back(Input::Type(text.clone())),
                // The toolkit keeps these presses for the clipboard, but passes on their releases.
                Event::Copy => self.press(Key::C, Key::C),
                Event::Cut => self.press(Key::X, Key::X),
                Event::Paste(_) => self.press(Key::V, Key::V),
                Event::ModifiersChanged(modifiers) => self.set_modifiers(modifiers),
                Event::PointerMoved(place) => self.point(view.pixel_at(place)),
                Event::MouseMoved(motion) if self.captured => self.motion += motion,
                Event::PointerButton { pos, button, pressed, .. } => {
                    let key = match button {
                        PointerButton::Primary => Key::Mouse,
                        PointerButton::Secondary => Key::Mouse2,
                        _ => continue,
                    };
                    if !pressed {
                        self.release(key);
                    } else if self.captured || view.area.contains(pos) {
                        self.point(view.pixel_at(pos));
                        self.press(key, key);
                    }
                }
                Event::WindowFocused(false) => self.release_all(),
                _ => {}
            }
        }
    }

    fn key(&mut self, key: egui::Key, place: egui::Key, pressed: bool, repeat: bool, typed: Option<&str>) {
        let command = match key {
            egui::Key::F9 => Some(Command::Pause),
            egui::Key::F11 => Some(Command::FullScreen),
            egui::Key::F12 => Some(Command::Screenshot),
            _ => None,
        };
        let (key, place) = (game_key(key).or(game_key(place)), game_key(place).or(game_key(key)));
        if pressed && command.is_some() && !self.modifiers.shift {
            self.commands.extend(command.filter(|_| !repeat));
            return;
        }
        // Engines know the US layout. What another one types goes as text; letters stay keys under Caps Lock.
        let foreign = typed.filter(|text| {
            let expected = key.and_then(|key| key.character(self.modifiers.shift));
            expected.is_none_or(|expected| !text.eq_ignore_ascii_case(&expected.to_string()))
        });
        match (foreign, key.zip(place)) {
            (Some(text), _) => self.pending.push_back(Input::Type(text.into())),
            (None, Some((key, place))) if pressed => self.press(place, key),
            (None, Some((_, place))) => self.release(place),
            (None, None) => {}
        }
    }

    fn set_modifiers(&mut self, now: Modifiers) {
        self.modifiers = now;
        for (key, down) in [
            (Key::Shift, now.shift),
            (Key::Control, now.ctrl),
            (Key::Alt, now.alt),
            (Key::Command, now.mac_cmd),
        ] {
            if !down {
                self.release(key);
            } else if !self.held.contains_key(&key) {
                self.press(key, key);
            }
        }
    }

    /// A held key repeats its press, as it did for the originals.
    fn press(&mut self, place: Key, key: Key) {
        let key = *self.held.entry(place).or_insert(key);
        self.pending.push_back(Input::Press(key));
    }

    fn release(&mut self, place: Key) {
        self.pending.extend(self.held.remove(&place).map(Input::Release));
    }

    fn release_all(&mut self) {
        self.pending.extend(std::mem::take(&mut self.held).into_values().map(Input::Release));
    }

    fn point(&mut self, [x, y]: [i32; 2]) {
        if !self.captured && self.pointer.replace([x, y]) != Some([x, y]) {
            self.pending.pop_back_if(|last| matches!(last, Input::Move { .. }));
            self.pending.push_back(Input::Move { x, y });
        }
    }

    /// While the game is paused, it must miss everything but releases.
    pub(crate) fn drop_presses(&mut self) {
        self.pending.retain(|input| matches!(input, Input::Release(_)));
        (self.pointer, self.motion) = (None, Vec2::ZERO);
    }

    /// One tick's input. A press lasts at least a tick, so that a game that polls sees it.
    pub(crate) fn take(&mut self) -> Vec<Action> {
        let mut inputs = Vec::new();
        while let Some(input) = self
            .pending
            .pop_front_if(|next| !matches!(next, Input::Release(key) if inputs.contains(&Input::Press(*key))))
        {
            inputs.push(input);
        }
        let whole = self.motion.round();
        if whole != Vec2::ZERO {
            self.motion -= whole;
            inputs.push(Input::Look { dx: whole.x as i32, dy: whole.y as i32 });
        }
        inputs.into_iter().map(Action::Input).collect()
    }
}

/// Shift, Control, Alt and Command come from the modifiers instead.
fn game_key(key: egui::Key) -> Option<Key> {
    match key {
        egui::Key::Backtick => Some(Key::Backquote),
        egui::Key::OpenBracket => Some(Key::LeftBracket),
        egui::Key::CloseBracket => Some(Key::RightBracket),
        _ => key.name().parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(key: egui::Key, pressed: bool, modifiers: Modifiers) -> Event {
        Event::Key { key, physical_key: Some(key), pressed, repeat: false, modifiers }
    }

    fn next_tick(controls: &mut Controls, events: &[Event]) -> Vec<String> {
        controls.hear(events, &View::default());
        controls.take().iter().map(Action::to_string).collect()
    }

    #[test]
    fn every_key_of_an_input_file_can_be_pressed() {
        let reached: Vec<_> = egui::Key::ALL.iter().filter_map(|&key| game_key(key)).collect();
        let others: Vec<_> =
            Key::ALL.iter().filter(|key| !reached.contains(key)).map(|key| key.name()).collect();
        assert_eq!(others, ["mouse", "mouse2", "shift", "control", "alt", "command"]);
    }

    #[test]
    fn a_quick_tap_spans_two_ticks_and_other_layouts_type() {
        let mut controls = Controls::default();
        let tap = |text: &str| {
            [
                key(egui::Key::A, true, Modifiers::NONE),
                Event::Text(text.into()),
                key(egui::Key::A, false, Modifiers::NONE),
            ]
        };
        assert_eq!(next_tick(&mut controls, &tap("a")), ["press a"]);
        assert_eq!(next_tick(&mut controls, &tap("ä")), ["release a", "type \"ä\""]);
    }

    #[test]
    fn shift_passes_a_hot_key_on_and_losing_focus_lets_go() {
        let mut controls = Controls::default();
        let events = [key(egui::Key::F9, true, Modifiers::NONE), key(egui::Key::F11, true, Modifiers::SHIFT)];
        assert_eq!(next_tick(&mut controls, &events), ["press shift", "press f11"]);
        assert_eq!(controls.commands, [Command::Pause]);
        assert_eq!(
            next_tick(&mut controls, &[Event::WindowFocused(false)]),
            ["release shift", "release f11"]
        );
    }
}
