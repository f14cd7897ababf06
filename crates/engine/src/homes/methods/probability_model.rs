//! Predicts the home that maximises the likelihood of the user's present and absent links (Backstrom et al. 2010).

use std::sync::{Arc, OnceLock};

use idokoro_areas::{AreaId, Distances};

use crate::decay::DecaySetting;
use crate::estimate::Abstention;
use crate::homes::candidate_scores::CandidateScores;
use crate::homes::case::Case;
use crate::homes::odds::LogOddsTables;
use crate::homes::pair_sums::SymmetricTable;
use crate::homes::relation_profile::measure_decay;
use crate::homes::residents::Residents;
use crate::homes::training::{Training, Voter};
use crate::study::{Method, MethodInfo, Request};
use crate::sum_strategy::SumStrategy;

impl Method {
    /// The method that predicts the home with the maximum likelihood under a distance decay.
    pub const PROBABILITY_MODEL: Self = Self(&MethodInfo {
        supports_leave_one_out: |decay| decay != DecaySetting::Fitted,
        score_decimals: 4,
        ..MethodInfo::new("probability-model", "Probability model", "確率モデル").with_local_evidence()
    });
}

pub(super) struct ProbabilityModel {
    /// The tables for the decay, or `None` if the decay could not be fitted.
    odds: Option<Arc<LogOddsTables>>,
    residents: Residents,
    /// For each area, the log-likelihood that someone there is linked to no training user.
    log_no_links: Vec<OnceLock<f64>>,
}

impl Voter for ProbabilityModel {
    const METHOD: Method = Method::PROBABILITY_MODEL;

    fn new(training: &Training, residents: &[u32], request: Request) -> Self {
        let build_tables = |decay| Arc::new(LogOddsTables::new(decay, residents.len()));
        let odds = match request.study.decay {
            DecaySetting::Fixed(decay) => {
                Some(training.fixed_odds.get_or_init(|| build_tables(decay)).clone())
            }
            DecaySetting::Fitted => measure_decay(
                &training.network,
                &training.labels,
                request.get_relation(),
                SumStrategy::select_for_prediction,
            )
            .fit()
            .map(build_tables),
        };
        Self {
            odds,
            residents: Residents::new(
                residents,
                &training.network.distances,
                SumStrategy::select_for_prediction,
            ),
            log_no_links: vec![OnceLock::new(); residents.len()],
        }
    }

    /// Scores each candidate by its log-likelihood.
    fn score_candidates(&self, case: &Case, scores: &mut CandidateScores) -> Result<(), Abstention> {
        scores.count_votes(case.iter_votes());
        let odds = self.odds.as_ref().ok_or(Abstention::NoFit)?;
        let distances = &case.network.distances;
        let get_total = |area: AreaId| {
            *self.log_no_links[area.index()].get_or_init(|| self.sum_log_no_link(area, odds, distances))
        };
        let log_no_links =
            case.exclude_own_label(get_total, |area| odds.get_log_no_link_row(area, distances));
        let get_row = |area| odds.get_log_odds_row(area, distances);
        scores.sum_over_votes(
            case,
            SymmetricTable { get_row, block_maxima: &odds.log_odds_maxima },
            log_no_links,
        );
        Ok(())
    }
}

impl ProbabilityModel {
    fn sum_log_no_link(&self, from: AreaId, odds: &LogOddsTables, distances: &Distances) -> f64 {
        match self.residents.strategy {
            SumStrategy::Rows => {
                let row = odds.get_log_no_link_slice(from, distances);
                self.residents.sum_terms(|area| row[area.index()])
            }
            SumStrategy::Pairs => self.residents.sum_terms(odds.get_log_no_link_row(from, distances)),
            SumStrategy::Clusters => {
                let mut sum = 0.0;
                self.residents.for_each_distance(from, distances, |distance, residents| {
                    sum += f64::from(residents) * f64::from(odds.compute_log_no_link(distance));
                });
                sum
            }
        }
    }
}
