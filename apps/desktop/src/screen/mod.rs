//! One game in the window: its pace, and what the player's commands do to it.

mod bar;
mod capture;
mod card;
mod display;
mod saves;

use std::ops::ControlFlow;
use std::time::{Duration, Instant, SystemTime};

use eframe::egui::{self, Event, Vec2, ViewportCommand};
use greenroom_player::host::{Session, Setup};
use greenroom_player::keeping::{FAST_SPEED, REWIND_SPEED, Slot};
use greenroom_player::{Action, Ending, Error, Game, Pointer, Result, TICKS_PER_SECOND};

pub(crate) use self::capture::Clips;
use self::card::Card;
use self::display::Display;
use self::saves::SlotCard;
use crate::command::Command;
use crate::controls::Controls;
use crate::gamepad::PadEvent;
use crate::inspector::Inspector;
use crate::launcher::Play;
use crate::sound::Speaker;
use crate::storage::settings::Settings;
use crate::{Host, storage, theme};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);
/// A machine that is further behind than this slows the game down instead of catching up.
const LONGEST_LAG: Duration = Duration::from_millis(120);

/// The game waits while one is open.
enum Dialog {
    Controls(Card),
    Saves(Vec<SlotCard>),
    Warning(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pace {
    Still,
    Playing,
    Fast,
    Backward,
}

pub(crate) struct Screen {
    game: Game,
    session: Session,
    /// Whether the command line says when play ends.
    is_scripted: bool,
    has_told_unkept: bool,
    speaker: Speaker,
    controls: Controls,
    display: Display,
    inspector: Inspector,
    clips: Clips,
    dialog: Option<Dialog>,
    /// The bar's button that the pointer holds down.
    held_button: Option<Command>,
    next_tick: Option<Instant>,
    paused: bool,
    /// Whether the game has missed input, or gone to another tick.
    out_of_step: bool,
    leaving: bool,
    /// What the window was last told to be called.
    shown_title: String,
    error: Option<Error>,
}

impl Screen {
    pub(crate) fn open(game: Game, setup: Setup, host: Host) -> Result<Self> {
        let is_scripted = setup.input.is_some() || setup.ticks.is_some();
        let mut session = Session::open_kept(&game, setup, host.listen, Some(storage::saves()))?;
        let player = session.player();
        Ok(Self {
            game,
            is_scripted,
            has_told_unkept: false,
            speaker: Speaker::open(),
            controls: Controls::new(player.engine().name(), player.controls()),
            display: Display::default(),
            inspector: Inspector::default(),
            clips: Clips::default(),
            dialog: None,
            held_button: None,
            next_tick: None,
            paused: false,
            out_of_step: true,
            leaving: false,
            shown_title: String::new(),
            error: None,
            session,
        })
    }

    pub(crate) fn title(&mut self) -> String {
        let stop = self
            .inspector
            .stop()
            .map(|it| format!(", stopped at line {} in tick {}", it.line.number, it.tick));
        format!(
            "{}{} - Greenroom",
            theme::plain(&self.session.player().identity().title),
            stop.unwrap_or_default()
        )
    }

    /// How play has gone, for the library.
    pub(crate) fn play(&mut self) -> Play {
        let player = self.session.player();
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        Play { time, verdict: player.verdict().name().into(), cause: player.why_stuck().map(String::from) }
    }

    /// A whole multiple of the picture that fits a small screen.
    pub(crate) fn window_size(&mut self) -> Vec2 {
        let (size, aspect) = display::shape(&mut self.session);
        let shown = egui::vec2(size.x, size.x / aspect);
        let room = (egui::vec2(1280.0, 800.0) / shown).min_elem();
        let shown = shown * if room >= 1.0 { room.floor() } else { room };
        shown.max(egui::vec2(640.0, 0.0)) + egui::vec2(0.0, bar::HEIGHT)
    }

    /// Shows a message until it is dismissed.
    pub(crate) fn warn(&mut self, message: String) {
        self.dialog = Some(Dialog::Warning(message));
    }

    /// Keys go to the game alone, or Tab and Space would work the bar's buttons too.
    pub(crate) fn take_events(
        &mut self,
        context: &egui::Context,
        events: &mut Vec<Event>,
        settings: &mut Settings,
    ) {
        if let Some(Dialog::Controls(card)) = &mut self.dialog {
            card.take_key(events, self.session.player().engine().name(), settings);
        }
        self.controls.diverted =
            self.is_covered(context) || context.memory(|memory| memory.focused().is_some());
        let is_games =
            |event: &&Event| !(self.inspector.is_picking() && matches!(event, Event::PointerButton { .. }));
        self.controls.hear(
            &Vec::from_iter(events.iter().filter(is_games).cloned()),
            &self.display.view,
            settings,
        );
        if !self.controls.diverted {
            events.retain(|event| !matches!(event, Event::Key { .. } | Event::Text(_)));
        }
        // A pointer that the game holds is hidden, and may lie over any button.
        if self.controls.captured {
            events.retain(|event| !matches!(event, Event::PointerButton { pressed: true, .. }));
        }
    }

    fn is_covered(&self, context: &egui::Context) -> bool {
        self.dialog.is_some() || egui::Popup::is_any_open(context)
    }

    /// Also gives the clips that are still being made.
    pub(crate) fn finish(mut self) -> (Result<()>, Clips) {
        self.stop_clip();
        let finished = self.session.finish();
        (self.error.map_or(finished, Err), self.clips)
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut egui::Ui,
        settings: &mut Settings,
        pad: &[PadEvent],
    ) -> ControlFlow<()> {
        let context = ui.ctx().clone();
        let bindings = settings.bindings(self.session.player().engine().name());
        pad.iter().for_each(|&event| self.controls.hear_pad(event, bindings));
        for command in std::mem::take(&mut self.controls.commands) {
            self.obey(command, &context);
        }
        self.load_dropped(&context);
        let pace = self.pace(&context);
        self.advance(&context, pace, settings.volume);
        self.collect_clips(&context);

        self.held_button = None;
        if !is_full_screen(&context) || self.paused || self.dialog.is_some() {
            self.show_bar(ui, settings);
        }
        if let Some(code) = self.inspector.show(ui, &self.game, self.session.player()) {
            self.run_line(code);
        }
        if self.inspector.take_wish_to_play() {
            self.paused = false;
            context.request_repaint();
        }
        let title = self.title();
        if std::mem::replace(&mut self.shown_title, title.clone()) != title {
            context.send_viewport_cmd(ViewportCommand::Title(title));
        }
        egui::CentralPanel::no_frame().show(ui, |ui| {
            self.display.paint(
                ui,
                &mut self.session,
                self.inspector.stop().map(|it| &it.picture),
                settings.scaling,
            );
            self.inspector.pick(ui, self.session.player(), &self.display.view);
            self.inspector.paint_overlays(ui, self.session.player(), &self.display.view);
            let badge = self.badge(pace);
            self.display.paint_messages(ui, badge);
        });
        self.show_dialog(&context, settings);
        if !self.controls.commands.is_empty() || self.held_button.is_some() {
            context.request_repaint();
        }

        // A game that has failed stays, to be rewound or reported.
        let player = self.session.player();
        let has_failed =
            player.ending().is_some_and(|ending| *ending != Ending::Quit || player.why_stuck().is_some());
        let stays = !self.is_scripted && has_failed || self.inspector.stop().is_some();
        let over = self.leaving || self.error.is_some() || (self.session.is_over() && !stays);
        let playing = !over && !self.paused && !stays && !self.is_covered(&context);
        let pointer = playing.then(|| self.session.player().pointer());
        let pointer = pointer.filter(|pointer| *pointer != Pointer::Captured || !self.inspector.is_open);
        self.display.show_pointer(&context, pointer, &mut self.controls);
        if over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn obey(&mut self, command: Command, context: &egui::Context) {
        match command {
            Command::Controls | Command::Saves => {
                self.dialog = match (self.dialog.take(), command) {
                    (Some(Dialog::Controls(_)), Command::Controls)
                    | (Some(Dialog::Saves(_)), Command::Saves) => None,
                    (_, Command::Controls) => Some(Dialog::Controls(Card::default())),
                    _ => Some(self.open_saves(context)),
                };
            }
            Command::Inspector => self.inspector.is_open ^= true,
            Command::Clip if self.clips.first_tick().is_some() => self.stop_clip(),
            Command::Clip => self.start_clip(),
            Command::QuickSave => self.save(&Slot::Quick),
            Command::QuickLoad => self.load(&Slot::Quick),
            Command::Rewind | Command::FastForward => {}
            Command::Pause if self.inspector.stop().is_some() => {
                self.inspector.continue_from_stop(self.session.player())
            }
            Command::Pause => self.paused ^= true,
            Command::Step => {
                self.paused = true;
                self.inspector.leave_stop();
                self.step(None, None);
            }
            Command::FullScreen => {
                context.send_viewport_cmd(ViewportCommand::Fullscreen(!is_full_screen(context)))
            }
            Command::Screenshot => self.screenshot(),
            Command::WriteInput => self.write_input(),
            Command::Report => self.write_report(),
            Command::Leave => self.leaving = true,
        }
    }

    fn pace(&self, context: &egui::Context) -> Pace {
        let is_held = |command| self.controls.is_held(command) || self.held_button == Some(command);
        if self.is_covered(context) {
            Pace::Still
        } else if is_held(Command::Rewind) {
            Pace::Backward
        } else if self.session.is_over() || self.inspector.stop().is_some() {
            Pace::Still
        } else if is_held(Command::FastForward) {
            Pace::Fast
        } else if self.paused {
            Pace::Still
        } else {
            Pace::Playing
        }
    }

    fn advance(&mut self, context: &egui::Context, pace: Pace, volume: u8) {
        if pace == Pace::Still {
            (self.next_tick, self.out_of_step) = (None, true);
            return;
        }
        let now = Instant::now();
        let mut next = self.next_tick.unwrap_or(now).max(now.checked_sub(LONGEST_LAG).unwrap_or(now));
        let mut due = 0;
        while next <= now {
            (due, next) = (due + 1, next + TICK);
        }
        match pace {
            Pace::Backward => self.rewind(due * REWIND_SPEED),
            Pace::Fast => {
                for _ in (0..due * FAST_SPEED).take_while(|_| now.elapsed() < 2 * TICK) {
                    self.step(None, None);
                }
            }
            _ => (0..due).for_each(|_| self.step(None, Some(volume))),
        }
        self.next_tick = Some(next);
        context.request_repaint_after(next.saturating_duration_since(Instant::now()));
    }

    /// Silent with no `volume`.
    fn step(&mut self, code: Option<String>, volume: Option<u8>) {
        if self.session.is_over() || self.error.is_some() || self.inspector.stop().is_some() {
            return;
        }
        if std::mem::take(&mut self.out_of_step) {
            self.controls.catch_up(self.session.player().let_go());
        }
        let mut actions = self.controls.take(&self.display.view);
        actions.extend(code.map(Action::Eval));
        self.inspector.before_tick(self.session.player());
        match self.session.step(actions) {
            Ok(output) => {
                self.inspector.hear(&output);
                self.inspector.after_tick(self.session.player());
                volume.into_iter().for_each(|volume| self.speaker.play(&output.sound, volume));
            }
            Err(error) => self.error = Some(error),
        }
    }

    /// A console line takes a tick, so that recordings and rewinding pass through it.
    fn run_line(&mut self, code: String) {
        if self.session.is_over() || self.session.player().tick() < self.session.input().last_tick() {
            self.display.notify("No line can run in a replay, or after the game has stopped".into());
        } else {
            self.paused |= self.inspector.stop().is_some();
            self.inspector.leave_stop();
            self.step(Some(code), None);
        }
    }

    fn rewind(&mut self, ticks: u64) {
        self.inspector.leave_stop();
        let player = self.session.player();
        let within_clip = self.clips.first_tick().map_or(ticks, |first| player.tick() - first);
        self.out_of_step = true;
        if let Err(error) = player.rewind(ticks.min(within_clip)) {
            self.display.notify(error.to_string());
        }
    }

    fn badge(&mut self, pace: Pace) -> Option<String> {
        let player = self.session.player();
        match (pace, player.ending()) {
            (Pace::Backward, _) => Some(format!("Rewinding: {} left", theme::clock(player.rewind_reach()))),
            (_, Some(Ending::Error(error))) => Some(format!(
                "The game has stopped: {}\nYou can rewind, load a save, or report the problem under More.",
                theme::plain(&error.to_string())
            )),
            (Pace::Fast, _) => Some("Fast-forward".into()),
            _ if let Some(stop) = self.inspector.stop() => Some(format!("Stopped in tick {}", stop.tick)),
            _ if let Some(cause) = player.why_stuck() => Some(theme::plain(cause)),
            _ => self.paused.then(|| "Paused".into()),
        }
    }

    fn show_dialog(&mut self, context: &egui::Context, settings: &mut Settings) {
        let close = match &mut self.dialog {
            None => false,
            Some(Dialog::Controls(card)) => card.show(context, self.session.player(), settings),
            Some(Dialog::Warning(text)) => {
                theme::dialog(context, "Greenroom", 460.0, |ui| {
                    ui.add(egui::Label::new(&*text).selectable(true))
                })
                .1
            }
            Some(Dialog::Saves(cards)) => {
                let (chosen, close) = saves::show(context, cards);
                chosen.into_iter().for_each(|(slot, action)| self.act_on_slot(&slot, action, context));
                close
            }
        };
        if close {
            self.dialog = None;
            context.request_repaint();
        }
    }
}

fn is_full_screen(context: &egui::Context) -> bool {
    context.input(|input| input.viewport().fullscreen == Some(true))
}
