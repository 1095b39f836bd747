//! Lines in the game's own language, and what the game prints.

use std::collections::VecDeque;

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{self, Color32, Key, Modifiers, RichText, TextEdit};
use greenroom_player::{Output, Problem};

use crate::theme;

const MOST_LINES: usize = 500;

#[derive(Default)]
pub(super) struct Console {
    pub wants_focus: bool,
    lines: VecDeque<(Color32, String)>,
    typed: String,
    history: Vec<String>,
    /// How many lines back in the history the field is.
    back: usize,
}

impl Console {
    fn add(&mut self, colour: Color32, line: &str) {
        if self.lines.len() == MOST_LINES {
            self.lines.pop_front();
        }
        self.lines.push_back((colour, theme::plain(line)));
    }

    pub(super) fn hear(&mut self, output: &Output) {
        output.printed.lines().for_each(|line| self.add(theme::TEXT, line));
        for problem in &output.problems {
            let colour = if matches!(problem, Problem::Script { .. }) { theme::RED } else { theme::AMBER };
            self.add(colour, &output.describe(problem));
        }
    }

    /// Gives a line once it is entered.
    pub(super) fn show(&mut self, ui: &mut egui::Ui) -> Option<String> {
        let frame = egui::Frame::new().inner_margin(egui::Margin::symmetric(0, 6));
        let line = egui::Panel::bottom("line").frame(frame).show(ui, |ui| self.field(ui)).inner;
        egui::ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
            ui.weak("Each line runs in the game's own language, and takes one tick. Escape gives the keys back to the game.");
            for (colour, line) in &self.lines {
                ui.add(egui::Label::new(RichText::new(line).monospace().color(*colour)).selectable(true));
            }
        });
        line
    }

    fn field(&mut self, ui: &mut egui::Ui) -> Option<String> {
        let id = egui::Id::unique("console");
        if ui.memory(|memory| memory.has_focus(id)) {
            let [up, down] = [Key::ArrowUp, Key::ArrowDown]
                .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
            if up + down > 0 {
                self.back = (self.back + up).saturating_sub(down).min(self.history.len());
                self.typed = self.history.get(self.history.len() - self.back).cloned().unwrap_or_default();
                let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
                state
                    .cursor
                    .set_char_range(Some(CCursorRange::one(CCursor::new(self.typed.chars().count()))));
                state.store(ui.ctx(), id);
            }
        }
        let field = TextEdit::singleline(&mut self.typed).id(id).font(egui::TextStyle::Monospace);
        let response =
            ui.add(field.hint_text("Up and Down recall earlier lines").desired_width(f32::INFINITY));
        let entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if std::mem::take(&mut self.wants_focus) || entered {
            response.request_focus();
        }
        let line = entered.then(|| std::mem::take(&mut self.typed)).filter(|line| !line.trim().is_empty())?;
        self.add(theme::GREEN, &format!("> {line}"));
        self.history.retain(|old| *old != line);
        self.history.push(line.clone());
        self.back = 0;
        ui.ctx().request_repaint();
        Some(line)
    }
}
