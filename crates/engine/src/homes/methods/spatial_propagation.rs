//! Propagates the geometric median of the located neighbours for five rounds (Jurgens 2013).

use idokoro_areas::AreaId;

use super::geometric_median::score_by_distance;
use crate::estimate::Abstention;
use crate::homes::candidate_scores::CandidateScores;
use crate::homes::case::Case;
use crate::homes::propagation::{PropagationRule, list_located_neighbours};
use crate::study::{Method, MethodInfo, PropagationGraph};

impl Method {
    /// The method that iterates the geometric median, so that each round's estimates locate further users.
    pub const SPATIAL_PROPAGATION: Self = Self(&MethodInfo {
        score_decimals: 1,
        ..MethodInfo::new("spatial-propagation", "Spatial propagation", "空間ラベル伝搬")
    });
}

pub(super) struct SpatialPropagation;

impl PropagationRule for SpatialPropagation {
    const METHOD: Method = Method::SPATIAL_PROPAGATION;
    const ROUNDS: usize = 5;

    fn score_candidates(
        case: &Case,
        graph: PropagationGraph,
        places: &[Option<AreaId>],
        scores: &mut CandidateScores,
    ) -> Result<(), Abstention> {
        scores.count_votes(list_located_neighbours(case, graph, places).map(|(area, _)| Some(area)));
        score_by_distance(case, scores);
        Ok(())
    }
}
