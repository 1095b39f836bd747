//! Runs bytecode. Calls live on a [`Thread`]'s own stack, so it can stop at any depth and be saved.

mod calls;
mod code;
mod dots;
mod execute;
mod host;
mod objects;
mod relay;
mod thread;
mod variables;

use std::collections::{BTreeMap, BTreeSet};

pub use code::{Callee, Code, Origin};
pub use host::{Host, Owner, Recipient, Touch};
use serde::{Deserialize, Serialize};
pub use thread::{Outcome, Thread};
pub use variables::Variable;

use super::values::{ExternalId, Value, Values};
use crate::format::lingo::Name;
use crate::format::{Platform, Version};

/// What all threads share, and what outlives a movie.
#[derive(Debug, Serialize, Deserialize)]
pub struct Machine {
    pub values: Values,
    pub globals: BTreeMap<Name, Value>,
    /// `the result`
    pub result: Value,
    /// The object of each script that has been used, which holds that script's own properties.
    script_objects: Vec<(Origin, Value)>,
}

impl Machine {
    pub fn new(platform: Platform, version: Version) -> Self {
        Self {
            values: Values::new(platform, version),
            globals: BTreeMap::new(),
            result: Value::Void,
            script_objects: Vec::new(),
        }
    }

    /// Scripts start afresh with each movie; objects that globals hold live on.
    pub fn forget_scripts(&mut self) {
        self.script_objects.clear();
    }

    /// See [`super::values::Heap::sweep`].
    pub fn sweep<'a>(&mut self, roots: impl IntoIterator<Item = &'a Value>) -> BTreeSet<ExternalId> {
        let mut all: Vec<&Value> = self.globals.values().chain([&self.result]).collect();
        all.extend(self.script_objects.iter().map(|(_, object)| object));
        for root in roots {
            all.push(root);
        }
        self.values.heap.sweep(all)
    }
}
