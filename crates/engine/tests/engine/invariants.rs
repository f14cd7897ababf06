//! Tests properties that must hold for any dataset.

use idokoro_areas::{Atlas, Formula};
use idokoro_engine::synth::{Network, Settings};
use idokoro_engine::{DatasetBuilder, DecaySetting, ExperimentConfig, NoProgress, Task, Validation};
use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::fixtures::{
    AREAS_KM, TestGraph, build_proptest_config, collect_user_estimates, expect_user_explanation,
    generate_graphs, run_evaluation,
};

fn generate_configs() -> impl Strategy<Value = ExperimentConfig> {
    (any::<u64>(), any::<bool>()).prop_map(|(seed, is_fitted)| ExperimentConfig {
        methods: Task::Homes.get_methods().into(),
        validations: vec![Validation::LeaveOneOut, Validation::KFold(4), Validation::Labelled(0.6)],
        repeats: 2,
        network: true,
        decay: if is_fitted { DecaySetting::Fitted } else { ExperimentConfig::default().decay },
        seed,
        ..ExperimentConfig::default()
    })
}

proptest! {
    #![proptest_config(build_proptest_config(48))]

    #[test]
    fn test_label_does_not_affect_its_own_estimate(
        world in generate_graphs(),
        study in generate_configs(),
        user in 0..12_usize,
        step in 1..AREAS_KM.len(),
    ) {
        let mut moved = world.clone();
        moved.homes[user] = world.homes[user].map(|home| (home + step) % AREAS_KM.len());
        let (before, after) = (world.evaluate_methods(&study), moved.evaluate_methods(&study));
        for (index, validation_result) in before.report.validation_results.iter().enumerate() {
            for cell in validation_result.iter_competitors().map(|result| result.variant) {
                prop_assert_eq!(
                    collect_user_estimates(&before, index, cell, user),
                    collect_user_estimates(&after, index, cell, user),
                    "{} {}",
                    validation_result.validation,
                    cell
                );
            }
        }
    }

    #[test]
    fn row_order_does_not_affect_results(
        (world, follows, labels) in generate_graphs().prop_flat_map(|world| {
            let users = (0..world.homes.len()).collect_vec();
            (Just(world.clone()), Just(world.follows).prop_shuffle(), Just(users).prop_shuffle())
        }),
        study in generate_configs(),
    ) {
        let plain = world.evaluate_methods(&study);
        let shuffled = run_evaluation(TestGraph { follows, ..world }.to_dataset_in_order(labels.into_iter()), &study);
        prop_assert_eq!(&plain.report, &shuffled.report);
        for (validation_result, cell) in (0..3).cartesian_product(study.list_variants(Task::Homes)) {
            prop_assert!(plain.iter_outcomes(validation_result, cell).eq(shuffled.iter_outcomes(validation_result, cell)));
        }
    }

    #[test]
    fn explanations_and_breakdowns_agree_with_the_estimates(
        world in generate_graphs(),
        study in generate_configs(),
        pick: Index,
        validation_result in 0..3_usize,
    ) {
        let evaluation = world.evaluate_methods(&study);
        let cell = pick.get(&evaluation.report.validation_results[validation_result].results).variant;
        let outcomes = evaluation.iter_first_repeat_outcomes(validation_result, cell).collect_vec();
        for outcome in &outcomes {
            let explanation = pollster::block_on(evaluation.explain_case(validation_result, cell, outcome.case, &NoProgress));
            let explanation = expect_user_explanation(explanation);
            let reasoning = explanation.methods.iter().find(|(method, _)| *method == cell.method);
            prop_assert_eq!(reasoning.map(|(_, weighing)| weighing.estimate), Some(outcome.estimate));
        }
        let breakdown = evaluation.compute_breakdown(validation_result, cell);
        let answered = outcomes.iter().filter(|outcome| outcome.estimate.is_ok()).count() as u32;
        prop_assert_eq!(breakdown.counts.areas.iter().map(|area| area.placed).sum::<u32>(), answered);
        prop_assert_eq!(breakdown.counts.flows.iter().map(|flow| flow.count).sum::<u32>(), answered);
        prop_assert_eq!(
            breakdown.by_neighbours.iter().map(|hits| hits.tested as usize).sum::<usize>(),
            outcomes.len()
        );
    }
}

#[test]
fn pruning_does_not_affect_results() {
    let network = pollster::block_on(Network::generate_graph(
        &Settings { labelled: 0.3, ..Settings::new_sample() },
        &NoProgress,
    ))
    .expect("NoProgress never cancels");
    let [(unpruned, _), (pruned, dropped)] = [usize::MAX / 2, 6000].map(|max_new_users| {
        let mut builder = DatasetBuilder::default();
        network.iter_labels().for_each(|(user, home)| builder.add_label(user, home));
        builder.allow_pruning(max_new_users);
        network.iter_edges().for_each(|[source, target]| builder.add_follow(source, target));
        builder.build(Atlas::get_japan(), Formula::Hubeny, false)
    });
    assert_eq!(pruned.compute_stats().users, unpruned.compute_stats().labelled);
    assert_eq!(
        pruned.compute_stats().follows + dropped.pruned_count as usize,
        unpruned.compute_stats().follows
    );
    assert_eq!(
        run_evaluation(pruned, &ExperimentConfig::default()).report,
        run_evaluation(unpruned, &ExperimentConfig::default()).report
    );
}
