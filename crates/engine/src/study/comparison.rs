//! Tests whether the difference between two variants is statistically significant.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr};

use super::method::Variant;
use super::metrics::Metric;
use super::score::{BitSet, Score};
use super::stats::{Sample, apply_holm_adjustment, run_mcnemar_test};

/// The significance level of all tests, as in the paper.
pub const SIGNIFICANCE_LEVEL: f64 = 0.01;

/// The statistical test behind a p-value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum SignificanceTest {
    /// McNemar's exact two-sided test over the users of a single split.
    Mcnemar,
    /// McNemar's test for posts, clustered by author.
    McnemarByUser,
    /// The paired t-test over folds.
    PairedT,
    /// The paired t-test over repeated draws, with Nadeau and Bengio's correction for their overlap.
    CorrectedT,
}

/// The quantity that a test compares. All pairs for one quantity form a family for Holm's adjustment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
#[strum(serialize_all = "kebab-case")]
pub enum ComparedQuantity {
    /// Whether each user's area is correct.
    Area,
    /// Whether each user's parent area is correct.
    Parent,
    /// The value of a metric on each split.
    #[strum(to_string = "{0}")]
    Metric(Metric),
}

/// A test of one pair of variants.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// The first variant.
    pub a: Variant,
    /// The second variant.
    pub b: Variant,
    /// The quantity that is compared.
    pub compared: ComparedQuantity,
    /// The test that gave `p_value`.
    pub test: SignificanceTest,
    /// The value of `a` minus that of `b`: the fraction of tested users that are correct, or the metric.
    pub difference: f64,
    /// The two-sided p-value, without adjustment.
    pub p_value: f64,
    /// The p-value after Holm's adjustment within its family.
    pub p_holm: f64,
}

impl Comparison {
    /// Returns the difference, signed so that it is positive if `variant` is the better of the two.
    pub fn get_gain(&self, variant: Variant) -> f64 {
        let difference = if variant == self.a { self.difference } else { -self.difference };
        match self.compared {
            ComparedQuantity::Metric(metric) => metric.to_gain(difference),
            ComparedQuantity::Area | ComparedQuantity::Parent => difference,
        }
    }
}

/// Tests every pair of `variants`, each given with its score on each split. The oracle is excluded.
pub(super) fn compare_all_pairs(variants: &[(Variant, Vec<Score>)], overlap: f64) -> Vec<Comparison> {
    use Metric::{F1, MeanErrorKm, MedianErrorKm, Precision, Recall};

    let competitors = variants.iter().filter(|(variant, _)| !variant.method.get_info().is_oracle);
    let (test, families) = match variants.first() {
        Some((_, scores)) if scores.len() > 1 => (
            if overlap > 0.0 { SignificanceTest::CorrectedT } else { SignificanceTest::PairedT },
            [Precision, Recall, F1, MeanErrorKm, MedianErrorKm].map(ComparedQuantity::Metric).to_vec(),
        ),
        _ => (SignificanceTest::Mcnemar, vec![ComparedQuantity::Area, ComparedQuantity::Parent]),
    };
    let family = |compared| {
        competitors.clone().array_combinations().filter_map(move |[(a, a_scores), (b, b_scores)]| {
            let (difference, p_value) = match compared {
                ComparedQuantity::Area => {
                    compare_by_user(&a_scores[0].correct, &b_scores[0].correct, a_scores[0].counts.tested)
                }
                ComparedQuantity::Parent => compare_by_user(
                    &a_scores[0].correct_parent,
                    &b_scores[0].correct_parent,
                    a_scores[0].counts.tested,
                ),
                ComparedQuantity::Metric(metric) => compare_by_split(a_scores, b_scores, metric, overlap)?,
            };
            Some(Comparison { a: *a, b: *b, compared, test, difference, p_value, p_holm: p_value })
        })
    };
    adjust_comparisons(families.into_iter().flat_map(family).collect())
}

/// Sets `p_holm` in `comparisons`. The members of a family must be adjacent.
pub(super) fn adjust_comparisons(mut comparisons: Vec<Comparison>) -> Vec<Comparison> {
    for family in comparisons.chunk_by_mut(|a, b| a.compared == b.compared) {
        let adjusted = apply_holm_adjustment(&family.iter().map(|pair| pair.p_value).collect_vec());
        family.iter_mut().zip(adjusted).for_each(|(pair, p_holm)| pair.p_holm = p_holm);
    }
    comparisons
}

fn compare_by_user(a_correct: &BitSet, b_correct: &BitSet, tested_count: usize) -> (f64, f64) {
    let (only_a, only_b) = (a_correct.count_not_in(b_correct), b_correct.count_not_in(a_correct));
    ((only_a as f64 - only_b as f64) / tested_count as f64, run_mcnemar_test(only_a, only_b))
}

fn compare_by_split(
    a_scores: &[Score],
    b_scores: &[Score],
    metric: Metric,
    overlap: f64,
) -> Option<(f64, f64)> {
    let differences =
        a_scores.iter().zip(b_scores).filter_map(|(a, b)| Some(a.get_value(metric)? - b.get_value(metric)?));
    let differences = Sample::new(differences)?;
    Some((differences.mean, differences.run_t_test(overlap)?))
}
