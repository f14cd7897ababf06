//! Idokoro as a library: estimates where social-media users live and where posts were sent.
//!
//! [`Inputs`] names the input files. Its blocking methods load them and then evaluate the estimators against the
//! known labels, or predict the locations that are unknown.
//!
//! ```
//! use idokoro::engine::{Method, Metric, ExperimentConfig};
//! use idokoro::{Inputs, Lang};
//!
//! let inputs = Inputs::for_homes("tests/records/edges.tsv", "tests/records/labels.tsv");
//! let study = ExperimentConfig { methods: vec![Method::MAJORITY_VOTE], ..ExperimentConfig::default() };
//! let (evaluation, _import) = inputs.evaluate(&study)?;
//! println!("{}", idokoro::build_results_table(&evaluation, Lang::En).to_text());
//!
//! let best = evaluation.report.validation_results[0].find_best_result(Metric::F1);
//! assert_eq!(best.map(|result| result.tested), Some(32));
//! # Ok::<(), idokoro::Error>(())
//! ```
//!
//! [`engine`] defines the settings and results, [`analysis`] the totals by area, [`pipeline`] the readers and exports, and
//! [`report`] the tables and figures.

#![warn(missing_docs)]

mod disk;

use std::path::Path;

use idokoro_engine::{Evaluation, ExperimentConfig, Goal, Job, NoProgress, Prediction, Task};
use idokoro_pipeline::ImportedData;
use idokoro_report::{Localize, ParentTerm, ScoreTable, Table};
use idokoro_schema::{FileSpec, ImportReport, InputConfig, InputKind, JobError, Source};
use pollster::block_on;

pub use self::disk::{Disk, open_input};
pub use idokoro_areas::Lang;
pub use {
    idokoro_analysis as analysis, idokoro_areas as areas, idokoro_engine as engine,
    idokoro_pipeline as pipeline, idokoro_report as report, idokoro_schema as schema,
};

/// The input files of a task and the options for reading them.
#[derive(Clone, Debug)]
pub struct Inputs {
    /// Whether homes or posts are located.
    pub task: Task,
    /// The files, their column mappings and the areas to use.
    pub setup: InputConfig,
}

impl Inputs {
    /// Creates inputs for home estimation from a follow graph (`edges`) and the known homes (`labels`).
    pub fn for_homes(edges: impl AsRef<Path>, labels: impl AsRef<Path>) -> Self {
        Self::new(Task::Homes).with_file(InputKind::Edges, edges).with_file(InputKind::Labels, labels)
    }

    /// Creates inputs for locating the posts in the file `posts` by municipality.
    pub fn for_posts(posts: impl AsRef<Path>) -> Self {
        Self::new(Task::Posts).with_file(InputKind::Posts, posts)
    }

    /// Adds the file at `path` as the input of `kind`, for example a table of custom areas.
    pub fn with_file(mut self, kind: InputKind, path: impl AsRef<Path>) -> Self {
        if let Source::Files(files) = &mut self.setup.source {
            files.insert(
                kind,
                FileSpec { name: path.as_ref().display().to_string(), choice: Default::default() },
            );
        }
        self
    }

    /// Evaluates the methods of `study` against the labels. The import report accounts for every input row.
    #[inline]
    pub fn evaluate(&self, study: &ExperimentConfig) -> Result<(Evaluation, ImportReport), Error> {
        let ImportedData { data, import, .. } = self.load_data(Goal::Evaluate, study)?;
        Ok((block_on(data.evaluate(study, &NoProgress)).map_err(JobError::from)?, import))
    }

    /// Predicts the cases that have no label. [`Job::new`] provides the default `study` for prediction.
    #[inline]
    pub fn predict(&self, study: &ExperimentConfig) -> Result<(Prediction, ImportReport), Error> {
        let ImportedData { data, import, .. } = self.load_data(Goal::Predict, study)?;
        Ok((block_on(data.predict(study, &NoProgress)).map_err(JobError::from)?, import))
    }

    fn new(task: Task) -> Self {
        Self { task, setup: InputConfig::new(Source::Files(Default::default())) }
    }

    // With `inline`, the readers are instantiated for this progress sink only in programs that call them.
    #[inline]
    fn load_data(&self, goal: Goal, study: &ExperimentConfig) -> Result<ImportedData, JobError> {
        let job = Job { task: self.task, goal, study: study.clone() }.validate()?;
        block_on(idokoro_pipeline::load_data(
            &self.setup,
            job.task,
            job.get_data_requirements(),
            &Disk::default(),
            &NoProgress,
        ))
    }
}

/// Builds the results table of the first validation of `evaluation`, in the language `lang`.
pub fn build_results_table(evaluation: &Evaluation, lang: Lang) -> Table {
    let parent = ParentTerm::from_areas(evaluation.data.get_atlas().table());
    ScoreTable::from_validation_result(
        evaluation.report.job.task,
        &evaluation.report.validation_results[0],
        false,
        parent,
        lang,
    )
    .to_table()
}

/// An error that displays as the command line's English message.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.localize(Lang::En))]
pub struct Error(#[from] pub JobError);
