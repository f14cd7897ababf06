//! Defines a job, with the defaults and checks that need no data. The page and the command line both use them.

use itertools::Itertools;
use serde::{Deserialize, Deserializer, Serialize, de};
use strum::Display;

use crate::graph::Relation;
use crate::homes::Dataset;
use crate::posts::PostData;
use crate::setting::{ParseSettingError, Setting, SettingGroup, SettingValue, Settings, Task, ValueKind};
use crate::study::{
    DataRequirements, ExperimentConfig, IMPORTED_PREFIX, Method, Metric, TaskData, Validation, Variant,
    collect_methods,
};

/// Whether to test the methods on the labels, or to predict the cases that have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Goal {
    /// Tests the methods on hidden labels.
    Evaluate,
    /// Trains on all labels and predicts the unlabelled cases.
    Predict,
}

/// The specification of a run, without its data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    /// Whether homes or posts are located.
    pub task: Task,
    /// Whether the run is an evaluation or a prediction.
    pub goal: Goal,
    /// The methods and their settings.
    pub study: ExperimentConfig,
}

impl Job {
    /// Creates the job for `task` and `goal` with its default settings.
    pub fn new(task: Task, goal: Goal) -> Self {
        let study = match (task, goal) {
            (Task::Homes, Goal::Evaluate) => ExperimentConfig::default(),
            (Task::Posts, Goal::Evaluate) => {
                ExperimentConfig { methods: task.get_methods().into(), ..ExperimentConfig::default() }
            }
            (_, Goal::Predict) => {
                /// The best α in Table 1 of Ueda et al.
                const ALPHA: f64 = 10.0;
                let methods = vec![task.get_best_variant().method];
                ExperimentConfig {
                    methods,
                    relations: vec![Relation::Linked],
                    alphas: vec![ALPHA],
                    ..ExperimentConfig::default()
                }
            }
        };
        Self { task, goal, study }
    }

    /// Returns the settings that apply to the job's task and goal.
    pub fn iter_settings(&self) -> impl Iterator<Item = &'static Setting<ExperimentConfig>> + Clone + use<> {
        let Self { task, goal, .. } = *self;
        ExperimentConfig::ALL.iter().filter(move |Setting { metadata, .. }| {
            metadata.applies_to(task)
                && (goal == Goal::Evaluate || metadata.group != SettingGroup::Validation)
        })
    }

    /// Changes the defaults that conflict with explicit settings. `is_given` returns whether the user set the named
    /// setting.
    pub fn adjust_defaults(&mut self, is_given: impl Fn(&str) -> bool) {
        // Vote limits apply only to majority vote.
        if self.goal == Goal::Predict && !is_given("method") && self.study.has_vote_limits() {
            self.study.methods = vec![Method::MAJORITY_VOTE];
        }
        if !is_given("validation") {
            self.study.choose_folds_if_needed();
        }
    }

    /// Returns the job that reproduces every table and figure of the task's paper, with the baselines. It keeps the
    /// other settings and the seed.
    pub fn with_full_experiment(self) -> Self {
        let ExperimentConfig { relations, alphas, .. } = ExperimentConfig::default();
        let mut study = ExperimentConfig {
            methods: self.task.get_methods().into(),
            relations,
            alphas,
            sweep: true,
            ..self.study.clone()
        };
        if self.task == Task::Homes {
            // These methods are not in the paper, and would take most of the time.
            let slow = [Method::LEARNED, Method::SPATIAL_PROPAGATION, Method::TOTAL_VARIATION];
            study.methods.retain(|method| !slow.contains(method) || self.study.methods.contains(method));
            study.validations = vec![Validation::LeaveOneOut, Validation::KFold(10)];
            study.network = true;
        }
        Self { study, ..self }
    }

    /// Returns the job that predicts with `variant` alone, and has this job's other settings.
    pub fn to_prediction_job(&self, variant: Variant) -> Self {
        let mut study = ExperimentConfig { methods: vec![variant.method], ..self.study.clone() };
        study.relations = Vec::from_iter(variant.relation);
        study.alphas = Vec::from_iter(variant.alpha);
        Self { task: self.task, goal: Goal::Predict, study }
    }

    /// Returns the variants that the job runs, one for each row of results.
    pub fn list_variants(&self) -> Vec<Variant> {
        self.study.list_variants(self.task)
    }

    /// Returns the data that must be read for a job on homes.
    pub fn get_data_requirements(&self) -> DataRequirements {
        let any = |requirements: fn(DataRequirements) -> bool| {
            self.study.methods.iter().any(|method| requirements(method.get_info().requirements))
        };
        DataRequirements {
            unlabelled_users: self.goal == Goal::Predict
                || self.study.network
                || any(|requirements| requirements.unlabelled_users),
            post_places: any(|requirements| requirements.post_places),
        }
    }
}

impl ExperimentConfig {
    /// Replaces leave-one-out with 10-fold cross-validation if `learned` is selected.
    pub fn choose_folds_if_needed(&mut self) {
        if self.validations == [Validation::LeaveOneOut] && self.methods.contains(&Method::LEARNED) {
            self.validations = vec![Validation::KFold(10)];
        }
    }
}

impl Task {
    /// Returns the built-in methods of the task.
    pub fn get_methods(self) -> &'static [Method] {
        match self {
            Self::Homes => &const { collect_methods::<Dataset, { Dataset::ESTIMATORS.len() }>() },
            Self::Posts => &const { collect_methods::<PostData, { PostData::ESTIMATORS.len() }>() },
        }
    }

    /// Returns the metrics that the task reports.
    pub fn get_metrics(self) -> &'static [Metric] {
        match self {
            Self::Homes => Dataset::METRICS,
            Self::Posts => PostData::METRICS,
        }
    }

    /// Returns the task's most accurate variant, which also gives probabilities.
    pub fn get_best_variant(self) -> Variant {
        match self {
            Self::Homes => Method::LEARNED.with_relation(Relation::Linked),
            Self::Posts => Method::FUSED.into(),
        }
    }
}

fn iter_all_methods() -> impl Iterator<Item = Method> {
    [Task::Homes, Task::Posts].into_iter().flat_map(Task::get_methods).copied().unique()
}

impl SettingValue for Method {
    fn parse_text(text: &str) -> Result<Self, ParseSettingError> {
        iter_all_methods().find(|method| method.get_info().name == text).ok_or(ParseSettingError::NotAChoice)
    }

    fn to_text(&self) -> String {
        self.to_string()
    }

    fn get_kind() -> ValueKind {
        ValueKind::OneOf(iter_all_methods().map(|method| method.to_string()).collect())
    }
}

impl<'de> Deserialize<'de> for Method {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        match name.strip_prefix(IMPORTED_PREFIX) {
            Some(name) => Self::from_imported_name(name).map_err(de::Error::custom),
            None => Self::parse_text(&name).map_err(|_| de::Error::custom(format!("unknown method {name}"))),
        }
    }
}
