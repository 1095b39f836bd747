//! The machine. Calls are frames in a [`Thread`], never on Rust's stack, so a task can stop at any depth.

mod debugging;
mod execute;

use greenroom_core::{Context, Problem, Random, Result, limits};
use serde::{Deserialize, Serialize};

use super::compile::{Lines, compile_with};
use super::heap::Heap;
use super::library::{self, Files};
use super::native::{Host, Reply};
use super::tags::{Event, Tags, tag_of};
use super::tasks::Tasks;
use super::value::{Value, readable};
use crate::format::chunk;
use crate::format::opcodes::ALL_RESULTS;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Machine {
    pub heap: Heap,
    globals: Value,
    pub(super) tags: Tags,
    pub tasks: Tasks,
    /// What `seterrormethod` gave; `None` reports errors to the host.
    pub(super) error_method: Option<Value>,
    pub(super) random: Random,
    pub(super) files: Files,
    /// A call of nil is reported and gives nothing, so that a function that we lack does not stop a game.
    pub skips_calls_of_nil: bool,
    /// Instructions left before the running thread is suspended.
    #[serde(skip)]
    pub(super) budget: i64,
    #[serde(skip)]
    listings: debugging::Listings,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Thread {
    stack: Vec<Value>,
    frames: Vec<Frame>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Frame {
    /// Where the function lies in the stack, with its locals after it, and where its results go.
    base: usize,
    wanted: u32,
    activity: Activity,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Activity {
    /// The function is yet to be called.
    Starting,
    Running {
        function: Value,
        next: usize,
    },
    /// Waits for the results of the call above.
    Guarding(Guard),
    /// Waits for a tag method to find a method, which then goes below its receiver.
    FindingMethod,
    /// Waits for an error method, and then gives nil.
    Failed,
}

/// What happens around a call that a built-in function makes.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Guard {
    /// An error stops here and gives nil.
    pub catches: bool,
    /// Takes the place of the error method.
    pub error_method: Option<Value>,
    /// The results come back as a table.
    pub packs: bool,
    /// With no results, something that is not nil comes back.
    pub confirms: bool,
}

pub enum Stop {
    Returned,
    Yielded,
    /// The budget is spent.
    Suspended,
    Failed {
        place: String,
        message: String,
    },
}

impl Thread {
    /// A function and then its arguments.
    pub fn calling(call: Vec<Value>) -> Self {
        Self {
            stack: call,
            frames: vec![Frame { base: 0, wanted: ALL_RESULTS, activity: Activity::Starting }],
        }
    }

    /// Once it has returned.
    pub fn results(&self) -> &[Value] {
        &self.stack
    }

    fn roots(&self) -> impl Iterator<Item = Value> {
        let held = self.frames.iter().filter_map(|frame| match frame.activity {
            Activity::Running { function, .. } => Some(function),
            Activity::Guarding(guard) => guard.error_method,
            _ => None,
        });
        self.stack.iter().copied().chain(held)
    }

    /// Moves the values from `first` on down to `base`, cut or padded to `wanted`.
    fn deliver(&mut self, first: usize, base: usize, wanted: u32) {
        let first = first.min(self.stack.len());
        self.stack.drain(base.min(first)..first);
        if wanted != ALL_RESULTS {
            self.stack.resize(base + wanted as usize, Value::Nil);
        }
    }
}

impl Machine {
    /// With the standard library.
    pub fn new(seed: u64, host: &mut dyn Host) -> Result<Self> {
        let mut machine = Self { random: Random::new(seed), ..Self::default() };
        machine.globals = machine.heap.new_table([]);
        library::install(&mut machine, host)?;
        Ok(machine)
    }

    pub fn globals(&self) -> Value {
        self.globals
    }

    pub fn global(&self, name: &str) -> Value {
        self.heap.field(self.globals, name)
    }

    pub fn set_global(&mut self, name: &str, value: impl Into<Value>) {
        self.heap.set_field(self.globals, name, value);
    }

    pub fn native(&mut self, name: &str) -> Value {
        Value::Native(self.heap.intern(name.as_bytes()))
    }

    pub fn register(&mut self, name: &str) {
        let native = self.native(name);
        self.set_global(name, native);
    }

    /// What `..` does with operands that are not strings.
    pub fn set_concat_fallback(&mut self, method: Value) {
        self.tags.set_fallback(Event::Concat, method);
    }

    /// Source or bytecode, as a function and its arguments.
    pub fn load(&mut self, bytes: &[u8], file: &str) -> Result<Vec<Value>> {
        if !chunk::recognises(bytes) {
            let main = compile_with(bytes, file, Lines::Kept, &|name| !self.global(name).is_nil())?;
            return Ok(vec![self.heap.load(&main)]);
        }
        let mut chunks: Vec<_> =
            chunk::read(bytes).in_file(file)?.iter().map(|main| self.heap.load(main)).collect();
        if chunks.len() > 1 {
            chunks.insert(0, self.global(library::IN_TURN));
        }
        Ok(chunks)
    }

    /// What `tostring` gives.
    pub fn show(&self, value: Value) -> Vec<u8> {
        let number = match value {
            Value::Nil => return b"nil".into(),
            Value::Number(_) | Value::Text(_) => {
                return self.heap.to_bytes(value).unwrap_or_default().to_vec();
            }
            Value::Table(slot) | Value::Function(slot) => slot.0,
            Value::Closure(slot) => slot.0 | 1 << 28,
            Value::Native(slot) => slot.0 | 2 << 28,
            Value::User(_, id) => id,
            Value::Task(id) => id.0,
        };
        format!("{}: {number:08x}", value.type_name()).into()
    }

    pub fn file_and_line(&self, function: Value) -> Option<(String, u16)> {
        let prototype = self.heap.prototype(function)?;
        Some((readable(&self.show(prototype.file)), prototype.line))
    }

    /// The first global that holds it.
    pub fn name_of(&self, value: Value) -> Option<String> {
        let found = self.heap.table(self.globals)?.pairs().find(|pair| pair.1 == value)?;
        Some(readable(&self.show(found.0)))
    }

    #[inline]
    pub(super) fn method(&self, value: Value, event: Event) -> Option<Value> {
        self.tags.method(tag_of(value, &self.heap), event)
    }

    /// Counts a built-in function's work as instructions.
    pub fn charge(&mut self, steps: usize) {
        self.budget -= steps as i64;
    }

    fn collect_garbage(&mut self, running: &Thread) -> Result<(), String> {
        let mut roots = vec![self.globals, self.error_method.unwrap_or_default()];
        roots.extend(running.roots().chain(self.tags.methods().iter().copied()));
        roots.extend(self.tasks.iter().flat_map(|task| task.thread.roots().chain([task.function])));
        self.heap.collect(roots);
        self.charge(self.heap.live_bytes / 1024);
        if self.heap.live_bytes > limits::SCRIPT_MEMORY_BYTES {
            Err("not enough memory".into())
        } else {
            Ok(())
        }
    }

    /// Calls the function at `base` with the values above it. Returns whether the thread must yield.
    fn call(
        &mut self,
        thread: &mut Thread,
        base: usize,
        mut wanted: u32,
        host: &mut dyn Host,
    ) -> Result<bool, String> {
        // Tag methods and built-in functions may hand the call on.
        for _ in 0..limits::NESTING {
            if thread.frames.len() >= limits::SCRIPT_DEPTH || thread.stack.len() > limits::SCRIPT_STACK_VALUES
            {
                break;
            }
            let function = thread.stack.get(base).copied().unwrap_or_default();
            if let Some(prototype) = self.heap.prototype(function) {
                let (end, variadic) = (base + 1 + usize::from(prototype.parameters), prototype.variadic);
                let extra = variadic.then(|| self.heap.pack(thread.stack.get(end..).unwrap_or_default()));
                thread.stack.resize(end, Value::Nil);
                thread.stack.extend(extra);
                thread.frames.push(Frame { base, wanted, activity: Activity::Running { function, next: 0 } });
                return Ok(false);
            }
            let Value::Native(name) = function else {
                let method =
                    self.method(function, Event::Function).ok_or("call expression not a function")?;
                thread.stack.insert(base.min(thread.stack.len()), method);
                continue;
            };
            let name = self.heap.bytes(name);
            let reply = library::call(self, host, &name, &thread.stack[base + 1..])?;
            thread.stack.truncate(base);
            let yields = matches!(reply, Reply::Yield);
            match reply {
                Reply::Call(call, guard) => {
                    if let Some(guard) = guard {
                        thread.frames.push(Frame { base, wanted, activity: Activity::Guarding(guard) });
                        wanted = ALL_RESULTS;
                    }
                    thread.stack.extend(call);
                    continue;
                }
                Reply::Calls(calls) => {
                    thread.frames.push(Frame {
                        base,
                        wanted,
                        activity: Activity::Guarding(Guard::default()),
                    });
                    for call in calls.into_iter().rev() {
                        let guard = Activity::Guarding(Guard { catches: true, ..Guard::default() });
                        let base = thread.stack.len();
                        thread.frames.extend([guard, Activity::Starting].map(|activity| Frame {
                            base,
                            wanted: 0,
                            activity,
                        }));
                        thread.stack.extend(call);
                    }
                    return Ok(false);
                }
                Reply::Values(values) => thread.stack.extend(values),
                Reply::Yield => {}
            }
            thread.deliver(base, base, wanted);
            return Ok(yields);
        }
        Err("stack overflow".into())
    }

    /// Runs until the thread ends or gives way, or the budget is spent.
    pub(super) fn resume(&mut self, thread: &mut Thread, host: &mut dyn Host) -> Stop {
        while let Some(&Frame { base, wanted, activity }) = thread.frames.last() {
            if self.budget <= 0 {
                return Stop::Suspended;
            }
            self.budget -= 1;
            // Only a damaged save has such a frame, and the stack would be grown to fit it.
            if base.max(wanted as usize) > 2 * limits::SCRIPT_STACK_VALUES {
                return Stop::Failed { place: self.place(thread), message: "stack overflow".into() };
            }
            if !matches!(activity, Activity::Running { .. }) {
                thread.frames.pop();
            }
            let yields = match activity {
                Activity::Running { .. } if self.heap.wants_collection() => {
                    self.collect_garbage(thread).map(|()| false)
                }
                Activity::Running { function, next } => self.execute(thread, function, next, base, host),
                Activity::Starting => self.call(thread, base, wanted, host),
                Activity::Guarding(guard) => {
                    if guard.packs {
                        let results = thread.stack.split_off(base.min(thread.stack.len()));
                        thread.stack.push(self.heap.pack(&results));
                    } else if guard.confirms && thread.stack.len() == base {
                        thread.stack.push(Value::User(0, 0));
                    }
                    thread.deliver(base, base, wanted);
                    Ok(false)
                }
                Activity::FindingMethod => {
                    thread.stack.last_chunk_mut::<2>().into_iter().for_each(|pair| pair.reverse());
                    Ok(false)
                }
                Activity::Failed => {
                    thread.stack.truncate(base);
                    thread.stack.push(Value::Nil);
                    thread.deliver(base, base, wanted);
                    Ok(false)
                }
            };
            match yields.or_else(|message| self.recover(thread, message, host).map(|()| false)) {
                Ok(false) => {}
                Ok(true) => return Stop::Yielded,
                Err(stop) => return stop,
            }
        }
        Stop::Returned
    }

    /// The file and line that a thread has reached, outside the library.
    pub(super) fn place(&self, thread: &Thread) -> String {
        let place = |frame: &Frame| {
            let Activity::Running { function, next } = frame.activity else { return None };
            let (file, defined) = self.file_and_line(function).filter(|found| found.0 != library::FILE)?;
            Some(match self.heap.prototype(function)?.code.0.get(next.saturating_sub(1))?.line {
                0 if defined == 0 => format!("{file}, in its main chunk"),
                0 => format!("{file}:{defined}, or later in that function"),
                line => format!("{file}:{line}"),
            })
        };
        thread.frames.iter().rev().find_map(place).unwrap_or_else(|| "Lua".into())
    }

    /// Unwinds to the nearest call that catches errors. With none, the thread has failed.
    fn recover(&mut self, thread: &mut Thread, message: String, host: &mut dyn Host) -> Result<(), Stop> {
        self.charge(200 + message.len() / 4);
        let place = self.place(thread);
        while let Some(frame) = thread.frames.pop() {
            let method = match frame.activity {
                Activity::Guarding(guard) if guard.catches => guard.error_method.or(self.error_method),
                Activity::Failed => None,
                _ => continue,
            };
            thread.frames.push(Frame { activity: Activity::Failed, ..frame });
            thread.stack.truncate(frame.base);
            match method {
                None => host.output().report(Problem::script(place, message)),
                Some(Value::Nil) => {}
                Some(method) => {
                    thread.frames.push(Frame {
                        base: thread.stack.len(),
                        wanted: 0,
                        activity: Activity::Starting,
                    });
                    thread.stack.extend([method, self.heap.text(message)]);
                }
            }
            return Ok(());
        }
        Err(Stop::Failed { place, message })
    }
}
