//! Colours, and the few widgets and words that every part of the window shares.

use std::time::{Duration, SystemTime};

use eframe::egui::{self, Color32, FontId, RichText, Stroke, TextStyle, vec2};
use greenroom_player::{Key, TICKS_PER_SECOND};

pub(crate) const GROUND: Color32 = Color32::from_rgb(14, 23, 20);
pub(crate) const PANEL: Color32 = Color32::from_rgb(21, 34, 29);
pub(crate) const CARD: Color32 = Color32::from_rgb(28, 44, 37);
pub(crate) const LINE: Color32 = Color32::from_rgb(46, 70, 59);
pub(crate) const GREEN: Color32 = Color32::from_rgb(126, 211, 150);
pub(crate) const AMBER: Color32 = Color32::from_rgb(240, 196, 110);
pub(crate) const RED: Color32 = Color32::from_rgb(250, 140, 125);
pub(crate) const TEXT: Color32 = Color32::from_rgb(222, 233, 226);
pub(crate) const FAINT: Color32 = Color32::from_rgb(150, 172, 160);

pub(crate) fn install(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    // Games use Control with plus and minus.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        for (text, size) in [(TextStyle::Body, 14.0), (TextStyle::Button, 14.0), (TextStyle::Heading, 22.0)] {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.spacing.button_padding = vec2(9.0, 4.0);
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, GROUND);
        (visuals.window_stroke, visuals.weak_text_color) = (Stroke::new(1.0, LINE), Some(FAINT));
        visuals.selection.bg_fill = Color32::from_rgb(52, 110, 76);
        visuals.selection.stroke.color = Color32::WHITE;
        let (widgets, lit) = (&mut visuals.widgets, Color32::from_rgb(62, 96, 80));
        widgets.noninteractive.bg_stroke.color = LINE;
        widgets.noninteractive.fg_stroke.color = TEXT;
        widgets.inactive.fg_stroke.color = TEXT;
        for (widget, fill) in [
            (&mut widgets.inactive, LINE),
            (&mut widgets.hovered, lit),
            (&mut widgets.active, lit),
            (&mut widgets.open, lit),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.corner_radius) = (fill, fill, 5.into());
        }
    });
}

pub(crate) fn main_button(text: &str) -> egui::Button<'static> {
    egui::Button::new(RichText::new(text).color(Color32::BLACK)).fill(GREEN)
}

/// A titled box over the dimmed window. Gives what `contents` gives, and whether to close it.
pub(crate) fn dialog<T>(
    context: &egui::Context,
    title: &str,
    width: f32,
    contents: impl FnOnce(&mut egui::Ui) -> T,
) -> (T, bool) {
    let room = context.content_rect().size() - vec2(56.0, 100.0);
    let frame = egui::Frame::new().fill(PANEL).stroke((1.0, LINE)).corner_radius(10).inner_margin(18);
    let shown = egui::Modal::new(egui::Id::unique(title)).frame(frame).show(context, |ui| {
        ui.set_width(width.min(room.x));
        let heading = |ui: &mut egui::Ui| {
            ui.add(egui::Label::new(RichText::new(title).heading().color(GREEN)).truncate())
        };
        let (_, close) =
            egui::Sides::new().shrink_left().show(ui, heading, |ui| ui.button("Close").clicked());
        ui.add_space(6.0);
        let area = egui::ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y);
        (area.show(ui, contents).inner, close)
    });
    let close = shown.should_close() || shown.inner.1;
    (shown.inner.0, close)
}

/// A game's text on one line.
pub(crate) fn plain(text: &str) -> String {
    text.chars().take(400).map(|character| if character.is_control() { ' ' } else { character }).collect()
}

pub(crate) fn key_label(key: Option<Key>) -> String {
    match key {
        None => "none".into(),
        Some(Key::Mouse) => "Click".into(),
        Some(Key::Mouse2) => "Right click".into(),
        Some(key) => key.name()[..1].to_uppercase() + &key.name()[1..],
    }
}

/// Minutes and seconds of play.
pub(crate) fn clock(ticks: u64) -> String {
    let seconds = ticks / u64::from(TICKS_PER_SECOND);
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

pub(crate) fn ago(milliseconds: u64) -> String {
    let seconds = (SystemTime::UNIX_EPOCH + Duration::from_millis(milliseconds))
        .elapsed()
        .unwrap_or_default()
        .as_secs();
    match [(86_400, "day"), (3_600, "hour"), (60, "minute")].into_iter().find(|&(unit, _)| seconds >= unit) {
        Some((unit, name)) => format!("{} ago", counted((seconds / unit) as usize, name)),
        None => "just now".into(),
    }
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
