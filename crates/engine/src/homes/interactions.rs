//! Derives edges from the mentions, replies, quotes and reposts in posts.

use itertools::Itertools;
use strum::VariantArray;

use crate::graph::ties::EdgeList;
use crate::graph::{Channel, Interaction, UserId};

/// An account that more users than this refer to is treated as a celebrity, and does not link those users.
const MAX_SHARING_USERS: usize = 15;

/// The number of times that one user referred to an account through one kind of interaction.
#[derive(Clone, Copy, Debug)]
pub(super) struct InteractionCount {
    /// The source user and the target account.
    pub endpoints: [UserId; 2],
    /// The kind of interaction.
    pub kind: Interaction,
    /// The number of posts.
    pub count: u32,
}

/// Returns one edge list per non-empty channel. `is_external` marks, by user, the accounts that are only targets.
///
/// An external account with at most `MAX_SHARING_USERS` sources is replaced by links among those sources. Other
/// accounts keep their links.
pub(super) fn build_edge_lists(
    mut interactions: Vec<InteractionCount>,
    is_external: &[bool],
) -> Vec<EdgeList> {
    interactions.sort_unstable_by_key(|interaction| (interaction.endpoints[1], interaction.endpoints[0]));
    let channels = Interaction::VARIANTS.iter().map(|&kind| Channel::Direct(kind));
    let mut direct = channels.map(|channel| EdgeList { channel, ..EdgeList::default() }).collect_vec();
    let mut shared = EdgeList { channel: Channel::SharedAccount, ..EdgeList::default() };

    for target_group in interactions.chunk_by(|a, b| a.endpoints[1] == b.endpoints[1]) {
        let sources = target_group
            .iter()
            .map(|interaction| interaction.endpoints[0])
            .dedup()
            .take(MAX_SHARING_USERS + 1)
            .collect_vec();
        if is_external[target_group[0].endpoints[1].index()] && sources.len() <= MAX_SHARING_USERS {
            for [&a, &b] in sources.iter().array_combinations() {
                // Each user's links through one external account sum to 1. The factor is 0.5 because both directions
                // are summed.
                let weight = 0.5 / (sources.len() - 1) as f32;
                shared.push([a, b], weight);
                shared.push([b, a], weight);
            }
        } else {
            for interaction in target_group {
                direct[interaction.kind as usize].push(interaction.endpoints, interaction.count as f32);
            }
        }
    }
    direct.into_iter().chain([shared]).filter(|edges| !edges.endpoints.is_empty()).collect()
}
