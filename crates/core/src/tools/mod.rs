//! What `info`, `extract` and `check` exchange with an engine.

mod job;
pub mod threads;

pub use job::Job;

use crate::{Error, Result};

/// The answer of `info`, in words and as JSON.
#[derive(Clone, Debug, Default)]
pub struct Info {
    pub text: String,
    pub json: serde_json::Map<String, serde_json::Value>,
}

/// What `check` or `extract` met.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Findings {
    /// How many files and assets were decoded.
    pub decoded: usize,
    /// Damaged, unsupported, or unlike the published figures. Any of these fails a check.
    pub errors: Vec<Error>,
    /// Worth knowing, such as an absent linked file.
    pub warnings: Vec<String>,
    /// Figures that were measured and found right.
    pub notes: Vec<String>,
}

impl From<Error> for Findings {
    fn from(error: Error) -> Self {
        Self { errors: vec![error], ..Self::default() }
    }
}

impl Findings {
    /// Counts one decoded thing, or keeps its error.
    pub fn note<T>(&mut self, result: Result<T>) -> Option<T> {
        self.decoded += usize::from(result.is_ok());
        result.map_err(|error| self.errors.push(error)).ok()
    }

    pub fn merge(&mut self, other: Self) {
        self.decoded += other.decoded;
        self.errors.extend(other.errors);
        self.warnings.extend(other.warnings);
        self.notes.extend(other.notes);
    }
}

/// Takes what `extract` makes. Paths use `/` and may hold names from the game: the sink makes them safe.
pub trait Sink: Sync {
    fn write(&self, path: &str, contents: &[u8]) -> Result<()>;
}

/// Hears how long work is going. `()` ignores it.
pub trait Progress: Sync {
    fn add_work(&self, steps: usize);
    fn step_done(&self, name: &str);
}

impl Progress for () {
    fn add_work(&self, _: usize) {}
    fn step_done(&self, _: &str) {}
}
