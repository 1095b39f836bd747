//! The launcher: the user's games and the demos, each with a picture.

mod chooser;
mod library;
mod tile;
mod worker;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};

use eframe::egui::{self, Align2, FontId, Rect, RichText, vec2};
use greenroom_player::Result;

use self::chooser::Chooser;
pub(crate) use self::library::Play;
use self::library::{Entry, Library};
use self::tile::{Tile, Wish};
use self::worker::{Details, Look, News, Worker};
use crate::storage::{GameId, Kept, data_folder};
use crate::{Demo, Host, theme};

const TILE_WIDTH: f32 = 280.0;
const GAP: f32 = 18.0;
/// A tile this far out of sight lets go of its picture.
const KEPT_MARGIN: f32 = 3000.0;

pub(crate) struct Choice {
    pub path: PathBuf,
    pub start: Option<String>,
    /// Whether to go on from the newest save.
    pub resume: bool,
}

struct Scanning {
    done: f32,
    place: PathBuf,
    stop: Arc<AtomicBool>,
}

enum Dialog {
    Chooser(Chooser),
    /// A game's path, and what has been typed to search its starts.
    Starts(PathBuf, String),
}

pub(crate) struct Launcher {
    host: Host,
    demos: Vec<Demo>,
    library: Kept<Library>,
    tiles: Vec<Tile>,
    news: (Sender<News>, Receiver<News>),
    looks: Option<Sender<Look>>,
    scanning: Option<Scanning>,
    /// Dropped or chosen, and not yet scanned.
    waiting: Vec<PathBuf>,
    messages: Vec<(egui::Color32, String)>,
    search: String,
    dialog: Option<Dialog>,
}

impl Launcher {
    pub(crate) fn new(demos: Vec<Demo>, host: Host) -> Self {
        let (library, damage) = Kept::open(data_folder().join("library.json"));
        damage.iter().for_each(|message| (host.warn)(message));
        let messages = damage.into_iter().map(|message| (theme::AMBER, message)).collect();
        let (tiles, looks, scanning, waiting, search, dialog) = Default::default();
        Self {
            host,
            demos,
            library,
            tiles,
            news: channel(),
            looks,
            scanning,
            waiting,
            messages,
            search,
            dialog,
        }
    }

    /// Begins the work that only an open window needs.
    pub(crate) fn start(&mut self, context: &egui::Context) {
        self.tiles.extend(self.demos.iter().map(Tile::of_demo));
        self.looks = Some(self.worker(context).look_on_request());
        self.add_tiles(&self.library.value.games.clone());
    }

    fn worker(&self, context: &egui::Context) -> Worker {
        Worker { host: self.host, news: self.news.0.clone(), context: context.clone() }
    }

    fn add_tiles(&mut self, games: &[Entry]) {
        let plays = &self.library.value.plays;
        self.tiles.extend(games.iter().map(|game| Tile::of_game(game, plays.get(&game.id.key()).cloned())));
        self.tiles.sort_by_cached_key(|tile| (!tile.is_demo()).then(|| tile.title.to_lowercase()));
    }

    pub(crate) fn note_play(&mut self, path: &Path, play: Play) {
        let Some(key) = self.id_of(path).map(GameId::key) else { return };
        self.tiles
            .iter_mut()
            .filter(|tile| tile.path == path)
            .for_each(|tile| tile.play = Some(play.clone()));
        self.library.value.plays.insert(key, play);
        self.keep_library();
    }

    fn keep_library(&mut self) {
        if let Err(error) = self.library.flush() {
            self.warn(format!("The list of games was not kept: {error}"));
        }
    }

    pub(crate) fn warn(&mut self, message: String) {
        self.messages.push((theme::AMBER, message));
    }

    /// What the game at `path` was when it was added.
    pub(crate) fn id_of(&self, path: &Path) -> Option<&GameId> {
        self.library.value.games.iter().find(|game| game.path == path).map(|game| &game.id)
    }

    pub(crate) fn refresh(&mut self, context: &egui::Context, path: &Path) {
        self.tiles.iter_mut().filter(|tile| tile.path == path).for_each(|tile| tile.refresh(context));
    }

    /// A game that is there already takes its new place.
    fn add(&mut self, mut found: Vec<Entry>) {
        for game in found.extract_if(.., |game| game.path.to_str().is_none()) {
            self.warn(format!("{} cannot be listed, as its path is not Unicode.", game.path.display()));
        }
        let mut ids = BTreeSet::new();
        found.retain(|game| ids.insert(game.id.clone()));
        let mut paths: BTreeSet<_> = found.iter().map(|game| game.path.clone()).collect();
        paths.extend(
            self.library.value.games.iter().filter(|old| ids.contains(&old.id)).map(|old| old.path.clone()),
        );
        self.remove(|path| paths.contains(path));
        self.messages.push((theme::GREEN, format!("Added {}.", theme::counted(found.len(), "game"))));
        self.add_tiles(&found);
        self.library.value.games.extend(found);
        self.keep_library();
    }

    fn remove(&mut self, is_doomed: impl Fn(&PathBuf) -> bool) {
        self.library.value.games.retain(|game| !is_doomed(&game.path));
        self.tiles.retain(|tile| !is_doomed(&tile.path));
    }

    /// The game may have been found in another place, or under a better title.
    fn learn(&mut self, context: &egui::Context, path: &Path, details: Result<Details>) {
        let listed = self.library.value.games.iter_mut().find(|game| game.path == path);
        if let (Some(game), Ok(details)) = (listed, &details)
            && (&game.path, &game.title) != (&details.path, &details.title)
        {
            (game.path, game.title) = (details.path.clone(), details.title.clone());
            self.keep_library();
        }
        if let Some(tile) = self.tiles.iter_mut().find(|tile| tile.path == path) {
            tile.learn(context, details);
        }
    }

    fn catch_up(&mut self, context: &egui::Context) {
        while let Ok(news) = self.news.1.try_recv() {
            match news {
                News::Scanning(done, place) => {
                    self.scanning = self.scanning.take().map(|scanning| Scanning { done, place, ..scanning });
                }
                News::Found(found) => self.add(found),
                News::Trouble(message) => self.warn(message),
                News::Scanned => self.scanning = None,
                News::Looked(path, details) => self.learn(context, &path, details),
            }
        }
        context.input(|input| {
            self.waiting.extend(input.raw.dropped_files.iter().map(|file| file.path().into()))
        });
        if self.scanning.is_none() && !self.waiting.is_empty() {
            let stop = Arc::<AtomicBool>::default();
            self.messages.clear();
            self.worker(context).scan(std::mem::take(&mut self.waiting), stop.clone());
            self.scanning = Some(Scanning { done: 0.0, place: PathBuf::new(), stop });
        }
    }

    /// Gives a game once one is chosen.
    pub(crate) fn show(&mut self, ui: &mut egui::Ui) -> Option<Choice> {
        self.catch_up(ui.ctx());
        let page = |ui: &mut egui::Ui| {
            self.header(ui);
            self.notices(ui);
            let own = self.shelf(ui, false);
            self.shelf(ui, true).or(own)
        };
        let wish =
            egui::CentralPanel::default().frame(egui::Frame::new().fill(theme::GROUND)).show(ui, |ui| {
                let margin = egui::Margin::symmetric(28, 18);
                egui::ScrollArea::vertical().auto_shrink(false).content_margin(margin).show(ui, page).inner
            });
        match wish.inner {
            Some((path, Wish::Play)) => return Some(Choice { path, start: None, resume: false }),
            Some((path, Wish::Continue)) => return Some(Choice { path, start: None, resume: true }),
            Some((path, Wish::Starts)) => self.dialog = Some(Dialog::Starts(path, String::new())),
            Some((path, Wish::Remove)) => {
                self.remove(|other| *other == path);
                self.keep_library();
            }
            None => {}
        }
        self.show_dialog(ui.ctx())
    }

    fn header(&mut self, ui: &mut egui::Ui) {
        let name = |ui: &mut egui::Ui| ui.label(RichText::new("Greenroom").size(32.0).color(theme::GREEN));
        egui::Sides::new().height(40.0).show(ui, name, |ui| {
            if ui.add(theme::main_button("Add games…")).clicked() {
                self.dialog = Some(Dialog::Chooser(Chooser::open()));
            }
            if !self.library.value.games.is_empty() || !self.search.is_empty() {
                ui.add(
                    egui::TextEdit::singleline(&mut self.search)
                        .hint_text("Search")
                        .background_color(theme::CARD)
                        .desired_width(160.0)
                        .margin(4),
                );
            }
        });
    }

    fn notices(&mut self, ui: &mut egui::Ui) {
        let frame = egui::Frame::new().fill(theme::CARD).corner_radius(8).inner_margin(10);
        if let Some(scanning) = &self.scanning {
            frame.show(ui, |ui| {
                ui.horizontal(|ui| {
                    scanning.stop.fetch_or(ui.button("Stop").clicked(), Ordering::Relaxed);
                    ui.add(
                        egui::Label::new(theme::plain(&format!("Looking at {}", scanning.place.display())))
                            .truncate(),
                    );
                });
                ui.add(egui::ProgressBar::new(scanning.done).desired_height(6.0).fill(theme::GREEN));
            });
        }
        self.messages.retain(|(colour, text)| {
            let words = |ui: &mut egui::Ui| ui.colored_label(*colour, text);
            let sides = egui::Sides::new().shrink_left().wrap();
            !frame.show(ui, |ui| sides.show(ui, words, |ui| ui.button("OK").clicked()).1).inner
        });
    }

    /// The demos, followed by a place to drop games, or the user's games. Only the rows in sight cost anything.
    fn shelf(&mut self, ui: &mut egui::Ui, demos: bool) -> Option<(PathBuf, Wish)> {
        let search = self.search.to_lowercase();
        let shown = self.tiles.iter_mut().filter(|tile| tile.is_demo() == demos && tile.matches(&search));
        let mut tiles: Vec<_> = shown.map(Some).chain(demos.then_some(None)).collect();
        if tiles.is_empty() {
            return None;
        }
        ui.label(RichText::new(if demos { "Demos" } else { "Your games" }).size(16.0).color(theme::FAINT));
        let room = ui.available_width();
        let across = ((room + GAP) / (TILE_WIDTH + GAP)).floor().max(1.0);
        let width = (room + GAP) / across - GAP;
        let (size, mut wish) = (vec2(width, (width * 0.56).round() + tile::TEXT_HEIGHT), None);
        for row in tiles.chunks_mut(across as usize) {
            let (_, whole) = ui.allocate_space(vec2(room, size.y + GAP - ui.spacing().item_spacing.y));
            let [is_seen, is_near] =
                [0.0, KEPT_MARGIN].map(|margin| ui.clip_rect().expand(margin).intersects(whole));
            for (column, tile) in row.iter_mut().enumerate() {
                let place = Rect::from_min_size(whole.min + vec2(column as f32 * (width + GAP), 0.0), size);
                match tile {
                    Some(tile) if is_seen => {
                        tile.request()
                            .into_iter()
                            .zip(&self.looks)
                            .for_each(|(look, looks)| _ = looks.send(look));
                        wish = tile.show(ui, place).map(|wish| (tile.path.clone(), wish)).or(wish);
                    }
                    Some(tile) if !is_near => tile.release(),
                    None if drop_place(ui, place) => self.dialog = Some(Dialog::Chooser(Chooser::open())),
                    _ => {}
                }
            }
        }
        wish
    }

    fn show_dialog(&mut self, context: &egui::Context) -> Option<Choice> {
        let (choice, close) = match self.dialog.as_mut()? {
            Dialog::Chooser(chooser) => {
                let (path, close) = chooser.show(context);
                let close = close || path.is_some();
                self.waiting.extend(path);
                (None, close)
            }
            Dialog::Starts(path, search) => {
                let tile = self.tiles.iter().find(|tile| tile.path == *path)?;
                let (start, close) =
                    theme::dialog(context, &tile.title, 600.0, |ui| choose_start(ui, tile, search));
                (start.map(|start| Choice { path: path.clone(), start: Some(start), resume: false }), close)
            }
        };
        if close || choice.is_some() {
            self.dialog = None;
            context.request_repaint();
        }
        choice
    }
}

/// Whether it was clicked.
fn drop_place(ui: &egui::Ui, place: Rect) -> bool {
    let response = ui.interact(place, ui.scope_id().with("drop"), egui::Sense::click());
    let is_lit =
        response.hovered() || response.has_focus() || ui.input(|input| !input.raw.hovered_files.is_empty());
    let painter = ui.painter();
    painter.rect_stroke(
        place,
        10,
        (2.0, if is_lit { theme::GREEN } else { theme::LINE }),
        egui::StrokeKind::Inside,
    );
    for (down, text, size, colour) in [
        (-44.0, "+", 56.0, theme::GREEN),
        (8.0, "Your own games", 19.0, theme::TEXT),
        (36.0, "Drop a file, a folder, a zip", 13.0, theme::FAINT),
        (53.0, "or a disc image on this window", 13.0, theme::FAINT),
    ] {
        painter.text(
            place.center() + vec2(0.0, down),
            Align2::CENTER_CENTER,
            text,
            FontId::proportional(size),
            colour,
        );
    }
    response.clicked()
}

/// Whether `text` holds every word that is searched for.
fn matches(search: &str, text: &str) -> bool {
    search.split_whitespace().all(|word| text.to_lowercase().contains(&word.to_lowercase()))
}

/// Enter takes the first match.
fn choose_start(ui: &mut egui::Ui, tile: &Tile, search: &mut String) -> Option<String> {
    let field = egui::TextEdit::singleline(search).hint_text("Search the places to start at").margin(4);
    ui.add(field.desired_width(f32::INFINITY)).request_focus();
    let starts: Vec<_> = tile
        .starts
        .iter()
        .filter(|start| matches(search, &format!("{} {}", start.name, start.detail)))
        .collect();
    let clicked =
        list(ui, starts.iter().map(|start| (theme::plain(&start.name), theme::plain(&start.detail))));
    ui.weak(format!("{} of {}", starts.len(), tile.starts.len()));
    let row = clicked.or(ui.input(|input| input.key_pressed(egui::Key::Enter)).then_some(0))?;
    starts.get(row).map(|start| start.name.clone())
}

/// Rows of a name and a detail, of which only those in sight are made. Gives the one that was clicked.
fn list(ui: &mut egui::Ui, rows: impl ExactSizeIterator<Item = (String, String)>) -> Option<usize> {
    let (row_height, height) = (24.0, (ui.ctx().content_rect().height() - 260.0).clamp(60.0, 380.0));
    let area = egui::ScrollArea::vertical().id_salt("list").auto_shrink(false);
    let area = area.max_height(height).min_scrolled_height(height);
    let shown = area.show_rows(ui, row_height, rows.len(), |ui, seen| {
        let mut clicked = None;
        for (index, (name, detail)) in seen.clone().zip(rows.skip(seen.start)) {
            let button =
                egui::Button::new(name).right_text(RichText::new(detail).weak()).frame_when_inactive(false);
            if ui.add(button.truncate().min_size(vec2(ui.available_width(), row_height))).clicked() {
                clicked = Some(index);
            }
        }
        clicked
    });
    shown.inner
}

#[cfg(test)]
mod tests {
    use greenroom_testkit::Scratch;
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn the_first_releases_library_keeps_what_another_window_or_a_later_release_adds() {
        let (scratch, released) = (Scratch::default(), include_str!("../storage/released/library.json"));
        let (mut library, message) = Kept::<Library>::open(scratch.write("library.json", released));
        let mut file: Value = serde_json::from_str(released).unwrap();
        assert_eq!((message, json!(library.value)), (None, file.clone()));

        let added =
            json!({ "path": "/new", "title": "New", "engine": "flash", "fingerprint": 1, "stars": 5 });
        file["games"].as_array_mut().unwrap().push(added);
        file["games"][1]["stars"] = 3.into();
        scratch.write("library.json", file.to_string());
        library.value.games.remove(0);
        library.flush().unwrap();
        file["games"].as_array_mut().unwrap().remove(0);
        assert_eq!(serde_json::from_str::<Value>(&scratch.text("library.json")).unwrap(), file);
    }
}
