//! The cluster-robust variance of a mean of mixtures, for every place at once.

use super::prior::{Mixture, Prior};
use crate::place::{Place, PlaceMap};

/// Sums over the clusters of one quantity, of its square, and of its products with two other quantities.
#[derive(Clone, Copy, Default)]
struct Moments {
    sum: f64,
    squares: f64,
    times_spread: f64,
    times_weight: f64,
}

impl Moments {
    fn add_observation(&mut self, value: f64, spread: f64, weight: f64) {
        self.sum += value;
        self.squares += value * value;
        self.times_spread += value * spread;
        self.times_weight += value * weight;
    }
}

/// Accumulates clusters of mixtures, in time that depends on their terms and not on the number of areas.
///
/// A cluster's value in a place is a sparse part, plus its *spread* (its weight on [`Place::Anywhere`]) times the prior
/// share of the place.
pub(crate) struct ClusterVariance<'a> {
    prior: &'a Prior,
    /// The moments of the sparse part of each place. Those of `Anywhere` are of the spread.
    moments: PlaceMap<Moments>,
    weights: Moments,
    /// The values of the open cluster, and the places where they may not be zero.
    values: PlaceMap,
    touched: Vec<Place>,
}

impl<'a> ClusterVariance<'a> {
    /// Creates an accumulator without clusters, over the areas of `prior`.
    pub fn new(prior: &'a Prior) -> Self {
        let (moments, values) = (PlaceMap::new(prior.get_areas()), PlaceMap::new(prior.get_areas()));
        Self { prior, moments, weights: Moments::default(), values, touched: Vec::new() }
    }

    /// Adds `factor` times `mixture` to the open cluster.
    pub fn add_mixture(&mut self, mixture: &Mixture, factor: f64) {
        let prior = self.prior;
        for &(place, weight) in mixture {
            let value = factor * weight;
            self.add_value(place, value);
            match place {
                Place::Area(area) => self.add_value(Place::Parent(prior.get_areas()[area].parent), value),
                Place::Parent(parent) => {
                    for area in prior.children(parent).iter().copied().map(Place::Area) {
                        self.add_value(area, value * prior.get_share(area) / prior.get_share(place));
                    }
                }
                Place::Anywhere => {}
            }
        }
    }

    fn add_value(&mut self, place: Place, value: f64) {
        if self.values[place] == 0.0 {
            self.touched.push(place);
        }
        self.values[place] += value;
    }

    /// Closes the open cluster, whose cases have the total sampling weight `weight`.
    pub fn close_cluster(&mut self, weight: f64) {
        let spread = self.values.anywhere;
        for place in self.touched.drain(..) {
            self.moments[place].add_observation(std::mem::take(&mut self.values[place]), spread, weight);
        }
        self.weights.add_observation(weight, spread, weight);
    }

    /// Returns the number of equally weighted clusters that would be as informative (Kish's effective sample size).
    pub fn compute_effective_size(&self) -> f64 {
        self.weights.sum * self.weights.sum / self.weights.squares.max(f64::MIN_POSITIVE)
    }

    /// Returns the variance of the weighted mean in `place`, which is an area or a parent.
    pub fn compute_variance(&self, place: Place) -> f64 {
        let (sparse, spread, share) =
            (self.moments[place], self.moments.anywhere, self.prior.get_share(place));
        if self.weights.sum <= 0.0 {
            return 0.0;
        }
        let mean = (sparse.sum + share * spread.sum) / self.weights.sum;
        let squares = sparse.squares + share * (2.0 * sparse.times_spread + share * spread.squares);
        let times_weight = sparse.times_weight + share * spread.times_weight;
        let centred = squares - mean * (2.0 * times_weight - mean * self.weights.squares);
        centred.max(0.0) / (self.weights.sum * self.weights.sum)
    }
}
