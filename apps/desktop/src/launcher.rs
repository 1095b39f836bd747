use std::path::Path;

use eframe::egui::{self, Color32, RichText};
use greenroom_player::host::Session;
use greenroom_player::{Error, Result};

const GREEN: Color32 = Color32::from_rgb(126, 211, 150);

/// A game that the launcher offers.
pub struct Entry {
    pub title: String,
    pub engine: String,
    pub about: String,
    pub open: Box<dyn Fn() -> Result<Session>>,
}

pub(crate) struct Launcher {
    entries: Vec<Entry>,
    open_path: fn(&Path) -> Result<Session>,
    /// Why the last game stopped or did not open.
    pub error: Option<Error>,
}

impl Launcher {
    pub(crate) fn new(entries: Vec<Entry>, open_path: fn(&Path) -> Result<Session>) -> Self {
        Self { entries, open_path, error: None }
    }

    /// Gives a game once one is chosen.
    pub(crate) fn show(&mut self, ui: &mut egui::Ui) -> Option<Session> {
        let dropped = ui.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        let mut chosen = dropped.map(|path| (self.open_path)(&path));
        let frame = egui::Frame::new().fill(Color32::from_rgb(16, 26, 22)).inner_margin(32);
        egui::CentralPanel::default().frame(frame).show(ui, |ui| {
            ui.label(RichText::new("Greenroom").size(36.0).color(GREEN));
            ui.label(RichText::new("Play a demo, or drop a game's file, folder or zip here.").size(16.0));
            if let Some(error) = &self.error {
                ui.colored_label(Color32::LIGHT_RED, error.to_string());
            }
            egui::ScrollArea::vertical().show(ui, |ui| {
                for entry in &self.entries {
                    ui.add_space(16.0);
                    if card(ui, entry) {
                        chosen = Some((entry.open)());
                    }
                }
            });
        });
        let chosen = chosen?;
        ui.ctx().request_repaint();
        chosen.map_err(|error| self.error = Some(error)).ok()
    }
}

/// Whether its button was pressed.
fn card(ui: &mut egui::Ui, entry: &Entry) -> bool {
    let frame = egui::Frame::new().fill(Color32::from_rgb(28, 44, 37)).corner_radius(8).inner_margin(16);
    let contents = |ui: &mut egui::Ui| {
        ui.set_width(ui.available_width());
        let button = egui::Button::new(RichText::new("Play").size(18.0).color(Color32::BLACK)).fill(GREEN);
        let pressed = ui.add_sized([88.0, 56.0], button).clicked();
        ui.add_space(8.0);
        ui.vertical(|ui| {
            ui.label(RichText::new(&entry.title).size(20.0).color(Color32::WHITE));
            ui.label(RichText::new(&entry.engine).color(GREEN));
            ui.label(RichText::new(&entry.about).size(14.0));
        });
        pressed
    };
    frame.show(ui, |ui| ui.horizontal(contents).inner).inner
}
