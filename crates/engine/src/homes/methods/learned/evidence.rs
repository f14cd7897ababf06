//! Collects evidence about a user's home from the surrounding graph and from the user's posts.

use std::sync::OnceLock;

use idokoro_areas::AreaId;
use itertools::Itertools;

use super::diffusion::{EvidenceInputs, SoftLabels, diffuse_labels};
use super::profiles::DeclaredEvidence;
use super::thinning::Thinning;
use super::words::WordEvidence;
use crate::graph::{Channel, Interaction, Link, LinkSet, Relation, UserId};
use crate::inference::{DISTRICT_SCALE, Evidence, Prior, Votes};
use crate::progress::{Cancelled, ProgressCounter};

// Above these limits, links are sampled at even intervals, which bounds the cost per user.
const MAX_NEIGHBOURS: usize = 300;
const MAX_EXPANDED_NEIGHBOURS: usize = 40;
const MAX_SECOND_HOP_LINKS: usize = 60;

// Each weight sets only the scale of one kind of evidence; the model fits the coefficients. They are unfitted round
// numbers that make a typical voter count for about one vote.

/// An unlabelled neighbour with 9 links counts for one vote, and one with more links counts for less.
const ESTIMATED_WEIGHT: f32 = 3.0;
/// A neighbour who shares a third of their friends with the user counts for one vote.
const CLOSE_TIE_WEIGHT: f32 = 3.0;
/// A neighbour with 16 links, whose friends all live near them, counts for about one vote.
const LOCAL_VOTER_WEIGHT: f32 = 4.0;
/// The prior fraction of a user's friends who live nearby. It has the weight of one observed friend.
const PRIOR_NEAR_FRACTION: f32 = 0.3;
/// Scales the mean closeness of a user's ties, which is usually below 0.1, to about 1.
const CLUSTERING_SCALE: f32 = 10.0;

/// The evidence about users' homes under one set of labels.
pub(super) struct HomeEvidence<'a> {
    /// The network, labels and options that the evidence is computed from.
    pub sources: EvidenceInputs<'a>,
    /// The prior distribution over areas.
    pub prior: Prior<'a>,
    /// The evidence from profiles and coarse labels.
    pub declared: DeclaredEvidence<'a>,
    /// The evidence from the words of users' posts.
    pub words: WordEvidence<'a>,
    soft_labels: SoftLabels,
    /// The cached result of `compute_locality`, by user.
    localities: Vec<OnceLock<f32>>,
}

impl<'a> HomeEvidence<'a> {
    /// Computes the prior, the soft labels and the word model from `sources`.
    pub async fn new(sources: EvidenceInputs<'a>, progress: &ProgressCounter<'_>) -> Result<Self, Cancelled> {
        let EvidenceInputs { network, labels, .. } = sources;
        let prior = Prior::new(
            &network.atlas,
            &network.distances,
            labels.counts(),
            &network.atlas.estimate_populations(),
        );
        let declared = DeclaredEvidence::new(sources, &prior);
        let soft_labels = diffuse_labels(sources, &prior, &declared, progress).await?;
        let (words, localities) =
            (WordEvidence::new(network, labels), vec![OnceLock::new(); network.users.len()]);
        Ok(Self { sources, prior, declared, words, soft_labels, localities })
    }

    /// Fills `votes` with the evidence for `user`, who must not be in the training set. `thinning` reduces a labelled
    /// user's data to that of an unlabelled user.
    pub fn collect_votes(&self, user: UserId, thinning: Option<&Thinning>, votes: &mut Votes) {
        let EvidenceInputs { network, labels, relation, excluded_evidence, .. } = self.sources;
        votes.start_case(excluded_evidence);
        let link_filter = thinning.map(|thinning| thinning.build_link_filter(user));
        let is_kept =
            |other| labels.get(other).is_some() || link_filter.as_ref().is_none_or(|keeps| keeps(other));
        let links = network
            .graph
            .sample_neighbours(user, relation, MAX_NEIGHBOURS, |other| labels.get(other).is_some());
        let links = links.map(|(link, _)| link).filter(|link| is_kept(link.other_user())).collect_vec();

        let expansion_stride = links.len().div_ceil(MAX_EXPANDED_NEIGHBOURS).max(1);
        network.graph.prefetch_links(links.iter().step_by(expansion_stride).map(|link| link.other_user()));
        let (user_links, mut clustering) = (LinkSet::new(&links), 0.0);
        for (index, &link) in links.iter().enumerate() {
            let homes: &[_] = match labels.get(link.other_user()) {
                Some(home) => &[(home, 1.0)],
                None => &self.soft_labels.get_neighbour_label(self.sources, user, link),
            };
            self.add_neighbour_votes(user, link, homes, votes);
            if index % expansion_stride == 0 {
                let closeness = self.add_second_hop_votes(link.other_user(), &user_links, votes);
                votes.add_votes(Evidence::CloseTies, homes, CLOSE_TIE_WEIGHT * closeness);
                clustering += closeness;
            }
        }
        votes.case_features = [links.len() as f32, CLUSTERING_SCALE * clustering / links.len().max(1) as f32];

        let geotags = thinning.map_or_else(
            || network.post_places.geotags[user.index()].to_vec(),
            |thinning| thinning.sample_geotags(user),
        );
        self.declared.add_votes(user, votes);
        votes.add_votes(Evidence::Geotags, &geotags, 1.0);
        votes.add_votes(Evidence::AllNames, &network.post_places.named[user.index()], 1.0);
        self.words.add_votes(user, votes);
    }

    /// Adds votes for a neighbour's `homes`, once for the whole `link` and once for each interaction channel.
    fn add_neighbour_votes(&self, user: UserId, link: Link, homes: &[(AreaId, f32)], votes: &mut Votes) {
        let (graph, other) = (&self.sources.network.graph, link.other_user());
        let strengths = graph.get_channel_strengths(user, other);
        let is_labelled = self.sources.labels.get(other).is_some();
        let (link_evidence, weight) = if is_labelled {
            (Evidence::Neighbours, 1.0)
        } else {
            (Evidence::EstimatedNeighbours, ESTIMATED_WEIGHT / (graph.get_links(other).len() as f32).sqrt())
        };
        votes.add_votes(link_evidence, homes, weight * strengths.total_strength());
        for (channel, strength) in strengths.iter_channels() {
            if let Some(kind) = get_channel_evidence(channel) {
                votes.add_votes(kind, homes, weight.min(1.0) * strength);
            }
        }
        match (
            is_labelled,
            link.matches_relation(Relation::Follower),
            link.matches_relation(Relation::Followee),
        ) {
            (true, true, false) => votes.add_votes(Evidence::OnlyFollowers, homes, 1.0),
            (true, false, true) => votes.add_votes(Evidence::OnlyFollowees, homes, 1.0),
            _ => {}
        }
    }

    /// Adds the votes that depend on the links of `neighbour`, and returns the closeness of the tie.
    fn add_second_hop_votes(&self, neighbour: UserId, user_links: &LinkSet, votes: &mut Votes) -> f32 {
        let EvidenceInputs { network, labels, .. } = self.sources;
        let degree = network.graph.get_links(neighbour).len() as f32;
        let second_links = network.graph.sample_links(neighbour, MAX_SECOND_HOP_LINKS);
        let stride = degree / second_links.len() as f32;
        let weight = stride / degree;

        // The target user may be among these links, but has no label and no self-loop, so adds nothing.
        let mut common = 0.0;
        for other in second_links.map(Link::other_user) {
            common += f32::from(user_links.contains_user(other));
            if let Some(area) = labels.get(other) {
                votes.add_vote(Evidence::FriendsOfFriends, area, weight);
            }
        }
        if let Some(home) = labels.get(neighbour) {
            let locality =
                self.localities[neighbour.index()].get_or_init(|| self.compute_locality(neighbour, home));
            votes.add_vote(Evidence::LocalVoters, home, LOCAL_VOTER_WEIGHT * locality / degree.sqrt());
        }
        stride * common / (degree * user_links.len() as f32).sqrt()
    }

    /// Returns the smoothed fraction of the labelled friends of `user` who live near `home`.
    fn compute_locality(&self, user: UserId, home: AreaId) -> f32 {
        let EvidenceInputs { network, labels, .. } = self.sources;
        let (mut labelled, mut near) = (0.0, 0.0);
        let links = network.graph.sample_links(user, MAX_SECOND_HOP_LINKS);
        for area in links.filter_map(|link| labels.get(link.other_user())) {
            labelled += 1.0;
            near += self.prior.compute_kernel(DISTRICT_SCALE, home, area);
        }
        (near + PRIOR_NEAR_FRACTION) / (labelled + 1.0)
    }
}

/// Returns the evidence kind of `channel`. Follows have none, because the vote for the whole link covers them.
fn get_channel_evidence(channel: Channel) -> Option<Evidence> {
    Some(match channel {
        Channel::Follow => return None,
        Channel::Direct(Interaction::Mention) => Evidence::Mentions,
        Channel::Direct(Interaction::Reply) => Evidence::Replies,
        Channel::Direct(Interaction::Quote) => Evidence::Quotes,
        Channel::Direct(Interaction::Repost) => Evidence::Reposts,
        Channel::SharedAccount => Evidence::SharedAccounts,
    })
}
