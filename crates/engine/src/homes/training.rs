//! Defines the training data for home methods, and the adapter for methods that need only a [`Case`].

use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

use super::candidate_scores::{CandidateScores, ScoreBreakdown};
use super::case::Case;
use super::data::Dataset;
use super::network::Network;
use super::odds::LogOddsTables;
use super::post_places::AreaWeights;
use crate::cases::{CaseId, Labels};
use crate::estimate::{Abstention, Estimate};
use crate::graph::Relation;
use crate::progress::Cancelled;
use crate::study::{Estimator, Method, Predictions, Request, Split, Validation};

/// The network and the training labels of one split.
pub(crate) struct Training {
    /// The users and their links.
    pub network: Arc<Network>,
    /// The training labels. They exclude every target, so they are empty under leave-one-out.
    pub labels: Labels,
    /// Whether every label was derived from geotags, and therefore none from a profile.
    pub labels_are_from_geotags: bool,
    /// The geotags of labelled users, or `None` in an evaluation.
    pub geotags_of_labelled: Option<Arc<AreaWeights>>,
    /// The tables for the configured fixed decay, which all splits share.
    pub fixed_odds: Arc<OnceLock<Arc<LogOddsTables>>>,
    /// All labels. The field is private so that a method can read them only through a [`Case`].
    all_labels: Arc<Labels>,
    leaves_one_out: bool,
}

impl Training {
    pub(super) fn new(
        dataset: &Dataset,
        split: &Split,
        fixed_odds: &Arc<OnceLock<Arc<LogOddsTables>>>,
    ) -> Self {
        Self {
            network: dataset.network.clone(),
            labels: split.select_training_labels(&dataset.labels),
            geotags_of_labelled: split.validation.is_none().then(|| dataset.geotags_of_labelled.clone()),
            labels_are_from_geotags: dataset.labelled_by_geotags.len() == dataset.labels.entries().len(),
            fixed_odds: fixed_odds.clone(),
            all_labels: dataset.labels.clone(),
            leaves_one_out: split.validation == Some(Validation::LeaveOneOut),
        }
    }

    fn get_case_labels(&self) -> &Labels {
        if self.leaves_one_out { &self.all_labels } else { &self.labels }
    }
}

impl Request<'_> {
    pub(super) fn get_relation(&self) -> Relation {
        self.variant.relation.expect("every variant for homes has a relation")
    }
}

/// A method that scores the areas for each user from their [`Case`]. The highest score wins.
pub(super) trait Voter: Sized + Sync + 'static {
    const METHOD: Method;

    /// Creates the method. `residents` is the label count by area; under leave-one-out, the [`Case`] subtracts the
    /// user's own label.
    fn new(training: &Training, residents: &[u32], request: Request) -> Self;

    /// Performs any long, cancellable computation that is needed before the first user is scored.
    async fn precompute_state(&mut self, _: &Training, _: Request<'_>) -> Result<(), Cancelled> {
        Ok(())
    }

    /// Fills `scores` with the scored candidates of `case`, or returns the reason for abstaining.
    fn score_candidates(&self, case: &Case, scores: &mut CandidateScores) -> Result<(), Abstention>;
}

/// An adapter that runs a [`Voter`] as an [`Estimator`]. It stores nothing, because a voter is cheap to rebuild.
pub(super) struct Voting<V>(PhantomData<fn() -> V>);

async fn build_voter<V: Voter>(training: &Training, request: Request<'_>) -> Result<V, Cancelled> {
    let mut voter = V::new(training, training.get_case_labels().counts(), request);
    voter.precompute_state(training, request).await?;
    Ok(voter)
}

/// Returns the case and estimate for `user`, and leaves the scored candidates in `scores`.
#[inline]
fn estimate_user<'a, V: Voter>(
    voter: &V,
    training: &'a Training,
    relation: Relation,
    user: CaseId,
    scores: &mut CandidateScores,
) -> (Case<'a>, Estimate) {
    let mut case = Case::new(&training.network, training.get_case_labels(), relation, user.into());
    if V::METHOD.get_info().is_oracle {
        case.true_home = training.all_labels.get(user);
    }
    let scored = voter.score_candidates(&case, scores);
    scores.apply_coarse_label(&case);
    let estimate = scored.and_then(|()| scores.select_winner(&case));
    (case, estimate)
}

impl<V: Voter> Estimator<Dataset> for Voting<V> {
    const METHOD: Method = V::METHOD;

    async fn fit(_: &Training, _: Request<'_>) -> Result<Self, Cancelled> {
        Ok(Self(PhantomData))
    }

    async fn predict(&self, training: &Training, request: Request<'_>) -> Result<Predictions, Cancelled> {
        const USERS_PER_CHUNK: usize = 512;
        let (residents, relation) = (training.get_case_labels().counts(), request.get_relation());
        let (voter, Request { targets, is_prediction, counter, .. }) =
            (build_voter::<V>(training, request).await?, request);
        let predict_chunk = |users: &[CaseId]| {
            // A prediction also reports the runner-up, so it needs every candidate's score.
            let new_scores =
                if is_prediction { CandidateScores::new } else { CandidateScores::new_winner_only };
            let (mut scores, mut part) = (new_scores(residents.len()), Predictions::default());
            part.estimates.reserve(users.len());
            for &user in users {
                let (case, estimate) = estimate_user(&voter, training, relation, user, &mut scores);
                part.estimates.push(estimate);
                if is_prediction {
                    part.support.push(scores.compute_support(&case, estimate));
                }
            }
            part
        };
        let mut predictions = Predictions::default();
        counter
            .process_chunks(targets, USERS_PER_CHUNK, predict_chunk, |part| predictions.append(part))
            .await?;
        Ok(predictions)
    }

    async fn explain_case(
        &self,
        training: &Training,
        request: Request<'_>,
        user: CaseId,
        _: Estimate,
    ) -> Result<ScoreBreakdown, Cancelled> {
        let residents = training.get_case_labels().counts();
        let (voter, mut scores) =
            (build_voter::<V>(training, request).await?, CandidateScores::new(residents.len()));
        let (case, estimate) = estimate_user(&voter, training, request.get_relation(), user, &mut scores);
        Ok(scores.to_breakdown(&case, estimate))
    }
}
