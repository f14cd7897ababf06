//! The settings in the sidebar, as one value.

use idokoro_areas::CellSize;
use idokoro_engine::{ExperimentConfig, Goal, Job, Method, Relation, Task, Validation, Variant};
use idokoro_schema::{InputConfig, Record, Source};

use crate::{Sample, Tab};

/// All the settings in the sidebar, excluding the files.
#[derive(Clone, PartialEq)]
pub struct Form {
    /// The synthetic data that is used while no files are loaded.
    pub sample: Sample,
    /// The areas and the labelling rules. Its source and direction are ignored, since the files determine them.
    pub setup: InputConfig,
    /// The settings of an evaluation. A prediction shares those that apply to it.
    pub study: ExperimentConfig,
    /// The settings that apply only to a prediction.
    pub locate_settings: LocateSettings,
}

/// The settings that apply only to Locate. It shares the others with Evaluate.
#[derive(Clone, Copy, PartialEq)]
pub struct LocateSettings {
    /// The method that predicts.
    pub method: Method,
    /// The relation that a method for homes uses.
    pub relation: Relation,
    /// The grid for Locate. Evaluate has a separate one, because its default, the paper's grid, is too coarse to map.
    pub grid: Option<CellSize>,
}

impl LocateSettings {
    /// Returns the prediction job for `task`, with these settings and those of `study` that apply to a prediction.
    pub fn create_job(self, task: Task, study: &ExperimentConfig) -> Job {
        let mut job = Job::new(task, Goal::Predict);
        let alpha = job.study.alphas.first().copied().filter(|_| self.method.get_info().takes_alpha);
        let relation = (task == Task::Homes).then_some(self.relation);
        for setting in job.iter_settings() {
            // Parsing cannot fail, since each value is formatted by the same setting.
            let _ = (setting.parse_value)(&mut job.study, &(setting.format_value)(study));
        }
        let best = task.get_best_variant();
        job.to_prediction_job(if self.method == best.method {
            best
        } else {
            Variant { method: self.method, relation, alpha }
        })
    }
}

impl Form {
    /// Returns the settings that `tab` opens with.
    pub fn default_for(tab: Tab) -> Self {
        /// The paper's 0.5% would leave the sample 25 labels.
        const INITIAL_LABELLED_FRACTION: f64 = 0.02;
        let sample = Sample::default_for(tab);
        let grid = (tab == Tab::Posts).then_some(CellSize::ONE_DEGREE);
        let mut study = idokoro_report::sample::create_initial_job(tab.to_task()).study;
        if tab == Tab::Posts {
            study.labelled = INITIAL_LABELLED_FRACTION;
        }
        let locate_settings = LocateSettings {
            method: tab.to_task().get_best_variant().method,
            relation: Relation::Linked,
            grid: None,
        };
        Self {
            sample,
            setup: InputConfig { grid, ..InputConfig::new(sample.as_source(tab)) },
            study,
            locate_settings,
        }
    }

    /// Returns the form with the settings that `record` stores.
    pub fn with_settings_of(mut self, record: &Record) -> Self {
        match record.setup.source {
            Source::Synthetic(network) => self.sample = Sample { network, is_dump: false, ..self.sample },
            Source::SyntheticDump(network) => self.sample = Sample { network, is_dump: true, ..self.sample },
            Source::SyntheticPosts { network, posts } => {
                self.sample = Sample { network, posts, is_dump: false }
            }
            Source::Files(_) => {}
        }
        let mut study = record.job.study.clone();
        // A fixed split depends on its file, so the form stores the validation to use without that file.
        if study.validations.contains(&Validation::Fixed) {
            study.validations = ExperimentConfig::default().validations;
            adjust_validation(&mut study);
        }
        // A prediction has no validation, so the form gets one that its methods support.
        if record.job.goal == Goal::Predict {
            study.labelled = self.study.labelled;
            adjust_validation(&mut study);
            self.locate_settings = LocateSettings {
                method: study.methods.first().copied().unwrap_or(self.locate_settings.method),
                relation: study.relations.first().copied().unwrap_or(self.locate_settings.relation),
                grid: record.setup.grid,
            };
        }
        Self { setup: record.setup.clone(), study, ..self }
    }
}

/// Replaces leave-one-out with 10-fold validation if a selected method requires it. The sidebar displays a notice.
pub fn adjust_validation(study: &mut ExperimentConfig) {
    let needs_folds = study.methods.iter().any(|&method| !study.can_leave_one_out(method));
    if needs_folds && study.validations == [Validation::LeaveOneOut] {
        study.validations = vec![Validation::KFold(10)];
    }
}
