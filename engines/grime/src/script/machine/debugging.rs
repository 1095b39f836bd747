//! Lua as a debugger sees it. The games' bytecode has no lines, so it is decompiled, and that text is compiled
//! again to learn the line of each instruction.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use greenroom_core::debugging::{Call, Line, Running, Variable, Watched};

use super::{Activity, Machine, Thread};
use crate::format::chunk::{self, Constant, Function};
use crate::format::opcodes::Instruction;
use crate::script::heap::Prototype;
use crate::script::value::Slot;
use crate::script::{Host, LIBRARY_FILE, Lines, Value, compile, decompile, readable};

const MOST_CALLS_SHOWN: usize = 64;
const MOST_FIELDS_SHOWN: usize = 200;

/// By the name of the file.
pub(super) type Listings = RefCell<BTreeMap<String, Option<Rc<Listing>>>>;

type LinedCode = (Vec<Instruction>, Vec<u16>);

#[derive(Debug)]
pub(super) struct Listing {
    name: Arc<str>,
    text: String,
    /// By the line where a function was defined: its code, and the lines of that. Empty for a file of source.
    functions: BTreeMap<u16, Vec<LinedCode>>,
}

fn inner(function: &Function) -> impl Iterator<Item = &Function> {
    function.constants.iter().filter_map(|it| if let Constant::Function(it) = it { Some(it) } else { None })
}

impl Listing {
    fn read(name: &str, bytes: &[u8]) -> Option<Self> {
        let mut listing = Self { name: name.into(), text: String::new(), functions: BTreeMap::new() };
        if !chunk::recognises(bytes) {
            return Some(Self { text: readable(bytes).replace("\r\n", "\n"), ..listing });
        }
        for main in chunk::read(bytes).ok()? {
            let (before, text) = (listing.text.lines().count(), decompile(&main).ok()?);
            let placed = "\n".repeat(before) + &text;
            listing.pair(&main, &compile(placed.as_bytes(), name, Lines::Kept).ok()?);
            listing.text += &(text.trim_end().to_owned() + "\n");
        }
        Some(listing)
    }

    fn pair(&mut self, stored: &Function, ours: &Function) {
        if stored.code.len() == ours.code.len() {
            let lines = ours.code.iter().map(|step| step.line).collect();
            self.functions.entry(stored.line).or_default().push((stored.code.clone(), lines));
        }
        inner(stored).zip(inner(ours)).for_each(|(stored, ours)| self.pair(stored, ours));
    }

    fn line(&self, prototype: &Prototype, at: usize) -> Option<u16> {
        let line = match self.functions.is_empty() {
            true => prototype.code.0.get(at)?.line,
            false => *self
                .functions
                .get(&prototype.line)?
                .iter()
                .find(|(code, _)| *code == prototype.code.0)?
                .1
                .get(at)?,
        };
        Some(line).filter(|&line| line > 0)
    }
}

struct View<'a> {
    lua: &'a Machine,
    thread: &'a Thread,
    host: &'a dyn Host,
}

impl Machine {
    fn listing(&self, file: &str, host: &dyn Host) -> Option<Rc<Listing>> {
        let name = file.rsplit(['/', '\\', '@']).next()?.to_lowercase();
        let read = |name: &String| Listing::read(name, &host.peek(name)?).map(Rc::new);
        self.listings.borrow_mut().entry(name).or_insert_with_key(read).clone()
    }

    pub fn source(&self, file: &str, host: &dyn Host) -> Option<String> {
        Some(self.listing(file, host)?.text.clone())
    }

    /// With whether the instruction is the line's first.
    fn line(&self, function: Value, at: usize, host: &dyn Host) -> Option<(Line, bool)> {
        let (file, _) = self.file_and_line(function).filter(|(file, _)| file != LIBRARY_FILE)?;
        let (listing, prototype) = (self.listing(&file, host)?, self.heap.prototype(function)?);
        let number = listing.line(prototype, at)?;
        let begins = at.checked_sub(1).and_then(|before| listing.line(prototype, before)) != Some(number);
        Some((Line { script: Arc::clone(&listing.name), number: number.into() }, begins))
    }

    fn shown(&self, value: Value) -> String {
        let text = readable(&self.show(value));
        if matches!(value, Value::Text(_)) { format!("{text:?}") } else { text }
    }

    /// All but the locals.
    pub fn watched(&self, watched: &Watched) -> Option<String> {
        match watched {
            Watched::Global(name) => Some(self.shown(self.global(name))),
            Watched::Field { object, name } => {
                Some(self.shown(self.heap.field(Value::Table(Slot(*object)), name)))
            }
            Watched::Local { .. } | Watched::Sprite { .. } => None,
        }
    }

    /// The variable, and then its fields if it is a table.
    fn variables(&self, name: String, value: Value, watched: Watched) -> Vec<Variable> {
        let mut fields = Vec::new();
        if let (Value::Table(slot), Some(table)) = (value, self.heap.table(value)) {
            let named =
                table.pairs().filter(|(key, value)| matches!(key, Value::Text(_)) && !is_function(*value));
            fields.extend(named.take(MOST_FIELDS_SHOWN).map(|(key, value)| {
                let key = readable(&self.show(key));
                let name = format!("{name}.{key}");
                Variable {
                    name,
                    value: self.shown(value),
                    watched: Watched::Field { object: slot.0, name: key },
                }
            }));
        }
        fields.insert(0, Variable { name, value: self.shown(value), watched });
        fields
    }

    pub(super) fn step_probe(&self, thread: &mut Thread, function: Value, next: usize, host: &mut dyn Host) {
        thread
            .frames
            .last_mut()
            .into_iter()
            .for_each(|frame| frame.activity = Activity::Running { function, next });
        let Some((line, begins)) = self.line(function, next, host) else { return };
        let Some(mut probe) = host.output().probe.take() else { return };
        probe.step(line, thread.frames.len(), begins, &mut View { lua: self, thread, host });
        host.output().probe = Some(probe);
    }

    pub(in crate::script) fn rest_probe(&self, thread: &Thread, host: &mut dyn Host) {
        let Some(mut probe) = host.output().probe.take() else { return };
        probe.rest(|watched| View { lua: self, thread, host }.read(watched));
        host.output().probe = Some(probe);
    }
}

fn is_function(value: Value) -> bool {
    matches!(value, Value::Function(_) | Value::Closure(_) | Value::Native(_))
}

impl View<'_> {
    /// Bytecode has no names for them, so they are numbered as the decompiler numbers them.
    fn locals(&self, depth: usize) -> Option<Vec<(String, Value)>> {
        let frame = self.thread.frames.get(depth.checked_sub(1)?)?;
        let Activity::Running { function, .. } = frame.activity else { return None };
        let parameters = usize::from(self.lua.heap.prototype(function)?.parameters);
        let end = self.thread.frames.get(depth).map_or(self.thread.stack.len(), |above| above.base);
        let name = |slot: usize| format!("{}{slot}", if slot <= parameters { "arg" } else { "local" });
        Some((1..).map(name).zip(self.thread.stack.get(frame.base + 1..end)?.iter().copied()).collect())
    }
}

impl Running for View<'_> {
    fn calls(&mut self) -> Vec<Call> {
        let calls = self.thread.frames.iter().enumerate().rev().filter_map(|(index, frame)| {
            let Activity::Running { function, next } = frame.activity else { return None };
            let (depth, is_waiting) = (index + 1, index + 1 < self.thread.frames.len());
            let line = self.lua.line(function, next.saturating_sub(is_waiting.into()), self.host);
            let variables = self.locals(depth)?.into_iter().flat_map(|(name, value)| {
                self.lua.variables(name.clone(), value, Watched::Local { depth, name })
            });
            let name = self.lua.name_of(function).unwrap_or_else(|| "a function".into());
            Some(Call { name, line: line.map(|(line, _)| line), variables: variables.collect() })
        });
        calls.take(MOST_CALLS_SHOWN).collect()
    }

    fn globals(&mut self) -> Vec<Variable> {
        let pairs = self.lua.heap.table(self.lua.globals).into_iter().flat_map(|table| table.pairs());
        let named = pairs
            .filter(|(_, value)| !is_function(*value))
            .map(|(key, it)| (readable(&self.lua.show(key)), it));
        let sorted = BTreeMap::from_iter(named).into_iter();
        sorted
            .flat_map(|(name, value)| self.lua.variables(name.clone(), value, Watched::Global(name)))
            .collect()
    }

    fn read(&mut self, watched: &Watched) -> Option<String> {
        let Watched::Local { depth, name } = watched else { return self.lua.watched(watched) };
        self.locals(*depth)?.into_iter().find(|(own, _)| own == name).map(|(_, value)| self.lua.shown(value))
    }
}
