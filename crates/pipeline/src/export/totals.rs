//! Exports a prediction's totals by area and period, and its flows.

use std::collections::BTreeMap;

use idokoro_analysis::{AreaTotalsView, Bucket, Calendar, Flows, Period, Place, PublishedTotal, Totals};
use idokoro_areas::{AreaId, Lang};

use super::areas::UNLOCATED;
use super::{Sheet, Value};

fn round_to(value: f64, scale: f64) -> f64 {
    (value * scale).round() / scale
}

fn format_rate<'a>(view: AreaTotalsView<'a>, area: AreaId, count: Option<f64>) -> Value<'a> {
    count.and_then(|count| view.compute_rate(area, count)).map(|rate| round_to(rate, 1e3)).into()
}

/// Returns the headings of the values that [`format_total`] returns.
pub(super) fn list_headings(view: AreaTotalsView) -> Vec<&'static str> {
    let include_if_rates =
        |headings: &'static [&'static str]| if view.population.is_some() { headings } else { &[] };
    [
        &["placed", "expected"],
        include_if_rates(&["population", "placed_per_100k", "expected_per_100k"]),
        &["known", "expected_low", "expected_high", "share", "share_low", "share_high"],
        include_if_rates(&["expected_low_per_100k", "expected_high_per_100k"]),
    ]
    .concat()
}

pub(super) fn format_total<'a>(view: AreaTotalsView<'a>, totals: &Totals, area: AreaId) -> Vec<Value<'a>> {
    let PublishedTotal { known, placed, expected, interval } = view.publish_total(totals, area);
    let [low, high] = [0, 1].map(|index| interval.map(|limits| limits[index]));
    let grand_total =
        totals.publish_total(Place::Anywhere, view.min_count).expected.filter(|&whole| whole > 0.0);
    let format_share =
        |count: Option<f64>| count.zip(grand_total).map(|(count, whole)| round_to(count / whole, 1e6)).into();

    let mut values = vec![placed.into(), expected.into()];
    if let Some(population) = view.population {
        values.push(population[area.index()].into());
        values.extend([placed.map(f64::from), expected].map(|count| format_rate(view, area, count)));
    }
    values.extend([known.into(), low.into(), high.into()]);
    values.extend([expected, low, high].map(format_share));
    if view.population.is_some() {
        values.extend([low, high].map(|count| format_rate(view, area, count)));
    }
    values
}

fn format_names<'a>(view: AreaTotalsView<'a>, area: AreaId, lang: Lang) -> [Value<'a>; 3] {
    let areas = view.atlas.table();
    [areas[area].code.as_str(), areas[area].name.get(lang), areas[areas[area].parent].get(lang)]
        .map(Value::from)
}

/// Returns a row for each period and each area with a published figure, and one for the period's unlocated cases.
pub fn export_periods<'a>(
    view: AreaTotalsView<'a>,
    periods: &'a BTreeMap<Bucket, Totals>,
    calendar: &'a Calendar,
    period_unit: Period,
    lang: Lang,
) -> Sheet<'a> {
    let headings = list_headings(view);
    let value_count = headings.len();
    let rows = periods.iter().flat_map(move |(&bucket, totals)| {
        let area_rows = view.list_published_areas(totals).map(move |area| {
            [&format_names(view, area, lang)[..], &format_total(view, totals, area)].concat()
        });
        let unlocated_row = view.publish_unlocated(totals).map(|count| {
            let mut row = vec![UNLOCATED.into(), Value::Missing, Value::Missing, count.into()];
            row.resize(3 + value_count, Value::Missing);
            row
        });
        let period = Value::from(calendar.format_bucket(period_unit, bucket));
        area_rows.chain(unlocated_row).map(move |values| {
            [period.clone()]
                .into_iter()
                .chain(values)
                .chain([calendar.time_zone_name.as_str().into()])
                .collect()
        })
    });
    Sheet::new([&["period", "code", "name", "parent"], &headings[..], &["time_zone"]].concat(), rows)
}

/// Returns a row for each place and home with a published number of users.
pub fn export_flows<'a>(view: AreaTotalsView<'a>, flows: &'a Flows, lang: Lang) -> Sheet<'a> {
    let mut columns =
        vec!["place", "place_name", "place_parent", "home", "home_name", "home_parent", "users", "resident"];
    columns.extend(view.population.map(|_| "users_per_100k"));
    columns.extend(["known", "users_low", "users_high"]);
    // A whole number of users is written without a decimal point.
    let format_users =
        |users: f64| if users.fract() == 0.0 { Value::from(users as u64) } else { users.into() };
    let places = flows.iter().filter_map(move |(place, homes)| Some((view.find_area(place)?, homes)));
    let rows = places.flat_map(move |(place, homes)| {
        view.list_published_areas(homes).filter_map(move |home| {
            let total = view.publish_total(homes, home);
            let mut row = [format_names(view, place, lang), format_names(view, home, lang)].concat();
            row.extend([format_users(total.expected.filter(|&users| users > 0.0)?), (place == home).into()]);
            row.extend(view.population.map(|_| format_rate(view, home, total.expected)));
            row.push(total.known.into());
            row.extend([0, 1].map(|index| total.interval.map(|limits| format_users(limits[index])).into()));
            Some(row)
        })
    });
    Sheet::new(columns, rows)
}
