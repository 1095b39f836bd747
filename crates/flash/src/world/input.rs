//! The mouse and the keys: buttons, dragging, and the focus.

use std::collections::{BTreeSet, VecDeque};

use greenroom_core::{Input, Key};
use serde::{Deserialize, Serialize};
use swf::{ButtonActionCondition as Condition, ClipEventFlag};

use super::Player;
use super::events::{Event, Priority, Work};
use super::node::{ButtonState, Life, NodeId, NodeKind};
use crate::format::Character;
use crate::format::timeline::{Button, Change};
use crate::limits;
use crate::script::{Machine, ObjectId, Value};
use crate::units::{Bounds, Spot, twips};

/// One thing that the user did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    /// In twips of the stage. `is_over` is false while something else lies under the pointer.
    Move {
        to: Spot,
        is_over: bool,
    },
    Mouse {
        is_down: bool,
    },
    /// With what it types, which by default follows from the key.
    KeyDown(Option<Key>, Option<char>),
    KeyUp(Key),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Drag {
    node: NodeId,
    /// Its place less the pointer's, in its parent's twips.
    grip: Spot,
    limits: Option<Bounds>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Devices {
    pub(super) queue: VecDeque<Action>,
    /// After a frame, what is under the pointer may have changed.
    pub(super) is_due_a_look: bool,
    pub mouse: Spot,
    is_over: bool,
    is_down: bool,
    pub is_pointer_hidden: bool,
    pub(super) hovered: Option<NodeId>,
    pub(super) shows_hand: bool,
    pressed: Option<NodeId>,
    drag: Option<Drag>,
    /// The last clip that was dragged, and the path of what it was over.
    pub drop: Option<(NodeId, String)>,
    pub focus: Option<NodeId>,
    pub keys: BTreeSet<u8>,
    /// `Key.getCode` and `Key.getAscii`.
    pub last_key: (u8, u32),
}

impl Devices {
    pub fn add_references(&self, found: &mut Vec<ObjectId>) {
        let nodes = [
            self.hovered,
            self.pressed,
            self.focus,
            self.drag.map(|it| it.node),
            self.drop.as_ref().map(|it| it.0),
        ];
        found.extend(nodes.into_iter().flatten().map(|node| node.0));
    }
}

const SHIFT: u8 = 16;

/// Windows' number for a key, and what `on (keyPress)` calls it if it types nothing.
fn codes(key: Key) -> (u8, u8) {
    #[rustfmt::skip]
    const NAMED: &[(Key, u8, u8)] = &[
        (Key::Left, 37, 1), (Key::Right, 39, 2), (Key::Home, 36, 3), (Key::End, 35, 4), (Key::Insert, 45, 5),
        (Key::Delete, 46, 6), (Key::Backspace, 8, 8), (Key::Enter, 13, 13), (Key::Up, 38, 14), (Key::Down, 40, 15),
        (Key::PageUp, 33, 16), (Key::PageDown, 34, 17), (Key::Tab, 9, 18), (Key::Escape, 27, 19), (Key::Shift, SHIFT, 0),
        (Key::Control, 17, 0), (Key::Command, 17, 0), (Key::Alt, 18, 0), (Key::Semicolon, 186, 0), (Key::Equals, 187, 0),
        (Key::Comma, 188, 0), (Key::Minus, 189, 0), (Key::Period, 190, 0), (Key::Slash, 191, 0), (Key::Backquote, 192, 0),
        (Key::LeftBracket, 219, 0), (Key::Backslash, 220, 0), (Key::RightBracket, 221, 0), (Key::Quote, 222, 0),
    ];
    let function = || key.name().strip_prefix('f')?.parse::<u8>().ok().map(|number| 111 + number);
    let plain =
        || key.character(false).map(|it| it.to_ascii_uppercase() as u8).or_else(function).unwrap_or(0);
    NAMED.iter().find(|it| it.0 == key).map_or_else(|| (plain(), 0), |it| (it.1, it.2))
}

impl Player {
    /// It is taken up in the next tick.
    pub fn post(&mut self, action: Action) {
        let is_news = match action {
            Action::Move { to, is_over } => {
                (to, is_over) != (self.devices.mouse, self.devices.is_over) || !self.devices.queue.is_empty()
            }
            _ => true,
        };
        if is_news && self.devices.queue.len() < limits::WAITING_EVENTS {
            self.devices.queue.push_back(action);
        }
    }

    /// Anything but a move of the pointer, whose place only the host can work out.
    pub fn post_input(&mut self, input: &Input) {
        match *input {
            Input::Press(Key::Mouse) => self.post(Action::Mouse { is_down: true }),
            Input::Release(Key::Mouse) => self.post(Action::Mouse { is_down: false }),
            Input::Press(key) if key != Key::Mouse2 => self.post(Action::KeyDown(Some(key), None)),
            Input::Release(key) if key != Key::Mouse2 => self.post(Action::KeyUp(key)),
            Input::Type(ref text) => text.chars().for_each(|character| self.post_typed(character)),
            _ => {}
        }
    }

    /// A character, as a press and a release of its own.
    fn post_typed(&mut self, character: char) {
        let key = if matches!(character, '\r' | '\n') { Some(Key::Enter) } else { Key::typing(character) };
        self.post(Action::KeyDown(key, Some(character).filter(|it| !it.is_control())));
        key.into_iter().for_each(|key| self.post(Action::KeyUp(key)));
    }

    fn mouse_in_parent(&self, node: NodeId) -> Spot {
        self[node].parent.map_or(self.devices.mouse, |parent| self.to_local(parent, self.devices.mouse))
    }

    pub(crate) fn start_drag(&mut self, node: NodeId, is_centred: bool, limits: Option<[f64; 4]>) {
        let (mouse, at) = (self.mouse_in_parent(node), self[node].matrix.shift);
        let grip = if is_centred { [0, 0] } else { [0, 1].map(|axis| at[axis].wrapping_sub(mouse[axis])) };
        let limits = limits.map(|sides| sides.map(|side| if side.is_finite() { twips(side) } else { 0 }));
        let limits = limits
            .map(|[left, top, right, bottom]| Bounds::at([left, top]).union(Bounds::at([right, bottom])));
        self.devices.drag = Some(Drag { node, grip, limits });
    }
}

impl Machine<'_> {
    pub(crate) fn stop_drag(&mut self) {
        self.drag();
        self.devices.drag = None;
    }

    fn drag(&mut self) {
        let Some(Drag { node, grip, limits }) =
            self.devices.drag.filter(|it| self[it.node].life == Life::Here)
        else {
            return;
        };
        let mouse = self.mouse_in_parent(node);
        let [x, y] = [0, 1].map(|axis| mouse[axis].wrapping_add(grip[axis]));
        self[node].matrix.shift =
            limits.map_or([x, y], |it| [x.max(it.left).min(it.right), y.max(it.top).min(it.bottom)]);
        self[node].is_moved_by_script = true;
        let under = self.clip_under(self.devices.mouse, node);
        self.devices.drop = under.map(|under| (node, self.slash_path_of(under)));
    }

    fn with_button<T>(&mut self, node: NodeId, act: impl FnOnce(&mut Self, &Button) -> T) -> Option<T> {
        match self.movie(self[node].movie).characters.get(&self[node].character?)? {
            Character::Button(button) => Some(act(self, button)),
            _ => None,
        }
    }

    pub(super) fn build_button(&mut self, node: NodeId) {
        self.set_button_state(node, ButtonState::Up);
        self.with_button(node, |m, button| {
            let parts = button.parts.iter().filter(|(states, _)| states.contains(swf::ButtonState::HIT_TEST));
            let area = parts.filter_map(|(_, place)| {
                if let Change::Add(id) = place.change { m.make_placed(node, id, place) } else { None }
            });
            let area: Vec<_> = area.collect();
            // A clip there shows its first frame for ever, and runs no script.
            let actions = std::mem::replace(&mut m.switches.actions, false);
            area.iter().for_each(|&part| m.run_frame_of(part));
            m.switches.actions = actions;
            m[node].kind = NodeKind::Button(ButtonState::Up, area);
        });
    }

    /// What two states have in common goes on undisturbed.
    fn set_button_state(&mut self, node: NodeId, state: ButtonState) {
        let NodeKind::Button(current, _) = &mut self[node].kind else { return };
        *current = state;
        let shown = [swf::ButtonState::UP, swf::ButtonState::OVER, swf::ButtonState::DOWN][state as usize];
        self.with_button(node, |m, button| {
            let parts: Vec<_> = button
                .parts
                .iter()
                .filter(|(states, _)| states.contains(shown))
                .map(|(_, place)| place)
                .collect();
            for child in m[node].children.clone() {
                let (depth, change) = (m[child].depth, m[child].character.map(Change::Add));
                if !parts.iter().any(|place| i32::from(place.depth) == depth && Some(place.change) == change)
                {
                    m.remove(child);
                }
            }
            for place in parts {
                match (m.child_at(node, place.depth.into()), place.change) {
                    (Some(child), _) => m.apply(child, place),
                    (None, Change::Add(id)) => m.add_placed(node, id, place),
                    (None, _) => {}
                }
            }
        });
    }

    /// A button's code runs in the clip that holds it.
    fn queue_button_code(&mut self, node: NodeId, test: impl Fn(u32, u8) -> bool) -> bool {
        let (movie, clip) =
            (self[node].movie, self.lineage(node).find(|&it| self[it].clip().is_some()).unwrap_or(node));
        let handlers = self.with_button(node, |_, button| button.handlers.clone()).unwrap_or_default();
        let heard = handlers.into_iter().filter(|handler| test(handler.events, handler.key));
        heard.map(|handler| self.queue(Priority::Ordinary, clip, Work::Code(movie, handler.code))).count() > 0
    }

    fn is_menu_item(&mut self, node: NodeId) -> bool {
        self.with_button(node, |_, button| button.is_menu_item) == Some(true)
            || self.within(node, |m| m.get(node.0, "trackAsMenu").is_ok_and(|value| m.truth(&value)))
    }

    fn button_event(&mut self, node: NodeId, event: Event) {
        if self[node].life != Life::Here || self[node].field().is_some() || !self.allows(node, "enabled") {
            return;
        }
        let is_menu_item = self.is_menu_item(node);
        let (state, condition, sound) = match event {
            Event::ROLL_OUT => (ButtonState::Up, Condition::OVER_UP_TO_IDLE, Some(0)),
            Event::ROLL_OVER => (ButtonState::Over, Condition::IDLE_TO_OVER_UP, Some(1)),
            Event::PRESS => (ButtonState::Down, Condition::OVER_UP_TO_OVER_DOWN, Some(2)),
            Event::RELEASE => (ButtonState::Over, Condition::OVER_DOWN_TO_OVER_UP, Some(3)),
            Event::DRAG_OVER => {
                (ButtonState::Down, Condition::OUT_DOWN_TO_OVER_DOWN | Condition::IDLE_TO_OVER_DOWN, None)
            }
            Event::DRAG_OUT if is_menu_item => (ButtonState::Up, Condition::OVER_DOWN_TO_IDLE, None),
            Event::DRAG_OUT => (ButtonState::Over, Condition::OVER_DOWN_TO_OUT_DOWN, None),
            _ => (ButtonState::Up, Condition::OUT_DOWN_TO_IDLE, Some(0)),
        };
        if let Some(frame) = self.timeline(node).labelled(["_up", "_over", "_down"][state as usize]) {
            self.go(node, frame, false);
        }
        self.queue_button_code(node, |events, _| events & u32::from(condition.bits()) != 0);
        self.notify(node, event);
        self.with_button(node, |m, button| {
            sound.and_then(|it| button.sounds[it].as_ref()).map(|cue| m.play_cue(node, cue))
        });
        self.set_button_state(node, state);
    }

    pub(super) fn follow_mouse(&mut self) {
        self.drag();
        let over = if self.devices.is_over { self.pick(self.devices.mouse) } else { None };
        let before = std::mem::replace(&mut self.devices.hovered, over);
        self.devices.shows_hand =
            over.is_some_and(|node| self.allows(node, "useHandCursor") && self.allows(node, "enabled"));
        for (node, rolled, dragged) in
            [(before, Event::ROLL_OUT, Event::DRAG_OUT), (over, Event::ROLL_OVER, Event::DRAG_OVER)]
        {
            let Some(node) = node.filter(|_| before != over) else { continue };
            if !self.devices.is_down {
                self.button_event(node, rolled);
            } else if self.devices.pressed == Some(node) || self.is_menu_item(node) {
                self.button_event(node, dragged);
            }
        }
    }

    fn tell_all(&mut self, event: Event, broadcaster: &str) {
        for clip in self.running.clone().into_iter().rev() {
            self.notify(clip, event);
        }
        self.count(self.running.len());
        self.queue_broadcast(self.built_in(broadcaster), event.1, &[]);
    }

    pub(crate) fn set_focus(&mut self, new: Option<NodeId>) {
        let old = std::mem::replace(&mut self.devices.focus, new);
        if old == new {
            return;
        }
        self.is_shown_current = false;
        let result = self.within(self.base(), |m| {
            for (node, name, other) in [(old, "onKillFocus", new), (new, "onSetFocus", old)] {
                node.map(|node| m.call_method(node.0, name, &[Value::or_null(other)])).transpose()?;
            }
            m.call_method(
                m.built_in("Selection"),
                "broadcastMessage",
                &["onSetFocus".into(), Value::or_null(old), Value::or_null(new)],
            )
        });
        self.settle(result);
    }

    /// For a script. A button takes the focus for the pointer.
    pub(crate) fn move_focus(&mut self, new: Option<NodeId>) {
        for (node, event) in [(self.devices.focus, Event::ROLL_OUT), (new, Event::ROLL_OVER)] {
            node.into_iter().for_each(|node| self.button_event(node, event));
        }
        match new {
            Some(node) => self.focus_and_select(node),
            None => self.set_focus(None),
        }
    }

    fn click(&mut self, is_down: bool) {
        self.follow_mouse();
        self.devices.is_down = is_down;
        self.tell_all(if is_down { Event::MOUSE_DOWN } else { Event::MOUSE_UP }, "Mouse");
        let (over, pressed) = (self.devices.hovered, self.devices.pressed);
        self.devices.pressed = over.filter(|_| is_down);
        if is_down {
            let field = over.filter(|&node| self[node].field().is_some());
            self.set_focus(field);
            field.into_iter().for_each(|field| self.place_caret(field, self.devices.mouse));
            return over.into_iter().for_each(|node| self.button_event(node, Event::PRESS));
        }
        if let Some(left) = pressed.filter(|&node| over != pressed && !self.is_menu_item(node)) {
            self.button_event(left, Event::RELEASE_OUTSIDE);
        }
        if let Some(node) = over {
            let event =
                if over == pressed || self.is_menu_item(node) { Event::RELEASE } else { Event::ROLL_OVER };
            self.button_event(node, event);
        }
    }

    /// Everything on the stage, parents first.
    pub(super) fn all_nodes(&self) -> Vec<NodeId> {
        let (mut nodes, mut pending): (_, Vec<_>) = (Vec::new(), self.levels.iter().rev().copied().collect());
        while let Some(node) = pending.pop() {
            nodes.push(node);
            pending.extend(self[node].children.iter().rev());
        }
        nodes
    }

    /// `on (keyPress)`. The first to hear it keeps it.
    fn key_press(&mut self, code: u8) -> bool {
        self.switches.buttons
            && self.all_nodes().into_iter().any(|node| {
                match self[node].clip().map(|clip| clip.handlers.clone()) {
                    None => self.queue_button_code(node, |_, key| key == code),
                    Some((movie, handlers)) => {
                        let heard = handlers
                            .iter()
                            .filter(|it| it.events & ClipEventFlag::KEY_PRESS.bits() != 0 && it.key == code);
                        heard
                            .map(|it| self.queue(Priority::Ordinary, node, Work::Code(movie, it.code)))
                            .count()
                            > 0
                    }
                }
            })
    }

    pub(super) fn take_input(&mut self, action: Action) {
        match action {
            Action::Move { to, is_over } => {
                self.devices.is_over = is_over;
                if std::mem::replace(&mut self.devices.mouse, to) != to {
                    self.tell_all(Event::MOUSE_MOVE, "Mouse");
                }
                self.follow_mouse();
            }
            Action::Mouse { is_down } if is_down != self.devices.is_down => self.click(is_down),
            Action::Mouse { .. } => {}
            Action::KeyDown(key, typed) => {
                let (code, special) = key.map_or((0, 0), codes);
                let typed = typed.or_else(|| key?.character(self.devices.keys.contains(&SHIFT)));
                self.devices.keys.insert(code);
                self.devices.last_key =
                    (code, typed.map_or(if code < 32 && special > 0 { code.into() } else { 0 }, u32::from));
                self.tell_all(Event::KEY_DOWN, "Key");
                let pressed = typed.and_then(|it| u8::try_from(it).ok()).unwrap_or(special);
                if pressed == 0 || !self.key_press(pressed) {
                    self.edit(key, typed);
                }
            }
            Action::KeyUp(key) => {
                self.devices.last_key.0 = codes(key).0;
                self.devices.keys.remove(&codes(key).0);
                self.tell_all(Event::KEY_UP, "Key");
            }
        }
    }
}
