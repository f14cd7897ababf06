//! Defines the label-free part of a dataset: the users, their links and their posts' evidence.

use std::sync::Arc;

use idokoro_areas::{Atlas, Distances};

use super::declared_locations::DeclaredLocations;
use super::pair_sums::BlockMaxima;
use super::post_places::PostPlaces;
use super::reciprocated::WeightedNeighbours;
use crate::cases::{CaseId, Cases, SplitBy};
use crate::graph::{Graph, UserId, Users};
use crate::words::TermBags;

/// The data about users that a method may read regardless of which users are tested.
#[derive(Debug)]
pub struct Network {
    /// The areas in which homes are estimated.
    pub atlas: Arc<Atlas>,
    /// The distances between the areas of `atlas`.
    pub distances: Distances,
    /// The block maxima of the negated distances.
    pub(super) distance_bounds: BlockMaxima,
    /// The textual id of every user, including external accounts.
    pub users: Users,
    /// The links between users.
    pub graph: Graph,
    pub(super) reciprocated_mentions: WeightedNeighbours,
    pub(super) post_places: PostPlaces,
    pub(super) declared_locations: DeclaredLocations,
    /// Whether each user is an external account. It is empty if no edge comes from posts.
    pub(super) external_flags: Vec<bool>,
}

impl Network {
    /// Returns whether `user` appears only as the target of posts. Such an account links other users, but is not
    /// estimated or counted.
    #[inline]
    pub fn is_external(&self, user: UserId) -> bool {
        self.external_flags.get(user.index()).is_some_and(|&is_external| is_external)
    }

    /// Returns all users except the external accounts.
    pub fn iter_internal_users(&self) -> impl Iterator<Item = UserId> + Clone {
        self.users.iter_ids().filter(|&user| !self.is_external(user))
    }
}

impl Network {
    /// Returns the bag of terms of every user.
    pub(crate) fn get_term_bags(&self) -> &TermBags {
        &self.post_places.words
    }
}

impl Cases for Network {
    fn atlas(&self) -> &Atlas {
        &self.atlas
    }

    fn distances(&self) -> &Distances {
        &self.distances
    }

    fn get_name(&self, case: CaseId) -> &str {
        self.users.get_name(case.into())
    }

    fn get_text(&self, _: CaseId) -> &str {
        ""
    }

    fn get_sort_key(&self, case: CaseId) -> usize {
        case.index()
    }

    fn has_place_name(&self, _: CaseId) -> bool {
        false
    }

    fn get_author_index(&self, _: CaseId) -> Option<usize> {
        None
    }

    fn hash_for_split(&self, case: CaseId, _: SplitBy, seed: u64) -> u64 {
        self.users.hash_user(case.into(), seed)
    }
}
