//! Counts the areas in which labelled cases use each term.

use idokoro_areas::AreaTable;
use itertools::Itertools;

use super::bags::{TermBags, TermId};
use super::zones::Zones;
use crate::cases::Labels;

/// A term that occurs in more labelled cases is counted from an evenly spaced sample of about this size.
const MAX_SAMPLED_CASES: usize = 4000;
/// The key of a case without a label.
const UNLABELLED_KEY: u64 = u64::MAX;

/// The occurrences of terms under one set of labels. Each author counts once per term and area.
pub(super) struct TermCounts<'a> {
    /// The terms of each case.
    pub bags: &'a TermBags,
    /// The labels that locate the cases.
    pub labels: &'a Labels,
    /// The zones, weighted by the occurrences of all terms, so a zone's share is its expected share of any one term.
    pub zones: Zones,
    /// By case, the area index in the upper 32 bits and the author in the lower 32. One integer sorts faster than a
    /// pair.
    keys: Vec<u64>,
}

impl<'a> TermCounts<'a> {
    /// Builds the zones over `table` and the sort key of each case in `labels`.
    pub fn new(bags: &'a TermBags, labels: &'a Labels, table: &AreaTable) -> Self {
        let zones = Zones::new(table, &estimate_occurrences_by_area(bags, labels));
        let mut keys = vec![UNLABELLED_KEY; if bags.term_count() == 0 { 0 } else { labels.by_case().len() }];
        for &(case, area) in labels.entries() {
            if let Some((key, area_index)) = keys.get_mut(case.index()).zip(zones.area_indices[area.index()])
            {
                *key = u64::from(area_index) << 32 | u64::from(bags.get_author(case));
            }
        }
        Self { bags, labels, zones, keys }
    }

    /// Returns the index in `zones.areas` of each occurrence of `term`, in ascending order.
    pub fn list_occurrences(&self, term: TermId) -> Vec<u16> {
        let cases = self.bags.get_cases(term);
        let labelled_fraction = self.labels.entries().len() as f64 / self.labels.by_case().len() as f64;
        let step = 1 + (cases.len() as f64 * labelled_fraction) as usize / MAX_SAMPLED_CASES;
        let mut occurrences = cases.iter().step_by(step).map(|case| self.keys[case.index()]).collect_vec();
        occurrences.retain(|&key| key != UNLABELLED_KEY);
        occurrences.sort_unstable();
        occurrences.into_iter().dedup().map(|key| (key >> 32) as u16).collect()
    }
}

/// Estimates the number of term occurrences in each area's labelled cases, counting an author's duplicates once.
fn estimate_occurrences_by_area(bags: &TermBags, labels: &Labels) -> Vec<f64> {
    let sized = labels
        .entries()
        .iter()
        .map(|&(case, area)| (bags.get_author(case), area, bags.get_terms(case).len()));
    let sized = sized.filter(|&(_, _, terms)| terms > 0).sorted_unstable().collect_vec();
    let mut occurrences = vec![0.0; labels.counts().len()];
    for cases in sized.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let terms: usize = cases.iter().map(|&(_, _, terms)| terms).sum();
        // Heaps' law: the distinct terms of n texts grow about as n to the power of three quarters.
        occurrences[cases[0].1.index()] += terms as f64 / (cases.len() as f64).sqrt().sqrt();
    }
    occurrences
}
