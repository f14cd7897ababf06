//! Tests that an evaluation gives the same result when pool workers compute some of its work items.

use std::cell::{Cell, RefCell};

use idokoro_areas::{Atlas, Formula};
use idokoro_engine::synth::{Network, Settings};
use idokoro_engine::{
    BoxFuture, Cancelled, Data, EvaluationHooks, Executor, ExperimentConfig, Goal, Job, JobOutput, Method,
    NoProgress, PoolWorker, Relation, Task, Validation, WorkItem, WorkResult,
};
use pollster::block_on;

use crate::fixtures::run_evaluation;

/// An executor that delegates two of every three work items to a pool worker, in reverse order.
struct DelegatingExecutor {
    pool_worker: RefCell<PoolWorker>,
    results: RefCell<Vec<(WorkItem, WorkResult)>>,
    collected_count: Cell<usize>,
}

impl Executor for DelegatingExecutor {
    fn offer_work(&self, work_items: Vec<WorkItem>) {
        for (_, work_item) in work_items.into_iter().enumerate().rev().filter(|(index, _)| index % 3 != 0) {
            let result = block_on(self.pool_worker.borrow_mut().execute_item(work_item, &NoProgress));
            self.results
                .borrow_mut()
                .push((work_item, result.expect("the work item is of the same experiment")));
        }
    }

    fn collect_result(&self, work_item: WorkItem) -> BoxFuture<'_, Result<Option<WorkResult>, Cancelled>> {
        Box::pin(async move {
            let entry = self.results.borrow_mut().pop_if(|(other, _)| *other == work_item);
            self.collected_count.update(|count| count + usize::from(entry.is_some()));
            Ok(entry.map(|(_, result)| result))
        })
    }
}

#[test]
fn pool_worker_preserves_results_and_explanations() {
    let settings = Settings { users: 600, follows: 8.0, ..Settings::default() };
    let network =
        block_on(Network::generate_graph(&settings, &NoProgress)).expect("NoProgress never cancels");
    let data = Data::from(
        network.to_builder(&Atlas::get_japan()).build(Atlas::get_japan(), Formula::Hubeny, false).0,
    );
    let study = ExperimentConfig {
        methods: vec![Method::RANDOM_NEIGHBOR, Method::LEARNED],
        relations: vec![Relation::Linked],
        validations: vec![Validation::KFold(3), Validation::Labelled(0.5)],
        ..ExperimentConfig::default()
    };
    let pool_worker = PoolWorker::new(data.clone(), study.clone()).into();
    let executor =
        DelegatingExecutor { pool_worker, results: RefCell::default(), collected_count: Cell::new(0) };

    let job = Job { task: Task::Homes, goal: Goal::Evaluate, study: study.clone() }
        .validate()
        .expect("the job is valid");
    let hooks = EvaluationHooks { executor: Some(&executor), ..EvaluationHooks::default() };
    let Ok(JobOutput::Evaluation(delegated)) = block_on(job.run(&data, &NoProgress, hooks)) else {
        panic!("the evaluation failed")
    };
    let local = run_evaluation(data.clone(), &study);
    assert_eq!(executor.collected_count.get(), 5);
    assert_eq!(delegated.report, local.report);
    let learned = Method::LEARNED.with_relation(Relation::Linked);
    let user = local.iter_outcomes(0, learned).next().expect("users are tested").case;
    let [expected, actual] =
        [local, delegated].map(|run| block_on(run.explain_case(0, learned, user, &NoProgress)));
    assert!(actual.is_some());
    assert_eq!(actual, expected);
}
