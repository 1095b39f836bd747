//! The desktop window: a launcher, and a screen that plays one game.

mod controls;
mod launcher;
mod screen;
mod sound;
mod view;

use std::panic::{AssertUnwindSafe, catch_unwind};

use eframe::egui::{self, ViewportCommand};
use greenroom_player::host::Session;
use greenroom_player::{Error, Result};
pub use launcher::Entry;

use crate::launcher::Launcher;
use crate::screen::Screen;

pub enum Failure {
    /// Why no window could open.
    NoWindow(String),
    Game(Error),
}

/// Plays one game until it ends or the window is closed.
pub fn play(session: Session) -> Result<(), Failure> {
    let mut screen = Screen::new(session);
    let (title, size) = (screen.title(), screen.window_size());
    run(&title, size, Shell { screen: Some(screen), launcher: None, opened: false, error: None })
}

/// Offers games to choose from, and any other that is dropped on the window.
pub fn launch(
    entries: Vec<Entry>,
    open_path: fn(&std::path::Path) -> Result<Session>,
) -> Result<(), Failure> {
    let launcher = Some(Launcher::new(entries, open_path));
    run(NAME, egui::vec2(960.0, 750.0), Shell { screen: None, launcher, opened: false, error: None })
}

const NAME: &str = "Greenroom";

fn run(title: &str, size: egui::Vec2, mut shell: Shell) -> Result<(), Failure> {
    let viewport = egui::ViewportBuilder::default().with_title(title).with_app_id("greenroom");
    let viewport = viewport.with_inner_size(size).with_min_inner_size([320.0, 200.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    // The windowing libraries panic where a system library that they load is absent.
    let ran = catch_unwind(AssertUnwindSafe(|| {
        eframe::run_native(
            NAME,
            options,
            Box::new(|creation| {
                creation.egui_ctx.set_theme(egui::Theme::Dark);
                Ok(Box::new(&mut shell))
            }),
        )
    }));
    match ran {
        Err(panic) if shell.opened => std::panic::resume_unwind(panic),
        Err(_) => return Err(Failure::NoWindow("a system library is missing".into())),
        Ok(Err(error)) if !shell.opened => return Err(Failure::NoWindow(plain_reason(&error))),
        Ok(_) => shell.leave_game(),
    }
    shell.error.map_or(Ok(()), |error| Err(Failure::Game(error)))
}

/// Without the source file and line that winit puts first.
fn plain_reason(error: &eframe::Error) -> String {
    let text = error.to_string();
    let after_place = text.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": "));
    after_place.map_or(text.as_str(), |(_, reason)| reason).trim_end_matches('.').into()
}

struct Shell {
    screen: Option<Screen>,
    launcher: Option<Launcher>,
    opened: bool,
    error: Option<Error>,
}

impl Shell {
    fn leave_game(&mut self) {
        if let Some(screen) = self.screen.take() {
            self.error = screen.finish().err();
        }
    }
}

impl eframe::App for &mut Shell {
    fn raw_input_hook(&mut self, _: &egui::Context, input: &mut egui::RawInput) {
        if let Some(screen) = &mut self.screen {
            screen.take_events(&mut input.events);
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.opened = true;
        if let Some(screen) = &mut self.screen {
            if screen.show(ui).is_break() {
                self.leave_game();
                let commands = match &mut self.launcher {
                    Some(launcher) => {
                        launcher.error = self.error.take();
                        vec![ViewportCommand::Title(NAME.into()), ViewportCommand::Fullscreen(false)]
                    }
                    None => vec![ViewportCommand::Close],
                };
                commands.into_iter().for_each(|command| ui.ctx().send_viewport_cmd(command));
            }
        } else if let Some(session) = self.launcher.as_mut().and_then(|launcher| launcher.show(ui)) {
            let screen = self.screen.insert(Screen::new(session));
            ui.ctx().send_viewport_cmd(ViewportCommand::Title(screen.title()));
        }
    }
}
