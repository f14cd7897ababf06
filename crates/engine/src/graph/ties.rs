//! Defines edge attributes, interaction channels and edge lists.

use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

use super::users::UserId;

/// The attributes of one follow edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tie {
    /// The weight of the edge, in any unit that is the same for all edges.
    pub weight: f32,
    /// Whether the edge also counts in the reverse direction.
    pub is_undirected: bool,
}

impl Tie {
    /// The attributes of a directed edge with weight 1.
    pub const DEFAULT: Self = Self { weight: 1.0, is_undirected: false };
}

/// The way in which a post refers to another account.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Display, VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Interaction {
    /// The post mentions the account.
    Mention,
    /// The post replies to the account.
    Reply,
    /// The post quotes one of the account's posts.
    Quote,
    /// The post is a repost of one of the account's posts.
    Repost,
}

/// The source of a link between two users.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Channel {
    /// The link is a row of the edge file.
    #[default]
    Follow,
    /// A post of one user refers to the other user.
    Direct(Interaction),
    /// Both users refer to a third account that is not in the data and that few other users refer to.
    SharedAccount,
}

impl Channel {
    /// All channels, in the order that per-channel arrays use.
    pub const ALL: [Self; 6] = [
        Self::Direct(Interaction::Mention),
        Self::Direct(Interaction::Reply),
        Self::Direct(Interaction::Quote),
        Self::Direct(Interaction::Repost),
        Self::SharedAccount,
        Self::Follow,
    ];

    /// Returns the index of the channel in [`ALL`](Self::ALL).
    pub(super) fn to_index(self) -> usize {
        match self {
            Self::Direct(interaction) => interaction as usize,
            Self::SharedAccount => 4,
            Self::Follow => 5,
        }
    }
}

/// A list of edges that belong to one channel.
#[derive(Debug, Default)]
pub(crate) struct EdgeList {
    /// The channel of every edge in the list.
    pub channel: Channel,
    /// The source and target of each edge.
    pub endpoints: Vec<[UserId; 2]>,
    /// The attributes of the edges, up to the last that is not the default. It is empty for most files.
    pub ties: Vec<Tie>,
}

impl EdgeList {
    /// Appends an edge with `weight`. Every earlier edge must also have an entry in `ties`.
    pub fn push(&mut self, ends: [UserId; 2], weight: f32) {
        self.endpoints.push(ends);
        self.ties.push(Tie { weight, ..Tie::DEFAULT });
    }

    /// Returns each edge's source and target with its attributes.
    pub fn iter(&self) -> impl Iterator<Item = ([UserId; 2], Tie)> {
        self.endpoints.iter().copied().zip(self.ties.iter().copied().chain(std::iter::repeat(Tie::DEFAULT)))
    }

    /// Keeps only the edges for which `is_kept` returns true, and releases unused memory.
    pub fn retain(&mut self, is_kept: impl Fn([UserId; 2]) -> bool) {
        let mut ends = self.endpoints.iter();
        self.ties.retain(|_| ends.next().is_some_and(|&ends| is_kept(ends)));
        self.endpoints.retain(|&ends| is_kept(ends));
        self.endpoints.shrink_to_fit();
        self.ties.shrink_to_fit();
    }

    /// Returns the reverse of each undirected edge.
    pub fn reverse_undirected(&self) -> Self {
        let undirected = self.endpoints.iter().zip(&self.ties).filter(|(_, tie)| tie.is_undirected);
        let (endpoints, ties) = undirected.map(|(&[source, target], &tie)| ([target, source], tie)).unzip();
        Self { channel: self.channel, endpoints, ties }
    }

    /// Returns whether the list holds follows of which at least one has a weight other than 1.
    pub fn has_weights(&self) -> bool {
        self.channel == Channel::Follow && self.ties.iter().any(|tie| tie.weight != Tie::DEFAULT.weight)
    }
}
