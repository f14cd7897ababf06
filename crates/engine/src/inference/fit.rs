//! Fits the model to the training labels with the Adam optimiser (Kingma and Ba 2015).

use idokoro_areas::AreaId;
use itertools::{Itertools, izip};
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use strum::VariantArray;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::features::feature;
use super::model::{Truth, Weights};
use super::votes::EVIDENCE_KIND_COUNT;
use super::{Evidence, Features, Fit, Model, Prior, Votes};
use crate::cases::CaseId;
use crate::parallel;
use crate::progress::{Cancelled, ProgressCounter};

/// The minimum number of training examples for a fit. With fewer, the fixed weights are used.
pub const MIN_EXAMPLE_COUNT: usize = 60;
/// The maximum number of training examples, which bounds the time of a fit.
pub(crate) const MAX_EXAMPLE_COUNT: usize = 8000;
/// The number of folds of the training labels. An example's features are extracted with its fold hidden.
pub(crate) const EXAMPLE_FOLD_COUNT: usize = 10;

const BATCH_SIZE: usize = 64;
const EPOCH_COUNT: usize = 8;
/// The minimum and maximum number of steps, which override `EPOCH_COUNT`.
const STEP_COUNT_LIMITS: [usize; 2] = [150, 700];
const INITIAL_LEARNING_RATE: f32 = 0.02;
/// The precision of a normal prior on each weight, around its fixed value.
const L2_PENALTY: f32 = 4.0;

/// A training case, whose features were extracted with its own label hidden.
pub(crate) struct Example {
    pub(super) case: CaseId,
    /// The features and the target, or `None` without evidence. The model abstains on such a case, so the fit skips
    /// it.
    pub(super) input: Option<(Features, Truth)>,
}

impl Example {
    /// Builds an example for each case of `hidden` from the votes that `collect_votes` casts.
    pub async fn build_all(
        hidden: &[(CaseId, AreaId)],
        prior: &Prior<'_>,
        collect_votes: impl Fn(CaseId, &mut Votes) + Sync,
        counter: &ProgressCounter<'_>,
    ) -> Result<Vec<Self>, Cancelled> {
        const CASES_PER_CHUNK: usize = 64;
        let describe = |votes: &mut Votes, &(case, truth): &(CaseId, AreaId)| {
            collect_votes(case, votes);
            let mut features = (!votes.is_empty()).then(Features::default)?;
            features.extract_from_votes(votes, prior);
            let (outcomes, parent) = (&features.outcomes, prior.areas[truth].parent);
            let truth = Truth {
                outcome: outcomes.find_outcome(truth, prior),
                parent: outcomes.create_parent_mask(parent, prior),
            };
            Some((features, truth))
        };
        let inputs =
            counter.map_items(hidden, CASES_PER_CHUNK, || Votes::new(prior.areas.len()), describe).await?;
        let examples = hidden.iter().zip(inputs).map(|(&(case, _), input)| Self { case, input });
        Ok(examples.collect())
    }
}

impl Model {
    /// Fits a model to `examples`. The weights are regularised towards the fixed ones, more strongly for fewer
    /// examples.
    pub async fn fit(
        examples: &[Example],
        seed: u64,
        counter: &ProgressCounter<'_>,
    ) -> Result<Self, Cancelled> {
        let examples = examples.iter().filter_map(|example| example.input.as_ref()).collect_vec();
        let fixed = Weights::create_fixed();
        if examples.len() < MIN_EXAMPLE_COUNT {
            return Ok(Self { weights: fixed.into(), fit: Fit::Fixed });
        }
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut weights = Box::new(fixed.clone());
        randomise_hidden_layer(&mut weights, &examples, seed);
        let penalty = L2_PENALTY / examples.len() as f32;
        let steps =
            (EPOCH_COUNT * examples.len() / BATCH_SIZE).clamp(STEP_COUNT_LIMITS[0], STEP_COUNT_LIMITS[1]);

        let (mut adam, mut queue) = (Adam::default(), Vec::new());
        for step in 0..steps {
            if queue.len() < BATCH_SIZE {
                queue.clone_from(&examples);
                queue.shuffle(&mut rng);
            }
            let batch = queue.split_off(queue.len().saturating_sub(BATCH_SIZE));
            let mut gradient = compute_mean_gradient(&weights, &batch);
            for (gradient, weights, fixed) in
                izip!(gradient.as_mut_slices(), weights.as_slices(), fixed.as_slices())
            {
                izip!(gradient, weights, fixed)
                    .for_each(|(slope, weight, fixed)| *slope += penalty * (weight - fixed));
            }
            adam.update_weights(
                &mut weights,
                &gradient,
                INITIAL_LEARNING_RATE * (1.0 - step as f32 / steps as f32),
            );
            counter.advance_by(0).await?;
        }
        Ok(Self { weights, fit: Fit::Fitted(examples.len()) })
    }
}

/// Initialises the hidden layer randomly. Each kind of evidence has its own generator, so that adding a kind changes
/// nothing in a run that lacks it.
///
/// A kind that no example has keeps its zeros, and so has only its fixed weights.
fn randomise_hidden_layer(weights: &mut Weights, examples: &[&(Features, Truth)], seed: u64) {
    let fill = |name: &str, parts: [&mut [f32]; 2]| {
        let mut rng = ChaCha8Rng::seed_from_u64(xxh3_64_with_seed(name.as_bytes(), seed));
        parts.into_iter().flatten().for_each(|weight| *weight = rng.random_range(-0.2..0.2));
    };
    let (kind_weights, general) = weights.feature_weights.split_at_mut(feature::LOG_PRIOR);
    let (count_weights, case_weights) = weights.context_weights.split_at_mut(EVIDENCE_KIND_COUNT);
    for (&kind, rows, count_row) in
        izip!(Evidence::VARIANTS, kind_weights.chunks_mut(feature::PER_KIND), count_weights)
    {
        if examples.iter().any(|(features, _)| features.context[kind as usize] > 0.0) {
            fill(&kind.to_string(), [rows.as_flattened_mut(), count_row]);
        }
    }
    fill("general", [general.as_flattened_mut(), case_weights.as_flattened_mut()]);
    fill("output", [&mut weights.output, &mut []]);
}

fn compute_mean_gradient(weights: &Weights, batch: &[&(Features, Truth)]) -> Weights {
    // The parts are the same at any thread count, and so is their sum.
    let parts = parallel::map(batch.chunks(BATCH_SIZE / 4), |examples| {
        let mut gradient = Weights::ZERO;
        for (features, truth) in examples {
            parallel::with_wide_vectors(
                #[inline(always)]
                || weights.run_backward_pass(features, truth, &mut gradient),
            );
        }
        gradient
    });
    let (mut mean, scale) = (Weights::ZERO, 1.0 / batch.len() as f32);
    for part in &parts {
        for (means, sums) in mean.as_mut_slices().into_iter().zip(part.as_slices()) {
            means.iter_mut().zip(sums).for_each(|(mean, sum)| *mean += scale * sum);
        }
    }
    mean
}

/// The optimiser's state: exponential moving averages of the gradient and of its square.
struct Adam {
    first_moments: Weights,
    second_moments: Weights,
    /// Each decay rate raised to the number of steps, for bias correction.
    beta_powers: [f32; 2],
}

impl Default for Adam {
    fn default() -> Self {
        Self { first_moments: Weights::ZERO, second_moments: Weights::ZERO, beta_powers: [1.0; 2] }
    }
}

impl Adam {
    fn update_weights(&mut self, weights: &mut Weights, gradient: &Weights, learning_rate: f32) {
        const ADAM_BETAS: [f32; 2] = [0.9, 0.99];
        /// Keeps unused weights from decaying into subnormal numbers, which are slow.
        const EPSILON: f32 = 1e-12;
        self.beta_powers = [0, 1].map(|mean| self.beta_powers[mean] * ADAM_BETAS[mean]);
        let rate = learning_rate * (1.0 - self.beta_powers[1]).sqrt() / (1.0 - self.beta_powers[0]);
        let parts = izip!(
            weights.as_mut_slices(),
            gradient.as_slices(),
            self.first_moments.as_mut_slices(),
            self.second_moments.as_mut_slices()
        );
        for (weights, gradient, first_moments, second_moments) in parts {
            for (weight, derivative, first_moment, second_moment) in
                izip!(weights, gradient, first_moments, second_moments)
            {
                // A weight whose gradient has always been zero is left unchanged.
                if *derivative == 0.0 && *second_moment == 0.0 {
                    continue;
                }
                *first_moment =
                    ADAM_BETAS[0] * *first_moment + (1.0 - ADAM_BETAS[0]) * (derivative + EPSILON);
                *second_moment = ADAM_BETAS[1] * *second_moment
                    + (1.0 - ADAM_BETAS[1]) * (derivative * derivative + EPSILON);
                *weight -= rate * *first_moment / second_moment.sqrt();
            }
        }
    }
}
