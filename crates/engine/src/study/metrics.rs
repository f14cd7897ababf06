//! Defines the metrics of a set of estimates, with their confidence intervals.

use idokoro_areas::Metres;
use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

use super::stats::{Sample, Z_95, compute_wilson_interval};

/// The conventional radius of 100 miles within which an estimate counts as near.
pub(super) const NEAR_RADIUS: Metres = Metres(161_000);

/// An evaluation metric. Each task reports a subset of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Metric {
    /// The fraction of the estimates that have the correct area.
    Precision,
    /// The fraction of the tested cases that get the correct area.
    Recall,
    /// The harmonic mean of precision and recall.
    F1,
    /// The fraction of the tested cases that get an estimate.
    Coverage,
    /// The mean error distance of the estimates, in kilometres.
    MeanErrorKm,
    /// The median error distance of the estimates, in kilometres.
    MedianErrorKm,
    /// The fraction of the tested cases whose error is under 10 km.
    #[strum(to_string = "recall_within_10_km")]
    Within10Km,
    /// The fraction of the tested cases whose error is under 25 km.
    #[strum(to_string = "recall_within_25_km")]
    Within25Km,
    /// The fraction of the tested cases whose error is under 50 km.
    #[strum(to_string = "recall_within_50_km")]
    Within50Km,
    /// The fraction of the tested cases whose error is under 161 km (100 miles).
    #[strum(to_string = "recall_within_161_km")]
    Within161Km,
    /// The fraction of the estimates that have the correct parent.
    ParentPrecision,
    /// The fraction of the tested cases that get the correct parent.
    ParentRecall,
    /// The harmonic mean of parent precision and parent recall.
    ParentF1,
    /// Recall, where a case without an estimate falls back to the most frequent labelled area.
    Accuracy,
    /// Accuracy among the posts that contain a place name.
    AccuracyWithPlaceNames,
}

impl Metric {
    /// Returns whether the metric is a distance in kilometres, for which lower is better.
    pub fn is_distance(self) -> bool {
        matches!(self, Self::MeanErrorKm | Self::MedianErrorKm)
    }

    /// Returns the radius of a recall within a distance, or `None` for any other metric.
    pub fn get_radius_km(self) -> Option<u32> {
        match self {
            Self::Within10Km => Some(10),
            Self::Within25Km => Some(25),
            Self::Within50Km => Some(50),
            Self::Within161Km => Some(161),
            _ => None,
        }
    }

    /// Returns `difference` in this metric, signed so that positive is better.
    pub fn to_gain(self, difference: f64) -> f64 {
        if self.is_distance() { -difference } else { difference }
    }

    pub(crate) fn clamp_value(self, value: f64) -> f64 {
        value.clamp(0.0, if self.is_distance() { f64::MAX } else { 1.0 })
    }
}

/// The value of a metric.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measure {
    /// The point estimate: kilometres for a distance, and otherwise a fraction from 0 to 1.
    pub value: f64,
    /// The 95% confidence interval, or `None` if there is too little data to estimate one.
    pub interval: Option<[f64; 2]>,
}

/// Sums over a set of tested cases. Most metrics are ratios of two of them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Counts {
    /// The number of tested cases.
    pub tested: usize,
    /// The number of cases that got an estimate.
    pub answered: usize,
    /// The number of cases with the correct area.
    pub correct: usize,
    /// The number of cases with the correct parent.
    pub correct_parent: usize,
    /// The number of cases whose error is less than [`NEAR_RADIUS`].
    pub near: usize,
    /// The number of correct cases when abstentions fall back to the most frequent area.
    pub correct_with_fallback: usize,
    /// The number of cases that contain a place name.
    pub with_place_name: usize,
    /// The number of cases that contain a place name and are correct with the fallback.
    pub correct_with_place_name: usize,
    /// The sum of the error distances.
    pub total_error_metres: u64,
}

impl Counts {
    /// Returns the numerator and the denominator of `metric`, or `None` if it is not a ratio of these sums.
    pub fn get_ratio(&self, metric: Metric) -> Option<[f64; 2]> {
        let counts = match metric {
            Metric::Precision => [self.correct, self.answered],
            Metric::Recall => [self.correct, self.tested],
            Metric::Coverage => [self.answered, self.tested],
            Metric::Within161Km => [self.near, self.tested],
            Metric::ParentPrecision => [self.correct_parent, self.answered],
            Metric::ParentRecall => [self.correct_parent, self.tested],
            Metric::Accuracy => [self.correct_with_fallback, self.tested],
            Metric::AccuracyWithPlaceNames => [self.correct_with_place_name, self.with_place_name],
            Metric::MeanErrorKm => {
                return Some([self.total_error_metres as f64 / 1000.0, self.answered as f64]);
            }
            _ => return None,
        };
        Some(counts.map(|count| count as f64))
    }

    /// Returns `metric` with the interval that it has if the cases are independent. `errors` must be sorted.
    pub fn compute_measure(&self, metric: Metric, errors: &[Metres]) -> Option<Measure> {
        match (metric, metric.get_radius_km()) {
            (_, Some(km)) => {
                let within = errors.partition_point(|&error| error < Metres(1000 * km));
                measure_proportion([within as f64, self.tested as f64])
            }
            (Metric::F1, _) => measure_f1(self.correct, self.answered, self.tested),
            (Metric::ParentF1, _) => measure_f1(self.correct_parent, self.answered, self.tested),
            (Metric::MeanErrorKm, _) => measure_mean(errors),
            (Metric::MedianErrorKm, _) => measure_median(errors),
            _ => measure_proportion(self.get_ratio(metric)?),
        }
    }
}

fn measure_proportion([hits, total]: [f64; 2]) -> Option<Measure> {
    (total > 0.0)
        .then(|| Measure { value: hits / total, interval: Some(compute_wilson_interval(hits, total)) })
}

/// Returns F1, which is 2 `correct` / (`answered` + `tested`). It is a ratio of two sums over users, so the delta
/// method gives its interval.
fn measure_f1(correct: usize, answered: usize, tested: usize) -> Option<Measure> {
    let [correct, answered, tested] = [correct, answered, tested].map(|count| count as f64);
    let value = 2.0 * correct / (answered + tested);
    let residuals =
        [(correct, 2.0 - 2.0 * value), (answered - correct, 2.0 * value), (tested - answered, value)];
    let squares: f64 = residuals.iter().map(|(users, residual)| users * residual * residual).sum();
    let margin = Z_95 * squares.sqrt() / (answered + tested);
    let interval =
        (margin > 0.0).then(|| [value - margin, value + margin].map(|end| Metric::F1.clamp_value(end)));
    (tested > 0.0).then_some(Measure { value, interval })
}

fn measure_mean(errors: &[Metres]) -> Option<Measure> {
    let errors = Sample::new(errors.iter().map(|error| error.to_km()))?;
    Some(Measure {
        value: errors.mean,
        interval: errors.compute_interval(0.0).map(|ends| ends.map(|end| end.max(0.0))),
    })
}

/// Returns the median of `sorted`. The interval is between the two order statistics that contain the true median 95%
/// of the time.
fn measure_median(sorted: &[Metres]) -> Option<Measure> {
    let (value, last) = (Metres::compute_median_km(sorted)?, sorted.len() - 1);
    let count = sorted.len() as f64;
    let rank = ((count + 1.0 - Z_95 * count.sqrt()) / 2.0).floor() as usize;
    let interval = rank.checked_sub(1).map(|low| [sorted[low].to_km(), sorted[last - low].to_km()]);
    Some(Measure { value, interval })
}
