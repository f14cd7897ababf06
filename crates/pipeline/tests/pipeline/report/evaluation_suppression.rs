//! Tests that small counts cannot be recovered from all the counts that an evaluation saves.

use std::sync::Arc;

use idokoro_analysis::{MinCount, PublishedConfusionCounts};
use idokoro_areas::{AreaId, Atlas, CustomArea, Formula, Lang, LatLon};
use idokoro_engine::homes::get_size_class;
use idokoro_engine::{
    Data, DatasetBuilder, DistanceHistogram, Evaluation, ExperimentConfig, Method, NoProgress, Relation,
    Variant,
};
use idokoro_pipeline::export::{AreaSheet, export_item_table};
use idokoro_report::items::RenderContext;
use idokoro_report::map::Geometry;
use idokoro_report::{ChangedSettings, ItemBody, ReportContext, TableFormat};
use itertools::Itertools;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::attacker::{PublishedCount, attack_small_counts, infer_range, list_recovered, remove_rounding};

const VOTE: Variant = Method::MAJORITY_VOTE.with_relation(Relation::Followee);
/// The prefecture index of each area.
const PARENTS: [usize; 7] = [0, 0, 0, 1, 1, 2, 0];
const AREA_COUNT: usize = PARENTS.len();

/// A user's true area and estimate.
type Outcome = (usize, Option<usize>);

type OutcomePredicate = fn(Outcome) -> bool;

/// The definition of a count: which outcomes it includes, and whether any saved file has it.
struct CountDefinition {
    name: String,
    predicate: Box<dyn Fn(Outcome) -> bool>,
    is_saved: bool,
}

fn define_count(
    name: String,
    is_saved: bool,
    predicate: impl Fn(Outcome) -> bool + 'static,
) -> CountDefinition {
    CountDefinition { name, predicate: Box::new(predicate), is_saved }
}

fn create_area(index: usize) -> CustomArea {
    CustomArea {
        code: index.to_string(),
        name: format!("a{index}"),
        parent: format!("p{}", PARENTS[index]),
        centre: LatLon { lat: 35.0, lon: 135.0 + index as f64 * 0.3 },
        outline: None,
    }
}

/// Evaluates a network in which each of `users` lives in its first area and follows a resident of its second, if any.
fn run_evaluation(users: &[Outcome]) -> Evaluation {
    let mut builder = DatasetBuilder::default();
    for (user, &(home, followed)) in users.iter().enumerate() {
        builder.add_label(&user.to_string(), AreaId::new(home));
        if let Some(other) = (0..users.len()).find(|&other| other != user && Some(users[other].0) == followed)
        {
            builder.add_follow(&*user.to_string(), &*other.to_string());
        }
    }
    let atlas = Arc::new(
        Atlas::from_custom_areas((0..AREA_COUNT).map(create_area).collect())
            .expect("the area codes are unique"),
    );
    let study = ExperimentConfig {
        methods: vec![VOTE.method],
        relations: vec![Relation::Followee],
        ..ExperimentConfig::default()
    };
    let (dataset, _) = builder.build(atlas, Formula::Geodesic, false);
    pollster::block_on(Data::from(dataset).evaluate(&study, &NoProgress))
        .expect("the experiment is valid for the data")
}

/// Returns the run's totals and every count by area or prefecture, with whether a sheet, table or map has it.
fn list_count_definitions(evaluation: &Evaluation) -> Vec<CountDefinition> {
    let (atlas, report, min_count) = (evaluation.data.get_atlas(), &evaluation.report, MinCount::DEFAULT);
    let (areas, breakdown, lang) = (atlas.table(), &evaluation.compute_breakdown(0, VOTE), Lang::En);
    let changed_settings = &ChangedSettings::default();
    let context = ReportContext::new(areas, report, changed_settings, breakdown, min_count, lang);
    let geometry = Geometry::new(atlas);
    let render_context = RenderContext {
        lang,
        is_synthetic: false,
        changed_settings: &ChangedSettings::default(),
        geometry: &geometry,
        view: geometry.bounds,
    };
    let items = context.build_all_items().into_iter().flat_map(|(_, exhibits)| exhibits).collect_vec();
    let find_item = |slug: &str| items.iter().find(|item| item.slug == slug).expect("the value was created");
    let table = |slug: &str| -> Vec<Vec<String>> {
        let file = export_item_table(find_item(slug), TableFormat::Csv, render_context)
            .expect("the item is a table");
        String::from_utf8_lossy(&file)
            .lines()
            .map(|line| line.split(',').map(String::from).collect())
            .collect()
    };
    let on_map = |body: &ItemBody, layer: usize, area: usize| matches!(body, ItemBody::Map(layers) if !layers[layer].values[area].is_empty());
    let mut sheet = Vec::new();
    let areas_sheet = AreaSheet::from_evaluation(atlas, breakdown, min_count);
    areas_sheet.into_sheet(lang).write_json_lines(&mut sheet).expect("writing to a Vec cannot fail");
    let sheet: Vec<serde_json::Value> = serde_json::Deserializer::from_slice(&sheet)
        .into_iter()
        .try_collect()
        .expect("the text is valid JSON");

    let mut counts = vec![
        define_count("tested".into(), true, |_| true),
        define_count("answered".into(), true, |(_, to)| to.is_some()),
        define_count("right".into(), true, |(from, to)| to == Some(from)),
        define_count("right prefecture".into(), true, |(from, to)| {
            to.is_some_and(|to| PARENTS[to] == PARENTS[from])
        }),
    ];
    for &edge in DistanceHistogram::get_edges_km().iter().chain(&[10.0, 25.0, 50.0, 161.0]) {
        let data = evaluation.data.clone();
        let km = move |from, to| {
            data.get_cases().distances().get_distance(AreaId::new(from), AreaId::new(to)).to_km()
        };
        counts.push(define_count(format!("within {edge}"), true, move |(from, to)| {
            to.is_some_and(|to| km(from, to) < edge)
        }));
    }
    for (area, row) in sheet.iter().enumerate() {
        let in_sheet = |column: &str| !row[column].is_null();
        let (homes, accuracy) = (&find_item("map-homes").body, &find_item("map-accuracy").body);
        let is_right_saved = in_sheet("right") || on_map(accuracy, 0, area) || on_map(accuracy, 1, area);
        counts.extend([
            define_count(
                format!("residents {area}"),
                in_sheet("residents") || on_map(homes, 0, area),
                move |(from, _)| from == area,
            ),
            define_count(
                format!("placed {area}"),
                in_sheet("placed") || on_map(homes, 1, area),
                move |(_, to)| to == Some(area),
            ),
        ]);
        let flows = context.build_maps().build_flow_map(AreaId::new(area)).body;
        for other in 0..AREA_COUNT {
            let is_saved = on_map(&flows, 0, other) || (other == area && is_right_saved);
            counts.push(define_count(format!("{area} to {other}"), is_saved, move |test| {
                test == (area, Some(other))
            }));
        }
    }
    let (prefectures, confusion) = (table("by-prefecture"), table("confusion"));
    for parent in 0..3 {
        let is_in = move |area: usize| PARENTS[area] == parent;
        let row_of = |rows: &[Vec<String>]| rows.iter().find(|row| row[0] == format!("p{parent}")).cloned();
        let has = |column: usize| row_of(&prefectures).is_some_and(|row| !row[column].is_empty());
        counts.extend([
            define_count(format!("residents p{parent}"), has(1), move |(from, _)| is_in(from)),
            define_count(format!("right p{parent}"), has(3), move |(from, to)| {
                is_in(from) && to == Some(from)
            }),
        ]);
        // If the correct count is suppressed, no file contains the predicted count.
        counts.extend(has(2).then(|| {
            define_count(format!("answered p{parent}"), true, move |(from, to)| is_in(from) && to.is_some())
        }));
        for other in 0..3 {
            let column = confusion[0].iter().position(|name| *name == format!("p{other}"));
            let in_matrix =
                row_of(&confusion).zip(column).is_some_and(|(row, column)| !row[column].is_empty());
            let predicate =
                move |(from, to): Outcome| is_in(from) && to.is_some_and(|to| PARENTS[to] == other);
            counts.push(define_count(
                format!("p{parent} to p{other}"),
                in_matrix || (other == parent && has(4)),
                predicate,
            ));
        }
    }
    // The chart by area size reveals at most these counts.
    let sizes = breakdown
        .counts
        .areas
        .iter()
        .map(|area| get_size_class(area.residents.tested as usize))
        .collect_vec();
    for (class, hits) in PublishedConfusionCounts::new(&breakdown.counts, areas, min_count).count_by_size() {
        let kinds: [(_, OutcomePredicate); 3] = [
            (hits.tested, |_| true),
            (hits.answered, |(_, to)| to.is_some()),
            (hits.correct, |(from, to)| to == Some(from)),
        ];
        for (_, predicate) in kinds.into_iter().filter(|(published, _)| published.is_some()) {
            let sizes = sizes.clone();
            counts.push(define_count(format!("size {class}"), true, move |test| {
                sizes[test.0] == class && predicate(test)
            }));
        }
    }
    counts
}

/// Returns the range of each count that the files of an evaluation of `users` imply.
fn collect_published_counts(users: &[Outcome]) -> Vec<PublishedCount> {
    let evaluation = run_evaluation(users);
    let tests = evaluation.iter_outcomes(0, VOTE).map(|test| {
        (test.truth.expect("the case was tested").index(), test.estimate.ok().map(AreaId::index))
    });
    let tests = tests.collect_vec();
    let kinds = (0..AREA_COUNT).cartesian_product((0..AREA_COUNT).map(Some).chain([None])).collect_vec();
    let counts = list_count_definitions(&evaluation).into_iter().filter_map(
        |CountDefinition { name, predicate, is_saved }| {
            let true_value = tests.iter().filter(|&&test| predicate(test)).count() as u64;
            // The totals of the run, which are in its metrics, are exact.
            let is_exact = ["tested", "answered", "right", "right prefecture"].contains(&&*name)
                || name.starts_with("within");
            let range = match (is_exact, is_saved) {
                (true, _) => true_value..=true_value,
                (false, true) => infer_range(Some((true_value + 2) / 5 * 5)),
                // The matrix has no column for a prefecture with few residents, however many users are predicted there.
                (false, false) if true_value >= 5 => return None,
                (false, false) => infer_range(None),
            };
            Some(PublishedCount {
                name,
                includes: kinds.iter().map(|&kind| predicate(kind)).collect(),
                true_value,
                range,
            })
        },
    );
    counts.collect()
}

#[test]
fn prevents_recovery_by_subtracting_areas_from_prefecture() {
    let groups = [(0, 30), (1, 20), (2, 12), (6, 9), (3, 25), (4, 2), (5, 14)];
    let users = groups.iter().flat_map(|&(area, users)| vec![(area, Some(area)); users]).collect_vec();
    let counts = collect_published_counts(&users);
    assert_eq!(list_recovered(&counts), [""; 0]);
    assert_eq!(list_recovered(&remove_rounding(&counts)), ["residents 4", "placed 4", "4 to 4"]);

    let evaluation = run_evaluation(&users);
    let confusion_counts = evaluation.compute_breakdown(0, VOTE).counts;
    let published = PublishedConfusionCounts::new(
        &confusion_counts,
        evaluation.data.get_atlas().table(),
        MinCount::DEFAULT,
    );
    let residents = published.iter_areas().map(|area| area.residents).collect_vec();
    assert_eq!(residents, [Some(30), Some(20), Some(10), Some(25), None, Some(15), Some(10)]);
}

/// A rounded count is recoverable only if several rounding errors are all extreme, so this asserts a recovery rate.
#[test]
fn recovers_few_small_counts_from_random_tables() {
    let (mut rng, mut results) = (ChaCha8Rng::seed_from_u64(1), [Vec::new(), Vec::new()]);
    for _ in 0..12 {
        let mut users = Vec::new();
        for _ in 0..rng.random_range(4..50) {
            let (home, draw) = (rng.random_range(0..AREA_COUNT), rng.random_range(0..=2 * AREA_COUNT));
            let estimate = (draw < 2 * AREA_COUNT).then_some(if draw < AREA_COUNT { draw } else { home });
            let user_count =
                if rng.random_bool(0.5) { rng.random_range(1..4) } else { rng.random_range(5..15) };
            users.extend(vec![(home, estimate); user_count]);
        }
        let counts = collect_published_counts(&users);
        for (results, figures) in results.iter_mut().zip([counts.clone(), remove_rounding(&counts)]) {
            results.extend(attack_small_counts(&figures).into_iter().map(|(_, is_recovered)| is_recovered));
        }
    }
    let [rounded, exact] = results.map(|it| it.iter().filter(|&&it| it).count() as f64 / it.len() as f64);
    println!("recovered with rounding: {rounded:.3}; without: {exact:.3}");
    assert!(rounded < 0.05 && exact > 0.5, "{rounded} with rounding, {exact} without");
}
