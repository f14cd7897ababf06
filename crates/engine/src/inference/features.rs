//! Extracts the features that describe each outcome of a case to the model.

use std::array::from_fn;

use idokoro_areas::AreaId;
use itertools::Itertools;

use super::outcomes::{Column, MAX_OUTCOME_COUNT, Outcomes};
use super::prior::{Prior, SCALE_COUNT, compute_squared_chord};
use super::votes::{CASE_FEATURE_COUNT, EVIDENCE_KIND_COUNT, Evidence, Votes, select_top_areas};
use crate::parallel::with_wide_vectors;

/// The indices of the features. Those below `PER_KIND` are offsets within one kind of evidence.
pub(super) mod feature {
    /// The log ratio of the area's votes to its prior share.
    pub const LIFT: usize = 0;
    /// The log ratio of the parent's votes to its prior share.
    pub const PARENT_LIFT: usize = 1;
    /// The area's fraction of the votes.
    pub const SHARE: usize = 2;
    /// The first of the log ratios for the area's neighbourhood, one for each scale.
    pub const NEAR_LIFT: usize = 3;
    /// The first of the log likelihoods of all votes given a location in the area, one for each scale.
    pub const LIKELIHOOD: usize = NEAR_LIFT + super::SCALE_COUNT;
    /// The number of features of one kind of evidence.
    pub const PER_KIND: usize = LIKELIHOOD + super::SCALE_COUNT;

    /// The log of the prior share. This feature and the next ones follow those of all kinds of evidence.
    pub const LOG_PRIOR: usize = super::EVIDENCE_KIND_COUNT * PER_KIND;
    /// 1 if the outcome is the remainder of a parent, and otherwise 0.
    pub const IS_REMAINDER: usize = LOG_PRIOR + 1;
    /// 1 if the outcome holds all areas that are in no other outcome, and otherwise 0.
    pub const IS_ELSEWHERE: usize = IS_REMAINDER + 1;
    /// The first of the log prior densities around the area, one for each scale.
    pub const DENSITY: usize = IS_ELSEWHERE + 1;
    /// The total number of features.
    pub const COUNT: usize = DENSITY + super::SCALE_COUNT;
}

/// Logarithms are divided by this, which keeps every feature near 1.
pub(super) const NATS_PER_UNIT: f32 = 4.0;
/// The number of case-level inputs: the vote total of each kind of evidence, and the case features.
pub(super) const CONTEXT_SIZE: usize = EVIDENCE_KIND_COUNT + CASE_FEATURE_COUNT;

/// The outcomes of one case, with their features. It is reused from case to case.
#[derive(Clone, Default)]
pub(crate) struct Features {
    pub(super) outcomes: Outcomes,
    /// The feature columns, each with its feature index. A kind of evidence without votes has no columns.
    pub(super) columns: Vec<(usize, Column)>,
    pub(super) context: [f32; CONTEXT_SIZE],
}

impl Features {
    /// Chooses the outcomes of the case that `votes` are for, and replaces the features with theirs.
    pub fn extract_from_votes(&mut self, votes: &Votes, prior: &Prior) {
        let voted = find_top_voted_areas(votes);
        self.outcomes.select_candidates(&voted, prior);
        for (context, &count) in self.context.iter_mut().zip(votes.totals.iter().chain(&votes.case_features))
        {
            *context = approximate_log1p(count);
        }
        let prior_features = PriorFeatures::new(&self.outcomes, prior);
        self.columns.clear();
        with_wide_vectors(
            #[inline(always)]
            || add_evidence(&mut self.columns, votes, &voted, &prior_features),
        );

        let (area_count, last) = (self.outcomes.areas.len(), self.outcomes.len() - 1);
        self.columns.extend([
            (feature::LOG_PRIOR, self.outcomes.prior.map(compute_log_share)),
            (feature::IS_REMAINDER, from_fn(|index| f32::from((area_count..last).contains(&index)))),
            (feature::IS_ELSEWHERE, from_fn(|index| f32::from(index == last))),
        ]);
        for (scale, density) in prior_features.density.iter().enumerate() {
            self.columns.push((feature::DENSITY + scale, density.map(compute_log_share)));
        }
    }
}

/// Returns the areas with the largest fractions of `votes`, summed over the kinds of evidence, in descending order.
fn find_top_voted_areas(votes: &Votes) -> Vec<AreaId> {
    /// Only this many areas spread their votes to their neighbourhood, which bounds the cost of a case.
    const MAX_AREA_COUNT: usize = 40;
    /// Keeps a kind with a vote total near zero from counting as much as the others.
    const TOTAL_SMOOTHING: f32 = 0.1;
    let active_kinds = votes.totals.iter().enumerate().filter(|&(_, &total)| total != 0.0);
    let per_vote = active_kinds.map(|(kind, total)| (kind, 1.0 / (total + TOTAL_SMOOTHING))).collect_vec();
    let shares = votes.by_area.entries().iter().map(|(area, weights)| {
        (*area, per_vote.iter().map(|&(kind, per_vote)| weights[kind] * per_vote).sum())
    });
    select_top_areas(shares.collect(), MAX_AREA_COUNT).into_iter().map(|(area, _)| area).collect()
}

/// Fills `columns`, which must be empty, with the features of each kind of evidence that has votes.
#[inline(always)]
fn add_evidence(
    columns: &mut Vec<(usize, Column)>,
    votes: &Votes,
    voted: &[AreaId],
    prior_features: &PriorFeatures,
) {
    let kinds = votes.iter_kinds().map(|kind| kind as usize).collect_vec();
    for kind in &kinds {
        let first = kind * feature::PER_KIND;
        columns.extend((first..first + feature::PER_KIND).map(|number| (number, [0.0; MAX_OUTCOME_COUNT])));
    }
    for &area in voted {
        let (contribution, weights) =
            (prior_features.compute_contribution(area), votes.by_area.get(area).copied().unwrap_or_default());
        for (&kind, kind_columns) in kinds.iter().zip(columns.chunks_mut(feature::PER_KIND)) {
            if weights[kind] > 0.0 {
                contribution.add_to_columns(kind_columns, weights[kind]);
            }
        }
    }
    let listed_votes =
        prior_features.outcomes.areas.iter().map(|&area| votes.by_area.get(area)).collect_vec();
    for (&kind, kind_columns) in kinds.iter().zip(columns.chunks_mut(feature::PER_KIND)) {
        let mut outcome_votes =
            from_fn(|index| listed_votes.get(index).copied().flatten().map_or(0.0, |weights| weights[kind]));
        if kind == Evidence::Profile as usize {
            add_unlisted_votes(&mut outcome_votes, votes, kind, prior_features);
        }
        finalize_features(kind_columns, &outcome_votes, votes.totals[kind], &prior_features.outcomes.prior);
    }
}

/// Adds to `outcome_votes` the votes for outcomes of several areas. A profile may name a whole region, of which few
/// areas are listed.
fn add_unlisted_votes(
    outcome_votes: &mut Column,
    votes: &Votes,
    kind: usize,
    prior_features: &PriorFeatures,
) {
    for &(area, weights) in votes.by_area.entries().iter().filter(|(_, weights)| weights[kind] > 0.0) {
        let outcome = prior_features.outcomes.find_outcome(area, prior_features.prior);
        if outcome >= prior_features.outcomes.areas.len() {
            outcome_votes[outcome] += weights[kind];
        }
    }
}

/// Converts the sums in `columns` to features. `outcome_votes` has one kind's votes for each outcome, out of `total`.
#[inline(always)]
fn finalize_features(columns: &mut [(usize, Column)], outcome_votes: &Column, total: f32, prior: &Column) {
    // The features grow with a small vote total, and depend only on the fractions for a large one.
    let (per_vote, damping) = (1.0 / (1.0 + total), 1.0 / (1.0 + total).sqrt());
    columns[feature::LIFT].1 =
        from_fn(|index| approximate_log1p(outcome_votes[index] / prior[index].max(1e-9)));
    columns[feature::PARENT_LIFT].1 = columns[feature::PARENT_LIFT].1.map(approximate_log1p);
    columns[feature::SHARE].1 = outcome_votes.map(|own| own * per_vote);
    for (_, near) in &mut columns[feature::NEAR_LIFT..feature::LIKELIHOOD] {
        *near = near.map(approximate_log1p);
    }
    for (_, likelihood) in &mut columns[feature::LIKELIHOOD..] {
        *likelihood = likelihood.map(|sum| sum * damping);
    }
}

/// The quantities of each outcome that depend only on the prior.
struct PriorFeatures<'a> {
    outcomes: &'a Outcomes,
    prior: &'a Prior<'a>,
    /// The index of each outcome's parent, or `u32::MAX` for an outcome that has none.
    parents: [u32; MAX_OUTCOME_COUNT],
    inverse_parent_share: Column,
    /// The kernel density of the prior at each scale. It is 1 for an outcome that is not a single area.
    density: [Column; SCALE_COUNT],
    /// The inverse of `density`, or 0 for an outcome that is not a single area.
    inverse_density: [Column; SCALE_COUNT],
    /// The centre of each outcome that is a single area, by axis.
    points: [Column; 3],
}

impl<'a> PriorFeatures<'a> {
    fn new(outcomes: &'a Outcomes, prior: &'a Prior) -> Self {
        let (mut parents, mut inverse_parent_share) =
            ([u32::MAX; MAX_OUTCOME_COUNT], [0.0; MAX_OUTCOME_COUNT]);
        let area_parents = outcomes.areas.iter().map(|&area| prior.areas[area].parent);
        for (index, parent) in area_parents.chain(outcomes.parents.iter().copied()).enumerate() {
            parents[index] = parent.index() as u32;
            inverse_parent_share[index] = 1.0 / prior.get_parent_share(parent);
        }
        let (mut density, mut inverse_density) =
            ([[1.0; MAX_OUTCOME_COUNT]; SCALE_COUNT], [[0.0; MAX_OUTCOME_COUNT]; SCALE_COUNT]);
        for (index, &area) in outcomes.areas.iter().enumerate() {
            for (scale, &area_density) in prior.get_neighbourhood(area).density.iter().enumerate() {
                density[scale][index] = area_density;
                inverse_density[scale][index] = 1.0 / area_density;
            }
        }
        let points = from_fn(|axis| {
            from_fn(|index| outcomes.areas.get(index).map_or(0.0, |&area| prior.get_point(area)[axis]))
        });
        Self { outcomes, prior, parents, inverse_parent_share, density, inverse_density, points }
    }

    #[inline(always)]
    fn compute_contribution(&self, area: AreaId) -> VoteContribution {
        let (prior, [x, y, z]) = (self.prior, &self.points);
        let (parent, point) = (prior.areas[area].parent.index() as u32, prior.get_point(area));
        let mut vote = VoteContribution::default();
        for index in 0..MAX_OUTCOME_COUNT {
            let square = compute_squared_chord(point, [x[index], y[index], z[index]]);
            vote.in_parent[index] =
                f32::from(self.parents[index] == parent) * self.inverse_parent_share[index];
            for scale in 0..SCALE_COUNT {
                vote.near[scale][index] =
                    prior.evaluate_kernel(scale, square) * self.inverse_density[scale][index];
                vote.likelihood[scale][index] = approximate_log1p(vote.near[scale][index]);
            }
        }
        vote
    }
}

/// The amount that one vote for an area adds to each outcome's sums, relative to the prior.
#[derive(Default)]
struct VoteContribution {
    in_parent: Column,
    near: [Column; SCALE_COUNT],
    likelihood: [Column; SCALE_COUNT],
}

impl VoteContribution {
    #[inline(always)]
    fn add_to_columns(&self, kind_columns: &mut [(usize, Column)], weight: f32) {
        add_scaled(&mut kind_columns[feature::PARENT_LIFT].1, weight, &self.in_parent);
        for scale in 0..SCALE_COUNT {
            add_scaled(&mut kind_columns[feature::NEAR_LIFT + scale].1, weight, &self.near[scale]);
            add_scaled(&mut kind_columns[feature::LIKELIHOOD + scale].1, weight, &self.likelihood[scale]);
        }
    }
}

#[inline]
pub(super) fn add_scaled<const N: usize>(sums: &mut [f32; N], factor: f32, terms: &[f32; N]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}

/// Returns the logarithm of `share`, offset to be zero at 0.01. It levels off below 1e-7.
#[inline]
fn compute_log_share(share: f32) -> f32 {
    approximate_log1p(1e7 * share) - approximate_log1p(1e5)
}

/// Returns ln(1 + `x`) to within 0.01 nats, in units of [`NATS_PER_UNIT`]. It vectorises, and gives the same bits on
/// every platform.
#[inline]
fn approximate_log1p(x: f32) -> f32 {
    let bits = (1.0 + x).to_bits();
    let fraction = f32::from_bits(bits & 0x007F_FFFF | 0x3F80_0000) - 1.0;
    let exponent = ((bits >> 23) as i32 - 127) as f32;
    (exponent + fraction * (1.346 - 0.346 * fraction)) * (std::f32::consts::LN_2 / NATS_PER_UNIT)
}
