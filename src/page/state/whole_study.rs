//! Runs every experiment of the paper, on data of any size.

use idokoro_engine::{ExperimentConfig, ExperimentError, Goal, Job, RowSelector, Validation};
use idokoro_protocol::WorkerError;
use idokoro_schema::JobError;
use leptos::prelude::*;

use super::app::App;
use super::displayed_result::DisplayedResult;

/// Returns the configuration of the whole study for `job`, with the fold count limited to `label_count`.
fn create_whole_study(job: Job, label_count: Option<usize>) -> ExperimentConfig {
    let mut study = job.with_full_experiment().study;
    for validation in &mut study.validations {
        if let (Validation::KFold(folds), Some(labelled)) = (validation, label_count) {
            *folds = labelled.min(*folds as usize) as u32;
        }
    }
    study
}

impl App {
    /// Selects the whole study in the form and runs it. If the run fails, the previous settings are restored.
    pub fn run_whole_study(self) {
        self.start_whole_study(self.study.get_untracked(), None);
    }

    /// Runs the whole study. The number of `labelled` cases is `None` at first, since only a run can determine it.
    fn start_whole_study(self, previous_config: ExperimentConfig, labelled: Option<usize>) {
        let study = create_whole_study(
            Job { task: self.tab.to_task(), goal: Goal::Evaluate, study: previous_config.clone() },
            labelled,
        );
        self.study.set(study.clone());
        self.goal.set(Goal::Evaluate);
        self.start_run(untrack(|| self.get_inputs()).into(), RowSelector::default(), move |outcome| {
            match outcome {
                Ok(()) | Err(WorkerError::Job(JobError::Cancelled)) => outcome,
                // The user has changed the settings since.
                _ if *self.study.read_untracked() != study => outcome,
                Err(WorkerError::Job(JobError::Study(ExperimentError::MoreFoldsThanLabels {
                    labelled,
                    ..
                }))) if labelled > 1 => {
                    self.start_whole_study(previous_config, Some(labelled));
                    Ok(())
                }
                Err(_) => {
                    self.study.set(previous_config);
                    outcome
                }
            }
        });
    }
}

impl DisplayedResult {
    pub fn is_whole_study(&self) -> bool {
        let labelled = self.run.import.graph_stats.map(|stats| stats.labelled);
        self.get_report()
            .is_some_and(|report| report.job.study == create_whole_study(report.job.clone(), labelled))
    }
}
