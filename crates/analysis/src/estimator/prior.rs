//! The prior share of each area, which spreads the probability of a cell of several areas.

use std::sync::Arc;

use idokoro_areas::{AreaId, AreaTable, Atlas, ParentId};
use idokoro_engine::{Cell, Distribution, smooth_shares};
use itertools::Itertools;

use crate::place::{Place, PlaceMap};

/// A distribution as a weighted sum of places, each spread over its areas by the prior.
///
/// The weights sum to 1, and some may be negative. Unlike cells, the terms of different cases can be added.
pub(crate) type Mixture = Vec<(Place, f64)>;

/// Scales the size of an area in a country without labels. It is not zero, so that a case whose own evidence points
/// to that country is still spread over its cities.
const UNLABELLED_COUNTRY_FACTOR: f32 = 1e-6;

/// A remainder below this fraction of its whole is a rounding error.
const MIN_REMAINDER: f64 = 1e-12;

pub(crate) struct Prior {
    atlas: Arc<Atlas>,
    /// The areas of each parent.
    children: Vec<Vec<AreaId>>,
    /// The shares among labelled cases, which the distributions assume.
    labelled_shares: PlaceMap,
    /// The shares among unlabelled cases. They differ from the former only under label shift.
    shares: PlaceMap,
}

impl Prior {
    /// Creates the prior from the number of labelled users in each area.
    pub fn new(atlas: Arc<Atlas>, user_counts: &[u32]) -> Self {
        let areas = atlas.table();
        let labelled_areas = areas.iter_ids().filter(|area| user_counts[area.index()] > 0);
        let countries =
            labelled_areas.filter_map(|area| atlas.get_country_code(area)).sorted().dedup().collect_vec();
        let mut sizes = atlas.estimate_populations();
        for (area, size) in areas.iter_ids().zip(&mut sizes).filter(|_| !countries.is_empty()) {
            if atlas.get_country_code(area).is_some_and(|country| countries.binary_search(&country).is_err())
            {
                *size *= UNLABELLED_COUNTRY_FACTOR;
            }
        }
        let shares =
            PlaceMap::from_areas(smooth_shares(user_counts, &sizes).into_iter().map(f64::from), areas);
        let mut children = vec![Vec::new(); areas.iter_parent_ids().len()];
        areas.iter().for_each(|(id, area)| children[area.parent.index()].push(id));
        let total = shares.anywhere;
        let shares = shares.divide_by(total);
        Self { atlas, children, labelled_shares: shares.clone(), shares }
    }

    /// Returns the areas of the atlas.
    pub fn get_areas(&self) -> &AreaTable {
        self.atlas.table()
    }

    /// Returns the areas of `parent`.
    pub fn children(&self, parent: ParentId) -> &[AreaId] {
        &self.children[parent.index()]
    }

    /// Returns the prior share of `place` among the unlabelled cases.
    #[inline]
    pub fn get_share(&self, place: Place) -> f64 {
        self.shares[place]
    }

    /// Returns how much more common `place` is among unlabelled cases than among labelled ones.
    pub fn get_shift_ratio(&self, place: Place) -> f64 {
        self.shares[place] / self.labelled_shares[place]
    }

    /// Multiplies the share of each area among unlabelled cases by its entry in `factors`.
    pub fn shift_shares(&mut self, factors: impl IntoIterator<Item = f64>) {
        let shares = self.shares.areas.iter().zip(factors).map(|(share, factor)| share * factor);
        let shares = PlaceMap::from_areas(shares, self.get_areas());
        let total = shares.anywhere;
        self.shares = shares.divide_by(total);
    }

    /// Writes `distribution` to `mixture`, updated by Bayes' rule for any label shift. `None` gives the prior itself.
    pub fn decompose_distribution(&self, distribution: Option<&Distribution>, mixture: &mut Mixture) {
        mixture.clear();
        match distribution {
            Some(distribution) => self.write_densities(distribution, mixture),
            None => mixture.push((Place::Anywhere, 1.0)),
        }
        mixture.iter_mut().for_each(|(place, value)| *value *= self.shares[*place]);
        let total = mixture.iter().map(|&(_, weight)| weight).sum::<f64>().max(f64::MIN_POSITIVE);
        mixture.iter_mut().for_each(|(_, weight)| *weight /= total);
    }

    /// Writes each cell's probability per unit of prior share, minus that of the enclosing cell.
    fn write_densities(&self, distribution: &Distribution, densities: &mut Mixture) {
        let (areas, shares) = (self.get_areas(), &self.labelled_shares);
        let listed = distribution.iter_cells().filter_map(|(cell, probability)| match cell {
            Cell::Area(area) => Some((Place::Area(area), Place::Parent(areas[area].parent), probability)),
            _ => None,
        });
        let compute_density = |probability: f64, remainder: f64, whole: Place| {
            if remainder > MIN_REMAINDER * shares[whole] { probability / remainder } else { 0.0 }
        };

        let (mut uncovered_share, mut uncovered_probability) = (shares.anywhere, 0.0);
        for (cell, probability) in distribution.iter_cells() {
            match cell {
                Cell::Area(_) => {}
                Cell::Elsewhere => uncovered_probability = probability,
                Cell::RestOfParent(parent) => {
                    let parent = Place::Parent(parent);
                    let siblings = listed.clone().filter(|&(_, other, _)| other == parent);
                    let remainder = shares[parent] - siblings.map(|(area, ..)| shares[area]).sum::<f64>();
                    densities.push((parent, compute_density(probability, remainder, parent)));
                    uncovered_share -= shares[parent];
                }
            }
        }
        let parent_count = densities.len();
        let mut outside_parents = Vec::new();
        for (area, parent, probability) in listed {
            let density = probability / shares[area];
            match densities[..parent_count].iter().find(|&&(other, _)| other == parent) {
                Some(&(_, parent_density)) => densities.push((area, density - parent_density)),
                None => {
                    uncovered_share -= shares[area];
                    outside_parents.push((area, density));
                }
            }
        }
        let elsewhere = compute_density(uncovered_probability, uncovered_share, Place::Anywhere);
        densities[..parent_count].iter_mut().for_each(|(_, density)| *density -= elsewhere);
        densities.extend(outside_parents.into_iter().map(|(area, density)| (area, density - elsewhere)));
        densities.push((Place::Anywhere, elsewhere));
    }

    /// Returns the mass in each place, given the summed `weights` of some mixtures.
    pub fn project_weights(&self, weights: &PlaceMap) -> PlaceMap {
        let masses = self.get_areas().iter().map(|(id, area)| {
            let (place, parent) = (Place::Area(id), Place::Parent(area.parent));
            weights[place] + self.shares[place] * (weights[parent] / self.shares[parent] + weights.anywhere)
        });
        PlaceMap::from_areas(masses, self.get_areas())
    }
}
