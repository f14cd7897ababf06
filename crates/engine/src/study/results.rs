//! The results under one validation. They have no ids or text, and are small enough to send to the page.

use serde::{Deserialize, Serialize};

use super::comparison::{ComparedQuantity, Comparison, SIGNIFICANCE_LEVEL, adjust_comparisons};
use super::digest::Digest;
use super::error::TooManyLabelsError;
use super::histogram::DistanceHistogram;
use super::method::{Method, Variant};
use super::metrics::{Counts, Measure, Metric};
use super::predictions::Convergence;
use super::score::Score;
use super::stats::{Sample, Z_95, compute_jackknife_variance};
use super::validation::Validation;
use crate::inference::Calibration;

/// The results of all variants under one validation, on the same splits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ValidationResult {
    /// The validation that made the splits.
    pub validation: Validation,
    /// The number of splits, over all repeats.
    pub splits: usize,
    /// The number of training labels in the first split.
    pub labels: usize,
    /// One row for each variant that was run.
    pub results: Vec<VariantResult>,
    /// The pairwise significance tests. It is empty for posts, since the tests assume independent cases.
    pub comparisons: Vec<Comparison>,
    /// The methods that were skipped because the labels exceed their limit.
    pub skipped: Vec<TooManyLabelsError>,
    /// For each imported method, the number of its predictions that are for training cases.
    pub training_prediction_counts: Vec<(Method, usize)>,
}

/// One row of results. Measures are means over splits, and counts and errors are pooled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VariantResult {
    /// The variant that was run.
    pub variant: Variant,
    /// The number of tested cases, summed over splits.
    pub tested: usize,
    /// The number of tested cases that got an estimate.
    pub answered: usize,
    /// The number of tested cases whose estimate is correct.
    pub correct: usize,
    /// The histogram of the error distances.
    pub errors: DistanceHistogram,
    /// The calibration of the probabilities, or `None` if the method gives none.
    pub calibration: Option<Calibration>,
    /// For each split, the values that were given or tuned, by the names of their settings.
    pub settings: Vec<Vec<(String, f64)>>,
    /// The convergence of the slowest split, or `None` if the method has no iterative solver.
    pub convergence: Option<Convergence>,
    /// The hash of the predictions of all splits.
    pub digest: Digest,
    measures: Vec<(Metric, Measure)>,
}

/// The mark of the best value in a column of results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Mark {
    /// The value is the best, but not significantly better than all others.
    Best,
    /// The value is better than that of every other variant at the 1% level.
    Significant,
    /// The value is significantly better even after Holm's adjustment.
    SignificantAfterHolm,
}

impl VariantResult {
    /// Aggregates the `scores` of all splits. `by_author` is empty if each case is a distinct user.
    pub(super) fn new(
        variant: Variant,
        scores: &[Score],
        by_author: &[Counts],
        metrics: &[Metric],
        overlap: f64,
    ) -> Self {
        let across_splits = |&metric: &Metric| {
            let values = Sample::new(scores.iter().filter_map(|score| score.get_value(metric)))?;
            let interval = match by_author {
                [] => values.compute_interval(overlap),
                _ => compute_clustered_interval(&values, metric, by_author),
            };
            let interval = interval.map(|ends| ends.map(|end| metric.clamp_value(end)));
            Some((metric, Measure { value: values.mean, interval }))
        };
        let total = |count: fn(&Counts) -> usize| scores.iter().map(|score| count(&score.counts)).sum();
        let tested = total(|counts| counts.tested);
        let probabilities = scores.iter().flat_map(|score| &score.probabilities).copied().collect();
        let parent_probabilities =
            scores.iter().flat_map(|score| &score.parent_probabilities).copied().collect();
        let fit = scores.iter().filter_map(|score| score.fit).min();
        Self {
            variant,
            tested,
            answered: total(|counts| counts.answered),
            correct: total(|counts| counts.correct),
            errors: scores
                .iter()
                .map(|score| &score.errors)
                .fold(DistanceHistogram::default(), DistanceHistogram::merge),
            calibration: fit
                .and_then(|fit| Calibration::new(probabilities, parent_probabilities, tested, fit)),
            settings: scores.iter().map(|score| score.settings.clone()).collect(),
            convergence: scores.iter().filter_map(|score| score.convergence).max(),
            digest: Digest::from_parts(scores.iter().map(|score| score.digest)),
            measures: match (scores, by_author) {
                ([only], []) => only.measures.clone(),
                _ => metrics.iter().filter_map(across_splits).collect(),
            },
        }
    }

    /// Returns `metric` with its interval, or `None` if it belongs to the other task or no case counts towards it.
    pub fn get_measure(&self, metric: Metric) -> Option<Measure> {
        self.measures.iter().find(|&&(other, _)| other == metric).map(|&(_, measure)| measure)
    }

    /// Returns the value of `metric` without its interval, or `None` if it has none.
    pub fn get_value(&self, metric: Metric) -> Option<f64> {
        Some(self.get_measure(metric)?.value)
    }
}

/// Returns the 95% interval of `metric`. One user's cases are correlated, so it combines a jackknife over users with
/// the variance between repeats.
fn compute_clustered_interval(values: &Sample, metric: Metric, by_author: &[Counts]) -> Option<[f64; 2]> {
    let over_users =
        compute_jackknife_variance(by_author.iter().filter_map(|counts| counts.get_ratio(metric)));
    let over_repeats = values.compute_interval(0.0).map(|[_, high]| high - values.mean);
    let squares =
        [over_users.map(|variance| Z_95 * Z_95 * variance), over_repeats.map(|margin| margin * margin)];
    let margin = squares.into_iter().flatten().reduce(|a, b| a + b)?.sqrt();
    Some([values.mean - margin, values.mean + margin])
}

impl ValidationResult {
    /// Returns the result as if only `methods` had been run. Marks and Holm's families cover only those methods.
    pub fn filter_methods(&self, methods: &[Method]) -> Self {
        let is_kept = |variant: Variant| methods.contains(&variant.method);
        let pairs = self.comparisons.iter().copied().filter(|pair| is_kept(pair.a) && is_kept(pair.b));
        let results = self.results.iter().filter(|result| is_kept(result.variant)).cloned().collect();
        let (skipped, training_prediction_counts) = Default::default();
        Self {
            results,
            comparisons: adjust_comparisons(pairs.collect()),
            skipped,
            training_prediction_counts,
            ..*self
        }
    }

    /// Returns the variant of each row, in order.
    pub fn iter_variants(&self) -> impl Iterator<Item = Variant> {
        self.results.iter().map(|result| result.variant)
    }

    /// Returns the row of `variant`, or `None` if it was not run.
    pub fn get_result(&self, variant: Variant) -> Option<&VariantResult> {
        self.results.iter().find(|result| result.variant == variant)
    }

    /// Returns the rows that take part in comparisons, which are all except the oracle's.
    pub fn iter_competitors(&self) -> impl Iterator<Item = &VariantResult> + Clone {
        self.results.iter().filter(|result| !result.variant.method.get_info().is_oracle)
    }

    /// Returns the first competing row with the best value of `metric`, or `None` if no row has a value.
    pub fn find_best_result(&self, metric: Metric) -> Option<&VariantResult> {
        let valued = self
            .iter_competitors()
            .filter_map(|result| Some((metric.to_gain(result.get_value(metric)?), result)));
        valued.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, result)| result)
    }

    /// Returns the variant to display first: the one with the best F1, or else the best accuracy.
    pub fn find_best_variant(&self) -> Variant {
        self.find_best_result(Metric::F1)
            .or(self.find_best_result(Metric::Accuracy))
            .unwrap_or(&self.results[0])
            .variant
    }

    /// Returns the mark of `variant` in the column of `metric`, or `None` if its value is not the best.
    pub fn compute_mark(&self, variant: Variant, metric: Metric) -> Option<Mark> {
        let value = self.iter_competitors().find(|result| result.variant == variant)?.get_value(metric)?;
        if Some(value) != self.find_best_result(metric)?.get_value(metric) {
            return None;
        }
        let compared = match metric {
            _ if self.splits > 1 => ComparedQuantity::Metric(metric),
            // McNemar's test counts correct predictions among all tested cases, which is recall.
            Metric::Recall => ComparedQuantity::Area,
            Metric::ParentRecall => ComparedQuantity::Parent,
            _ => ComparedQuantity::Metric(metric),
        };
        let others = self.iter_competitors().count() - 1;
        let beats_all = |p_value: fn(&Comparison) -> f64| {
            let variant_pairs = self
                .comparisons
                .iter()
                .filter(|pair| pair.compared == compared && [pair.a, pair.b].contains(&variant));
            others > 0
                && others
                    == variant_pairs
                        .filter(|pair| pair.get_gain(variant) > 0.0 && p_value(pair) < SIGNIFICANCE_LEVEL)
                        .count()
        };
        Some(if beats_all(|pair| pair.p_holm) {
            Mark::SignificantAfterHolm
        } else if beats_all(|pair| pair.p_value) {
            Mark::Significant
        } else {
            Mark::Best
        })
    }
}
