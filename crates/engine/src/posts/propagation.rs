//! Solves F = (I + λL)⁻¹Y, with L = I − D^(−1/2) W D^(−1/2) (Zhou et al. 2004).
//!
//! The solver uses successive over-relaxation on a few areas at a time. A post far from every label has scores of
//! 1e-40 that still decide its area, so each post's tolerance is relative to the sum of its own scores.

use std::collections::VecDeque;

use idokoro_areas::AreaId;
use itertools::Itertools;

use super::graph::PostGraph;
use super::post::PostId;
use crate::cases::{CaseId, Labels};
use crate::estimate::{Abstention, Estimate};
use crate::parallel;
use crate::progress::{Cancelled, ProgressCounter};
use crate::study::Convergence;

/// The change in a post's scores, over their sum, below which it has converged.
pub(super) const TOLERANCE: f64 = 1e-6;
/// The tolerance for the score sums, which only set the scale of the convergence test.
const TOTALS_TOLERANCE: f64 = 1e-2;
/// The number of areas that are solved together, which fills one cache line for each post.
const LANE_COUNT: usize = 8;
/// A post with a smaller score sum takes the area of the neighbour through which a label first reaches it.
const MIN_TOTAL_SCORE: f64 = 1e-200;

/// The solver for one graph and one set of labels.
pub(super) struct Propagation<'a> {
    graph: &'a PostGraph,
    labels: &'a Labels,
    /// λ / (1 + λ). Then F = (1 − μ) Y + μ D^(−1/2) W D^(−1/2) F.
    mu: f64,
    tolerance: f64,
    /// The sum of each post's scores over all areas.
    totals: Vec<[f64; 1]>,
    convergence: Convergence,
}

impl<'a> Propagation<'a> {
    /// Creates the solver and computes each post's score sum. `tolerance` is relative to that sum.
    pub fn new(graph: &'a PostGraph, labels: &'a Labels, lambda: f64, tolerance: f64) -> Self {
        let (mu, (totals, convergence)) = (lambda / (1.0 + lambda), Default::default());
        let initial = Self { graph, labels, mu, tolerance: TOTALS_TOLERANCE, totals, convergence };
        let (totals, convergence) = initial.solve_by_relaxation(|_| [1.0], |_, [total]| total.abs());
        Self { tolerance, totals, convergence, ..initial }
    }

    /// Returns the columns of F for `areas`, of which there are at most `N`.
    pub fn compute_scores<const N: usize>(&self, areas: &[AreaId]) -> (Vec<[f64; N]>, Convergence) {
        let indicators = |label| std::array::from_fn(|lane| f64::from(areas.get(lane) == Some(&label)));
        parallel::with_wide_vectors(
            #[inline(always)]
            || self.solve_by_relaxation(indicators, |post, _| self.totals[post][0]),
        )
    }

    /// Runs sweeps until convergence. Only posts next to a change are visited, so an area with few labels costs
    /// little.
    #[inline(always)]
    fn solve_by_relaxation<const N: usize>(
        &self,
        indicators: impl Fn(AreaId) -> [f64; N],
        scale: impl Fn(usize, &[f64; N]) -> f64,
    ) -> (Vec<[f64; N]>, Convergence) {
        // Young's factor for a spectral radius of μ.
        let relaxation = 2.0 / (1.0 + (1.0 - self.mu * self.mu).sqrt());
        let (mut scores, mut is_stale) = (vec![[0.0; N]; self.graph.len()], vec![false; self.graph.len()]);
        for &(post, label) in self.labels.entries() {
            is_stale[post.index()] = indicators(label).contains(&1.0);
        }
        let mut sweeps = 0;
        while sweeps < Convergence::MAX_SWEEP_COUNT && is_stale.contains(&true) {
            sweeps += 1;
            for post in 0..scores.len() {
                if !std::mem::take(&mut is_stale[post]) {
                    continue;
                }
                let (row, mut from_links) = (&self.graph.rows[post], [0.0; N]);
                for &(other, weight) in row {
                    from_links
                        .iter_mut()
                        .zip(&scores[other.index()])
                        .for_each(|(sum, score)| *sum += f64::from(weight) * score);
                }
                let label_indicators = self.labels.get(CaseId(post as u32)).map_or([0.0; N], &indicators);
                let steps: [f64; N] = std::array::from_fn(|lane| {
                    relaxation
                        * ((1.0 - self.mu) * label_indicators[lane] + self.mu * from_links[lane]
                            - scores[post][lane])
                });
                scores[post].iter_mut().zip(steps).for_each(|(score, step)| *score += step);
                let allowed = self.tolerance * scale(post, &scores[post]).max(MIN_TOTAL_SCORE);
                if steps.iter().any(|step| step.abs() > allowed) {
                    is_stale[post] = true;
                    row.iter().for_each(|(other, _)| is_stale[other.index()] = true);
                }
            }
        }
        (scores, Convergence { sweeps })
    }

    /// Returns the highest-scoring area of each of `targets`. Scores within the solver's tolerance are a tie.
    pub async fn predict_areas(
        &self,
        targets: &[PostId],
        counter: &ProgressCounter<'_>,
    ) -> Result<(Vec<Estimate>, Convergence), Cancelled> {
        let sources = self.find_score_sources();
        let target_sources = targets.iter().map(|target| sources[target.index()]).collect_vec();
        let margin = 1.0 + 20.0 * self.tolerance;
        let keep_better = |best: &mut (f64, Estimate), candidate: (f64, Estimate)| {
            if candidate.0 > best.0 * margin {
                *best = candidate;
            }
        };
        let unreached = (0.0, Err(Abstention::NoLabelInReach));
        let (mut best, mut convergence) = (vec![unreached; targets.len()], self.convergence);
        for step in self.labels.rank_areas().chunks(LANE_COUNT * parallel::thread_count()) {
            let blocks = parallel::map(step.chunks(LANE_COUNT), |areas| {
                let (scores, convergence) = self.compute_scores::<LANE_COUNT>(areas);
                let best_of_block = |source: &Option<PostId>| {
                    let mut best = unreached;
                    let scores = source.iter().flat_map(|source| scores[source.index()]);
                    scores.zip(areas).for_each(|(score, &area)| keep_better(&mut best, (score, Ok(area))));
                    best
                };
                (target_sources.iter().map(best_of_block).collect_vec(), convergence)
            });
            for (candidates, block_convergence) in blocks {
                best.iter_mut().zip(candidates).for_each(|(best, candidate)| keep_better(best, candidate));
                convergence = convergence.max(block_convergence);
            }
            counter.advance_by(0).await?;
        }
        Ok((best.into_iter().map(|(_, estimate)| estimate).collect(), convergence))
    }

    /// Returns, for each post, the post whose scores it uses: itself, unless its sum is under `MIN_TOTAL_SCORE`. The
    /// entry is `None` if no label is reachable.
    fn find_score_sources(&self) -> Vec<Option<PostId>> {
        let has_usable_scores = |post: &PostId| self.totals[post.index()][0] > MIN_TOTAL_SCORE;
        let mut sources = (0..self.graph.len() as u32)
            .map(|post| Some(CaseId(post)).filter(has_usable_scores))
            .collect_vec();
        let mut frontier: VecDeque<_> = sources.iter().flatten().copied().collect();
        while let Some(post) = frontier.pop_front() {
            for &(other, _) in &self.graph.rows[post.index()] {
                if sources[other.index()].is_none() {
                    sources[other.index()] = sources[post.index()];
                    frontier.push_back(other);
                }
            }
        }
        sources
    }
}

#[cfg(test)]
mod tests;
