//! Caches the totals of a prediction, so that each is estimated once.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use idokoro_analysis::{Bucket, Flows, Period, Subject, Totals};
use idokoro_engine::posts::UnixSeconds;
use strum::VariantArray;

use super::{MapOptions, MapSubject, PredictionContext};

/// The cached totals for one [`MapOptions`]. They are valid for any time, selected area and suppression threshold.
#[derive(Default)]
pub struct TotalsCache {
    all_time: OnceCell<Totals>,
    /// Indexed by [`Period`].
    by_period: [OnceCell<BTreeMap<Bucket, Totals>>; Period::VARIANTS.len()],
    flows: OnceCell<Flows>,
    /// The period start times for each length. Empty if there are too many periods for the slider.
    starts: [OnceCell<Vec<UnixSeconds>>; Period::VARIANTS.len()],
}

impl MapOptions {
    /// Returns whether `self` and `other` can share a [`TotalsCache`].
    pub fn has_same_totals(&self, other: &Self) -> bool {
        (self.selection, self.subject) == (other.selection, other.subject)
    }
}

impl<'a> PredictionContext<'a> {
    pub(super) fn get_subject(&self) -> Subject {
        if self.get_map_subject() == MapSubject::Posts { Subject::Posts } else { Subject::Homes }
    }

    /// Returns the totals of each period of `period_length` that has posts.
    pub fn get_periods(&self, period_length: Period) -> &'a BTreeMap<Bucket, Totals> {
        let estimate =
            || self.located.estimate_by_period(period_length, self.get_subject(), self.options.selection);
        self.cache.by_period[period_length as usize].get_or_init(estimate)
    }

    /// Returns the flows from users' homes to the places where they posted.
    pub fn get_flows(&self) -> &'a Flows {
        self.cache.flows.get_or_init(|| self.located.estimate_flows(self.options.selection))
    }

    /// Returns the totals on the map in the period that starts at `start`, or of all time if that is `None`.
    pub fn get_totals(&self, start: Option<UnixSeconds>) -> &'a Totals {
        let totals = match (self.get_map_subject(), start.zip(self.get_period_length())) {
            (MapSubject::Visitors, _) => self
                .get_selected_area()
                .and_then(|area| self.get_flows().get_homes(self.get_area_layout().get_place(area))),
            (_, Some((start, by))) => self.get_periods(by).get(&Bucket::Starting(start)),
            (_, None) => Some(
                self.cache
                    .all_time
                    .get_or_init(|| self.located.estimate_all(self.get_subject(), self.options.selection)),
            ),
        };
        totals.unwrap_or(Totals::EMPTY)
    }

    pub(super) fn get_starts(&self, period_length: Period) -> &'a [UnixSeconds] {
        /// The maximum number of periods that the slider and the chart can display.
        const MAX_STEP_COUNT: usize = 2000;
        self.cache.starts[period_length as usize].get_or_init(|| {
            let starts: Vec<_> =
                self.located.calendar.list_starts(period_length).take(MAX_STEP_COUNT + 1).collect();
            if starts.len() > MAX_STEP_COUNT { Vec::new() } else { starts }
        })
    }
}
