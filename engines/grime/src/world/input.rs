//! Keys, by the names and numbers that scripts know them by.

use std::collections::BTreeSet;

use greenroom_core::{Control, Key, Result, limits};
use serde::{Deserialize, Serialize};

pub const CONTROLS: &[Control] = &[
    Control { keys: &[Key::Up, Key::Down, Key::Left, Key::Right], action: "Walk and turn" },
    Control { keys: &[Key::Shift], action: "Run" },
    Control { keys: &[Key::Space], action: "In the demo, find the way to the next goal" },
    Control { keys: &[Key::Enter], action: "Use, talk or choose" },
    Control { keys: &[Key::Period], action: "Skip a line" },
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ControlCode(pub i32);

/// Keys that are not named after what they type: their codes, and their names after `KEY_`.
const NAMED: [(Key, i32, &str); 33] = [
    (Key::Backspace, 8, "BACK BACKSPACE"),
    (Key::Tab, 9, "TAB"),
    (Key::Enter, 13, "RETURN"),
    (Key::Escape, 27, "ESCAPE"),
    (Key::Space, 32, "SPACE"),
    (Key::Quote, 39, "APOSTROPHE QUOTE"),
    (Key::Comma, 44, "COMMA"),
    (Key::Minus, 45, "MINUS"),
    (Key::Period, 46, "PERIOD"),
    (Key::Slash, 47, "SLASH"),
    (Key::Semicolon, 59, "SEMICOLON"),
    (Key::Equals, 61, "EQUALS EQUAL"),
    (Key::LeftBracket, 91, "LBRACKET LEFTBRACKET"),
    (Key::Backslash, 92, "BACKSLASH"),
    (Key::RightBracket, 93, "RBRACKET RIGHTBRACKET"),
    (Key::Backquote, 96, "GRAVE TILDE"),
    (Key::Delete, 127, "DELETE"),
    (Key::Up, 273, "UP"),
    (Key::Down, 274, "DOWN"),
    (Key::Right, 275, "RIGHT"),
    (Key::Left, 276, "LEFT"),
    (Key::Insert, 277, "INSERT"),
    (Key::Home, 278, "HOME"),
    (Key::End, 279, "END"),
    (Key::PageUp, 280, "PRIOR PAGEUP"),
    (Key::PageDown, 281, "NEXT PAGEDOWN"),
    (Key::Shift, 304, "LSHIFT SHIFT"),
    (Key::Control, 306, "LCONTROL CONTROL"),
    (Key::Alt, 308, "LMENU ALT"),
    (Key::Command, 311, "LWIN"),
    (Key::Mouse, 400, "MOUSE_B1"),
    (Key::Mouse2, 401, "MOUSE_B2"),
    (Key::F1, 282, "F1"),
];
/// Controls that no input reaches. Scripts still need a number for each.
const ABSENT: &str = "RSHIFT RCONTROL RMENU RWIN APPS MULTIPLY SUBTRACT ADD DIVIDE DECIMAL CAPITAL CAPSLOCK NUMLOCK SCROLL \
    F13 F14 F15 NUMPADEQUALS NUMPADENTER NUMPADCOMMA NPENTER AT COLON UNDERLINE STOP SYSRQ PAUSE CLEAR MOUSE_B3 MOUSE_B4 MOUSE_LONG MOUSE_PING";
const PAD: &str = "HLEFT HUP HRIGHT HDOWN SQUARE TRIANGLE CIRCLE X R1 L1 R2 L2 START SELECT DPAD_U DPAD_D DPAD_L DPAD_R LMUSHROOM RMUSHROOM";
const FIRST_ABSENT: i32 = 600;
/// The first stick's two axes come first.
const FIRST_AXIS: i32 = 500;
const AXES: &str = "JOY1_X JOY1_Y JOY1_Z JOY1_R JOY1_U JOY1_V JOY2_X JOY2_Y JOY2_Z JOY2_R JOY2_U JOY2_V MOUSE_X MOUSE_Y MOUSE_Z";

impl ControlCode {
    pub const STICK: [Self; 2] = [Self(FIRST_AXIS), Self(FIRST_AXIS + 1)];

    pub fn of(key: Key) -> Option<Self> {
        let function_key = || Some(281 + key.name().strip_prefix('f')?.parse::<i32>().ok()?);
        let named = NAMED.iter().find(|named| named.0 == key).map(|named| named.1);
        named.or_else(function_key).or(key.character(false).map(|typed| typed as i32)).map(Self)
    }

    pub fn is_axis(self) -> bool {
        (FIRST_AXIS..FIRST_ABSENT).contains(&self.0)
    }

    /// What `system.controls` holds.
    pub fn names() -> Vec<(String, Self)> {
        // It tells the scripts that a joystick may be used.
        let mut names = vec![("joy_selected".into(), Self(0))];
        for &key in Key::ALL {
            let own = key.name().to_ascii_uppercase();
            let spellings = NAMED.iter().find(|named| named.0 == key).map_or(own.as_str(), |named| named.2);
            names.extend(
                spellings.split(' ').filter_map(|name| Some((format!("KEY_{name}"), Self::of(key)?))),
            );
        }
        let keypad = (0..10).flat_map(|digit| [format!("NUMPAD{digit}"), format!("NP{digit}")]);
        let buttons = PAD.split(' ').map(String::from).chain((1..=20).map(|number| format!("B{number}")));
        let pads = buttons.flat_map(|button| [1, 2].map(|pad| format!("JOY{pad}_{button}")));
        let absent = ABSENT.split(' ').map(String::from).chain(keypad).chain(pads);
        names.extend(absent.zip(FIRST_ABSENT..).map(|(name, code)| (format!("KEY_{name}"), Self(code))));
        names.extend(
            AXES.split(' ').zip(FIRST_AXIS..).map(|(name, code)| (format!("AXIS_{name}"), Self(code))),
        );
        names
    }
}

/// Something that a handler in `system` has yet to hear of.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Event {
    Button(ControlCode, bool),
    Axis(ControlCode, f32),
    Character(char),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Controls {
    /// Only these reach the handlers.
    pub enabled: BTreeSet<ControlCode>,
    pub held: BTreeSet<ControlCode>,
    pub stick: [f32; 2],
    pub waiting: Vec<Event>,
}

impl Controls {
    fn tell(&mut self, event: Event) {
        self.waiting.push(event);
    }

    /// Leaves out the events that are too many.
    pub fn trim(&mut self) -> Result<()> {
        let count = self.waiting.len();
        self.waiting.truncate(limits::WAITING_EVENTS);
        limits::count("waiting input events", count, limits::WAITING_EVENTS)
    }

    fn set_key(&mut self, key: Key, down: bool) {
        let Some(code) = ControlCode::of(key) else { return };
        if if down { self.held.insert(code) } else { self.held.remove(&code) } {
            self.tell(Event::Button(code, down));
        }
    }

    pub fn take(&mut self, input: &greenroom_core::Input) {
        use greenroom_core::Input;
        match input {
            &Input::Press(key) => {
                self.set_key(key, true);
                let shifted = ControlCode::of(Key::Shift).is_some_and(|shift| self.held.contains(&shift));
                key.character(shifted).into_iter().for_each(|typed| self.tell(Event::Character(typed)));
            }
            &Input::Release(key) => self.set_key(key, false),
            Input::Type(text) => {
                for typed in text.chars() {
                    Key::typing(typed).into_iter().for_each(|key| self.set_key(key, true));
                    self.tell(Event::Character(typed));
                    Key::typing(typed).into_iter().for_each(|key| self.set_key(key, false));
                }
            }
            &Input::Stick { x, y } => {
                for (axis, lean) in
                    [x, y].map(|lean| lean.clamp(-127, 127) as f32 / 127.0).into_iter().enumerate()
                {
                    if std::mem::replace(&mut self.stick[axis], lean) != lean {
                        self.tell(Event::Axis(ControlCode::STICK[axis], lean));
                    }
                }
            }
            Input::Move { .. } | Input::Look { .. } => {}
        }
    }
}
