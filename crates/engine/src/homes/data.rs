//! Defines the dataset for home estimation and its summary statistics.

use std::sync::Arc;

use idokoro_areas::{AreaId, LatLon};
use serde::{Deserialize, Serialize};

use super::network::Network;
use super::post_places::AreaWeights;
use crate::cases::Labels;
use crate::graph::{Relation, UserId};
use crate::study::Benchmark;

/// A user network together with the known homes.
#[derive(Clone, Debug)]
pub struct Dataset {
    /// The users, their links and the evidence from their posts and profiles.
    pub network: Arc<Network>,
    /// The known home of each labelled user.
    pub labels: Arc<Labels>,
    /// The geotags of labelled users. A label may be derived from them, so evaluations never read them.
    pub(super) geotags_of_labelled: Arc<AreaWeights>,
    /// The users whose labels were derived from their geotags, sorted by id.
    pub(super) labelled_by_geotags: Arc<[UserId]>,
    /// The labels that were given as coordinates, sorted by user. They are used only to measure errors.
    pub(super) points: Arc<[(UserId, LatLon)]>,
    pub(crate) benchmark: Arc<Benchmark>,
}

/// The user and edge counts of a dataset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DatasetStats {
    /// The number of users, excluding external accounts.
    pub users: usize,
    /// The number of users who have a label.
    pub labelled: usize,
    /// The number of labelled users who have at least one link.
    pub labelled_in_graph: usize,
    /// The number of directed edges.
    pub follows: usize,
    /// The number of directed edges whose reverse edge also exists.
    pub mutual_follows: usize,
}

impl DatasetStats {
    /// Returns the number of users who have no label.
    pub fn unlabelled_count(self) -> usize {
        self.users - self.labelled
    }
}

impl Dataset {
    /// Returns the label of `user`, or `None` if the user is unlabelled.
    #[inline]
    pub fn get_home(&self, user: UserId) -> Option<AreaId> {
        self.labels.get(user)
    }

    /// Returns the users who have a label.
    pub fn iter_labelled(&self) -> impl Iterator<Item = UserId> + Clone {
        self.labels.iter_labelled().map(UserId::from)
    }

    pub(crate) fn is_labelled_by_geotags(&self, user: UserId) -> bool {
        self.labelled_by_geotags.binary_search(&user).is_ok()
    }

    pub(crate) fn has_coarse_label(&self, user: UserId) -> bool {
        self.network.declared_locations.get_coarse_label(user).is_some()
    }

    pub(super) fn get_point(&self, user: UserId) -> Option<LatLon> {
        Some(self.points[self.points.binary_search_by_key(&user, |&(user, _)| user).ok()?].1)
    }

    /// Counts the users and edges of the dataset.
    pub fn compute_stats(&self) -> DatasetStats {
        let graph = &self.network.graph;
        DatasetStats {
            users: self.network.iter_internal_users().count(),
            labelled: self.labels.entries().len(),
            labelled_in_graph: self.iter_labelled().filter(|&user| !graph.get_links(user).is_empty()).count(),
            follows: graph.count_edges(Relation::Followee),
            mutual_follows: graph.count_edges(Relation::Mutual),
        }
    }
}
