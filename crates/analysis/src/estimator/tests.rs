//! Tests the estimator on synthetic cases whose probabilities are given directly.

use std::sync::Arc;

use idokoro_areas::{AreaId, Atlas, CustomArea, LatLon};
use idokoro_engine::{CaseId, Cell, Distribution};
use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::interval::Z_95;
use super::sample::Sample;
use super::{Estimator, Mixture, Prior};
use crate::cases::Case;
use crate::place::{Place, PlaceMap};
use crate::selection::Selection;
use crate::totals::{Totals, Unit};

/// Creates `area_count` areas, three to a parent.
fn create_atlas(area_count: usize) -> Arc<Atlas> {
    let create_area = |index: usize| CustomArea {
        code: index.to_string(),
        name: format!("area{index}"),
        parent: format!("parent{}", index / 3),
        centre: LatLon { lat: 10.0, lon: index as f64 },
        outline: None,
    };
    Atlas::from_custom_areas((0..area_count).map(create_area).collect())
        .expect("the area codes are unique")
        .into()
}

/// Creates the case of one user. `probabilities` are by area, and count as cross-fitted if there is a `label`.
fn create_case(user: usize, label: Option<usize>, probabilities: &[f64]) -> Case {
    let cells =
        probabilities.iter().enumerate().map(|(area, &it)| (Cell::Area(AreaId::new(area)), it as f32));
    let mut case = Case::new(CaseId::from_index(user), user as u32, label.map(AreaId::new));
    case.distribution = Some(Distribution::new(cells));
    case.is_cross_fitted = label.is_some();
    case
}

fn estimate_totals<'a>(estimator: &Estimator, cases: impl IntoIterator<Item = &'a Case>) -> Totals {
    estimator.estimate_totals(&cases.into_iter().collect_vec(), Selection::default(), Unit::Cases)
}

/// The expected values are from ppi-python 0.2.3, by `bench/totals/ppi_reference.py`.
#[test]
fn correction_matches_ppi_python() {
    const LABELLED_COUNT: usize = 2000;
    const CASE_COUNT: usize = 10_000;
    let get_probability = |index: usize| ((index * 37 + index / 7) % 100) as f64 / 100.0;
    let cases = (0..CASE_COUNT).map(|index| {
        let probability = get_probability(index);
        let is_first = ((index * 61 + index / 3) % 101) as f64 / 101.0 < 0.1 + 0.6 * probability;
        let label = (index < LABELLED_COUNT).then_some(usize::from(!is_first));
        create_case(index, label, &[probability, 1.0 - probability])
    });
    let (cases, first) = (cases.collect_vec(), Place::Area(AreaId::new(0)));
    let estimator = Estimator::fit(&cases, create_atlas(2));
    let unlabelled = (LABELLED_COUNT..CASE_COUNT).map(get_probability).collect_vec();
    let count = unlabelled.len() as f64;
    let mean = unlabelled.iter().sum::<f64>() / count;
    let variance = unlabelled.iter().map(|probability| (probability - mean).powi(2)).sum::<f64>() / count;

    for (lambda, expected_share, expected_radius) in
        [(0.0, 0.3955, 0.021_429_1), (0.5, 0.395_739_4, 0.020_374_6), (1.0, 0.395_978_8, 0.021_705_3)]
    {
        let sample =
            Sample::new(&cases[..LABELLED_COUNT].iter().collect_vec(), [1.0, -lambda], &estimator.prior);
        let radius =
            Z_95 * (sample.variance.compute_variance(first) + lambda * lambda * variance / count).sqrt();
        assert!((sample.rectify_share(first, mean, lambda) - expected_share).abs() < 1e-5, "λ = {lambda}");
        assert!((radius - expected_radius).abs() < 1e-5, "λ = {lambda}: {radius}");
    }

    // The share of these very cases equals the tuned PPI++ estimate, apart from the shrinkage.
    let [expected_lambda, expected_share] = [0.470_213, 0.395_725_1];
    assert!((estimator.lambda / (1.0 + LABELLED_COUNT as f64 / count) - expected_lambda).abs() < 0.005);
    let share = estimate_totals(&estimator, &cases).get(first).expected / CASE_COUNT as f64;
    assert!((share - expected_share).abs() < 0.001, "{share}");
}

const AREA_COUNT: usize = 6;
const SHARES: [f64; AREA_COUNT] = [0.4, 0.2, 0.15, 0.1, 0.1, 0.05];

/// Draws a case from `shares` with a noisy signal of its area, and labels it at that area's entry in `label_rates`.
/// Its probabilities are those that a perfect model would learn from the labels. Returns its true area too.
fn draw_case(user: usize, shares: &[f64], label_rates: &[f64], rng: &mut ChaCha8Rng) -> (usize, Case) {
    const SIGNAL_RATE: f64 = 0.4;
    let areas = (0..AREA_COUNT).collect_vec();
    let area = *areas.choose_weighted(rng, |&area| shares[area]).expect("the shares are positive");
    let signal = if rng.random_bool(SIGNAL_RATE) { area } else { rng.random_range(0..AREA_COUNT) };
    let odds = areas.iter().map(|&other| {
        let likelihood = SIGNAL_RATE * f64::from(other == signal) + (1.0 - SIGNAL_RATE) / AREA_COUNT as f64;
        likelihood * SHARES[other] * label_rates[other]
    });
    let total: f64 = odds.clone().sum();
    let label = rng.random_bool(label_rates[area]).then_some(area);
    (area, create_case(user, label, &odds.map(|odds| odds / total).collect_vec()))
}

/// Returns the absolute errors of `totals` and of the labels alone, and the number of intervals that hold the truth.
fn score_totals(totals: &Totals, true_areas: &[usize]) -> [f64; 3] {
    let scale = true_areas.len() as f64 / f64::from(totals.get(Place::Anywhere).known.cases);
    (0..AREA_COUNT).fold([0.0; 3], |[error, label_error, covered], area| {
        let total = totals.get(Place::Area(AreaId::new(area)));
        let truth = true_areas.iter().filter(|&&other| other == area).count() as f64;
        let is_covered = total.interval.is_some_and(|[low, high]| (low..=high).contains(&truth));
        [
            error + (total.expected - truth).abs(),
            label_error + (scale * f64::from(total.known.cases) - truth).abs(),
            covered + f64::from(is_covered),
        ]
    })
}

#[test]
fn atypical_subset_gets_nominal_coverage_and_lower_error_than_labels_alone() {
    const REPEAT_COUNT: usize = 150;
    const SET_SIZE: usize = 600;
    let (mut rng, mut sums) = (ChaCha8Rng::seed_from_u64(1), [0.0; 3]);
    for _ in 0..REPEAT_COUNT {
        let draw = |user| {
            let shares = if user < SET_SIZE { &[0.25, 0.2, 0.3, 0.1, 0.08, 0.07] } else { &SHARES };
            draw_case(user, shares, &[0.2; AREA_COUNT], &mut rng)
        };
        let (true_areas, cases): (Vec<_>, Vec<_>) = (0..2000).map(draw).unzip();
        let estimator = Estimator::fit(&cases, create_atlas(AREA_COUNT));
        assert!(!estimator.has_label_shift());
        let score = score_totals(&estimate_totals(&estimator, &cases[..SET_SIZE]), &true_areas[..SET_SIZE]);
        sums = [0, 1, 2].map(|index| sums[index] + score[index]);
    }
    let [error, label_error, covered] = sums;
    assert!(error < label_error, "{error} against {label_error}");
    assert!((0.92..0.98).contains(&(covered / (REPEAT_COUNT * AREA_COUNT) as f64)), "{covered}");
}

#[test]
fn detects_and_corrects_label_shift() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let draw = |user| draw_case(user, &SHARES, &[0.03, 0.3, 0.03, 0.03, 0.03, 0.03], &mut rng);
    let (true_areas, cases): (Vec<_>, Vec<_>) = (0..20_000).map(draw).unzip();
    let estimator = Estimator::fit(&cases, create_atlas(AREA_COUNT));
    let [error, label_error, covered] = score_totals(&estimate_totals(&estimator, &cases), &true_areas);
    assert!(estimator.has_label_shift() && error < 0.3 * label_error, "{error} against {label_error}");
    assert_eq!(covered, AREA_COUNT as f64);
}

#[test]
fn posts_of_one_user_count_as_one_cluster() {
    let measure_interval = |posts_per_user: usize| {
        let create_post = |post: usize| {
            let label = (post < 200).then_some(post / 10 % 2);
            create_case(if post < 200 { post / posts_per_user } else { post }, label, &[0.5, 0.5])
        };
        let cases = (0..2200).map(create_post).collect_vec();
        let total = estimate_totals(&Estimator::fit(&cases, create_atlas(2)), &cases)
            .get(Place::Area(AreaId::new(0)));
        total.interval.map(|[low, high]| high - low).expect("there are labels")
    };
    assert!(measure_interval(10) > 2.0 * measure_interval(1));
}

fn generate_distribution() -> impl Strategy<Value = Vec<(Cell, f32)>> {
    let atlas = create_atlas(9);
    let cells = [0, 1, 4, 7].map(|area| Cell::Area(AreaId::new(area))).into_iter();
    let cells = cells.chain(atlas.table().iter_parent_ids().take(2).map(Cell::RestOfParent)).collect_vec();
    (proptest::sample::subsequence(cells, 0..=6), vec(0.01..1.0_f32, 7)).prop_map(|(cells, weights)| {
        let total: f32 = weights[..=cells.len()].iter().sum();
        cells
            .into_iter()
            .chain([Cell::Elsewhere])
            .zip(weights.into_iter().map(|weight| weight / total))
            .collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn mixture_gives_each_cell_its_probability(cells in generate_distribution(), user_counts in vec(0..50_u32, 9)) {
        let (prior, mut mixture) = (Prior::new(create_atlas(9), &user_counts), Mixture::new());
        prior.decompose_distribution(Some(&Distribution::new(cells.clone())), &mut mixture);
        let mut weights = PlaceMap::new(prior.get_areas());
        weights.add_scaled(&mixture, 1.0);
        let masses = prior.project_weights(&weights);
        let find_cell = |area: AreaId| {
            let candidates = [Cell::Area(area), Cell::RestOfParent(prior.get_areas()[area].parent), Cell::Elsewhere];
            candidates.into_iter().find(|candidate| cells.iter().any(|(cell, _)| cell == candidate))
        };
        for &(cell, probability) in &cells {
            let areas = prior.get_areas().iter_ids().filter(|&area| find_cell(area) == Some(cell));
            let mass: f64 = areas.map(|area| masses[Place::Area(area)]).sum();
            prop_assert!((mass - f64::from(probability)).abs() < 1e-4, "{cell:?}: {mass}");
        }
    }

    #[test]
    fn totals_are_consistent(
        rows in vec((0..3_u32, proptest::option::weighted(0.4, 0..9_usize), proptest::option::of(generate_distribution())), 60..120),
        set_size in 1..60_usize,
    ) {
        let mut user = 0;
        let cases = rows.into_iter().enumerate().map(|(index, (step, label, cells))| {
            user += step.min(1);
            let mut case = create_case(index, label, &[]);
            (case.user, case.distribution) = (user, cells.map(Distribution::new));
            case
        });
        let (cases, atlas) = (cases.collect_vec(), create_atlas(9));
        let estimator = Estimator::fit(&cases, atlas.clone());
        prop_assume!(estimator.has_enough_labels);
        let (totals, areas) = (estimate_totals(&estimator, &cases[..set_size]), atlas.table());

        let by_area = areas.iter_ids().map(|area| totals.get(Place::Area(area)).expected);
        let sums = PlaceMap::from_areas(by_area, areas);
        prop_assert!((sums.anywhere - set_size as f64).abs() < 1e-6);
        for place in Place::list_parts(areas) {
            let total = totals.get(place);
            let [low, high] = total.interval.unwrap_or([total.expected; 2]);
            let ordered = [total.known.cases.into(), low, total.expected, high, set_size as f64];
            prop_assert!(ordered.is_sorted_by(|a, b| *a <= b + 1e-9), "{total:?}");
            prop_assert!((sums[place] - total.expected).abs() < 1e-6);
        }
    }
}
