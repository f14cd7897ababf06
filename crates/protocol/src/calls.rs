//! The calls that the worker answers. Each is a type that declares the type of its reply.

use idokoro_analysis::{MinCount, Suppression};
use idokoro_areas::Lang;
use idokoro_engine::{
    Breakdown, CaseExplanation, CaseId, LocalWords, PairedComparison, ResultRowId, WorkItem, WorkResult,
};
use idokoro_report::ReportItem;
use idokoro_report::items::MapOptions;
use idokoro_report::lessons::{LessonPage, LessonSettings};
use idokoro_schema::IdMode;
use serde::{Deserialize, Serialize};

use crate::encoding::{BlobReply, Reply};
use crate::{
    AreaMatch, CasePage, CaseQuery, DataVersion, ExportRequest, Inspection, InspectionTarget,
    PredictionItemKind, PredictionView, RenderSpec, RunReply, RunSpec, Scope,
};

/// A request with the type of its reply. Both the caller and the worker are checked against that type.
pub trait Call: Into<Request> + 'static {
    /// The value that the worker returns on success.
    type Reply: Reply;
}

/// Declares a struct for each call, and the [`Request`] that holds any of them.
macro_rules! declare_calls {
    ($($(#[$doc:meta])+ $name:ident { $($(#[$field_doc:meta])+ $field:ident: $type:ty,)* } -> $reply:ty;)+) => {
        /// Any call, as it is sent to the worker.
        #[derive(Debug, Serialize, Deserialize)]
        pub enum Request {
            $($(#[$doc])+ $name(Box<$name>),)+
        }

        $(
            $(#[$doc])+
            #[derive(Debug, Serialize, Deserialize)]
            pub struct $name {
                $($(#[$field_doc])+ pub $field: $type,)*
            }

            impl From<$name> for Request {
                fn from(call: $name) -> Self {
                    Self::$name(call.into())
                }
            }

            impl Call for $name {
                type Reply = $reply;
            }
        )+
    };
}

declare_calls! {
    /// Inspects the first attached file.
    InspectFile {
        /// What the file is expected to be.
        target: InspectionTarget,
    } -> Inspection;

    /// Runs an evaluation or a prediction on the attached files.
    ExecuteRun {
        /// The input configuration and the job.
        spec: RunSpec,
    } -> RunReply;

    /// Repeats the run of the displayed result, in a worker that has no result.
    RestoreRun {
        /// The input configuration and the job.
        spec: RunSpec,
        /// The version that the attached files must still have.
        data_version: DataVersion,
    } -> ();

    /// Counts the estimates of one result row by area. The reply is `None` if there is no such row.
    ComputeBreakdown {
        /// The row of the last evaluation.
        row_id: ResultRowId,
    } -> Option<Breakdown>;

    /// Compares one result row with each of the others.
    CompareRows {
        /// The row of the last evaluation.
        row_id: ResultRowId,
    } -> Vec<PairedComparison>;

    /// Computes what the page displays of a prediction. The population table, if any, is attached.
    BuildPredictionView {
        /// The options that select what is counted and mapped.
        map_options: MapOptions,
        /// The language of the text in the reply.
        lang: Lang,
        /// Whether the reply to a map by parent area must include the basemap of the parents.
        needs_parent_basemap: bool,
    } -> Option<PredictionView>;

    /// Builds one item of a prediction for download. The population table, if any, is attached.
    BuildPredictionItem {
        /// The item to build.
        item_kind: PredictionItemKind,
        /// The options that select what is counted and mapped.
        map_options: MapOptions,
        /// The language of the text in the item.
        lang: Lang,
        /// The threshold below which counts are suppressed.
        min_count: MinCount,
    } -> Option<ReportItem>;

    /// Searches the areas of the last run.
    FindAreas {
        /// An area's code, or all or part of its name.
        text: String,
        /// Whether to search the parent areas instead of the run's areas.
        by_parent: bool,
        /// The language of the names in the reply.
        lang: Lang,
    } -> Vec<AreaMatch>;

    /// Lists one page of the case table.
    ListCases {
        /// The filter, the order and the page number.
        query: CaseQuery,
    } -> CasePage;

    /// Explains the estimate for one case. The first explanation has the real ids, and the second has pseudonyms.
    ExplainCase {
        /// The set of estimates that the case belongs to.
        scope: Scope,
        /// The case to explain.
        case: CaseId,
        /// The pseudonyms of the second explanation.
        pseudonyms: IdMode,
    } -> Option<[CaseExplanation; 2]>;

    /// Finds the most local words of each area in the last run's data.
    FindLocalWords {} -> LocalWords;

    /// Computes a lesson.
    BuildLesson {
        /// The lesson and the state of its controls.
        settings: LessonSettings,
        /// The language of the lesson.
        lang: Lang,
    } -> LessonPage;

    /// Writes an export of the last run. The population table, if any, is attached.
    WriteExport {
        /// The file to write, with the page's options.
        request: ExportRequest,
    } -> BlobReply;

    /// Measures how much of an export of counts by area is suppressed.
    MeasureSuppression {
        /// The export to measure, with the page's options.
        request: ExportRequest,
    } -> Suppression;

    /// Renders a table, chart or map as a file.
    RenderItem {
        /// The item and its format.
        spec: RenderSpec,
    } -> BlobReply;

    /// Makes a pool worker load the attached files. The reply is the checksum of the bytes that it read.
    JoinPool {
        /// The run that the pool works on.
        spec: RunSpec,
    } -> u64;

    /// Executes one work item in a pool worker that has answered [`JoinPool`].
    ExecuteWorkItem {
        /// The split and the variant to run.
        work_item: WorkItem,
    } -> WorkResult;
}
