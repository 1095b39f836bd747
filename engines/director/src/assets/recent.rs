use std::sync::Arc;

/// The last few things that were worked out, by keys that can be compared but not ordered.
#[derive(Debug)]
pub struct Recent<K, V> {
    /// Each with its size. The latest used comes last.
    entries: Vec<(K, Arc<V>, usize)>,
    capacity: usize,
}

const MOST_ENTRIES: usize = 256;

impl<K: PartialEq, V> Recent<K, V> {
    pub fn new(capacity: usize) -> Self {
        Self { entries: Vec::new(), capacity }
    }

    pub fn find(&mut self, key: &K) -> Option<Arc<V>> {
        let index = self.entries.iter().rposition(|(other, ..)| other == key)?;
        self.entries[index..].rotate_left(1);
        self.entries.last().map(|(_, value, _)| value.clone())
    }

    pub(crate) fn keep(&mut self, key: K, value: V, size: usize) -> Arc<V> {
        let mut used = size;
        let fits = |(.., size): &&(K, Arc<V>, usize)| {
            used += size;
            used <= self.capacity
        };
        let kept = self.entries.iter().rev().take(MOST_ENTRIES).take_while(fits).count();
        self.entries.drain(..self.entries.len() - kept);
        let value = Arc::new(value);
        self.entries.push((key, value.clone(), size));
        value
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }
}
