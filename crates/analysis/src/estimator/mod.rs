//! Estimates the share of a set's unlabelled cases in each place, by prediction-powered inference (PPI++).
//!
//! The mean of the cases' probabilities is corrected by the mean error of the cross-fitted probabilities of the set's
//! labelled cases (Angelopoulos et al., 2023). The correction is shrunk when the labels are few.

mod case_model;
mod interval;
mod prior;
mod sample;
mod shares;
mod shift;
mod shrinkage;
#[cfg(test)]
mod tests;
mod variance;

use std::sync::Arc;

use idokoro_areas::Atlas;
use itertools::Itertools;

pub(crate) use self::interval::Z_95;
pub use self::interval::compute_poisson_lower_bound;
pub(crate) use self::prior::{Mixture, Prior};
pub(crate) use self::shares::Shares;
use self::shift::Discrepancy;
use crate::cases::Case;
use crate::place::Place;

/// With fewer labelled users than this in all the data, nothing is extrapolated from the labels.
const MIN_LABELLED_USER_COUNT: usize = 10;

/// The parameters that all sets of one prediction share.
pub(crate) struct Estimator {
    /// The prior share of each area, corrected for any label shift.
    pub prior: Prior,
    /// The weight of the model in the correction: 0 uses the labels alone.
    lambda: f64,
    /// Whether there are enough labels to correct the totals and to give intervals.
    pub has_enough_labels: bool,
    discrepancy: Discrepancy,
    /// For each parent, its share of all labels over the share that the model expects.
    parent_ratios: Vec<f64>,
    labelled_user_count: usize,
}

impl Estimator {
    /// Fits the parameters to all `cases`, which are sorted by user.
    pub fn fit(cases: &[Case], atlas: Arc<Atlas>) -> Self {
        let labelled = cases.iter().filter(|case| case.is_sampled());
        let mut user_counts = vec![0; atlas.table().len()];
        for (_, label) in labelled.clone().filter_map(|case| Some((case.user, case.label?))).sorted().dedup()
        {
            if let Place::Area(area) = label {
                user_counts[area.index()] += 1;
            }
        }
        let mut prior = Prior::new(atlas, &user_counts);
        let labelled_user_count = labelled.map(|case| case.user).dedup().count();
        let has_enough_labels = labelled_user_count >= MIN_LABELLED_USER_COUNT;

        let cross_fitted = cases.iter().filter(|case| case.is_cross_fitted).collect_vec();
        let unlabelled = cases.iter().filter(|case| case.label.is_none()).collect_vec();
        let discrepancy = shift::explain_discrepancy(&cross_fitted, &unlabelled, &mut prior);
        Self {
            lambda: sample::tune_lambda(&cross_fitted, &prior),
            parent_ratios: sample::compute_parent_ratios(
                if has_enough_labels { &cross_fitted } else { &[] },
                &prior,
            ),
            labelled_user_count,
            prior,
            has_enough_labels,
            discrepancy,
        }
    }

    /// Returns whether the labelled cases were found not to be a random sample.
    pub fn has_label_shift(&self) -> bool {
        matches!(self.discrepancy, Discrepancy::LabelShift)
    }
}
