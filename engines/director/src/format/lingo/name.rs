use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The name of a handler, variable, property or symbol. Keeps its spelling and compares without case.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Name(Arc<Spellings>);

struct Spellings {
    written: Box<str>,
    folded: Box<str>,
    /// Of `folded`, so that unequal names are told apart at once.
    hash: u64,
}

impl Name {
    pub fn new(written: &str) -> Self {
        let folded: Box<str> = written.to_ascii_lowercase().into();
        let hash = greenroom_core::stable_hash(folded.as_bytes());
        Self(Arc::new(Spellings { written: written.into(), folded, hash }))
    }

    /// From bytes in a movie's character set. Each byte becomes the character of that number, so that
    /// [`Self::to_bytes`] gives it back on either platform.
    pub fn from_bytes(written: &[u8]) -> Self {
        Self::new(&written.iter().copied().map(char::from).collect::<String>())
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        self.as_str().chars().map(|character| u8::try_from(character).unwrap_or(b'?')).collect()
    }

    pub fn as_str(&self) -> &str {
        &self.0.written
    }

    /// In lower case, for matching.
    pub(crate) fn folded(&self) -> &str {
        &self.0.folded
    }
}

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0.hash == other.0.hash && self.0.folded == other.0.folded
    }
}

impl Eq for Name {}

impl std::hash::Hash for Name {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.folded.cmp(&other.0.folded)
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<&str> for Name {
    fn from(written: &str) -> Self {
        Self::new(written)
    }
}

impl From<String> for Name {
    fn from(written: String) -> Self {
        Self::new(&written)
    }
}

impl From<Name> for String {
    fn from(name: Name) -> Self {
        name.as_str().into()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{self}")
    }
}
