//! The labelled cases of a set, summarised for the correction.

use super::prior::{Mixture, Prior};
use super::variance::ClusterVariance;
use crate::cases::Case;
use crate::place::{Place, PlaceMap};

/// The weighted means of the labels `y` and the cross-fitted probabilities `f` of some labelled cases.
pub(crate) struct Sample<'a> {
    /// The mean of `y`.
    pub labels: PlaceMap,
    /// The mean of `f`, in which a case that is not cross-fitted counts as zero.
    pub fitted: PlaceMap,
    /// The fraction of the weight that is cross-fitted.
    pub fitted_fraction: f64,
    /// The fraction of the weight whose label is one area, and not only a parent.
    pub exact_fraction: f64,
    /// The variance of the mean of the combination of `y` and `f` that the sample was created with.
    pub variance: ClusterVariance<'a>,
}

impl<'a> Sample<'a> {
    /// Summarises `cases`, which are sorted by user. The variance is that of `label_factor × y + fitted_factor × f`.
    pub fn new(cases: &[&Case], [label_factor, fitted_factor]: [f64; 2], prior: &'a Prior) -> Self {
        let (mut labels, mut fitted) = (PlaceMap::new(prior.get_areas()), PlaceMap::new(prior.get_areas()));
        let (mut variance, mut mixture) = (ClusterVariance::new(prior), Mixture::new());
        let (mut total_weight, mut fitted_weight, mut exact_weight) = (0.0, 0.0, 0.0);
        for cluster in cases.chunk_by(|a, b| a.user == b.user) {
            let mut cluster_weight = 0.0;
            for case in cluster {
                let weight = case.compute_sampling_weight(prior);
                cluster_weight += weight;
                exact_weight += weight * f64::from(case.is_known());
                case.write_location(prior, &mut mixture);
                labels.add_scaled(&mixture, weight);
                variance.add_mixture(&mixture, weight * label_factor);

                prior.decompose_distribution(
                    case.distribution.as_ref().filter(|_| case.is_cross_fitted),
                    &mut mixture,
                );
                variance.add_mixture(&mixture, weight * fitted_factor);
                if case.is_cross_fitted {
                    fitted.add_scaled(&mixture, weight);
                    fitted_weight += weight;
                }
            }
            variance.close_cluster(cluster_weight);
            total_weight += cluster_weight;
        }
        let divisor = total_weight.max(f64::MIN_POSITIVE);
        Self {
            labels: prior.project_weights(&labels).divide_by(total_weight),
            fitted: prior.project_weights(&fitted).divide_by(total_weight),
            fitted_fraction: fitted_weight / divisor,
            exact_fraction: exact_weight / divisor,
            variance,
        }
    }

    /// Returns the share that the model expects in `place` among these cases, given its mean `model_share` among the
    /// unlabelled ones. That mean stands in for each case that is not cross-fitted.
    pub fn compute_model_share(&self, place: Place, model_share: f64) -> f64 {
        self.fitted[place] + (1.0 - self.fitted_fraction) * model_share
    }

    /// Returns the prediction-powered estimate of the share in `place`: `λ mean(g) + mean(y − λ f)`.
    pub fn rectify_share(&self, place: Place, model_share: f64, lambda: f64) -> f64 {
        self.labels[place] + lambda * (model_share - self.compute_model_share(place, model_share))
    }
}

/// Returns the λ in [0, 1] that minimises the variance of `y − λ f`, summed over all places.
pub(crate) fn tune_lambda(cross_fitted: &[&Case], prior: &Prior) -> f64 {
    let [label_variance, fitted_variance, sum_variance] =
        [[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].map(|factors| {
            let variance = Sample::new(cross_fitted, factors, prior).variance;
            Place::list_parts(prior.get_areas()).map(|place| variance.compute_variance(place)).sum::<f64>()
        });
    let covariance = (sum_variance - label_variance - fitted_variance) / 2.0;
    if fitted_variance > f64::EPSILON { (covariance / fitted_variance).clamp(0.0, 1.0) } else { 0.0 }
}

/// Returns, for each parent, its share of the labels of `cross_fitted` over its share of their probabilities.
pub(crate) fn compute_parent_ratios(cross_fitted: &[&Case], prior: &Prior) -> Vec<f64> {
    /// Each ratio is pulled towards 1 with the weight of this many labels.
    const PSEUDO_COUNT: f64 = 3.0;
    let sample = Sample::new(cross_fitted, [0.0; 2], prior);
    let count_labels = |share: f64| sample.variance.compute_effective_size() * share.max(0.0) + PSEUDO_COUNT;
    let shares = sample.labels.parents.iter().zip(&sample.fitted.parents);
    shares.map(|(&observed, &expected)| count_labels(observed) / count_labels(expected)).collect()
}
