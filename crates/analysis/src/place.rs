//! Areas, parents and the whole atlas as the keys of one table.

use std::ops::{Index, IndexMut};

use idokoro_areas::{AreaId, AreaTable, ParentId};

/// A part of the atlas that has a total.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub enum Place {
    /// One area, such as a municipality.
    Area(AreaId),
    /// All the areas of one parent, such as a prefecture.
    Parent(ParentId),
    /// All areas.
    Anywhere,
}

impl Place {
    /// Returns every area, then every parent.
    pub(crate) fn list_parts(areas: &AreaTable) -> impl Iterator<Item = Self> + use<> {
        areas.iter_ids().map(Self::Area).chain(areas.iter_parent_ids().map(Self::Parent))
    }

    /// Returns this place, followed by each larger place that contains it.
    pub(crate) fn with_ancestors(self, areas: &AreaTable) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |&place| match place {
            Self::Area(area) => Some(Self::Parent(areas[area].parent)),
            Self::Parent(_) => Some(Self::Anywhere),
            Self::Anywhere => None,
        })
    }
}

/// A value for every place of an atlas.
#[derive(Clone, Debug)]
pub(crate) struct PlaceMap<T = f64> {
    /// The values of the areas, indexed by area.
    pub areas: Vec<T>,
    /// The values of the parents, indexed by parent.
    pub parents: Vec<T>,
    /// The value of the whole atlas.
    pub anywhere: T,
}

impl<T: Clone + Default> PlaceMap<T> {
    /// Creates a map with the default value for every place of `areas`.
    pub fn new(areas: &AreaTable) -> Self {
        Self {
            areas: vec![T::default(); areas.len()],
            parents: vec![T::default(); areas.iter_parent_ids().len()],
            anywhere: T::default(),
        }
    }
}

impl PlaceMap {
    /// Creates a map from one value per area. The value of a larger place is the sum over its areas.
    pub fn from_areas(values: impl IntoIterator<Item = f64>, areas: &AreaTable) -> Self {
        let mut map = Self::new(areas);
        for ((id, area), value) in areas.iter().zip(values) {
            map.areas[id.index()] = value;
            map.parents[area.parent.index()] += value;
            map.anywhere += value;
        }
        map
    }

    /// Adds `factor` times each of `terms` to the value of its place.
    pub fn add_scaled(&mut self, terms: &[(Place, f64)], factor: f64) {
        terms.iter().for_each(|&(place, value)| self[place] += factor * value);
    }

    /// Divides every value by `divisor`. A divisor of zero gives zeros.
    pub fn divide_by(mut self, divisor: f64) -> Self {
        let factor = if divisor > 0.0 { divisor.recip() } else { 0.0 };
        self.areas.iter_mut().chain(&mut self.parents).for_each(|value| *value *= factor);
        self.anywhere *= factor;
        self
    }
}

impl<T> Index<Place> for PlaceMap<T> {
    type Output = T;

    #[inline]
    fn index(&self, place: Place) -> &T {
        match place {
            Place::Area(area) => &self.areas[area.index()],
            Place::Parent(parent) => &self.parents[parent.index()],
            Place::Anywhere => &self.anywhere,
        }
    }
}

impl<T> IndexMut<Place> for PlaceMap<T> {
    #[inline]
    fn index_mut(&mut self, place: Place) -> &mut T {
        match place {
            Place::Area(area) => &mut self.areas[area.index()],
            Place::Parent(parent) => &mut self.parents[parent.index()],
            Place::Anywhere => &mut self.anywhere,
        }
    }
}
