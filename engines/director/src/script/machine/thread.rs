use greenroom_core::{Problem, limits};
use serde::{Deserialize, Serialize};

use super::execute::Execution;
use super::relay::Relay;
use super::{Callee, Host, Machine};
use crate::script::values::{Fallible, Value, fault};

/// One handler with all that it has called.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Thread {
    pub(super) frames: Vec<Frame>,
    pub(super) stack: Vec<Value>,
    /// The argument lists that lie on the stack.
    pub(super) argument_lists: Vec<ArgumentList>,
    /// For each open `tell`, the window to go back to; `None` if the told one does not listen.
    pub(super) tells: Vec<Option<Value>>,
    /// Instructions since it last waited or polled.
    pub(super) busy_for: u64,
    /// Whether anything has changed since the last turn of a loop.
    pub(super) has_acted: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct ArgumentList {
    pub count: usize,
    pub wants_result: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Frame {
    pub callee: Callee,
    pub next: usize,
    pub arguments: Vec<Value>,
    /// How many arguments were passed; `arguments` is filled up with voids.
    pub passed: usize,
    pub locals: Vec<Value>,
    /// The heights of the thread's stacks when it was called.
    pub stack_base: usize,
    pub tell_base: usize,
    pub returns: Returns,
    /// The text of `do` or `value`, whose variables are its caller's.
    pub shares_variables: bool,
}

/// What becomes of a handler's result.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Returns {
    ToCaller,
    /// It goes to `the result`.
    ToNobody,
    /// A factory's `mNew` gives the new object whatever its method returns.
    Instead(Value),
    ToRelay(Box<Relay>),
}

#[derive(Debug)]
pub enum Outcome {
    Finished(Value),
    /// The host asked for control; the thread goes on when the host is done.
    Interrupted,
    /// The budget is spent, or the script is only waiting for the clock or the player.
    Paused,
    /// `abort` or `pass` was called.
    Aborted,
    Failed(Problem),
}

impl Thread {
    pub fn new(callee: Callee, arguments: Vec<Value>, host: &mut dyn Host) -> Fallible<Self> {
        let mut thread = Self::default();
        thread.enter(callee, arguments, Returns::ToNobody, host)?;
        Ok(thread)
    }

    pub(super) fn enter(
        &mut self,
        callee: Callee,
        mut arguments: Vec<Value>,
        returns: Returns,
        host: &mut dyn Host,
    ) -> Fallible<()> {
        if self.frames.len() >= limits::SCRIPT_DEPTH {
            return fault(format!("handlers call each other more than {} deep", limits::SCRIPT_DEPTH));
        }
        let Some(handler) = callee.code.script(host)?.handlers.get(callee.handler) else {
            return fault("the script has no such handler");
        };
        let passed = arguments.len();
        arguments.resize(passed.max(handler.parameters.len()), Value::Void);
        let locals = vec![Value::Void; handler.locals.len()];
        let (stack_base, tell_base) = (self.stack.len(), self.tells.len());
        self.frames.push(Frame {
            callee,
            next: 0,
            arguments,
            passed,
            locals,
            stack_base,
            tell_base,
            returns,
            shares_variables: false,
        });
        Ok(())
    }

    /// Runs until something stops it, taking what it uses from `budget`.
    pub fn run(&mut self, machine: &mut Machine, host: &mut dyn Host, budget: &mut u32) -> Outcome {
        let outcome = Execution { thread: self, machine, host, budget, last_read: None }.run();
        if matches!(outcome, Err(_) | Ok(Outcome::Aborted)) {
            self.end_tells(0, machine, host);
        }
        outcome.unwrap_or_else(|fault| Outcome::Failed(Problem::script(self.place(host), fault.0)))
    }

    pub(super) fn end_tells(&mut self, kept: usize, machine: &Machine, host: &mut dyn Host) {
        self.tells
            .drain(kept.min(self.tells.len())..)
            .rev()
            .flatten()
            .for_each(|window| drop(host.tell(machine, &window)));
    }

    /// A thread that has waited for the world is not running away.
    pub fn note_wait(&mut self) {
        self.busy_for = 0;
    }

    fn place(&self, host: &mut dyn Host) -> String {
        // Text run by `do` has no name of its own, so its caller is named.
        let Some(frame) = self.frames.iter().rfind(|frame| !frame.shares_variables) else {
            return "Lingo".into();
        };
        let Callee { code, handler, .. } = &frame.callee;
        let name = code.script(host).ok().and_then(|script| script.handlers.get(*handler)?.name.clone());
        name.map_or_else(|| code.place().into(), |name| format!("{}, handler {name}", code.place()))
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        let held = self.frames.iter().flat_map(|frame| {
            let object = if let Returns::Instead(object) = &frame.returns { Some(object) } else { None };
            let relay = if let Returns::ToRelay(relay) = &frame.returns { Some(relay) } else { None };
            let relayed = relay
                .into_iter()
                .flat_map(|relay| relay.calls.iter().flat_map(|(_, object)| object).chain(&relay.arguments));
            frame
                .arguments
                .iter()
                .chain(relayed)
                .chain(&frame.locals)
                .chain([&frame.callee.receiver])
                .chain(object)
        });
        held.chain(&self.stack)
    }
}
