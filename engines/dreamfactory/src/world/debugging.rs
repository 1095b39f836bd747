//! Scripts as a debugger sees them. A stored script is its source, so each instruction knows its line.

use std::collections::BTreeSet;

use greenroom_core::debugging::{Call, Line, Running, Variable, Watched};

use super::machine::Activation;
use super::{Play, World};
use crate::assets::{Assets, FileId, Origin};
use crate::format::{Name, Slot, read_tokens};
use crate::script::{Program, Value, decompile};

const MOST_CALLS_SHOWN: usize = 64;

fn script_name(file: &FileId, slot: Slot) -> String {
    format!("{}, {slot}", file.name)
}

fn shown(value: &Value) -> String {
    if let Value::Text(text) = value { format!("\"{text}\"") } else { value.to_string() }
}

/// With whether the instruction is the line's first.
fn line(call: &Activation, at: usize) -> Option<(Line, bool)> {
    let Origin::File(file, slot) = &call.chain.first()?.origin else { return None };
    let number_at = |at: usize| call.code.code.get(at).map(|(_, line)| *line);
    let number = number_at(at)?;
    Some((
        Line { script: script_name(file, *slot).into(), number },
        at.checked_sub(1).and_then(number_at) != Some(number),
    ))
}

impl World {
    fn open_files(&self) -> BTreeSet<&FileId> {
        let troupes = self.troupes.iter().map(|troupe| &troupe.file);
        let places =
            self.room.iter().map(|room| &room.file).chain(self.stage.iter().map(|stage| &stage.file));
        self.boot.iter().chain(&self.talk.file).chain(places).chain(troupes).collect()
    }

    pub fn scripts(&self, assets: &mut Assets) -> Vec<String> {
        let mut names = Vec::new();
        for file in self.open_files() {
            let Ok(container) = assets.container(file) else { continue };
            let has_handlers =
                |tokens: Vec<_>| !Program::parse(&tokens, container.version).handlers.is_empty();
            let slots =
                container.slots().filter(|&slot| read_tokens(&container, slot).is_ok_and(has_handlers));
            names.extend(slots.map(|slot| script_name(file, slot)));
        }
        names
    }

    pub fn source(&self, script: &str, assets: &mut Assets) -> Option<String> {
        let file = assets.find(script.rsplit_once(", ")?.0, &self.disc).ok()?;
        let container = assets.container(&file).ok()?;
        let slot = container.slots().find(|&slot| script_name(&file, slot) == script)?;
        Some(decompile(&read_tokens(&container, slot).ok()?, container.version))
    }

    pub fn watched(&self, watched: &Watched) -> Option<String> {
        let value = match watched {
            Watched::Global(name) => {
                let name = Name::from(name.as_str());
                self.globals.get(&name).or_else(|| self.permanents.get(&name))
            }
            Watched::Local { depth, name } => {
                self.activations().nth(depth.checked_sub(1)?)?.locals.get(&Name::from(name.as_str()))
            }
            Watched::Field { .. } | Watched::Sprite { .. } => None,
        };
        value.map(shown)
    }
}

impl Running for World {
    fn calls(&mut self) -> Vec<Call> {
        let deepest = self.activations().count();
        let calls = self.activations().rev().zip((1..=deepest).rev()).map(|(call, depth)| {
            let variables = call.locals.iter().map(|(name, value)| Variable {
                name: name.to_string(),
                value: shown(value),
                watched: Watched::Local { depth, name: name.to_string() },
            });
            let line = line(call, call.next.saturating_sub((depth < deepest).into())).map(|(line, _)| line);
            Call { name: format!("{} of {}", call.handler, call.me), line, variables: variables.collect() }
        });
        calls.take(MOST_CALLS_SHOWN).collect()
    }

    fn globals(&mut self) -> Vec<Variable> {
        let variable = |(name, value): (&Name, &Value)| Variable {
            name: name.to_string(),
            value: shown(value),
            watched: Watched::Global(name.to_string()),
        };
        self.globals.iter().chain(&self.permanents).map(variable).collect()
    }

    fn read(&mut self, watched: &Watched) -> Option<String> {
        self.watched(watched)
    }
}

impl Play<'_> {
    pub(super) fn step_probe(&mut self) {
        let Some(probe) = &mut self.output.probe else { return };
        let found = self.world.activations().next_back().and_then(|call| line(call, call.next));
        if let Some((line, begins)) = found {
            probe.step(line, self.world.activations().count(), begins, self.world);
        }
    }

    pub(super) fn rest_probe(&mut self) {
        self.output.probe.iter_mut().for_each(|probe| probe.rest(|watched| self.world.watched(watched)));
    }
}
