//! Reading the game's files, and writing to its save folder. One file at a time is open each way.

use greenroom_core::{Ending, Result};
use serde::{Deserialize, Serialize};

use super::pattern::{first_item, item_matches};
use super::strings::check_length;
use super::{Function, Library};
use crate::script::native::{Host, Outcome, Reply, reply};
use crate::script::value::{Value, readable};

/// What a call gives when it has worked.
const DONE: Value = Value::User(0, 0);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Files {
    #[serde(with = "serde_bytes")]
    input: Vec<u8>,
    position: usize,
    /// `None` is standard output.
    output_name: Option<String>,
    #[serde(with = "serde_bytes")]
    output: Vec<u8>,
    unsaved: bool,
}

impl Files {
    pub fn flush(&mut self, host: &mut dyn Host) {
        if let Some(name) = self.output_name.as_ref().filter(|_| std::mem::take(&mut self.unsaved))
            && let Err(error) = host.write(name, Some(self.output.clone()))
        {
            host.output().report(error);
        }
    }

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
            let rest = self.input.get(self.position..).unwrap_or_default();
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
        c.lua.files.flush(c.host);
        let contents = c.string(0).map_or(Ok(Vec::new()), |name| c.host.read(&name));
        let opened = contents.map(|contents| (c.lua.files.input, c.lua.files.position) = (contents, 0));
        verdict(c, opened)
    }),
    ("writeto", |c| open_output(c, false)),
    ("appendto", |c| open_output(c, true)),
    ("remove", |c| {
        let removed = c.host.write(&c.need_string(0)?, None);
        verdict(c, removed)
    }),
    ("read", |c| {
        let pattern = c.arguments.iter().find_map(|&value| c.lua.heap.to_bytes(value));
        let start = c.lua.files.position;
        let text = c.lua.files.read(pattern.as_deref().unwrap_or(b"[^\n]*{\n}"))?;
        c.lua.charge(c.lua.files.position - start);
        reply(text.map(|text| c.text(text)))
    }),
    ("write", |c| {
        for index in usize::from(matches!(c.value(0), Value::User(..)))..c.arguments.len() {
            let text = c.need_bytes(index)?;
            c.lua.charge(text.len());
            let files = &mut c.lua.files;
            if files.output_name.is_some() {
                check_length(files.output.len() + text.len())?;
                files.output.extend_from_slice(&text);
                files.unsaved = true;
            } else {
                c.host.output().print(&readable(&text));
            }
        }
        reply(DONE)
    }),
    ("date", date),
    ("clock", |c| reply(c.host.seconds())),
    ("exit", |c| {
        c.host.output().ending = Some(Ending::Quit);
        Ok(Reply::Yield)
    }),
];

fn verdict(c: &mut Library, result: Result<()>) -> Outcome {
    match result {
        Ok(()) => reply(DONE),
        Err(error) => reply([Value::Nil, c.text(error.to_string())]),
    }
}

fn open_output(c: &mut Library, appends: bool) -> Outcome {
    c.lua.files.flush(c.host);
    let name = c.string(0);
    let old = name.as_ref().filter(|_| appends).and_then(|name| c.host.read(name).ok()).unwrap_or_default();
    let made = name.as_ref().map_or(Ok(()), |name| c.host.write(name, Some(old.clone())));
    if made.is_ok() {
        (c.lua.files.output_name, c.lua.files.output) = (name, old);
    }
    verdict(c, made)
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
