//! The inspector: a game's state, console, problems, overlays, score, scripts and cast.

mod cast;
mod console;
mod debugging;
mod score;
mod source;
mod state;

use std::collections::BTreeSet;

use eframe::egui::{self, Color32, FontId, RichText, Shape, vec2};
use greenroom_player::debugger::{Step, Stop};
use greenroom_player::{Game, Mark, Output, Overlay, Player, Problem, Rgb, Spot, Timeline};

use self::cast::Cast;
use self::console::Console;
use self::debugging::{Debugging, Request};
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
    Scripts,
    Cast,
}

#[derive(Default)]
pub(crate) struct Inspector {
    pub is_open: bool,
    tab: Tab,
    filter: String,
    console: Console,
    /// The first first, each with its full description.
    problems: Vec<(Problem, String)>,
    debugging: Debugging,
    cast: Cast,
    /// The overlays that are turned on.
    shown: BTreeSet<&'static str>,
    score: Score,
    /// The engine's timeline, and the tick that it was asked at.
    timeline: Option<(u64, Option<Timeline>)>,
}

impl Inspector {
    pub(crate) fn hear(&mut self, output: &Output) {
        self.console.hear(output);
        self.problems
            .extend(output.problems.iter().map(|problem| (problem.clone(), output.describe(problem))));
    }

    pub(crate) fn before_tick(&mut self, player: &mut Player) {
        self.debugging.debugger().into_iter().for_each(|debugger| debugger.arm(player));
    }

    pub(crate) fn after_tick(&mut self, player: &mut Player) {
        if self.debugging.check(player) {
            (self.is_open, self.tab) = (true, Tab::Scripts);
        }
    }

    /// The game stands still while the debugger has one.
    pub(crate) fn stop(&self) -> Option<&Stop> {
        self.debugging.stop()
    }

    pub(crate) fn continue_from_stop(&mut self, player: &Player) {
        self.debugging.obey(Request::Step(Step::Continue), player);
    }

    /// Whether a step of the debugger's has just asked the game to play on.
    pub(crate) fn take_wish_to_play(&mut self) -> bool {
        std::mem::take(&mut self.debugging.wants_play)
    }

    /// For when the game is rewound.
    pub(crate) fn leave_stop(&mut self) {
        self.debugging.debugger().into_iter().for_each(|debugger| debugger.forget());
    }

    pub(crate) fn is_picking(&self) -> bool {
        self.is_open && self.tab == Tab::Cast && self.cast.is_picking
    }

    pub(crate) fn pick(&mut self, ui: &egui::Ui, player: &Player, view: &View) {
        let click =
            ui.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.primary_clicked()));
        if let Some(place) = click.filter(|&place| self.is_picking() && view.area.contains(place))
            && let Some(debugger) = self.debugging.debugger()
        {
            self.cast.exhibit(ui.ctx(), debugger.sprite_at(player, view.pixel_at(place)));
            self.cast.is_picking = false;
            ui.ctx().request_repaint();
        }
    }

    /// For when play goes to another save.
    pub(crate) fn forget(&mut self) {
        self.timeline = None;
        self.problems.clear();
        self.leave_stop();
    }

    /// Gives a console line to run.
    pub(crate) fn show(&mut self, ui: &mut egui::Ui, game: &Game, player: &mut Player) -> Option<String> {
        if !self.is_open {
            return None;
        }
        let width = (ui.available_width() / 2.0).min(420.0);
        let panel = egui::Panel::right("inspector").resizable(true).default_size(width);
        let line = panel.show(ui, |ui| self.show_tabs(ui, game, player)).inner;
        if self.tab == Tab::Scripts && self.debugging.debugger().is_some() {
            let panel =
                egui::Panel::bottom("source").resizable(true).default_size(ui.available_height() / 2.0);
            panel.show(ui, |ui| self.debugging.show_source(ui));
            return line;
        }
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

    fn show_tabs(&mut self, ui: &mut egui::Ui, game: &Game, player: &mut Player) -> Option<String> {
        ui.add_space(6.0);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.spacing_mut().button_padding.x = 6.0;
            let problems = match self.problems.len() {
                0 => RichText::new("Problems"),
                count => RichText::new(format!("Problems {count}")).color(theme::AMBER),
            };
            ui.selectable_value(&mut self.tab, Tab::State, "State");
            self.console.wants_focus |= ui.selectable_value(&mut self.tab, Tab::Console, "Console").clicked();
            ui.selectable_value(&mut self.tab, Tab::Problems, problems);
            ui.selectable_value(&mut self.tab, Tab::Overlays, "Overlays");
            ui.selectable_value(&mut self.tab, Tab::Scripts, "Scripts");
            if ui.selectable_value(&mut self.tab, Tab::Cast, "Cast").clicked() {
                self.cast.members = None;
            }
        });
        ui.separator();
        let list = egui::ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink(false);
        match self.tab {
            Tab::State => state::show(ui, &player.state(), &mut self.filter),
            Tab::Console => return self.console.show(ui),
            Tab::Problems => list.show(ui, |ui| self.list_problems(ui)).inner,
            Tab::Overlays => list.show(ui, |ui| self.list_overlays(ui, &player.overlays())).inner,
            Tab::Scripts => self.debugging.show(ui, game, player),
            Tab::Cast => {
                let debugger = self.debugging.open(ui, game, player)?;
                let request = self.cast.show(ui, debugger, player)?;
                self.debugging.obey(request, player);
                self.tab = Tab::Scripts;
            }
        }
        None
    }

    fn list_problems(&self, ui: &mut egui::Ui) {
        for (heading, colour) in
            [("Script errors", theme::RED), ("Unimplemented", theme::AMBER), ("Assets", theme::GREEN)]
        {
            let problems: Vec<_> =
                self.problems.iter().filter(|(problem, _)| kind(problem) == heading).collect();
            ui.label(RichText::new(format!("{heading}: {}", problems.len())).color(colour));
            for (_, description) in problems {
                ui.add(
                    egui::Label::new(RichText::new(theme::plain(description)).monospace()).selectable(true),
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
