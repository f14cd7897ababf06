//! Scores each candidate area by summing a table's entry for that area and each voted area.
//!
//! Scoring every candidate takes quadratic time. When only the winner is needed, each candidate first gets a cheap
//! upper bound from the votes per block of areas, and only the few that can still win are scored.

use std::sync::OnceLock;

use idokoro_areas::{AreaId, Row};
use itertools::Itertools;

use super::candidate_scores::Candidate;

/// Areas with consecutive codes are usually adjacent, which keeps a block's bound tight. The bound is valid in any
/// order.
const AREAS_PER_BLOCK: usize = 8;
/// The number of blocks that are summed in parallel SIMD lanes.
const LANES: usize = 16;
type Blocks = [[f32; LANES]];

/// For each area, the maximum table entry over the other areas of each block. A row is computed on first use.
#[derive(Debug)]
pub(crate) struct BlockMaxima(Vec<OnceLock<Box<Blocks>>>);

impl BlockMaxima {
    /// Creates an empty cache for `area_count` areas.
    pub fn new(area_count: usize) -> Self {
        Self(vec![OnceLock::new(); area_count])
    }

    fn lane_group_count(&self) -> usize {
        self.0.len().div_ceil(AREAS_PER_BLOCK * LANES)
    }

    #[inline]
    fn get_or_compute<R: Row>(&self, from: AreaId, row_of: impl Fn(AreaId) -> R) -> &Blocks {
        /// A relative margin that far exceeds the rounding error of a sum of maxima.
        const MARGIN: f32 = 1e-4;
        self.0[from.index()].get_or_init(|| {
            let (row, mut maxima) = (row_of(from), vec![[0.0; LANES]; self.lane_group_count()]);
            let blocks = (0..self.0.len()).map(AreaId::new).chunks(AREAS_PER_BLOCK);
            for (maximum, areas) in maxima.as_flattened_mut().iter_mut().zip(&blocks) {
                let max_entry = areas.filter(|&to| to != from).map(row).reduce(f32::max).unwrap_or(row(from));
                *maximum = max_entry + MARGIN * max_entry.abs();
            }
            maxima.into()
        })
    }
}

/// A symmetric table that holds a number for each pair of areas.
pub(crate) struct SymmetricTable<'a, F> {
    /// The function that returns the row of an area.
    pub get_row: F,
    /// The cached block maxima of the same table.
    pub block_maxima: &'a BlockMaxima,
}

impl<F> SymmetricTable<'_, F> {
    /// Returns whether bounding is faster than scoring all candidates. A bound is linear in the block count, and
    /// computing an area's maxima is linear in the area count.
    pub fn should_use_bounds(&self, candidate_count: usize) -> bool {
        const MAX_AREA_COUNT: usize = 4096;
        const MIN_CANDIDATE_COUNT: usize = 64;
        candidate_count >= MIN_CANDIDATE_COUNT && self.block_maxima.0.len() <= MAX_AREA_COUNT
    }
}

/// Scratch buffers that are reused between users.
#[derive(Default)]
pub(super) struct PairSums {
    terms: Vec<Term>,
    votes_by_block: Vec<[f32; LANES]>,
    /// The candidates, each preceded by an upper bound on its score.
    contenders: Vec<(f64, Candidate)>,
}

#[derive(Clone, Copy)]
struct Term {
    area: AreaId,
    votes: f64,
    sum: f64,
}

impl Term {
    #[inline]
    fn get_entry(&self, row: impl Row) -> f64 {
        row(self.area).into()
    }
}

impl PairSums {
    /// Loads `candidates` into `terms`. Each candidate's score must be the weight of its votes.
    #[inline]
    fn load_votes(&mut self, candidates: &mut [Candidate]) {
        /// Shorter lists are not worth sorting.
        const MIN_SORT_LENGTH: usize = 16;
        // After sorting, each row is read forwards, and adjacent codes share cache lines.
        if candidates.len() >= MIN_SORT_LENGTH {
            candidates.sort_unstable_by_key(|candidate| candidate.area);
        }
        self.terms.clear();
        self.terms.extend(candidates.iter().map(|it| Term { area: it.area, votes: it.score, sum: 0.0 }));
    }

    /// Sets each candidate's score to its vote-weighted table sum plus its `bias`.
    #[inline]
    pub fn score_all<R: Row>(
        &mut self,
        candidates: &mut [Candidate],
        SymmetricTable { get_row, .. }: SymmetricTable<impl Fn(AreaId) -> R>,
        bias: impl Fn(AreaId) -> f64,
    ) {
        self.load_votes(candidates);
        // Two rows at a time share the loads and stores of the terms, and their sums are independent.
        let mut remaining = self.terms.as_mut_slice();
        while let [a, b, later @ ..] = remaining {
            add_pair(a, b, later, [get_row(a.area), get_row(b.area)]);
            remaining = later;
        }
        if let [last] = remaining {
            last.sum += last.votes * last.get_entry(get_row(last.area));
        }
        for (candidate, term) in candidates.iter_mut().zip(&self.terms) {
            candidate.score = term.sum + bias(term.area);
        }
    }

    /// Scores and keeps a subset of `candidates` that includes all those with the maximum score.
    pub fn score_contenders<R: Row>(
        &mut self,
        candidates: &mut Vec<Candidate>,
        table: SymmetricTable<impl Fn(AreaId) -> R>,
        bias: impl Fn(AreaId) -> f64,
    ) {
        self.load_votes(candidates);
        self.compute_bounds(candidates, &table, &bias);
        let score = |area| sum_row(&self.terms, (table.get_row)(area)) + bias(area);
        let top_contender = self.contenders.iter().max_by(|a, b| a.0.total_cmp(&b.0));
        let mut best_score = top_contender.map_or(f64::NEG_INFINITY, |(_, candidate)| score(candidate.area));

        self.contenders.retain(|&(bound, _)| bound >= best_score);
        self.contenders.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        candidates.clear();
        for &(bound, candidate) in &self.contenders {
            if bound < best_score {
                break;
            }
            let score = score(candidate.area);
            best_score = best_score.max(score);
            candidates.push(Candidate { score, ..candidate });
        }
    }

    fn compute_bounds<R: Row>(
        &mut self,
        candidates: &[Candidate],
        SymmetricTable { get_row, block_maxima }: &SymmetricTable<impl Fn(AreaId) -> R>,
        bias: impl Fn(AreaId) -> f64,
    ) {
        let block_of = |area: AreaId| area.index() / AREAS_PER_BLOCK;
        self.votes_by_block.clear();
        self.votes_by_block.resize(block_maxima.lane_group_count(), [0.0; LANES]);
        for term in &self.terms {
            self.votes_by_block.as_flattened_mut()[block_of(term.area)] += term.votes as f32;
        }
        self.contenders.clear();
        for (&candidate, term) in candidates.iter().zip(&self.terms) {
            let maxima = block_maxima.get_or_compute(term.area, get_row);
            // The candidate's own votes use the diagonal entry instead of the block maximum.
            let diagonal_correction =
                term.get_entry(get_row(term.area)) - f64::from(maxima.as_flattened()[block_of(term.area)]);
            let sum = f64::from(compute_dot_product(&self.votes_by_block, maxima))
                + term.votes * diagonal_correction;
            self.contenders.push((sum + bias(term.area), candidate));
        }
    }
}

/// Accumulates the contributions between `a` and `b`, and between each of them and every term in `later`.
#[inline]
fn add_pair(a: &mut Term, b: &mut Term, later: &mut [Term], [row_of_a, row_of_b]: [impl Row; 2]) {
    let mut sum_of_a = a.votes * a.get_entry(row_of_a) + b.votes * b.get_entry(row_of_a);
    let mut sum_of_b = a.votes * a.get_entry(row_of_b) + b.votes * b.get_entry(row_of_b);
    for other in later {
        let (to_a, to_b) = (other.get_entry(row_of_a), other.get_entry(row_of_b));
        sum_of_a += other.votes * to_a;
        sum_of_b += other.votes * to_b;
        other.sum += a.votes * to_a + b.votes * to_b;
    }
    a.sum += sum_of_a;
    b.sum += sum_of_b;
}

/// Returns the vote-weighted sum of `row`, using four independent accumulators.
#[inline]
fn sum_row(terms: &[Term], row: impl Row) -> f64 {
    let (chunks, remainder) = terms.as_chunks::<4>();
    let mut sums = [0.0; 4];
    for chunk in chunks {
        sums = std::array::from_fn(|lane| sums[lane] + chunk[lane].votes * chunk[lane].get_entry(row));
    }
    sums.into_iter().chain(remainder.iter().map(|term| term.votes * term.get_entry(row))).sum()
}

#[inline]
fn compute_dot_product(a: &Blocks, b: &Blocks) -> f32 {
    let mut sums = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    let partial_sums: [f32; 4] =
        std::array::from_fn(|at| sums[at] + sums[at + 4] + sums[at + 8] + sums[at + 12]);
    partial_sums.iter().sum()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const AREA_COUNT: usize = 201;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        /// The areas lie at a few points on a line, optionally unsorted, so ties are common and blocks are dispersed.
        #[test]
        fn bounds_keep_every_top_scoring_candidate(
            mut places in prop::collection::vec(0..60_u8, AREA_COUNT),
            votes in prop::collection::btree_map(0..AREA_COUNT, 1..30_u32, 1..AREA_COUNT),
            is_sorted: bool,
            offset in -40..40_i8,
        ) {
            if is_sorted {
                places.sort_unstable();
            }
            let (places, block_maxima) = (&places, &BlockMaxima::new(AREA_COUNT));
            let get_row = |a: AreaId| move |b: AreaId| f32::from(offset) - f32::from(places[a.index()].abs_diff(places[b.index()]));
            let bias = |area: AreaId| (area.index() % 3) as f64;
            let counted = |(&area, &votes): (&usize, &u32)| Candidate { area: AreaId::new(area), votes, score: votes.into() };
            let [mut all, mut contenders] = [(); 2].map(|()| votes.iter().map(counted).collect_vec());

            PairSums::default().score_all(&mut all, SymmetricTable { get_row, block_maxima }, bias);
            PairSums::default().score_contenders(&mut contenders, SymmetricTable { get_row, block_maxima }, bias);
            let best = |scored: Vec<Candidate>| {
                scored.into_iter().sorted_by_key(|it| it.area).max_set_by(|a, b| a.score.total_cmp(&b.score))
            };
            prop_assert_eq!(best(contenders), best(all));
        }
    }
}
