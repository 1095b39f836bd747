use std::fmt;

use crate::Need;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The bytes break their format's rules.
    Damaged,
    /// The bytes may be sound, but we do not read their kind or version.
    Unsupported,
    /// A file or asset that is needed is not there.
    Missing,
    /// One of [`crate::limits`] was passed.
    TooLarge,
    /// Something a person wrote is wrong: a script, an input file, a name.
    Invalid,
    /// The operating system refused a read or a write.
    Io,
}

/// What went wrong and where. Boxed, so that a `Result` stays small on hot paths.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    cause: String,
    file: Option<String>,
    offset: Option<u64>,
    /// Innermost first.
    parts: Vec<String>,
    lacked: Option<Need>,
}

impl Error {
    pub fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            cause: cause.into(),
            file: None,
            offset: None,
            parts: Vec::new(),
            lacked: None,
        }))
    }

    pub fn damaged(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Damaged, cause)
    }

    pub fn unsupported(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, cause)
    }

    pub fn missing(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Missing, cause)
    }

    pub fn too_large(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::TooLarge, cause)
    }

    pub fn invalid(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, cause)
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    pub fn offset(&self) -> Option<u64> {
        self.0.offset
    }

    /// Says what would have prevented it.
    #[doc(hidden)]
    pub fn for_want_of(mut self, need: Need) -> Self {
        self.0.lacked = Some(need);
        self
    }

    #[doc(hidden)]
    pub fn lacked(&self) -> Option<&Need> {
        self.0.lacked.as_ref()
    }

    /// Sets the offset, unless a more exact one is known.
    pub fn at(mut self, offset: u64) -> Self {
        self.0.offset.get_or_insert(offset);
        self
    }

    /// Names the file, unless an inner one is named.
    pub fn in_file(mut self, file: impl Into<String>) -> Self {
        self.0.file.get_or_insert_with(|| file.into());
        self
    }

    /// Names the part of the file, such as a chunk or a record.
    pub fn within(mut self, part: impl Into<String>) -> Self {
        self.0.parts.push(part.into());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for place in self.0.file.iter().chain(self.0.parts.iter().rev()) {
            write!(f, "{place}: ")?;
        }
        let verdict = match self.0.kind {
            ErrorKind::Damaged => Some("damaged"),
            ErrorKind::Unsupported => Some("unsupported"),
            ErrorKind::TooLarge => Some("too large"),
            ErrorKind::Missing | ErrorKind::Invalid | ErrorKind::Io => None,
        };
        match (verdict, self.0.offset) {
            (Some(verdict), Some(offset)) => write!(f, "{verdict} at offset {offset}: ")?,
            (Some(verdict), None) => write!(f, "{verdict}: ")?,
            (None, Some(offset)) => write!(f, "at offset {offset}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.0.cause)
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        let absent = error.kind() == std::io::ErrorKind::NotFound;
        Self::new(if absent { ErrorKind::Missing } else { ErrorKind::Io }, error.to_string())
    }
}

/// Adds places to the error of a `Result` on its way out.
pub trait Context<T> {
    fn in_file(self, file: &str) -> Result<T>;
    fn within<S: Into<String>>(self, part: impl FnOnce() -> S) -> Result<T>;
}

impl<T, E: Into<Error>> Context<T> for Result<T, E> {
    fn in_file(self, file: &str) -> Result<T> {
        self.map_err(|error| error.into().in_file(file))
    }

    fn within<S: Into<String>>(self, part: impl FnOnce() -> S) -> Result<T> {
        self.map_err(|error| error.into().within(part()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn message_runs_from_file_to_cause() {
        let error = Error::damaged("no rows").at(12).within("BITD").within("member 3").in_file("A.DIR");
        assert_eq!(
            error.in_file("outer.zip").to_string(),
            "A.DIR: member 3: BITD: damaged at offset 12: no rows"
        );
    }
}
