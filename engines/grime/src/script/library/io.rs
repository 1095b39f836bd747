//! Reading the game's files, and writing to its save folder.

use std::collections::BTreeMap;

use greenroom_core::{Ending, Result};
use serde::{Deserialize, Serialize};

use super::pattern::{first_item, item_matches};
use super::strings::check_length;
use super::{Function, Library};
use crate::script::machine::Machine;
use crate::script::native::{Host, Outcome, Reply, reply};
use crate::script::value::{Value, readable};

/// What a call gives when it has worked.
const DONE: Value = Value::User(0, 0);
const FILE_TAG: i32 = i32::from_be_bytes(*b"FILE");
/// Their handles are 0, 1 and 2. The first is always at its end, and the others print.
const STANDARD_STREAMS: [&str; 3] = ["_STDIN", "_STDOUT", "_STDERR"];
/// With one more, the oldest is closed.
const MOST_OPEN: usize = 16;
const CLOSED: &str = "cannot access a closed file";

/// Each is also the handle of its standard stream.
#[derive(Clone, Copy)]
enum Way {
    In = 0,
    Out = 1,
}

impl Way {
    fn global(self) -> &'static str {
        ["_INPUT", "_OUTPUT"][self as usize]
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Reading {
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    position: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum File {
    Reading(Reading),
    Writing {
        name: String,
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
        unsaved: bool,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Files {
    /// By handle.
    open: BTreeMap<u32, File>,
    last: u32,
    /// By way, unless its global holds a handle.
    current: [u32; 2],
}

impl Default for Files {
    fn default() -> Self {
        Self { open: BTreeMap::new(), last: STANDARD_STREAMS.len() as u32 - 1, current: [0, 1] }
    }
}

impl Files {
    pub fn flush(&mut self, host: &mut dyn Host) {
        for file in self.open.values_mut() {
            if let File::Writing { name, bytes, unsaved } = file
                && std::mem::take(unsaved)
                && let Err(error) = host.write(name, Some(bytes.clone()))
            {
                host.output().report(error);
            }
        }
    }

    fn add(&mut self, file: File) -> u32 {
        let oldest = self.open.keys().copied().find(|handle| !self.current.contains(handle));
        oldest.filter(|_| self.open.len() >= MOST_OPEN).and_then(|handle| self.open.remove(&handle));
        self.last = self.last.saturating_add(1);
        self.open.insert(self.last, file);
        self.last
    }
}

pub fn install(lua: &mut Machine) {
    let names = STANDARD_STREAMS
        .into_iter()
        .zip(0..)
        .chain([Way::In, Way::Out].map(|way| (way.global(), way as u32)));
    names.for_each(|(name, handle)| lua.set_global(name, Value::User(FILE_TAG, handle)));
}

impl Reading {
    /// Items between `{` and `}` are passed over. Nothing that is taken is ever put back.
    fn read(&mut self, mut pattern: &[u8]) -> Result<Option<Vec<u8>>, &'static str> {
        let (mut text, mut skipping) = (Vec::new(), false);
        while !pattern.is_empty() {
            let item;
            (item, pattern) = first_item(pattern)?;
            if matches!(item, b"{" | b"}") {
                skipping = item == b"{";
                continue;
            }
            let repeat = pattern.first().copied().filter(|kind| b"*?".contains(kind));
            pattern = &pattern[usize::from(repeat.is_some())..];
            let rest = self.bytes.get(self.position..).unwrap_or_default();
            let most = if repeat == Some(b'*') { usize::MAX } else { 1 };
            let count = rest.iter().take(most).take_while(|&&byte| item_matches(item, byte)).count();
            if count == 0 && repeat.is_none() {
                return Ok(Some(text).filter(|text| !text.is_empty()));
            }
            text.extend_from_slice(&rest[..if skipping { 0 } else { count }]);
            self.position += count;
        }
        Ok(Some(text))
    }
}

pub const FUNCTIONS: &[Function] = &[
    ("readfrom", |c| {
        switch(c, Way::In, |host, name| Ok(File::Reading(Reading { bytes: host.read(&name)?, position: 0 })))
    }),
    ("writeto", |c| switch(c, Way::Out, |host, name| create(host, name, Vec::new()))),
    ("appendto", |c| {
        switch(c, Way::Out, |host, name| {
            let old = host.read(&name).unwrap_or_default();
            create(host, name, old)
        })
    }),
    ("remove", |c| {
        let removed = c.host.write(&c.need_string(0)?, None);
        verdict(c, removed.map(|()| DONE))
    }),
    ("read", read),
    ("write", write),
    ("date", date),
    ("clock", |c| reply(c.host.seconds())),
    ("exit", |c| {
        c.host.output().ending = Some(Ending::Quit);
        Ok(Reply::Yield)
    }),
];

fn verdict(c: &mut Library, result: Result<Value>) -> Outcome {
    match result {
        Ok(value) => reply(value),
        Err(error) => reply([Value::Nil, c.text(error.to_string())]),
    }
}

fn handle_of(value: Value) -> Option<u32> {
    if let Value::User(FILE_TAG, handle) = value { Some(handle) } else { None }
}

fn current(c: &Library, way: Way) -> u32 {
    handle_of(c.lua.global(way.global())).unwrap_or(c.lua.files.current[way as usize])
}

fn create(host: &mut dyn Host, name: String, bytes: Vec<u8>) -> Result<File> {
    host.write(&name, Some(bytes.clone())).map(|()| File::Writing { name, bytes, unsaved: false })
}

/// A name opens a file and a handle goes back to one. With neither, the current file is closed.
fn switch(c: &mut Library, way: Way, open: fn(&mut dyn Host, String) -> Result<File>) -> Outcome {
    c.lua.files.flush(c.host);
    let handle = match (handle_of(c.value(0)), c.string(0)) {
        (Some(handle), _) => Ok(handle),
        (None, Some(name)) => open(c.host, name).map(|file| c.lua.files.add(file)),
        (None, None) => {
            let closed = current(c, way);
            c.lua.files.open.remove(&closed);
            Ok(way as u32)
        }
    };
    let chosen = handle.map(|handle| {
        c.lua.files.current[way as usize] = handle;
        c.lua.set_global(way.global(), Value::User(FILE_TAG, handle));
        Value::User(FILE_TAG, handle)
    });
    verdict(c, chosen)
}

fn read(c: &mut Library) -> Outcome {
    let handle = handle_of(c.value(0)).unwrap_or(current(c, Way::In));
    let pattern = c.arguments.iter().find_map(|&value| c.lua.heap.to_bytes(value));
    let file = match c.lua.files.open.get_mut(&handle) {
        Some(File::Reading(file)) => file,
        None if handle == Way::In as u32 => &mut Reading::default(),
        _ => return Err(CLOSED.into()),
    };
    let start = file.position;
    let text = file.read(pattern.as_deref().unwrap_or(b"[^\n]*{\n}"))?;
    let length = file.position - start;
    c.lua.charge(length);
    reply(text.map(|text| c.text(text)))
}

fn write(c: &mut Library) -> Outcome {
    let handle = handle_of(c.value(0)).unwrap_or(current(c, Way::Out));
    for index in usize::from(matches!(c.value(0), Value::User(..)))..c.arguments.len() {
        let text = c.need_bytes(index)?;
        c.lua.charge(text.len());
        match c.lua.files.open.get_mut(&handle) {
            Some(File::Writing { bytes, unsaved, .. }) => {
                check_length(bytes.len() + text.len())?;
                bytes.extend_from_slice(&text);
                *unsaved = true;
            }
            None if (handle as usize) < STANDARD_STREAMS.len() => c.host.output().print(&readable(&text)),
            _ => return Err(CLOSED.into()),
        }
    }
    reply(DONE)
}

/// The virtual clock starts at noon on Wednesday 8 November 2000, and stays on that day.
fn date(c: &mut Library) -> Outcome {
    let seconds = c.host.seconds() as u64 + 12 * 3600;
    let [hour, minute, second] =
        [seconds / 3600 % 24, seconds / 60 % 60, seconds % 60].map(|part| format!("{part:02}"));
    let fields = [
        ("%c", "%x %X"),
        ("%x", "%m/%d/%y"),
        ("%X", "%H:%M:%S"),
        ("%Y", "2000"),
        ("%y", "00"),
        ("%m", "11"),
        ("%d", "08"),
        ("%a", "Wed"),
        ("%A", "Wednesday"),
        ("%b", "Nov"),
        ("%B", "November"),
        ("%H", &hour),
        ("%M", &minute),
        ("%S", &second),
    ];
    let template = c.string(0).unwrap_or_else(|| "%c".into());
    check_length(template.len() * 10)?;
    c.reply_text(fields.into_iter().fold(template, |text, (field, value)| text.replace(field, value)))
}
