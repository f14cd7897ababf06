//! Runs iterative label propagation. Each round estimates every unlabelled user from the neighbours' locations in the
//! previous round.

use std::marker::PhantomData;

use idokoro_areas::AreaId;
use itertools::{Either, Itertools};

use super::candidate_scores::CandidateScores;
use super::case::Case;
use super::training::{Training, Voter};
use crate::estimate::Abstention;
use crate::graph::UserId;
use crate::progress::Cancelled;
use crate::study::{Method, PropagationGraph, Request};

/// The update rule that is applied to one user in each round.
pub(super) trait PropagationRule: 'static {
    const METHOD: Method;
    const ROUNDS: usize;

    /// Scores as [`Voter::score_candidates`] does. `places` holds each user's training label, or else their latest
    /// estimate.
    fn score_candidates(
        case: &Case,
        graph: PropagationGraph,
        places: &[Option<AreaId>],
        scores: &mut CandidateScores,
    ) -> Result<(), Abstention>;
}

/// Returns the area in `places` and the link's weight for each located neighbour of `case` in `graph`.
pub(super) fn list_located_neighbours(
    case: &Case,
    graph: PropagationGraph,
    places: &[Option<AreaId>],
) -> impl Iterator<Item = (AreaId, f64)> + Clone {
    let (network, user) = (case.network, case.user);
    match graph {
        PropagationGraph::Relation => Either::Left(case.iter_neighbours().filter_map(move |other| {
            Some((places[other.index()]?, network.graph.get_amount(user, other).into()))
        })),
        PropagationGraph::Reciprocated => Either::Right(
            network
                .list_reciprocated(user)
                .filter_map(|(other, weight)| Some((places[other.index()]?, weight.into()))),
        ),
    }
}

/// An adapter that runs a [`PropagationRule`] as a [`Voter`]. Scoring a target performs the last round.
pub(super) struct Propagation<S> {
    places: Vec<Option<AreaId>>,
    graph: PropagationGraph,
    rule: PhantomData<fn() -> S>,
}

impl<S: PropagationRule> Voter for Propagation<S> {
    const METHOD: Method = S::METHOD;

    fn new(training: &Training, _: &[u32], request: Request) -> Self {
        Self {
            places: training.labels.by_case().to_vec(),
            graph: request.study.propagation_graph,
            rule: PhantomData,
        }
    }

    async fn precompute_state(&mut self, training: &Training, request: Request<'_>) -> Result<(), Cancelled> {
        const USERS_PER_CHUNK: usize = 1024;
        let (Training { network, labels, .. }, relation) = (training, request.get_relation());
        let (unlabelled, progress) =
            (labels.iter_unlabelled().map(UserId::from).collect_vec(), request.counter.to_uncounted());
        for _ in 1..S::ROUNDS {
            let estimate_home = |scores: &mut CandidateScores, &user: &UserId| {
                let case = Case::new(network, labels, relation, user);
                S::score_candidates(&case, self.graph, &self.places, scores).ok()?;
                scores.apply_coarse_label(&case);
                scores.select_winner(&case).ok()
            };
            let new_scores = || CandidateScores::new_winner_only(labels.counts().len());
            let estimates =
                progress.map_items(&unlabelled, USERS_PER_CHUNK, new_scores, estimate_home).await?;
            for (user, estimate) in unlabelled.iter().zip(estimates) {
                self.places[user.index()] = estimate;
            }
        }
        Ok(())
    }

    fn score_candidates(&self, case: &Case, scores: &mut CandidateScores) -> Result<(), Abstention> {
        S::score_candidates(case, self.graph, &self.places, scores)
    }
}
