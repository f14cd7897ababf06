//! Measures the accuracy of the top predictions on the cross-fitted labelled cases.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::located::LocatedCases;
use crate::place::Place;
use crate::selection::Selection;

/// The number of correct predictions at one level, and that of a constant baseline on the same cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CorrectCounts {
    /// The number of top predictions that are correct.
    pub count: usize,
    /// The most common true place.
    pub baseline: Place,
    /// The number of cases in `baseline`.
    pub baseline_count: usize,
}

/// The result of predicting labelled cases with their labels hidden.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Accuracy {
    /// The number of labelled cases that were predicted.
    pub tested_count: usize,
    /// The number of tested cases whose top prediction reaches the selected probability.
    pub predicted_count: usize,
    /// The counts of correct areas, or `None` if there are no predictions.
    pub areas: Option<CorrectCounts>,
    /// The counts of correct parents, or `None` if there are no predictions or the atlas is a grid.
    pub parents: Option<CorrectCounts>,
    /// The median distance from the true area to the predicted one, or `None` without predictions.
    pub median_error_km: Option<f64>,
}

impl LocatedCases {
    /// Measures the accuracy at the threshold of `selection`. Returns `None` if under ten labels were cross-fitted.
    pub fn measure_accuracy(&self, selection: Selection) -> Option<Accuracy> {
        const MIN_TESTED_COUNT: usize = 10;
        let tested = self.cases.iter().filter(|case| case.is_cross_fitted).collect_vec();
        let predictions = tested.iter().filter_map(|case| match case.label? {
            Place::Area(truth) => {
                Some((truth, case.top_prediction.filter(|&guess| selection.accepts_prediction(guess))?))
            }
            _ => None,
        });
        let predictions = predictions.collect_vec();
        let by_area = predictions.iter().map(|&(truth, guess)| [truth, guess.area].map(Place::Area));
        let by_parent = predictions
            .iter()
            .map(|&(truth, guess)| [self.get_areas()[truth].parent, guess.parent].map(Place::Parent));
        let distances = self.data.get_cases().distances();
        let errors =
            predictions.iter().map(|&(truth, guess)| distances.get_distance(truth, guess.area).to_km());
        (tested.len() >= MIN_TESTED_COUNT).then(|| Accuracy {
            tested_count: tested.len(),
            predicted_count: predictions.len(),
            areas: count_correct(by_area),
            parents: count_correct(by_parent).filter(|_| self.data.get_atlas().get_grid_base().is_none()),
            median_error_km: errors.sorted_by(f64::total_cmp).nth(predictions.len() / 2),
        })
    }
}

/// Counts the `pairs` of true and predicted place that agree. Returns `None` if `pairs` is empty.
fn count_correct(pairs: impl Iterator<Item = [Place; 2]> + Clone) -> Option<CorrectCounts> {
    let truths = pairs.clone().map(|[truth, _]| truth).sorted_unstable().dedup_with_count();
    let (baseline_count, baseline) = truths.max_by_key(|&(count, place)| (count, Reverse(place)))?;
    Some(CorrectCounts {
        count: pairs.filter(|[truth, guess]| truth == guess).count(),
        baseline,
        baseline_count,
    })
}
