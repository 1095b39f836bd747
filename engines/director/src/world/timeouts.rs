//! Timeout objects, which call a handler at intervals and pass the movie's events on to their targets.

use serde::{Deserialize, Serialize};

use super::Playback;
use super::events::EventKind;
use super::tasks::Task;
use super::xobjects::External;
use crate::format::lingo::Name;
use crate::script::library::Arguments;
use crate::script::machine::Machine;
use crate::script::values::{ExternalId, Fallible, ListKind, Unit, Value, Values};

#[derive(Debug, Serialize, Deserialize)]
pub struct Timeout {
    pub name: Name,
    /// `None` until `new`, and after `forget`.
    pub running: Option<Running>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Running {
    /// In milliseconds, like `due`. With 0 it only passes events on.
    period: i32,
    due: i32,
    handler: Name,
    pub target: Value,
    persistent: bool,
}

impl Playback<'_> {
    fn running(&self) -> impl Iterator<Item = (ExternalId, &Running)> {
        self.world.externals.iter().filter_map(|(id, object)| match object {
            External::Timeout(timeout) => Some((id, timeout.running.as_ref()?)),
            _ => None,
        })
    }

    fn timeout(&mut self, id: ExternalId) -> Option<&mut Timeout> {
        if let External::Timeout(timeout) = self.world.externals.get_mut(id)? { Some(timeout) } else { None }
    }

    pub(super) fn timeout_list(&mut self, values: &mut Values) -> Fallible<Value> {
        values.heap.new_list(ListKind::Linear, self.running().map(|(id, _)| Value::External(id)).collect())
    }

    /// Starts the handler of one that is due. Returns whether there was one.
    pub(super) fn ring_timeout(&mut self) -> bool {
        let now = self.world.now.milliseconds();
        let Some((id, _)) = self.running().find(|(_, it)| it.period > 0 && it.due <= now) else {
            return false;
        };
        let Some(Timeout { running: Some(running), .. }) = self.timeout(id) else { return false };
        running.due = running.due.saturating_add(running.period).max(now.saturating_add(1));
        let (target, handler, timeout) =
            (running.target.clone(), running.handler.clone(), Value::External(id));
        match (&target, self.world.cast.movie_handler(&handler).cloned()) {
            (Value::Instance(_), _) => {
                self.requests.push(Task::Tell { object: target, message: handler, arguments: vec![timeout] })
            }
            (Value::Void, Some(callee)) => self.start(callee, vec![timeout]),
            (_, Some(callee)) => self.start(callee, vec![target, timeout]),
            (_, None) => {}
        }
        true
    }

    pub(super) fn relay_to_targets(&mut self, kind: EventKind) {
        let tell = |(id, running): (ExternalId, &Running)| Task::Tell {
            object: running.target.clone(),
            message: kind.name().clone(),
            arguments: vec![Value::External(id)],
        };
        let tasks: Vec<_> =
            self.running().filter(|(_, it)| matches!(it.target, Value::Instance(_))).map(tell).collect();
        self.requests.extend(tasks);
    }

    pub(super) fn forget_timeouts(&mut self) {
        for id in self.running().filter(|(_, it)| !it.persistent).map(|(id, _)| id).collect::<Vec<_>>() {
            self.timeout(id).into_iter().for_each(|timeout| timeout.running = None);
        }
    }

    pub(super) fn timeout_command(
        &mut self,
        machine: &Machine,
        name: &str,
        arguments: Arguments,
    ) -> Fallible<Option<Value>> {
        if name == "timeout" {
            // It is sought among them all.
            self.work.add(self.world.externals.iter().count(), Unit::Item);
        }
        let (now, named) = (self.world.now.milliseconds(), |value| Name::from(machine.values.decode(value)));
        Ok(Some(match (name, &arguments[0]) {
            ("timeout", &Value::Integer(place)) => self
                .running()
                .nth((place as usize).wrapping_sub(1))
                .map(|(id, _)| Value::External(id))
                .unwrap_or_default(),
            ("timeout", name) => Value::External(
                self.world
                    .externals
                    .intern(External::Timeout(Timeout { name: named(name), running: None }))?,
            ),
            ("new" | "forget", &Value::External(id)) => {
                let Some(timeout) = self.timeout(id) else { return Ok(None) };
                let period = if name == "new" { Some(arguments[1].integer()?) } else { None };
                timeout.running = period.map(|period| Running {
                    period,
                    due: now.saturating_add(period),
                    handler: named(&arguments[2]),
                    target: arguments[3].clone(),
                    persistent: false,
                });
                period.map(|_| Value::External(id)).unwrap_or_default()
            }
            _ => return Ok(None),
        }))
    }

    pub(super) fn timeout_property(&mut self, values: &Values, id: ExternalId, name: &str) -> Option<Value> {
        let timeout = self.timeout(id)?;
        Some(match (name, &timeout.running) {
            ("name", _) => values.encode(timeout.name.as_str()),
            ("period", Some(running)) => running.period.into(),
            ("time", Some(running)) => running.due.into(),
            ("target", Some(running)) => running.target.clone(),
            ("timeouthandler", Some(running)) => Value::Symbol(running.handler.clone()),
            ("persistent", Some(running)) => running.persistent.into(),
            ("period" | "time" | "target" | "timeouthandler" | "persistent", None) => Value::Void,
            _ => return None,
        })
    }

    /// Returns whether it is a timeout object with such a property.
    pub(super) fn set_timeout_property(
        &mut self,
        values: &Values,
        id: ExternalId,
        name: &str,
        value: &Value,
    ) -> Fallible<bool> {
        let now = self.world.now.milliseconds();
        let Some(timeout) = self.timeout(id) else { return Ok(false) };
        match (name, &mut timeout.running) {
            ("name", _) => timeout.name = values.decode(value).into(),
            ("period", Some(running)) => {
                (running.period, running.due) = (value.integer()?, now.saturating_add(value.integer()?))
            }
            ("time", Some(running)) => running.due = value.integer()?,
            ("target", Some(running)) => running.target = value.clone(),
            ("timeouthandler", Some(running)) => running.handler = values.decode(value).into(),
            ("persistent", Some(running)) => running.persistent = value.is_true(),
            (_, running) => return Ok(running.is_none()),
        }
        Ok(true)
    }
}
