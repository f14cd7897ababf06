//! Computes descriptive statistics of the network, as in Table 1 and Figure 2 of Hironaka et al. (2017).

use idokoro_areas::Metres;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::case::Case;
use super::data::Dataset;
use super::network::Network;
use super::residents::Residents;
use crate::cases::Labels;
use crate::decay::{Decay, DecayBin, DecayCurve};
use crate::graph::{Relation, UserId};
use crate::study::{DistanceHistogram, Sample};
use crate::sum_strategy::SumStrategy;

/// The degree and distance statistics of the network under one relation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RelationProfile {
    /// The relation that defines neighbours.
    pub relation: Relation,
    /// The statistics of the full network.
    pub whole: DegreeStats,
    /// The statistics of the subgraph induced by the labelled users.
    pub labelled: DegreeStats,
    /// The histogram of each labelled user's mean distance to their labelled neighbours, for users who have any.
    pub mean_distances: DistanceHistogram,
    /// The histogram of the distances from labelled users to each labelled neighbour.
    pub distances: DistanceHistogram,
    /// The observed link probability by distance.
    pub decay: DecayCurve,
    /// The decay fitted to all labelled users, or `None` if the fit failed. It is for display only: estimates use
    /// fits to the training users.
    pub fitted: Option<Decay>,
}

/// The size and degree statistics of a graph, as in one row of Table 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DegreeStats {
    /// The number of users who are an endpoint of at least one edge.
    pub nodes: usize,
    /// The number of directed edges. A mutual pair counts as two.
    pub edges: usize,
    /// The mean neighbour count of the labelled users.
    pub mean: f64,
    /// The population standard deviation of the labelled users' neighbour counts.
    pub deviation: f64,
    /// The median neighbour count of the labelled users.
    pub median: f64,
    /// The number of labelled users who have no neighbour.
    pub isolated: usize,
}

impl RelationProfile {
    pub(crate) fn new(dataset: &Dataset, relation: Relation) -> Self {
        let Dataset { network, labels, .. } = dataset;
        let (mut mean_distances, mut distances) = <(DistanceHistogram, DistanceHistogram)>::default();
        for &(user, home) in labels.entries() {
            let (mut sum, mut count) = (0, 0);
            for other in Case::new(network, labels, relation, user.into()).iter_neighbour_homes() {
                let distance = network.distances.get_distance(home, other);
                distances.add_distance(distance, 1);
                (sum, count) = (sum + u64::from(distance.0), count + 1);
            }
            if let Some(mean) = u64::checked_div(sum, count) {
                mean_distances.add_distance(Metres(mean as u32), 1);
            }
        }
        let decay = measure_decay(network, labels, relation, SumStrategy::select_for_display);
        Self {
            relation,
            whole: DegreeStats::from_subgraph(dataset, relation, |_| true),
            labelled: DegreeStats::from_subgraph(dataset, relation, |user| dataset.get_home(user).is_some()),
            mean_distances,
            distances,
            fitted: decay.fit(),
            decay,
        }
    }
}

impl DegreeStats {
    fn from_subgraph(dataset: &Dataset, relation: Relation, is_member: impl Fn(UserId) -> bool) -> Self {
        let degree = |user, relation| {
            dataset.network.graph.iter_neighbours(user, relation).filter(|&other| is_member(other)).count()
        };
        let members = dataset.network.users.iter_ids().filter(|&user| is_member(user));
        let incident_relation = if relation == Relation::Mutual { relation } else { Relation::Linked };
        let degrees =
            dataset.iter_labelled().map(|user| degree(user, relation)).sorted_unstable().collect_vec();
        let sample = Sample::new(degrees.iter().map(|&degree| degree as f64));
        let degree_at = |index: usize| degrees.get(index).map_or(0.0, |&degree| degree as f64);
        Self {
            nodes: members.clone().filter(|&user| degree(user, incident_relation) > 0).count(),
            edges: members.map(|user| degree(user, relation)).sum(),
            mean: sample.as_ref().map_or(0.0, |sample| sample.mean),
            deviation: sample.as_ref().map_or(0.0, Sample::compute_population_deviation),
            median: degree_at(degrees.len().saturating_sub(1) / 2).midpoint(degree_at(degrees.len() / 2)),
            isolated: degrees.partition_point(|&degree| degree == 0),
        }
    }
}

/// Counts the pairs of labelled users, and the links among them, by distance.
pub(super) fn measure_decay(
    network: &Network,
    labels: &Labels,
    relation: Relation,
    choose_strategy: fn(usize, usize) -> SumStrategy,
) -> DecayCurve {
    let (distances, mut bins) = (&network.distances, [DecayBin::default(); DistanceHistogram::BIN_COUNT]);
    let residents = Residents::new(labels.counts(), distances, choose_strategy);
    for &(from, from_count) in &residents.by_area {
        residents.for_each_distance(from, distances, |distance, to_count| {
            let pairs = u64::from(from_count) * u64::from(to_count);
            let bin = &mut bins[DistanceHistogram::find_bin(distance)];
            bin.pairs += pairs;
            bin.mean_km += pairs as f64 * distance.to_km();
        });
        // Exclude the pair of each user with themselves.
        bins[0].pairs -= u64::from(from_count);
    }
    for &(user, home) in labels.entries() {
        for other in Case::new(network, labels, relation, user.into()).iter_neighbour_homes() {
            bins[DistanceHistogram::find_bin(distances.get_distance(home, other))].links += 1;
        }
    }
    let linked = bins.into_iter().filter(|bin| bin.links > 0 && bin.pairs > 0);
    DecayCurve(linked.map(|bin| DecayBin { mean_km: bin.mean_km / bin.pairs as f64, ..bin }).collect())
}
