//! Runs bytecode. Calls live on a [`Thread`]'s own stack, so it can stop at any depth and be saved.
//!
//! `execute` defines what each of Director's instructions does. `link` finds runs of them that `sprint`
//! can do in one step when the values are of the usual types, and `sprint` hands back whatever it cannot.
//! A thread's place is always the number of one of Director's own instructions.

mod broadcast;
mod calls;
mod code;
mod control;
mod dots;
mod execute;
mod factories;
mod fuse;
mod globals;
mod host;
mod link;
mod objects;
mod saved;
mod sprint;
mod thread;
mod variables;

use std::collections::BTreeSet;

pub use code::{Callee, Code, Loader, MovieScripts, Origin};
pub(crate) use control::Control;
pub use globals::Globals;
pub use host::{Host, Owner, Recipient, Touch};
use serde::{Deserialize, Serialize};
pub use thread::{Activation, Outcome, Thread};
pub use variables::Variable;

use crate::format::lingo::Name;
use crate::format::{Dialect, Platform};
use crate::terms::Context;
use crate::values::{ExternalId, Value, Values};

/// What all threads share, and what outlives a movie.
#[derive(Debug, Serialize, Deserialize)]
pub struct Machine {
    pub values: Values,
    pub globals: Globals,
    /// `the result`
    pub result: Value,
    /// The object of each script that has been used, which holds that script's own properties.
    script_objects: Vec<(Origin, Value)>,
    /// Whether a script has read the clock or the input since a loop last turned. It lasts at most a tick.
    #[serde(skip)]
    pub has_polled: bool,
}

impl Machine {
    pub fn new(platform: Platform, dialect: Dialect) -> Self {
        Self {
            values: Values::new(platform, dialect),
            globals: Globals::default(),
            result: Value::Void,
            script_objects: Vec::new(),
            has_polled: false,
        }
    }

    /// Finds each object's script again after a load.
    pub fn relink(&self, loader: &mut Loader) -> greenroom_core::Result<()> {
        self.values.heap.instances().try_for_each(|instance| loader.load(&instance.code))
    }

    /// Scripts start afresh with each movie; objects that globals hold live on.
    pub fn forget_scripts(&mut self) {
        self.script_objects.clear();
    }

    /// See [`super::values::Heap::sweep`].
    pub fn sweep(&mut self, roots: &[Value]) -> BTreeSet<ExternalId> {
        let own = self.globals.iter().map(|(_, value)| value).chain([&self.result]);
        self.values.heap.sweep(own.chain(self.script_objects.iter().map(|(_, object)| object)).chain(roots))
    }
}

impl Context for Machine {
    #[inline]
    fn machine(&mut self) -> &mut Machine {
        self
    }

    fn report_missing(&mut self, _: &'static str, _: &Name) {}
}
