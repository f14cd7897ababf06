//! Sums over all labelled users by their distance from an area.

use idokoro_areas::{AreaId, Clusters, Distances, Metres, Row};
use itertools::Itertools;

use super::case::iter_inhabited_areas;
use crate::sum_strategy::SumStrategy;

pub(super) struct Residents {
    /// Each area that has residents, with their count.
    pub by_area: Vec<(AreaId, u32)>,
    /// The way in which sums over the areas are computed.
    pub strategy: SumStrategy,
    /// The clustered areas. It is empty unless `strategy` is `Clusters`.
    clusters: Clusters,
}

impl Residents {
    /// Indexes the resident `counts` by area. `choose_strategy` receives the inhabited and total area counts.
    pub fn new(
        counts: &[u32],
        distances: &Distances,
        choose_strategy: fn(usize, usize) -> SumStrategy,
    ) -> Self {
        let by_area = iter_inhabited_areas(counts).collect_vec();
        let strategy = choose_strategy(by_area.len(), counts.len());
        let clustered = by_area.iter().filter(|_| strategy == SumStrategy::Clusters);
        let clusters = Clusters::new(distances, clustered.map(|&(area, count)| (area, count.into())));
        Self { by_area, strategy, clusters }
    }

    /// Returns the sum of `term` over the areas of all residents.
    pub fn sum_terms(&self, term: impl Row) -> f64 {
        self.by_area.iter().map(|&(area, count)| f64::from(count) * f64::from(term(area))).sum()
    }

    /// Calls `visit` with each distance from the area `from`, and the number of residents at that distance.
    #[inline]
    pub fn for_each_distance(&self, from: AreaId, distances: &Distances, mut visit: impl FnMut(Metres, u32)) {
        let mut visit = |metres: f32, count| visit(Metres(metres as u32), count);
        match self.strategy {
            SumStrategy::Rows => {
                let metres = distances.get_full_row(from);
                self.by_area.iter().for_each(|&(area, count)| visit(metres[area.index()], count));
            }
            SumStrategy::Pairs => {
                let metres_to = distances.get_lazy_row(from);
                self.by_area.iter().for_each(|&(area, count)| visit(metres_to(area), count));
            }
            SumStrategy::Clusters => {
                let clusters = self.clusters.traverse_from(from, distances);
                clusters.for_each(|cluster| visit(cluster.metres, cluster.weight as u32));
            }
        }
    }
}
