//! Approximates sums over many areas by clustering the distant ones (Barnes and Hut 1986).

use std::array::from_fn;

use itertools::Itertools;

use crate::distance::{Cartesian, compute_squared_distance};
use crate::{AreaId, Distances};

/// Areas form one cluster if its radius is at most this fraction of the distance to its mean.
const OPENING_RATIO: f64 = 0.3;

/// One area, or several that are distant enough to be treated as one.
#[derive(Clone, Copy, Debug)]
pub struct Cluster {
    /// The approximate distance from the query area to the cluster's weighted mean, in metres.
    pub metres: f32,
    /// The sum of the weights of the cluster's areas.
    pub weight: f64,
    /// The area with the largest weight in the cluster.
    pub heaviest_area: AreaId,
}

/// A Barnes-Hut tree of weighted areas, which reduces them to a few hundred clusters per query.
#[derive(Debug)]
pub struct Clusters {
    /// A binary tree in pre-order.
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    mean: Cartesian,
    weight: f64,
    heaviest_area: AreaId,
    /// At a squared distance below this, the traversal descends into the node's children.
    opening_distance_squared: f64,
    /// The number of nodes in the subtree, including this one.
    subtree_size: u32,
}

struct WeightedPoint {
    area: AreaId,
    point: Cartesian,
    weight: f64,
}

impl Clusters {
    /// Builds the tree from pairs of an area and its weight. Every weight must be positive.
    pub fn new(distances: &Distances, weights: impl Iterator<Item = (AreaId, f64)>) -> Self {
        let mut sites = weights
            .map(|(area, weight)| WeightedPoint { area, point: distances.get_cartesian(area), weight })
            .collect_vec();
        let mut clusters = Self { nodes: Vec::with_capacity(2 * sites.len()) };
        clusters.add_subtree(&mut sites);
        clusters
    }

    fn add_subtree(&mut self, sites: &mut [WeightedPoint]) {
        let by_weight =
            |a: &&WeightedPoint, b: &&WeightedPoint| a.weight.total_cmp(&b.weight).then(b.area.cmp(&a.area));
        let Some(heaviest_area) = sites.iter().max_by(by_weight).map(|site| site.area) else { return };
        let weight: f64 = sites.iter().map(|site| site.weight).sum();
        let mean: Cartesian =
            from_fn(|axis| sites.iter().map(|site| site.weight * site.point[axis]).sum::<f64>() / weight);
        let radius_squared =
            sites.iter().map(|site| compute_squared_distance(mean, site.point)).fold(0.0, f64::max);
        let node_index = self.nodes.len();
        self.nodes.push(Node { mean, weight, heaviest_area, opening_distance_squared: 0.0, subtree_size: 1 });
        // Areas within a metre of their mean stay in one leaf.
        if radius_squared < 1.0 {
            return;
        }

        let compute_spread =
            |axis: usize| sites.iter().map(|site| (site.point[axis] - mean[axis]).abs()).sum::<f64>();
        let axis = (0..3).map(compute_spread).position_max_by(f64::total_cmp).unwrap_or_default();
        sites.sort_unstable_by(|a, b| a.point[axis].total_cmp(&b.point[axis]).then(a.area.cmp(&b.area)));
        let (first, second) = sites.split_at_mut(sites.len() / 2);
        self.add_subtree(first);
        self.add_subtree(second);
        self.nodes[node_index].opening_distance_squared = radius_squared / (OPENING_RATIO * OPENING_RATIO);
        self.nodes[node_index].subtree_size = (self.nodes.len() - node_index) as u32;
    }

    /// Returns clusters that partition the areas, with finer clusters near `from`.
    pub fn traverse_from(&self, from: AreaId, distances: &Distances) -> impl Iterator<Item = Cluster> {
        let (point, mut next) = (distances.get_cartesian(from), 0);
        std::iter::from_fn(move || {
            loop {
                let node = self.nodes.get(next)?;
                let distance_squared = compute_squared_distance(point, node.mean);
                if distance_squared >= node.opening_distance_squared {
                    next += node.subtree_size as usize;
                    return Some(Cluster {
                        metres: chord_to_arc_metres(distance_squared),
                        weight: node.weight,
                        heaviest_area: node.heaviest_area,
                    });
                }
                next += 1;
            }
        })
    }
}

/// Converts a squared chord length to a great-circle distance, rounded to whole metres.
fn chord_to_arc_metres(chord_squared: f64) -> f32 {
    const DIAMETER: f64 = 12_742_000.0;
    (DIAMETER * libm::asin((chord_squared.sqrt() / DIAMETER).min(1.0)) + 0.5) as u32 as f32
}
