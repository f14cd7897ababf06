//! Predicts the home of one randomly selected labelled neighbour.

use crate::estimate::Abstention;
use crate::homes::candidate_scores::CandidateScores;
use crate::homes::case::Case;
use crate::homes::training::{Training, Voter};
use crate::study::{Method, MethodInfo, Request};

impl Method {
    /// The method that predicts the home of one labelled neighbour, selected with the seed.
    pub const RANDOM_NEIGHBOR: Self =
        Self(&MethodInfo::new("random-neighbor", "Random neighbour", "ランダム選択").with_local_evidence());
}

pub(super) struct RandomNeighbor {
    seed: u64,
}

impl Voter for RandomNeighbor {
    const METHOD: Method = Method::RANDOM_NEIGHBOR;

    fn new(_: &Training, _: &[u32], request: Request) -> Self {
        Self { seed: request.study.seed }
    }

    /// Scores the selected area 1 and all other areas 0.
    fn score_candidates(&self, case: &Case, scores: &mut CandidateScores) -> Result<(), Abstention> {
        scores.count_votes(case.iter_votes());
        let index = case.network.users.hash_user(case.user, self.seed).checked_rem(scores.sum_votes().into());
        let selected_area = index.and_then(|index| case.iter_neighbour_homes().nth(index as usize));
        for candidate in &mut scores.candidates {
            candidate.score = f64::from(Some(candidate.area) == selected_area);
        }
        Ok(())
    }
}
