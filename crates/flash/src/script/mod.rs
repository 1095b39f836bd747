//! ActionScript 1 and 2.
//!
//! Calls between scripts are frames of the [`Thread`], so a script can be suspended at any depth. What a built-in
//! function calls back, such as a getter or a sort's comparison, runs to its end.

pub mod builtins;
mod calls;
mod convert;
mod execute;
pub mod heap;
pub mod number;
mod operators;
mod properties;
pub mod thread;
mod value;
mod variables;

use std::ops::{Deref, DerefMut};

use greenroom_core::{Output, Problem, SaveFolder};

pub use self::calls::{Call, Invocation};
pub use self::heap::{Kind, Object, ObjectId, Property, flags};
pub use self::value::Value;
use crate::format::{Text, outward};
use crate::library::Library;
use crate::limits;
use crate::world::Player;

#[derive(Debug)]
pub enum Fault {
    Thrown(Value),
    /// A limit was passed. As in Flash, no script of this player runs again.
    Stopped(String),
}

pub type Done<T = Value> = Result<T, Fault>;

/// A player with all that it acts on.
pub struct Machine<'a> {
    player: &'a mut Player,
    pub(crate) library: &'a mut Library,
    pub(crate) output: &'a mut Output,
    pub(crate) save_folder: &'a mut SaveFolder,
    /// Instructions since the host handed over.
    pub(crate) spent: u64,
    /// How many built-in functions and runs of scripts are under way.
    pub(crate) callbacks: usize,
    /// The properties whose getters, setters or watchers are running.
    guarded: Vec<(ObjectId, Text)>,
    /// A call that a built-in function wants made in its place.
    pub(crate) forwarded: Option<Invocation>,
}

impl Deref for Machine<'_> {
    type Target = Player;

    fn deref(&self) -> &Player {
        self.player
    }
}

impl DerefMut for Machine<'_> {
    fn deref_mut(&mut self) -> &mut Player {
        self.player
    }
}

impl<'a> Machine<'a> {
    pub fn new(
        player: &'a mut Player,
        library: &'a mut Library,
        output: &'a mut Output,
        save_folder: &'a mut SaveFolder,
    ) -> Self {
        Self {
            player,
            library,
            output,
            save_folder,
            spent: 0,
            callbacks: 0,
            guarded: Vec::new(),
            forwarded: None,
        }
    }

    /// What has been done so far, in instructions, for the host's own budget.
    pub fn work_done(&self) -> u64 {
        self.spent
    }

    pub(crate) fn count(&mut self, instructions: usize) {
        self.spent += instructions as u64;
        self.thread.spent = self.thread.spent.saturating_add(instructions as u64);
    }

    /// Counts work, and stops a script that has done too much.
    pub(crate) fn work(&mut self, instructions: usize) -> Done<()> {
        self.count(instructions);
        if self.thread.spent > limits::RUNAWAY_INSTRUCTIONS {
            let limit = limits::RUNAWAY_INSTRUCTIONS;
            return Err(Fault::Stopped(format!("a script ran {limit} instructions without ending")));
        }
        if self.heap.is_over_limit() {
            return Err(Fault::Stopped(format!("scripts use over {} bytes", limits::SCRIPT_MEMORY_BYTES)));
        }
        Ok(())
    }

    /// Before work on as many elements as a script says.
    pub(crate) fn elements(&mut self, count: i32) -> Done<i32> {
        if count > limits::ELEMENTS as i32 {
            return Err(Fault::Stopped(format!("{count} elements (the limit is {})", limits::ELEMENTS)));
        }
        self.work(4 * count.max(0) as usize).map(|()| count)
    }

    /// Before a string of this length is made.
    pub(crate) fn text_work(&mut self, bytes: usize) -> Done<()> {
        if bytes > limits::SCRIPT_VALUE_LENGTH {
            return Err(Fault::Stopped(format!("a string of over {} bytes", limits::SCRIPT_VALUE_LENGTH)));
        }
        self.heap.note_bytes(bytes);
        self.work(bytes / 256)
    }

    pub(crate) fn trace(&mut self, line: &str) {
        self.count(line.len() / 8);
        self.output.print_line(&outward(line).replace('\r', "\n"));
    }

    pub(crate) fn unimplemented(&mut self, kind: &'static str, name: &str) {
        self.output.report(Problem::unimplemented(kind, name));
    }

    /// Deals with a fault that no script has caught.
    pub(crate) fn settle<T>(&mut self, result: Done<T>) -> Option<T> {
        let message = match result {
            Ok(value) => return Some(value),
            Err(Fault::Thrown(value)) => {
                let text = self.text(&value).unwrap_or_else(|_| "[type Object]".into());
                // Flash's debugging player puts this among the traces.
                self.trace(&format!("Warning: Uncaught exception, {text}"));
                format!("uncaught exception: {}", outward(&text))
            }
            Err(Fault::Stopped(cause)) => {
                self.thread.is_halted = true;
                format!("{cause}; the movie's scripts are disabled")
            }
        };
        let place = self.first_source().to_owned();
        self.output.report(Problem::script(place, message));
        None
    }
}
