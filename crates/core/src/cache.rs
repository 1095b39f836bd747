use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::Arc;

use lru::LruCache;

/// Decoded assets up to a size in bytes; the least recently used go first.
#[derive(Debug)]
pub struct Cache<K: Hash + Eq, V> {
    /// Each with its size.
    entries: LruCache<K, (Arc<V>, usize)>,
    capacity: usize,
    size: usize,
}

/// Charged for each entry, so that many empty values cannot grow without bound.
const ENTRY_BYTES: usize = 128;

impl<K: Hash + Eq, V> Cache<K, V> {
    pub fn new(capacity: usize) -> Self {
        Self { entries: LruCache::unbounded(), capacity, size: 0 }
    }

    pub fn get<Q: Hash + Eq + ?Sized>(&mut self, key: &Q) -> Option<Arc<V>>
    where
        K: Borrow<Q>,
    {
        self.entries.get(key).map(|(value, _)| Arc::clone(value))
    }

    /// The new value is kept even if it alone is over the capacity.
    pub fn insert(&mut self, key: K, value: V, size: usize) -> Arc<V> {
        let (value, size) = (Arc::new(value), size + ENTRY_BYTES);
        self.size += size;
        self.size -= self.entries.put(key, (Arc::clone(&value), size)).map_or(0, |(_, replaced)| replaced);
        while self.size > self.capacity && self.entries.len() > 1 {
            self.size -= self.entries.pop_lru().map_or(0, |(_, (_, freed))| freed);
        }
        value
    }

    /// `make` gives the value and its size.
    pub fn get_or_insert_with(&mut self, key: K, make: impl FnOnce() -> (V, usize)) -> Arc<V> {
        self.get(&key).unwrap_or_else(|| {
            let (value, size) = make();
            self.insert(key, value, size)
        })
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.capacity);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_least_recently_used_goes_first() {
        let mut cache = super::Cache::new(30_000);
        cache.insert('a', 1, 10_000);
        cache.insert('b', 2, 10_000);
        cache.get(&'a');
        cache.insert('c', 3, 10_000);
        assert_eq!(['a', 'b', 'c'].map(|key| cache.get(&key).is_some()), [true, false, true]);
    }
}
