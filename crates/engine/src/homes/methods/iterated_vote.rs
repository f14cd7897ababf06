//! Runs majority vote in two rounds. First-round estimates vote for the users who have no labelled neighbour.

use idokoro_areas::AreaId;

use crate::estimate::Abstention;
use crate::homes::candidate_scores::CandidateScores;
use crate::homes::case::Case;
use crate::homes::training::{Training, Voter};
use crate::study::{Method, MethodInfo, Request};

impl Method {
    /// The method that runs a majority vote, and then a second vote over the first round's estimates.
    pub const ITERATED_VOTE: Self = Self(&MethodInfo::new("iterated-vote", "Iterated vote", "反復多数決"));
}

pub(super) struct IteratedVote {
    /// Each user's training label, or else their first-round estimate.
    first_round: Vec<Option<AreaId>>,
}

impl Voter for IteratedVote {
    const METHOD: Method = Method::ITERATED_VOTE;

    fn new(Training { network, labels, .. }: &Training, residents: &[u32], request: Request) -> Self {
        let mut scores = CandidateScores::new(residents.len());
        let mut vote = |user| {
            let case = Case::new(network, labels, request.get_relation(), user);
            scores.count_votes(case.iter_votes());
            scores.select_winner(&case).ok()
        };
        Self {
            first_round: network
                .users
                .iter_ids()
                .map(|user| labels.get(user).or_else(|| vote(user)))
                .collect(),
        }
    }

    fn score_candidates(&self, case: &Case, scores: &mut CandidateScores) -> Result<(), Abstention> {
        scores.count_votes(case.iter_votes());
        if scores.candidates.is_empty() {
            scores.count_votes(case.iter_neighbours().map(|neighbour| self.first_round[neighbour.index()]));
        }
        Ok(())
    }
}
