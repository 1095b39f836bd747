//! The row of buttons above the picture.

use eframe::egui::{self, Align, Layout, Rect, RichText, Shape, Stroke, vec2};

use super::Screen;
use crate::command::Command;
use crate::storage::settings::{Scaling, Settings};
use crate::theme;

pub(super) const HEIGHT: f32 = 36.0;

/// The parts of a tape deck's symbols, which the fonts lack.
#[derive(Clone, Copy)]
enum Glyph {
    Back,
    Ahead,
    Bar,
}

fn paint_glyphs(painter: &egui::Painter, place: Rect, glyphs: &[Glyph]) {
    for (index, glyph) in glyphs.iter().enumerate() {
        let middle = place.center() + vec2(7.0 * index as f32 - 3.5 * (glyphs.len() - 1) as f32, 0.0);
        let corners: &[_] = match glyph {
            Glyph::Back => &[[4.0, -5.0], [4.0, 5.0], [-4.0, 0.0]],
            Glyph::Ahead => &[[-4.0, -5.0], [4.0, 0.0], [-4.0, 5.0]],
            Glyph::Bar => &[[-1.5, -5.0], [1.5, -5.0], [1.5, 5.0], [-1.5, 5.0]],
        };
        let corners = corners.iter().map(|&[x, y]| middle + vec2(x, y)).collect();
        painter.add(Shape::convex_polygon(corners, theme::TEXT, Stroke::NONE));
    }
}

impl Screen {
    pub(super) fn show_bar(&mut self, ui: &mut egui::Ui, settings: &mut Settings) {
        egui::Panel::top("bar").exact_size(HEIGHT).show_separator_line(false).show(ui, |ui| {
            ui.horizontal_centered(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                self.bar_button(ui, "Leave", Command::Leave, settings);
                ui.add_space(8.0);
                for (command, glyphs) in [
                    (Command::Rewind, [Glyph::Back, Glyph::Back].as_slice()),
                    (Command::Pause, if self.paused { &[Glyph::Ahead] } else { &[Glyph::Bar, Glyph::Bar] }),
                    (Command::Step, &[Glyph::Ahead, Glyph::Bar]),
                    (Command::FastForward, &[Glyph::Ahead, Glyph::Ahead]),
                ] {
                    let place = self.bar_button(ui, " ", command, settings);
                    paint_glyphs(ui.painter(), place, glyphs);
                }
                ui.add_space(8.0);
                for command in [Command::Saves, Command::Controls, Command::Inspector] {
                    self.bar_button(ui, command.label(), command, settings);
                }
                ui.menu_button("More", |ui| self.more(ui, settings));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.status(ui));
            });
        });
    }

    fn bar_button(&mut self, ui: &mut egui::Ui, text: &str, command: Command, settings: &Settings) -> Rect {
        let is_on = command == Command::Inspector && self.inspector.is_open;
        let button = egui::Button::new(text).selected(is_on).min_size(vec2(34.0, 0.0));
        let hint = match settings.hot_keys.key(command) {
            None => command.label().into(),
            key => format!("{} ({})", command.label(), theme::key_label(key)),
        };
        let response = ui.add(button.sense(egui::Sense::click_and_drag())).on_hover_text(hint);
        if response.is_pointer_button_down_on() {
            self.held_button = Some(command);
        }
        self.controls.commands.extend(response.clicked().then_some(command));
        response.rect
    }

    fn more(&mut self, ui: &mut egui::Ui, settings: &mut Settings) {
        use Command::*;
        ui.set_width(230.0);
        for command in [QuickSave, QuickLoad, Screenshot, Clip, WriteInput, Report, FullScreen] {
            let stops = command == Clip && self.clips.first_tick().is_some();
            let key =
                settings.hot_keys.key(command).map(|key| theme::key_label(Some(key))).unwrap_or_default();
            let button = egui::Button::new(if stops { "End the clip" } else { command.label() });
            self.controls.commands.extend(ui.add(button.shortcut_text(key)).clicked().then_some(command));
        }
        ui.separator();
        for (scaling, label) in [
            (Scaling::Sharp, "Sharp scaling"),
            (Scaling::Whole, "Whole-number scaling"),
            (Scaling::Smooth, "Smooth scaling"),
        ] {
            ui.radio_value(&mut settings.scaling, scaling, label);
        }
        ui.separator();
        ui.add(egui::Slider::new(&mut settings.volume, 0..=100).text("Volume").trailing_fill(true));
    }

    fn status(&mut self, ui: &mut egui::Ui) {
        if ui.available_width() < 130.0 {
            return;
        }
        let tick = self.session.player().tick();
        if self.session.sitting().is_failing() {
            ui.label(RichText::new("A save has failed").color(theme::RED));
        } else if let Some(first) = self.clips.first_tick() {
            ui.label(RichText::new(format!("Recording {}", theme::clock(tick - first))).color(theme::RED));
        } else if self.clips.is_busy() {
            ui.label(RichText::new("Making the clip…").color(theme::AMBER));
        } else if self.paused || self.inspector.is_open {
            ui.weak(format!("Tick {tick}"));
        } else {
            ui.weak(theme::clock(tick));
            if let Some(reason) = self.speaker.silence() {
                ui.weak("No sound  ").on_hover_text(reason);
            }
        }
    }
}
