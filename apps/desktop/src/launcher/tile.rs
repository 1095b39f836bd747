//! One game in the launcher.

use std::path::PathBuf;

use eframe::egui::{
    self, Align, Color32, CornerRadius, Layout, Rect, RichText, TextureHandle, UiBuilder, vec2,
};
use greenroom_player::{EngineKind, Result, Start};

use super::worker::Details;
use crate::storage::{newest_save, slot_picture};
use crate::{theme, thumbnail};

pub(super) const TEXT_HEIGHT: f32 = 132.0;

#[derive(Clone, Copy)]
pub(super) enum Wish {
    Play,
    Continue,
    Starts,
    Remove,
}

pub(super) struct Tile {
    pub path: PathBuf,
    pub title: String,
    pub is_demo: bool,
    pub starts: Vec<Start>,
    engine: String,
    about: String,
    keys: Vec<String>,
    picture: Option<TextureHandle>,
    has_save: bool,
    trouble: Option<String>,
}

impl Tile {
    /// A demo has words `about` it, and any other game shows its path.
    pub(super) fn new(path: PathBuf, title: &str, engine: &str, about: Option<&str>) -> Self {
        let kind = EngineKind::all().iter().find(|kind| kind.name() == engine);
        Self {
            title: theme::plain(title),
            is_demo: about.is_some(),
            starts: Vec::new(),
            engine: theme::plain(kind.map_or(engine, |kind| kind.title())),
            about: theme::plain(about.unwrap_or(&path.to_string_lossy())),
            keys: Vec::new(),
            picture: None,
            has_save: false,
            trouble: None,
            path,
        }
    }

    pub(super) fn learn(&mut self, context: &egui::Context, details: Result<Details>) {
        match details {
            Ok(Details { keys, starts, cover }) => {
                (self.keys, self.starts, self.picture) =
                    (keys, starts, Some(thumbnail::texture(context, &cover)));
                self.refresh(context);
            }
            Err(error) => self.trouble = Some(theme::plain(&error.to_string())),
        }
    }

    /// A game that has been saved shows where it was left.
    pub(super) fn refresh(&mut self, context: &egui::Context) {
        let newest = Some(&self.keys).filter(|keys| !keys.is_empty()).and_then(|keys| newest_save(keys));
        self.has_save = newest.is_some();
        if let Some(picture) = newest.as_ref().and_then(slot_picture) {
            self.picture = Some(thumbnail::texture(context, &picture));
        }
    }

    pub(super) fn show(&self, ui: &mut egui::Ui, place: Rect) -> Option<Wish> {
        let (top, bottom) = place.split_top_bottom_at_y(place.bottom() - TEXT_HEIGHT);
        let picture = ui.interact(top, ui.scope_id().with(&self.path), egui::Sense::click());
        ui.painter().rect_filled(place, 10, theme::CARD);
        thumbnail::paint(ui, self.picture.as_ref(), top, CornerRadius { nw: 10, ne: 10, sw: 0, se: 0 });
        if picture.hovered() || picture.has_focus() {
            ui.painter().rect_stroke(place, 10, (2.0, theme::GREEN), egui::StrokeKind::Outside);
            ui.painter().circle_filled(top.center(), 28.0, Color32::from_black_alpha(170));
            let corners =
                [vec2(-8.0, -13.0), vec2(14.0, 0.0), vec2(-8.0, 13.0)].map(|corner| top.center() + corner);
            ui.painter().add(egui::Shape::convex_polygon(corners.into(), theme::GREEN, egui::Stroke::NONE));
        }
        let inside = bottom.shrink2(vec2(14.0, 10.0));
        let mut words = ui.new_child(UiBuilder::new().max_rect(inside).layout(Layout::top_down(Align::Min)));
        words.spacing_mut().item_spacing.y = 2.0;
        words.add(egui::Label::new(RichText::new(&self.title).size(19.0).color(Color32::WHITE)).truncate());
        words.label(RichText::new(&self.engine).size(13.0).color(theme::GREEN));
        let (about, colour) =
            self.trouble.as_ref().map_or((&self.about, theme::FAINT), |text| (text, theme::RED));
        let mut about = egui::text::LayoutJob::simple(
            about.clone(),
            egui::FontId::proportional(13.0),
            colour,
            inside.width(),
        );
        about.wrap.max_rows = 2;
        words.label(about);

        let row = inside.with_min_y(inside.bottom() - 26.0);
        let mut row =
            ui.new_child(UiBuilder::new().max_rect(row).layout(Layout::left_to_right(Align::Center)));
        let (first, label) = if self.has_save { (Wish::Continue, "Continue") } else { (Wish::Play, "Play") };
        let pressed = [
            (row.add(theme::main_button(label)).clicked() || picture.clicked(), first),
            (
                self.has_save && row.button("New").on_hover_text("Play from the beginning").clicked(),
                Wish::Play,
            ),
            (self.starts.len() > 1 && row.button("Start at…").clicked(), Wish::Starts),
            (
                !self.is_demo
                    && row.button("×").on_hover_text("Take off this list; files and saves stay").clicked(),
                Wish::Remove,
            ),
        ];
        pressed.into_iter().find_map(|(pressed, wish)| pressed.then_some(wish))
    }
}
