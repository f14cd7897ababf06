//! The code that both tasks share: settings, splits, the trait of methods, metrics, significance tests and results.
//!
//! A task has [`Cases`], some with [`Labels`]. A [`Split`] hides some labels, each [`Estimator`] gives
//! [`Predictions`] for those cases, and a [`ValidationResult`] holds the scores.

mod benchmark;
mod comparison;
mod confusion_counts;
mod digest;
mod error;
mod error_reference;
mod estimator;
mod histogram;
mod imported;
mod method;
mod metrics;
mod paired_comparison;
mod plan;
mod predictions;
mod propagation_graph;
mod results;
mod runner;
mod score;
mod settings;
mod split;
mod stats;
mod validation;
mod work_item;
mod work_queue;

pub use self::benchmark::{Benchmark, FixedSplit};
pub use self::comparison::{ComparedQuantity, Comparison, SIGNIFICANCE_LEVEL, SignificanceTest};
pub use self::confusion_counts::{AreaCounts, ConfusionCounts, Flow, Hits, PredictedCounts};
pub use self::digest::Digest;
pub use self::error::{ExperimentError, RunError, TooManyLabelsError};
pub use self::error_reference::ErrorReference;
pub(crate) use self::estimator::{Estimator, EstimatorEntry, Request, TaskData, collect_methods};
pub use self::histogram::DistanceHistogram;
pub use self::imported::{ImportedPrediction, ImportedPredictions};
pub(crate) use self::method::IMPORTED_PREFIX;
pub use self::method::{DataRequirements, Method, MethodInfo, Variant};
pub use self::metrics::{Measure, Metric};
pub use self::paired_comparison::PairedComparison;
pub(crate) use self::paired_comparison::{PredictionPair, ScoredPrediction};
pub(crate) use self::plan::Plan;
pub(crate) use self::predictions::Predictions;
pub use self::predictions::{Convergence, Outcome, Source, Support, TieBreak};
pub use self::propagation_graph::PropagationGraph;
pub use self::results::{Mark, ValidationResult, VariantResult};
pub(crate) use self::runner::{Runner, SplitPredictions};
pub use self::settings::ExperimentConfig;
pub use self::split::Partition;
pub(crate) use self::split::{Split, select_holdout};
pub(crate) use self::stats::Sample;
pub use self::validation::Validation;
pub(crate) use self::work_item::WorkExecutor;
pub use self::work_item::{Executor, WorkItem, WorkResult};
pub use self::work_queue::{WorkItemState, WorkQueue};
