//! Estimates the weight of the model against the labels of a set, by empirical Bayes.
//!
//! The true shares of a set are taken to follow a Dirichlet distribution around the model's. Its concentration is the
//! number of labels that the model is worth, and the labels show which concentrations are plausible.

use libm::{exp, lgamma, log};

/// The model is worth at most this many labels per typical place. Without a bound, a set that differs from the model
/// in a few places, and agrees in the others, would lose much of that difference.
const MAX_LABELS_PER_PLACE: f64 = 16.0;

/// The concentrations that are compared are the largest one, halved up to this many times. They are equally likely
/// before the labels are seen.
const HALVING_COUNT: i32 = 6;

/// The posterior of the concentration, as the two numbers that the estimate needs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shrinkage {
    /// The weight of the correction, from 0 with no labels towards 1.
    pub weight: f64,
    /// The number of labels that would leave the same uncertainty without a model.
    pub posterior_size: f64,
}

impl Shrinkage {
    /// Fits the shrinkage to `sample_size` independent labels.
    ///
    /// `shares` has the observed share of each place among those labels, with the share that the model expects.
    pub fn fit(shares: impl Iterator<Item = [f64; 2]> + Clone, sample_size: f64) -> Self {
        const MIN_SHARE: f64 = 1e-9;
        let expected = shares.clone().map(|[_, expected]| expected).filter(|&share| share > MIN_SHARE);
        let perplexity = exp(-expected.map(|share| share * log(share)).sum::<f64>());
        let observed: Vec<_> = shares.filter(|&[observed, _]| observed > MIN_SHARE).collect();

        let candidates = (0..=HALVING_COUNT).map(|halvings| {
            let concentration = MAX_LABELS_PER_PLACE * perplexity / f64::from(1 << halvings);
            let terms = observed.iter().map(|&[observed, expected]| {
                let pseudo_count = concentration * expected.max(MIN_SHARE);
                lgamma(sample_size * observed + pseudo_count) - lgamma(pseudo_count)
            });
            (concentration, terms.sum::<f64>() + lgamma(concentration) - lgamma(sample_size + concentration))
        });
        let candidates: Vec<_> = candidates.collect();
        let max_log_likelihood = candidates.iter().map(|&(_, value)| value).fold(f64::NEG_INFINITY, f64::max);
        let (mut total, mut variance) = (0.0, 0.0);
        for (concentration, log_likelihood) in candidates {
            let likelihood = exp(log_likelihood - max_log_likelihood);
            total += likelihood;
            variance += likelihood / (sample_size + concentration);
        }
        Self { weight: sample_size * variance / total, posterior_size: total / variance }
    }
}
