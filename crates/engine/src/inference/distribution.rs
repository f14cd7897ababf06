//! A case's probabilities over all areas, in a form that is small enough to keep for millions of cases.

use std::sync::Arc;

use idokoro_areas::{AreaId, AreaTable, ParentId};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Prior;
use super::outcomes::{Column, Outcomes};

/// An area below this probability is merged into the remainder that contains it, unless it is the most probable.
const MIN_LISTED_PROBABILITY: f32 = 0.01;

/// A set of areas that has one probability in a [`Distribution`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cell {
    /// One area.
    Area(AreaId),
    /// The areas of a parent that have no cell of their own.
    RestOfParent(ParentId),
    /// The areas that are in no other cell.
    Elsewhere,
}

/// A probability distribution over disjoint [`Cell`]s. A clone shares the allocation.
///
/// Within a cell of several areas, the probability is proportional to the prior share of each area.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Distribution(Arc<[(Cell, u16)]>);

impl Distribution {
    /// Creates a distribution from disjoint `cells` whose probabilities sum to 1. Each is stored in 16 bits.
    pub fn new(cells: impl IntoIterator<Item = (Cell, f32)>) -> Self {
        let quantize =
            |(cell, probability): (Cell, f32)| (cell, (probability * f32::from(u16::MAX)).round() as u16);
        Self(cells.into_iter().map(quantize).collect())
    }

    /// Returns each cell with its probability.
    pub fn iter_cells(&self) -> impl Iterator<Item = (Cell, f64)> + Clone {
        self.0.iter().map(|&(cell, probability)| (cell, f64::from(probability) / f64::from(u16::MAX)))
    }

    /// Compacts the model's `probabilities` of `outcomes`.
    pub(super) fn from_outcomes(outcomes: &Outcomes, mut probabilities: Column, areas: &AreaTable) -> Self {
        let area_count = outcomes.areas.len();
        let threshold =
            probabilities[..area_count].iter().copied().fold(0.0, f32::max).min(MIN_LISTED_PROBABILITY);
        let mut cells = Vec::with_capacity(outcomes.len());
        for (index, &area) in outcomes.areas.iter().enumerate() {
            if probabilities[index] >= threshold {
                cells.push((Cell::Area(area), probabilities[index]));
            } else {
                probabilities[outcomes.find_remainder(areas[area].parent)] += probabilities[index];
            }
        }
        let remainders = outcomes.parents.iter().copied().map(Cell::RestOfParent).chain([Cell::Elsewhere]);
        Self::new(cells.into_iter().chain(remainders.zip(probabilities[area_count..].iter().copied())))
    }

    /// Compacts the `probabilities` of the only areas where a case can be. No other area gets any probability.
    pub(crate) fn from_confined(probabilities: &[(AreaId, f32)], prior: &Prior) -> Self {
        let get_parent = |&(area, _): &(AreaId, f32)| prior.areas[area].parent;
        let sorted = probabilities.iter().copied().sorted_by_key(get_parent).collect_vec();
        let mut cells = Vec::new();
        for siblings in sorted.chunk_by(|a, b| get_parent(a) == get_parent(b)) {
            let parent = get_parent(&siblings[0]);
            let covers_parent = siblings.len() == prior.area_count(parent);
            let (listed, merged): (Vec<_>, Vec<_>) = siblings
                .iter()
                .copied()
                .partition(|&(_, probability)| !covers_parent || probability >= MIN_LISTED_PROBABILITY);
            cells.extend(listed.into_iter().map(|(area, probability)| (Cell::Area(area), probability)));
            cells
                .push((Cell::RestOfParent(parent), merged.iter().map(|&(_, probability)| probability).sum()));
        }
        Self::new(cells)
    }
}
