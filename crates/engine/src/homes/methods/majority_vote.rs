//! Predicts the most frequent home among the neighbours (Davis Jr. et al. 2011; Hironaka et al. 2017, equation 3).

use crate::estimate::Abstention;
use crate::homes::candidate_scores::CandidateScores;
use crate::homes::case::Case;
use crate::homes::training::{Training, Voter};
use crate::study::{Method, MethodInfo, Request};

impl Method {
    /// The method that predicts the most frequent home among the neighbours.
    pub const MAJORITY_VOTE: Self =
        Self(&MethodInfo::new("majority-vote", "Majority vote", "多数決").with_local_evidence());
}

/// Majority vote, with the limits outside which it abstains. Only labelled neighbours are counted.
pub(super) struct MajorityVote {
    min_neighbours: u32,
    max_neighbours: Option<u32>,
    /// The minimum vote count of the winning area.
    min_votes: u32,
}

impl Voter for MajorityVote {
    const METHOD: Method = Method::MAJORITY_VOTE;

    fn new(_: &Training, _: &[u32], Request { study, .. }: Request) -> Self {
        Self {
            min_neighbours: study.min_neighbours,
            max_neighbours: study.max_neighbours,
            min_votes: study.min_votes,
        }
    }

    fn score_candidates(&self, case: &Case, scores: &mut CandidateScores) -> Result<(), Abstention> {
        scores.count_votes(case.iter_votes());
        let votes = scores.candidates.iter().map(|candidate| candidate.votes).max();
        let (votes, neighbours) = (votes.ok_or(Abstention::NoLabelledNeighbour)?, scores.sum_votes());
        if neighbours < self.min_neighbours {
            Err(Abstention::TooFewNeighbours)
        } else if self.max_neighbours.is_some_and(|limit| neighbours > limit) {
            Err(Abstention::TooManyNeighbours)
        } else if votes < self.min_votes {
            Err(Abstention::TooFewVotes)
        } else {
            Ok(())
        }
    }
}
