//! The state as a tree, or the fields that match a search.

use eframe::egui::{self, RichText};
use greenroom_player::State;

use crate::theme;

const MOST_ROWS: usize = 500;

pub(super) fn show(ui: &mut egui::Ui, state: &State, filter: &mut String) {
    ui.add(egui::TextEdit::singleline(filter).hint_text("Find a field").desired_width(f32::INFINITY));
    egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.spacing_mut().button_padding.y = 1.0;
        if filter.trim().is_empty() {
            return branch(ui, state);
        }
        let mut found = Vec::new();
        find(state, "", &filter.trim().to_lowercase(), &mut found);
        found.iter().take(MOST_ROWS).for_each(|(path, value)| leaf(ui, path, value));
        ui.weak(theme::counted(found.len(), "field"));
    });
}

/// A short list of plain values, such as a position, is a leaf.
fn children(value: &State) -> Vec<(String, &State)> {
    match value {
        State::Object(fields) => fields.iter().map(|(name, value)| (name.clone(), value)).collect(),
        State::Array(items)
            if items.len() > 4 || items.iter().any(|item| item.is_object() || item.is_array()) =>
        {
            items.iter().enumerate().map(|(index, value)| (index.to_string(), value)).collect()
        }
        _ => Vec::new(),
    }
}

fn branch(ui: &mut egui::Ui, value: &State) {
    let rows = children(value);
    for (name, value) in rows.iter().take(MOST_ROWS) {
        match children(value).len() {
            0 => leaf(ui, name, value),
            count => {
                let title = RichText::new(format!("{} ({count})", theme::plain(name))).monospace();
                egui::CollapsingHeader::new(title).id_salt(name).show(ui, |ui| branch(ui, value));
            }
        }
    }
    if rows.len() > MOST_ROWS {
        ui.weak(format!("{} more, which a search finds", rows.len() - MOST_ROWS));
    }
}

fn leaf(ui: &mut egui::Ui, name: &str, value: &State) {
    ui.horizontal(|ui| {
        ui.add_space(ui.spacing().indent);
        ui.monospace(theme::plain(name));
        let colour = if value.is_string() { theme::AMBER } else { theme::GREEN };
        ui.label(RichText::new(theme::plain(&value.to_string())).monospace().color(colour));
    });
}

fn find<'a>(value: &'a State, path: &str, wanted: &str, found: &mut Vec<(String, &'a State)>) {
    let rows = children(value);
    if rows.is_empty() && path.to_lowercase().contains(wanted) {
        found.push((path.into(), value));
    }
    for (name, value) in rows {
        find(value, &if path.is_empty() { name } else { format!("{path}.{name}") }, wanted, found);
    }
}
