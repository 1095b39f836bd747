use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Decoded assets up to a size in bytes; the least recently used go first.
#[derive(Debug)]
pub struct Cache<K, V> {
    entries: BTreeMap<K, Entry<V>>,
    capacity: usize,
    size: usize,
    clock: u64,
}

#[derive(Debug)]
struct Entry<V> {
    value: Arc<V>,
    size: usize,
    last_used: u64,
}

/// Charged for each entry, so that many empty values cannot grow without bound.
const ENTRY_BYTES: usize = 128;

impl<K: Ord, V> Cache<K, V> {
    pub fn new(capacity: usize) -> Self {
        Self { entries: BTreeMap::new(), capacity, size: 0, clock: 0 }
    }

    pub fn get<Q: Ord + ?Sized>(&mut self, key: &Q) -> Option<Arc<V>>
    where
        K: Borrow<Q>,
    {
        let entry = self.entries.get_mut(key)?;
        self.clock += 1;
        entry.last_used = self.clock;
        Some(Arc::clone(&entry.value))
    }

    /// The new value is kept even if it alone is over the capacity.
    pub fn insert(&mut self, key: K, value: V, size: usize) -> Arc<V> {
        let size = size + ENTRY_BYTES;
        if let Some(old) = self.entries.remove(&key) {
            self.size -= old.size;
        }
        if self.size + size > self.capacity {
            // Making room for an eighth more spreads the cost of sorting over many insertions.
            self.shrink_to((self.capacity - self.capacity / 8).saturating_sub(size));
        }
        let value = Arc::new(value);
        self.clock += 1;
        self.size += size;
        self.entries.insert(key, Entry { value: Arc::clone(&value), size, last_used: self.clock });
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

    fn shrink_to(&mut self, size: usize) {
        let mut ages: Vec<_> = self.entries.values().map(|entry| (entry.last_used, entry.size)).collect();
        ages.sort_unstable();
        let mut newest_dropped = 0;
        for (last_used, freed) in ages {
            if self.size <= size {
                break;
            }
            self.size -= freed;
            newest_dropped = last_used;
        }
        self.entries.retain(|_, entry| entry.last_used > newest_dropped);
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
