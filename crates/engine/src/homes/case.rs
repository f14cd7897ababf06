//! Provides the view of the graph and labels that one user's estimate may use.

use std::hint::select_unpredictable;

use idokoro_areas::{AreaId, Row};

use super::network::Network;
use crate::cases::Labels;
use crate::graph::{Relation, UserId};

/// One user's neighbours and all labels except that user's own, which makes leave-one-out exact.
pub(crate) struct Case<'a> {
    /// The user whose home is estimated.
    pub user: UserId,
    /// The network that contains `user`.
    pub network: &'a Network,
    /// The true label of `user`. It is `None` unless the method declares that it reads the true labels.
    pub true_home: Option<AreaId>,
    relation: Relation,
    labels: &'a Labels,
    hidden_home: Option<AreaId>,
}

impl<'a> Case<'a> {
    /// Creates the view for `user` under `relation`, hiding that user's entry in `labels`.
    #[inline]
    pub fn new(network: &'a Network, labels: &'a Labels, relation: Relation, user: UserId) -> Self {
        Self { user, network, true_home: None, relation, labels, hidden_home: labels.get(user) }
    }

    /// Returns the user's neighbours, sorted by id.
    #[inline]
    pub fn iter_neighbours(&self) -> impl Iterator<Item = UserId> + Clone {
        self.network.graph.iter_neighbours(self.user, self.relation)
    }

    /// Returns the label of `other`, or `None` if `other` is unlabelled or is the case's own user.
    #[inline]
    pub fn get_home(&self, other: UserId) -> Option<AreaId> {
        self.labels.get(other).filter(|_| other != self.user)
    }

    /// Returns one vote per link: the other user's home if that user is a labelled neighbour, and otherwise `None`.
    #[inline]
    pub fn iter_votes(&self) -> impl Iterator<Item = Option<AreaId>> + Clone {
        // The graph has no self-loops, so the user's own label is never read.
        let (homes, relation) = (self.labels.by_case(), self.relation);
        let links = self.network.graph.get_links(self.user).iter();
        links.map(move |link| {
            select_unpredictable(link.matches_relation(relation), homes[link.other_user().index()], None)
        })
    }

    /// Returns the home of each labelled neighbour.
    #[inline]
    pub fn iter_neighbour_homes(&self) -> impl Iterator<Item = AreaId> + Clone {
        self.iter_votes().flatten()
    }

    /// Returns the sorted areas of the user's coarse label, or `None` if the user has none.
    #[inline]
    pub fn get_coarse_label(&self) -> Option<&'a [AreaId]> {
        let declared = &self.network.declared_locations;
        declared.get_coarse_label(self.user).map(|place| declared.get_areas(place))
    }

    /// Returns the number of other labelled users who live in `area`.
    #[inline]
    pub fn count_residents(&self, area: AreaId) -> u32 {
        self.labels.counts()[area.index()] - u32::from(self.hidden_home == Some(area))
    }

    /// Subtracts this user's term from `total`, which maps an area to the sum of a symmetric table over all labels.
    #[inline]
    pub fn exclude_own_label<R: Row>(
        &self,
        total: impl Fn(AreaId) -> f64,
        get_row: impl Fn(AreaId) -> R,
    ) -> impl Fn(AreaId) -> f64 {
        let own_row = self.hidden_home.map(get_row);
        move |area| total(area) - own_row.map_or(0.0, |own| own(area).into())
    }
}

/// Returns each area that has a nonzero count in `residents`, with that count.
pub(super) fn iter_inhabited_areas(residents: &[u32]) -> impl Iterator<Item = (AreaId, u32)> + Clone {
    let counts = residents.iter().enumerate().filter(|&(_, &count)| count > 0);
    counts.map(|(area, &count)| (AreaId::new(area), count))
}
