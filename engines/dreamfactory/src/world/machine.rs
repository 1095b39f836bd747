//! Runs scripts. Every frame lives in the world's stack, so play can stop and be saved anywhere.

use std::sync::Arc;

use greenroom_core::{Error, ErrorKind, Incident, Problem, Result, limits};
use serde::{Deserialize, Serialize};

use super::bindings::{self, Arguments};
use super::events::{Link, Receiver};
use super::jobs::{Job, Progress};
use super::{Play, Variables, World};
use crate::assets::Origin;
use crate::format::{Name, Version};
use crate::script::{Handler, Instruction, Scope, Value, Word};

/// A script that reads the clock or a device this often in one tick is only waiting.
const POLLS_PER_TICK: u32 = 64;
/// What starting a handler, a job or a command counts against the tick's budget.
const CALL_COST: usize = 20;
/// What reporting an error counts.
const FAILURE_COST: usize = 500;
const MOST_CALLERS: usize = 8;
/// The most that a variable takes, with its name and a full string.
const VALUE_BYTES: usize = 1024;
/// Even the deepest stack of handlers with this many values each stays within the limit on memory.
const FEW_VALUES: usize = limits::SCRIPT_MEMORY_BYTES / VALUE_BYTES / limits::SCRIPT_DEPTH / 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Frame {
    Code(Box<Activation>),
    Job(Job),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Activation {
    /// The script that runs, and then those that `passcode` goes on to.
    pub chain: Vec<Link>,
    pub handler: Name,
    pub arguments: Vec<Value>,
    pub me: Name,
    pub target: Name,
    pub caller: Caller,
    /// A script sent it as an event, and did not simply call it.
    pub is_sent: bool,
    /// A save keeps it beside the world.
    #[serde(skip)]
    pub code: Arc<Handler>,
    pub next: usize,
    pub locals: Variables,
    pub operands: Vec<Value>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Caller {
    /// An event begins here, so an error unwinds no further.
    #[default]
    Engine,
    Script,
    Console,
}

impl Activation {
    /// A key goes on along its chain, as far as the boot file, unless a handler keeps it with `exitcode`.
    fn passes_at_its_end(&self) -> bool {
        self.is_sent
            && (self.handler.is("keydown") || self.handler.is("keyrepeat"))
            && !self.chain.first().is_some_and(Link::is_boot)
    }

    /// The script, the handler and the line.
    fn place(&self) -> String {
        let script = self.chain.first().map_or(String::new(), |link| match &link.origin {
            Origin::File(file, _) => format!("{}: {}", file.name, link.name),
            _ => link.name.to_string(),
        });
        let line = self.code.code.get(self.next.wrapping_sub(1)).map_or(0, |(_, line)| *line);
        format!("{script}: {}, line {line}", self.handler)
    }

    fn value_count(&self) -> usize {
        self.arguments.len() + self.locals.len() + self.operands.len()
    }

    fn pop(&mut self) -> Value {
        self.operands.pop().unwrap_or_default()
    }

    fn pop_many(&mut self, count: usize) -> Vec<Value> {
        self.operands.split_off(self.operands.len().saturating_sub(count))
    }

    fn element(&mut self, array: &Name) -> Name {
        format!("{array}[{}]", self.pop().number()).into()
    }
}

/// What ends a frame's stretch of instructions.
enum Turn {
    Call(Name, Vec<Value>),
    Send(Word, Vec<Value>, Name, Vec<Value>),
    Command(Word, Vec<Value>),
    Return(Value),
    Pass,
    OutOfBudget,
    /// Only under a probe.
    Stepped,
}

fn store(variables: &mut Variables, name: &Name, value: Value) -> Result<()> {
    if variables.len() >= limits::SCRIPT_VARIABLES {
        return Err(Error::too_large(format!("more than {} variables", limits::SCRIPT_VARIABLES)));
    }
    variables.insert(name.clone(), if value == Value::Nothing { Value::default() } else { value });
    Ok(())
}

impl World {
    /// Puts jobs on the stack so that they run in this order.
    pub(super) fn then(&mut self, jobs: impl IntoIterator<Item = Job, IntoIter: DoubleEndedIterator>) {
        self.stack.extend(jobs.into_iter().rev().map(Frame::Job));
    }

    /// Gives the script on top the value of the call that it is waiting for.
    pub(super) fn deliver(&mut self, value: Value) {
        if let Some(Frame::Code(frame)) = self.stack.last_mut() {
            frame.operands.pop();
            frame.operands.push(value);
        }
    }

    pub(super) fn activations(&self) -> impl DoubleEndedIterator<Item = &Activation> {
        self.stack
            .iter()
            .filter_map(|frame| if let Frame::Code(frame) = frame { Some(&**frame) } else { None })
    }

    /// Before a call. Each scope has its own limit, so only calls within calls can take much.
    pub(super) fn check_memory(&self) -> Result<()> {
        let caller = self.activations().next_back().map_or(0, Activation::value_count);
        if caller > FEW_VALUES
            && self.activations().map(Activation::value_count).sum::<usize>()
                > limits::SCRIPT_MEMORY_BYTES / VALUE_BYTES
        {
            return Err(Error::too_large(format!(
                "scripts hold more than {} bytes",
                limits::SCRIPT_MEMORY_BYTES
            )));
        }
        Ok(())
    }

    /// `variable`: a name that is not a local of the running handler is a global.
    pub(super) fn computed_variable(&mut self, name: &Name, value: Option<Value>) -> Result<Value> {
        let variables = match self.stack.last_mut() {
            Some(Frame::Code(frame)) if frame.locals.contains_key(name) => &mut frame.locals,
            _ if self.permanents.contains_key(name) => &mut self.permanents,
            _ => &mut self.globals,
        };
        match value {
            Some(value) => store(variables, name, value).map(Value::from),
            None => Ok(variables.get(name).cloned().unwrap_or_default()),
        }
    }
}

impl Play<'_> {
    /// Runs until something waits or the budget is spent; with a `floor`, also until the stack is that low.
    pub(super) fn run(&mut self, floor: Option<usize>) {
        let mut budget = if floor.is_some() {
            limits::RUNAWAY_INSTRUCTIONS as u32 * 2
        } else {
            limits::INSTRUCTIONS_PER_TICK
        };
        while budget > 0 && self.polls < POLLS_PER_TICK && self.output.ending.is_none() {
            let (polls, before) = (self.polls, budget);
            // Most steps look through the figures or the stack.
            self.work = CALL_COST + (self.world.figures.len() + self.world.stack.len()) / 4;
            match self.world.stack.last() {
                _ if floor.is_some_and(|floor| self.world.stack.len() <= floor) => return,
                None => self.next_event(),
                Some(Frame::Job(_)) => {
                    if self.run_job() == Progress::Waiting {
                        self.world.busy = 0;
                        return;
                    }
                }
                Some(Frame::Code(_)) => {
                    if let Err(error) =
                        self.execute_stretch(&mut budget).and_then(|turn| self.take_turn(turn))
                    {
                        self.fail(error);
                    }
                    self.rest_probe();
                }
            }
            budget = budget.saturating_sub(self.work as u32);
            self.world.busy =
                if self.polls > polls { 0 } else { self.world.busy + u64::from(before - budget) };
            if self.world.busy > limits::RUNAWAY_INSTRUCTIONS
                || self.world.stack.len() > 4 * limits::SCRIPT_DEPTH
            {
                self.fail(Error::too_large("the script neither ends nor waits"));
                self.world.stack.truncate(floor.unwrap_or(0));
                self.world.busy = 0;
            }
        }
    }

    /// A thing that is not there is reported and answers 0, as shipped scripts need. Any other error ends its event.
    fn fail(&mut self, error: Error) {
        self.work += FAILURE_COST;
        let running = self.world.activations().next_back();
        let (place, caller) = running.map(|frame| (frame.place(), frame.caller)).unwrap_or_default();
        let callers =
            self.world.activations().rev().skip(1).take(MOST_CALLERS).map(Activation::place).collect();
        let root = self
            .world
            .stack
            .iter()
            .rposition(|frame| matches!(frame, Frame::Code(frame) if frame.caller != Caller::Script));
        let at_console = matches!(root.map(|root| &self.world.stack[root]), Some(Frame::Code(frame)) if frame.caller == Caller::Console);
        if error.kind() != ErrorKind::Missing || caller == Caller::Console {
            self.world.stack.truncate(root.unwrap_or(0));
            if at_console && self.answer.is_some() {
                self.answer = Some(Err(error));
                return;
            }
        }
        error.lacked().into_iter().for_each(|need| self.output.need(need.clone()));
        let incident = Incident::new(Problem::script(place, error.to_string()));
        self.output.report_incident(Incident { callers, ..incident });
    }

    fn take_turn(&mut self, turn: Turn) -> Result<()> {
        match turn {
            Turn::Command(word, values) => {
                let depth = self.world.stack.len();
                let value = bindings::run(self, &Arguments { word, values })?;
                if let Some(Frame::Code(frame)) = self.world.stack.get_mut(depth - 1) {
                    frame.operands.pop();
                    frame.operands.push(value);
                }
            }
            Turn::Call(handler, arguments) => self.call(handler, arguments)?,
            Turn::Send(word, names, handler, arguments) => match Receiver::of(word, &names) {
                Some(receiver) => self.send(&receiver, handler, arguments, Caller::Script)?,
                None => self.output.report(Problem::unimplemented("command", word.name(Version::Five))),
            },
            Turn::Return(value) => {
                if let Some(Frame::Code(frame)) = self.world.stack.pop() {
                    match frame.caller {
                        Caller::Script => self.world.deliver(value),
                        Caller::Console => self.answer = Some(Ok(value)),
                        Caller::Engine => {}
                    }
                }
            }
            Turn::Pass => {
                if let Some(Frame::Code(frame)) = self.world.stack.pop() {
                    self.pass_on(*frame)?;
                }
            }
            Turn::OutOfBudget | Turn::Stepped => {}
        }
        Ok(())
    }

    fn execute_stretch(&mut self, budget: &mut u32) -> Result<Turn> {
        loop {
            self.step_probe();
            match self.execute(budget) {
                Ok(Turn::Stepped) => {}
                turn => return turn,
            }
        }
    }

    fn execute(&mut self, budget: &mut u32) -> Result<Turn> {
        let (is_probed, mut has_stepped) = (self.output.probe.is_some(), false);
        let World { stack, globals, permanents, .. } = &mut *self.world;
        let Some(Frame::Code(frame)) = stack.last_mut() else { return Ok(Turn::OutOfBudget) };
        limits::count("values in an expression", frame.operands.len(), limits::SCRIPT_STACK_VALUES)?;
        let (handler, at_console) = (frame.code.clone(), frame.caller == Caller::Console);
        let (code, version) = (&handler.code, handler.version);
        while *budget > 0 {
            if is_probed && std::mem::replace(&mut has_stepped, true) {
                return Ok(Turn::Stepped);
            }
            let Some((instruction, _)) = code.get(frame.next) else {
                return Ok(if frame.passes_at_its_end() { Turn::Pass } else { Turn::Return(Value::Nothing) });
            };
            (frame.next, *budget) = (frame.next + 1, *budget - 1);
            let value = match instruction {
                Instruction::Push(value) => value.clone(),
                Instruction::Me => frame.me.clone().into(),
                Instruction::Target => frame.target.clone().into(),
                Instruction::Load(name) | Instruction::LoadElement(name) => {
                    let indexed = matches!(instruction, Instruction::LoadElement(_));
                    let key = if indexed { frame.element(name) } else { name.clone() };
                    match frame
                        .locals
                        .get(&key)
                        .or_else(|| globals.get(&key))
                        .or_else(|| permanents.get(&key))
                    {
                        Some(value) => value.clone(),
                        None if indexed || (version == Version::Five && !at_console) => Value::default(),
                        None => return Err(Error::invalid(format!("no variable is named {name}"))),
                    }
                }
                Instruction::Store(name) | Instruction::StoreElement(name) => {
                    let value = frame.pop();
                    let key = if matches!(instruction, Instruction::Store(_)) {
                        name.clone()
                    } else {
                        frame.element(name)
                    };
                    let variables = match () {
                        () if frame.locals.contains_key(name) => &mut frame.locals,
                        () if permanents.contains_key(name) => &mut *permanents,
                        () if globals.contains_key(name) || at_console => &mut *globals,
                        () => &mut frame.locals,
                    };
                    store(variables, &key, value)?;
                    continue;
                }
                Instruction::Declare(scope, name) | Instruction::Dump(scope, name) => {
                    let variables = match scope {
                        Scope::Local => &mut frame.locals,
                        Scope::Global => &mut *globals,
                        Scope::Permanent => &mut *permanents,
                    };
                    if matches!(instruction, Instruction::Dump(..)) {
                        *budget = budget.saturating_sub(2 * variables.len() as u32);
                        variables.retain(|key, _| !name.is(key.split('[').next().unwrap_or(key)));
                    } else if !variables.contains_key(name) {
                        store(variables, name, Value::default())?;
                    }
                    continue;
                }
                Instruction::Not => (!frame.pop().truth()).into(),
                Instruction::Negate => frame.pop().number().wrapping_neg().into(),
                Instruction::Operate(operator) => {
                    let right = frame.pop();
                    let result = frame.pop().combine(*operator, &right, version)?;
                    if let Value::Text(text) = &result {
                        *budget = budget.saturating_sub(4 + text.len() as u32 / 8);
                    }
                    result
                }
                Instruction::InRange => {
                    let [step, limit, counter] = [(); 3].map(|()| frame.pop().number());
                    (if step < 0 { counter >= limit } else { counter <= limit }).into()
                }
                Instruction::ShortCircuit(decides, target) => {
                    let truth = frame.pop().truth();
                    frame.next = if truth == *decides { *target } else { frame.next };
                    truth.into()
                }
                Instruction::Jump(target) | Instruction::JumpUnless(target) => {
                    if matches!(instruction, Instruction::Jump(_)) || !frame.pop().truth() {
                        frame.next = *target;
                    }
                    continue;
                }
                Instruction::Pop => {
                    frame.pop();
                    continue;
                }
                Instruction::Call(..) | Instruction::Command(..) | Instruction::Send(..) => {
                    let turn = match instruction {
                        Instruction::Call(handler, count) => {
                            Turn::Call(handler.clone(), frame.pop_many(*count))
                        }
                        Instruction::Command(word, count) => Turn::Command(*word, frame.pop_many(*count)),
                        Instruction::Send(word, names, handler, count) => {
                            let arguments = frame.pop_many(*count);
                            Turn::Send(*word, frame.pop_many(*names), handler.clone(), arguments)
                        }
                        _ => Turn::OutOfBudget,
                    };
                    // The call's value takes this place, if it gives one.
                    frame.operands.push(Value::Nothing);
                    return Ok(turn);
                }
                Instruction::Return => {
                    return Ok(Turn::Return(frame.operands.pop().unwrap_or(Value::Nothing)));
                }
                Instruction::Pass => return Ok(Turn::Pass),
                Instruction::Fault(fault) => return Err(Error::invalid(fault.clone())),
            };
            frame.operands.push(value);
        }
        Ok(Turn::OutOfBudget)
    }
}
