//! Maps totals onto the areas of an atlas.

use idokoro_areas::{AreaId, Atlas};

use crate::disclosure::{MinCount, PublishedTotal, Suppression};
use crate::place::Place;
use crate::totals::Totals;

/// The number of residents per which rates are expressed.
const RESIDENTS_PER_RATE: f64 = 100_000.0;

/// Maps totals to the areas of a map or the rows of a file, applying suppression and computing rates.
#[derive(Clone, Copy)]
pub struct AreaTotalsView<'a> {
    /// The prediction's areas or, if `by_parent` is set, one area per parent.
    pub atlas: &'a Atlas,
    /// Whether totals are aggregated by parent area.
    pub by_parent: bool,
    /// The number of residents of each area of `atlas`.
    pub population: Option<&'a [Option<u64>]>,
    /// The threshold below which counts are suppressed.
    pub min_count: MinCount,
}

impl AreaTotalsView<'_> {
    /// Returns the place that `area` represents: the area itself, or its parent if `by_parent` is set.
    pub fn get_place(self, area: AreaId) -> Place {
        if self.by_parent { Place::Parent(self.atlas.table()[area].parent) } else { Place::Area(area) }
    }

    /// Returns the area of the atlas that represents `place`, or `None` for a place at another level.
    pub fn find_area(self, place: Place) -> Option<AreaId> {
        match (place, self.by_parent) {
            (Place::Area(area), false) => Some(area),
            (Place::Parent(_), true) => {
                self.atlas.table().iter_ids().find(|&area| self.get_place(area) == place)
            }
            _ => None,
        }
    }

    /// Returns the total of `area` after suppression and rounding.
    pub fn publish_total(self, totals: &Totals, area: AreaId) -> PublishedTotal {
        totals.publish_total(self.get_place(area), self.min_count)
    }

    /// Returns `count` per 100,000 residents of `area`, or `None` if its population is not known.
    pub fn compute_rate(self, area: AreaId, count: f64) -> Option<f64> {
        Some(count * RESIDENTS_PER_RATE / self.population?[area.index()]? as f64)
    }

    /// Measures how much of a file with the given `totals` is suppressed.
    pub fn measure_suppression<'t>(self, totals: impl IntoIterator<Item = &'t Totals>) -> Suppression {
        let mut suppression = Suppression::default();
        for totals in totals {
            for (place, total) in totals.iter().filter(|&(place, _)| self.find_area(place).is_some()) {
                suppression
                    .add_cell(total.expected, totals.publish_total(place, self.min_count).expected.is_some());
            }
        }
        suppression
    }

    /// Returns the number of unlocated cases, unless it is zero or suppressed.
    pub fn publish_unlocated(self, totals: &Totals) -> Option<u32> {
        self.min_count.publish_count(totals.unlocated).filter(|&count| count > 0)
    }

    /// Returns the areas that have a published figure above zero.
    pub fn list_published_areas(self, totals: &Totals) -> impl Iterator<Item = AreaId> {
        totals.iter().filter_map(move |(place, _)| self.find_area(place)).filter(move |&area| {
            let total = self.publish_total(totals, area);
            total.expected > Some(0.0) || total.placed > Some(0)
        })
    }
}
