//! The messages between the Idokoro page and its compute worker, and the client that sends them.
//!
//! The page sends a [`Request`] through a [`client::Client`]. The worker posts progress updates and then one reply,
//! as [`ToPage`] messages. Messages are serialized with `postcard`, so both sides must come from the same build.
//! Large arrays stay in the worker, and the page receives only summaries.

#![warn(missing_docs)]

pub mod calls;
mod cases;
pub mod client;
mod crash;
mod encoding;
mod error;
mod exports;
mod prediction_view;
mod runtime;

use std::collections::BTreeMap;
use std::sync::Arc;

use idokoro_areas::AreaTable;
use idokoro_engine::{Breakdown, Job, Progress, Report, ResultRowId, RowSelector, ValidationResult};
use idokoro_report::map::Geometry;
use idokoro_schema::{ImportReport, InputConfig, InputKind, Preview, ReadOptions, Record, Replay, Slot};
use serde::{Deserialize, Serialize};

pub use self::calls::{Call, Request};
pub use self::cases::{CaseFilter, CasePage, CaseQuery, CaseRow, SortColumn};
pub use self::encoding::{BlobReply, Reply, decode_message, encode_message};
pub use self::error::WorkerError;
pub use self::exports::{Disclosure, Export, ExportRequest, RenderSpec};
pub use self::prediction_view::{AreaMatch, PredictionItemKind, PredictionView};
pub use self::runtime::install_panic_hook;

/// The browser's handles to the user's files, by input kind. Posting a handle does not copy the file.
pub type FileHandles = BTreeMap<InputKind, web_sys::File>;

/// Identifies one call of a client. The number increases from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct CallId(pub u32);

/// A message from a client to its worker.
#[derive(Debug, Serialize, Deserialize)]
pub enum ToWorker {
    /// Starts a call.
    Call {
        /// The id that the updates and the reply will carry.
        id: CallId,
        /// The operation to perform.
        request: Request,
        /// The input kind of each attached file, in attachment order.
        kinds: Vec<InputKind>,
    },
    /// Cancels the call with this id, if it is still in progress.
    Cancel(CallId),
}

/// A message from a worker to its client.
#[derive(Debug, Serialize, Deserialize)]
pub enum ToPage {
    /// Reports the progress of a call.
    Progress(CallId, Progress),
    /// Reports the result rows that a run has completed so far.
    Rows(CallId, ValidationResult),
    /// Ends a call. On success, the encoded reply or a blob is attached.
    Done(CallId, Result<(), WorkerError>),
}

/// What an inspected file is expected to contain.
#[derive(Debug, Serialize, Deserialize)]
pub enum InspectionTarget {
    /// Input data of the given kind, to be read with the given column choice.
    Data(InputKind, ReadOptions),
    /// A run record.
    Record,
    /// A population table for the areas of this configuration. Any file of custom areas is attached too.
    Population(Box<InputConfig>),
    /// The file was dropped on the page, so its kind must be detected.
    Unknown,
}

/// The reply to [`Request::Inspect`].
#[derive(Debug, Serialize, Deserialize)]
pub enum Inspection {
    /// The detected format, the columns and the first rows of a data file.
    Data(Box<Preview>),
    /// The reply for a dropped file that is not a record.
    Dropped {
        /// The candidate slots of each table in the file.
        tables: Vec<Vec<Slot>>,
        /// Whether it holds posts without a user column, which only the Posts tab can use.
        has_anonymous_posts: bool,
    },
    /// The parsed run record.
    Record(Box<Record>),
    /// The population table was read successfully.
    Population,
}

/// The parameters of one run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunSpec {
    /// How the input files are read, or which synthetic data is generated.
    pub setup: InputConfig,
    /// The evaluation or prediction to run.
    pub job: Job,
    /// For a replay, the record that the files and the results must match.
    pub replay: Option<Record>,
    /// Changes whenever a file handle changes. The worker receives copies of the handles, and cannot compare them.
    pub file_set_id: u32,
    /// The row of `RunReply::breakdown`. If it matches none, the leading row is used.
    pub initial_row: RowSelector,
}

/// Identifies the data that a run was computed from, so that a restored run has the same cases and case ids.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DataVersion {
    /// The checksum of the bytes that were read. It is 0 for synthetic data.
    pub checksum: u64,
    /// Whether the unlabelled users were loaded, which may have been for an earlier job.
    pub has_unlabelled_users: bool,
}

/// The reply to [`Request::CompletedRun`].
#[derive(Debug, Serialize, Deserialize)]
pub struct RunReply {
    /// The result of the run, without the data of individual cases.
    pub summary: RunSummary,
    /// The details of the result row to display first. `None` for a prediction.
    pub breakdown: Option<Breakdown>,
    /// The shapes of the areas. `None` if they are the same as in the previous reply.
    pub geometry: Option<Geometry>,
}

/// The part of a run's result that the page holds.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct RunSummary {
    /// The version of the data that the run was computed from.
    pub data_version: DataVersion,
    /// The areas that the run's area ids refer to.
    pub areas: Arc<AreaTable>,
    /// The import report, abridged to a few example rows for each finding.
    pub import: ImportReport,
    /// The evaluation report. `None` for a prediction.
    pub report: Option<Report>,
    /// How a replay compares with its record. `None` if the run is not a replay.
    pub replayed: Option<Replay>,
}

/// Selects a set of estimates in the last run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Scope {
    /// The estimates for the tested cases of one result row of an evaluation.
    Tested(ResultRowId),
    /// The estimates of a prediction.
    Predicted,
}
