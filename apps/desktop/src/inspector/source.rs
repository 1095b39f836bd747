//! A script's text. A click on a line sets a breakpoint.

use std::sync::Arc;

use eframe::egui::{self, Align2, Color32, FontId, Sense, vec2};
use greenroom_player::Player;
use greenroom_player::debugger::{Debugger, Line};

use crate::theme;

const ROW_HEIGHT: f32 = 17.0;
const MARGIN: f32 = 62.0;

#[derive(Default)]
pub(super) struct Source {
    script: Arc<str>,
    lines: Vec<String>,
    /// That of the call whose variables are shown.
    current: Option<Line>,
    scroll_to: Option<u32>,
}

impl Source {
    pub(super) fn is_of(&self, script: &str) -> bool {
        *self.script == *script
    }

    pub(super) fn open(&mut self, script: &str, debugger: &mut Debugger, player: &Player) {
        if !self.is_of(script) {
            let text = debugger
                .source(player, script)
                .ok()
                .flatten()
                .unwrap_or_else(|| "Its text cannot be had.".into());
            self.lines = text.lines().map(|line| theme::plain(&line.replace('\t', "    "))).collect();
            (self.script, self.scroll_to) = (script.into(), Some(1));
        }
    }

    pub(super) fn go_to(&mut self, line: Line, debugger: &mut Debugger, player: &Player) {
        self.open(&line.script, debugger, player);
        (self.scroll_to, self.current) = (Some(line.number), Some(line));
    }

    pub(super) fn show(&mut self, ui: &mut egui::Ui, debugger: &mut Debugger) {
        ui.add_space(4.0);
        ui.weak(match &*self.script {
            "" => "Choose a script, and click a line to stop there.".into(),
            script => theme::plain(script),
        });
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = egui::ScrollArea::vertical().id_salt("source").auto_shrink(false);
        if let Some(number) = self.scroll_to.take() {
            area = area
                .vertical_scroll_offset((number as f32 * ROW_HEIGHT - ui.available_height() / 2.0).max(0.0));
        }
        area.show_rows(ui, ROW_HEIGHT, self.lines.len(), |ui, rows| {
            for row in rows {
                self.show_row(ui, row, debugger);
            }
        });
    }

    fn show_row(&self, ui: &mut egui::Ui, row: usize, debugger: &mut Debugger) {
        let line = Line { script: Arc::clone(&self.script), number: row as u32 + 1 };
        let (place, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
        if response.clicked() && !debugger.breakpoints.remove(&line) {
            debugger.breakpoints.insert(line.clone());
        }
        let (painter, left, font) = (ui.painter(), place.left_center(), FontId::monospace(12.5));
        if debugger.stop().is_some() && self.current.as_ref() == Some(&line) {
            painter.rect_filled(place, 2, Color32::from_rgb(84, 70, 28));
        } else if response.hovered() {
            painter.rect_filled(place, 2, theme::CARD);
        }
        if debugger.breakpoints.contains(&line) {
            painter.circle_filled(left + vec2(8.0, 0.0), 5.0, theme::RED);
        }
        painter.text(
            left + vec2(MARGIN - 12.0, 0.0),
            Align2::RIGHT_CENTER,
            line.number,
            font.clone(),
            theme::FAINT,
        );
        painter.text(left + vec2(MARGIN, 0.0), Align2::LEFT_CENTER, &self.lines[row], font, theme::TEXT);
    }
}
