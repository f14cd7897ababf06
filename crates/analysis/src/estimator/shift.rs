//! Detects and corrects label shift: labels that favour some areas, and so are no random sample of the cases.

use super::prior::{Mixture, Prior};
use super::sample::Sample;
use crate::cases::Case;
use crate::place::{Place, PlaceMap};

/// At most this many unlabelled cases, evenly spaced, are compared with the labelled ones.
const MAX_UNLABELLED_COUNT: usize = 20_000;
/// A place is tested if it has this many labels. With fewer, its mean is far from normally distributed.
const MIN_TESTED_LABEL_COUNT: f64 = 20.0;
/// The score above which the labels count as shifted. It is about 1 for random labels.
const CRITICAL_SCORE: f64 = 8.0;
/// The cross-fitted models and the final one differ even for random labels. The variance of that difference is taken
/// as this fraction of the binomial variance of the labels.
const MODEL_NOISE: f64 = 0.25;
/// A model whose probabilities vary by less than this fraction of the labels' variance cannot reveal a shift.
const MIN_EXPLAINED_VARIANCE: f64 = 0.03;
const ITERATION_COUNT: usize = 40;
/// Each area's ratio is pulled towards that of its parent, and each parent's towards 1, with this many labels.
const PSEUDO_COUNT: f64 = 2.0;

/// The reason why the mean probabilities of the unlabelled cases differ from those of the labelled ones.
pub(crate) enum Discrepancy {
    /// The labels favour some areas, and the prior has been shifted.
    LabelShift,
    /// Chance, and the noise of fitting. Each area has a factor for `f` that removes the part beyond chance.
    Noise(Vec<f64>),
}

/// Compares the probabilities of `unlabelled` with those of `cross_fitted`, and shifts `prior` if they show a shift.
pub(crate) fn explain_discrepancy(
    cross_fitted: &[&Case],
    unlabelled: &[&Case],
    prior: &mut Prior,
) -> Discrepancy {
    let step = unlabelled.len().div_ceil(MAX_UNLABELLED_COUNT).max(1);
    let unlabelled: Vec<_> = unlabelled.iter().copied().step_by(step).collect();
    let [squares, sampling, binomial] = compare_means(cross_fitted, &unlabelled, prior);
    if squares <= sampling {
        return Discrepancy::Noise(vec![1.0; prior.get_areas().len()]);
    }
    let score = squares / (sampling + MODEL_NOISE * binomial);
    if score <= CRITICAL_SCORE || sampling < MIN_EXPLAINED_VARIANCE * binomial {
        let (factors, excess) =
            (compute_em_factors(cross_fitted, &unlabelled, prior), 1.0 - sampling / squares);
        return Discrepancy::Noise(factors.into_iter().map(|factor| 1.0 + excess * (factor - 1.0)).collect());
    }
    for _ in 0..ITERATION_COUNT {
        let factors = compute_em_factors(cross_fitted, &unlabelled, prior);
        prior.shift_shares(factors);
    }
    // Shrinks the log ratios, so that the correction starts from zero at the critical score.
    let shrinkage_exponent = (CRITICAL_SCORE / score).powi(2);
    let factors = prior
        .get_areas()
        .iter_ids()
        .map(|area| libm::pow(prior.get_shift_ratio(Place::Area(area)), -shrinkage_exponent));
    prior.shift_shares(factors.collect::<Vec<_>>());
    Discrepancy::LabelShift
}

/// Returns the mean of the distributions of `cases`, each weighted by `get_weight`.
fn compute_mean(cases: &[&Case], prior: &Prior, get_weight: impl Fn(&Case) -> f64) -> PlaceMap {
    let (mut sums, mut mixture, mut total_weight) = (PlaceMap::new(prior.get_areas()), Mixture::new(), 0.0);
    for case in cases {
        let weight = get_weight(case);
        prior.decompose_distribution(case.distribution.as_ref(), &mut mixture);
        sums.add_scaled(&mixture, weight);
        total_weight += weight;
    }
    prior.project_weights(&sums).divide_by(total_weight)
}

/// Returns three sums over the tested places: of the squared difference between the two mean probabilities, of its
/// sampling variance, and of the binomial variance of the labels' share.
fn compare_means(cross_fitted: &[&Case], unlabelled: &[&Case], prior: &Prior) -> [f64; 3] {
    let sample = Sample::new(cross_fitted, [0.0, 1.0], prior);
    let (model, sample_size) =
        (compute_mean(unlabelled, prior, |_| 1.0), sample.variance.compute_effective_size());
    let inflation = 1.0 + cross_fitted.len() as f64 / unlabelled.len().max(1) as f64;
    let [mut squares, mut sampling, mut binomial] = [0.0; 3];
    for place in Place::list_parts(prior.get_areas()).filter(|_| !unlabelled.is_empty()) {
        let share = sample.labels[place];
        if sample_size * share.min(1.0 - share) >= MIN_TESTED_LABEL_COUNT {
            squares += (model[place] - sample.fitted[place]).powi(2);
            sampling += inflation * sample.variance.compute_variance(place);
            binomial += share * (1.0 - share) / sample_size;
        }
    }
    [squares, sampling, binomial]
}

/// Runs one step of Saerens et al.'s EM algorithm, and returns the factor for the share of each area.
///
/// The step compares the unlabelled cases with the reweighted labelled ones, and not with the prior itself, so a model
/// that is imperfectly calibrated does not cause a drift.
fn compute_em_factors(cross_fitted: &[&Case], unlabelled: &[&Case], prior: &Prior) -> Vec<f64> {
    let model = compute_mean(unlabelled, prior, |_| 1.0);
    let fitted = compute_mean(cross_fitted, prior, |case| case.compute_sampling_weight(prior));
    let pseudo_share = PSEUDO_COUNT / cross_fitted.len() as f64;
    let compute_factor = |place: Place, default: f64| {
        let pseudo_share = pseudo_share * prior.get_shift_ratio(place);
        (model[place].max(0.0) + pseudo_share * default) / (fitted[place].max(0.0) + pseudo_share)
    };
    let factors = prior
        .get_areas()
        .iter()
        .map(|(id, area)| compute_factor(Place::Area(id), compute_factor(Place::Parent(area.parent), 1.0)));
    factors.collect()
}
