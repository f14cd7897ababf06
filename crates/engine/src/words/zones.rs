//! Partitions the areas into a tree of nested zones, so that a word can be associated with a town or a whole region.

use std::array::from_fn;
use std::ops::Range;

use idokoro_areas::{AreaId, AreaTable, compute_squared_distance};
use itertools::Itertools;

/// A point on the unit sphere, which needs no special case for the date line or the poles.
type Point = [f64; 3];

/// A tree node that is either one area or the union of two child zones.
#[derive(Clone, Debug)]
pub(super) struct Zone {
    /// The zone's areas, as a range of indices into [`Zones::areas`].
    pub span: Range<usize>,
    /// The zone's share of the total weight.
    pub share: f32,
    /// The indices of the two children in [`Zones::all`], or `None` for a leaf.
    pub children: Option<[usize; 2]>,
}

/// A binary tree over the areas that have a positive weight.
#[derive(Debug, Default)]
pub(super) struct Zones {
    /// All zones. The root is first, and each zone precedes its children.
    pub all: Vec<Zone>,
    /// The areas, ordered so that every zone is contiguous.
    pub areas: Vec<AreaId>,
    /// The share of each entry of `areas`.
    pub shares: Vec<f32>,
    /// By area id, the index in `areas`, or `None` if the area has no weight.
    pub area_indices: Vec<Option<u16>>,
}

struct Site {
    area: AreaId,
    point: Point,
    share: f64,
}

impl Zones {
    /// Builds the tree over the areas of `table`. `weights` is indexed by area id.
    pub fn new(table: &AreaTable, weights: &[f64]) -> Self {
        let total: f64 = weights.iter().sum();
        let weighted = table.iter().filter(|(area, _)| weights[area.index()] > 0.0);
        let mut sites = weighted
            .map(|(area, area_info)| Site {
                area,
                point: area_info.centre.to_unit_vector(),
                share: weights[area.index()] / total,
            })
            .collect_vec();
        let zone = |span: Range<usize>, sites: &[Site]| {
            let share = sites[span.clone()].iter().map(|site| site.share).sum::<f64>() as f32;
            Zone { span, share, children: None }
        };

        let mut all = Vec::from_iter((!sites.is_empty()).then(|| zone(0..sites.len(), &sites)));
        let mut next = 0;
        while let Some(Zone { span, .. }) = all.get(next).cloned() {
            if span.len() > 1 {
                let middle = span.start + partition_sites(&mut sites[span.clone()]);
                all[next].children = Some([all.len(), all.len() + 1]);
                all.extend([zone(span.start..middle, &sites), zone(middle..span.end, &sites)]);
            }
            next += 1;
        }

        let mut area_indices = vec![None; weights.len()];
        for (index, site) in sites.iter().enumerate() {
            area_indices[site.area.index()] = Some(index as u16);
        }
        let (areas, shares) = sites.iter().map(|site| (site.area, site.share as f32)).unzip();
        Self { all, areas, shares, area_indices }
    }

    /// Returns the index in `areas` of `area`, or else of the nearest area in the tree. Returns `None` if the tree is
    /// empty.
    pub fn find_nearest_index(&self, table: &AreaTable, area: AreaId) -> Option<usize> {
        let from = table[area].centre.to_unit_vector();
        let squared_distance =
            |other: &AreaId| compute_squared_distance(from, table[*other].centre.to_unit_vector());
        let exact_index = self.area_indices[area.index()].map(usize::from);
        exact_index.or_else(|| self.areas.iter().map(squared_distance).position_min_by(f64::total_cmp))
    }
}

/// Sorts two or more `sites` along the best axis, and returns the index that splits them into two children.
fn partition_sites(sites: &mut [Site]) -> usize {
    let sort = |sites: &mut [Site], axis: usize| {
        sites.sort_unstable_by(|a, b| a.point[axis].total_cmp(&b.point[axis]).then(a.area.cmp(&b.area)));
    };
    let cuts: [_; 3] = from_fn(|axis| {
        sort(sites, axis);
        find_best_cut(sites)
    });
    let axis = cuts.iter().position_max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
    sort(sites, axis);
    cuts[axis].0
}

/// Returns the cut that maximises the between-group variance, as in Ward's clustering, and that variance.
fn find_best_cut(sites: &[Site]) -> (usize, f64) {
    /// Each child has at least 1/`MAX_IMBALANCE` of the sites, which keeps the tree shallow.
    const MAX_IMBALANCE: usize = 16;
    let add = |(share, sum): (f64, Point), site: &Site| {
        (share + site.share, from_fn(|axis| sum[axis] + site.share * site.point[axis]))
    };
    let (total_share, total_sum) = sites.iter().fold((0.0, [0.0; 3]), add);
    let min_size = sites.len().div_ceil(MAX_IMBALANCE);

    let (mut first_part, mut best) = ((0.0, [0.0; 3]), (sites.len() / 2, 0.0));
    for (cut, site) in (1..=sites.len() - min_size).zip(sites) {
        first_part = add(first_part, site);
        let (share, sum) = first_part;
        let squared_distance =
            compute_squared_distance(sum.map(|sum| sum / share), total_sum.map(|sum| sum / total_share));
        let variance = squared_distance * share / (total_share - share);
        if cut >= min_size && variance > best.1 {
            best = (cut, variance);
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use idokoro_areas::Atlas;

    use super::*;

    #[test]
    fn groups_nearby_areas_in_one_zone() {
        let atlas = Atlas::get_japan();
        let find = |code| atlas.table().find_by_code(code).expect("the code is in the atlas");
        let [sapporo, otaru, naha, nago] = ["01101", "01203", "47201", "47209"].map(find);
        let mut weights = vec![0.0; atlas.table().len()];
        [sapporo, otaru, naha, nago].iter().for_each(|area| weights[area.index()] = 1.0);
        let zones = Zones::new(atlas.table(), &weights);

        let members = |zone: &Zone| zones.areas[zone.span.clone()].iter().copied().sorted().collect_vec();
        let halves = zones.all[1..3].iter().map(members).sorted().collect_vec();
        assert_eq!((zones.all.len(), halves), (7, vec![vec![sapporo, otaru], vec![naha, nago]]));
        assert_eq!(
            zones.find_nearest_index(atlas.table(), find("47208")).map(|index| zones.areas[index]),
            Some(naha)
        );
    }
}
