//! A histogram of distances on a logarithmic scale.

use std::sync::LazyLock;

use idokoro_areas::Metres;
use serde::{Deserialize, Serialize};

const BINS_PER_DECADE: usize = 10;
const EDGE_COUNT: usize = 4 * BINS_PER_DECADE + 1;

/// The bin edges, from 1 km to 10,000 km.
static EDGES_KM: LazyLock<[f64; EDGE_COUNT]> =
    LazyLock::new(|| std::array::from_fn(|edge| libm::pow(10.0, edge as f64 / BINS_PER_DECADE as f64)));

/// Counts of distances. Bin `i` counts distances from edge `i − 1` up to, but not including, edge `i`.
/// The first starts at zero, and the last has no end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DistanceHistogram {
    counts: Vec<u64>,
}

impl Default for DistanceHistogram {
    fn default() -> Self {
        Self { counts: vec![0; Self::BIN_COUNT] }
    }
}

impl DistanceHistogram {
    pub(crate) const BIN_COUNT: usize = EDGE_COUNT + 1;

    /// Returns the bin edges in ascending order, ten per decade from 1 km to 10,000 km.
    pub fn get_edges_km() -> &'static [f64] {
        EDGES_KM.as_slice()
    }

    #[inline]
    pub(crate) fn find_bin(distance: Metres) -> usize {
        let km = distance.to_km();
        EDGES_KM.partition_point(|&edge| edge <= km)
    }

    #[inline]
    pub(crate) fn add_distance(&mut self, distance: Metres, count: u64) {
        self.counts[Self::find_bin(distance)] += count;
    }

    pub(crate) fn from_sorted(distances: &[Metres]) -> Self {
        let mut histogram = Self::default();
        distances
            .chunk_by(PartialEq::eq)
            .for_each(|equal| histogram.add_distance(equal[0], equal.len() as u64));
        histogram
    }

    pub(crate) fn merge(mut self, other: &Self) -> Self {
        self.counts.iter_mut().zip(&other.counts).for_each(|(count, other_count)| *count += other_count);
        self
    }

    /// Returns the count of each bin. There is one more bin than there are edges.
    pub fn counts(&self) -> &[u64] {
        &self.counts
    }

    /// Returns the number of distances in all bins.
    pub fn total_count(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// Returns each edge in kilometres, with the number of distances below it.
    pub fn iter_cumulative(&self) -> impl Iterator<Item = (f64, u64)> {
        EDGES_KM.iter().zip(&self.counts).scan(0, |below, (&edge, count)| {
            *below += count;
            Some((edge, *below))
        })
    }
}
