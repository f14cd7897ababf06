//! Accumulates the weighted votes that each kind of evidence casts for one user or post.

use idokoro_areas::AreaId;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumCount, EnumString, VariantArray};

/// A kind of evidence for the area of a user or a post.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumCount, EnumString, VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Evidence {
    /// One vote from each labelled neighbour.
    Neighbours,
    /// Labelled neighbours, weighted by the fraction of friends that they have in common with the user.
    CloseTies,
    /// Labelled neighbours, weighted by how near to them their own friends live, and by how few those are.
    LocalVoters,
    /// Labelled neighbours who follow the user and are not followed back.
    OnlyFollowers,
    /// Labelled neighbours whom the user follows and who do not follow back.
    OnlyFollowees,
    /// The labelled neighbours of neighbours.
    FriendsOfFriends,
    /// The likely homes of neighbours who have no label.
    EstimatedNeighbours,
    /// An unlabelled user's few geotags.
    Geotags,
    /// The users whom the user mentions or is mentioned by: their labels, or else their likely homes.
    Mentions,
    /// The users who are linked to the user by replies: their labels, or else their likely homes.
    Replies,
    /// The users who are linked to the user by quotes: their labels, or else their likely homes.
    Quotes,
    /// The users who are linked to the user by reposts: their labels, or else their likely homes.
    Reposts,
    /// The users who refer to the same little-known accounts: their labels, or else their likely homes.
    SharedAccounts,
    /// The places that the location in the user's profile may mean.
    Profile,
    /// A label that gives only a larger place.
    CoarseLabel,
    /// The gazetteer's areas for the place names in the text.
    NamedPlaces,
    /// Labelled posts that share a place name.
    SameNames,
    /// The author's labelled posts, by how close they are in time.
    RecentPosts,
    /// The author's labelled posts, weighted by how few other posts lie between.
    AdjacentPosts,
    /// The author's labelled posts from the same time of any day.
    DailyRoutine,
    /// All of the author's labelled posts.
    AllPosts,
    /// Place names in the author's other posts, by how close they are in time.
    RecentNames,
    /// Place names in all of the author's other posts.
    AllNames,
    /// The author's home.
    Home,
    /// The areas of the labelled users or posts that have the same words.
    Words,
    /// The words of the author's other posts, by how close they are in time.
    RecentWords,
    /// The words of the posts around this one in its author's timeline.
    AllWords,
    /// The areas of other users' labelled posts from about the same time.
    Crowd,
}

crate::impl_enum_setting!(Evidence);

pub(super) const EVIDENCE_KIND_COUNT: usize = Evidence::COUNT;
/// The number of features that describe the case as a whole, such as the logarithm of a user's degree.
pub(super) const CASE_FEATURE_COUNT: usize = 2;

/// A sparse map from areas to values. Clearing it takes time proportional to the number of entries.
pub(crate) struct AreaSums<T> {
    /// For each area, its index in `entries` plus one, or zero if it has no entry.
    slots: Vec<u16>,
    entries: Vec<(AreaId, T)>,
}

impl<T: Default> AreaSums<T> {
    /// Creates an empty map for an atlas of `area_count` areas.
    pub fn new(area_count: usize) -> Self {
        Self { slots: vec![0; area_count], entries: Vec::new() }
    }

    /// Returns the value of `area`, inserting the default value if it has none.
    #[inline]
    pub fn entry(&mut self, area: AreaId) -> &mut T {
        let slot = &mut self.slots[area.index()];
        if *slot == 0 {
            self.entries.push((area, T::default()));
            *slot = self.entries.len() as u16;
        }
        &mut self.entries[usize::from(*slot) - 1].1
    }

    /// Returns the value of `area`, or `None` if it has no entry.
    #[inline]
    pub fn get(&self, area: AreaId) -> Option<&T> {
        Some(&self.entries[usize::from(self.slots[area.index()].checked_sub(1)?)].1)
    }

    /// Returns the entries in insertion order.
    pub fn entries(&self) -> &[(AreaId, T)] {
        &self.entries
    }

    /// Removes all entries.
    pub fn clear(&mut self) {
        self.entries.drain(..).for_each(|(area, _)| self.slots[area.index()] = 0);
    }
}

/// The votes for one case, by area and by kind. It is reused from case to case.
pub(crate) struct Votes {
    pub(super) by_area: AreaSums<[f32; EVIDENCE_KIND_COUNT]>,
    pub(super) totals: [f32; EVIDENCE_KIND_COUNT],
    /// The features of the case as a whole.
    pub case_features: [f32; CASE_FEATURE_COUNT],
    /// The kind of evidence whose votes are dropped in order to measure its influence.
    pub(super) ablated: Option<Evidence>,
    enabled: [bool; EVIDENCE_KIND_COUNT],
}

impl Votes {
    /// Creates an empty accumulator for an atlas of `area_count` areas.
    pub fn new(area_count: usize) -> Self {
        Self {
            by_area: AreaSums::new(area_count),
            totals: [0.0; EVIDENCE_KIND_COUNT],
            case_features: [0.0; CASE_FEATURE_COUNT],
            ablated: None,
            enabled: [true; EVIDENCE_KIND_COUNT],
        }
    }

    /// Clears the votes for a new case, in which the votes of the `excluded` kinds are dropped.
    pub fn start_case(&mut self, excluded: &[Evidence]) {
        self.enabled = [true; EVIDENCE_KIND_COUNT];
        excluded.iter().chain(&self.ablated).for_each(|&kind| self.enabled[kind as usize] = false);
        self.by_area.clear();
        self.totals = [0.0; EVIDENCE_KIND_COUNT];
    }

    /// Returns whether votes of the kind `evidence` are counted for the current case.
    pub fn is_enabled(&self, evidence: Evidence) -> bool {
        self.enabled[evidence as usize]
    }

    /// Adds a vote of `weight` for `area`, unless `evidence` is disabled.
    #[inline]
    pub fn add_vote(&mut self, evidence: Evidence, area: AreaId, weight: f32) {
        if self.enabled[evidence as usize] {
            self.by_area.entry(area)[evidence as usize] += weight;
            self.totals[evidence as usize] += weight;
        }
    }

    /// Adds a vote of `weight` times the share for each area of `shares`, which sum to at most 1.
    #[inline]
    pub fn add_votes(&mut self, evidence: Evidence, shares: &[(AreaId, f32)], weight: f32) {
        shares.iter().for_each(|&(area, share)| self.add_vote(evidence, area, weight * share));
    }

    /// Returns whether no kind of evidence has cast a vote.
    pub fn is_empty(&self) -> bool {
        self.iter_kinds().next().is_none()
    }

    /// Returns the kinds of evidence that have cast any vote.
    pub fn iter_kinds(&self) -> impl Iterator<Item = Evidence> + Clone {
        const MIN_TOTAL: f32 = 1e-12;
        Evidence::VARIANTS.iter().copied().filter(|&kind| self.totals[kind as usize] > MIN_TOTAL)
    }

    /// Returns the total weight of the votes of `evidence` for `area`.
    pub fn get_weight(&self, evidence: Evidence, area: AreaId) -> f32 {
        self.by_area.get(area).map_or(0.0, |weights| weights[evidence as usize])
    }
}

/// Returns the `count` areas of `weighted` with the largest weights, in descending order. No weight may be negative.
pub(crate) fn select_top_areas(mut weighted: Vec<(AreaId, f32)>, count: usize) -> Vec<(AreaId, f32)> {
    // Non-negative floats have the same order as their bit patterns.
    let key = |&(area, weight): &(AreaId, f32)| u64::from(!weight.to_bits()) << 16 | area.index() as u64;
    if weighted.len() > count {
        weighted.select_nth_unstable_by_key(count, key);
        weighted.truncate(count);
    }
    weighted.sort_unstable_by_key(key);
    weighted
}
