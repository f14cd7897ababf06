//! Measures how well predicted probabilities match the observed accuracy.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Fit;

const BIN_COUNT: usize = 10;

/// The calibration of held-out predictions, pooled across folds and repeats.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// The expected calibration error: the mean absolute difference between probability and accuracy.
    pub error: f64,
    /// The calibration error of the predicted area's parent, or `None` on a grid.
    pub parent_error: Option<f64>,
    /// Up to ten bins of equal size, in ascending order of probability.
    pub bins: Vec<ReliabilityBin>,
    /// The coverage and precision at each confidence threshold, for whole percents from 0 to 100.
    pub cutoffs: Vec<Cutoff>,
    /// The fit of the split that had the fewest training examples.
    pub fit: Fit,
}

/// One bin of a reliability diagram.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReliabilityBin {
    /// The mean predicted probability in the bin.
    #[serde(rename = "stated")]
    pub mean_probability: f64,
    /// The fraction of the bin's predictions that are correct.
    #[serde(rename = "right")]
    pub accuracy: f64,
}

/// The result of abstaining below one confidence threshold.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cutoff {
    /// The threshold, from 0 to 1.
    #[serde(rename = "least_probability")]
    pub min_probability: f64,
    /// The fraction of the tested cases whose prediction reaches the threshold.
    pub coverage: f64,
    /// The fraction of those predictions that are correct, or `None` if there are none.
    pub precision: Option<f64>,
}

impl Calibration {
    /// Computes the calibration from pairs of a probability and whether the prediction was correct.
    ///
    /// `parent_predictions` has the same pairs for parents. Returns `None` if `predictions` is empty.
    pub(crate) fn new(
        mut predictions: Vec<(f32, bool)>,
        mut parent_predictions: Vec<(f32, bool)>,
        tested_count: usize,
        fit: Fit,
    ) -> Option<Self> {
        let bins = sort_into_bins(&mut predictions);
        let cutoff = |percent: u8| {
            let min_probability = f64::from(percent) / 100.0;
            let accepted = &predictions
                [predictions.partition_point(|&(stated, _)| f64::from(stated) < min_probability)..];
            let precision = (!accepted.is_empty()).then(|| compute_accuracy(accepted));
            Cutoff { min_probability, coverage: accepted.len() as f64 / tested_count as f64, precision }
        };
        Some(Self {
            error: compute_calibration_error(&bins)?,
            parent_error: compute_calibration_error(&sort_into_bins(&mut parent_predictions)),
            cutoffs: (0..=100).map(cutoff).collect(),
            bins,
            fit,
        })
    }
}

fn sort_into_bins(predictions: &mut [(f32, bool)]) -> Vec<ReliabilityBin> {
    // The sort is stable, so that equal probabilities are not ordered by correctness.
    predictions.sort_by(|a, b| a.0.total_cmp(&b.0));
    let ends = (0..=BIN_COUNT)
        .map(|bin| (bin as u64 * predictions.len() as u64 / BIN_COUNT as u64) as usize)
        .dedup();
    let bin = |(from, to): (usize, usize)| {
        let stated = predictions[from..to].iter().map(|&(stated, _)| f64::from(stated)).sum::<f64>();
        ReliabilityBin {
            mean_probability: stated / (to - from) as f64,
            accuracy: compute_accuracy(&predictions[from..to]),
        }
    };
    ends.tuple_windows().map(bin).collect()
}

fn compute_accuracy(predictions: &[(f32, bool)]) -> f64 {
    predictions.iter().filter(|(_, is_correct)| *is_correct).count() as f64 / predictions.len() as f64
}

fn compute_calibration_error(bins: &[ReliabilityBin]) -> Option<f64> {
    let gaps = bins.iter().map(|bin| (bin.mean_probability - bin.accuracy).abs());
    (!bins.is_empty()).then(|| gaps.sum::<f64>() / bins.len() as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn computes_calibration_error_over_ten_equal_bins() {
        // Half have probability 0.25 and are all wrong, and half have 0.75 and are all correct.
        let predictions = [(0.25, false), (0.75, true)].repeat(50);
        let calibration =
            Calibration::new(predictions, vec![(0.5, true)], 200, Fit::Fixed).expect("there are predictions");
        assert_eq!((calibration.error, calibration.bins.len()), (0.25, 10));
        assert_eq!(calibration.parent_error, Some(0.5));
        let get_cutoff =
            |percent: usize| (calibration.cutoffs[percent].coverage, calibration.cutoffs[percent].precision);
        assert_eq!(
            [get_cutoff(25), get_cutoff(60), get_cutoff(76)],
            [(0.5, Some(0.5)), (0.25, Some(1.0)), (0.0, None)]
        );
    }
}
