//! Choosing a file or a folder. The platforms' own boxes would need system libraries.

use std::path::{Path, PathBuf};
use std::{env, fs};

use eframe::egui;

use crate::theme;

#[derive(Default)]
pub(super) struct Chooser {
    folder: PathBuf,
    typed: String,
    /// Folders first. The flag is set for files.
    entries: Vec<(bool, PathBuf)>,
    trouble: Option<String>,
}

fn name(path: &Path) -> String {
    theme::plain(&path.file_name().unwrap_or_default().to_string_lossy())
}

impl Chooser {
    pub(super) fn open() -> Self {
        let mut chooser = Self::default();
        chooser.enter(env::current_dir().ok().or_else(env::home_dir).unwrap_or_default());
        chooser
    }

    fn enter(&mut self, folder: PathBuf) {
        match fs::read_dir(&folder) {
            Ok(entries) => {
                let paths =
                    entries.flatten().map(|entry| entry.path()).filter(|path| !name(path).starts_with('.'));
                let mut entries: Vec<_> = paths.map(|path| (!path.is_dir(), path)).collect();
                entries.sort_by_cached_key(|(is_file, path)| (*is_file, name(path).to_lowercase()));
                *self = Self { typed: folder.to_string_lossy().into(), folder, entries, trouble: None };
            }
            Err(error) => self.trouble = Some(format!("{}: {error}", folder.display())),
        }
    }

    /// What was chosen, and whether to close the box.
    pub(super) fn show(&mut self, context: &egui::Context) -> (Option<PathBuf>, bool) {
        theme::dialog(context, "Add games", 600.0, |ui| {
            let mut opened = None;
            ui.horizontal(|ui| {
                if ui.button("Up").clicked() {
                    opened = self.folder.parent().map(PathBuf::from);
                }
                if ui.button("Home").clicked() {
                    opened = env::home_dir();
                }
                let field = ui.add(egui::TextEdit::singleline(&mut self.typed).desired_width(f32::INFINITY));
                if field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
                    opened = Some(self.folder.join(self.typed.trim().trim_matches('"')));
                }
            });
            let rows = self
                .entries
                .iter()
                .map(|(is_file, path)| (name(path), if *is_file { "" } else { "folder" }.into()));
            opened = super::list(ui, rows).map(|row| self.entries[row].1.clone()).or(opened.take());
            if let Some(trouble) = &self.trouble {
                ui.colored_label(theme::RED, trouble);
            }
            let footer = |ui: &mut egui::Ui| {
                let pressed = ui.add(theme::main_button("Add this folder")).clicked();
                ui.weak("It may hold one game or many. Or click a game's file, zip or disc image.");
                pressed
            };
            if ui.horizontal_wrapped(footer).inner {
                return Some(self.folder.clone());
            }
            let path = opened?;
            if path.is_file() {
                return Some(path);
            }
            self.enter(path);
            None
        })
    }
}
