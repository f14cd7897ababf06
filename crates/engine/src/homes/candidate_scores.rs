//! Scores the candidate areas of one user and selects the winner.

use std::cmp::{Ordering, Reverse};

use idokoro_areas::{AreaId, Row};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::case::Case;
use super::pair_sums::{PairSums, SymmetricTable};
use crate::estimate::{Abstention, Estimate};
use crate::inference::{Influence, PredictionConfidence};
use crate::study::{Source, Support, TieBreak};
use crate::words::InfluentialWord;

/// An area that a method scored for one user.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    /// The candidate area.
    pub area: AreaId,
    /// The number of neighbours who live in `area`.
    pub votes: u32,
    /// The score on the method's own scale. A higher score is better.
    pub score: f64,
}

/// The details of how one method scored the areas for one user.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScoreBreakdown {
    /// The method's estimate for the user.
    pub estimate: Estimate,
    /// The candidates, sorted from best to worst.
    pub candidates: Vec<Candidate>,
    /// The rule that decided between the top two candidates, or `None` if they did not tie.
    pub tie_break: Option<TieBreak>,
    /// The confidence of the prediction, or `None` if the method gave no probability.
    pub confidence: Option<PredictionConfidence>,
    /// The evidence behind the prediction, sorted by decreasing influence.
    pub influences: Vec<Influence>,
    /// The user's words that contributed most to the prediction, sorted by decreasing lift.
    pub words: Vec<InfluentialWord>,
}

impl From<Estimate> for ScoreBreakdown {
    fn from(estimate: Estimate) -> Self {
        let (candidates, tie_break, confidence, influences, words) = Default::default();
        Self { estimate, candidates, tie_break, confidence, influences, words }
    }
}

/// The scored candidates of one user. The buffers are reused between users, so an estimate does not allocate.
pub(crate) struct CandidateScores {
    /// The candidate areas with their current scores.
    pub candidates: Vec<Candidate>,
    /// The vote count by area during counting, and zero otherwise. The last slot is for blank votes.
    counts: Vec<u32>,
    voted_areas: Vec<usize>,
    sums: PairSums,
    is_winner_only: bool,
}

impl CandidateScores {
    /// Creates empty buffers for an atlas of `area_count` areas.
    pub fn new(area_count: usize) -> Self {
        Self {
            candidates: Vec::new(),
            counts: vec![0; area_count + 1],
            voted_areas: vec![0; area_count + 1],
            sums: PairSums::default(),
            is_winner_only: false,
        }
    }

    /// Creates buffers that may discard candidates that cannot win, without scoring them.
    pub fn new_winner_only(area_count: usize) -> Self {
        Self { is_winner_only: true, ..Self::new(area_count) }
    }

    /// Replaces the candidates with the areas in `votes`, each scored by its vote count. `None` is a blank vote.
    ///
    /// The loop avoids two unpredictable branches: blank votes are counted in a separate slot, and every vote is
    /// written to `voted_areas` in case it is the first for its area.
    #[inline]
    pub fn count_votes(&mut self, votes: impl Iterator<Item = Option<AreaId>>) {
        let (blank_slot, mut candidate_count) = (self.counts.len() - 1, 0);
        self.counts[blank_slot] = 1;
        for slot in votes.map(|vote| vote.map_or(blank_slot, AreaId::index)) {
            self.voted_areas[candidate_count] = slot;
            candidate_count += usize::from(self.counts[slot] == 0);
            self.counts[slot] += 1;
        }
        self.candidates.clear();
        self.candidates.extend(self.voted_areas[..candidate_count].iter().map(|&area| {
            let votes = std::mem::take(&mut self.counts[area]);
            Candidate { area: AreaId::new(area), votes, score: votes.into() }
        }));
    }

    /// Replaces the candidates with the areas in `votes`, each scored by the sum of its vote weights.
    pub fn count_weighted_votes(&mut self, votes: impl Iterator<Item = (AreaId, f64)> + Clone) {
        self.count_votes(votes.clone().map(|(area, _)| Some(area)));
        self.candidates.sort_unstable_by_key(|candidate| candidate.area);
        self.candidates.iter_mut().for_each(|candidate| candidate.score = 0.0);
        for (area, weight) in votes {
            let index = self.candidates.partition_point(|candidate| candidate.area < area);
            self.candidates[index].score += weight;
        }
    }

    /// Removes the candidates outside the coarse label of `case`, if it has one.
    #[inline]
    pub fn apply_coarse_label(&mut self, case: &Case) {
        if let Some(areas) = case.get_coarse_label() {
            self.candidates.retain(|candidate| areas.binary_search(&candidate.area).is_ok());
        }
    }

    /// Makes `area` the only candidate, adding it if necessary.
    pub fn retain_only(&mut self, area: AreaId) {
        let existing = self.candidates.iter().copied().find(|candidate| candidate.area == area);
        self.candidates.clear();
        self.candidates.push(existing.unwrap_or(Candidate { area, votes: 0, score: 0.0 }));
    }

    /// Returns the sum of the candidates' vote counts.
    pub fn sum_votes(&self) -> u32 {
        self.candidates.iter().map(|candidate| candidate.votes).sum()
    }

    /// Scores each candidate by summing `table[candidate][voted area]` over all votes and adding its `bias`.
    ///
    /// It must be called directly after counting, while each score is still the weight of the candidate's votes.
    #[inline]
    pub fn sum_over_votes<R: Row>(
        &mut self,
        case: &Case,
        table: SymmetricTable<impl Fn(AreaId) -> R>,
        bias: impl Fn(AreaId) -> f64,
    ) {
        // A coarse label may later remove the best candidate, so all candidates need a score in that case.
        if self.is_winner_only
            && case.get_coarse_label().is_none()
            && table.should_use_bounds(self.candidates.len())
        {
            self.sums.score_contenders(&mut self.candidates, table, bias);
        } else {
            self.sums.score_all(&mut self.candidates, table, bias);
        }
    }

    /// Returns the best candidate, or abstains if there is none.
    #[inline]
    pub fn select_winner(&self, case: &Case) -> Estimate {
        let max_score =
            self.candidates.iter().fold(f64::NEG_INFINITY, |top, candidate| top.max(candidate.score));
        let best = self
            .candidates
            .iter()
            .filter(|candidate| candidate.score == max_score)
            .max_by(|a, b| compare_candidates(case, a, b));
        best.map(|candidate| candidate.area).ok_or(Abstention::NoLabelledNeighbour)
    }

    /// Returns the vote counts, the runner-up and the tie-break rule behind `estimate`.
    pub fn compute_support(&self, case: &Case, estimate: Estimate) -> Support {
        let top_candidates = if estimate.is_ok() { self.select_top_k(case, 2) } else { Vec::new() };
        Support {
            labelled_neighbours: case.iter_neighbour_homes().count() as u32,
            votes: case.iter_neighbour_homes().filter(|&home| Ok(home) == estimate).count() as u32,
            runner_up: top_candidates
                .iter()
                .map(|candidate| candidate.area)
                .find(|&area| Ok(area) != estimate),
            tie_break: find_tie_break(&top_candidates, case),
            source: Source::Estimate,
        }
    }

    /// Returns all candidates in rank order, together with `estimate`.
    pub fn to_breakdown(&self, case: &Case, estimate: Estimate) -> ScoreBreakdown {
        let candidates = self.select_top_k(case, self.candidates.len());
        let tie_break = find_tie_break(&candidates, case).filter(|_| estimate.is_ok());
        ScoreBreakdown { candidates, tie_break, ..estimate.into() }
    }

    /// Returns the best `count` candidates, sorted from best to worst.
    fn select_top_k(&self, case: &Case, count: usize) -> Vec<Candidate> {
        let candidates = self.candidates.iter().copied();
        candidates.k_largest_by(count, |a, b| compare_candidates(case, a, b)).collect()
    }
}

/// Compares candidates by higher score, then by more training users, then by lower area code.
#[inline]
fn compare_candidates(case: &Case, a: &Candidate, b: &Candidate) -> Ordering {
    let tie_key = |candidate: &Candidate| (case.count_residents(candidate.area), Reverse(candidate.area));
    a.score.total_cmp(&b.score).then_with(|| tie_key(a).cmp(&tie_key(b)))
}

/// Returns the rule that ranked the first of `top_candidates` above the second, if their scores are equal.
fn find_tie_break(top_candidates: &[Candidate], case: &Case) -> Option<TieBreak> {
    let [winner, runner_up] = top_candidates.first_chunk()?;
    let by_residents = case.count_residents(winner.area) > case.count_residents(runner_up.area);
    let rule = if by_residents { TieBreak::MoreResidents } else { TieBreak::LowerCode };
    (winner.score == runner_up.score).then_some(rule)
}
