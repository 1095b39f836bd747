use greenroom_player::keeping::{Keeper, Resumed, Sitting, Slot};
use greenroom_player::{Action, Ending, PageRequest, Picture, Pointer, Redraw};
use serde_json::{Value, json};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{Result, message, parsed};

/// A running game, and what it has put out since the page last asked.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub struct Session {
    sitting: Sitting,
    /// Releases for the next tick, of keys that were down when the state was kept.
    stale_keys: Vec<Action>,
    /// Held, so that the page can read its pixels in place.
    pointer: Pointer,
    sound: Vec<i16>,
    printed: String,
    problems: Vec<String>,
    page_requests: Vec<Value>,
}

/// Where a picture lies in the module's memory, until the next call.
fn place_of(picture: &Picture) -> Value {
    json!({ "address": picture.bytes().as_ptr().addr(), "width": picture.width(), "height": picture.height() })
}

fn slot(name: &str) -> Result<Slot> {
    Slot::named(name).ok_or_else(|| format!("there is no slot named {name}"))
}

impl Session {
    pub(crate) fn new(mut sitting: Sitting) -> Self {
        let (sound, printed, problems, page_requests) = Default::default();
        let stale_keys = sitting.player().let_go();
        Self { sitting, stale_keys, pointer: Pointer::Arrow, sound, printed, problems, page_requests }
    }

    fn run_tick(&mut self, live: impl Iterator<Item = Action>) {
        self.sitting.step(self.stale_keys.drain(..).chain(live).collect());
    }

    fn jumped<T>(&mut self, outcome: greenroom_player::Result<T>) -> Result<T> {
        self.stale_keys = self.sitting.player().let_go();
        outcome.map_err(message)
    }
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
impl Session {
    /// Runs a tick. `lines` are an input file's, all for tick 1; they count once the script has ended.
    pub fn step(&mut self, lines: &str) -> Result<()> {
        self.run_tick(parsed(lines)?.at(1));
        let output = self.sitting.take_output();
        self.sound.extend(output.sound.as_flattened());
        self.printed += &output.printed;
        self.problems.extend(output.problems.iter().map(|problem| output.describe(problem)));
        self.page_requests.extend(output.page_requests.iter().filter_map(|request| match request {
            PageRequest::Navigate { address, target } => {
                Some(json!({ "address": address, "target": target }))
            }
            PageRequest::Event(text) => Some(json!({ "text": text })),
            _ => None,
        }));
        Ok(())
    }

    pub fn take_over(&mut self) {
        self.sitting.take_over();
        self.stale_keys = self.sitting.player().let_go();
    }

    /// Runs the rest of the script unpaced, drawing every tick, and gives the trace if one is wanted.
    pub fn run_script(&mut self, traced: bool) -> String {
        let mut trace = if traced { self.sitting.player().trace_header() + "\n" } else { String::new() };
        while self.sitting.is_replaying() {
            self.run_tick(std::iter::empty());
            if traced {
                trace += &(self.sitting.player().trace_line(Redraw::Changed) + "\n");
            } else {
                self.sitting.player().draw(Redraw::Changed);
            }
            self.sitting.take_output();
        }
        trace
    }

    pub fn rewind(&mut self, ticks: u32) -> Result<()> {
        let outcome = self.sitting.player().rewind(ticks.into());
        self.jumped(outcome).map(drop)
    }

    /// Makes the automatic save if it is due, or `now`.
    pub fn keep(&mut self, now: bool) -> Result<()> {
        if now { self.sitting.keep_now() } else { self.sitting.keep() }.map_err(message)
    }

    pub fn was_not_kept(&mut self) -> Result<()> {
        self.sitting.keeper().map(Keeper::was_not_kept).map_err(message)
    }

    /// Continue. Says whether it found a save, and why it passed any over.
    pub fn resume(&mut self) -> Result<String> {
        let outcome = self.sitting.resume(true);
        let Resumed { slot, refusals } = self.jumped(outcome)?;
        Ok(json!({ "goesOn": slot.is_some(), "refusal": refusals.first().map(ToString::to_string) })
            .to_string())
    }

    /// `script` gives the seed, start and parameters.
    pub fn restart(&mut self, script: &str) -> Result<()> {
        let outcome = self.sitting.restart(parsed(script)?.options());
        self.jumped(outcome)
    }

    pub fn import(&mut self, save: &[u8]) -> Result<()> {
        let outcome = self.sitting.import(save);
        self.jumped(outcome)
    }

    pub fn load(&mut self, name: &str) -> Result<()> {
        let outcome = self.sitting.load(&slot(name)?);
        self.jumped(outcome)
    }

    pub fn save_to(&mut self, name: &str) -> Result<()> {
        self.sitting.save(&slot(name)?).map_err(message)
    }

    pub fn remove(&mut self, name: &str) -> Result<()> {
        let slot = slot(name)?;
        self.sitting.keeper().and_then(|keeper| keeper.delete(&slot)).map_err(message)
    }

    /// The manual slots, empty ones too, and then the automatic saves from the newest.
    pub fn slots(&mut self) -> Result<String> {
        let cards = self.sitting.keeper().and_then(Keeper::cards).map_err(message)?;
        let automatic = cards.iter().map(|card| card.slot.clone()).filter(Slot::is_automatic);
        let described = Slot::manual().chain(automatic).map(|slot| {
            let tick = cards.iter().find(|card| card.slot == slot).map(|card| card.tick.clone());
            json!({
                "name": slot.name(), "label": slot.label(), "isAutomatic": slot.is_automatic(),
                "tick": tick.clone().and_then(|tick| tick.ok()), "error": tick.and_then(|tick| tick.err()).map(message),
            })
        });
        Ok(Value::from_iter(described).to_string())
    }

    /// Draws the last tick, and says all that the page shows with it.
    pub fn frame(&mut self) -> String {
        self.pointer = self.sitting.player().pointer();
        let pointer = match &self.pointer {
            Pointer::Custom { picture, hot_spot } => {
                json!({ "kind": "custom", "picture": place_of(picture), "hotSpot": hot_spot })
            }
            plain => json!({ "kind": format!("{plain:?}").to_lowercase() }),
        };
        let ending = self.sitting.playing().ending().map(|ending| match ending {
            Ending::Quit => json!({}),
            Ending::Error(error) => json!({ "error": error.to_string() }),
        });
        let mut frame = json!({
            "tick": self.sitting.playing().tick(), "rewindReach": self.sitting.playing().rewind_reach(), "aspect": self.sitting.playing().aspect(),
            "replaying": self.sitting.is_replaying(), "pointer": pointer, "ending": ending,
            "printed": std::mem::take(&mut self.printed), "problems": std::mem::take(&mut self.problems),
            "watching": self.sitting.is_watching(), "stuck": self.sitting.playing().why_stuck(),
            "pageRequests": std::mem::take(&mut self.page_requests),
        });
        frame["picture"] = place_of(self.sitting.player().draw(Redraw::Changed));
        frame.to_string()
    }

    /// Left and right in turn.
    pub fn take_sound(&mut self) -> Vec<i16> {
        std::mem::take(&mut self.sound)
    }

    pub fn controls(&self) -> String {
        let controls = self.sitting.playing().controls().iter();
        Value::from_iter(controls.map(|control| json!({ "keys": control.keys, "action": control.action })))
            .to_string()
    }

    /// What the game has asked for, and the keys that it looks for.
    pub fn wants(&self) -> String {
        let player = self.sitting.playing();
        json!({
            "files": player.absent_files(), "content": player.absent_content(), "parameters": player.asked_parameters(), "keys": player.sought_keys(),
            "verdict": player.verdict().name(),
        })
        .to_string()
    }

    pub fn starts(&mut self) -> String {
        let starts = self.sitting.player().starts().into_iter();
        Value::from_iter(starts.map(|start| json!({ "name": start.name, "detail": start.detail })))
            .to_string()
    }

    pub fn state(&self) -> String {
        self.sitting.playing().state().to_string()
    }

    pub fn save(&self) -> Result<Vec<u8>> {
        self.sitting.playing().save().map_err(message)
    }
}
