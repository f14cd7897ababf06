//! Stores the strength of each link, by channel.

use itertools::Itertools;

use super::ties::{Channel, EdgeList, Interaction, Tie};
use super::users::UserId;

const CHANNEL_COUNT: usize = Channel::ALL.len();
/// Counts are stored in one byte in units of 1/16, so sums are exact in any order and saturate near 16.
const FIXED_POINT_SCALE: f32 = 16.0;

/// The strength of the link between two users in each [`Channel`], with both directions combined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChannelStrengths([f32; CHANNEL_COUNT]);

impl ChannelStrengths {
    /// The strengths of every link in a graph that has only unweighted follows.
    pub(super) const FOLLOW: Self = Self([0.0, 0.0, 0.0, 0.0, 0.0, 1.0]);

    /// Returns each channel that has a positive strength, with that strength. One post, or a follow of the median
    /// weight, has strength 1.
    #[inline]
    pub fn iter_channels(self) -> impl Iterator<Item = (Channel, f32)> {
        Channel::ALL.into_iter().zip(self.0).filter(|&(_, strength)| strength > 0.0)
    }

    /// Returns the weighted sum of the strengths of all channels.
    #[inline]
    pub fn total_strength(self) -> f32 {
        self.iter_channels().map(|(channel, strength)| get_channel_weight(channel) * strength).sum()
    }
}

/// Returns the weight of `channel`. The values are not fitted: users mention and reply to people they know, but also
/// quote and repost strangers.
fn get_channel_weight(channel: Channel) -> f32 {
    match channel {
        Channel::Direct(Interaction::Quote | Interaction::Repost) => 0.5,
        _ => 1.0,
    }
}

/// The weights and per-channel counts of a graph's links, by link index. Unweighted follows use no memory.
#[derive(Debug, Default)]
pub(super) struct LinkWeights {
    /// The follow weight of each link. It is empty if every follow has weight 1.
    weights: Vec<f32>,
    /// The median positive weight. Dividing by it makes the unit of the weights irrelevant.
    median_weight: f32,
    /// The fixed-point count of each link in each channel. It is empty if there are only follows.
    counts: Vec<[u8; CHANNEL_COUNT]>,
}

impl LinkWeights {
    /// Collects the weights of `edges`. `find_link_index` maps a source and a target to an index below `link_count`.
    pub fn new(
        edges: &[EdgeList],
        undirected: bool,
        link_count: usize,
        find_link_index: impl Fn(UserId, UserId) -> usize,
    ) -> Self {
        let mut link_weights = Self::default();
        if edges.iter().any(EdgeList::has_weights) {
            link_weights.weights = vec![f32::NEG_INFINITY; link_count];
            let follows = edges.iter().filter(|edge_list| edge_list.channel == Channel::Follow);
            for ([source, target], tie) in follows.flat_map(EdgeList::iter) {
                let reverse_link = undirected.then(|| find_link_index(target, source));
                // A duplicated follow keeps its maximum weight, so the row order does not matter.
                for link in reverse_link.into_iter().chain([find_link_index(source, target)]) {
                    link_weights.weights[link] = link_weights.weights[link].max(tie.weight);
                }
            }
            link_weights.median_weight = compute_positive_median(&link_weights.weights);
        }
        if edges.iter().any(|edge_list| edge_list.channel != Channel::Follow) {
            link_weights.counts = vec![[0; CHANNEL_COUNT]; link_count];
            for edge_list in edges {
                for ([source, target], tie) in edge_list.iter() {
                    let scaled_weight = (tie.weight * FIXED_POINT_SCALE).ceil().max(1.0) as u8;
                    for link in [find_link_index(source, target), find_link_index(target, source)] {
                        let count = &mut link_weights.counts[link][edge_list.channel.to_index()];
                        *count = count.saturating_add(scaled_weight);
                    }
                }
            }
        }
        link_weights
    }

    /// Returns whether every link is a follow of weight 1.
    #[inline]
    pub fn is_unweighted(&self) -> bool {
        self.weights.is_empty() && self.counts.is_empty()
    }

    /// Returns the follow weight of the link at index `link`, or negative infinity if a weighted graph has no such
    /// follow.
    pub fn get_weight(&self, link: usize) -> f32 {
        self.weights.get(link).copied().unwrap_or(Tie::DEFAULT.weight)
    }

    /// Returns the damped strengths of `link`. `find_reverse_link` returns the index of the opposite link.
    pub fn get_strengths(&self, link: usize, find_reverse_link: impl Fn() -> usize) -> ChannelStrengths {
        // Amounts above 1 grow logarithmically, because each further post adds less information.
        let damped = |amount: f32| if amount > 1.0 { 1.0 + libm::logf(amount) } else { amount };
        ChannelStrengths(self.get_amounts(link, find_reverse_link).map(damped))
    }

    /// Returns, by channel, the number of posts, or the follow's weight divided by the median weight.
    pub fn get_amounts(&self, link: usize, find_reverse_link: impl Fn() -> usize) -> [f32; CHANNEL_COUNT] {
        let mut amounts = self.counts.get(link).map_or(ChannelStrengths::FOLLOW.0, |counts| {
            counts.map(|parts| f32::from(parts) / FIXED_POINT_SCALE)
        });
        let follow = &mut amounts[Channel::Follow.to_index()];
        if *follow > 0.0 {
            *follow = match self.weights.get(link) {
                Some(weight) => weight.max(self.weights[find_reverse_link()]).max(0.0) / self.median_weight,
                None => 1.0,
            };
        }
        amounts
    }
}

fn compute_positive_median(weights: &[f32]) -> f32 {
    let mut positive_weights = weights.iter().copied().filter(|&weight| weight > 0.0).collect_vec();
    let middle = positive_weights.len().saturating_sub(1) / 2;
    if positive_weights.is_empty() {
        1.0
    } else {
        *positive_weights.select_nth_unstable_by(middle, f32::total_cmp).1
    }
}
