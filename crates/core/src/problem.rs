use std::fmt;

use crate::Error;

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
