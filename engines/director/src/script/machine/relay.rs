//! One message to several objects in turn: `call`, `sendSprite` and `sendAllSprites`.

use serde::{Deserialize, Serialize};

use super::execute::{Execution, Flow};
use super::thread::Returns;
use super::{Callee, Recipient};
use crate::format::lingo::Name;
use crate::script::values::{Fallible, Value, fault};

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Relay {
    /// The last to be called comes first. Each has the first argument that it gets.
    pub calls: Vec<(Callee, Option<Value>)>,
    pub arguments: Vec<Value>,
    wants_result: bool,
}

impl Execution<'_> {
    fn calls_of(&mut self, objects: &[Value], name: &Name) -> Fallible<Vec<(Callee, Option<Value>)>> {
        let mut calls = Vec::new();
        for object in objects {
            match object {
                Value::Sprite(sprite) => {
                    let behaviours = self.host.behaviours(self.machine, Recipient::Sprite(*sprite));
                    calls.extend(
                        self.calls_of(
                            &behaviours
                                .into_iter()
                                .filter(|it| matches!(it, Value::Instance(_)))
                                .collect::<Vec<_>>(),
                            name,
                        )?,
                    );
                }
                _ => calls.extend(
                    self.machine
                        .method(self.host, object, name)?
                        .map(|callee| (callee, Some(object.clone()))),
                ),
            }
        }
        Ok(calls)
    }

    /// `None` if the call is not one of these.
    pub fn relay(&mut self, call: &Name, arguments: &[Value], wants_result: bool) -> Fallible<Option<Flow>> {
        let named = |execution: &Self, message: &Value| match message {
            Value::Symbol(name) => name.clone(),
            other => execution.machine.values.decode(other).into(),
        };
        let (mut calls, rest) = match (call.folded(), arguments) {
            ("call" | "callancestor", [message, target, rest @ ..]) => {
                let (name, heap) = (named(self, message), &self.machine.values.heap);
                let mut objects =
                    heap.list_of(target).map_or_else(|_| vec![target.clone()], |list| list.items.clone());
                if call.folded() == "callancestor" {
                    let ancestor = |object: &Value| {
                        if let Value::Instance(id) = object {
                            heap.instance(*id).ok()?.ancestor()
                        } else {
                            None
                        }
                    };
                    objects = objects.iter().filter_map(ancestor).map(Value::Instance).collect();
                }
                let calls = self.calls_of(&objects, &name)?;
                if calls.is_empty() && matches!(target, Value::Instance(_)) {
                    return fault(format!("the object has no handler {name}"));
                }
                (calls, rest)
            }
            ("sendsprite", [_, message, rest @ ..]) | ("sendallsprites", [message, rest @ ..]) => {
                let recipient = if call.folded() == "sendsprite" {
                    Recipient::Sprite(arguments[0].integer()?)
                } else {
                    Recipient::AllSprites
                };
                let (name, behaviours) =
                    (named(self, message), self.host.behaviours(self.machine, recipient));
                let mut calls = self.calls_of(&behaviours, &name)?;
                if calls.is_empty() {
                    calls.extend(self.host.beyond_sprite(self.machine, recipient, &name));
                }
                (calls, rest)
            }
            (_, [sprite @ Value::Sprite(_), rest @ ..]) => {
                match self.calls_of(std::slice::from_ref(sprite), call)? {
                    calls if calls.is_empty() => return Ok(None),
                    calls => (calls, rest),
                }
            }
            _ => return Ok(None),
        };
        calls.reverse();
        self.thread.has_acted = true;
        self.relay_on(Relay { calls, arguments: rest.to_vec(), wants_result }, Value::Void).map(Some)
    }

    /// `result` is what the last object answered.
    pub fn relay_on(&mut self, mut relay: Relay, result: Value) -> Fallible<Flow> {
        let Some((callee, object)) = relay.calls.pop() else {
            return Ok(match self.give(result, relay.wants_result) {
                Flow::Next => Flow::Switched,
                stop => stop,
            });
        };
        let arguments = object.into_iter().chain(relay.arguments.iter().cloned()).collect();
        self.thread
            .enter(callee, arguments, Returns::ToRelay(relay.into()), self.host)
            .map(|()| Flow::Switched)
    }
}
