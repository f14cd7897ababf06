//! Predicts the area with the most training users, ignoring the graph.

use std::cmp::Reverse;

use idokoro_areas::AreaId;
use itertools::Itertools;

use crate::estimate::Abstention;
use crate::homes::candidate_scores::{Candidate, CandidateScores};
use crate::homes::case::{Case, iter_inhabited_areas};
use crate::homes::training::{Training, Voter};
use crate::study::{Method, MethodInfo, Request};

impl Method {
    /// The baseline method, for either task, that predicts the area with the most labels.
    pub const MOST_COMMON: Self =
        Self(&MethodInfo::new("most-common", "Most common", "最頻エリア").with_local_evidence());
}

pub(super) struct MostCommon {
    /// The three areas with the most labels. Hiding one user cannot move any other area into the top two.
    top_areas: Vec<AreaId>,
}

impl Voter for MostCommon {
    const METHOD: Method = Method::MOST_COMMON;

    fn new(_: &Training, residents: &[u32], _: Request) -> Self {
        let largest = iter_inhabited_areas(residents)
            .k_largest_by_key(3, |&(area, residents)| (residents, Reverse(area)));
        Self { top_areas: largest.map(|(area, _)| area).collect() }
    }

    /// Scores each area by its number of training users.
    fn score_candidates(&self, case: &Case, scores: &mut CandidateScores) -> Result<(), Abstention> {
        let inhabited = self.top_areas.iter().filter(|&&area| case.count_residents(area) > 0);
        scores.candidates.clear();
        scores.candidates.extend(inhabited.map(|&area| Candidate {
            area,
            votes: 0,
            score: case.count_residents(area).into(),
        }));
        if scores.candidates.is_empty() { Err(Abstention::NoTrainingLabels) } else { Ok(()) }
    }
}
