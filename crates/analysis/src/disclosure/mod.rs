//! Disclosure control for saved files: counts of few users are suppressed, and all others are rounded.
//!
//! The rule looks at one count at a time, so suppression never spreads to other counts. Rounding keeps a suppressed
//! count from following by subtraction, within one file or between two.

mod confusion_counts;

use serde::{Deserialize, Serialize};

pub use self::confusion_counts::{PublishedArea, PublishedConfusionCounts, PublishedHits};
use crate::place::Place;
use crate::totals::{Count, Totals};

/// The threshold of suppression: a count of fewer users is not published, even if it is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MinCount(pub u32);

impl MinCount {
    /// The threshold of saved files, unless the user chooses another.
    pub const DEFAULT: Self = Self(5);
    /// Publishes every figure exactly.
    pub const SHOW_ALL: Self = Self(0);
    /// Published counts are multiples of this number.
    pub const ROUNDING_BASE: u32 = 5;

    /// Returns whether a suppressed count could be above zero. Only then are the other counts rounded.
    pub fn is_active(self) -> bool {
        self.0 > 1
    }

    /// Returns the published form of `count`, or `None` if it is suppressed.
    pub fn publish_count(self, count: Count) -> Option<u32> {
        self.publish_estimate(count.cases.into(), count.users.into()).map(|value| value as u32)
    }

    /// Returns the published form of an estimated `value` that `user_count` users are behind.
    pub fn publish_estimate(self, value: f64, user_count: f64) -> Option<f64> {
        let min_value = if self.is_active() { Self::ROUNDING_BASE.into() } else { 0.0 };
        // The tolerance keeps a sum of five probabilities of 1 from falling short of 5.
        (value.min(user_count) + 1e-6 >= self.0.into()).then(|| self.round_value(value).max(min_value))
    }

    /// Rounds `value` to the rounding base or, if suppression is not active, to three decimals.
    fn round_value(self, value: f64) -> f64 {
        let base = f64::from(Self::ROUNDING_BASE);
        if self.is_active() { (value / base).round() * base } else { (value * 1e3).round() / 1e3 }
    }
}

/// A [`Total`](crate::Total) as it is published in a file, with `None` for each suppressed figure.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PublishedTotal {
    /// The number of cases that their labels put in the place.
    pub known: Option<u32>,
    /// The number of cases whose label or top prediction is the place.
    pub placed: Option<u32>,
    /// The estimated number of cases.
    pub expected: Option<f64>,
    /// The 95% interval of `expected`, rounded like it.
    pub interval: Option<[f64; 2]>,
}

impl Totals {
    /// Returns the total in `place` under the threshold `min_count`.
    pub fn publish_total(&self, place: Place, min_count: MinCount) -> PublishedTotal {
        let total = self.get(place);
        let expected = min_count.publish_estimate(total.expected, total.expected_users);
        let interval = expected.zip(total.interval).map(|(expected, [low, high])| {
            [min_count.round_value(low).min(expected), min_count.round_value(high).max(expected)]
        });
        PublishedTotal {
            known: min_count.publish_count(total.known),
            placed: min_count.publish_count(total.placed),
            expected,
            interval,
        }
    }
}

/// The number of cases in the suppressed cells of a file, and in all of its cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Suppression {
    suppressed_count: f64,
    total_count: f64,
}

impl Suppression {
    /// Adds one cell of the file, which counts `case_count` cases.
    pub fn add_cell(&mut self, case_count: f64, is_published: bool) {
        self.total_count += case_count;
        self.suppressed_count += if is_published { 0.0 } else { case_count };
    }

    /// Returns the fraction of the cases that are in suppressed cells, if that is more than half of them.
    pub fn get_majority_fraction(self) -> Option<f64> {
        (2.0 * self.suppressed_count > self.total_count).then(|| self.suppressed_count / self.total_count)
    }
}

/// Returns `part / whole` of two published counts, or `None` if either is suppressed or `whole` is zero.
pub fn compute_fraction(part: Option<u32>, whole: Option<u32>) -> Option<f64> {
    Some(f64::from(part?) / f64::from(whole.filter(|&whole| whole > 0)?))
}
