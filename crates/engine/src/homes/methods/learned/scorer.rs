//! Converts one user's evidence to a prediction.

use idokoro_areas::AreaId;

use super::diffusion::EvidenceInputs;
use super::evidence::HomeEvidence;
use super::profiles::ProfileTrust;
use crate::graph::UserId;
use crate::homes::candidate_scores::{Candidate, CandidateScores};
use crate::homes::case::Case;
use crate::inference::{DecisionRule, Distribution, Evidence, Features, Model, PredictionConfidence, Votes};
use crate::study::Source;

/// A model and its evidence, with reusable buffers for scoring users one at a time.
pub(super) struct Scorer<'a> {
    model: &'a Model,
    evidence: &'a HomeEvidence<'a>,
    trust: ProfileTrust,
    votes: Votes,
    features: Features,
    /// The candidates of the most recently scored user, with probabilities as scores.
    pub scores: CandidateScores,
}

impl<'a> Scorer<'a> {
    /// Creates a scorer. `trust` determines whether a profile constrains the prediction.
    pub fn new(model: &'a Model, evidence: &'a HomeEvidence, trust: ProfileTrust) -> Self {
        let area_count = evidence.sources.labels.counts().len();
        let (votes, scores) = (Votes::new(area_count), CandidateScores::new(area_count));
        Self { model, evidence, trust, votes, features: Features::default(), scores }
    }

    /// Returns the [`Case`] of `user` under the evidence's labels and relation.
    pub fn build_case(&self, user: UserId) -> Case<'a> {
        let EvidenceInputs { network, labels, relation, .. } = self.evidence.sources;
        Case::new(network, labels, relation, user)
    }

    /// Returns the prediction for `user` under the decision rule `aim`, or `None` if the user has no evidence.
    pub fn predict(&mut self, user: UserId, aim: DecisionRule) -> Option<PredictionConfidence> {
        self.score_user(user, aim, false).map(|(confidence, _)| confidence)
    }

    /// Returns the prediction for `user`, with the full distribution if `needs_distribution` is set.
    pub fn score_user(
        &mut self,
        user: UserId,
        aim: DecisionRule,
        needs_distribution: bool,
    ) -> Option<(PredictionConfidence, Option<Distribution>)> {
        self.scores.candidates.clear();
        self.evidence.collect_votes(user, None, &mut self.votes);
        if self.votes.is_empty() {
            return None;
        }
        let declared = &self.evidence.sources.network.declared_locations;
        let coarse_label =
            self.evidence.declared.get_coarse_label(user).map(|place| declared.get_areas(place));
        let profile_areas = self.get_profile_areas(user);
        let forecast = self.model.compute_posterior(&self.votes, &self.evidence.prior, &mut self.features);
        let candidate = |(area, probability): (AreaId, f32)| Candidate {
            area,
            votes: self.votes.get_weight(Evidence::Neighbours, area) as u32,
            score: probability.into(),
        };
        if let Some(areas) = coarse_label {
            let (confidence, probabilities) = forecast.condition_on_areas(areas, aim);
            let distribution =
                needs_distribution.then(|| Distribution::from_confined(&probabilities, &self.evidence.prior));
            self.scores.candidates.extend(probabilities.into_iter().map(candidate));
            return Some((confidence, distribution));
        }
        self.scores.candidates.extend(forecast.iter_listed_areas().map(candidate));
        let confidence = profile_areas.map_or_else(
            || forecast.compute_confidence(aim),
            |areas| forecast.compute_confidence_within(areas, aim),
        );
        Some((confidence, needs_distribution.then(|| forecast.to_distribution())))
    }

    /// Returns whether the prediction for `user` comes from the profile or from the model alone.
    pub fn get_source(&self, user: UserId) -> Source {
        if self.get_profile_areas(user).is_some() { Source::Profile } else { Source::Estimate }
    }

    /// Returns the areas to which the profile of `user` restricts the prediction. Geotags and a coarse label take
    /// precedence.
    fn get_profile_areas(&self, user: UserId) -> Option<&'a [AreaId]> {
        let EvidenceInputs { network, reads_profiles, .. } = self.evidence.sources;
        let place = network.declared_locations.get_profile(user)?.get_confident_place()?;
        let has_stronger_evidence = self.evidence.declared.get_coarse_label(user).is_some()
            || !network.post_places.geotags[user.index()].is_empty();
        (reads_profiles && self.trust != ProfileTrust::Low && !has_stronger_evidence)
            .then(|| network.declared_locations.get_areas(place))
    }
}
