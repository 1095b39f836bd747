use std::collections::BTreeMap;

use greenroom_player::Key;
use serde::{Deserialize, Serialize};

use super::{Kept, settings_folder};
use crate::command::Command;
use crate::gamepad::Button;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Scaling {
    #[default]
    Sharp,
    Whole,
    Smooth,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub scaling: Scaling,
    /// Per cent.
    pub volume: u8,
    pub hot_keys: HotKeys,
    /// By the engine's name.
    pub controls: BTreeMap<String, Bindings>,
}

impl Default for Settings {
    fn default() -> Self {
        let (scaling, hot_keys, controls) = Default::default();
        Self { scaling, volume: 100, hot_keys, controls }
    }
}

impl Settings {
    pub(crate) fn open() -> (Kept<Self>, Option<String>) {
        Kept::open(settings_folder().join("settings.json"))
    }

    pub(crate) fn bindings(&self, engine: &str) -> &Bindings {
        static UNCHANGED: Bindings = Bindings { keys: BTreeMap::new(), pad: BTreeMap::new() };
        self.controls.get(engine).unwrap_or(&UNCHANGED)
    }
}

/// The commands whose keys were changed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct HotKeys(BTreeMap<Command, Option<Key>>);

impl HotKeys {
    pub(crate) fn key(&self, command: Command) -> Option<Key> {
        self.0.get(&command).copied().unwrap_or(command.usual_key())
    }

    pub(crate) fn command(&self, key: Key) -> Option<Command> {
        Command::ALL.into_iter().find(|&command| self.key(command) == Some(key))
    }

    /// A command that had the key takes the one that is given up.
    pub(crate) fn bind(&mut self, command: Command, key: Key) {
        if let Some(other) = self.command(key) {
            self.0.insert(other, self.key(command));
        }
        self.0.insert(command, Some(key));
    }
}

/// What was changed of one engine's controls.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Bindings {
    /// From the key that is pressed to the one that the game gets.
    keys: BTreeMap<Key, Key>,
    pub pad: BTreeMap<Button, Option<Key>>,
}

impl Bindings {
    pub(crate) fn game_key(&self, pressed: Key) -> Key {
        self.keys.get(&pressed).copied().unwrap_or(pressed)
    }

    pub(crate) fn key_for(&self, game_key: Key) -> Key {
        self.keys.iter().find(|&(_, &other)| other == game_key).map_or(game_key, |(&pressed, _)| pressed)
    }

    /// Two keys trade places, so that every one of the game's can still be pressed.
    pub(crate) fn bind(&mut self, game_key: Key, pressed: Key) {
        self.keys.insert(self.key_for(game_key), self.game_key(pressed));
        self.keys.insert(pressed, game_key);
        self.keys.retain(|pressed, game_key| pressed != game_key);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rebinding_loses_no_key() {
        let mut settings = Settings::default();
        let bindings = settings.controls.entry("toy".into()).or_default();
        bindings.bind(Key::Space, Key::J);
        bindings.bind(Key::E, Key::J);
        assert_eq!(
            [Key::J, Key::E, Key::Space].map(|key| bindings.game_key(key)),
            [Key::E, Key::Space, Key::J]
        );
        bindings.pad.insert(Button::South, None);
        settings.hot_keys.bind(Command::Pause, Key::F5);
        assert_eq!(settings.hot_keys.key(Command::QuickSave), Some(Key::F9));
        assert_eq!(
            serde_json::from_str::<Settings>(&serde_json::to_string(&settings).unwrap()).unwrap(),
            settings
        );
    }
}
