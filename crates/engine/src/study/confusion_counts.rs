//! Counts users or posts by their true and estimated areas.

use std::ops::AddAssign;

use idokoro_areas::AreaId;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::predictions::Outcome;
use crate::cases::Cases;

/// The counts of tested, estimated and correct cases in one group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hits {
    /// The number of tested cases.
    pub tested: u32,
    /// The number of tested cases that got an estimate.
    pub answered: u32,
    /// The number of tested cases whose estimate is correct.
    pub correct: u32,
}

impl Hits {
    pub(crate) fn from_estimate(truth: AreaId, estimate: Option<AreaId>) -> Self {
        Self { tested: 1, answered: estimate.is_some().into(), correct: (estimate == Some(truth)).into() }
    }
}

impl AddAssign for Hits {
    fn add_assign(&mut self, other: Self) {
        self.tested += other.tested;
        self.answered += other.answered;
        self.correct += other.correct;
    }
}

/// The tested cases of one area.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AreaCounts {
    /// The tested users who live there, or the tested posts sent there.
    pub residents: Hits,
    /// The number of cases that were estimated to be there, correctly or not.
    pub placed: u32,
}

/// One cell of the confusion matrix. Its two areas may be the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flow {
    /// The true area of the cases.
    pub truth: AreaId,
    /// The estimated area of the cases.
    pub estimate: AreaId,
    /// The number of cases.
    pub count: u32,
}

/// Tested cases, by their true areas and their estimates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ConfusionCounts {
    /// The counts of each area, indexed by area.
    pub areas: Vec<AreaCounts>,
    /// The non-zero cells of the confusion matrix, sorted by true area and then by estimate.
    pub flows: Vec<Flow>,
    /// For posts, the number of distinct authors behind each count.
    authors: Option<Box<ConfusionCounts>>,
}

impl ConfusionCounts {
    pub(crate) fn new(cases: &dyn Cases, outcomes: impl Iterator<Item = Outcome> + Clone) -> Self {
        let area_count = cases.atlas().table().len();
        let test = |outcome: Outcome| Some((outcome.truth?, outcome.estimate.ok()));
        let counts = Self::from_pairs(area_count, outcomes.clone().filter_map(test));
        let by_author = outcomes
            .clone()
            .map_while(|outcome| Some((cases.get_author_index(outcome.case)?, test(outcome)?)));
        let distinct_tests = by_author.sorted_unstable().dedup().map(|(_, test)| test).collect_vec();
        if distinct_tests.is_empty() {
            return counts;
        }
        let users = |get_area| count_users_by_area(cases, outcomes.clone(), get_area);
        let tested = users(|outcome| outcome.truth);
        let answered = users(|outcome| outcome.estimate.ok().and(outcome.truth));
        let correct = users(|outcome| outcome.truth.filter(|&truth| outcome.estimate == Ok(truth)));
        let placed = users(|outcome| outcome.estimate.ok());
        let by_area = (0..area_count).map(|index| AreaCounts {
            residents: Hits { tested: tested[index], answered: answered[index], correct: correct[index] },
            placed: placed[index],
        });
        let authors =
            Self { areas: by_area.collect(), ..Self::from_pairs(area_count, distinct_tests.into_iter()) };
        Self { authors: Some(authors.into()), ..counts }
    }

    fn from_pairs(area_count: usize, tests: impl Iterator<Item = (AreaId, Option<AreaId>)>) -> Self {
        let (mut areas, mut pairs) = (vec![AreaCounts::default(); area_count], Vec::new());
        for (truth, estimate) in tests {
            areas[truth.index()].residents += Hits::from_estimate(truth, estimate);
            if let Some(estimate) = estimate {
                areas[estimate.index()].placed += 1;
                pairs.push((truth, estimate));
            }
        }
        let flows = pairs.into_iter().sorted_unstable().dedup_with_count();
        let flows = flows.map(|(count, (truth, estimate))| Flow { truth, estimate, count: count as u32 });
        Self { areas, flows: flows.collect(), authors: None }
    }

    /// Returns the number of distinct authors behind each count, or `None` for homes.
    pub fn authors(&self) -> Option<&Self> {
        self.authors.as_deref()
    }
}

/// The number of predicted cases in each area.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PredictedCounts {
    /// The counts, indexed by area.
    pub counts: Vec<u32>,
    /// The number of cases that got no estimate, and are in none of the counts.
    pub unlocated: usize,
}

impl PredictedCounts {
    pub(crate) fn new(cases: &dyn Cases, outcomes: impl Iterator<Item = Outcome>) -> Self {
        let (mut counts, mut unlocated) = (vec![0; cases.atlas().table().len()], 0);
        for outcome in outcomes {
            match outcome.estimate {
                Ok(area) => counts[area.index()] += 1,
                Err(_) => unlocated += 1,
            }
        }
        Self { counts, unlocated }
    }

    /// Returns the number of cases that got an estimate.
    pub fn located_count(&self) -> usize {
        self.counts.iter().sum::<u32>() as usize
    }
}

/// Counts, for each area, the distinct users who have a case that `get_area` maps to it.
fn count_users_by_area(
    cases: &dyn Cases,
    outcomes: impl Iterator<Item = Outcome>,
    get_area: fn(&Outcome) -> Option<AreaId>,
) -> Vec<u32> {
    let user = |outcome: &Outcome| cases.get_author_index(outcome.case).unwrap_or(outcome.case.index());
    let pairs = outcomes.filter_map(|outcome| Some((user(&outcome), get_area(&outcome)?)));
    let mut counts = vec![0; cases.atlas().table().len()];
    pairs.sorted_unstable().dedup().for_each(|(_, area)| counts[area.index()] += 1);
    counts
}
