//! Breaks accuracy down by the number of labelled neighbours.

use std::ops::RangeInclusive;

use super::data::Dataset;
use crate::graph::Relation;
use crate::study::{Hits, Outcome};

/// Returns the index of the power-of-two bucket that holds `count`: 0, 1, 2–3, 4–7 and so on.
pub fn get_size_class(count: usize) -> usize {
    count.checked_ilog2().map_or(0, |log| log as usize + 1)
}

/// Returns the counts in the bucket `class`. It is the inverse of [`get_size_class`].
pub fn get_size_class_range(class: usize) -> RangeInclusive<usize> {
    (1 << class) / 2..=(1 << class) - 1
}

impl Dataset {
    /// Counts the hits in `outcomes`, grouped by the size class of each user's labelled neighbour count.
    pub(crate) fn count_hits_by_degree(
        &self,
        relation: Relation,
        outcomes: impl Iterator<Item = Outcome>,
    ) -> Vec<Hits> {
        let mut classes = Vec::new();
        for Outcome { case, truth, estimate, .. } in outcomes {
            let neighbours = self.network.graph.iter_neighbours(case.into(), relation);
            let class = get_size_class(neighbours.filter(|&other| self.get_home(other).is_some()).count());
            classes.resize(classes.len().max(class + 1), Hits::default());
            classes[class] +=
                truth.map(|truth| Hits::from_estimate(truth, estimate.ok())).unwrap_or_default();
        }
        classes
    }
}
