//! What scripts can set about the player as a whole. It outlives a change of movie.

use std::collections::BTreeMap;

use greenroom_gfx::Rect;
use serde::{Deserialize, Serialize};

use super::channels::Cursor;
use super::clock::Instant;
use super::events::EventKind;
use crate::draw::Depth;
use crate::format::{Colour, Config, Platform};
use crate::script::values::{Text, Value};

#[derive(Debug, Serialize, Deserialize)]
pub struct Settings {
    pub platform: Platform,
    /// On the screen.
    pub stage: Rect,
    pub depth: Depth,
    pub stage_colour: Colour,
    /// Whether the game began with a Shockwave movie, and so believes that it is in a web page.
    pub is_plug_in: bool,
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
    ("beepon", 0), ("buttonstyle", 0), ("centerstage", 1), ("checkboxaccess", 0),
    ("checkboxtype", 0), ("exitlock", 0), ("fixstagesize", 0), ("fullcolorpermit", 1), ("imagedirect", 1),
    ("perframehook", 0), ("preloadeventabort", 0), ("preloadram", 0), ("randomseed", 0), ("romanlingo", 1),
    ("searchcurrentfolder", 1), ("searchpath", 0), ("searchpaths", 0), ("soundenabled", 1), ("soundlevel", 7),
    ("switchcolordepth", 0), ("timeoutkeydown", 1), ("timeoutlength", 10_800), ("timeoutmouse", 1),
    ("timeoutplay", 0), ("trace", 0), ("traceload", 0), ("tracelogfile", 0), ("updatemovieenabled", 0),
    ("alerthook", 0), ("activecastlib", 1), ("cpuhogticks", 20), ("digitalvideotimescale", 60), ("editshortcutsenabled", 1),
    ("emulatemultibuttonmouse", 0), ("idlehandlerperiod", 1), ("idleloadmode", 0), ("idleloadperiod", 0), ("idleloadtag", 0),
    ("idlereadchunksize", 32_768), ("inlineimeenabled", 0), ("netthrottleticks", 15), ("palettemapping", 0), ("safeplayer", 0),
    ("soundkeepdevice", 1), ("soundmixmedia", 1), ("updatelock", 0), ("usefastquads", 0), ("allowcustomcaching", 1),
    ("allowgraphicmenu", 1), ("allowsavelocal", 1), ("allowtransportcontrol", 1), ("allowvolumecontrol", 1), ("allowzooming", 1),
    ("enableflashlingo", 1), ("movieimagequality", 80), ("debugplaybackenabled", 0),
];

impl Settings {
    pub fn new(config: &Config, depth: Depth, is_plug_in: bool) -> Self {
        Self {
            platform: config.platform,
            stage: config.stage,
            depth,
            is_plug_in,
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
