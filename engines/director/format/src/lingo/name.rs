use std::cmp::Ordering;
use std::collections::HashMap;
use std::fmt;
use std::hash::{BuildHasherDefault, Hash, Hasher};
use std::sync::{Arc, LazyLock, Mutex};

use greenroom_core::locked;
use serde::{Deserialize, Serialize};

/// The name of a handler, variable, property or symbol. Keeps its spelling and compares without case.
/// Names are interned, so comparing or hashing one never reads its text.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Name(Arc<Spelling>);

struct Spelling {
    /// Shared by every spelling of the name. It differs from run to run, so nothing may be ordered by it.
    key: u64,
    written: Box<str>,
    folded: Box<str>,
}

/// Every object's lineage is found through this name.
const ANCESTOR: u64 = 0;

#[derive(Default)]
struct Interner {
    spellings: HashMap<Box<str>, Name>,
    keys: HashMap<Box<str>, u64>,
    last_key: u64,
    /// Bytes of text that were added since unused names were last dropped, and that were kept then.
    added: usize,
    kept: usize,
}

static INTERNER: LazyLock<Mutex<Interner>> = LazyLock::new(Mutex::default);

impl Interner {
    const ENTRY_BYTES: usize = 128;

    fn add(&mut self, written: &str) -> Name {
        self.added += written.len() + Self::ENTRY_BYTES;
        if self.added > self.kept.max(1 << 20) {
            self.drop_unused();
        }
        let folded: Box<str> = written.to_ascii_lowercase().into();
        self.last_key += 1;
        let fresh = if &*folded == "ancestor" { ANCESTOR } else { self.last_key };
        let key = *self.keys.entry(folded.clone()).or_insert(fresh);
        let name = Name(Arc::new(Spelling { key, written: written.into(), folded }));
        self.spellings.insert(written.into(), name.clone());
        name
    }

    fn drop_unused(&mut self) {
        self.spellings.retain(|_, name| Arc::strong_count(&name.0) > 1);
        self.keys = self.spellings.values().map(|name| (name.0.folded.clone(), name.0.key)).collect();
        self.kept = self.spellings.keys().map(|written| written.len() + Self::ENTRY_BYTES).sum();
        self.added = 0;
    }
}

pub type NameMap<T> = HashMap<Name, T, BuildHasherDefault<KeyHasher>>;

/// Spreads a name's key, which is all that it is given.
#[derive(Default)]
pub struct KeyHasher(u64);

impl Hasher for KeyHasher {
    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = greenroom_core::stable_hash(bytes);
    }

    #[inline]
    fn write_u64(&mut self, key: u64) {
        self.0 = key.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    }
}

impl Name {
    pub fn new(written: &str) -> Self {
        let mut interner = locked(&INTERNER);
        interner.spellings.get(written).cloned().unwrap_or_else(|| interner.add(written))
    }

    #[inline]
    pub fn is_ancestor(&self) -> bool {
        self.0.key == ANCESTOR
    }

    /// From bytes in a movie's character set. Each byte becomes the character of that number, so that
    /// [`Self::to_bytes`] gives it back on either platform.
    pub fn from_bytes(written: &[u8]) -> Self {
        Self::new(&written.iter().copied().map(char::from).collect::<String>())
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.as_str().chars().map(|character| u8::try_from(character).unwrap_or(b'?')).collect()
    }

    pub fn as_str(&self) -> &str {
        &self.0.written
    }

    /// In lower case, for matching.
    pub fn folded(&self) -> &str {
        &self.0.folded
    }
}

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0.key == other.0.key
    }
}

impl Eq for Name {}

impl Hash for Name {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.key);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_held_name_outlives_the_dropping_of_unused_ones() {
        let held = Name::new("gScore");
        (0..50_000).for_each(|number| drop(Name::new(&format!("passing{number}"))));
        assert!(locked(&INTERNER).spellings.len() < 20_000);
        assert!(Name::new("GSCORE") == held && Name::new("gScore2") != held);
        assert_eq!(Name::new("GSCORE").as_str(), "GSCORE");
    }
}
