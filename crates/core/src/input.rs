use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// One thing that the player did before a tick.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    /// The pointer's place, in the game's own pixels.
    Move {
        x: i32,
        y: i32,
    },
    /// Relative motion of a captured mouse, in counts; right and down are positive.
    Look {
        dx: i32,
        dy: i32,
    },
    /// An analogue stick, each axis from -127 to 127; right and down are positive.
    Stick {
        x: i32,
        y: i32,
    },
    Press(Key),
    Release(Key),
    /// Characters typed, each as a press and release of its own.
    Type(String),
}

macro_rules! keys {
    ($($key:ident $name:literal),* $(,)?) => {
        /// A key or a mouse button.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(try_from = "String", into = "String")]
        #[non_exhaustive]
        pub enum Key { $($key),* }

        impl Key {
            pub const ALL: &[Key] = &[$(Key::$key),*];

            /// The name in input files.
            pub fn name(self) -> &'static str {
                match self { $(Key::$key => $name),* }
            }
        }
    };
}

keys! {
    Mouse "mouse", Mouse2 "mouse2",
    A "a", B "b", C "c", D "d", E "e", F "f", G "g", H "h", I "i", J "j", K "k", L "l", M "m",
    N "n", O "o", P "p", Q "q", R "r", S "s", T "t", U "u", V "v", W "w", X "x", Y "y", Z "z",
    Digit0 "0", Digit1 "1", Digit2 "2", Digit3 "3", Digit4 "4",
    Digit5 "5", Digit6 "6", Digit7 "7", Digit8 "8", Digit9 "9",
    Up "up", Down "down", Left "left", Right "right",
    Space "space", Enter "enter", Escape "escape", Tab "tab", Backspace "backspace", Delete "delete",
    Insert "insert", Home "home", End "end", PageUp "pageup", PageDown "pagedown",
    Shift "shift", Control "control", Alt "alt", Command "command",
    Minus "minus", Equals "equals", Comma "comma", Period "period", Slash "slash", Backslash "backslash",
    Semicolon "semicolon", Quote "quote", Backquote "backquote",
    LeftBracket "leftbracket", RightBracket "rightbracket",
    F1 "f1", F2 "f2", F3 "f3", F4 "f4", F5 "f5", F6 "f6",
    F7 "f7", F8 "f8", F9 "f9", F10 "f10", F11 "f11", F12 "f12",
}

impl Key {
    /// What the key types on a US keyboard.
    pub fn character(self, shifted: bool) -> Option<char> {
        let [plain, upper] = match self {
            Self::Space => *b"  ",
            Self::Minus => *b"-_",
            Self::Equals => *b"=+",
            Self::Comma => *b",<",
            Self::Period => *b".>",
            Self::Slash => *b"/?",
            Self::Backslash => *b"\\|",
            Self::Semicolon => *b";:",
            Self::Quote => *b"'\"",
            Self::Backquote => *b"`~",
            Self::LeftBracket => *b"[{",
            Self::RightBracket => *b"]}",
            _ => match *self.name().as_bytes() {
                [digit @ b'0'..=b'9'] => [digit, b")!@#$%^&*("[usize::from(digit - b'0')]],
                [letter] => [letter, letter.to_ascii_uppercase()],
                _ => return None,
            },
        };
        Some(char::from(if shifted { upper } else { plain }))
    }

    /// The key that types `character` on a US keyboard.
    pub fn typing(character: char) -> Option<Self> {
        let types = |key: &Self| [false, true].iter().any(|&shift| key.character(shift) == Some(character));
        Self::ALL.iter().copied().find(types)
    }
}

impl FromStr for Key {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let lower = name.to_ascii_lowercase();
        let plain = match lower.as_str() {
            "return" => "enter",
            "esc" => "escape",
            "ctrl" => "control",
            "option" => "alt",
            "mouse1" => "mouse",
            other => other,
        };
        let key = Self::ALL.iter().copied().find(|key| key.name() == plain);
        key.ok_or_else(|| Error::invalid(format!("no key is named {name:?}")))
    }
}

impl TryFrom<String> for Key {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        name.parse()
    }
}

impl From<Key> for String {
    fn from(key: Key) -> Self {
        key.name().into()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_ignore_case() {
        for &key in Key::ALL {
            assert_eq!(key.name().to_uppercase().parse(), Ok(key));
        }
    }

    #[test]
    fn keys_type_the_us_layout() {
        assert_eq!(Key::Digit2.character(true), Some('@'));
        assert_eq!(Key::F1.character(false), None);
        assert_eq!(Key::typing('?'), Some(Key::Slash));
    }
}
