//! Builds a [`Dataset`] from labels, edges and profiles whose user ids are text.

use std::sync::Arc;

use idokoro_areas::{AreaId, Atlas, Distances, Formula, LatLon};
use itertools::Itertools;

use super::data::Dataset;
use super::declared_locations::{DeclaredLocationsBuilder, ProfilePlace};
use super::interactions::{self, InteractionCount};
use super::interned_rows::{InternedRows, LabelOrigin, RowBatch};
use super::network::Network;
use super::pair_sums::BlockMaxima;
use super::post_places::{PostPlacesBuilder, PostSums};
use super::reciprocated::find_reciprocated_mentions;
use crate::cases::Labels;
use crate::graph::ties::EdgeList;
use crate::graph::{Graph, Id, Interaction, Tie, UserId};
use crate::parallel::{self, Consumer};

/// A builder for a [`Dataset`]. It accepts rows one at a time, in any order, and stores 8 bytes per follow.
#[derive(Debug)]
pub struct DatasetBuilder {
    batch: RowBatch,
    interned_rows: Consumer<InternedRows, RowBatch>,
    post_places: PostSums,
    declared_locations: DeclaredLocationsBuilder,
}

/// The follows given to [`DatasetBuilder::add_follow`] that are not in the dataset.
#[derive(Debug)]
pub struct DroppedEdges {
    /// The indices of the duplicate follows, counted among the follows that were not pruned.
    pub duplicate_indices: Vec<usize>,
    /// The number of follows that pruning removed.
    pub pruned_count: u64,
}

impl Default for DatasetBuilder {
    fn default() -> Self {
        Self {
            batch: RowBatch::default(),
            interned_rows: Consumer::new(InternedRows::default(), InternedRows::add_batch),
            post_places: PostSums::default(),
            declared_locations: DeclaredLocationsBuilder::default(),
        }
    }
}

impl DatasetBuilder {
    /// The maximum number of follows, which keeps every user id within the 30 bits that a link stores.
    pub const MAX_FOLLOWS: usize = 500_000_000;

    /// Labels `user` with `home`. A later label for the same user replaces an earlier one.
    pub fn add_label(&mut self, user: &str, home: AreaId) {
        self.add_user(user, Some((home, LabelOrigin::Area)));
    }

    /// Labels `user` with `home`, and keeps the original coordinates `point` for measuring errors.
    pub fn add_point_label(&mut self, user: &str, home: AreaId, point: LatLon) {
        self.add_user(user, Some((home, LabelOrigin::Point(point))));
    }

    /// Labels `user` with a `home` that was derived from the user's geotags.
    pub fn add_geotag_label(&mut self, user: &str, home: AreaId) {
        self.add_user(user, Some((home, LabelOrigin::Geotags)));
    }

    /// Records that `user` lives in one of `areas`.
    pub fn add_coarse_label(&mut self, user: &str, areas: &[AreaId]) {
        self.add_author(user);
        self.declared_locations.add_coarse_label(user, areas);
    }

    /// Records the `location` text of the profile of `user`, and the `places` that it may refer to. The same
    /// `location` must always have the same `places`.
    pub fn add_profile(&mut self, user: &str, location: &str, places: &[ProfilePlace]) {
        self.add_author(user);
        self.declared_locations.add_profile(user, location, places);
    }

    /// Adds `user` to the dataset, even if the user has no label and no link.
    pub fn add_author(&mut self, user: &str) {
        self.add_user(user, None);
    }

    /// Sets the evidence from posts to `places`, and adds the authors of those posts to the dataset.
    pub fn add_post_places(&mut self, places: PostPlacesBuilder) {
        let places = places.finish();
        places.iter_users().for_each(|user| self.add_author(user));
        self.post_places = places;
    }

    /// Declares that all labels have been added, and that only follows among the current users are required.
    ///
    /// If more than `max_new_users` other users appear, they are all dropped with their follows, so that a full crawl
    /// can be streamed.
    pub fn allow_pruning(&mut self, max_new_users: usize) {
        self.interned_rows
            .send(RowBatch { max_new_users: Some(max_new_users), ..std::mem::take(&mut self.batch) });
    }

    fn add_user(&mut self, user: &str, home: Option<(AreaId, LabelOrigin)>) {
        self.batch.user_ids.push(user.into());
        self.batch.homes.push(home);
        self.send_if_full();
    }

    /// Adds a follow from `source` to `target`, which must be different users.
    #[inline]
    pub fn add_follow<'a>(&mut self, source: impl Into<Id<'a>>, target: impl Into<Id<'a>>) {
        self.batch.follow_ids.push(source.into());
        self.batch.follow_ids.push(target.into());
        self.send_if_full();
    }

    /// Adds a follow with the weight and direction in `tie`. It counts as one call to
    /// [`add_follow`](Self::add_follow).
    #[inline]
    pub fn add_follow_with_tie<'a>(
        &mut self,
        source: impl Into<Id<'a>>,
        target: impl Into<Id<'a>>,
        tie: Tie,
    ) {
        if tie != Tie::DEFAULT {
            self.batch.ties.resize(self.batch.follow_ids.len() / 2, Tie::DEFAULT);
            self.batch.ties.push(tie);
        }
        self.add_follow(source, target);
    }

    /// Records that `count` posts of `source` refer to `target`. It must be called before any pruning.
    ///
    /// An account that only ever appears as a target is [external](Network::is_external).
    pub fn add_interaction(&mut self, source: &str, target: &str, kind: Interaction, count: u32) {
        self.batch.interaction_ids.push(source.into());
        self.batch.interaction_ids.push(target.into());
        self.batch.interactions.push((kind, count));
        self.send_if_full();
    }

    #[inline]
    fn send_if_full(&mut self) {
        const IDS_PER_BATCH: usize = 16_384;
        if self.batch.follow_ids.len() + self.batch.interaction_ids.len() + self.batch.user_ids.len()
            >= IDS_PER_BATCH
        {
            self.interned_rows.send(std::mem::take(&mut self.batch));
        }
    }

    /// Builds the dataset over `atlas`, with distances by `formula`. If `undirected` is set, each follow counts in
    /// both directions.
    ///
    /// # Panics
    /// If a user follows themselves.
    pub fn build(mut self, atlas: Arc<Atlas>, formula: Formula, undirected: bool) -> (Dataset, DroppedEdges) {
        self.interned_rows.send(self.batch);
        let InternedRows {
            interner,
            mut follows,
            mut interactions,
            labels,
            unlabelled,
            pruning,
            pruned_count,
        } = self.interned_rows.finish();
        let kept_user_count =
            pruning.filter(|_| interner.is_closed).map_or(interner.len(), |(users, _)| users as usize);
        let (users, new_ids) = interner.into_users().into_truncated(kept_user_count).to_sorted();
        let renumber = |ends: &mut [UserId; 2]| {
            *ends = ends.map(|user| new_ids[user.index()]);
            assert_ne!(ends[0], ends[1], "a user cannot follow themselves");
        };
        parallel::map(follows.iter_mut(), |edge_list| edge_list.endpoints.iter_mut().for_each(renumber));
        interactions.iter_mut().for_each(|interaction| renumber(&mut interaction.endpoints));
        let listed = labels.iter().map(|&(user, ..)| user).chain(unlabelled);
        let listed = listed.filter_map(|user| new_ids.get(user.index()).copied());
        let external_flags = find_external_accounts(users.len(), &interactions, &follows, listed);

        let input_edge_count: usize = follows.iter().map(|follows| follows.endpoints.len()).sum();
        let reverse_edges = follows.iter().map(EdgeList::reverse_undirected).collect_vec();
        follows.extend(reverse_edges);
        let reciprocated_mentions = find_reciprocated_mentions(&interactions, users.len());
        follows.extend(interactions::build_edge_lists(interactions, &external_flags));
        let (graph, mut duplicate_indices) = Graph::new(users.len(), &follows, undirected);
        drop(follows);
        duplicate_indices.retain(|&index| index < input_edge_count);

        let (mut homes, mut points, mut labelled_by_geotags) = (vec![None; users.len()], vec![], vec![]);
        for (user, home, origin) in labels.into_iter().rev() {
            let user = new_ids[user.index()];
            if homes[user.index()].is_none() {
                homes[user.index()] = Some(home);
                match origin {
                    LabelOrigin::Area => {}
                    LabelOrigin::Point(point) => points.push((user, point)),
                    LabelOrigin::Geotags => labelled_by_geotags.push(user),
                }
            }
        }
        points.sort_unstable_by_key(|&(user, _)| user);
        labelled_by_geotags.sort_unstable();
        let labels = Labels::new(homes, atlas.table().len());

        let (post_places, geotags_of_labelled) = self.post_places.build(&users, &labels);
        let declared_locations = self.declared_locations.build(&users, |user| labels.get(user).is_some());
        let distances = Distances::new(atlas.table(), formula);
        let distance_bounds = BlockMaxima::new(atlas.table().len());
        let dataset = Dataset {
            network: Network {
                atlas,
                distances,
                distance_bounds,
                users,
                graph,
                reciprocated_mentions,
                post_places,
                declared_locations,
                external_flags,
            }
            .into(),
            labels: labels.into(),
            geotags_of_labelled: geotags_of_labelled.into(),
            labelled_by_geotags: labelled_by_geotags.into(),
            points: points.into(),
            benchmark: Arc::default(),
        };
        (dataset, DroppedEdges { duplicate_indices, pruned_count })
    }
}

/// Returns, by user, whether the user appears only as the target of posts. It is empty if `interactions` is empty.
fn find_external_accounts(
    user_count: usize,
    interactions: &[InteractionCount],
    follows: &[EdgeList],
    listed: impl Iterator<Item = UserId>,
) -> Vec<bool> {
    if interactions.is_empty() {
        return Vec::new();
    }
    let sources = interactions.iter().map(|interaction| interaction.endpoints[0]);
    let in_follows = follows.iter().flat_map(|edge_list| edge_list.endpoints.as_flattened()).copied();
    let mut is_external = vec![true; user_count];
    for user in listed.chain(sources).chain(in_follows) {
        is_external[user.index()] = false;
    }
    is_external
}
