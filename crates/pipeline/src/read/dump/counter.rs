//! A compact counter for keys that arrive in any order.

/// The count of each key. Duplicates are merged whenever the vector is full, so memory grows with distinct keys.
pub(super) struct Counter<K>(Vec<(K, u32)>);

impl<K> Default for Counter<K> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Copy + Ord> Counter<K> {
    /// Adds `count` occurrences of `key`.
    pub fn add_count(&mut self, key: K, count: u32) {
        if self.0.len() == self.0.capacity() {
            self.merge_duplicates();
            // Growing the capacity by 50% keeps merges infrequent.
            self.0.reserve_exact(self.0.len() / 2 + 1);
        }
        self.0.push((key, count));
    }

    /// Maps each key through `transform`, and drops those for which it returns `None`.
    pub fn filter_map_keys(&mut self, transform: impl Fn(K) -> Option<K>) {
        self.0.retain_mut(|(key, _)| transform(*key).map(|changed| *key = changed).is_some());
    }

    /// Returns each distinct key with its total count, sorted by key.
    pub fn into_counts(mut self) -> Vec<(K, u32)> {
        self.merge_duplicates();
        self.0
    }

    fn merge_duplicates(&mut self) {
        self.0.sort_unstable_by_key(|&(key, _)| key);
        self.0.dedup_by(|(key, count), (kept, sum)| {
            if key == kept {
                *sum = sum.saturating_add(*count);
            }
            key == kept
        });
    }
}
