//! The map, tables and chart of a prediction's totals by area.

mod cache;
mod map;
mod notes;
mod options;
mod summary;
mod tables;

use idokoro_analysis::{AreaTotalsView, Bucket, LocatedCases, MinCount, Period, Place, PublishedTotal};
use idokoro_areas::{AreaId, Atlas, Lang};
use idokoro_engine::posts::UnixSeconds;
use strum::VariantArray;

pub use self::cache::TotalsCache;
pub use self::options::{MapOptions, MapSubject};

/// A prediction and its display options, from which its report items are built.
#[derive(Clone, Copy)]
pub struct PredictionContext<'a> {
    /// The known and predicted locations of all cases.
    pub located: &'a LocatedCases,
    /// The atlas at the area level that `options` selects.
    pub atlas: &'a Atlas,
    /// The population of each area of `atlas`, or `None` if there is no population data.
    pub population: Option<&'a [Option<u64>]>,
    /// The display options.
    pub options: &'a MapOptions,
    /// The cached totals, which must belong to `options`.
    pub cache: &'a TotalsCache,
    /// The threshold below which counts are suppressed.
    pub min_count: MinCount,
    /// The language of all text.
    pub lang: Lang,
}

impl<'a> PredictionContext<'a> {
    /// Returns the period lengths that can be selected. The list is empty if the data has no timestamps.
    pub fn list_period_lengths(&self) -> Vec<Period> {
        Period::VARIANTS.iter().copied().filter(|&length| !self.get_starts(length).is_empty()).collect()
    }

    /// Returns the selected period length, or else the shortest with at most 100 periods, or else the longest.
    pub fn get_period_length(&self) -> Option<Period> {
        const MAX_DEFAULT_STEP_COUNT: usize = 100;
        let lengths = self.list_period_lengths();
        let suitable =
            lengths.iter().find(|&&length| self.get_starts(length).len() <= MAX_DEFAULT_STEP_COUNT);
        self.options.period_length.filter(|by| lengths.contains(by)).or(suitable.or(lengths.last()).copied())
    }

    /// Returns the start time and the name of every period.
    pub fn list_periods(&self) -> Vec<(UnixSeconds, String)> {
        let Some(length) = self.get_period_length() else { return Vec::new() };
        let with_name =
            |&start| (start, self.located.calendar.format_bucket(length, Bucket::Starting(start)));
        self.get_starts(length).iter().map(with_name).collect()
    }

    /// Returns the start of the displayed period, or `None` for all time. Visitors are always of all time.
    pub fn get_period_start(&self) -> Option<UnixSeconds> {
        let (time, length) = (
            self.options.time.filter(|_| self.get_map_subject() != MapSubject::Visitors)?,
            self.get_period_length()?,
        );
        let start = self.located.calendar.find_period(length, time).start;
        self.get_starts(length).binary_search(&start).is_ok().then_some(start)
    }

    /// Returns what the map counts. Without flows, that is always the cases that the task predicts.
    pub fn get_map_subject(&self) -> MapSubject {
        self.options
            .subject
            .filter(|_| self.located.has_flows())
            .unwrap_or(self.located.get_task_subject().into())
    }

    /// Returns the selected area. A map of visitors requires one, and defaults to the area with the most visitors.
    pub fn get_selected_area(&self) -> Option<AreaId> {
        let selected = self.options.area.as_ref().and_then(|code| self.atlas.table().find_by_code(code));
        if selected.is_some() || self.get_map_subject() != MapSubject::Visitors {
            return selected;
        }
        let visitor_counts = self
            .get_flows()
            .iter()
            .map(|(place, homes)| (place, homes.get(Place::Anywhere).expected - homes.get(place).expected));
        self.get_area_layout().find_area(visitor_counts.max_by(|a, b| a.1.total_cmp(&b.1))?.0)
    }

    /// Returns the mapping from totals to the areas of the map, which exports also use.
    pub fn get_area_layout(&self) -> AreaTotalsView<'a> {
        let Self { atlas, population, min_count, .. } = *self;
        AreaTotalsView { atlas, by_parent: self.options.selection.by_parent, population, min_count }
    }

    fn is_rate(&self) -> bool {
        self.options.is_rate && self.population.is_some()
    }

    /// Returns the total of each area in the period that starts at `start`, or of all time.
    fn publish_areas(&self, start: Option<UnixSeconds>) -> Vec<PublishedTotal> {
        let totals = self.get_totals(start);
        self.atlas.table().iter_ids().map(|area| self.get_area_layout().publish_total(totals, area)).collect()
    }

    /// Returns `count`, or its rate in `area` if the options select rates.
    fn convert_count(&self, area: AreaId, count: f64) -> Option<f64> {
        if self.is_rate() { self.get_area_layout().compute_rate(area, count) } else { Some(count) }
    }
}
