//! Selects how to compute a sum over all areas for each area, which takes quadratic time if done exactly.

/// A sum with at most this many terms is always exact.
const MAX_EXACT_TERMS: usize = 2048;
/// In an atlas with at most this many areas, every sum that affects a prediction is exact. Lowering it changes the
/// predictions of the probability model, `learned` and `fused`, and so requires raising their revisions.
const MAX_EXACT_AREAS: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SumStrategy {
    /// The sum is exact and reads full rows of the distance table.
    Rows,
    /// The sum is exact and reads single distances, which is faster when few areas have a term.
    Pairs,
    /// The sum is approximate, with distant areas merged into [`Clusters`](idokoro_areas::Clusters).
    Clusters,
}

impl SumStrategy {
    /// Selects the strategy for a sum of `term_count` terms, in an atlas of `area_count` areas, that affects a
    /// prediction.
    pub fn select_for_prediction(term_count: usize, area_count: usize) -> Self {
        if term_count > MAX_EXACT_TERMS && area_count <= MAX_EXACT_AREAS {
            Self::Rows
        } else {
            Self::select_for_display(term_count, area_count)
        }
    }

    /// Selects the strategy for a sum that is only displayed, and so may be approximate in a smaller atlas.
    pub fn select_for_display(term_count: usize, area_count: usize) -> Self {
        match term_count {
            _ if term_count > MAX_EXACT_TERMS => Self::Clusters,
            _ if 2 * term_count >= area_count => Self::Rows,
            _ => Self::Pairs,
        }
    }
}
