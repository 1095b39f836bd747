//! What a debugger and a script machine exchange. No machine is ever stopped for it: a tick runs to its end
//! under a [`Probe`], which lists the lines that ran and copies out what stood at one of them.

use std::sync::Arc;

use crate::Picture;

/// A line of one of [`Debuggee::scripts`], from 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    pub script: Arc<str>,
    pub number: u32,
}

/// Something whose value can be followed through time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Watched {
    Global(String),
    /// Of the call at this depth, from 1.
    Local {
        depth: usize,
        name: String,
    },
    /// Of a script object or a table, by the machine's number for that.
    Field {
        object: u32,
        name: String,
    },
    Sprite {
        number: i32,
        property: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    /// As the language prints it.
    pub value: String,
    pub watched: Watched,
}

/// A handler or a function that is under way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub name: String,
    /// `None` for code that has no text, such as a console's line.
    pub line: Option<Line>,
    pub variables: Vec<Variable>,
}

/// A member of a cast, or a sprite on the stage.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Exhibit {
    pub title: String,
    pub picture: Option<Picture>,
    pub properties: Vec<(String, String)>,
    /// The properties whose changes can be found.
    pub variables: Vec<Variable>,
    pub scripts: Vec<String>,
}

/// An engine's scripts, between ticks.
pub trait Debuggee {
    /// The names of those that are open.
    fn scripts(&mut self) -> Vec<String>;

    /// The author's text, or else decompiled text.
    fn source(&mut self, script: &str) -> Option<String>;

    fn read(&mut self, watched: &Watched) -> Option<String>;

    /// A line for each member of the open casts.
    fn members(&mut self) -> Vec<String> {
        Vec::new()
    }

    /// By its place in [`Self::members`]. This may change the state.
    fn member(&mut self, _index: usize) -> Option<Exhibit> {
        None
    }

    /// The frontmost at a pixel of the picture. This may change the state.
    fn sprite_at(&mut self, _pixel: [i32; 2]) -> Option<Exhibit> {
        None
    }
}

/// A machine between two of its steps. Looking changes nothing in it.
pub trait Running {
    /// The innermost first.
    fn calls(&mut self) -> Vec<Call>;
    fn globals(&mut self) -> Vec<Variable>;
    fn read(&mut self, watched: &Watched) -> Option<String>;
}

/// A machine came to a line.
#[derive(Clone, Debug)]
pub struct Pass {
    pub line: Line,
    pub depth: usize,
    /// False where it came back into the middle of the line.
    pub begins: bool,
    /// The message of an error in it.
    pub failure: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Change {
    /// The pass that made it; `None` if the engine did.
    pub by: Option<usize>,
    /// How many passes had begun when it was seen.
    pub seen_at: usize,
    pub from: Option<String>,
    pub to: Option<String>,
}

/// What stood just before a pass.
#[derive(Clone, Debug, Default)]
pub struct Capture {
    pub calls: Vec<Call>,
    pub globals: Vec<Variable>,
}

/// Follows one tick. A machine uses it only if [`crate::Output`] has one.
#[derive(Clone, Debug, Default)]
pub struct Probe {
    pub passes: Vec<Pass>,
    pub changes: Vec<Change>,
    pub capture: Capture,
    capture_at: Option<usize>,
    /// With its last value.
    watched: Option<(Watched, Option<String>)>,
    is_running: bool,
}

impl Probe {
    pub fn capturing(pass: usize) -> Self {
        Self { capture_at: Some(pass), ..Self::default() }
    }

    pub fn watching(watched: Watched, value: Option<String>) -> Self {
        Self { watched: Some((watched, value)), ..Self::default() }
    }

    /// Call before each step of the machine. `begins` says that the step is its line's first.
    pub fn step(&mut self, line: Line, depth: usize, begins: bool, machine: &mut dyn Running) {
        self.sample(|watched| machine.read(watched));
        let goes_on = self.passes.last().is_some_and(|last| last.depth == depth && last.line == line);
        if std::mem::replace(&mut self.is_running, true) && goes_on && !begins {
            return;
        }
        if self.capture_at == Some(self.passes.len()) {
            self.capture = Capture { calls: machine.calls(), globals: machine.globals() };
        }
        self.passes.push(Pass { line, depth, begins, failure: None });
    }

    /// Call when the machine hands control back to its engine, and at the end of the tick.
    pub fn rest(&mut self, read: impl FnOnce(&Watched) -> Option<String>) {
        self.sample(read);
        self.is_running = false;
    }

    pub(crate) fn fail(&mut self, message: &str) {
        self.passes.last_mut().into_iter().for_each(|pass| pass.failure = Some(message.into()));
    }

    fn sample(&mut self, read: impl FnOnce(&Watched) -> Option<String>) {
        let Some((watched, last)) = &mut self.watched else { return };
        let (to, seen_at) = (read(watched), self.passes.len());
        if to != *last {
            let by = seen_at.checked_sub(1).filter(|_| self.is_running);
            self.changes.push(Change { by, seen_at, from: std::mem::replace(last, to.clone()), to });
        }
    }
}
