//! The window's events as a game's input.

use std::collections::{BTreeMap, VecDeque};

use eframe::egui::{self, Event, Modifiers, PointerButton, Vec2};
use greenroom_player::{Action, Control, Input, Key};

use crate::command::Command;
use crate::gamepad::{Button, PadEvent, Stick};
use crate::storage::settings::{Bindings, Settings};
use crate::view::View;

/// A stick that leans less than this is at rest.
const DEAD_ZONE: f32 = 0.2;

/// What pressed a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    /// A place on the keyboard or the mouse.
    Key(Key),
    Pad(Button),
}

#[derive(Default)]
pub(crate) struct Controls {
    pub commands: Vec<Command>,
    engine: &'static str,
    /// Whether the left stick moves the pointer, as the engine has no use for a stick.
    stick_points: bool,
    /// Whether the window's own boxes and fields have the keyboard. Only function keys are commands then.
    pub diverted: bool,
    commands_held: BTreeMap<Source, Command>,
    sticks: [Vec2; 2],
    stick_sent: [i32; 2],
    /// Where the stick has moved the pointer to, until the mouse moves.
    pub pad_pointer: Option<Vec2>,
    /// Whether motion turns the view instead of moving a pointer.
    pub captured: bool,
    pending: VecDeque<Input>,
    /// The game's keys that are down, by what pressed them.
    held: BTreeMap<Source, Key>,
    modifiers: Modifiers,
    pointer: Option<[i32; 2]>,
    motion: Vec2,
}

impl Controls {
    pub(crate) fn new(engine: &'static str, card: &[Control]) -> Self {
        let stick_points = card.first().is_some_and(|control| control.keys == [Key::Mouse]);
        Self { engine, stick_points, ..Self::default() }
    }

    pub(crate) fn is_held(&self, command: Command) -> bool {
        self.commands_held.values().any(|&held| held == command)
    }

    pub(crate) fn hear_pad(&mut self, event: PadEvent, bindings: &Bindings) {
        match event {
            PadEvent::Axis(stick, axis, value) => self.sticks[stick as usize][axis] = value,
            PadEvent::Button(button, false) => self.release(Source::Pad(button)),
            PadEvent::Button(button, true) => match (button.command(), button.key(self.engine, bindings)) {
                (Some(command), _) => self.command(Source::Pad(button), command),
                (None, Some(key)) => self.press(Source::Pad(button), key),
                (None, None) => {}
            },
            PadEvent::Gone => {
                self.sticks = Default::default();
                self.release_all();
            }
        }
    }

    pub(crate) fn hear(&mut self, events: &[Event], view: &View, settings: &Settings) {
        let bindings = settings.bindings(self.engine);
        let mut events = events.iter().peekable();
        while let Some(event) = events.next() {
            match *event {
                Event::Key { key, physical_key, pressed, repeat, modifiers } => {
                    self.set_modifiers(modifiers, bindings);
                    let typed = match events.next_if(|next| pressed && matches!(next, Event::Text(_))) {
                        Some(Event::Text(text)) => Some(text.as_str()),
                        _ => None,
                    };
                    self.key([key, physical_key.unwrap_or(key)], pressed, repeat, typed, settings);
                }
                Event::Text(ref text) => self.type_text(text),
                // The toolkit keeps these presses for the clipboard, but passes on their releases.
                Event::Copy => self.press_key(Key::C, Key::C, bindings),
                Event::Cut => self.press_key(Key::X, Key::X, bindings),
                Event::Paste(_) => self.press_key(Key::V, Key::V, bindings),
                Event::ModifiersChanged(modifiers) => self.set_modifiers(modifiers, bindings),
                Event::PointerMoved(place) => {
                    self.pad_pointer = None;
                    self.point(view.pixel_at(place));
                }
                Event::MouseMoved(motion) if self.captured => self.motion += motion,
                Event::PointerButton { pos, button, pressed, .. } => {
                    let key = match button {
                        PointerButton::Primary => Key::Mouse,
                        PointerButton::Secondary => Key::Mouse2,
                        _ => continue,
                    };
                    if !pressed {
                        self.release(Source::Key(key));
                    } else if self.captured || view.area.contains(pos) {
                        self.point(view.pixel_at(pos));
                        self.press(Source::Key(key), key);
                    }
                }
                Event::WindowFocused(false) => self.release_all(),
                _ => {}
            }
        }
    }

    fn key(
        &mut self,
        keys: [egui::Key; 2],
        pressed: bool,
        repeat: bool,
        typed: Option<&str>,
        settings: &Settings,
    ) {
        let [key, place] = keys.map(game_key);
        let (Some(key), Some(place)) = (key.or(place), place.or(key)) else {
            return typed.into_iter().for_each(|text| self.type_text(text));
        };
        let bindings = settings.bindings(self.engine);
        let is_function_key = (Key::F1..=Key::F12).contains(&key);
        let is_command = !self.modifiers.shift && (is_function_key || !self.diverted);
        // Engines know the US layout. What another one types goes as text; letters stay keys under Caps Lock.
        let foreign = typed.filter(|text| {
            let expected = key.character(self.modifiers.shift);
            expected.is_none_or(|expected| !text.eq_ignore_ascii_case(&expected.to_string()))
        });
        match (settings.hot_keys.command(key).filter(|_| is_command), foreign) {
            _ if !pressed => self.release(Source::Key(place)),
            (Some(command), _) if repeat && command != Command::Step => {}
            (Some(command), _) => self.command(Source::Key(place), command),
            (None, Some(text)) => self.type_text(text),
            (None, None) => self.press_key(place, key, bindings),
        }
    }

    fn command(&mut self, source: Source, command: Command) {
        self.commands.push(command);
        self.commands_held.insert(source, command);
    }

    fn set_modifiers(&mut self, now: Modifiers, bindings: &Bindings) {
        self.modifiers = now;
        for (key, down) in modifier_keys(now) {
            if !down {
                self.release(Source::Key(key));
            } else if !self.held.contains_key(&Source::Key(key)) {
                self.press_key(key, key, bindings);
            }
        }
    }

    fn type_text(&mut self, text: &str) {
        self.pending.extend((!self.diverted).then(|| Input::Type(text.into())));
    }

    fn press_key(&mut self, place: Key, key: Key, bindings: &Bindings) {
        if !self.diverted {
            self.press(Source::Key(place), bindings.game_key(key));
        }
    }

    /// A held key repeats its press, as it did for the originals.
    fn press(&mut self, source: Source, key: Key) {
        let key = *self.held.entry(source).or_insert(key);
        self.pending.push_back(Input::Press(key));
    }

    fn release(&mut self, source: Source) {
        self.commands_held.remove(&source);
        self.pending.extend(self.held.remove(&source).map(Input::Release));
    }

    fn release_all(&mut self) {
        self.commands_held.clear();
        self.pending.extend(std::mem::take(&mut self.held).into_values().map(Input::Release));
    }

    fn point(&mut self, [x, y]: [i32; 2]) {
        if !self.captured && self.pointer.replace([x, y]) != Some([x, y]) {
            self.pending.pop_back_if(|last| matches!(last, Input::Move { .. }));
            self.pending.push_back(Input::Move { x, y });
        }
    }

    /// Forgets what has waited for a tick, and tells the game how things stand now. It believes that
    /// the keys which `releases` names are held.
    pub(crate) fn catch_up(&mut self, releases: Vec<Action>) {
        let mut presses: Vec<_> = self.held.values().copied().collect();
        self.pending.clear();
        for action in releases {
            match action {
                Action::Input(Input::Release(key)) if presses.contains(&key) => {
                    presses.retain(|&other| other != key)
                }
                Action::Input(input) => self.pending.push_back(input),
                _ => {}
            }
        }
        self.pending.extend(self.pointer.filter(|_| !self.captured).map(|[x, y]| Input::Move { x, y }));
        self.pending.extend(presses.into_iter().map(Input::Press));
        (self.motion, self.stick_sent) = (Vec2::ZERO, [0, 0]);
    }

    fn follow_sticks(&mut self, view: &View) {
        let leaning = |stick: Stick| {
            let lean = self.sticks[stick as usize];
            lean.normalized() * ((lean.length().min(1.0) - DEAD_ZONE) / (1.0 - DEAD_ZONE)).max(0.0)
        };
        let (left, right) = (leaning(Stick::Left), leaning(Stick::Right));
        if self.captured {
            self.motion += right * right.length() * 18.0;
        }
        if !self.stick_points {
            let [x, y] = [left.x, left.y].map(|lean| (lean * 127.0).round() as i32);
            if std::mem::replace(&mut self.stick_sent, [x, y]) != [x, y] {
                self.pending.push_back(Input::Stick { x, y });
            }
        } else if left != Vec2::ZERO {
            let by_mouse = self.pointer.map_or(view.pixels / 2.0, |[x, y]| egui::vec2(x as f32, y as f32));
            let place = self.pad_pointer.unwrap_or(by_mouse) + left * left.length() * view.pixels.x / 80.0;
            let place = place.min(view.pixels - Vec2::splat(1.0)).max(Vec2::ZERO);
            self.pad_pointer = Some(place);
            self.point([place.x as i32, place.y as i32]);
        }
    }

    /// One tick's input. A press lasts at least a tick, so that a game that polls sees it.
    pub(crate) fn take(&mut self, view: &View) -> Vec<Action> {
        self.follow_sticks(view);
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

fn modifier_keys(held: Modifiers) -> [(Key, bool); 4] {
    [(Key::Shift, held.shift), (Key::Control, held.ctrl), (Key::Alt, held.alt), (Key::Command, held.mac_cmd)]
}

/// The key that an event presses, if it does.
pub(crate) fn pressed_key(event: &Event) -> Option<Key> {
    match *event {
        Event::Key { key, pressed: true, .. } => game_key(key),
        Event::ModifiersChanged(held) => {
            modifier_keys(held).into_iter().find_map(|(key, down)| down.then_some(key))
        }
        _ => None,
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
        controls.hear(events, &View::default(), &Settings::default());
        controls.take(&View::default()).iter().map(Action::to_string).collect()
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
    fn after_a_rewind_the_game_learns_what_is_really_held() {
        let mut controls = Controls::default();
        next_tick(&mut controls, &[egui::Key::A, egui::Key::B].map(|held| key(held, true, Modifiers::NONE)));
        controls.catch_up([Key::B, Key::C].map(|key| Action::Input(Input::Release(key))).into());
        assert_eq!(next_tick(&mut controls, &[]), ["release c", "press a"]);
    }

    #[test]
    fn a_pad_presses_the_engines_keys_and_a_resting_stick_says_nothing() {
        let mut controls = Controls::new("nspace", &[]);
        let mut tick = |event| {
            controls.hear_pad(event, &Bindings::default());
            next_tick(&mut controls, &[]).join(", ")
        };
        assert_eq!(tick(PadEvent::Axis(Stick::Left, 1, -0.1)), "");
        assert_eq!(tick(PadEvent::Axis(Stick::Left, 1, -1.0)), "stick 0 -127");
        assert_eq!(tick(PadEvent::Button(Button::South, true)), "press space");
        assert_eq!(tick(PadEvent::Gone), "release space, stick 0 0");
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
