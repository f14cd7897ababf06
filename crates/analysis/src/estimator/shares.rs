//! The estimated shares of one set's unlabelled cases, and their intervals.

use itertools::Itertools;

use super::interval::{Z_95, compute_wilson_interval};
use super::sample::Sample;
use super::shift::Discrepancy;
use super::shrinkage::Shrinkage;
use super::{Estimator, Prior};
use crate::cases::Case;
use crate::place::{Place, PlaceMap};

/// An estimate of fewer cases than this is set to zero, and the other places of its parent absorb it.
const MIN_EXPECTED_COUNT: f64 = 0.05;
/// The design effect of one place is pulled towards that of all places, with the weight of this many labels.
const POOLED_LABEL_COUNT: f64 = 10.0;

/// The parameters that the intervals of all areas, or of all parents, have in common.
#[derive(Clone, Copy)]
struct Precision {
    posterior_size: f64,
    /// The variance of the corrected shares, over that of the shares of a simple random sample.
    design_effect: f64,
}

/// The share of a set's unlabelled cases in each place. None is negative, and areas add up to their parent.
pub(crate) struct Shares<'a> {
    /// The estimated share of each place, from 0 to 1.
    pub shares: PlaceMap,
    estimator: &'a Estimator,
    sample: Sample<'a>,
    area_precision: Precision,
    parent_precision: Precision,
    /// The mean probabilities of the unlabelled cases.
    model: PlaceMap,
    /// The shares with the correction for label shift undone, before they are normalised.
    unshifted: PlaceMap,
}

impl Estimator {
    /// Estimates the shares of `case_count` unlabelled cases whose mean probabilities are `model`.
    ///
    /// `labelled` are the labelled cases of the same set, sorted by user.
    pub fn estimate_shares(&self, model: PlaceMap, case_count: f64, labelled: &[&Case]) -> Shares<'_> {
        let (prior, areas) = (&self.prior, self.prior.get_areas());
        let labelled = if self.has_enough_labels { labelled } else { &[] };
        let mut sample = Sample::new(labelled, [1.0, -self.lambda], prior);
        if let Discrepancy::Noise(factors) = &self.discrepancy {
            let calibrated = sample.fitted.areas.iter().zip(factors).map(|(share, factor)| share * factor);
            sample.fitted = PlaceMap::from_areas(calibrated, areas);
        }
        let sample_size = sample.variance.compute_effective_size();
        let get_expected = |place| sample.compute_model_share(place, model[place]).max(0.0);
        let shrink = |place, target: f64, weight: f64| {
            target + weight * (sample.rectify_share(place, model[place], self.lambda) - target)
        };
        let min_share = MIN_EXPECTED_COUNT / case_count;

        let mut shares = PlaceMap { anywhere: 1.0, ..PlaceMap::new(areas) };
        let parents = areas.iter_parent_ids().map(Place::Parent).collect_vec();
        // The estimate is shrunk towards the model, as calibrated on all labels.
        let calibrate = |get_share: &dyn Fn(Place) -> f64| {
            let scaled =
                parents.iter().zip(&self.parent_ratios).map(|(&parent, ratio)| get_share(parent) * ratio);
            let total = scaled.clone().sum::<f64>().max(f64::MIN_POSITIVE);
            scaled.map(|share| share / total).collect_vec()
        };
        let (targets, expected) = (calibrate(&|parent| model[parent]), calibrate(&get_expected));
        let pairs =
            sample.labels.parents.iter().zip(&expected).map(|(&observed, &expected)| [observed, expected]);
        let by_parent = Shrinkage::fit(pairs, sample_size);
        for (&parent, target) in parents.iter().zip(targets) {
            shares[parent] = shrink(parent, target, by_parent.weight);
        }
        normalize_shares(&mut shares, parents.iter().copied(), 1.0, min_share, prior);

        // Areas are compared with the model within their parent, so that a parent's error is not counted twice.
        let compute_ratio = |numerator: f64, denominator: f64| numerator / denominator.max(1e-12);
        let within_parents = areas.iter().map(|(id, area)| {
            let (area, parent) = (Place::Area(id), Place::Parent(area.parent));
            [
                sample.labels[area],
                get_expected(area) * compute_ratio(sample.labels[parent], get_expected(parent)),
            ]
        });
        let by_area = Shrinkage::fit(within_parents, sample_size);
        for id in areas.iter_parent_ids() {
            let (parent, children) = (Place::Parent(id), prior.children(id).iter().copied().map(Place::Area));
            let parent_share = shares[parent];
            if parent_share > 0.0 {
                let ratio = compute_ratio(parent_share, model[parent]);
                children
                    .clone()
                    .for_each(|area| shares[area] = shrink(area, model[area] * ratio, by_area.weight));
                normalize_shares(&mut shares, children, parent_share, min_share, prior);
            }
        }

        let unshifted =
            areas.iter_ids().map(Place::Area).map(|area| shares[area] / prior.get_shift_ratio(area));
        let unshifted = PlaceMap::from_areas(unshifted, areas);
        Shares {
            area_precision: Precision::new(&sample, areas.iter_ids().map(Place::Area), by_area),
            parent_precision: Precision::new(&sample, parents.into_iter(), by_parent),
            shares,
            estimator: self,
            sample,
            model,
            unshifted,
        }
    }
}

/// Scales the `shares` of `places` to sum to `total`, after dropping those that are negative or under `min_share`.
fn normalize_shares(
    shares: &mut PlaceMap,
    places: impl Iterator<Item = Place> + Clone,
    total: f64,
    min_share: f64,
    prior: &Prior,
) {
    if places.clone().all(|place| shares[place] <= 0.0) {
        places.clone().for_each(|place| shares[place] = prior.get_share(place));
    }
    let min_share = places.clone().map(|place| shares[place]).fold(0.0, f64::max).min(min_share);
    let sum: f64 = places.clone().map(|place| shares[place]).filter(|&share| share >= min_share).sum();
    for place in places {
        shares[place] = if shares[place] >= min_share { total * (shares[place] / sum) } else { 0.0 };
    }
}

impl Precision {
    fn new(sample: &Sample, places: impl Iterator<Item = Place>, shrinkage: Shrinkage) -> Self {
        let sample_size = sample.variance.compute_effective_size();
        let (mut actual, mut binomial) = (POOLED_LABEL_COUNT, POOLED_LABEL_COUNT);
        for place in places {
            let [actual_term, binomial_term] = compare_variances(sample, place, sample_size);
            actual += actual_term;
            binomial += binomial_term;
        }
        Self { posterior_size: shrinkage.posterior_size, design_effect: actual / binomial }
    }
}

/// Returns the variance of the corrected count in `place`, and that of a binomial count with the same share.
fn compare_variances(sample: &Sample, place: Place, sample_size: f64) -> [f64; 2] {
    let share = sample.labels[place];
    [
        sample_size * sample_size * sample.variance.compute_variance(place),
        (sample_size * share * (1.0 - share)).max(0.0),
    ]
}

impl Shares<'_> {
    /// Returns the effective number of independent labels that distinguish places at the level of `place`.
    pub fn count_labels(&self, place: Place) -> f64 {
        self.sample.variance.compute_effective_size() * self.get_usable_fraction(place)
    }

    fn get_usable_fraction(&self, place: Place) -> f64 {
        if matches!(place, Place::Area(_)) { self.sample.exact_fraction } else { 1.0 }
    }

    /// Returns the 95% interval of the share in `place`, for unlabelled cases of `user_count` independent users.
    ///
    /// It needs a positive [`count_labels`](Self::count_labels).
    pub fn compute_interval(&self, place: Place, user_count: f64) -> [f64; 2] {
        let precision =
            if matches!(place, Place::Area(_)) { self.area_precision } else { self.parent_precision };
        let [actual, binomial] =
            compare_variances(&self.sample, place, self.sample.variance.compute_effective_size());
        let design_effect =
            (actual + POOLED_LABEL_COUNT * precision.design_effect) / (binomial + POOLED_LABEL_COUNT);
        // The model was fitted to the labels, so it cannot make the estimate more precise than all of them.
        let max_size = self.estimator.labelled_user_count as f64;
        let label_count = precision.posterior_size.min(max_size) * self.get_usable_fraction(place);
        let share = self.shares[place];
        let [low, high] =
            compute_wilson_interval(share, 1.0 / (design_effect * (1.0 / label_count + 1.0 / user_count)));
        // The shrinkage assumes that the model errs alike in all places. Where the labels disagree with the estimate,
        // the interval is extended towards them.
        let gap = self.sample.rectify_share(place, self.model[place], self.estimator.lambda).clamp(0.0, 1.0)
            - share;
        let [below, above] =
            [libm::hypot(share - low, gap.min(0.0)), libm::hypot(high - share, gap.max(0.0))];
        // The correction for label shift is itself uncertain: half of its size is taken as its standard error.
        let margin = Z_95 / 2.0 * (share - self.unshifted[place] / self.unshifted.anywhere);
        [(share - libm::hypot(below, margin)).max(0.0), (share + libm::hypot(above, margin)).min(1.0)]
    }
}
