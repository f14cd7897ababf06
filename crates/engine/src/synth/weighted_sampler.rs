//! Samples items from a fixed set in proportion to their weights.

use rand::RngExt;
use rand::distr::weighted::WeightedIndex;
use rand::rngs::ChaCha8Rng;

pub(super) struct WeightedSampler<T> {
    items: Vec<T>,
    weights: WeightedIndex<f64>,
}

impl<T: Copy> WeightedSampler<T> {
    /// Creates a sampler from `(item, weight)` pairs. Returns `None` if there are no items or the weights are
    /// invalid.
    pub fn new(weighted: impl Iterator<Item = (T, f64)>) -> Option<Self> {
        let (items, weights): (Vec<_>, Vec<_>) = weighted.unzip();
        Some(Self { items, weights: WeightedIndex::new(weights).ok()? })
    }

    /// Returns one item, sampled with replacement using `rng`.
    pub fn sample_item(&self, rng: &mut ChaCha8Rng) -> T {
        self.items[rng.sample(&self.weights)]
    }
}
