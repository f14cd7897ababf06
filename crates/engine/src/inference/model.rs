//! The scoring model: a weighted sum of an outcome's features, plus one small hidden layer.

use std::array::from_fn;

use serde::{Deserialize, Serialize};

use super::features::{CONTEXT_SIZE, Features, NATS_PER_UNIT, add_scaled, feature};
use super::outcomes::{Column, MAX_OUTCOME_COUNT};
use super::votes::Evidence;

pub(super) const HIDDEN_UNIT_COUNT: usize = 16;
pub(super) type Layer = [f32; HIDDEN_UNIT_COUNT];

/// The weight of the true parent in the loss, relative to that of the true area.
const PARENT_LOSS_WEIGHT: f32 = 2.0;

/// The training target of an example.
pub(super) struct Truth {
    /// The index of the outcome that contains the true area.
    pub outcome: usize,
    /// A mask that is 1 for each outcome in the true parent.
    pub parent: Column,
}

#[derive(Clone, Debug)]
pub(super) struct Weights {
    /// The linear weight of each feature.
    pub direct: [f32; feature::COUNT],
    /// The weights from each feature to the hidden units.
    pub feature_weights: [Layer; feature::COUNT],
    /// The weights from each case-level input to the hidden units. The last row is the bias.
    pub context_weights: [Layer; CONTEXT_SIZE + 1],
    /// The weights from the hidden units to the score.
    pub output: Layer,
}

impl Weights {
    /// The weights that are all zero.
    pub const ZERO: Self = Self {
        direct: [0.0; feature::COUNT],
        feature_weights: [[0.0; HIDDEN_UNIT_COUNT]; feature::COUNT],
        context_weights: [[0.0; HIDDEN_UNIT_COUNT]; CONTEXT_SIZE + 1],
        output: [0.0; HIDDEN_UNIT_COUNT],
    };

    /// Returns naive Bayes weights, with each kind of evidence discounted because the kinds overlap. They are set by
    /// hand, not from data.
    pub fn create_fixed() -> Self {
        use Evidence::*;
        // The coefficients of the area's lift, of its neighbourhood's lift, and of its fraction of the votes.
        let coefficients = [
            (Neighbours, 0.25, 0.3, 0.0),
            (CloseTies, 0.1, 0.0, 0.0),
            (FriendsOfFriends, 0.0, 0.15, 0.0),
            (EstimatedNeighbours, 0.1, 0.3, 0.0),
            (Geotags, 0.6, 0.2, 0.0),
            (Profile, 1.0, 0.0, 0.0),
            (NamedPlaces, 0.9, 0.1, 0.0),
            (SameNames, 0.2, 0.1, 0.0),
            (RecentPosts, 0.0, 0.1, 3.0),
            (AdjacentPosts, 0.0, 0.0, 1.5),
            (DailyRoutine, 0.0, 0.0, 1.5),
            (AllPosts, 0.5, 0.3, 0.0),
            (RecentNames, 0.3, 0.1, 0.0),
            (AllNames, 0.4, 0.3, 0.0),
            (Home, 0.2, 0.2, 0.0),
            (Words, 0.6, 0.2, 0.0),
            (RecentWords, 0.2, 0.0, 0.0),
            (AllWords, 0.3, 0.0, 0.0),
            (Crowd, 0.7, 0.0, 0.0),
        ];
        let mut weights = Self::ZERO;
        weights.direct[feature::LOG_PRIOR] = NATS_PER_UNIT;
        for (kind, exact, near, share) in coefficients {
            let kind_weights = &mut weights.direct[kind as usize * feature::PER_KIND..];
            kind_weights[feature::LIFT] = NATS_PER_UNIT * exact;
            kind_weights[feature::NEAR_LIFT + 1] = NATS_PER_UNIT * near;
            kind_weights[feature::SHARE] = share;
        }
        weights
    }

    /// Returns the four groups of weights as flat slices.
    pub fn as_slices(&self) -> [&[f32]; 4] {
        [&self.direct, self.feature_weights.as_flattened(), self.context_weights.as_flattened(), &self.output]
    }

    /// Returns the four groups of weights as flat mutable slices.
    pub fn as_mut_slices(&mut self) -> [&mut [f32]; 4] {
        let Self { direct, feature_weights, context_weights, output } = self;
        [direct, feature_weights.as_flattened_mut(), context_weights.as_flattened_mut(), output]
    }

    /// Returns the probability and the hidden activations of each outcome.
    #[inline(always)]
    pub fn run_forward_pass(&self, features: &Features) -> (Column, [Layer; MAX_OUTCOME_COUNT]) {
        let mut start = self.context_weights[CONTEXT_SIZE];
        features
            .context
            .iter()
            .zip(&self.context_weights)
            .for_each(|(&x, row)| add_scaled(&mut start, x, row));
        let mut scores = [0.0; MAX_OUTCOME_COUNT];
        features
            .columns
            .iter()
            .for_each(|(number, column)| add_scaled(&mut scores, self.direct[*number], column));

        let mut hidden = [start; MAX_OUTCOME_COUNT];
        // Two outcomes at a time fill the registers, and share each read of the weights.
        for (pair, layers) in hidden.as_chunks_mut::<2>().0.iter_mut().enumerate() {
            let [mut first, mut second] = *layers;
            for (number, column) in &features.columns {
                add_scaled(&mut first, column[2 * pair], &self.feature_weights[*number]);
                add_scaled(&mut second, column[2 * pair + 1], &self.feature_weights[*number]);
            }
            *layers = [first, second].map(|layer| layer.map(|sum| if sum > 0.0 { sum } else { 0.0 }));
        }
        for (score, layer) in scores.iter_mut().zip(&hidden) {
            *score += layer.iter().zip(&self.output).map(|(unit, weight)| unit * weight).sum::<f32>();
        }
        (compute_softmax(scores, &features.outcomes.prior), hidden)
    }

    /// Adds to `gradient` the gradient of the loss: the negative log probability of the true outcome and of its
    /// parent.
    ///
    /// Few labels say little about one area among thousands, and the second term keeps the parent's probability
    /// calibrated.
    #[inline(always)]
    pub fn run_backward_pass(&self, features: &Features, truth: &Truth, gradient: &mut Self) {
        /// An outcome whose absolute error is at most this is skipped in the hidden layer's gradient.
        const MIN_ERROR: f32 = 0.002;
        let (probabilities, hidden) = self.run_forward_pass(features);
        let parent_probability = compute_dot_product(&probabilities, &truth.parent).max(f32::MIN_POSITIVE);
        let mut errors: Column = from_fn(|index| {
            let in_parent = probabilities[index] * truth.parent[index] / parent_probability;
            probabilities[index] + PARENT_LOSS_WEIGHT * (probabilities[index] - in_parent)
        });
        errors[truth.outcome] -= 1.0;
        for (number, column) in &features.columns {
            gradient.direct[*number] += compute_dot_product(column, &errors);
        }
        let mut context_gradient = [0.0; HIDDEN_UNIT_COUNT];
        for (outcome, &error) in errors.iter().enumerate().filter(|(_, error)| error.abs() > MIN_ERROR) {
            add_scaled(&mut gradient.output, error, &hidden[outcome]);
            let unit_gradient: Layer =
                from_fn(|unit| f32::from(hidden[outcome][unit] > 0.0) * error * self.output[unit]);
            for (number, column) in &features.columns {
                add_scaled(&mut gradient.feature_weights[*number], column[outcome], &unit_gradient);
            }
            add_scaled(&mut context_gradient, 1.0, &unit_gradient);
        }
        let inputs = features.context.iter().chain(&[1.0]);
        inputs.zip(&mut gradient.context_weights).for_each(|(&x, row)| add_scaled(row, x, &context_gradient));
    }
}

/// Returns the dot product of `a` and `b`. Four partial sums let the compiler vectorise it without changing the
/// result.
#[inline]
fn compute_dot_product(a: &Column, b: &Column) -> f32 {
    let pairs = a.as_chunks::<4>().0.iter().zip(b.as_chunks::<4>().0);
    pairs.fold([0.0; 4], |sums, (a, b)| from_fn(|lane| sums[lane] + a[lane] * b[lane])).iter().sum()
}

/// Returns the softmax of `scores` over the outcomes whose `prior` is positive.
fn compute_softmax(scores: Column, prior: &Column) -> Column {
    let scores: Column = from_fn(|index| if prior[index] > 0.0 { scores[index] } else { f32::NEG_INFINITY });
    let max_score = scores.into_iter().fold(f32::NEG_INFINITY, f32::max);
    let odds = scores.map(|score| libm::expf(score - max_score));
    let total: f32 = odds.iter().sum();
    odds.map(|odds| odds / total)
}

/// The origin of a model's weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fit {
    /// The fixed weights were used, because too few labelled cases had any evidence.
    Fixed,
    /// The weights were fitted to this many labels.
    Fitted(usize),
    /// The probabilities came with imported predictions.
    Imported,
}

/// A scoring model with its weights.
#[derive(Debug)]
pub(crate) struct Model {
    pub(super) weights: Box<Weights>,
    /// The origin of the weights.
    pub fit: Fit,
}

#[cfg(test)]
mod tests {
    use idokoro_areas::{AreaId, Atlas, Distances, Formula};
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::inference::{Prior, Votes};

    /// Generates random votes of three kinds, and small random weights under which no outcome is negligible.
    fn generate_case(rng: &mut ChaCha8Rng) -> (Features, Weights) {
        let atlas = Atlas::get_japan();
        let (areas, distances) = (atlas.table().len(), Distances::new(atlas.table(), Formula::Hubeny));
        let prior = Prior::new(&atlas, &distances, &vec![1; areas], &vec![1.0; areas]);
        let mut votes = Votes::new(areas);
        for kind in [Evidence::Neighbours, Evidence::Geotags, Evidence::Home].repeat(5) {
            votes.add_vote(kind, AreaId::new(rng.random_range(0..areas)), rng.random_range(0.1..2.0));
        }
        let (mut features, mut weights) = (Features::default(), Weights::ZERO);
        features.extract_from_votes(&votes, &prior);
        weights
            .as_mut_slices()
            .into_iter()
            .flatten()
            .for_each(|weight| *weight = rng.random_range(-0.15..0.15));
        (features, weights)
    }

    #[test]
    fn gradient_matches_finite_differences() {
        const STEP: f32 = 2e-3;
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let mut checked = [0; 4];
        for truth in [0, 7, 20] {
            let (features, weights) = generate_case(&mut rng);
            let mut gradient = Weights::ZERO;
            let truth = Truth { outcome: truth, parent: from_fn(|index| f32::from(index % 7 == truth % 7)) };
            weights.run_backward_pass(&features, &truth, &mut gradient);
            for (part, slopes) in gradient.as_slices().into_iter().enumerate() {
                for (index, &slope) in slopes.iter().enumerate() {
                    let [(below, on_below), (above, on_above)] = [-STEP, STEP].map(|step| {
                        let mut perturbed = weights.clone();
                        perturbed.as_mut_slices()[part][index] += step;
                        let (probabilities, hidden) = perturbed.run_forward_pass(&features);
                        let parent_probability = compute_dot_product(&probabilities, &truth.parent);
                        let loss =
                            -probabilities[truth.outcome].ln() - PARENT_LOSS_WEIGHT * parent_probability.ln();
                        (loss, hidden.map(|layer| layer.map(|unit| unit > 0.0)))
                    });
                    // If a unit activates between the two points, the loss is not differentiable there.
                    if on_below == on_above {
                        let measured = (above - below) / (2.0 * STEP);
                        assert!(
                            (measured - slope).abs() < 5e-4,
                            "{part}/{index}: {slope} against {measured}"
                        );
                        checked[part] += usize::from(slope.abs() > 2e-3);
                    }
                }
            }
        }
        assert!(checked.iter().all(|&slopes| slopes >= 5), "too few slopes to tell: {checked:?}");
    }
}
