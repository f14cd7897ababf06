//! Builds the graph of reciprocated mentions, which the papers on spatial propagation and total variation use.

use itertools::Itertools;

use super::interactions::InteractionCount;
use super::network::Network;
use crate::graph::{Relation, UserId};
use crate::ragged::Ragged;

/// By user, the neighbours with the weight of each link.
pub(super) type WeightedNeighbours = Ragged<(UserId, f32)>;

/// Returns the reciprocated pairs of `interactions`. Replies, quotes and reposts count as mentions, as they do in
/// Twitter's `user_mentions`. The result has no lists at all if `interactions` is empty.
pub(super) fn find_reciprocated_mentions(
    interactions: &[InteractionCount],
    user_count: usize,
) -> WeightedNeighbours {
    let counts =
        interactions.iter().map(|interaction| (interaction.endpoints, interaction.count)).sorted_unstable();
    let counts = counts
        .coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1.saturating_add(b.1))) } else { Err((a, b)) })
        .collect_vec();
    let links = counts.iter().filter_map(|&([source, target], count)| {
        let reverse_index = counts.binary_search_by_key(&[target, source], |&(ends, _)| ends).ok()?;
        Some((source.index(), (target, count.min(counts[reverse_index].1) as f32)))
    });
    Ragged::from_grouped(
        if interactions.is_empty() { 0 } else { user_count },
        links.collect_vec().iter().copied(),
    )
}

impl Network {
    /// Returns the neighbours of `user` in [`PropagationGraph::Reciprocated`], with their weights.
    ///
    /// If no post refers to another account, the edge file is used as the mentions, and its weights as their counts.
    pub(super) fn list_reciprocated(&self, user: UserId) -> impl Iterator<Item = (UserId, f32)> + Clone {
        let has_mentions = self.reciprocated_mentions.len() > 0;
        let mutual = self.graph.iter_neighbours(user, Relation::Mutual).take_while(move |_| !has_mentions);
        let edges = mutual.filter_map(move |other| {
            Some((
                other,
                self.graph.get_weight(user, other)?.min(self.graph.get_weight(other, user)?).max(0.0),
            ))
        });
        self.reciprocated_mentions[user.index()].iter().copied().chain(edges)
    }
}
