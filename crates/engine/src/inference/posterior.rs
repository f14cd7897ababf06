//! The posterior probability of every area for one case, and the summaries that are derived from it.

use idokoro_areas::{AreaId, ParentId};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::outcomes::{Column, MAX_OUTCOME_COUNT, Outcomes};
use super::{DecisionRule, Distribution, Evidence, Features, Model, Prior, Votes, select_top_areas};
use crate::estimate::{Abstention, Estimate};
use crate::parallel::with_wide_vectors;

/// The policy by which a method that gives probabilities turns them into a prediction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DecisionPolicy {
    /// The rule that chooses the predicted area.
    pub rule: DecisionRule,
    /// The probability below which the method abstains.
    pub min_probability: f64,
}

impl DecisionPolicy {
    /// Returns the area of `confidence`, or abstains if it is `None` (no evidence) or below the threshold.
    pub(crate) fn apply_threshold(self, confidence: Option<PredictionConfidence>) -> Estimate {
        let confidence = confidence.ok_or(Abstention::NoEvidence)?;
        let is_confident = f64::from(confidence.probability) >= self.min_probability;
        is_confident.then_some(confidence.area).ok_or(Abstention::NotSureEnough)
    }
}

/// A predicted area with its probability and the most probable alternatives.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PredictionConfidence {
    /// The chosen area, which is predicted if its probability reaches the threshold.
    pub area: AreaId,
    /// The probability that `area` is correct.
    pub probability: f32,
    /// The probability that the parent of `area` is correct, or `None` on a grid.
    pub parent_probability: Option<f32>,
    /// The most probable parent, which need not contain `area`, with its probability. `None` on a grid.
    pub top_parent: Option<(ParentId, f32)>,
    /// The three most probable areas in descending order. Entries are `None` only if there are fewer candidates.
    pub top_areas: [Option<(AreaId, f32)>; 3],
}

/// The effect of one kind of evidence on an estimate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Influence {
    /// The kind of evidence.
    pub evidence: Evidence,
    /// The fraction of its votes that went to the estimated area.
    pub share_of_votes: f32,
    /// The probability of the estimated area when this evidence is left out.
    pub probability_without: f32,
}

/// The probability of every area, for one case.
pub(crate) struct Posterior<'a> {
    outcomes: &'a Outcomes,
    prior: &'a Prior<'a>,
    outcome_probabilities: Column,
}

impl Model {
    /// Computes the posterior from `votes` and `prior`. `features` is a scratch buffer.
    pub fn compute_posterior<'a>(
        &self,
        votes: &Votes,
        prior: &'a Prior,
        features: &'a mut Features,
    ) -> Posterior<'a> {
        features.extract_from_votes(votes, prior);
        let (outcome_probabilities, _) = with_wide_vectors(
            #[inline(always)]
            || self.weights.run_forward_pass(features),
        );
        Posterior { outcome_probabilities, outcomes: &features.outcomes, prior }
    }

    /// Returns the influence on `area` of each kind of evidence that `collect_votes` finds, strongest first.
    pub fn compute_influences(
        &self,
        prior: &Prior,
        area: AreaId,
        mut collect_votes: impl FnMut(&mut Votes),
    ) -> Vec<Influence> {
        let [mut all, mut others] = [(); 2].map(|()| Votes::new(prior.areas.len()));
        collect_votes(&mut all);
        let influence = |evidence| {
            others.ablated = Some(evidence);
            collect_votes(&mut others);
            Influence {
                evidence,
                share_of_votes: all.get_weight(evidence, area) / all.totals[evidence as usize],
                probability_without: self
                    .compute_posterior(&others, prior, &mut Features::default())
                    .get_probability(area),
            }
        };
        all.iter_kinds()
            .map(influence)
            .sorted_by(|a, b| a.probability_without.total_cmp(&b.probability_without))
            .collect()
    }
}

impl Posterior<'_> {
    /// Returns the areas that were scored individually, with their probabilities.
    pub fn iter_listed_areas(&self) -> impl Iterator<Item = (AreaId, f32)> + Clone {
        self.outcomes.areas.iter().copied().zip(self.outcome_probabilities)
    }

    /// Returns the probability of `outcome` per unit of prior share, by which it is divided among its areas.
    fn get_density(&self, outcome: usize) -> f32 {
        if self.outcomes.prior[outcome] > 0.0 {
            self.outcome_probabilities[outcome] / self.outcomes.prior[outcome]
        } else {
            0.0
        }
    }

    /// Returns the posterior probability of `area`.
    pub fn get_probability(&self, area: AreaId) -> f32 {
        self.get_density(self.outcomes.find_outcome(area, self.prior)) * self.prior.get_share(area)
    }

    /// Returns the posterior in the compact form that is stored for each case.
    pub fn to_distribution(&self) -> Distribution {
        Distribution::from_outcomes(self.outcomes, self.outcome_probabilities, self.prior.areas)
    }

    /// Chooses an area by `rule`, and returns it with its probabilities.
    pub fn compute_confidence(&self, rule: DecisionRule) -> PredictionConfidence {
        self.compute_confidence_among(self.iter_listed_areas(), rule)
    }

    /// Chooses one of `areas`, which must not be empty, by `rule`. The other areas keep their probability.
    pub fn compute_confidence_within(&self, areas: &[AreaId], rule: DecisionRule) -> PredictionConfidence {
        self.compute_confidence_among(
            select_top_areas(self.get_probabilities(areas), MAX_OUTCOME_COUNT).into_iter(),
            rule,
        )
    }

    /// Conditions on the case being in one of `areas`. Returns the choice of `rule` and each area's conditional
    /// probability.
    pub fn condition_on_areas(
        &self,
        areas: &[AreaId],
        rule: DecisionRule,
    ) -> (PredictionConfidence, Vec<(AreaId, f32)>) {
        let mut conditional = self.get_probabilities(areas);
        // The model may have given all of these areas a probability of zero.
        conditional
            .iter_mut()
            .for_each(|(area, probability)| *probability += 1e-20 * self.prior.get_share(*area));
        let total: f32 = conditional.iter().map(|&(_, probability)| probability).sum();
        conditional.iter_mut().for_each(|(_, probability)| *probability /= total);

        let candidates = select_top_areas(conditional.clone(), MAX_OUTCOME_COUNT).into_iter();
        let chosen = rule.choose_area(candidates.clone(), conditional.iter().copied(), self.prior.distances);
        let (area, probability) = chosen.expect("a place has an area");
        let parent = |area: AreaId| self.prior.areas[area].parent;
        let elsewhere = conditional.iter().filter(|&&(other, _)| parent(other) != parent(area));
        let parent_mass = 1.0 - elsewhere.map(|&(_, probability)| probability).sum::<f32>();
        let parent_probability = self.prior.lies_within_parents.then_some(parent_mass);
        let by_parent = conditional.iter().map(|&(area, probability)| (parent(area), probability));
        let top_parent = find_most_probable_parent(by_parent.into_grouping_map().sum())
            .filter(|_| self.prior.lies_within_parents);
        (
            PredictionConfidence {
                area,
                probability,
                parent_probability,
                top_parent,
                top_areas: find_top_areas(candidates),
            },
            conditional,
        )
    }

    /// Returns each of `areas` with its posterior probability.
    pub fn get_probabilities(&self, areas: &[AreaId]) -> Vec<(AreaId, f32)> {
        areas.iter().map(|&area| (area, self.get_probability(area))).collect()
    }

    fn compute_confidence_among(
        &self,
        candidates: impl Iterator<Item = (AreaId, f32)> + Clone,
        rule: DecisionRule,
    ) -> PredictionConfidence {
        let chosen = rule.choose_area(candidates.clone(), self.iter_masses(), self.prior.distances);
        let (area, probability) = chosen.expect("there is a candidate");
        let (parent, top_areas) = (self.prior.areas[area].parent, find_top_areas(candidates));
        let parent_probability =
            self.prior.lies_within_parents.then(|| self.compute_parent_probability(parent));
        let top_parent = parent_probability.and_then(|probability| {
            let alternatives = top_areas.iter().flatten().map(|&(area, _)| self.prior.areas[area].parent);
            let alternatives = alternatives.chain(self.outcomes.parents.iter().copied());
            let alternatives = alternatives.filter(|&other| probability < 0.5 && other != parent);
            find_most_probable_parent(
                alternatives
                    .map(|other| (other, self.compute_parent_probability(other)))
                    .chain([(parent, probability)]),
            )
        });
        PredictionConfidence { area, probability, parent_probability, top_parent, top_areas }
    }

    fn compute_parent_probability(&self, parent: ParentId) -> f32 {
        let siblings =
            self.iter_listed_areas().filter(|&(other, _)| self.prior.areas[other].parent == parent);
        let unlisted = self.prior.get_parent_share(parent)
            - siblings.clone().map(|(other, _)| self.prior.get_share(other)).sum::<f32>();
        let unlisted_probability = unlisted.max(0.0) * self.get_density(self.outcomes.find_remainder(parent));
        (siblings.map(|(_, probability)| probability).sum::<f32>() + unlisted_probability).min(1.0)
    }

    /// Returns the probabilities as point masses. The remainder of a parent is put at its first listed area.
    ///
    /// The last outcome is left out: it has no single location, and spreading it over the whole country biases every
    /// prediction towards the capital.
    fn iter_masses(&self) -> impl Iterator<Item = (AreaId, f32)> + Clone {
        let Outcomes { areas, parents, .. } = self.outcomes;
        let find_first_area = |&parent| areas.iter().find(|&&area| self.prior.areas[area].parent == parent);
        areas
            .iter()
            .chain(parents.iter().filter_map(find_first_area))
            .copied()
            .zip(self.outcome_probabilities)
    }
}

/// Returns the most probable of `parents`. A tie goes to the parent with the lower index.
fn find_most_probable_parent(parents: impl IntoIterator<Item = (ParentId, f32)>) -> Option<(ParentId, f32)> {
    parents.into_iter().max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0)))
}

fn find_top_areas(candidates: impl Iterator<Item = (AreaId, f32)>) -> [Option<(AreaId, f32)>; 3] {
    let mut ranked = candidates.k_smallest_by(3, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    [(); 3].map(|()| ranked.next())
}
