use std::fmt;

use crate::{Error, Need};

/// Something that went wrong while play went on. The player reports each distinct one once.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Problem {
    /// A script failed. `place` names the script, the handler and, if known, the line.
    Script { place: String, message: String },
    /// The game asked for a feature that is not built.
    Unimplemented { kind: &'static str, name: String },
    /// An asset is absent or damaged.
    Asset(String),
}

impl Problem {
    pub fn script(place: impl Into<String>, message: impl Into<String>) -> Self {
        Self::Script { place: place.into(), message: message.into() }
    }

    /// `kind` is the engine's own word for such things: "command", "XObject", "codec".
    pub fn unimplemented(kind: &'static str, name: impl Into<String>) -> Self {
        Self::Unimplemented { kind, name: name.into() }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self::Asset(error.to_string())
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Script { place, message } => write!(f, "{place}: {message}"),
            Self::Unimplemented { kind, name } => write!(f, "{kind} {name}"),
            Self::Asset(message) => f.write_str(message),
        }
    }
}

/// A problem, or an error that play survives.
pub trait Reportable: Into<Problem> {
    fn need(&self) -> Option<Need>;
}

impl Reportable for Problem {
    fn need(&self) -> Option<Need> {
        let Self::Unimplemented { kind, name } = self else { return None };
        Some(Need::Feature { kind, name: name.clone() })
    }
}

impl Reportable for Error {
    fn need(&self) -> Option<Need> {
        self.lacked().cloned()
    }
}

/// A problem as it first happened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Incident {
    pub problem: Problem,
    /// The player sets it.
    pub tick: Option<u64>,
    /// The text of the line that failed.
    pub line: Option<String>,
    /// The places of the calls that led there, the nearest first.
    pub callers: Vec<String>,
}

impl Incident {
    pub fn new(problem: Problem) -> Self {
        Self { problem, tick: None, line: None, callers: Vec::new() }
    }
}

impl fmt::Display for Incident {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.problem)?;
        // An `eval` is known by its tick.
        let is_new = |text: &String| !self.problem.to_string().contains(&format!("{text}:"));
        let tick = self.tick.iter().map(|tick| format!("at tick {tick}")).filter(is_new);
        let line = self.line.iter().map(|line| format!("in `{line}`"));
        let callers = self.callers.iter().map(|caller| format!("called from {caller}"));
        let details: Vec<_> = tick.chain(line).chain(callers).collect();
        if details.is_empty() { Ok(()) } else { write!(f, " ({})", details.join("; ")) }
    }
}
