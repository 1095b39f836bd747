use greenroom_player::{Action, Ending, FileChange, InputFile, Picture, Player, Pointer, Redraw};
use serde_json::{Value, json};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{Result, message};

/// A running game, and what it has put out since the page last asked.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub struct Session {
    player: Player,
    script: InputFile,
    /// Releases for the next tick, of keys that were down when the state was kept.
    stale_keys: Vec<Action>,
    /// Held, so that the page can read its pixels in place.
    pointer: Pointer,
    sound: Vec<i16>,
    printed: String,
    problems: Vec<String>,
    file_changes: Vec<FileChange>,
}

/// Where a picture lies in the module's memory, until the next call.
fn place_of(picture: &Picture) -> Value {
    json!({ "address": picture.bytes().as_ptr().addr(), "width": picture.width(), "height": picture.height() })
}

impl Session {
    pub(crate) fn new(player: Player, script: InputFile) -> Self {
        let (sound, printed, problems, file_changes) = Default::default();
        let stale_keys = player.let_go();
        Self { player, script, stale_keys, pointer: Pointer::Arrow, sound, printed, problems, file_changes }
    }

    fn run_tick(&mut self, live: impl Iterator<Item = Action>) {
        let stale_keys = std::mem::take(&mut self.stale_keys);
        if self.is_replaying() {
            self.player.step(self.script.at(self.player.tick() + 1));
        } else {
            self.player.step(stale_keys.into_iter().chain(live));
        }
    }
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
impl Session {
    /// Runs a tick. `lines` are an input file's, all for tick 1; they count once the script has ended.
    pub fn step(&mut self, lines: &str) -> Result<()> {
        self.run_tick(InputFile::parse(lines.as_bytes()).map_err(message)?.at(1));
        let output = self.player.take_output();
        self.sound.extend(output.sound.as_flattened());
        self.printed += &output.printed;
        self.problems.extend(output.problems.iter().map(ToString::to_string));
        self.file_changes.extend(output.file_changes);
        Ok(())
    }

    pub fn is_replaying(&self) -> bool {
        self.player.tick() < self.script.last_tick() && self.player.ending().is_none()
    }

    pub fn stop_replaying(&mut self) {
        self.script = InputFile::default();
        self.stale_keys = self.player.let_go();
    }

    /// Runs the rest of the script unpaced, drawing every tick, and gives the trace if one is wanted.
    pub fn run_script(&mut self, traced: bool) -> String {
        let mut trace = if traced { self.player.trace_header() + "\n" } else { String::new() };
        while self.is_replaying() {
            self.run_tick(std::iter::empty());
            if traced {
                trace += &(self.player.trace_line(Redraw::Changed) + "\n");
            } else {
                self.player.draw(Redraw::Changed);
            }
            self.player.take_output();
        }
        trace
    }

    pub fn keep_rewind(&mut self) {
        self.player.keep_rewind();
    }

    pub fn rewind(&mut self, ticks: u32) -> Result<()> {
        self.player.rewind(ticks.into()).map_err(message)?;
        self.stale_keys = self.player.let_go();
        Ok(())
    }

    /// Draws the last tick, and says all that the page shows with it.
    pub fn frame(&mut self) -> String {
        self.pointer = self.player.pointer();
        let pointer = match &self.pointer {
            Pointer::Custom { picture, hot_spot } => {
                json!({ "kind": "custom", "picture": place_of(picture), "hotSpot": hot_spot })
            }
            plain => json!({ "kind": format!("{plain:?}").to_lowercase() }),
        };
        let ending = self.player.ending().map(|ending| match ending {
            Ending::Quit => json!({}),
            Ending::Error(error) => json!({ "error": error.to_string() }),
        });
        let mut frame = json!({
            "tick": self.player.tick(), "rewindReach": self.player.rewind_reach(), "aspect": self.player.aspect(),
            "replaying": self.is_replaying(), "pointer": pointer, "ending": ending,
            "printed": std::mem::take(&mut self.printed), "problems": std::mem::take(&mut self.problems),
            "changedFiles": self.file_changes.iter().map(|change| &change.name).collect::<Vec<_>>(),
        });
        frame["picture"] = place_of(self.player.draw(Redraw::Changed));
        frame.to_string()
    }

    /// Left and right in turn.
    pub fn take_sound(&mut self) -> Vec<i16> {
        std::mem::take(&mut self.sound)
    }

    /// The contents of the next of the frame's changed files; none if it was deleted.
    pub fn take_changed_file(&mut self) -> Option<Vec<u8>> {
        (!self.file_changes.is_empty()).then(|| self.file_changes.remove(0).contents)?
    }

    pub fn controls(&self) -> String {
        let controls = self.player.controls().iter();
        Value::from_iter(controls.map(|control| json!({ "keys": control.keys, "action": control.action })))
            .to_string()
    }

    pub fn starts(&mut self) -> String {
        let starts = self.player.starts().into_iter();
        Value::from_iter(starts.map(|start| json!({ "name": start.name, "detail": start.detail })))
            .to_string()
    }

    pub fn state(&self) -> String {
        self.player.state().to_string()
    }

    pub fn save(&self) -> Result<Vec<u8>> {
        self.player.save().map_err(message)
    }
}
