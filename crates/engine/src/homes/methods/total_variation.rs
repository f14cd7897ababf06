//! Propagates the weighted geometric median of the located neighbours for four rounds. A user is updated only if the
//! neighbours are close to that median (Compton, Jurgens and Allen 2014).

use idokoro_areas::{AreaId, Metres};
use itertools::Itertools;

use super::geometric_median::score_by_distance;
use crate::estimate::Abstention;
use crate::homes::candidate_scores::CandidateScores;
use crate::homes::case::Case;
use crate::homes::propagation::{PropagationRule, list_located_neighbours};
use crate::study::{Method, MethodInfo, PropagationGraph};

/// The paper's γ: the maximum median distance from a user to their neighbours.
const MAX_DISPERSION_KM: f64 = 100.0;

impl Method {
    /// The method that propagates along weighted links and abstains for users whose neighbours are dispersed.
    pub const TOTAL_VARIATION: Self = Self(&MethodInfo {
        score_decimals: 1,
        ..MethodInfo::new("total-variation", "Total variation", "全変動最小化")
    });
}

pub(super) struct TotalVariation;

impl PropagationRule for TotalVariation {
    const METHOD: Method = Method::TOTAL_VARIATION;
    const ROUNDS: usize = 4;

    fn score_candidates(
        case: &Case,
        graph: PropagationGraph,
        places: &[Option<AreaId>],
        scores: &mut CandidateScores,
    ) -> Result<(), Abstention> {
        let located = list_located_neighbours(case, graph, places);
        scores.count_weighted_votes(located.clone());
        score_by_distance(case, scores);
        scores.apply_coarse_label(case);
        let median = scores.select_winner(case)?;

        let distances = located.map(|(area, _)| case.network.distances.get_distance(median, area));
        let dispersion = Metres::compute_median_km(&distances.sorted_unstable().collect_vec());
        if dispersion.is_some_and(|km| km > MAX_DISPERSION_KM) {
            scores.retain_only(places[case.user.index()].ok_or(Abstention::ScatteredNeighbours)?);
        }
        Ok(())
    }
}
