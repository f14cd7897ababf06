//! Renders every report item in every format, for areas whose names contain markup and control characters.

use std::sync::Arc;

use idokoro_analysis::MinCount;
use idokoro_areas::{AreaId, Atlas, CustomArea, Formula, Lang, LatLon};
use idokoro_engine::{
    Data, DatasetBuilder, Evaluation, ExperimentConfig, Goal, Job, Method, NoProgress, Task, Validation,
};
use idokoro_pipeline::export::export_item_table;
use idokoro_report::items::RenderContext;
use idokoro_report::map::Geometry;
use idokoro_report::{ChangedSettings, ItemBody, ReportContext, ReportItem, Section, TableFormat};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use strum::VariantArray;

const INJECTION_TEXT: &str = "=<script>&\\input{x}|[a](b)\u{1}";

/// Evaluates a network in which user `n` lives in area `homes[n]`. Each of `follows` is a `(follower, followee)`
/// pair.
fn run_evaluation(homes: &[usize], follows: &[(usize, usize)]) -> Evaluation {
    let area = |index: u8| CustomArea {
        code: index.to_string(),
        name: format!("{INJECTION_TEXT}{index}"),
        parent: format!("{INJECTION_TEXT}{index}"),
        centre: LatLon { lat: 40.0, lon: f64::from(index) },
        outline: None,
    };
    let mut builder = DatasetBuilder::default();
    homes
        .iter()
        .enumerate()
        .for_each(|(user, &home)| builder.add_label(&user.to_string(), AreaId::new(home)));
    follows
        .iter()
        .filter(|(a, b)| a != b)
        .for_each(|(a, b)| builder.add_follow(&*a.to_string(), &*b.to_string()));
    let (dataset, _) = builder.build(
        Arc::new(Atlas::from_custom_areas((0..3).map(area).collect()).expect("the area codes are unique")),
        Formula::Geodesic,
        false,
    );
    let study = ExperimentConfig {
        validations: vec![Validation::LeaveOneOut, Validation::KFold(2)],
        ..Job::new(Task::Homes, Goal::Evaluate).with_full_experiment().study
    };
    pollster::block_on(Data::from(dataset).evaluate(&study, &NoProgress))
        .expect("the experiment is valid for the data")
}

fn build_items(evaluation: &Evaluation, lang: Lang, min_count: MinCount) -> Vec<ReportItem> {
    let (report, areas) = (&evaluation.report, evaluation.data.get_atlas().table());
    let breakdown = &evaluation.compute_default_breakdown();
    let changed_settings = &ChangedSettings::default();
    let context = ReportContext::new(areas, report, changed_settings, breakdown, min_count, lang);
    context
        .build_all_items()
        .into_iter()
        .flat_map(|(_, items)| items)
        .chain([context.build_maps().build_flow_map(AreaId::new(0))])
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 16,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn escapes_user_text_and_renders_valid_svg(
        homes in vec(0..3_usize, 2..12),
        follows in vec((0..12_usize, 0..12_usize), 0..40),
        is_japanese: bool,
    ) {
        let (evaluation, lang) = (run_evaluation(&homes, &follows), if is_japanese { Lang::Ja } else { Lang::En });
        let geometry = Geometry::new(evaluation.data.get_atlas());
        let context = RenderContext { lang, is_synthetic: false, changed_settings: &ChangedSettings::default(), geometry: &geometry, view: geometry.bounds };
        for item in build_items(&evaluation, lang, MinCount::SHOW_ALL) {
            if let Some(svg) = item.to_svg(context).map(String::from) {
                let document = roxmltree::Document::parse(&svg).expect("the text is valid XML");
                prop_assert!(!document.descendants().any(|node| node.has_tag_name("script")));
                prop_assert!(!svg.contains("NaN") && !svg.contains("\"inf"), "{}", item.slug);
            }
            if let ItemBody::Table(table) = &item.body {
                prop_assert!(!table.to_html().into_string().contains("<script"));
            }
            for (&format, unescaped_text) in TableFormat::VARIANTS.iter().zip([",=", "[a](b)", "\\input{"]) {
                let Some(file) = export_item_table(&item, format, context) else {
                    prop_assert!(!matches!(item.body, ItemBody::Table(_)), "{} as {format}", item.slug);
                    continue;
                };
                prop_assert!(
                    !String::from_utf8_lossy(&file).replace('\n', ",").contains(unescaped_text),
                    "{} as {format}",
                    item.slug
                );
            }
        }
    }
}

#[test]
fn suppresses_small_areas_in_saved_items() {
    // Six users in area 0 follow each other in a ring, and two in area 1 follow each other.
    let follows: Vec<_> = (0..6).map(|user| (user, (user + 1) % 6)).chain([(6, 7), (7, 6)]).collect();
    let evaluation = run_evaluation(&[0, 0, 0, 0, 0, 0, 1, 1], &follows);
    let reveals_area_1 = |item: &ReportItem| match &item.body {
        ItemBody::Table(table) => table.to_text().contains(&format!("{INJECTION_TEXT}1")),
        ItemBody::Map(layers) => layers.iter().any(|layer| {
            layer.class_indices[1] != layer.class_indices[2] || layer.values[1] != layer.values[2]
        }),
        ItemBody::Chart(_) => false,
    };
    let count_revealing_items = |min_count| {
        build_items(&evaluation, Lang::En, min_count).iter().filter(|item| reveals_area_1(item)).count()
    };
    assert_eq!([MinCount::SHOW_ALL, MinCount::DEFAULT].map(count_revealing_items), [5, 0]);
}

#[test]
fn uses_generic_parent_term_without_changing_method_names() {
    let mut evaluation = run_evaluation(&[0, 0, 1, 1], &[(0, 1), (1, 0), (2, 3), (3, 2)]);
    let name = "prefecture [a|b] 都道府県";
    let method = Method::from_imported_name(name).expect("the name is valid");
    evaluation.report.validation_results[0].training_prediction_counts.push((method, 1));
    for (lang, expected_title) in [(Lang::En, "Accuracy by parent area"), (Lang::Ja, "上位エリア別の精度")]
    {
        let items = build_items(&evaluation, lang, MinCount::SHOW_ALL);
        assert!(items.iter().any(|item| item.title == expected_title));
        let breakdown = evaluation.compute_default_breakdown();
        let areas = evaluation.data.get_atlas().table();
        let changed_settings = &ChangedSettings::default();
        let context = ReportContext::new(
            areas,
            &evaluation.report,
            changed_settings,
            &breakdown,
            MinCount::SHOW_ALL,
            lang,
        );
        let measures = context.build_items(Section::Measures);
        assert!(measures.iter().any(|item| item.note.contains(name)));
        for ReportItem { title, body, .. } in items {
            let text = if let ItemBody::Table(table) = body { title + &table.to_text() } else { title };
            assert!(!text.to_lowercase().contains("prefecture") && !text.contains("都道府県"), "{text}");
        }
    }
}

#[test]
fn renders_map_only_on_matching_geometry() {
    let evaluation = run_evaluation(&[0, 0, 1, 2], &[(0, 1), (1, 0), (2, 3), (3, 2)]);
    let map = build_items(&evaluation, Lang::En, MinCount::SHOW_ALL).pop().expect("the flow map is last");
    let is_drawn_on = |atlas: &Atlas| {
        let geometry = Geometry::new(atlas);
        let context = RenderContext {
            lang: Lang::En,
            is_synthetic: false,
            changed_settings: &ChangedSettings::default(),
            geometry: &geometry,
            view: geometry.bounds,
        };
        map.to_svg(context).is_some()
    };
    assert!(is_drawn_on(evaluation.data.get_atlas()));
    // The evaluation has three areas, so the last case differs in its codes only.
    for area_count in [2, 4, 3] {
        let create_area = |index: u8| CustomArea {
            code: format!("other-{index}"),
            name: index.to_string(),
            parent: String::new(),
            centre: LatLon { lat: 40.0, lon: index.into() },
            outline: None,
        };
        let atlas = Atlas::from_custom_areas((0..area_count).map(create_area).collect())
            .expect("the area codes are unique");
        assert!(!is_drawn_on(&atlas), "{area_count} areas");
    }
}

#[test]
fn projects_japan_to_near_square_bounds_with_insets() {
    let atlas = Atlas::get_japan();
    let geometry = Geometry::new(&atlas);
    assert!((0.8..1.25).contains(&(geometry.bounds.width() / geometry.bounds.height())));
    for (code, inset) in ["47201", "13421"].into_iter().zip(&geometry.insets) {
        let area = atlas.table().find_by_code(code).expect("Naha and Ogasawara are areas");
        assert!(geometry.get_area_bounds(area).overlaps(inset.frame), "{code}");
    }
    assert_eq!((geometry.insets.len(), geometry.parents.len()), (2, 47));
}

#[test]
fn draws_area_without_outline_at_its_centre() {
    let area = |code: &str, lon: f64, outline| CustomArea {
        code: code.into(),
        name: code.into(),
        parent: String::new(),
        centre: LatLon { lat: 50.5, lon },
        outline,
    };
    let land = geo::Rect::new((10.0, 50.0), (11.0, 51.0)).into();
    let geometry = Geometry::new(
        &Atlas::from_custom_areas(vec![area("1", 10.5, Some(land)), area("2", 12.0, None)])
            .expect("the area codes are unique"),
    );
    let [shape, point] = [0, 1].map(|area| geometry.get_area_bounds(AreaId::new(area)));
    assert!(shape.width() > 0.0 && point.left > shape.right);
    assert_eq!(point.to_corners(), [geometry.centres[1]; 2]);
}
