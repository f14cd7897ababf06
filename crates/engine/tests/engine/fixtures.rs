//! Provides small datasets and helper functions for the tests.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use idokoro_areas::{AreaId, Atlas, CustomArea, Formula, LatLon};
use idokoro_engine::homes::{Dataset, UserExplanation};
use idokoro_engine::{
    CaseExplanation, Data, DatasetBuilder, Estimate, Evaluation, ExperimentConfig, NoProgress, Outcome,
    Prediction, Tie, Variant,
};
use idokoro_text::Dictionary;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub static DICTIONARY: LazyLock<Arc<Dictionary>> = LazyLock::new(|| Dictionary::load_built_in().into());

/// The location of each area in kilometres east along the equator, where Hubeny's formula is exact. The last two
/// share a parent.
pub const AREAS_KM: [f64; 6] = [0.0, 10.0, 30.0, 100.0, 400.0, 417.0];

/// A small graph whose users are indices, and whose homes are indices into [`AREAS_KM`].
#[derive(Clone, Debug)]
pub struct TestGraph {
    pub homes: Vec<Option<usize>>,
    pub follows: Vec<(usize, usize)>,
}

impl TestGraph {
    pub fn to_dataset(&self) -> Dataset {
        self.to_dataset_in_order(0..self.homes.len())
    }

    /// Builds the dataset, adding the users' labels in `order`.
    pub fn to_dataset_in_order(&self, order: impl Iterator<Item = usize>) -> Dataset {
        self.to_dataset_with_ties(order, |_, _| Tie::DEFAULT)
    }

    /// Builds the dataset, adding the labels in `order` and taking each follow's attributes from `tie`.
    pub fn to_dataset_with_ties(
        &self,
        order: impl Iterator<Item = usize>,
        tie: fn(usize, usize) -> Tie,
    ) -> Dataset {
        let areas = AREAS_KM.iter().enumerate().map(|(index, km)| CustomArea {
            code: index.to_string(),
            name: index.to_string(),
            parent: index.min(4).to_string(),
            centre: LatLon { lat: 0.0, lon: (km / 6378.137).to_degrees() },
            outline: None,
        });
        let mut builder = DatasetBuilder::default();
        for user in order {
            match self.homes[user] {
                Some(home) => builder.add_label(&user.to_string(), AreaId::new(home)),
                None => builder.add_author(&user.to_string()),
            }
        }
        for &(source, target) in &self.follows {
            builder.add_follow_with_tie(&*source.to_string(), &*target.to_string(), tie(source, target));
        }
        builder
            .build(
                Atlas::from_custom_areas(areas.collect()).expect("the area codes are unique").into(),
                Formula::Hubeny,
                false,
            )
            .0
    }

    pub fn evaluate_methods(&self, study: &ExperimentConfig) -> Evaluation {
        run_evaluation(self.to_dataset(), study)
    }
}

pub fn run_evaluation(data: impl Into<Data>, study: &ExperimentConfig) -> Evaluation {
    pollster::block_on(data.into().evaluate(study, &NoProgress))
        .expect("the experiment is valid for the data")
}

pub fn run_prediction(data: impl Into<Data>, study: &ExperimentConfig, variant: Variant) -> Prediction {
    let study = ExperimentConfig {
        methods: vec![variant.method],
        relations: Vec::from_iter(variant.relation),
        ..study.clone()
    };
    pollster::block_on(data.into().predict(&study, &NoProgress)).expect("the prediction is possible")
}

/// Returns the area of Japan that has `code`.
pub fn find_area(code: &str) -> AreaId {
    Atlas::get_japan().table().find_by_code(code).expect("the code is in the atlas")
}

pub fn build_japan_dataset(builder: DatasetBuilder) -> Dataset {
    builder.build(Atlas::get_japan(), Formula::Hubeny, false).0
}

/// Returns the outcome of every user in `prediction`, keyed by textual id.
pub fn collect_outcomes(prediction: &Prediction) -> BTreeMap<String, Outcome> {
    let outcomes = prediction.iter_variants().flat_map(|variant| prediction.iter_all_outcomes(variant));
    outcomes.map(|outcome| (prediction.data.get_cases().get_name(outcome.case).to_owned(), outcome)).collect()
}

pub fn expect_user_explanation(result: Option<CaseExplanation>) -> UserExplanation {
    match result {
        Some(CaseExplanation::User(explanation)) => explanation,
        other => panic!("expected a user's explanation, got {other:?}"),
    }
}

/// Returns the estimates for `user`. Ids sort numerically, so a user's index equals their number.
pub fn collect_user_estimates(
    evaluation: &Evaluation,
    validation_result: usize,
    variant: Variant,
    user: usize,
) -> Vec<Estimate> {
    evaluation
        .iter_outcomes(validation_result, variant)
        .filter(|outcome| outcome.case.index() == user)
        .map(|outcome| outcome.estimate)
        .collect()
}

/// Generates random graphs in which the first twelve users have labels. Follows may be duplicated.
pub fn generate_graphs() -> impl Strategy<Value = TestGraph> {
    let home = || 0..AREAS_KM.len();
    (vec(home().prop_map(Some), 12), vec(prop::option::of(home()), 0..14)).prop_flat_map(
        |(labelled, others)| {
            let homes = [labelled, others].concat();
            vec((0..homes.len(), 0..homes.len()), 0..150).prop_map(move |mut follows| {
                follows.retain(|(source, target)| source != target);
                TestGraph { homes: homes.clone(), follows }
            })
        },
    )
}

pub fn build_proptest_config(case_count: u32) -> ProptestConfig {
    ProptestConfig {
        cases: case_count,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}
