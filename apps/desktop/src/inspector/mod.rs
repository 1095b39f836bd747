//! The inspector: a game's state, console, problems, overlays and score.

mod console;
mod score;
mod state;

use std::collections::BTreeSet;

use eframe::egui::{self, Color32, FontId, RichText, Shape, vec2};
use greenroom_player::{Mark, Output, Overlay, Player, Problem, Rgb, Spot, Timeline};

use self::console::Console;
use self::score::Score;
use crate::theme;
use crate::view::View;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    State,
    Console,
    Problems,
    Overlays,
}

#[derive(Default)]
pub(crate) struct Inspector {
    pub is_open: bool,
    tab: Tab,
    filter: String,
    console: Console,
    problems: BTreeSet<Problem>,
    /// The overlays that are turned on.
    shown: BTreeSet<&'static str>,
    score: Score,
    /// The engine's timeline, and the tick that it was asked at.
    timeline: Option<(u64, Option<Timeline>)>,
}

impl Inspector {
    pub(crate) fn hear(&mut self, output: &Output) {
        self.console.hear(output);
        self.problems.extend(output.problems.iter().cloned());
    }

    /// For when play goes to another save.
    pub(crate) fn forget(&mut self) {
        self.timeline = None;
        self.problems.clear();
    }

    /// Gives a console line to run.
    pub(crate) fn show(&mut self, ui: &mut egui::Ui, player: &mut Player) -> Option<String> {
        if !self.is_open {
            return None;
        }
        let width = (ui.available_width() / 2.0).min(350.0);
        let panel = egui::Panel::right("inspector").resizable(true).default_size(width);
        let line = panel.show(ui, |ui| self.show_tabs(ui, player)).inner;
        self.timeline.take_if(|(tick, _)| *tick != player.tick());
        if let (_, Some(timeline)) = self.timeline.get_or_insert_with(|| (player.tick(), player.timeline())) {
            let height = (ui.available_height() / 3.0).min(220.0);
            egui::Panel::bottom("score")
                .resizable(true)
                .default_size(height)
                .show(ui, |ui| self.score.show(ui, timeline));
        }
        line
    }

    fn show_tabs(&mut self, ui: &mut egui::Ui, player: &mut Player) -> Option<String> {
        ui.add_space(6.0);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let problems = match self.problems.len() {
                0 => RichText::new("Problems"),
                count => RichText::new(format!("Problems {count}")).color(theme::AMBER),
            };
            ui.selectable_value(&mut self.tab, Tab::State, "State");
            self.console.wants_focus |= ui.selectable_value(&mut self.tab, Tab::Console, "Console").clicked();
            ui.selectable_value(&mut self.tab, Tab::Problems, problems);
            ui.selectable_value(&mut self.tab, Tab::Overlays, "Overlays");
        });
        ui.separator();
        let list = egui::ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink(false);
        match self.tab {
            Tab::State => state::show(ui, &player.state(), &mut self.filter),
            Tab::Console => return self.console.show(ui),
            Tab::Problems => list.show(ui, |ui| self.list_problems(ui)).inner,
            Tab::Overlays => list.show(ui, |ui| self.list_overlays(ui, &player.overlays())).inner,
        }
        None
    }

    fn list_problems(&self, ui: &mut egui::Ui) {
        for (heading, colour) in
            [("Script errors", theme::RED), ("Unimplemented", theme::AMBER), ("Assets", theme::GREEN)]
        {
            let problems: Vec<_> = self.problems.iter().filter(|problem| kind(problem) == heading).collect();
            ui.label(RichText::new(format!("{heading}: {}", problems.len())).color(colour));
            for problem in problems {
                ui.add(
                    egui::Label::new(RichText::new(theme::plain(&problem.to_string())).monospace())
                        .selectable(true),
                );
            }
            ui.add_space(8.0);
        }
    }

    fn list_overlays(&mut self, ui: &mut egui::Ui, overlays: &[Overlay]) {
        if overlays.is_empty() {
            ui.weak("This engine has no overlays.");
        }
        for overlay in overlays {
            let mut is_on = self.shown.remove(overlay.name);
            ui.checkbox(&mut is_on, RichText::new(overlay.name).color(colour(overlay.colour)));
            self.shown.extend(is_on.then_some(overlay.name));
        }
    }

    pub(crate) fn paint_overlays(&self, ui: &egui::Ui, player: &mut Player, view: &View) {
        if self.shown.is_empty() {
            return;
        }
        let painter = ui.painter_at(view.area);
        let is_near = |spot: &Spot| spot.iter().all(|place| place.abs() < 1e6);
        let places = |spots: &[Spot]| {
            spots.iter().filter(|spot| is_near(spot)).map(|&spot| view.place_of(spot)).collect()
        };
        for overlay in player.overlays().iter().filter(|overlay| self.shown.contains(overlay.name)) {
            let colour = colour(overlay.colour);
            for mark in &overlay.marks {
                match mark {
                    Mark::Path(spots) => _ = painter.add(Shape::line(places(spots), (1.0, colour))),
                    Mark::Outline(spots) => _ = painter.add(Shape::closed_line(places(spots), (1.0, colour))),
                    Mark::Label(spot, text) if is_near(spot) => {
                        let text =
                            painter.layout_no_wrap(theme::plain(text), FontId::monospace(11.0), colour);
                        let place =
                            egui::Rect::from_min_size(view.place_of(*spot) + vec2(2.0, 1.0), text.size());
                        painter.rect_filled(place.expand(1.0), 2, Color32::from_black_alpha(180));
                        painter.galley(place.min, text, colour);
                    }
                    _ => {}
                }
            }
        }
    }
}

fn kind(problem: &Problem) -> &'static str {
    match problem {
        Problem::Script { .. } => "Script errors",
        Problem::Unimplemented { .. } => "Unimplemented",
        _ => "Assets",
    }
}

fn colour(Rgb { r, g, b }: Rgb) -> Color32 {
    Color32::from_rgb(r, g, b)
}
