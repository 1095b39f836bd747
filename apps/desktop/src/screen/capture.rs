//! Screenshots, clips, input files and problem reports.

use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use eframe::egui;
use greenroom_player::host::{Session, Setup, write_png, write_whole};
use greenroom_player::{Error, Game, Result};

use super::{Screen, display};
use crate::storage::{data_folder, unused_path};

/// A clip is a save and the input since. Its video is made afterwards, by a second copy of the game,
/// so that recording costs play nothing.
#[derive(Default)]
pub(crate) struct Clips {
    begun: Option<(u64, Vec<u8>)>,
    making: Vec<JoinHandle<Result<PathBuf>>>,
}

impl Clips {
    /// Where the clip that is being recorded began.
    pub(super) fn first_tick(&self) -> Option<u64> {
        self.begun.as_ref().map(|&(tick, _)| tick)
    }

    pub(super) fn is_busy(&self) -> bool {
        !self.making.is_empty()
    }

    pub(crate) fn wait(self) -> Result<()> {
        let results: Vec<_> = self.making.into_iter().map(joined).collect();
        results.into_iter().try_for_each(|result| result.map(drop))
    }
}

fn joined(thread: JoinHandle<Result<PathBuf>>) -> Result<PathBuf> {
    thread.join().unwrap_or_else(|_| Err(Error::invalid("the clip could not be made")))
}

fn make_video(game: &Game, input: &Path) -> Result<PathBuf> {
    let (mut setup, video) = (Setup::default(), input.with_extension("gif"));
    (setup.input, setup.video) = (Some(input.into()), Some(video.clone()));
    let mut session = Session::open(game, setup, |_| {})?;
    while !session.is_over() && session.player().tick() < session.input().last_tick() {
        session.step(Vec::new())?;
    }
    session.finish().map(|()| video)
}

impl Screen {
    fn capture_path(&self, stem: &str, extension: &str) -> PathBuf {
        let folder = self.session.setup().shots.clone().unwrap_or_else(|| data_folder().join("captures"));
        unused_path(&std::path::absolute(&folder).unwrap_or(folder), stem, extension)
    }

    fn write_text(&self, stem: &str, text: Result<String>) -> Result<PathBuf> {
        let path = self.capture_path(stem, "txt");
        write_whole(&path, text?.as_bytes()).map(|()| path)
    }

    fn tell(&mut self, written: Result<PathBuf>) {
        self.display.notify(
            written.map_or_else(|error| error.to_string(), |path| format!("Wrote {}", path.display())),
        );
    }

    pub(super) fn screenshot(&mut self) {
        let path = self.capture_path("greenroom", "png");
        let written = write_png(&path, display::picture(&mut self.session));
        self.tell(written.map(|()| path));
    }

    pub(super) fn write_input(&mut self) {
        let text = self.session.player().replay().map(|input| input.to_string());
        self.tell(self.write_text("input", text));
    }

    pub(super) fn write_report(&mut self) {
        let text = self.session.player().problem_report();
        self.warn(match self.write_text("problem", text) {
            Ok(path) => format!(
                "The problem report is in\n\n{}\n\nIt holds your input so far, and the save that play began from, with what the game had read and written. \
                 Send it with a line on what should have happened.",
                path.display()
            ),
            Err(error) => format!("No report was written. {error}"),
        });
    }

    pub(super) fn start_clip(&mut self) {
        let player = self.session.player();
        match player.save() {
            Ok(save) => self.clips.begun = Some((player.tick(), save)),
            Err(error) => self.display.notify(error.to_string()),
        }
    }

    pub(super) fn stop_clip(&mut self) {
        let Some((_, save)) = self.clips.begun.take() else { return };
        let text = self.session.player().replay_since(&save).map(|input| input.to_string());
        let (game, input) = (self.game.clone(), self.write_text("clip", text));
        self.clips.making.push(thread::spawn(move || make_video(&game, &input?)));
    }

    pub(super) fn collect_clips(&mut self, context: &egui::Context) {
        if let Some(thread) = self.clips.making.pop_if(|thread| thread.is_finished()) {
            self.tell(joined(thread));
        }
        if self.clips.is_busy() {
            context.request_repaint_after(Duration::from_millis(300));
        }
    }
}
