//! Predicts the neighbour's home nearest to the true home, an upper bound for any method that selects a neighbour's
//! home.

use crate::estimate::Abstention;
use crate::homes::candidate_scores::CandidateScores;
use crate::homes::case::Case;
use crate::homes::training::{Training, Voter};
use crate::study::{Method, MethodInfo, Request};

impl Method {
    /// The method that reads the true home and predicts the neighbour's home nearest to it.
    pub const ORACLE: Self = Self(&MethodInfo {
        is_oracle: true,
        score_decimals: 1,
        ..MethodInfo::new("oracle", "Oracle (ceiling)", "オラクル（上限）").with_local_evidence()
    });
}

pub(super) struct Oracle;

impl Voter for Oracle {
    const METHOD: Method = Method::ORACLE;

    fn new(_: &Training, _: &[u32], _: Request) -> Self {
        Self
    }

    /// Scores each candidate by its negated error in kilometres.
    fn score_candidates(&self, case: &Case, scores: &mut CandidateScores) -> Result<(), Abstention> {
        scores.count_votes(case.iter_votes());
        let truth = case.true_home.ok_or(Abstention::NoTrainingLabels)?;
        for candidate in &mut scores.candidates {
            // Another area may have the same centre as the true area, and must not win the tie.
            let error_km =
                case.network.distances.get_distance(truth, candidate.area).to_km().max(f64::MIN_POSITIVE);
            candidate.score = if candidate.area == truth { 0.0 } else { -error_km };
        }
        Ok(())
    }
}
