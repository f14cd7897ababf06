//! Compares two variants on the cases that both predict, so that abstention favours neither.

use foldhash::HashMap;
use idokoro_areas::Metres;
use serde::{Deserialize, Serialize};

use super::comparison::SignificanceTest;
use super::method::Variant;
use super::metrics::{Counts, Measure, Metric, NEAR_RADIUS};
use super::stats::{run_clustered_mcnemar_test, run_mcnemar_test};

/// The results of two variants on the cases that both predict. Each pair is in the order of `variants`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PairedComparison {
    /// The two variants that are compared.
    pub variants: [Variant; 2],
    /// The number of cases that both variants predict.
    pub shared: usize,
    /// The number of cases that only the first, or only the second, predicts.
    pub alone: [usize; 2],
    /// The pair of values of each of [`PairedComparison::METRICS`], or `None` where a value is undefined.
    pub measures: [[Option<Measure>; 2]; 4],
    /// The test that gave `p_values`.
    pub test: SignificanceTest,
    /// The p-values of the differences in the first two metrics.
    pub p_values: [f64; 2],
}

/// One variant's prediction for one case, scored against the label.
#[derive(Clone, Copy)]
pub(crate) struct ScoredPrediction {
    /// Whether the predicted area is the true one.
    pub is_correct: bool,
    /// The distance from the prediction to the truth.
    pub error: Metres,
}

/// Both variants' predictions for one case.
pub(crate) struct PredictionPair {
    /// The index of the case's author, or `None` if each case is a distinct user.
    pub author: Option<usize>,
    /// The prediction of each variant, or `None` if it abstained.
    pub predictions: [Option<ScoredPrediction>; 2],
}

impl PairedComparison {
    /// The metrics that are compared, in the order of `measures`.
    pub const METRICS: [Metric; 4] =
        [Metric::Precision, Metric::Within161Km, Metric::MeanErrorKm, Metric::MedianErrorKm];

    pub(crate) fn new(variants: [Variant; 2], pairs: impl Iterator<Item = PredictionPair>) -> Self {
        let (mut shared, mut alone) = (Vec::new(), [0; 2]);
        for PredictionPair { author, predictions } in pairs {
            match predictions {
                [Some(a), Some(b)] => shared.push((author, [a, b])),
                [Some(_), None] => alone[0] += 1,
                [None, Some(_)] => alone[1] += 1,
                [None, None] => {}
            }
        }
        let [first, second] = [0, 1].map(|side| compute_measures(shared.iter().map(|(_, pair)| pair[side])));
        let has_authors = shared.iter().any(|(author_index, _)| author_index.is_some());
        let test = if has_authors { SignificanceTest::McnemarByUser } else { SignificanceTest::Mcnemar };
        Self {
            variants,
            shared: shared.len(),
            alone,
            measures: std::array::from_fn(|metric| [first[metric], second[metric]]),
            test,
            p_values: [
                compute_p_value(&shared, test, |prediction| prediction.is_correct),
                compute_p_value(&shared, test, |prediction| prediction.error < NEAR_RADIUS),
            ],
        }
    }
}

fn compute_measures(
    predictions: impl ExactSizeIterator<Item = ScoredPrediction> + Clone,
) -> [Option<Measure>; 4] {
    let correct = predictions.clone().filter(|prediction| prediction.is_correct).count();
    let counts =
        Counts { tested: predictions.len(), answered: predictions.len(), correct, ..Counts::default() };
    let mut errors: Vec<Metres> = predictions.map(|prediction| prediction.error).collect();
    errors.sort_unstable();
    PairedComparison::METRICS.map(|metric| counts.compute_measure(metric, &errors))
}

fn compute_p_value(
    shared: &[(Option<usize>, [ScoredPrediction; 2])],
    test: SignificanceTest,
    is_success: fn(ScoredPrediction) -> bool,
) -> f64 {
    let differences =
        shared.iter().map(|&(author, [a, b])| (author, i64::from(is_success(a)) - i64::from(is_success(b))));
    if test == SignificanceTest::Mcnemar {
        let count = |expected| differences.clone().filter(|&(_, difference)| difference == expected).count();
        return run_mcnemar_test(count(1), count(-1));
    }
    let mut by_author = HashMap::<_, i64>::default();
    for (author, difference) in differences {
        *by_author.entry(author).or_default() += difference;
    }
    run_clustered_mcnemar_test(by_author.into_values())
}
