//! Explains the estimates for one user.

use std::cmp::Reverse;
use std::sync::Arc;

use idokoro_areas::AreaId;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::candidate_scores::ScoreBreakdown;
use super::case::Case;
use super::data::Dataset;
use crate::graph::{Channel, Relation, UserId};
use crate::progress::ProgressCounter;
use crate::study::{ExperimentConfig, Method, SplitPredictions, TaskData, Validation};

/// One user's neighbours under a relation, and the scores that each method derived from them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UserExplanation {
    /// The user's textual id.
    pub user: String,
    /// The user's label, or `None` if the user is unlabelled.
    pub truth: Option<AreaId>,
    /// The location text of the user's profile, or `None` if there is no profile.
    pub profile: Option<String>,
    /// The relation that defines the neighbours.
    pub relation: Relation,
    /// The total number of neighbours, including those omitted from `neighbours`.
    pub neighbour_count: usize,
    /// At most [`Self::MAX_LISTED_NEIGHBOURS`] neighbours: those with training labels first, then by decreasing link
    /// strength.
    pub neighbours: Vec<Neighbour>,
    /// The number of neighbours with a training label in each area that has any.
    pub votes: Vec<(AreaId, u32)>,
    /// The number of training users in each candidate area, which is used to break ties.
    pub residents: Vec<(AreaId, u32)>,
    /// The score breakdown of each method.
    pub methods: Vec<(Method, ScoreBreakdown)>,
}

/// One neighbour in a [`UserExplanation`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Neighbour {
    /// The neighbour's textual id.
    pub user: String,
    /// The neighbour's label, or `None` if it was not in the training set.
    pub home: Option<AreaId>,
    /// The channels through which the two users are linked.
    pub channels: Vec<Channel>,
}

impl UserExplanation {
    /// The maximum length of `neighbours`.
    pub const MAX_LISTED_NEIGHBOURS: usize = 200;

    /// Replaces each id with the result of `name_user`, and removes all text. Neighbours that share a home and
    /// channels are sorted by their new names, because the original order follows their ids.
    pub fn pseudonymize(mut self, name_user: &dyn Fn(&str) -> String) -> Self {
        self.methods.iter_mut().for_each(|(_, breakdown)| breakdown.words.clear());
        self.neighbours.iter_mut().for_each(|other| other.user = name_user(&other.user));
        self.neighbours
            .sort_by_cached_key(|other| (Reverse((other.home, other.channels.clone())), other.user.clone()));
        Self { user: name_user(&self.user), profile: None, ..self }
    }
}

impl Dataset {
    /// Explains the estimate for `user` by each variant of `round` that uses `relation` or no relation. Returns
    /// `None` if cancelled.
    pub(crate) async fn explain_user(
        &self,
        split_predictions: &SplitPredictions,
        study: &ExperimentConfig,
        relation: Relation,
        user: UserId,
        progress: &ProgressCounter<'_>,
    ) -> Option<UserExplanation> {
        let (training, mut methods) =
            (self.build_training(&split_predictions.split, &Arc::default()), Vec::new());
        for variant in split_predictions
            .iter_variants()
            .filter(|variant| variant.relation.is_none_or(|variant_relation| variant_relation == relation))
        {
            methods.push((
                variant.method,
                split_predictions
                    .explain_case::<Self>(&training, study, variant, user.into(), progress)
                    .await?,
            ));
        }
        let is_leave_one_out = split_predictions.split.validation == Some(Validation::LeaveOneOut);
        let case = Case::new(
            &self.network,
            if is_leave_one_out { &self.labels } else { &training.labels },
            relation,
            user,
        );

        let name = |user| self.network.users.get_name(user).to_owned();
        let get_strengths = |other| self.network.graph.get_channel_strengths(user, other);
        let listed = case.iter_neighbours().sorted_by_cached_key(|&other| {
            (case.get_home(other).is_none(), Reverse(get_strengths(other).total_strength().to_bits()))
        });
        let listed = listed.take(UserExplanation::MAX_LISTED_NEIGHBOURS).map(|other| Neighbour {
            user: name(other),
            home: case.get_home(other),
            channels: get_strengths(other).iter_channels().map(|(channel, _)| channel).collect(),
        });
        let votes = case.iter_neighbour_homes().sorted().dedup_with_count();
        let candidates =
            methods.iter().flat_map(|(_, breakdown)| &breakdown.candidates).map(|candidate| candidate.area);
        Some(UserExplanation {
            user: name(user),
            truth: self.get_home(user),
            profile: self
                .network
                .declared_locations
                .get_profile(user)
                .map(|profile| profile.location.to_string()),
            relation,
            neighbour_count: case.iter_neighbours().count(),
            neighbours: listed.collect(),
            votes: votes.map(|(count, area)| (area, count as u32)).collect(),
            residents: candidates.sorted().dedup().map(|area| (area, case.count_residents(area))).collect(),
            methods,
        })
    }
}
