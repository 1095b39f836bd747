//! The debugger's controls, calls and variables.

use eframe::egui::{self, RichText};
use greenroom_player::debugger::{Debugger, Step, Variable};
use greenroom_player::{Game, Player, Result};

use super::source::Source;
use crate::theme;

const MOST_ROWS: usize = 300;

/// What the user has asked of the debugger.
pub(super) enum Request {
    Step(Step),
    StepBack,
    RunBack,
    FindChange(Variable),
    Open(String),
    ListScripts,
}

#[derive(Default)]
pub(super) struct Debugging {
    /// Opened when it is first wanted, since it holds a second copy of the game.
    debugger: Option<Result<Debugger>>,
    scripts: Vec<String>,
    pub source: Source,
    /// Whose variables are shown, from the innermost.
    call: usize,
    filter: String,
    /// The answer to the last request, if that was not a line.
    answer: Option<String>,
    /// Whether a step waits for the game to play on.
    pub wants_play: bool,
}

/// Each is a button that asks who last changed it.
pub(super) fn variables<'a>(
    ui: &mut egui::Ui,
    variables: impl Iterator<Item = &'a Variable>,
) -> Option<Request> {
    let mut request = None;
    for variable in variables.take(MOST_ROWS) {
        ui.horizontal(|ui| {
            let name = egui::Button::new(RichText::new(theme::plain(&variable.name)).monospace())
                .frame_when_inactive(false);
            if ui.add(name).on_hover_text("Who last changed this?").clicked() {
                request = Some(Request::FindChange(variable.clone()));
            }
            let value = RichText::new(theme::plain(&variable.value)).monospace().color(theme::GREEN);
            ui.add(egui::Label::new(value).truncate());
        });
    }
    request
}

impl Debugging {
    pub(super) fn debugger(&mut self) -> Option<&mut Debugger> {
        self.debugger.as_mut()?.as_mut().ok()
    }

    pub(super) fn stop(&self) -> Option<&greenroom_player::debugger::Stop> {
        self.debugger.as_ref()?.as_ref().ok()?.stop()
    }

    /// Says in `ui` why there is none, if there is none.
    pub(super) fn open(
        &mut self,
        ui: &mut egui::Ui,
        game: &Game,
        player: &mut Player,
    ) -> Option<&mut Debugger> {
        if self.debugger.is_none() {
            self.debugger = Some(Debugger::new(game, player));
            self.obey(Request::ListScripts, player);
        }
        if let Some(Err(error)) = &self.debugger {
            ui.weak(format!("There is nothing to debug: {}.", error.cause()));
        }
        self.debugger()
    }

    /// Call after each tick of the game.
    pub(super) fn check(&mut self, player: &mut Player) -> bool {
        let outcome = self.debugger().map_or(Ok(false), |debugger| debugger.check(player));
        let has_stopped = outcome.map_err(|error| self.answer = Some(error.to_string())) == Ok(true);
        if has_stopped {
            self.answer = None;
            self.follow(player, 0);
        }
        has_stopped
    }

    /// Shows the line of one of the stop's calls.
    fn follow(&mut self, player: &Player, call: usize) {
        let Some(Ok(debugger)) = &mut self.debugger else { return };
        let line = debugger.stop().and_then(|stop| match call {
            0 => Some(stop.line.clone()),
            _ => stop.capture.calls.get(call)?.line.clone(),
        });
        self.call = call;
        line.into_iter().for_each(|line| self.source.go_to(line, debugger, player));
    }

    pub(super) fn obey(&mut self, request: Request, player: &Player) {
        let Some(Ok(debugger)) = &mut self.debugger else { return };
        let moves = !matches!(request, Request::Open(_) | Request::ListScripts);
        let unless = |found: bool, what: &str| {
            (!found).then(|| format!("No {what}, as far back as the game can be rewound."))
        };
        let answer = match request {
            Request::Step(step) => debugger.step(player, step).map(|()| {
                self.wants_play = debugger.stop().is_none();
                None
            }),
            Request::StepBack => debugger.step_back(player).map(|found| unless(found, "line ran before")),
            Request::RunBack => debugger.run_back(player).map(|found| unless(found, "breakpoint was passed")),
            Request::FindChange(it) => debugger.find_change(player, &it.name, &it.watched).map(Some),
            Request::Open(script) => {
                self.source.open(&script, debugger, player);
                Ok(None)
            }
            Request::ListScripts => {
                debugger.scripts(player).map(|scripts| self.scripts = scripts).map(|()| None)
            }
        };
        self.answer = answer.unwrap_or_else(|error| Some(error.to_string()));
        if moves {
            self.follow(player, 0);
        }
    }

    pub(super) fn show(&mut self, ui: &mut egui::Ui, game: &Game, player: &mut Player) {
        let Some(debugger) = self.open(ui, game, player) else { return };
        let mut request = None;
        let rows = [
            vec![
                ("Continue", Request::Step(Step::Continue)),
                ("Into", Request::Step(Step::Into)),
                ("Over", Request::Step(Step::Over)),
                ("Out", Request::Step(Step::Out)),
            ],
            vec![
                ("Step back", Request::StepBack),
                ("Run back", Request::RunBack),
                ("List scripts", Request::ListScripts),
            ],
        ];
        for row in rows {
            ui.horizontal(|ui| {
                row.into_iter()
                    .filter(|(label, _)| ui.button(*label).clicked())
                    .for_each(|(_, it)| request = Some(it))
            });
        }
        ui.checkbox(&mut debugger.stops_on_errors, "Stop on any script error");
        ui.add(
            egui::TextEdit::singleline(&mut self.filter)
                .hint_text("Find a script or a variable")
                .desired_width(f32::INFINITY),
        );
        let mut call = None;
        egui::ScrollArea::vertical().id_salt("debugging").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.spacing_mut().button_padding.y = 1.0;
            let reason = self.answer.as_ref().or(self.stop().and_then(|stop| stop.reason.as_ref()));
            reason.into_iter().for_each(|reason| _ = ui.colored_label(theme::AMBER, theme::plain(reason)));
            let asked = self.show_stop(ui, &mut call);
            request = self.show_scripts(ui).or(asked).or(request.take());
        });
        call.into_iter().for_each(|call| self.follow(player, call));
        request.into_iter().for_each(|request| self.obey(request, player));
    }

    fn is_sought(&self, name: &str) -> bool {
        self.filter.split_whitespace().all(|word| name.to_lowercase().contains(&word.to_lowercase()))
    }

    fn show_stop(&self, ui: &mut egui::Ui, chosen: &mut Option<usize>) -> Option<Request> {
        let capture = &self.stop()?.capture;
        ui.weak("Calls");
        for (index, call) in capture.calls.iter().enumerate() {
            let line = call.line.as_ref().map(|line| format!(", line {}", line.number)).unwrap_or_default();
            if ui
                .selectable_label(index == self.call, theme::plain(&format!("{}{line}", call.name)))
                .clicked()
            {
                *chosen = Some(index);
            }
        }
        let own = capture.calls.get(self.call).map_or(&[][..], |call| &call.variables);
        [("Variables", own), ("Globals", &capture.globals)].into_iter().fold(
            None,
            |request, (heading, listed)| {
                ui.weak(heading);
                variables(ui, listed.iter().filter(|it| self.is_sought(&it.name))).or(request)
            },
        )
    }

    fn show_scripts(&self, ui: &mut egui::Ui) -> Option<Request> {
        ui.weak("Scripts");
        let mut request = None;
        for script in self.scripts.iter().filter(|script| self.is_sought(script)).take(MOST_ROWS) {
            let button = egui::Button::selectable(self.source.is_of(script), theme::plain(script));
            if ui.add(button.truncate()).clicked() {
                request = Some(Request::Open(script.clone()));
            }
        }
        request
    }

    pub(super) fn show_source(&mut self, ui: &mut egui::Ui) {
        if let Some(Ok(debugger)) = &mut self.debugger {
            self.source.show(ui, debugger);
        }
    }
}
