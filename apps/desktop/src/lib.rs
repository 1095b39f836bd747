//! The desktop window: a launcher, and a screen that plays one game.

mod command;
mod controls;
mod gamepad;
mod inspector;
mod launcher;
mod screen;
mod sound;
mod storage;
mod theme;
mod thumbnail;
mod view;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use eframe::egui::{self, ViewportCommand};
use greenroom_player::host::Setup;
use greenroom_player::{Error, Game, Output, Result};

use crate::gamepad::Gamepads;
use crate::launcher::{Choice, Launcher};
use crate::screen::{Clips, Screen};
use crate::storage::Kept;
use crate::storage::settings::Settings;

pub enum Failure {
    /// Why no window could open.
    NoWindow(String),
    Game(Error),
}

/// What the window needs of the program around it.
#[derive(Clone, Copy)]
pub struct Host {
    /// Opens a path, or a [`Demo::path`].
    pub open: fn(&Path) -> Result<Game>,
    /// Hears what a game prints, and its problems.
    pub listen: fn(&Output),
    /// Hears of the window's own troubles, which it also shows.
    pub warn: fn(&str),
    /// Whether a signal has asked the program to stop.
    pub is_stopping: fn() -> bool,
}

/// A game that the launcher always offers.
pub struct Demo {
    pub path: String,
    pub title: &'static str,
    pub engine: &'static str,
    pub about: &'static str,
    /// An input file. The demo's picture is taken while it plays.
    pub tour: &'static str,
}

/// Plays one game until it ends or the window is closed.
pub fn play(game: Game, setup: Setup, host: Host) -> Result<(), Failure> {
    let mut screen = Screen::open(game, setup, host).map_err(Failure::Game)?;
    let (title, size) = (screen.title(), screen.window_size());
    run(&title, size, Shell::new(Some(screen), None, host))
}

/// Offers the demos and the user's games.
pub fn launch(demos: Vec<Demo>, host: Host) -> Result<(), Failure> {
    run(NAME, egui::vec2(1040.0, 760.0), Shell::new(None, Some(Launcher::new(demos, host)), host))
}

const NAME: &str = "Greenroom";

fn run(title: &str, size: egui::Vec2, mut shell: Shell) -> Result<(), Failure> {
    let viewport = egui::ViewportBuilder::default().with_title(title).with_app_id("greenroom");
    let viewport = viewport.with_inner_size(size).with_min_inner_size([400.0, 240.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    // The windowing libraries panic where a system library that they load is absent.
    let ran = catch_unwind(AssertUnwindSafe(|| {
        eframe::run_native(
            NAME,
            options,
            Box::new(|creation| {
                theme::install(&creation.egui_ctx);
                close_on_signal(creation.egui_ctx.clone(), shell.host);
                shell.gamepads.watch(&creation.egui_ctx);
                shell.launcher.iter_mut().for_each(|launcher| launcher.start(&creation.egui_ctx));
                Ok(Box::new(&mut shell))
            }),
        )
    }));
    match ran {
        Err(panic) if shell.opened => {
            shell.leave_game();
            std::panic::resume_unwind(panic)
        }
        Err(_) => return Err(Failure::NoWindow("a system library is missing".into())),
        Ok(Err(error)) if !shell.opened => return Err(Failure::NoWindow(plain_reason(&error))),
        Ok(_) => shell.leave_game(),
    }
    let clips: Vec<_> = shell.clips.into_iter().map(Clips::wait).collect();
    shell.error.map_or_else(|| clips.into_iter().collect(), Err).map_err(Failure::Game)
}

fn close_on_signal(context: egui::Context, host: Host) {
    std::thread::spawn(move || {
        while !(host.is_stopping)() {
            std::thread::sleep(Duration::from_millis(100));
        }
        context.send_viewport_cmd(ViewportCommand::Close);
    });
}

/// Without the source file and line that winit puts first.
fn plain_reason(error: &eframe::Error) -> String {
    let text = error.to_string();
    let after_place = text.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": "));
    after_place.map_or(text.as_str(), |(_, reason)| reason).trim_end_matches('.').into()
}

struct Shell {
    host: Host,
    settings: Kept<Settings>,
    gamepads: Gamepads,
    screen: Option<Screen>,
    launcher: Option<Launcher>,
    /// The game that was last entered from the launcher.
    chosen: PathBuf,
    /// Those of games that have been left.
    clips: Vec<Clips>,
    opened: bool,
    error: Option<Error>,
}

impl Shell {
    fn new(screen: Option<Screen>, launcher: Option<Launcher>, host: Host) -> Self {
        let (settings, damage) = Settings::open();
        let (gamepads, chosen, clips) = Default::default();
        let mut shell =
            Self { host, settings, gamepads, screen, launcher, chosen, clips, opened: false, error: None };
        damage.into_iter().for_each(|message| shell.warn(message));
        shell
    }

    fn warn(&mut self, message: String) {
        (self.host.warn)(&message);
        match (&mut self.screen, &mut self.launcher) {
            (Some(screen), _) => screen.warn(message),
            (None, Some(launcher)) => launcher.warn(message),
            (None, None) => {}
        }
    }

    fn enter_game(&mut self, choice: Choice) {
        let mut setup = Setup::default();
        setup.inputs.add(&choice.path);
        setup.start = choice.start;
        let known = self.launcher.as_ref().and_then(|launcher| launcher.id_of(&choice.path));
        let game =
            (self.host.open)(&choice.path).map(|game| known.iter().fold(game, |game, id| id.within(game)));
        self.chosen.clone_from(&choice.path);
        let opened = game.and_then(|game| Screen::open(game, setup, self.host));
        match opened.map_err(|error| error.in_file(choice.path.to_string_lossy())) {
            Ok(screen) => {
                let screen = self.screen.insert(screen);
                if choice.resume {
                    screen.resume();
                }
            }
            Err(error) => self.warn(error.to_string()),
        }
    }

    fn leave_game(&mut self) {
        if let Some(mut screen) = self.screen.take() {
            self.launcher.iter_mut().for_each(|launcher| launcher.note_play(&self.chosen, screen.play()));
            let (finished, clips) = screen.finish();
            self.error = finished.err();
            self.clips.push(clips);
        }
    }

    fn after_game(&mut self, context: &egui::Context) {
        let Some(launcher) = &mut self.launcher else {
            return context.send_viewport_cmd(ViewportCommand::Close);
        };
        launcher.refresh(context, &self.chosen);
        self.error.take().into_iter().for_each(|error| launcher.warn(error.to_string()));
        context.send_viewport_cmd(ViewportCommand::Title(NAME.into()));
        context.send_viewport_cmd(ViewportCommand::Fullscreen(false));
    }
}

impl eframe::App for &mut Shell {
    fn raw_input_hook(&mut self, context: &egui::Context, input: &mut egui::RawInput) {
        if let Some(screen) = &mut self.screen {
            screen.take_events(context, &mut input.events, &mut self.settings.value);
        }
    }

    /// This is all that runs while the window is hidden.
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        if let Some(screen) = &mut self.screen {
            screen.keep();
            // A game that has just been paused or hidden has yet to be saved.
            context.request_repaint_after(Duration::from_millis(500));
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.opened = true;
        let pad_events = self.gamepads.take();
        if let Some(screen) = &mut self.screen {
            if screen.show(ui, &mut self.settings.value, &pad_events).is_break() {
                self.leave_game();
                self.after_game(ui.ctx());
            }
        } else if let Some(choice) = self.launcher.as_mut().and_then(|launcher| launcher.show(ui)) {
            self.enter_game(choice);
            ui.ctx().request_repaint();
        }
        // Not while a slider is being dragged.
        if !ui.input(|input| input.pointer.any_down())
            && let Err(error) = self.settings.flush()
        {
            self.warn(format!("The settings were not kept: {error}"));
        }
    }
}
