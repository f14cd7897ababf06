//! Estimates where users live and where posts were sent, and measures the accuracy of those estimates.
//!
//! In both tasks, each *case* (a user or a post) is assigned to an area, and some cases have a known area, their
//! *label*. The [`homes`] and [`posts`] modules each build a [`Data`]. Running it with an [`ExperimentConfig`] gives
//! an [`Evaluation`] against the labels, or a [`Prediction`] for the unlabelled cases.
//!
//! ```
//! use idokoro_areas::{Atlas, Formula};
//! use idokoro_engine::{Data, DatasetBuilder, Method, Relation, ExperimentConfig, NoProgress};
//!
//! let (japan, mut builder) = (Atlas::get_japan(), DatasetBuilder::default());
//! let shibuya = japan.table().find_by_code("13113").ok_or("no such code")?;
//! builder.add_label("alice", shibuya);
//! builder.add_follow("bob", "alice");
//! let data = Data::from(builder.build(japan, Formula::Hubeny, false).0);
//!
//! let study = ExperimentConfig { methods: vec![Method::MAJORITY_VOTE], ..ExperimentConfig::default() };
//! let prediction = pollster::block_on(data.predict(&study, &NoProgress))?;
//! let bob = prediction.iter_outcomes(Method::MAJORITY_VOTE.with_relation(Relation::Followee)).next().ok_or("nobody")?;
//! assert_eq!(bob.estimate, Ok(shibuya));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate uses no files, clock or browser API, and a seed gives the same result on every platform and at any
//! thread count. Jobs are `async` only so that a browser can cancel them. The `idokoro` crate has a blocking
//! interface that takes file paths.

#![warn(missing_docs)]

mod cases;
mod decay;
mod estimate;
mod graph;
pub mod homes;
mod inference;
mod parallel;
pub mod posts;
mod progress;
mod ragged;
mod run;
pub mod setting;
mod study;
mod sum_strategy;
pub mod synth;
mod words;

pub use cases::{CaseId, Cases, Labels, SplitBy};
pub use decay::{Decay, DecayBin, DecayCurve, DecaySetting};
pub use estimate::{Abstention, Estimate};
pub use graph::{Channel, ChannelStrengths, Graph, Id, Ids, Interaction, Link, Relation, Tie, UserId, Users};
pub use homes::DatasetBuilder;
pub use inference::{
    Calibration, Cell, Cutoff, DecisionPolicy, DecisionRule, Distribution, Evidence, Fit, Influence,
    MIN_EXAMPLE_COUNT, PredictionConfidence, ReliabilityBin, smooth_shares,
};
pub use progress::{BoxFuture, Cancelled, DynProgressSink, NoProgress, Progress, ProgressSink, Stage};
pub use run::{
    Breakdown, CaseExplanation, Data, Evaluation, EvaluationHooks, Goal, Job, JobOutput, PoolWorker,
    Prediction, PredictionSummary, Report, ResultRowId, RowSelector, ValidJob,
};
pub use setting::{OutOfRangeError, Task};
pub use study::{
    AreaCounts, Benchmark, ComparedQuantity, Comparison, ConfusionCounts, Convergence, DataRequirements,
    Digest, DistanceHistogram, ErrorReference, Executor, ExperimentConfig, ExperimentError, FixedSplit, Flow,
    Hits, ImportedPrediction, ImportedPredictions, Mark, Measure, Method, MethodInfo, Metric, Outcome,
    PairedComparison, Partition, PredictedCounts, PropagationGraph, RunError, SIGNIFICANCE_LEVEL,
    SignificanceTest, Source, Support, TieBreak, TooManyLabelsError, Validation, ValidationResult, Variant,
    VariantResult, WorkItem, WorkItemState, WorkQueue, WorkResult,
};
pub use words::{InfluentialWord, LocalWord, LocalWords};
