//! Users or posts as cases to locate, and their labels.

use std::cmp::Reverse;

use idokoro_areas::{AreaId, Atlas, Distances};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use crate::graph::UserId;

/// The index of a user or a post among the cases of its task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CaseId(pub(crate) u32);

impl CaseId {
    /// Returns the id of the case at `index`.
    pub fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    /// Returns the id as an index into arrays of cases.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl From<UserId> for CaseId {
    #[inline]
    fn from(user: UserId) -> Self {
        Self(user.0)
    }
}

impl From<CaseId> for UserId {
    #[inline]
    fn from(case: CaseId) -> Self {
        Self(case.0)
    }
}

/// The data of a task's cases, without their labels.
pub trait Cases: Sync {
    /// Returns the atlas in which the cases are located.
    fn atlas(&self) -> &Atlas;

    /// Returns the distances between the areas of the atlas.
    fn distances(&self) -> &Distances;

    /// Returns the id that `case` has in the input files.
    fn get_name(&self, case: CaseId) -> &str;

    /// Returns the text of a post, or an empty string for a user.
    fn get_text(&self, case: CaseId) -> &str;

    /// Returns the key that orders `case` in a list: users by id, and posts as in their file.
    fn get_sort_key(&self, case: CaseId) -> usize;

    /// Returns whether the text of `case` contains a place name.
    fn has_place_name(&self, case: CaseId) -> bool;

    /// Returns the index of the author of `case`, or `None` if each case of the task is a distinct user.
    fn get_author_index(&self, case: CaseId) -> Option<usize>;

    /// Returns a hash under `seed` that cases share if a split by `split_by` must keep them together. It never
    /// depends on a label.
    fn hash_for_split(&self, case: CaseId, split_by: SplitBy, seed: u64) -> u64;
}

/// The known areas of some cases.
#[derive(Clone, Debug)]
pub struct Labels {
    by_case: Vec<Option<AreaId>>,
    /// The labelled cases with their areas, sorted by id.
    entries: Vec<(CaseId, AreaId)>,
    /// The number of labels in each area.
    counts: Vec<u32>,
}

impl Labels {
    pub(crate) fn new(by_case: Vec<Option<AreaId>>, area_count: usize) -> Self {
        let entries =
            (0..).zip(&by_case).filter_map(|(case, area)| Some((CaseId(case), (*area)?))).collect_vec();
        let mut counts = vec![0; area_count];
        for (_, area) in &entries {
            counts[area.index()] += 1;
        }
        Self { by_case, entries, counts }
    }

    /// Returns a copy without the labels of the `hidden` cases.
    pub(crate) fn exclude_cases(&self, hidden: impl IntoIterator<Item = CaseId>) -> Self {
        let mut by_case = self.by_case.clone();
        for case in hidden {
            by_case[case.index()] = None;
        }
        Self::new(by_case, self.counts.len())
    }

    /// Returns the label of `case`, or `None` if it has none.
    #[inline]
    pub fn get(&self, case: impl Into<CaseId>) -> Option<AreaId> {
        self.by_case[case.into().index()]
    }

    /// Returns the label of every case, indexed by case.
    #[inline]
    pub fn by_case(&self) -> &[Option<AreaId>] {
        &self.by_case
    }

    /// Returns each labelled case with its area, sorted by id.
    pub fn entries(&self) -> &[(CaseId, AreaId)] {
        &self.entries
    }

    /// Returns the cases that have a label, in ascending order.
    pub fn iter_labelled(&self) -> impl ExactSizeIterator<Item = CaseId> + Clone {
        self.entries.iter().map(|&(case, _)| case)
    }

    /// Returns the cases that have no label, in ascending order.
    pub fn iter_unlabelled(&self) -> impl Iterator<Item = CaseId> + Clone {
        self.by_case.iter().positions(Option::is_none).map(|case| CaseId(case as u32))
    }

    /// Returns the number of labels in each area, indexed by area.
    #[inline]
    pub fn counts(&self) -> &[u32] {
        &self.counts
    }

    /// Returns the share of the labels that are in `area`.
    #[inline]
    pub(crate) fn get_share(&self, area: AreaId) -> f32 {
        self.counts[area.index()] as f32 / self.entries.len() as f32
    }

    /// Returns the areas that have a label, in tie-breaking order: more labels first, and then the lower code.
    pub(crate) fn rank_areas(&self) -> Vec<AreaId> {
        let used = self.counts.iter().positions(|&count| count > 0);
        used.sorted_by_key(|&area| Reverse(self.counts[area])).map(AreaId::new).collect()
    }

    pub(crate) fn find_modal_area(&self) -> Option<AreaId> {
        self.rank_areas().first().copied()
    }
}

/// The unit that a split of posts samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum SplitBy {
    /// Samples posts. The copies of a post stay on one side.
    Post,
    /// Samples authors, so that a tested post's author has no labelled post.
    User,
}

crate::impl_enum_setting!(SplitBy);
