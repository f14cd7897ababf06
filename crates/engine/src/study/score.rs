//! Scores one variant's predictions for one split against the labels.

use idokoro_areas::{AreaId, Metres};

use super::digest::Digest;
use super::error_reference::ErrorReference;
use super::estimator::TaskData;
use super::histogram::DistanceHistogram;
use super::metrics::{Counts, Measure, Metric, NEAR_RADIUS};
use super::predictions::{Convergence, Predictions};
use super::split::Split;
use crate::cases::CaseId;
use crate::inference::Fit;
use crate::parallel;

/// The statistics of one split that a validation result needs after the estimates are dropped.
pub(super) struct Score {
    /// The sums over the split's targets.
    pub counts: Counts,
    /// One bit for each target, which is set if its area is correct.
    pub correct: BitSet,
    /// One bit for each target, which is set if its parent is correct.
    pub correct_parent: BitSet,
    /// The histogram of the error distances.
    pub errors: DistanceHistogram,
    /// The task's metrics that have a value.
    pub measures: Vec<(Metric, Measure)>,
    /// Each predicted probability with whether the area was correct. It is empty if the method gives no
    /// probabilities.
    pub probabilities: Vec<(f32, bool)>,
    /// Each parent probability with whether the parent was correct.
    pub parent_probabilities: Vec<(f32, bool)>,
    /// The hash of the split's predictions.
    pub digest: Digest,
    /// The origin of the model's weights, or `None` if the method gives no probabilities.
    pub fit: Option<Fit>,
    /// The parameter values that were given or tuned, by name.
    pub settings: Vec<(String, f64)>,
    /// The solver's convergence, or `None` if the method has no iterative solver.
    pub convergence: Option<Convergence>,
}

impl Score {
    /// Scores `predictions` for `split`. If users have several cases, it also adds each user's counts to `by_author`.
    pub fn new<T: TaskData>(
        data: &T,
        errors_to: ErrorReference,
        split: &Split,
        predictions: &Predictions,
        by_author: &mut Vec<Counts>,
    ) -> Self {
        let (cases, labels, targets) = (data.get_cases(), data.labels(), &split.targets);
        let (areas, uses_fallback) = (cases.atlas().table(), T::METRICS.contains(&Metric::Accuracy));
        let fallback = uses_fallback.then(|| split.find_fallback_area(labels)).flatten();
        let errors = compute_errors(data, errors_to, targets, predictions);

        let mut counts = Counts::default();
        let [mut correct, mut correct_parent] = [(); 2].map(|()| BitSet::new(targets.len()));
        for (index, (&case, estimate)) in targets.iter().zip(&predictions.estimates).enumerate() {
            let (truth, area) = (labels.get(case), estimate.ok());
            let parent = |area: Option<AreaId>| area.map(|area| areas[area].parent);
            let (is_correct, is_parent_correct) = (area == truth, parent(area) == parent(truth));
            let (is_correct_with_fallback, has_name) =
                (area.or(fallback) == truth, uses_fallback && cases.has_place_name(case));
            let add_to = |counts: &mut Counts| {
                counts.tested += 1;
                counts.answered += usize::from(errors[index].is_some());
                counts.correct += usize::from(is_correct);
                counts.correct_parent += usize::from(is_parent_correct);
                counts.near += usize::from(errors[index].is_some_and(|error| error < NEAR_RADIUS));
                counts.correct_with_fallback += usize::from(is_correct_with_fallback);
                counts.with_place_name += usize::from(has_name);
                counts.correct_with_place_name += usize::from(has_name && is_correct_with_fallback);
                counts.total_error_metres += errors[index].map_or(0, |error| error.0.into());
            };
            correct.set(index, is_correct);
            correct_parent.set(index, is_parent_correct);
            add_to(&mut counts);
            if let Some(author) = cases.get_author_index(case) {
                by_author.resize(by_author.len().max(author + 1), Counts::default());
                add_to(&mut by_author[author]);
            }
        }

        let mut errors: Vec<Metres> = errors.into_iter().flatten().collect();
        parallel::sort_by(&mut errors, Ord::cmp);
        // A cell crosses borders, so it does not tell which prefecture a case is in.
        let is_known = |metric| metric != Metric::ParentPrecision || cases.atlas().get_grid_base().is_none();
        let metrics = T::METRICS.iter().copied().filter(|&metric| is_known(metric));
        let with_confidence = targets
            .iter()
            .zip(&predictions.confidences)
            .filter_map(|(&case, &confidence)| confidence.zip(labels.get(case)));
        let probabilities = with_confidence
            .clone()
            .map(|(confidence, truth)| (confidence.probability, confidence.area == truth));
        let parent_probabilities = with_confidence.filter_map(|(confidence, truth)| {
            Some((confidence.parent_probability?, areas[confidence.area].parent == areas[truth].parent))
        });
        Self {
            measures: metrics
                .filter_map(|metric| Some((metric, counts.compute_measure(metric, &errors)?)))
                .collect(),
            errors: DistanceHistogram::from_sorted(&errors),
            probabilities: probabilities.collect(),
            parent_probabilities: parent_probabilities.collect(),
            digest: predictions.compute_digest(),
            fit: predictions.fit,
            settings: predictions.settings.clone(),
            convergence: predictions.convergence,
            counts,
            correct,
            correct_parent,
        }
    }

    /// Returns the value of `metric`, or `None` if the split has none.
    pub fn get_value(&self, metric: Metric) -> Option<f64> {
        self.measures.iter().find(|&&(other, _)| other == metric).map(|(_, measure)| measure.value)
    }
}

/// Returns the error distance of each estimate. It runs in parallel, because the first distance from an area fills
/// that area's whole row.
fn compute_errors<T: TaskData>(
    data: &T,
    errors_to: ErrorReference,
    targets: &[CaseId],
    predictions: &Predictions,
) -> Vec<Option<Metres>> {
    const CHUNK_SIZE: usize = 4096;
    let error = |index: usize| {
        errors_to.measure_error(
            data,
            targets[index],
            predictions.estimates[index].ok()?,
            predictions.get_point(index),
        )
    };
    let chunks =
        (0..targets.len()).step_by(CHUNK_SIZE).map(|first| first..targets.len().min(first + CHUNK_SIZE));
    let parts = parallel::map(chunks, |chunk| chunk.map(error).collect::<Vec<_>>());
    parts.concat()
}

pub(super) struct BitSet(Vec<u64>);

impl BitSet {
    fn new(len: usize) -> Self {
        Self(vec![0; len.div_ceil(64)])
    }

    fn set(&mut self, index: usize, value: bool) {
        self.0[index / 64] |= u64::from(value) << (index % 64);
    }

    /// Counts the bits that are set here and not in `other`.
    pub fn count_not_in(&self, other: &Self) -> usize {
        self.0.iter().zip(&other.0).map(|(word, other_word)| (word & !other_word).count_ones() as usize).sum()
    }
}
