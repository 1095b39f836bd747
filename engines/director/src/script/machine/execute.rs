//! The instruction loop.

use std::cmp::Ordering;
use std::sync::Arc;

use greenroom_core::limits;

use super::thread::{ArgumentList, Frame, Outcome, Thread};
use super::variables::Variable;
use super::{Host, Machine, Owner, Touch};
use crate::format::Version;
use crate::format::lingo::{ChunkKind, Op, Script, numbered};
use crate::script::values::chunks::{self, Chunk};
use crate::script::values::{Arithmetic, Fallible, Fault, List, ListKind, Part, Value, fault};

/// What a turn of a loop costs when it reads the clock or the mouse but also does other work.
const POLL_COST: u32 = limits::INSTRUCTIONS_PER_TICK / 1000;

pub(super) struct Execution<'a> {
    pub thread: &'a mut Thread,
    pub machine: &'a mut Machine,
    pub host: &'a mut dyn Host,
    pub budget: &'a mut u32,
    /// The variable that a colour or a date was last read from.
    pub last_read: Option<Variable>,
}

pub(super) enum Flow {
    Next,
    /// Another handler is on top.
    Switched,
    Stop(Outcome),
}

impl Execution<'_> {
    pub fn run(&mut self) -> Fallible<Outcome> {
        // What was done between scripts is no script's.
        self.machine.values.heap.work.take_instructions();
        loop {
            self.spend_hosts_work();
            let callee = self.frame()?.callee.clone();
            let script = Arc::clone(callee.code.script(self.host)?);
            let code = script.handlers.get(callee.handler).map_or(&[][..], |handler| &handler.code);
            loop {
                if *self.budget == 0 {
                    return self.pause();
                }
                let frame = self.frame()?;
                let at = frame.next;
                frame.next = at.saturating_add(1);
                self.spend(1);
                let flow = self.execute(
                    code.get(at).unwrap_or(&Op::Return),
                    code.get(at.saturating_add(1)),
                    &script,
                );
                self.spend_work()?;
                match flow? {
                    Flow::Next => {}
                    Flow::Switched => break,
                    Flow::Stop(outcome) => return Ok(outcome),
                }
            }
        }
    }

    fn pause(&mut self) -> Fallible<Outcome> {
        if self.thread.busy_for > limits::RUNAWAY_INSTRUCTIONS {
            return runaway();
        }
        if self.thread.stack.len().max(self.thread.argument_lists.len()) > limits::SCRIPT_VALUE_LENGTH {
            return fault("the bytecode overflows its stack");
        }
        Ok(Outcome::Paused)
    }

    #[inline]
    pub fn spend(&mut self, instructions: u32) {
        *self.budget = self.budget.saturating_sub(instructions);
        self.thread.busy_for = self.thread.busy_for.saturating_add(instructions.into());
    }

    #[inline]
    fn spend_work(&mut self) -> Fallible<()> {
        let work = &self.machine.values.heap.work;
        let (has_given_up, instructions) = (work.is_runaway(), work.take_instructions());
        self.spend(instructions);
        if has_given_up { runaway() } else { Ok(()) }
    }

    pub fn spend_hosts_work(&mut self) {
        let instructions = self.host.take_work();
        self.spend(instructions);
    }

    #[inline]
    pub fn frame(&mut self) -> Fallible<&mut Frame> {
        self.thread.frames.last_mut().ok_or_else(|| Fault("no handler is running".into()))
    }

    #[inline]
    pub fn push(&mut self, value: impl Into<Value>) {
        self.thread.stack.push(value.into());
    }

    #[inline]
    pub fn pop(&mut self) -> Fallible<Value> {
        self.thread.stack.pop().ok_or_else(underflow)
    }

    #[inline]
    fn pop_two(&mut self) -> Fallible<(Value, Value)> {
        let right = self.pop()?;
        Ok((self.pop()?, right))
    }

    pub fn pop_arguments(&mut self) -> Fallible<(Vec<Value>, bool)> {
        let list = self.thread.argument_lists.pop().ok_or_else(underflow)?;
        let start = self.thread.stack.len().checked_sub(list.count).ok_or_else(underflow)?;
        Ok((self.thread.stack.split_off(start), list.wants_result))
    }

    fn pop_chunk(&mut self) -> Fallible<Chunk> {
        let mut chunk = Chunk::default();
        for bounds in chunk.0.iter_mut().rev() {
            let (first, last) = self.pop_two()?;
            *bounds = (first.integer()?, last.integer()?);
        }
        if let Some(kind) = chunks::last_of_kind(chunk.0[0].0) {
            chunk.0[0].0 = 0;
            chunk.0[kind as usize].0 = chunks::LAST;
        }
        Ok(chunk)
    }

    /// A member's name or number. From version 5 its cast library lies above it.
    pub fn pop_member(&mut self, script: &Script) -> Fallible<Value> {
        if script.version < Version::D5 {
            return self.pop();
        }
        let (member, library) = self.pop_two()?;
        self.host.member_in(self.machine, member, &library)
    }

    #[inline]
    fn arithmetic(&mut self, operator: Arithmetic) -> Fallible<()> {
        if let [.., Value::Integer(left), Value::Integer(right)] = &mut self.thread.stack[..]
            && let Some(result) = operator.on_integers(*left, *right)
        {
            *left = result;
            self.thread.stack.pop();
            return Ok(());
        }
        let (left, right) = self.pop_two()?;
        let result = self.machine.values.arithmetic(operator, &left, &right)?;
        self.push(result);
        Ok(())
    }

    #[inline]
    fn compare(&mut self, test: fn(Ordering) -> bool) -> Fallible<()> {
        if let [.., Value::Integer(left), Value::Integer(right)] = &mut self.thread.stack[..] {
            *left = test((*left).cmp(right)).into();
            self.thread.stack.pop();
            return Ok(());
        }
        let (left, right) = self.pop_two()?;
        self.push(self.machine.values.ordered(&left, &right, test));
        Ok(())
    }

    fn join(&mut self, between: &[u8], following: Option<&Op>) -> Fallible<()> {
        let (left, right) = self.pop_two()?;
        let (mut text, tail) = (self.machine.values.text(&left), self.machine.values.text(&right));
        drop(left);
        // In `set s = s & x` the variable is about to be overwritten; letting go of it saves the copy.
        if let Some(variable) = following.and_then(Variable::set_by)
            && matches!(self.read(&variable)?, Value::String(held) if held.is_same(&text))
        {
            self.write(&variable, Value::Void)?;
        } else {
            self.machine.values.heap.charge(text.len())?;
        }
        self.machine.values.heap.charge(tail.len())?;
        text.append(between)?;
        text.append(&tail)?;
        self.push(text);
        Ok(())
    }

    fn end_repeat(&mut self, target: u32) -> Fallible<Flow> {
        self.frame()?.next = target as usize;
        self.spend_hosts_work();
        let has_acted = std::mem::take(&mut self.thread.has_acted);
        if self.host.take_polled() {
            self.spend(if has_acted { POLL_COST } else { *self.budget });
            self.thread.note_wait();
        }
        Ok(Flow::Next)
    }

    fn execute(&mut self, op: &Op, following: Option<&Op>, script: &Script) -> Fallible<Flow> {
        match op {
            Op::Return | Op::ReturnFromMethod => return self.leave(Value::Void),
            Op::Add => self.arithmetic(Arithmetic::Add)?,
            Op::Subtract => self.arithmetic(Arithmetic::Subtract)?,
            Op::Multiply => self.arithmetic(Arithmetic::Multiply)?,
            Op::Divide => self.arithmetic(Arithmetic::Divide)?,
            Op::Modulo => self.arithmetic(Arithmetic::Modulo)?,
            Op::Negate => {
                self.push(-1);
                self.arithmetic(Arithmetic::Multiply)?;
            }
            Op::Join => self.join(b"", following)?,
            Op::JoinWithSpace => self.join(b" ", following)?,
            Op::Less => self.compare(Ordering::is_lt)?,
            Op::LessOrEqual => self.compare(Ordering::is_le)?,
            Op::Greater => self.compare(Ordering::is_gt)?,
            Op::GreaterOrEqual => self.compare(Ordering::is_ge)?,
            Op::Equal | Op::NotEqual => {
                let (left, right) = self.pop_two()?;
                self.push(self.machine.values.equal(&left, &right) == matches!(op, Op::Equal));
            }
            Op::And | Op::Or => {
                let (left, right) = self.pop_two()?;
                let (left, right) = (left.is_true(), right.is_true());
                self.push(if matches!(op, Op::And) { left && right } else { left || right });
            }
            Op::Not => {
                let value = self.pop()?;
                self.push(!value.is_true());
            }
            Op::Contains | Op::Starts => {
                let (text, part) = self.pop_two()?;
                let (text, part) = (self.machine.values.text(&text), self.machine.values.text(&part));
                let reach = if matches!(op, Op::Starts) { part.len().min(text.len()) } else { text.len() };
                self.push(self.machine.values.find(&text[..reach], &part).is_some());
            }
            Op::GetChunk => {
                let text = self.pop()?;
                let (chunk, values) = (self.pop_chunk()?, &mut self.machine.values);
                let part = values.chunk(&values.text(&text), chunk);
                values.heap.charge(part.len())?;
                self.push(part);
            }
            Op::HiliteChunk => {
                let owner = Owner::ChunkOfField(self.pop_member(script)?, self.pop_chunk()?);
                self.set(&owner, "selected", true.into())?;
            }
            Op::Intersects | Op::Within => {
                let (sprite, other) = self.pop_two()?;
                let touch = if matches!(op, Op::Within) { Touch::Within } else { Touch::Intersects };
                let touching = self.host.sprites_touch(touch, sprite.integer()?, other.integer()?);
                self.push(touching);
            }
            Op::GetField => {
                let field = Variable::Field(self.pop_member(script)?);
                self.push_variable(&field)?;
            }
            Op::StartTell => {
                let window = self.pop()?;
                self.thread.end_tells(limits::NESTING, self.machine, self.host);
                self.thread.tells.push(self.host.tell(self.machine, &window));
            }
            Op::EndTell => {
                self.thread.end_tells(self.thread.tells.len().saturating_sub(1), self.machine, self.host)
            }
            Op::MakeList | Op::MakePropertyList => {
                let (mut items, _) = self.pop_arguments()?;
                let (mut kind, mut keys) = (ListKind::Linear, Vec::new());
                if matches!(op, Op::MakePropertyList) {
                    kind = ListKind::Property;
                    (keys, items) =
                        items.chunks_exact(2).map(|pair| (pair[0].clone(), pair[1].clone())).unzip();
                }
                let list = self.machine.values.heap.add_list(List { kind, items, keys, sorted: false })?;
                self.push(list);
            }
            Op::Swap => {
                let (lower, upper) = self.pop_two()?;
                self.thread.stack.extend([upper, lower]);
            }
            Op::PushInteger(integer) => self.push(*integer),
            Op::PushFloat(float) => self.push(*float),
            Op::PushString(bytes) => self.push(&bytes[..]),
            Op::PushSymbol(name) => self.push(Value::Symbol(name.clone())),
            Op::PushVariableName(name) => self.push(Value::Word(name.clone())),
            Op::Arguments(count) | Op::StatementArguments(count) => {
                let wants_result = matches!(op, Op::Arguments(_));
                self.thread.argument_lists.push(ArgumentList { count: usize::from(*count), wants_result });
            }
            Op::GetTopLevelProperty(name) if !self.machine.globals.contains_key(name) => {
                let value = self.host.get(self.machine, &Owner::Movie, name.folded())?;
                self.push(value);
            }
            Op::GetGlobal(name) | Op::GetTopLevelProperty(name) => {
                self.push_variable(&Variable::Global(name.clone()))?
            }
            Op::GetProperty(name) => self.push_variable(&Variable::Property(name.clone()))?,
            Op::GetParameter(index) => self.push_variable(&Variable::Parameter(usize::from(*index)))?,
            Op::GetLocal(index) => self.push_variable(&Variable::Local(usize::from(*index)))?,
            Op::SetGlobal(_) | Op::SetProperty(_) | Op::SetParameter(_) | Op::SetLocal(_) => {
                let value = self.pop()?;
                Variable::set_by(op).map_or(Ok(()), |variable| self.write(&variable, value))?;
            }
            Op::Jump(target) => self.frame()?.next = *target as usize,
            Op::EndRepeat(target) => return self.end_repeat(*target),
            Op::JumpIfFalse(target) => {
                if !self.pop()?.is_true() {
                    self.frame()?.next = *target as usize;
                }
            }
            Op::CallLocal(index) => return self.call_local(usize::from(*index), script),
            Op::CallTold(_) if self.thread.tells.last() == Some(&None) => {
                let (_, wants_result) = self.pop_arguments()?;
                return Ok(self.give(Value::Void, wants_result));
            }
            Op::CallMethod(name) => {
                let (arguments, wants_result) = self.pop_arguments()?;
                // Director stores `a.b[1] = 2` as a call for a result, and takes none off the stack.
                return self.call_method(name, arguments, wants_result && name.folded() != "setprop");
            }
            Op::NewObject(kind) => {
                let (mut arguments, wants_result) = self.pop_arguments()?;
                let Some(first) = arguments.first_mut() else { return fault("new expected a name") };
                *first = match kind.folded() {
                    "script" => {
                        let code = self.host.member_script(self.machine, first)?;
                        Value::Instance(self.machine.script_object(self.host, &code)?)
                    }
                    _ => self.host.call(self.machine, kind, std::slice::from_ref(first))?.unwrap_or_default(),
                };
                return self.call_method(&"new".into(), arguments, wants_result);
            }
            Op::Call(name) | Op::CallTold(name) => {
                let (arguments, wants_result) = self.pop_arguments()?;
                return self.call(name, arguments, wants_result);
            }
            Op::CallVariable(kind) => {
                let variable = self.pop_variable(*kind, script)?;
                return self.call_variable(&variable);
            }
            Op::Put(placement, kind) => {
                let (variable, value) = (self.pop_variable(*kind, script)?, self.pop()?);
                self.put(&variable, None, *placement, value)?;
            }
            Op::PutChunk(placement, kind) => {
                let (variable, chunk, value) =
                    (self.pop_variable(*kind, script)?, self.pop_chunk()?, self.pop()?);
                self.put(&variable, Some(chunk), *placement, value)?;
            }
            Op::DeleteChunk(kind) => {
                let (variable, chunk) = (self.pop_variable(*kind, script)?, self.pop_chunk()?);
                self.edit(&variable, |text, values| chunk.delete(text, values))?;
            }
            Op::GetNumbered(group) => self.numbered(*group, false, script)?,
            Op::SetNumbered(group) => self.numbered(*group, true, script)?,
            Op::GetThe(name) | Op::GetMovieProperty(name) => {
                if matches!(op, Op::GetThe(_)) {
                    self.pop_arguments()?;
                }
                let value = self.get_movie_property(name.folded())?;
                self.push(value);
            }
            Op::SetMovieProperty(name) => {
                let value = self.pop()?;
                self.set(&Owner::Movie, name.folded(), value)?;
            }
            Op::GetObjectProperty(name) | Op::GetChainedProperty(name) => {
                let object = self.pop()?;
                if name.folded() == "value" && matches!(object, Value::String(_)) {
                    return self.call(name, vec![object], true);
                }
                let value = self.property(&object, name)?;
                self.push(value);
            }
            Op::SetObjectProperty(name) => {
                let (object, value) = self.pop_two()?;
                self.set_property(&object, name, value)?;
            }
            Op::Peek(depth) => {
                let value = self.thread.stack.iter().rev().nth(usize::from(*depth)).ok_or_else(underflow)?;
                self.push(value.clone());
            }
            Op::Pop(count) => {
                let height = self.thread.stack.len().saturating_sub(usize::from(*count));
                self.thread.stack.truncate(height);
            }
            Op::PushChunkVariable(kind) => {
                let whole = self.pop_scaled_variable(*kind, script, 1)?;
                self.push(Value::Part(Arc::new(Part { whole, chunk: Chunk::default() })));
            }
            Op::Unknown { opcode, .. } => return fault(format!("the instruction {opcode:#04x} is unknown")),
        }
        Ok(Flow::Next)
    }

    fn get_movie_property(&mut self, name: &str) -> Fallible<Value> {
        match name {
            "paramcount" => Ok(Value::count(self.frame()?.passed)),
            "result" => Ok(self.machine.result.clone()),
            "currentspritenum" if let Some(sprite) = self.current_sprite() => Ok(sprite),
            _ => self.host.get(self.machine, &Owner::Movie, name),
        }
    }

    /// Of the behaviour that is running, if one is.
    fn current_sprite(&self) -> Option<Value> {
        let of = |frame: &Frame| match frame.arguments.first()? {
            Value::Instance(me) => self.machine.inherited(*me, &"spriteNum".into()).cloned(),
            _ => None,
        };
        self.thread.frames.iter().rev().find_map(of)
    }

    pub fn set(&mut self, owner: &Owner, name: &str, value: Value) -> Fallible<()> {
        self.thread.has_acted = true;
        if self.thread.tells.last() == Some(&None) {
            return Ok(());
        }
        self.host.set(self.machine, owner, name, value)
    }

    fn numbered(&mut self, group: u8, is_set: bool, script: &Script) -> Fallible<()> {
        let number = self.pop()?.integer()?;
        let value = is_set.then(|| self.pop()).transpose()?;
        let Some(property) = numbered::property(script.version, group, number) else {
            return fault(format!("property {number} of group {group} is unknown"));
        };
        let owner = match property.owner {
            numbered::Owner::LastChunk(kind) => return self.measure_text(kind, true),
            numbered::Owner::ChunkCount(kind) => return self.measure_text(kind, false),
            numbered::Owner::Movie => Owner::Movie,
            numbered::Owner::CastLibrary => {
                let library = self.pop()?;
                match self.host.call(self.machine, &"castLib".into(), &[library])? {
                    Some(Value::CastLib(number @ 1..)) => Owner::CastLib(number),
                    _ => Owner::Movie,
                }
            }
            numbered::Owner::Menu => Owner::Menu(self.pop()?),
            numbered::Owner::MenuItem => Owner::MenuItem { menu: self.pop()?, item: self.pop()? },
            numbered::Owner::Sound => Owner::Sound(self.pop()?.integer()?),
            numbered::Owner::Sprite => Owner::Sprite(self.pop()?.integer()?),
            numbered::Owner::Cast => Owner::Member(self.pop_member(script)?),
            numbered::Owner::Field => Owner::Field(self.pop_member(script)?),
            numbered::Owner::ChunkOfCast | numbered::Owner::ChunkOfField => {
                Owner::ChunkOfField(self.pop_member(script)?, self.pop_chunk()?)
            }
        };
        let name = property.name.to_ascii_lowercase();
        match value {
            Some(value) => self.set(&owner, &name, value),
            None => self.host.get(self.machine, &owner, &name).map(|value| self.push(value)),
        }
    }

    /// `the last word in` or `the number of words in`.
    fn measure_text(&mut self, kind: ChunkKind, wants_last: bool) -> Fallible<()> {
        let text = self.pop().map(|value| self.machine.values.text(&value))?;
        if wants_last {
            self.push(self.machine.values.chunk(&text, Chunk::of(kind, chunks::LAST, 0)));
        } else {
            self.push(Value::count(self.machine.values.chunk_count(&text, kind)));
        }
        Ok(())
    }
}

#[cold]
fn runaway<T>() -> Fallible<T> {
    fault(format!("a runaway script was stopped after {} instructions", limits::RUNAWAY_INSTRUCTIONS))
}

#[cold]
fn underflow() -> Fault {
    Fault("the bytecode takes more from its stack than it put there".into())
}
