//! Tests that small counts cannot be recovered from a prediction's counts by area, period and flow.
//!
//! Each user posts once, which is the worst case, since all files then count the same users.

use std::sync::Arc;

use idokoro_analysis::{Bucket, Context, LocatedCases, MinCount, Period, Selection};
use idokoro_areas::{AreaId, Atlas, CustomArea, Formula, Lang, LatLon, Level};
use idokoro_engine::posts::{CorpusBuilder, NewPost, UnixSeconds};
use idokoro_engine::{Data, DatasetBuilder, ExperimentConfig, Method, NoProgress};
use idokoro_pipeline::export::{self, AreaSheet, Sheet};
use idokoro_report::items::{MapOptions, MapSubject, PredictionContext, TotalsCache};
use itertools::{Itertools, iproduct};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::Value;
use strum::VariantArray;

use super::attacker::{PublishedCount, attack_small_counts, infer_range, list_recovered, remove_rounding};

/// The parent index of each area.
const PARENTS: [usize; 5] = [0, 0, 0, 1, 1];
/// Hours after 00:00 UTC on 30 March 2011. The third and the fourth share a week, and not a month.
const HOURS: [i64; 5] = [0, 1, 24, 48, 240];

#[derive(Clone, Copy, Debug)]
struct User {
    home: usize,
    place: usize,
    hour: usize,
}

impl User {
    fn get_post_time(self) -> UnixSeconds {
        UnixSeconds(1_301_443_200 + 3600 * HOURS[self.hour])
    }
}

fn list_user_kinds() -> Vec<User> {
    let all = iproduct!(0..PARENTS.len(), 0..PARENTS.len(), 0..HOURS.len());
    all.map(|(home, place, hour)| User { home, place, hour }).collect()
}

fn run_prediction(users: &[User]) -> LocatedCases {
    let area = |index: usize| CustomArea {
        code: format!("a{index}"),
        name: format!("a{index}"),
        parent: format!("p{}", PARENTS[index]),
        centre: LatLon { lat: 35.0, lon: 135.0 + index as f64 * 0.3 },
        outline: None,
    };
    let atlas = Arc::new(
        Atlas::from_custom_areas((0..PARENTS.len()).map(area).collect()).expect("the area codes are unique"),
    );
    let (mut homes, mut posts) = (DatasetBuilder::default(), CorpusBuilder::default());
    for (row, user) in (1..).zip(users) {
        let (name, area) = (row.to_string(), Some(AreaId::new(user.place)));
        homes.add_label(&name, AreaId::new(user.home));
        posts.add_post(
            row,
            NewPost { author: Some(&name), time: Some(user.get_post_time()), area, ..NewPost::default() },
        );
    }
    let homes = homes.build(atlas.clone(), Formula::Geodesic, false).0;
    let posts = pollster::block_on(posts.build(atlas, Formula::Geodesic, None, Some(homes), &NoProgress));
    let study = ExperimentConfig { methods: vec![Method::MOST_COMMON], ..ExperimentConfig::default() };
    let data = Data::from(posts.expect("the job is not cancelled"));
    let prediction =
        pollster::block_on(data.predict(&study, &NoProgress)).expect("the experiment is valid for the data");
    pollster::block_on(LocatedCases::new(&prediction, Context::default(), &NoProgress))
        .expect("the job is not cancelled")
}

fn to_json_rows(sheet: Sheet) -> Vec<Value> {
    let mut lines = Vec::new();
    sheet.write_json_lines(&mut lines).expect("writing to a Vec cannot fail");
    serde_json::Deserializer::from_slice(&lines).into_iter().try_collect().expect("the text is valid JSON")
}

/// Returns every count of one map subject and level, with the range that its files imply.
fn collect_map_counts(context: PredictionContext, users: &[User]) -> Vec<PublishedCount> {
    let (by_area, calendar, lang, subject) =
        (context.get_area_layout(), &context.located.calendar, Lang::En, context.get_map_subject());
    let code_of = |area: usize| match context.options.selection.by_parent {
        true => format!("p{}", PARENTS[area]),
        false => format!("a{area}"),
    };
    let get_counted_code =
        |user: User| code_of(if subject == MapSubject::Homes { user.home } else { user.place });
    let codes = (0..PARENTS.len()).map(code_of).unique().collect_vec();
    let mut counts = Vec::new();
    let mut add = |name: String, rows: &[Value], keys: [(&str, &str); 2], includes: &dyn Fn(User) -> bool| {
        let row = rows.iter().find(|row| keys.iter().all(|&(key, value)| row[key] == value));
        // Every place is known, so all columns that count users must have the same value.
        let columns = [
            "known",
            "placed",
            "expected",
            "expected_low",
            "expected_high",
            "users",
            "users_low",
            "users_high",
        ];
        let saved = row.and_then(|row| {
            let values = columns.iter().filter_map(|&column| row.get(column)).map(Value::as_f64);
            values.dedup().exactly_one().expect("the columns agree")
        });
        counts.push(PublishedCount {
            name,
            includes: list_user_kinds().into_iter().map(includes).collect(),
            true_value: users.iter().filter(|&&user| includes(user)).count() as u64,
            range: infer_range(saved.map(|saved| saved as u64)),
        });
    };

    let all_time = to_json_rows(
        AreaSheet::from_totals(context.get_totals(None), context.located, by_area).into_sheet(lang),
    );
    for code in &codes {
        add(format!("{subject} {code}"), &all_time, [("code", code); 2], &|user| {
            get_counted_code(user) == *code
        });
    }
    let flows = to_json_rows(export::export_flows(by_area, context.get_flows(), lang));
    for (place, home) in iproduct!(&codes, &codes) {
        let includes = |user: User| code_of(user.place) == *place && code_of(user.home) == *home;
        add(format!("{home} to {place}"), &flows, [("place", place), ("home", home)], &includes);
    }
    for &by in Period::VARIANTS {
        let by_period =
            to_json_rows(export::export_periods(by_area, context.get_periods(by), calendar, by, lang));
        let names = HOURS.iter().enumerate().map(|(hour, _)| {
            let start = calendar.find_period(by, User { home: 0, place: 0, hour }.get_post_time()).start;
            calendar.format_bucket(by, Bucket::Starting(start))
        });
        let names = names.collect_vec();
        for (period, code) in iproduct!(names.iter().unique(), &codes) {
            let includes = |user: User| names[user.hour] == *period && get_counted_code(user) == *code;
            add(
                format!("{subject} {code} by {by} {period}"),
                &by_period,
                [("period", period), ("code", code)],
                &includes,
            );
        }
    }
    counts
}

/// Returns the counts of every map subject and level, and the exact user count, which the attacker is assumed to
/// know.
fn collect_published_counts(users: &[User]) -> Vec<PublishedCount> {
    let located = &run_prediction(users);
    let atlases = [
        located.data.get_atlas().clone(),
        located.data.get_atlas().clone().merge_to_level(Level::Prefecture),
    ];
    let collect_for_options = |(subject, by_parent): (MapSubject, bool)| {
        let selection = Selection { by_parent, ..Selection::default() };
        let options = &MapOptions { subject: Some(subject), selection, ..MapOptions::default() };
        let (atlas, cache) = (&atlases[usize::from(by_parent)], &TotalsCache::default());
        let min_count = MinCount::DEFAULT;
        collect_map_counts(
            PredictionContext { located, atlas, population: None, options, cache, min_count, lang: Lang::En },
            users,
        )
    };
    let (true_value, includes) = (users.len() as u64, vec![true; list_user_kinds().len()]);
    let everyone =
        PublishedCount { name: "everyone".into(), includes, true_value, range: true_value..=true_value };
    iproduct!([MapSubject::Homes, MapSubject::Posts], [false, true])
        .flat_map(collect_for_options)
        .chain([everyone])
        .collect()
}

fn expand_groups(groups: impl IntoIterator<Item = (usize, usize, usize, usize)>) -> Vec<User> {
    groups
        .into_iter()
        .flat_map(|(home, place, hour, users)| vec![User { home, place, hour }; users])
        .collect()
}

/// Returns six users of every kind, except that one area-hour and one flow have only two users each.
fn create_dense_population() -> Vec<User> {
    expand_groups(list_user_kinds().into_iter().map(|User { home, place, hour }| match (home, place, hour) {
        (0, 1, 1) | (3, 0, 0) => (home, place, hour, 2),
        (_, 1, 1) | (3, 0, _) => (home, place, hour, 0),
        _ => (home, place, hour, 6),
    }))
}

#[test]
fn rounding_prevents_recovery_that_threshold_alone_allows() {
    let counts = collect_published_counts(&create_dense_population());
    assert_eq!(list_recovered(&counts), [""; 0]);
    let recovered = list_recovered(&remove_rounding(&counts));
    assert!(recovered.contains(&"a3 to a0".into()) && recovered.iter().any(|name| name.contains("by hour")));
}

#[test]
fn prevents_recovery_by_subtracting_visitors_from_area() {
    let users = expand_groups([(0, 0, 0, 3), (1, 0, 0, 10), (1, 1, 0, 1)]);
    assert_eq!(list_recovered(&collect_published_counts(&users)), [""; 0]);
}

/// A rounded count is recoverable only if several rounding errors are all extreme, so this asserts a recovery rate.
#[test]
fn recovers_few_small_counts_from_random_tables() {
    let (mut rng, mut results) = (ChaCha8Rng::seed_from_u64(1), Vec::new());
    for _ in 0..6 {
        let groups = (0..rng.random_range(6..70)).map(|_| {
            let [home, place, hour] =
                [PARENTS.len(), PARENTS.len(), HOURS.len()].map(|count| rng.random_range(0..count));
            (
                home,
                place,
                hour,
                if rng.random_bool(0.5) { rng.random_range(1..4) } else { rng.random_range(5..15) },
            )
        });
        let counts = collect_published_counts(&expand_groups(groups));
        results.extend(attack_small_counts(&counts).into_iter().map(|(_, is_recovered)| is_recovered));
    }
    let recovered_count = results.iter().filter(|&&is_recovered| is_recovered).count();
    println!("recovered {recovered_count} of {}", results.len());
    assert!(20 * recovered_count < results.len(), "{recovered_count} of {}", results.len());
}
