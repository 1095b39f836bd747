//! What scripts can set about the player as a whole. It outlives a change of movie.

use std::collections::BTreeMap;

use greenroom_gfx::Rect;
use serde::{Deserialize, Serialize};

use super::channels::Cursor;
use super::clock::Instant;
use super::events::EventKind;
use crate::draw::Depth;
use crate::format::{Config, Platform};
use crate::script::values::{Text, Value};

#[derive(Debug, Serialize, Deserialize)]
pub struct Settings {
    pub platform: Platform,
    /// On the screen.
    pub stage: Rect,
    pub depth: Depth,
    pub stage_colour: u8,
    pub cursor: Cursor,
    pub timer_start: Instant,
    pub timeout_start: Instant,
    pub primary_handlers: BTreeMap<EventKind, Text>,
    /// The properties of [`PLAIN`] that scripts have set.
    plain: BTreeMap<String, Value>,
}

/// Properties that only hold a value, with what they hold at first.
#[rustfmt::skip]
const PLAIN: &[(&str, i32)] = &[
    ("actorlist", 0), ("beepon", 0), ("buttonstyle", 0), ("centerstage", 1), ("checkboxaccess", 0),
    ("checkboxtype", 0), ("exitlock", 0), ("fixstagesize", 0), ("fullcolorpermit", 1), ("imagedirect", 1),
    ("perframehook", 0), ("preloadeventabort", 0), ("preloadram", 0), ("randomseed", 0), ("romanlingo", 1),
    ("searchcurrentfolder", 1), ("searchpath", 0), ("searchpaths", 0), ("soundenabled", 1), ("soundlevel", 7),
    ("switchcolordepth", 0), ("timeoutkeydown", 1), ("timeoutlength", 10_800), ("timeoutmouse", 1),
    ("timeoutplay", 0), ("trace", 0), ("traceload", 0), ("tracelogfile", 0), ("updatemovieenabled", 0),
    ("windowlist", 0),
];

impl Settings {
    pub fn new(config: &Config, depth: Depth) -> Self {
        Self {
            platform: config.platform,
            stage: config.stage,
            depth,
            stage_colour: config.stage_colour,
            cursor: Cursor::default(),
            timer_start: Instant::default(),
            timeout_start: Instant::default(),
            primary_handlers: BTreeMap::new(),
            plain: BTreeMap::new(),
        }
    }

    pub fn plain(&self, name: &str) -> Option<Value> {
        let initial = || PLAIN.iter().find(|(other, _)| *other == name).map(|&(_, value)| value.into());
        self.plain.get(name).cloned().or_else(initial)
    }

    pub fn number(&self, name: &str) -> i32 {
        self.plain(name).and_then(|value| value.integer().ok()).unwrap_or(0)
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.number(name) != 0
    }

    /// Returns whether there is such a property.
    pub fn set_plain(&mut self, name: &str, value: Value) -> bool {
        let exists = self.plain(name).is_some();
        if exists {
            self.plain.insert(name.into(), value);
        }
        exists
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.plain.values()
    }
}
