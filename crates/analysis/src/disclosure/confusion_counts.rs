//! Applies suppression and rounding to the counts of an evaluation before they are saved.

use std::collections::BTreeMap;
use std::ops::Add;

use idokoro_areas::{AreaTable, ParentId};
use idokoro_engine::homes::get_size_class;
use idokoro_engine::{ConfusionCounts, Flow, Hits};

use super::{MinCount, Suppression};
use crate::totals::Count;

/// The counts of a group of tested cases, with `None` for each that is suppressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PublishedHits {
    /// The number of tested cases.
    pub tested: Option<u32>,
    /// The number of tested cases that got an estimate.
    pub answered: Option<u32>,
    /// The number of tested cases whose estimate is correct.
    pub correct: Option<u32>,
}

impl From<Hits> for PublishedHits {
    fn from(hits: Hits) -> Self {
        Self { tested: Some(hits.tested), answered: Some(hits.answered), correct: Some(hits.correct) }
    }
}

/// Adds field by field. A sum is suppressed if either of its terms is.
impl Add for PublishedHits {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let add_field = |get_field: fn(Self) -> Option<u32>| Some(get_field(self)? + get_field(other)?);
        Self {
            tested: add_field(|hits| hits.tested),
            answered: add_field(|hits| hits.answered),
            correct: add_field(|hits| hits.correct),
        }
    }
}

/// The counts of the tested cases of one area, with `None` for each that is suppressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PublishedArea {
    /// The number of cases whose true area is this one.
    pub residents: Option<u32>,
    /// The number of cases that were predicted to be in the area.
    pub placed: Option<u32>,
    /// The number of cases that were correctly predicted to be in the area.
    pub correct: Option<u32>,
}

/// A view of [`ConfusionCounts`] in which each count is suppressed or rounded.
pub struct PublishedConfusionCounts<'a> {
    counts: &'a ConfusionCounts,
    /// The number of distinct users behind each count of `counts`.
    users: &'a ConfusionCounts,
    areas: &'a AreaTable,
    min_count: MinCount,
}

impl<'a> PublishedConfusionCounts<'a> {
    /// Applies the threshold `min_count` to `counts`, which are indexed by `areas`.
    pub fn new(counts: &'a ConfusionCounts, areas: &'a AreaTable, min_count: MinCount) -> Self {
        Self { counts, users: counts.authors().unwrap_or(counts), areas, min_count }
    }

    /// Returns the counts of each area, in order.
    pub fn iter_areas(&self) -> impl Iterator<Item = PublishedArea> {
        self.counts.areas.iter().zip(&self.users.areas).map(|(cases, users)| PublishedArea {
            residents: self.publish_count(cases.residents.tested, users.residents.tested),
            placed: self.publish_count(cases.placed, users.placed),
            correct: self.publish_count(cases.residents.correct, users.residents.correct),
        })
    }

    /// Returns the number of tested cases without an estimate, unless it is zero or suppressed.
    pub fn count_abstentions(&self) -> Option<u32> {
        let count =
            self.counts.areas.iter().map(|area| area.residents.tested - area.residents.answered).sum();
        self.publish_count(count, count).filter(|&count| count > 0)
    }

    /// Measures how many of the tested cases are in an area whose true count is suppressed.
    pub fn measure_suppression(&self) -> Suppression {
        let mut suppression = Suppression::default();
        for (counts, published) in self.counts.areas.iter().zip(self.iter_areas()) {
            suppression.add_cell(counts.residents.tested.into(), published.residents.is_some());
        }
        suppression
    }

    /// Returns the flows from a true area to an estimated one that are neither zero nor suppressed.
    pub fn iter_flows(&self) -> impl Iterator<Item = Flow> {
        // Both lists have the same pairs of areas, in the same order.
        let pairs = self.counts.flows.iter().zip(&self.users.flows);
        pairs.filter_map(|(flow, users)| {
            Some(Flow { count: self.publish_count(flow.count, users.count)?, ..*flow })
        })
    }

    /// Returns a function from a true parent and an estimated one to their count of users. It is for homes only.
    pub fn count_parent_flows(&self) -> impl Fn(ParentId, ParentId) -> Option<u32> {
        let mut counts: BTreeMap<_, u32> = BTreeMap::new();
        for flow in &self.counts.flows {
            *counts.entry((self.areas[flow.truth].parent, self.areas[flow.estimate].parent)).or_default() +=
                flow.count;
        }
        move |truth, estimate| {
            let count = counts.get(&(truth, estimate)).copied().unwrap_or(0);
            self.publish_count(count, count)
        }
    }

    /// Returns the counts of users by their true parent. It is for homes only.
    pub fn count_by_parent(&self) -> Vec<(ParentId, PublishedHits)> {
        let mut sums = vec![Hits::default(); self.areas.iter_parent_ids().len()];
        for ((_, area), counts) in self.areas.iter().zip(&self.counts.areas) {
            sums[area.parent.index()] += counts.residents;
        }
        self.areas.iter_parent_ids().zip(sums.into_iter().map(|hits| self.publish_hits(hits))).collect()
    }

    /// Returns the counts of users by the size class of their true area. It is for homes only.
    pub fn count_by_size(&self) -> Vec<(usize, PublishedHits)> {
        let mut sums: BTreeMap<usize, Hits> = BTreeMap::new();
        for hits in self.counts.areas.iter().map(|counts| counts.residents).filter(|hits| hits.tested > 0) {
            *sums.entry(get_size_class(hits.tested as usize)).or_default() += hits;
        }
        sums.into_iter().map(|(class, hits)| (class, self.publish_hits(hits))).collect()
    }

    fn publish_count(&self, cases: u32, users: u32) -> Option<u32> {
        self.min_count.publish_count(Count { cases, users })
    }

    fn publish_hits(&self, Hits { tested, answered, correct }: Hits) -> PublishedHits {
        let [tested, answered, correct] =
            [tested, answered, correct].map(|count| self.publish_count(count, count));
        PublishedHits { tested, answered, correct }
    }
}
