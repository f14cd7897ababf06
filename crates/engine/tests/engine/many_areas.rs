//! Tests atlases with the maximum number of areas.

use std::sync::Arc;

use idokoro_areas::{AreaId, Atlas, Clusters, CustomArea, Distances, Formula, LatLon, MAX_AREAS};
use idokoro_engine::{DatasetBuilder, ExperimentConfig, Method, Relation, Validation};
use itertools::Itertools;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::fixtures::run_evaluation;

/// Builds `area_count` areas at random points on a continent. An area's location does not depend on `area_count`.
fn build_random_atlas(area_count: usize) -> Arc<Atlas> {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let area = |index: usize| CustomArea {
        code: index.to_string(),
        name: index.to_string(),
        parent: "all".into(),
        centre: LatLon { lat: rng.random_range(30.0..48.0), lon: rng.random_range(-120.0..-75.0) },
        outline: None,
    };
    Atlas::from_custom_areas((0..area_count).map(area).collect()).expect("the area codes are unique").into()
}

#[test]
fn clustered_sum_is_within_one_percent_of_exact_sum() {
    let atlas = build_random_atlas(MAX_AREAS);
    let distances = Distances::new(atlas.table(), Formula::Geodesic);
    let weights = || atlas.table().iter_ids().map(|area| (area, 1.0 + (area.index() % 9) as f64));
    let clusters = Clusters::new(&distances, weights());
    let term = |metres: f32, weight: f64| weight / f64::from(metres + 300.0);
    for from in [0, 777, MAX_AREAS - 1].map(AreaId::new) {
        let visited = clusters.traverse_from(from, &distances).collect_vec();
        assert!(visited.len() < 1000, "{}", visited.len());
        assert_eq!(visited.iter().map(|it| it.weight).sum::<f64>(), weights().map(|it| it.1).sum::<f64>());
        let metres_to = distances.get_lazy_row(from);
        let exact: f64 = weights().map(|(area, weight)| term(metres_to(area), weight)).sum();
        let approximate: f64 = visited.iter().map(|it| term(it.metres, it.weight)).sum();
        assert!((approximate / exact - 1.0).abs() < 0.01, "{approximate} against {exact}");
    }
}

#[test]
fn uninhabited_areas_do_not_affect_votes() {
    const INHABITED_AREA_COUNT: usize = 2200;
    const USER_COUNT: usize = 3000;
    let compute_estimates = |areas: usize, method: Method| {
        let (mut rng, mut builder) = (ChaCha8Rng::seed_from_u64(2), DatasetBuilder::default());
        for user in 0..USER_COUNT {
            builder.add_label(&user.to_string(), AreaId::new(user % INHABITED_AREA_COUNT));
            for _ in 0..4 {
                let other = (user + rng.random_range(1..USER_COUNT)) % USER_COUNT;
                builder.add_follow(&*user.to_string(), &*other.to_string());
            }
        }
        let study = ExperimentConfig {
            methods: vec![method],
            relations: vec![Relation::Linked],
            validations: vec![Validation::LeaveOneOut],
            ..ExperimentConfig::default()
        };
        let evaluation =
            run_evaluation(builder.build(build_random_atlas(areas), Formula::Hubeny, false).0, &study);
        let variant = evaluation.report.validation_results[0].results[0].variant;
        evaluation.iter_outcomes(0, variant).map(|outcome| outcome.estimate).collect_vec()
    };
    let count_changed = |method| {
        let [few, many] = [INHABITED_AREA_COUNT, MAX_AREAS].map(|areas| compute_estimates(areas, method));
        assert_eq!([few.len(), many.len()], [USER_COUNT; 2]);
        few.iter().zip(many).filter(|(few, many)| *few != many).count()
    };
    assert_eq!([Method::MAJORITY_VOTE, Method::GEOMETRIC_MEDIAN].map(count_changed), [0, 0]);
    // With this many areas, the probability model approximates distant areas by clusters.
    assert!(count_changed(Method::PROBABILITY_MODEL) < USER_COUNT / 200);
}
