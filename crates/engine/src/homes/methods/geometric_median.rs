//! Predicts the neighbour's home that minimises the total distance to all the others (Jurgens 2013).

use crate::estimate::Abstention;
use crate::homes::candidate_scores::CandidateScores;
use crate::homes::case::Case;
use crate::homes::pair_sums::SymmetricTable;
use crate::homes::training::{Training, Voter};
use crate::study::{Method, MethodInfo, Request};

impl Method {
    /// The method that predicts the neighbour's home with the smallest total distance to the others.
    pub const GEOMETRIC_MEDIAN: Self = Self(&MethodInfo {
        score_decimals: 1,
        ..MethodInfo::new("geometric-median", "Geometric median", "幾何中央値").with_local_evidence()
    });
}

pub(super) struct GeometricMedian;

impl Voter for GeometricMedian {
    const METHOD: Method = Method::GEOMETRIC_MEDIAN;

    fn new(_: &Training, _: &[u32], _: Request) -> Self {
        Self
    }

    fn score_candidates(&self, case: &Case, scores: &mut CandidateScores) -> Result<(), Abstention> {
        scores.count_votes(case.iter_votes());
        score_by_distance(case, scores);
        Ok(())
    }
}

/// Sets each counted candidate's score to the negated sum of its distances to all votes, in kilometres.
pub(super) fn score_by_distance(case: &Case, scores: &mut CandidateScores) {
    let get_row = |area| {
        let metres_to = case.network.distances.get_lazy_row(area);
        move |other| -metres_to(other)
    };
    scores.sum_over_votes(
        case,
        SymmetricTable { get_row, block_maxima: &case.network.distance_bounds },
        |_| 0.0,
    );
    for candidate in &mut scores.candidates {
        candidate.score /= 1000.0;
    }
}
