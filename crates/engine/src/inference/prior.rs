//! The prior distribution of cases over areas, and its kernel density around each area.

use std::sync::OnceLock;

use idokoro_areas::{AreaId, AreaTable, Atlas, Clusters, Distances, ParentId};
use itertools::{Itertools, izip};

use super::select_top_areas;
use crate::sum_strategy::SumStrategy;

/// The bandwidths at which votes are smoothed, as multiples of the median spacing of areas.
const BANDWIDTHS: [f32; 3] = [1.5, 6.0, 25.0];
pub(super) const SCALE_COUNT: usize = BANDWIDTHS.len();
/// The indices of the middle and the widest bandwidth.
pub(crate) const DISTRICT_SCALE: usize = 1;
pub(crate) const REGION_SCALE: usize = 2;
/// The number of largest areas that are kept in order.
const LARGEST_AREA_COUNT: usize = 32;
/// The number of large nearby areas that are kept for each area.
const NEARBY_AREA_COUNT: usize = 6;

/// Earth-centred Cartesian coordinates, in metres.
type Point = [f32; 3];

/// Each area's share of the cases, with the neighbourhood statistics that follow from the shares.
pub(crate) struct Prior<'a> {
    pub(super) areas: &'a AreaTable,
    /// Whether each area lies within its parent. It is false for grid cells, which cross borders.
    pub(super) lies_within_parents: bool,
    pub(super) distances: &'a Distances,
    /// The centre of each area.
    points: Vec<Point>,
    /// The share of each area. The shares sum to 1, and none is zero.
    shares: Vec<f32>,
    parent_shares: Vec<f32>,
    /// The number of areas in each parent.
    area_counts: Vec<usize>,
    /// The areas with the largest shares, in descending order.
    pub(super) largest: Vec<AreaId>,
    /// The inverse square of each bandwidth in metres.
    inverse_squared_bandwidths: [f32; SCALE_COUNT],
    neighbourhoods: Vec<OnceLock<Neighbourhood>>,
    /// The clusters of the shares, if there are too many areas to sum over individually.
    clusters: Option<Clusters>,
}

/// The prior in the neighbourhood of one area.
pub(super) struct Neighbourhood {
    /// The mean of [`Prior::compute_kernel`] over all cases, at each scale.
    pub density: [f32; SCALE_COUNT],
    /// Other areas that are large and near.
    pub nearby: Vec<AreaId>,
}

impl<'a> Prior<'a> {
    /// Creates the prior from each area's label count in `counts`, smoothed towards `sizes` with the weight of a few
    /// labels.
    pub fn new(atlas: &'a Atlas, distances: &'a Distances, counts: &[u32], sizes: &[f32]) -> Self {
        let areas = atlas.table();
        let shares = smooth_shares(counts, sizes);

        let mut parent_shares = vec![0.0; areas.iter_parent_ids().len()];
        areas.iter().for_each(|(id, area)| parent_shares[area.parent.index()] += shares[id.index()]);
        let mut area_counts = vec![0; parent_shares.len()];
        areas.iter().for_each(|(_, area)| area_counts[area.parent.index()] += 1);
        let largest = select_top_area_ids(areas.iter_ids().zip(shares.iter().copied()), LARGEST_AREA_COUNT);
        let clusters =
            (SumStrategy::select_for_prediction(areas.len(), areas.len()) == SumStrategy::Clusters).then(
                || Clusters::new(distances, areas.iter_ids().zip(shares.iter().map(|&share| share.into()))),
            );
        let spacing = compute_median_spacing(distances, clusters.as_ref(), &largest);
        Self {
            inverse_squared_bandwidths: BANDWIDTHS
                .map(|bandwidth| 1.0 / (bandwidth * spacing * bandwidth * spacing)),
            neighbourhoods: areas.iter_ids().map(|_| OnceLock::new()).collect(),
            areas,
            lies_within_parents: atlas.get_grid_base().is_none(),
            distances,
            points: areas
                .iter_ids()
                .map(|area| distances.get_cartesian(area).map(|metres| metres as f32))
                .collect(),
            shares,
            parent_shares,
            area_counts,
            largest,
            clusters,
        }
    }

    /// Returns the prior share of `area`, which is above zero.
    #[inline]
    pub fn get_share(&self, area: AreaId) -> f32 {
        self.shares[area.index()]
    }

    #[inline]
    pub(super) fn get_parent_share(&self, parent: ParentId) -> f32 {
        self.parent_shares[parent.index()]
    }

    pub(super) fn area_count(&self, parent: ParentId) -> usize {
        self.area_counts[parent.index()]
    }

    #[inline]
    pub(super) fn get_point(&self, area: AreaId) -> Point {
        self.points[area.index()]
    }

    /// Returns the kernel between `a` and `b`: 1 at distance zero, 0.25 at the bandwidth of `scale`, and then falling
    /// with the fourth power.
    #[inline]
    pub fn compute_kernel(&self, scale: usize, a: AreaId, b: AreaId) -> f32 {
        self.evaluate_kernel(scale, compute_squared_chord(self.get_point(a), self.get_point(b)))
    }

    #[inline]
    pub(super) fn evaluate_kernel(&self, scale: usize, squared_metres: f32) -> f32 {
        let denominator = 1.0 + squared_metres * self.inverse_squared_bandwidths[scale];
        1.0 / (denominator * denominator)
    }

    #[inline]
    pub(super) fn get_neighbourhood(&self, area: AreaId) -> &Neighbourhood {
        self.neighbourhoods[area.index()].get_or_init(|| match &self.clusters {
            Some(clusters) => {
                let visible_clusters = clusters.traverse_from(area, self.distances).collect_vec();
                self.compute_neighbourhood(
                    area,
                    visible_clusters
                        .iter()
                        .map(|it| (it.heaviest_area, it.metres * it.metres, it.weight as f32)),
                )
            }
            None => {
                let squares = self
                    .points
                    .iter()
                    .map(|&point| compute_squared_chord(self.get_point(area), point))
                    .collect_vec();
                self.compute_neighbourhood(
                    area,
                    izip!(self.areas.iter_ids(), squares.iter().copied(), self.shares.iter().copied()),
                )
            }
        })
    }

    /// Computes the neighbourhood of `from`. `parts` partition the atlas, and each has its largest area, its squared
    /// distance and its share.
    fn compute_neighbourhood(
        &self,
        from: AreaId,
        parts: impl Iterator<Item = (AreaId, f32, f32)> + Clone,
    ) -> Neighbourhood {
        let compute_density =
            |scale| parts.clone().map(|(_, square, share)| share * self.evaluate_kernel(scale, square)).sum();
        let others = parts.clone().filter(|&(area, ..)| area != from);
        let weights = others.map(|(area, square, _)| {
            (area, self.get_share(area) * self.evaluate_kernel(DISTRICT_SCALE, square))
        });
        Neighbourhood {
            density: std::array::from_fn(compute_density),
            nearby: select_top_area_ids(weights, NEARBY_AREA_COUNT),
        }
    }
}

/// Returns each area's share of `label_counts`, smoothed towards `sizes` so that no share is zero.
///
/// The weight of `sizes` is the Good–Turing estimate of the unseen mass: one more than the number of areas with one label.
pub fn smooth_shares(label_counts: &[u32], sizes: &[f32]) -> Vec<f32> {
    let unseen = 1.0 + label_counts.iter().filter(|&&count| count == 1).count() as f32;
    let total_size: f32 = sizes.iter().sum();
    let weights =
        label_counts.iter().zip(sizes).map(|(&count, size)| count as f32 + unseen * size / total_size);
    let total: f32 = weights.clone().sum();
    weights.map(|weight| weight / total).collect()
}

/// Returns the squared straight-line distance. Where the kernel matters, it equals the surface distance and needs no
/// table.
#[inline(always)]
pub(super) fn compute_squared_chord(a: Point, b: Point) -> f32 {
    let [x, y, z] = [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
    x * x + y * y + z * z
}

fn select_top_area_ids(weighted: impl Iterator<Item = (AreaId, f32)>, count: usize) -> Vec<AreaId> {
    select_top_areas(weighted.collect(), count).into_iter().map(|(area, _)| area).collect()
}

/// Returns the median distance, in metres, from one of `areas` to its nearest other area.
fn compute_median_spacing(distances: &Distances, clusters: Option<&Clusters>, areas: &[AreaId]) -> f32 {
    let gap = |&area| {
        let metres = match clusters {
            Some(clusters) => clusters.traverse_from(area, distances).map(|cluster| cluster.metres).collect(),
            None => distances.get_full_row(area).to_vec(),
        };
        metres.into_iter().filter(|&gap| gap > 0.0).reduce(f32::min)
    };
    let gaps = areas.iter().filter_map(gap).sorted_by(f32::total_cmp).collect_vec();
    gaps.get(gaps.len() / 2).copied().unwrap_or(1000.0)
}
