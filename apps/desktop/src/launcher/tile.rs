//! One game in the launcher.

use std::path::PathBuf;

use eframe::egui::{
    self, Align, Color32, CornerRadius, Layout, Rect, RichText, TextureHandle, UiBuilder, vec2,
};
use greenroom_player::{EngineKind, Result, Start};

use super::library::{Entry, Play};
use super::worker::{Details, Look};
use crate::storage::{GameId, newest_save, slot_picture};
use crate::{Demo, theme, thumbnail};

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
    pub starts: Vec<Start>,
    pub play: Option<Play>,
    /// A demo has none.
    id: Option<GameId>,
    tour: &'static str,
    engine: String,
    about: String,
    /// What a search looks in, in lower case.
    words: String,
    keys: Vec<String>,
    /// Whether its picture is there or on its way.
    is_requested: bool,
    picture: Option<TextureHandle>,
    has_save: bool,
    trouble: Option<String>,
}

impl Tile {
    fn new(path: PathBuf, title: &str, engine: &str, about: &str) -> Self {
        let kind = EngineKind::all().iter().find(|kind| kind.name() == engine);
        let engine = theme::plain(kind.map_or(engine, |kind| kind.title()));
        let (starts, play, id, tour, keys, is_requested, picture, has_save, trouble) = Default::default();
        let (words, title, about) =
            (format!("{title} {engine} {about}").to_lowercase(), theme::plain(title), theme::plain(about));
        Self {
            path,
            title,
            starts,
            play,
            id,
            tour,
            engine,
            about,
            words,
            keys,
            is_requested,
            picture,
            has_save,
            trouble,
        }
    }

    pub(super) fn of_demo(demo: &Demo) -> Self {
        Self { tour: demo.tour, ..Self::new((&demo.path).into(), demo.title, demo.engine, demo.about) }
    }

    pub(super) fn of_game(game: &Entry, play: Option<Play>) -> Self {
        let tile = Self::new(game.path.clone(), &game.title, &game.id.engine, &game.path.to_string_lossy());
        Self { id: Some(game.id.clone()), play, ..tile }
    }

    pub(super) fn is_demo(&self) -> bool {
        self.id.is_none()
    }

    /// `search` is in lower case. A verdict is a word of the tile's too.
    pub(super) fn matches(&self, search: &str) -> bool {
        let is_verdict = |word: &str| self.play.as_ref().is_some_and(|play| play.verdict == word);
        search.split_whitespace().all(|word| self.words.contains(word) || is_verdict(word))
    }

    /// Gives what to look at, the first time that it is in sight.
    pub(super) fn request(&mut self) -> Option<Look> {
        let look = || Look { path: self.path.clone(), id: self.id.clone(), tour: self.tour };
        (!std::mem::replace(&mut self.is_requested, true)).then(look)
    }

    pub(super) fn release(&mut self) {
        self.is_requested &= self.picture.take().is_none();
    }

    pub(super) fn learn(&mut self, context: &egui::Context, details: Result<Details>) {
        match details {
            Ok(Details { path, title, keys, starts, cover }) => {
                if let Some(id) = self.id.clone() {
                    *self = Self {
                        is_requested: true,
                        ..Self::of_game(&Entry { path, title, id }, self.play.take())
                    };
                }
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
        let play = self
            .play
            .as_ref()
            .map(|it| format!(" · {} · {}", theme::plain(&it.verdict), theme::ago(it.time)));
        let line = RichText::new(self.engine.clone() + &play.unwrap_or_default());
        words.add(egui::Label::new(line.size(13.0).color(theme::GREEN)).truncate());
        let trouble = self.trouble.as_ref().or(self.play.as_ref().and_then(|play| play.cause.as_ref()));
        let (about, colour) = trouble.map_or((&self.about, theme::FAINT), |text| (text, theme::RED));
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
                !self.is_demo()
                    && row.button("×").on_hover_text("Take off this list; files and saves stay").clicked(),
                Wish::Remove,
            ),
        ];
        pressed.into_iter().find_map(|(pressed, wish)| pressed.then_some(wish))
    }
}
