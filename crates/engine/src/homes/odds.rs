//! Caches the log-probabilities of a link between each pair of areas.

use idokoro_areas::{AreaId, Distances, Metres, PairTable, Row};

use super::pair_sums::BlockMaxima;
use crate::decay::Decay;

/// The two tables of logarithms that the probability model sums. Entries are computed on first use.
pub(crate) struct LogOddsTables {
    decay: Decay,
    log_odds: PairTable,
    /// The block maxima of the log-odds table.
    pub log_odds_maxima: BlockMaxima,
    log_no_link: PairTable,
}

impl LogOddsTables {
    /// Creates empty tables for `decay` over `area_count` areas.
    pub fn new(decay: Decay, area_count: usize) -> Self {
        Self {
            decay,
            log_odds: PairTable::new(area_count),
            log_odds_maxima: BlockMaxima::new(area_count),
            log_no_link: PairTable::new(area_count),
        }
    }

    /// Returns log(p / (1 − p)) for a link from the area `from` to each area.
    #[inline]
    pub fn get_log_odds_row(&self, from: AreaId, distances: &Distances) -> impl Row {
        self.log_odds.get_lazy_row(from, move |to| {
            let p = self.decay.compute_probability(distances.get_distance(from, to).to_km());
            libm::log(p / (1.0 - p)) as f32
        })
    }

    /// Returns log(1 − p) for a link from the area `from` to each area.
    #[inline]
    pub fn get_log_no_link_row(&self, from: AreaId, distances: &Distances) -> impl Row {
        self.log_no_link
            .get_lazy_row(from, move |to| self.compute_log_no_link(distances.get_distance(from, to)))
    }

    /// Returns log(1 − p) from the area `from` to all areas, as a fully computed slice.
    pub fn get_log_no_link_slice(&self, from: AreaId, distances: &Distances) -> &[f32] {
        let metres = distances.get_full_row(from);
        self.log_no_link.get_full_row(from, |to| self.compute_log_no_link(Metres(metres[to.index()] as u32)))
    }

    /// Returns log(1 − p) for two users who are `distance` apart.
    pub fn compute_log_no_link(&self, distance: Metres) -> f32 {
        libm::log1p(-self.decay.compute_probability(distance.to_km())) as f32
    }
}
