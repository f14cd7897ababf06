//! The tables and the chart beside the map of a prediction.

use idokoro_analysis::{Place, PublishedTotal, compute_poisson_lower_bound};
use idokoro_areas::AreaId;
use itertools::Itertools;

use super::{MapOptions, MapSubject, PredictionContext};
use crate::chart::{Axis, Series, Style};
use crate::items::{ItemBody, ReportItem, format_area_name};
use crate::number::{MISSING_TEXT, format_count, format_tenths};
use crate::table::TableCell;
use crate::{Chart, Localize, Table, tr};

/// The maximum number of ranked areas. The exports by area contain all areas.
const MAX_ROW_COUNT: usize = 100;

fn is_uncertain(total: &PublishedTotal) -> bool {
    total.interval.is_some_and(|[low, high]| low < high)
}

impl PredictionContext<'_> {
    /// Builds the table of the areas with the highest values on the map.
    pub fn build_ranking_table(&self) -> ReportItem {
        let title = self.format_title();
        let title = tr!(self.lang, "{title}: the top areas", "{title}：上位のエリア");
        ReportItem::new("top-areas", title, self.format_ranking_note(), ItemBody::Table(self.rank_areas()))
    }

    /// Builds the table of the homes of users who posted in the selected area, over all time.
    ///
    /// Returns `None` without a selected area or without flows.
    pub fn build_visitor_table(&self) -> Option<ReportItem> {
        let (area, lang) = (self.get_selected_area().filter(|_| self.located.has_flows())?, self.lang);
        let code = self.atlas.table()[area].code.clone();
        let options =
            MapOptions { subject: Some(MapSubject::Visitors), area: Some(code), ..self.options.clone() };
        let context = PredictionContext { options: &options, ..*self };
        let [all, residents] = [Place::Anywhere, self.get_area_layout().get_place(area)]
            .map(|place| context.get_totals(None).get(place));
        let [residents, visitors] = [
            self.min_count.publish_estimate(residents.expected, residents.expected_users),
            self.min_count.publish_estimate(
                all.expected - residents.expected,
                all.expected_users - residents.expected_users,
            ),
        ]
        .map(|users| users.map_or_else(|| MISSING_TEXT.into(), |users| format_count(users.max(0.0).round())));
        let note = tr!(
            lang,
            "Residents: {residents}. Visitors: {visitors}. All time. ",
            "住民：{residents}、来訪者：{visitors}（全期間）。"
        );
        Some(ReportItem::new(
            "visitors",
            context.format_title(),
            note + &context.format_ranking_note(),
            ItemBody::Table(context.rank_areas()),
        ))
    }

    /// Builds the chart of totals by period, for the selected area or else for all areas.
    ///
    /// Returns `None` if there are no periods, or if the map is of visitors.
    pub fn build_timeline_chart(&self) -> Option<ReportItem> {
        /// Above this many points, the dots would hide the line.
        const MAX_DOT_COUNT: usize = 60;
        /// The index of light blue in the palette.
        const LIMIT_COLOUR: usize = 5;
        let (period_length, lang) =
            (self.get_period_length().filter(|_| self.get_map_subject() != MapSubject::Visitors)?, self.lang);
        let (area, (starts, names)): (_, (Vec<_>, Vec<_>)) =
            (self.get_selected_area(), self.list_periods().into_iter().unzip());
        let place = area.map_or(Place::Anywhere, |area| self.get_area_layout().get_place(area));
        let totals = starts
            .iter()
            .map(|&start| self.get_totals(Some(start)).publish_total(place, self.min_count))
            .collect_vec();
        let create_series = |name: String,
                             colour,
                             line,
                             get_count: &dyn Fn(&PublishedTotal) -> Option<f64>| {
            let points = totals.iter().enumerate().filter_map(|(index, total)| {
                let count = get_count(total)?;
                Some([index as f64, area.map_or(Some(count), |area| self.convert_count(area, count))?])
            });
            let points = points.collect_vec();
            // A line would be drawn across the periods that have no value.
            Series::new(name, colour, if points.len() < totals.len() { Style::Dots } else { line }, points)
        };
        let line = if totals.len() <= MAX_DOT_COUNT { Style::LineWithDots } else { Style::Line };
        let mut series = Vec::new();
        if totals.iter().any(is_uncertain) {
            for (index, name) in self.format_limit_names().into_iter().enumerate() {
                series.push(create_series(name, LIMIT_COLOUR, Style::DashedLine, &|total| {
                    Some(total.interval?[index])
                }));
            }
        }
        let name = if series.is_empty() { String::new() } else { tr!(lang, "Estimate", "推定値") };
        series.push(create_series(name, 0, line, &|total| total.expected));

        let (unit, name) = match area {
            Some(area) => (self.format_unit(), format_area_name(self.atlas.table(), area, lang)),
            None => (self.format_count_heading(), tr!(lang, "All areas", "全エリア")),
        };
        let (length, zone) = (period_length.localize(lang), self.format_zone());
        let x = Axis::from_categories(tr!(lang, "{length} ({zone})", "{length}（{zone}）"), names);
        let title = match self.get_map_subject() {
            MapSubject::Homes => tr!(lang, "{name}: residents who posted", "{name}：投稿した住民の推移"),
            _ => tr!(lang, "{name}: posts through time", "{name}：投稿数の推移"),
        };
        let chart = Chart { x, y: Axis::new_linear(unit), series };
        Some(ReportItem::new("timeline", title, self.format_note(true), ItemBody::Chart(chart)))
    }

    fn format_limit_names(&self) -> [String; 2] {
        [tr!(self.lang, "95% lower", "95%下限"), tr!(self.lang, "95% upper", "95%上限")]
    }

    fn format_ranking_note(&self) -> String {
        let order = tr!(
            self.lang,
            " Rates are ranked by their lower bound, so that a small area does not lead by chance.",
            "小さなエリアが偶然で上位にならないよう、比率は下限値の順に並べています。"
        );
        self.format_note(self.get_period_start().is_some()) + if self.is_rate() { &order } else { "" }
    }

    /// Returns the number that `area` is ranked by. An area without a population has no rate, and comes last.
    fn compute_rank_key(&self, area: AreaId, count: f64, total: PublishedTotal) -> f64 {
        let low = compute_poisson_lower_bound(count).min(total.interval.map_or(count, |[low, _]| low));
        if self.is_rate() { self.convert_count(area, low).unwrap_or(-1.0) } else { count }
    }

    fn rank_areas(&self) -> Table {
        let (areas, lang) = (self.atlas.table(), self.lang);
        let candidates =
            areas.iter_ids().zip(self.publish_areas(self.get_period_start())).filter_map(|(area, total)| {
                let count = total.expected.filter(|&count| count >= 0.5)?;
                Some((self.compute_rank_key(area, count, total), count, area, total))
            });
        let top = candidates
            .k_smallest_by(MAX_ROW_COUNT, |a, b| {
                b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1)).then(a.2.cmp(&b.2))
            })
            .collect_vec();
        let has_intervals = top.iter().any(|(.., total)| is_uncertain(total));

        let mut headings = vec![self.format_count_heading()];
        if has_intervals {
            headings.extend(self.format_limit_names());
            headings.push(tr!(lang, "Known", "うち既知"));
        }
        headings.extend(self.population.map(|_| tr!(lang, "Per 100,000", "10万人あたり")));
        let rows = top.into_iter().map(|(_, count, area, total)| {
            let mut row = vec![
                format_area_name(areas, area, lang).into(),
                TableCell::from_number(Some(count), format_tenths),
            ];
            if has_intervals {
                row.extend([0, 1].map(|index| {
                    TableCell::from_number(total.interval.map(|limits| limits[index]), format_tenths)
                }));
                row.push(TableCell::from_count(total.known));
            }
            row.extend(self.population.map(|_| {
                TableCell::from_number(self.get_area_layout().compute_rate(area, count), format_tenths)
            }));
            row
        });
        Table::new([tr!(lang, "Area", "エリア")], headings, rows)
    }
}
