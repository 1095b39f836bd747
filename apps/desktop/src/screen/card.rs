//! The card of controls, on which every key can be changed.

use eframe::egui::{self, Event, RichText};
use greenroom_player::{Key, Player};

use crate::command::Command;
use crate::controls::pressed_key;
use crate::gamepad::Button;
use crate::storage::settings::Settings;
use crate::theme;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Binding {
    Game(Key),
    Command(Command),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Page {
    #[default]
    Game,
    Player,
    Gamepad,
}

#[derive(Default)]
pub(super) struct Card {
    page: Page,
    /// What the next key that is pressed will do.
    waiting: Option<Binding>,
}

impl Card {
    pub(super) fn take_key(&mut self, events: &mut Vec<Event>, engine: &str, settings: &mut Settings) {
        let (Some(binding), Some(key)) = (self.waiting, events.iter().find_map(pressed_key)) else { return };
        match binding {
            // These come as modifiers, which are never commands.
            Binding::Command(_) if (Key::Shift..=Key::Command).contains(&key) => return,
            Binding::Command(command) => settings.hot_keys.bind(command, key),
            Binding::Game(game_key) => {
                settings.controls.entry(engine.into()).or_default().bind(game_key, key)
            }
        }
        self.waiting = None;
        events.retain(|event| !matches!(event, Event::Key { pressed: true, .. } | Event::Text(_)));
    }

    /// Whether to close it.
    pub(super) fn show(&mut self, context: &egui::Context, player: &Player, settings: &mut Settings) -> bool {
        let contents = |ui: &mut egui::Ui| {
            ui.horizontal(|ui| {
                let game = player.engine().title();
                for (page, title) in
                    [(Page::Game, game), (Page::Player, "Greenroom"), (Page::Gamepad, "Gamepad")]
                {
                    if ui.selectable_value(&mut self.page, page, title).clicked() {
                        self.waiting = None;
                    }
                }
            });
            ui.separator();
            let columns = match self.page {
                Page::Game => 2,
                Page::Gamepad => 3,
                Page::Player => 4,
            };
            let grid = egui::Grid::new(self.page as u8).num_columns(columns).spacing([14.0, 5.0]);
            let hint = grid.show(ui, |ui| match self.page {
                Page::Game => self.game_page(ui, player, settings),
                Page::Player => self.player_page(ui, settings),
                Page::Gamepad => gamepad_page(ui, player, settings),
            });
            ui.separator();
            ui.weak(hint.inner);
            if ui.button("Restore the usual controls").clicked() {
                settings.controls.remove(player.engine().name());
                settings.hot_keys = Default::default();
            }
        };
        theme::dialog(context, "Controls", 560.0, contents).1
    }

    fn key_button(&mut self, ui: &mut egui::Ui, binding: Binding, key: Option<Key>) {
        let is_waiting = self.waiting == Some(binding);
        let label = if is_waiting { "Press a key".into() } else { theme::key_label(key) };
        if matches!(key, Some(Key::Mouse | Key::Mouse2)) {
            ui.label(RichText::new(label).color(theme::GREEN));
        } else if ui.add(egui::Button::new(label).selected(is_waiting)).clicked() {
            self.waiting = (!is_waiting).then_some(binding);
        }
    }

    fn game_page(&mut self, ui: &mut egui::Ui, player: &Player, settings: &Settings) -> &'static str {
        let bindings = settings.bindings(player.engine().name());
        for control in player.controls() {
            ui.horizontal(|ui| {
                for &key in control.keys {
                    self.key_button(ui, Binding::Game(key), Some(bindings.key_for(key)));
                }
            });
            ui.add(egui::Label::new(control.action).wrap());
            ui.end_row();
        }
        "Click a key to change it. Two keys that would clash trade places."
    }

    fn player_page(&mut self, ui: &mut egui::Ui, settings: &Settings) -> &'static str {
        for pair in Command::ALL.chunks(2) {
            for &command in pair {
                self.key_button(ui, Binding::Command(command), settings.hot_keys.key(command));
                ui.label(command.label());
            }
            ui.end_row();
        }
        "Click a key to change it. With Shift held, these keys go to the game."
    }
}

fn gamepad_page(ui: &mut egui::Ui, player: &Player, settings: &mut Settings) -> &'static str {
    let engine = player.engine().name();
    for (button, name) in Button::FREE {
        let old = button.key(engine, settings.bindings(engine));
        let mut key = old;
        ui.label(name);
        egui::ComboBox::from_id_salt(name).selected_text(theme::key_label(key)).show_ui(ui, |ui| {
            for choice in std::iter::once(None).chain(Key::ALL.iter().copied().map(Some)) {
                ui.selectable_value(&mut key, choice, theme::key_label(choice));
            }
        });
        if key != old {
            settings.controls.entry(engine.into()).or_default().pad.insert(button, key);
        }
        let control =
            player.controls().iter().find(|control| key.is_some_and(|key| control.keys.contains(&key)));
        ui.add(egui::Label::new(control.map_or("", |control| control.action)).wrap());
        ui.end_row();
    }
    "The left stick walks or points, the right one looks, and the cross is the arrow keys. \
     The triggers rewind and fast-forward, and Start pauses."
}
