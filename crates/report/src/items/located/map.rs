//! The map of a prediction.

use idokoro_analysis::{Bucket, Period, PublishedTotal};
use idokoro_areas::AreaId;
use itertools::Itertools;

use super::{MapSubject, PredictionContext};
use crate::items::{ItemBody, ReportItem, format_area_name};
use crate::map::{Bounds, Geometry, Layer};
use crate::number::format_tenths;
use crate::tr;

/// If every area's total is below this, rounding to integers would discard most of the estimates.
const MIN_INTEGER_SCALE: f64 = 20.0;

impl PredictionContext<'_> {
    /// Builds the choropleth map of the totals in the selected period.
    pub fn build_map(&self) -> ReportItem {
        let Self { lang, min_count, .. } = *self;
        let (areas, totals) = (self.atlas.table(), self.publish_areas(self.get_period_start()));
        let counts = totals.iter().map(|total| total.expected).collect_vec();
        let rounded_counts = counts.iter().map(|count| count.map(|count| count.round() as u32)).collect_vec();
        let pooled = self.pool_values();
        let max_value = pooled.iter().copied().fold(0.0, f64::max);
        let has_fractions = max_value < MIN_INTEGER_SCALE && pooled.iter().any(|&count| count < 0.5);
        let mut layer = if let Some(population) = self.population.filter(|_| self.is_rate()) {
            let rates = areas.iter_ids().zip(&counts).map(|(area, &count)| self.convert_count(area, count?));
            let without_population = areas.iter_ids().filter(|area| population[area.index()].is_none());
            Layer::from_rates(self.format_unit(), rates.collect(), pooled, min_count, lang)
                .with_missing(tr!(lang, "No population data", "人口データなし"), without_population.collect())
        } else if has_fractions {
            Layer::from_fractions(self.format_unit(), counts, max_value, min_count, lang)
        } else {
            Layer::from_counts(self.format_unit(), &rounded_counts, max_value.round() as u32, min_count, lang)
        };
        layer.values =
            areas.iter_ids().zip(totals).map(|(area, total)| self.format_tooltip(area, total)).collect();
        layer.marked = Vec::from_iter(self.get_selected_area());
        if let Some(visited) =
            self.get_selected_area().filter(|_| self.get_map_subject() == MapSubject::Visitors)
        {
            layer = layer.with_flow_lines(visited, &rounded_counts);
        }
        ReportItem::new(
            "map-located",
            self.format_title(),
            self.format_map_note(),
            ItemBody::from_layers(areas, vec![layer]),
        )
    }

    /// Returns the bounds in `geometry` of the all-time data, so that the viewport is the same in every period.
    pub fn compute_extent(&self, geometry: &Geometry) -> Bounds {
        geometry.fit_bounds(&self.list_displayed_counts())
    }

    /// Returns the all-time total of each area, indexed by area id. A suppressed total is zero.
    pub fn list_displayed_counts(&self) -> Vec<f64> {
        self.publish_areas(None).into_iter().map(|total| total.expected.unwrap_or_default()).collect()
    }

    /// Returns the positive values that determine the colour classes. All periods share them, so their maps are
    /// comparable.
    fn pool_values(&self) -> Vec<f64> {
        let pooled = match self.get_period_start().and(self.get_period_length()) {
            Some(period_length) => {
                let dated = self
                    .get_periods(period_length)
                    .iter()
                    .filter(|(bucket, _)| matches!(bucket, Bucket::Starting(_)));
                dated.map(|(_, totals)| totals).collect()
            }
            None => vec![self.get_totals(None)],
        };
        let values = pooled.into_iter().flat_map(|totals| {
            totals.iter().filter_map(|(place, _)| {
                self.convert_count(
                    self.get_area_layout().find_area(place)?,
                    totals.publish_total(place, self.min_count).expected?,
                )
            })
        });
        values.filter(|&value| value > 0.0).collect()
    }

    fn format_tooltip(&self, area: AreaId, total: PublishedTotal) -> String {
        let (lang, Some(count)) = (self.lang, total.expected) else { return String::new() };
        let cases = match total.interval.filter(|[low, high]| low < high) {
            Some(limits) => {
                let ([low, high], count) = (limits.map(format_tenths), format_tenths(count));
                tr!(lang, "{count}, 95% interval {low} to {high}", "{count}、95%区間 {low}〜{high}")
            }
            None => format_tenths(count),
        };
        match self.convert_count(area, count).map(format_tenths) {
            _ if !self.is_rate() => cases,
            Some(rate) => tr!(lang, "{rate} per 100,000 ({cases})", "10万人あたり{rate}（{cases}）"),
            None => tr!(lang, "{cases} (no population data)", "{cases}（人口データなし）"),
        }
    }

    /// Returns the heading that names what is counted: users or posts.
    pub(super) fn format_count_heading(&self) -> String {
        match self.get_map_subject() {
            MapSubject::Posts => tr!(self.lang, "Posts", "投稿数"),
            MapSubject::Homes | MapSubject::Visitors => tr!(self.lang, "Users", "ユーザー数"),
        }
    }

    pub(super) fn format_unit(&self) -> String {
        let cases = self.format_count_heading();
        if self.is_rate() {
            tr!(self.lang, "{cases} per 100,000 residents", "人口10万人あたりの{cases}")
        } else {
            cases
        }
    }

    pub(super) fn format_title(&self) -> String {
        let lang = self.lang;
        let visited = self
            .get_selected_area()
            .map(|area| format_area_name(self.atlas.table(), area, lang))
            .unwrap_or_default();
        let subject = match (self.get_map_subject(), self.get_period_start()) {
            (MapSubject::Homes, None) => tr!(lang, "Where users live", "ユーザーの居住地"),
            (MapSubject::Homes, Some(_)) => {
                tr!(lang, "Where those who posted live", "投稿したユーザーの居住地")
            }
            (MapSubject::Posts, _) => tr!(lang, "Where posts were sent", "投稿の発信地"),
            (MapSubject::Visitors, _) => {
                tr!(lang, "Where those who posted in {visited} live", "{visited}で投稿した人の居住地")
            }
        };
        let Some((period_length, start)) = self.get_period_length().zip(self.get_period_start()) else {
            return subject;
        };
        let (name, zone) =
            (self.located.calendar.format_bucket(period_length, Bucket::Starting(start)), self.format_zone());
        match period_length {
            Period::Hour => tr!(lang, "{subject}, {name} {zone}", "{subject}（{name} {zone}）"),
            Period::Week => tr!(lang, "{subject}, week of {name}", "{subject}（{name} の週）"),
            Period::Day | Period::Month => tr!(lang, "{subject}, {name}", "{subject}（{name}）"),
        }
    }
}
