//! Runs jobs on either task: their defaults and checks, evaluation, and prediction.

mod data;
mod evaluation;
mod job;
mod output;
mod pool_worker;
mod prediction;
mod row;
mod valid_job;

pub use self::data::{CaseExplanation, Data};
pub use self::evaluation::{Breakdown, Evaluation, EvaluationHooks, Report};
pub use self::job::{Goal, Job};
pub use self::output::JobOutput;
pub use self::pool_worker::PoolWorker;
pub use self::prediction::{Prediction, PredictionSummary};
pub use self::row::{ResultRowId, RowSelector};
pub use self::valid_job::ValidJob;
