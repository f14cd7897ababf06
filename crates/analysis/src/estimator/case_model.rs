//! What the prior makes of one case: its sampling weight and its location.

use super::prior::{Mixture, Prior};
use crate::cases::Case;
use crate::place::Place;

impl Case {
    /// Returns the weight of the case in the labelled sample, corrected for the label shift in `prior`.
    pub fn compute_sampling_weight(&self, prior: &Prior) -> f64 {
        f64::from(self.weight) * self.label.map_or(1.0, |label| prior.get_shift_ratio(label))
    }

    /// Writes where the case is to `mixture`: its known area, or else its distribution.
    pub fn write_location(&self, prior: &Prior, mixture: &mut Mixture) {
        match self.label {
            Some(area @ Place::Area(_)) => {
                mixture.clear();
                mixture.push((area, 1.0));
            }
            _ => prior.decompose_distribution(self.distribution.as_ref(), mixture),
        }
    }
}
