//! Builds bags of terms from a stream of texts, in bounded memory.

use std::ops::RangeInclusive;

use foldhash::HashMap;
use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;

use super::bags::{TermBags, TermId};
use super::terms::{for_each_term, is_minor};
use crate::ragged::Ragged;

/// A memory limit, expressed as counts of the items that use the memory.
#[derive(Clone, Copy, Debug)]
struct MemoryBudget {
    /// The maximum number of distinct terms, which take about 60 bytes each.
    max_terms: usize,
    /// The maximum number of entries in all bags, which take about 8 bytes each.
    max_occurrences: usize,
}

/// This budget is about half a gigabyte.
const DEFAULT_BUDGET: MemoryBudget = MemoryBudget { max_terms: 3_000_000, max_occurrences: 40_000_000 };

/// A builder for [`TermBags`] that accepts texts one at a time, in any order.
///
/// [`compute_rank`] gives the terms a fixed order. If they exceed the budget, the lowest-ranked terms are kept with
/// all their occurrences, so the result does not depend on the order of the texts.
#[derive(Debug)]
pub(crate) struct TermBagsBuilder {
    budget: MemoryBudget,
    /// Terms whose rank is at least this value are discarded.
    cutoff: u64,
    by_rank: HashMap<u64, TermId>,
    spellings: Ragged<u8>,
    /// The terms of each bag, which may contain duplicates.
    bags: Vec<Vec<TermId>>,
    occurrence_count: usize,
}

impl Default for TermBagsBuilder {
    fn default() -> Self {
        Self::with_budget(DEFAULT_BUDGET)
    }
}

impl TermBagsBuilder {
    fn with_budget(budget: MemoryBudget) -> Self {
        let (by_rank, spellings, bags) = Default::default();
        Self { budget, cutoff: u64::MAX, by_rank, spellings, bags, occurrence_count: 0 }
    }

    /// Adds the terms of the normalised `text` to the bag with the zero-based index `bag`.
    pub fn add_text(&mut self, bag: usize, text: &str) {
        if bag >= self.bags.len() {
            self.bags.resize_with(bag + 1, Vec::new);
        }
        let bag = &mut self.bags[bag];
        self.occurrence_count -= bag.len();
        for_each_term(text, |term| {
            let rank = compute_rank(term);
            if rank < self.cutoff {
                let term = self.by_rank.entry(rank).or_insert_with(|| {
                    self.spellings.push(term.bytes());
                    self.spellings.len() as TermId - 1
                });
                push_with_lazy_dedup(bag, *term);
            }
        });
        self.occurrence_count += bag.len();

        // Allowing 25% over the budget keeps pruning infrequent.
        let exceeds_slack = |count: usize, limit: usize| count > limit + limit / 4;
        if exceeds_slack(self.occurrence_count, self.budget.max_occurrences)
            || exceeds_slack(self.spellings.len(), self.budget.max_terms)
        {
            self.prune_to_budget(1..=usize::MAX);
        }
    }

    /// Builds the bags. `bag_indices` gives each case's bag, if any, and no two cases may share a bag.
    pub fn build(mut self, bag_indices: impl Iterator<Item = Option<usize>>) -> TermBags {
        if self.bags.is_empty() {
            return TermBags::default();
        }
        // A term in one bag cannot inform another, and a term in nearly all bags indicates only text length.
        self.prune_to_budget(2..=self.bags.len() - self.bags.len().div_ceil(10));
        let take = |bag: Option<usize>| bag.and_then(|bag| self.bags.get_mut(bag)).map(std::mem::take);
        let terms = bag_indices.map(take).map(|bag| bag.into_iter().flatten().sorted_unstable()).collect();
        TermBags::new(self.spellings, terms)
    }

    /// Keeps the lowest-ranked terms that fit the budget and whose bag count is in `frequency_range`, and renumbers
    /// them by rank.
    fn prune_to_budget(&mut self, frequency_range: RangeInclusive<usize>) {
        let mut document_frequencies = vec![0_u32; self.spellings.len()];
        for bag in &mut self.bags {
            remove_duplicates(bag);
            bag.iter().for_each(|&term| document_frequencies[term as usize] += 1);
        }

        let ranked = self.by_rank.drain().sorted_unstable();
        let spellings = std::mem::take(&mut self.spellings);
        let (mut new_ids, mut occurrence_count) = (vec![None; spellings.len()], 0);
        for (index, (rank, term)) in ranked.enumerate() {
            let bags = document_frequencies[term as usize] as usize;
            occurrence_count += bags;
            if index >= self.budget.max_terms || occurrence_count > self.budget.max_occurrences {
                self.cutoff = rank;
                break;
            }
            if frequency_range.contains(&bags) {
                let new_id = self.spellings.len() as TermId;
                new_ids[term as usize] = Some(new_id);
                self.by_rank.insert(rank, new_id);
                self.spellings.push(spellings[term as usize].iter().copied());
            }
        }

        for bag in &mut self.bags {
            *bag = bag.iter().filter_map(|&term| new_ids[term as usize]).collect();
            bag.shrink_to_fit();
        }
        self.occurrence_count = self.bags.iter().map(Vec::len).sum();
    }
}

/// Returns a hash of `term` that sorts minor terms last. It also serves as the term's key.
fn compute_rank(term: &str) -> u64 {
    u64::from(is_minor(term)) << 63 | xxh3_64(term.as_bytes()) >> 1
}

/// Appends `term`, deduplicating only when `bag` would reallocate, which amortises the cost of sorting.
fn push_with_lazy_dedup(bag: &mut Vec<TermId>, term: TermId) {
    /// A smaller bag has too few duplicates to be worth sorting.
    const MIN_DEDUP_LENGTH: usize = 256;
    if bag.len() == bag.capacity() && bag.len() >= MIN_DEDUP_LENGTH {
        remove_duplicates(bag);
        bag.reserve_exact(bag.len() / 2);
    }
    bag.push(term);
}

fn remove_duplicates(bag: &mut Vec<TermId>) {
    bag.sort_unstable();
    bag.dedup();
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::cases::CaseId;

    const BAG_COUNT: usize = 6;

    fn build_bags<'t>(budget: MemoryBudget, texts: impl Iterator<Item = &'t (usize, String)>) -> TermBags {
        let mut builder = TermBagsBuilder::with_budget(budget);
        texts.for_each(|(bag, text)| builder.add_text(*bag, text));
        builder.build((0..BAG_COUNT).map(Some))
    }

    #[test]
    fn stores_each_shared_term_once() {
        let texts =
            [(0, "fog fog tram"), (2, "fog beach"), (0, "beach")].map(|(bag, text)| (bag, text.into()));
        let bags = build_bags(DEFAULT_BUDGET, texts.iter());
        let spelled =
            |case| bags.get_terms(CaseId(case)).iter().map(|&term| bags.get_spelling(term)).sorted();
        assert_eq!([0, 1, 2].map(|case| spelled(case).join(" ")), ["beach fog", "", "beach fog"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn pruning_respects_budget_in_any_input_order(
            texts in prop::collection::vec((0..BAG_COUNT, "[abcあい山川 ]{0,20}"), 0..40),
            max_terms in 1..60_usize,
            max_occurrences in 1..120_usize,
        ) {
            let bags = build_bags(MemoryBudget { max_terms, max_occurrences }, texts.iter());
            prop_assert_eq!(&bags, &build_bags(MemoryBudget { max_terms, max_occurrences }, texts.iter().rev()));
            prop_assert!(bags.term_count() <= max_terms);
            prop_assert!((0..BAG_COUNT as u32).map(|case| bags.get_terms(CaseId(case)).len()).sum::<usize>() <= max_occurrences);
        }
    }
}
