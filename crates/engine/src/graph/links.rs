//! Stores the directed user graph in compressed sparse row (CSR) form.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::link_weights::{ChannelStrengths, LinkWeights};
use super::ties::{Channel, EdgeList};
use super::users::UserId;
use crate::parallel;

/// The rule that selects which linked users are neighbours (Hironaka et al. 2017, section 3).
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Relation {
    /// The users whom the user follows.
    Followee,
    /// The users who follow the user.
    Follower,
    /// The users who both follow the user and are followed by the user.
    Mutual,
    /// The users who follow the user or are followed by the user.
    Linked,
}

crate::impl_enum_setting!(Relation);

/// An adjacency list entry: the other user in the upper 30 bits, and the directions in the lower 2 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link(u32);

const OUTGOING: u32 = 0b01;
const INCOMING: u32 = 0b10;
const BIDIRECTIONAL: u32 = OUTGOING | INCOMING;

impl Link {
    fn new(other: UserId, directions: u32) -> Self {
        Self(other.0 << 2 | directions)
    }

    /// Returns the user at the other end of the link.
    #[inline]
    pub fn other_user(self) -> UserId {
        UserId(self.0 >> 2)
    }

    /// Returns the same link as stored at its other end. `user` is the owner of `self`.
    #[inline]
    pub(crate) fn to_reversed(self, user: UserId) -> Self {
        Self::new(user, (self.0 & OUTGOING) << 1 | (self.0 & INCOMING) >> 1)
    }

    /// Returns whether the link makes the other user a neighbour under `relation`.
    #[inline]
    pub fn matches_relation(self, relation: Relation) -> bool {
        let required = match relation {
            Relation::Followee => OUTGOING,
            Relation::Follower => INCOMING,
            Relation::Mutual => BIDIRECTIONAL,
            Relation::Linked => 0,
        };
        self.0 & required == required
    }
}

/// A simple directed graph in compressed sparse row form. One copy serves all four relations.
#[derive(Debug)]
pub struct Graph {
    /// User `u` has `links[bounds[u]..bounds[u + 1]]`, sorted by the other user and without duplicates.
    bounds: Vec<u32>,
    links: Vec<Link>,
    link_weights: LinkWeights,
}

impl Graph {
    /// Builds the graph, and also returns the indices in `follows` of the duplicate edges. `follows` must not contain
    /// self-loops.
    ///
    /// Takes O(follows × log(degree)) time.
    pub(crate) fn new(user_count: usize, follows: &[EdgeList], undirected: bool) -> (Self, Vec<usize>) {
        let mut graph = Self::from_edge_lists(user_count, follows, undirected);
        let has_duplicates = graph.merge_rows();
        let duplicates = graph.find_duplicates(follows, undirected, &has_duplicates);
        graph.link_weights = LinkWeights::new(follows, undirected, graph.links.len(), |user, other| {
            graph.find_link_index(user, other)
        });
        (graph, duplicates)
    }

    /// Returns the index in `links` of the link from `user` to `other`, or its insertion point.
    fn find_link_index(&self, user: UserId, other: UserId) -> usize {
        self.bounds[user.index()] as usize
            + self.get_links(user).partition_point(|link| link.other_user() < other)
    }

    /// Returns the weight of the follow from `source` to `target` (1 by default), or `None` if there is no such
    /// follow.
    pub fn get_weight(&self, source: UserId, target: UserId) -> Option<f32> {
        let index = self.find_link_index(source, target);
        let link = self.get_links(source).get(index - self.bounds[source.index()] as usize)?;
        let is_follow = link.other_user() == target && link.matches_relation(Relation::Followee);
        is_follow.then(|| self.link_weights.get_weight(index)).filter(|weight| weight.is_finite())
    }

    /// Returns the total strength of the link between `user` and `neighbour`. An unweighted graph needs no lookup.
    #[inline]
    pub fn get_strength(&self, user: UserId, neighbour: UserId) -> f32 {
        if self.link_weights.is_unweighted() {
            1.0
        } else {
            self.get_channel_strengths(user, neighbour).total_strength()
        }
    }

    /// Returns the undamped weight of the link between `user` and `neighbour`: their post count plus their relative
    /// follow weight.
    #[inline]
    pub(crate) fn get_amount(&self, user: UserId, neighbour: UserId) -> f32 {
        if self.link_weights.is_unweighted() {
            return 1.0;
        }
        self.link_weights
            .get_amounts(self.find_link_index(user, neighbour), || self.find_link_index(neighbour, user))
            .iter()
            .sum()
    }

    /// Returns the strength in each channel of the link between `user` and `neighbour`, who must be linked.
    #[inline]
    pub fn get_channel_strengths(&self, user: UserId, neighbour: UserId) -> ChannelStrengths {
        if self.link_weights.is_unweighted() {
            return ChannelStrengths::FOLLOW;
        }
        self.link_weights
            .get_strengths(self.find_link_index(user, neighbour), || self.find_link_index(neighbour, user))
    }

    /// Builds unsorted rows. Each thread reads all of `follows` and fills the rows of its own range of users.
    fn from_edge_lists(user_count: usize, follows: &[EdgeList], undirected: bool) -> Self {
        const MAX_THREAD_COUNT: usize = 4;
        let mut bounds = vec![0_u32; user_count + 1];
        for EdgeList { endpoints: piece, .. } in follows {
            piece.as_flattened().iter().for_each(|user| bounds[user.index() + 1] += 1);
        }
        for user in 1..=user_count {
            bounds[user] += bounds[user - 1];
        }
        let mut links = vec![Link(0); bounds[user_count] as usize];
        let (forward, backward) =
            if undirected { (BIDIRECTIONAL, BIDIRECTIONAL) } else { (OUTGOING, INCOMING) };
        let users_per_task = user_count.div_ceil(parallel::thread_count().min(MAX_THREAD_COUNT)).max(1);
        parallel::map(split_into_blocks(&bounds, &mut links, users_per_task), |(first, bounds, links)| {
            let (mut next, mut block_links) =
                (bounds.iter().map(|bound| bound - bounds[0]).collect_vec(), Vec::new());
            for EdgeList { endpoints: piece, .. } in follows {
                // The range test is unpredictable, so the endpoints are filtered without a branch.
                let mut count = 0;
                block_links.resize(block_links.len().max(2 * piece.len()), (0, Link(0)));
                for &[source, target] in piece {
                    for (user, link) in
                        [(source, Link::new(target, forward)), (target, Link::new(source, backward))]
                    {
                        let row = user.0.wrapping_sub(first as u32);
                        block_links[count] = (row, link);
                        count += usize::from((row as usize) < users_per_task);
                    }
                }
                for &(row, link) in &block_links[..count] {
                    links[next[row as usize] as usize] = link;
                    next[row as usize] += 1;
                }
            }
        });
        Self { bounds, links, link_weights: LinkWeights::default() }
    }

    /// Sorts each row and merges the entries of each pair. Returns, by user, whether the row had a duplicate edge.
    fn merge_rows(&mut self) -> Vec<bool> {
        const USERS_PER_TASK: usize = 4096;
        let merged = parallel::map(
            split_into_blocks(&self.bounds, &mut self.links, USERS_PER_TASK),
            |(_, bounds, links)| {
                let rows = bounds.iter().map(|bound| (bound - bounds[0]) as usize).tuple_windows();
                rows.map(|(start, end)| merge_row(&mut links[start..end])).collect_vec()
            },
        );
        let mut write_index = 0;
        for (bound, &(length, _)) in self.bounds.iter_mut().zip(merged.iter().flatten().chain(&[(0, false)]))
        {
            let start = std::mem::replace(bound, write_index) as usize;
            self.links.copy_within(start..start + length as usize, write_index as usize);
            write_index += length;
        }
        self.links.truncate(write_index as usize);
        merged.into_iter().flatten().map(|(_, has_repeats)| has_repeats).collect()
    }

    fn find_duplicates(&self, follows: &[EdgeList], undirected: bool, has_duplicates: &[bool]) -> Vec<usize> {
        if !has_duplicates.contains(&true) {
            return Vec::new();
        }
        let mut seen = vec![false; self.links.len()];
        let is_duplicate = |&[a, b]: &[UserId; 2]| {
            let (source, target) = if undirected { (a.min(b), a.max(b)) } else { (a, b) };
            has_duplicates[source.index()]
                && has_duplicates[target.index()]
                && std::mem::replace(&mut seen[self.find_link_index(source, target)], true)
        };
        let from_file = follows.iter().filter(|edge_list| edge_list.channel == Channel::Follow);
        from_file.flat_map(|edge_list| &edge_list.endpoints).positions(is_duplicate).collect()
    }

    /// Returns all links of `user` in either direction, sorted by the other user.
    #[inline]
    pub fn get_links(&self, user: UserId) -> &[Link] {
        &self.links[self.bounds[user.index()] as usize..self.bounds[user.index() + 1] as usize]
    }

    /// Loads the first links of `users` into the cache. The reads are independent, so their cache misses overlap.
    #[inline]
    pub(crate) fn prefetch_links(&self, users: impl Iterator<Item = UserId>) {
        const LINKS_PER_CACHE_LINE: usize = 16;
        let starts = users.flat_map(|user| self.get_links(user).iter().step_by(LINKS_PER_CACHE_LINE).take(4));
        std::hint::black_box(starts.fold(0, |all, link| all ^ link.0));
    }

    /// Returns the links of `user`, or an evenly spaced sample of them if there are more than `max_count`.
    #[inline]
    pub(crate) fn sample_links(&self, user: UserId, max_count: usize) -> impl ExactSizeIterator<Item = Link> {
        let links = self.get_links(user);
        links.iter().copied().step_by(links.len().div_ceil(max_count).max(1))
    }

    /// Returns a sample of the links of `user` under `relation`, in order, each with the number of links that it
    /// represents.
    ///
    /// Labelled and unlabelled neighbours are sampled separately, up to `max_count` each, so that a large group of
    /// one kind never displaces the other.
    #[inline]
    pub(crate) fn sample_neighbours(
        &self,
        user: UserId,
        relation: Relation,
        max_count: usize,
        is_labelled: impl Fn(UserId) -> bool,
    ) -> impl Iterator<Item = (Link, usize)> {
        let links = self.get_links(user).iter().copied().filter(move |link| link.matches_relation(relation));
        let mut strides = [1; 2];
        if self.get_links(user).len() > max_count {
            let labelled = links.clone().filter(|link| is_labelled(link.other_user())).count();
            strides =
                [links.clone().count() - labelled, labelled].map(|count| count.div_ceil(max_count).max(1));
        }
        let mut to_skip = [0; 2];
        links.filter_map(move |link| {
            let kind = usize::from(is_labelled(link.other_user()));
            let is_taken = to_skip[kind] == 0;
            to_skip[kind] = if is_taken { strides[kind] - 1 } else { to_skip[kind] - 1 };
            is_taken.then_some((link, strides[kind]))
        })
    }

    /// Returns the neighbours of `user` under `relation`, sorted by id.
    #[inline]
    pub fn iter_neighbours(&self, user: UserId, relation: Relation) -> impl Iterator<Item = UserId> + Clone {
        self.get_links(user)
            .iter()
            .filter(move |link| link.matches_relation(relation))
            .map(|link| link.other_user())
    }

    /// Returns the sum of all users' neighbour counts under `relation`.
    pub fn count_edges(&self, relation: Relation) -> usize {
        self.links.iter().filter(|link| link.matches_relation(relation)).count()
    }
}

/// Splits the rows into blocks. Each item is the first user, the row bounds including the end bound, and the links.
fn split_into_blocks<'a>(
    bounds: &'a [u32],
    mut links: &'a mut [Link],
    users_per_block: usize,
) -> impl Iterator<Item = (usize, &'a [u32], &'a mut [Link])> {
    let user_count = bounds.len() - 1;
    (0..user_count).step_by(users_per_block).filter_map(move |first| {
        let bounds = &bounds[first..=user_count.min(first + users_per_block)];
        Some((first, bounds, links.split_off_mut(..(bounds.last()? - bounds[0]) as usize)?))
    })
}

/// Compacts `row` to one entry per other user. Returns the new length, and whether any entry was a duplicate.
fn merge_row(row: &mut [Link]) -> (u32, bool) {
    row.sort_unstable_by_key(|link| link.0);
    let (mut merged_count, mut previous, mut has_duplicates) = (0, Link(u32::MAX), false);
    for index in 0..row.len() {
        let link = row[index];
        let same_pair = link.other_user() == previous.other_user();
        has_duplicates |= link == previous;
        merged_count += usize::from(!same_pair);
        row[merged_count - 1] = Link(link.0 | if same_pair { row[merged_count - 1].0 } else { 0 });
        previous = link;
    }
    (merged_count as u32, has_duplicates)
}
