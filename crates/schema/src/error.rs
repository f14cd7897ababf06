//! The errors of loading, running and exporting a job. They hold data, which `idokoro-report` localizes.

use idokoro_areas::{AreasError, PlaceRef};
use idokoro_engine::{Cancelled, ExperimentError, OutOfRangeError, RunError};
use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::{ColumnRole, Delimiter, Format, InputKind, Note, Reason};

/// The reason that a job failed. `Display` prints its data; `Localize` in `idokoro-report` gives the message for
/// users.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Error)]
#[error("{self:?}")]
pub enum JobError {
    /// An input file could not be read.
    Read(#[from] Box<ReadError>),
    /// The experiment configuration is invalid, or cannot be run on the data.
    Study(#[from] ExperimentError),
    /// A run record could not be read or replayed.
    Record(#[from] RecordError),
    /// A required input file of this kind was not given.
    MissingFile(InputKind),
    /// No labelled user, or no author, is in the follow graph.
    NoMatchingIds {
        /// The name of the file of edges.
        edges_file: String,
        /// A few example ids from `edges_file`.
        edge_ids: Vec<String>,
        /// The name of the file that provides the labels or authors.
        labels_file: String,
        /// A few example ids from `labels_file`.
        label_ids: Vec<String>,
    },
    /// The dictionary of place names could not be loaded.
    NoDictionary,
    /// The built-in world atlas could not be loaded.
    NoWorldAtlas,
    /// The IANA database has no time zone with this name.
    UnknownTimeZone(String),
    /// A grid was requested with the world atlas, but grids cover only Japan.
    GridWithWorldAtlas,
    /// The output has more rows than an xlsx sheet can hold.
    TooManyRowsForXlsx,
    /// An output cell has more characters than an xlsx cell can hold.
    CellTooLongForXlsx {
        /// The 1-based row of the output.
        row: u32,
        /// The heading of the column.
        column: String,
        /// The start of the cell's text.
        start: String,
    },
    /// An output could not be written. Holds the underlying error message.
    WriteFailed(String),
    /// The user cancelled the job.
    Cancelled,
}

/// An error in an input file, with its location.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Error)]
#[error("{self:?}")]
pub struct ReadError {
    /// The name of the file.
    pub file: String,
    /// The 1-based line or row number, or `None` if the error concerns the whole file.
    pub line: Option<u64>,
    /// The kind of error.
    pub cause: ReadErrorKind,
}

/// The reason that an input file could not be read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ReadErrorKind {
    /// An I/O error occurred. Holds the operating system's message.
    Unreadable(String),
    /// The file is empty or has only comments.
    Empty,
    /// The file is binary data in no supported format.
    Binary,
    /// The file is XML or HTML in no supported format.
    Markup,
    /// The file has bytes that are invalid in the encoding with this name.
    Undecodable(String),
    /// The user selected an encoding with this unknown label.
    UnknownEncoding(String),
    /// The gzip stream is truncated or corrupt.
    CorruptGzip,
    /// The zip archive is truncated or corrupt. Holds the library's message.
    CorruptZip(String),
    /// The zip member is encrypted, or compressed with a method other than deflate.
    UnsupportedZip,
    /// The Parquet file is truncated or corrupt. Holds the library's message.
    CorruptParquet(String),
    /// The Parquet file is compressed with this unsupported codec.
    ParquetCodec(String),
    /// A Parquet row group, a page or the metadata exceeds its size limit.
    ParquetTooLarge,
    /// A compressed or piped file, in a format that needs seeking, is too large to buffer in memory.
    TooLargeToBuffer,
    /// The workbook cannot be parsed. Holds the library's message.
    CorruptWorkbook(String),
    /// More than one sheet or archive member matches. Holds the names of all of them.
    AmbiguousSheet(Vec<String>),
    /// The user selected a sheet or archive member that does not exist.
    NoSuchSheet {
        /// The selected name.
        chosen: String,
        /// The names that exist.
        sheets: Vec<String>,
    },
    /// Both formats match the file equally well.
    AmbiguousFormat([Format; 2]),
    /// Both delimiters match the file equally well.
    AmbiguousDelimiter([Delimiter; 2]),
    /// The header has one cell fewer than the rows, and the unnamed column could be the first or the last.
    ShortHeader,
    /// The file is a single JSON object, but a list of rows is required.
    JsonDocument,
    /// A JSON array or document is truncated or has a syntax error.
    InvalidJson,
    /// The file is not valid GeoJSON or TopoJSON. Holds the parser's message.
    InvalidBoundaries(String),
    /// A graph file in this format has a syntax error. Holds the invalid text or the library's message.
    InvalidGraph(Format, String),
    /// A file in this format ends inside an open element.
    Truncated(Format),
    /// An edge refers to the node with this id before the node is declared.
    UndeclaredNode(String),
    /// Several nodes have this label, in a file whose labels are the user ids.
    RepeatedNodeLabel(String),
    /// The file looks like an adjacency matrix without row and column ids.
    MatrixWithoutIds,
    /// A quoted cell is never closed.
    UnclosedQuote,
    /// An id contains a line break.
    LineBreakInId,
    /// A quote is closed only by a quote in a later row, which would merge several rows into one.
    StrayQuote {
        /// The number of rows that would be merged.
        rows: u64,
    },
    /// A line or record exceeds the size limit.
    LineTooLong,
    /// A row exceeds the limit on columns.
    TooManyColumns,
    /// Values or elements exceed the limit on nesting depth.
    TooDeep,
    /// The file exceeds the limit on decompressed size or on compression ratio.
    DecompressedTooLarge,
    /// The workbook exceeds the limit on decompressed size.
    WorkbookTooLarge,
    /// The file has more edges than a dataset can hold.
    TooManyFollows,
    /// The file has more posts than a corpus can hold.
    TooManyPosts,
    /// The file has more follows or posts than the memory of a browser tab allows.
    TooLargeForBrowser,
    /// The file has more areas than an atlas can hold.
    TooManyAreas,
    /// The header belongs to a different kind of input.
    WrongKind {
        /// The kind that the file was given as.
        expected: InputKind,
        /// The kind that its header matches.
        found: InputKind,
    },
    /// No column could be identified for a required role.
    UnknownColumn {
        /// The kind of the file.
        kind: InputKind,
        /// The role that has no column.
        role: ColumnRole,
        /// The leading cells of the header or first row.
        first_row: Vec<String>,
    },
    /// The user selected this column, which the file does not have.
    NoSuchColumn(String),
    /// The user selected one column for two roles.
    ColumnUsedTwice,
    /// The latitude and longitude columns appear to be swapped. Holds an example.
    SwappedCoordinates(String),
    /// Every code in the column is valid both as a five-digit code and as a six-digit code without its leading zero.
    AmbiguousCodes {
        /// An example code.
        value: String,
        /// The area that `value` denotes as a five-digit code.
        five: Box<PlaceRef>,
        /// The area that `value` denotes as a six-digit code.
        six: Box<PlaceRef>,
    },
    /// Two different areas have this code.
    RepeatedAreaCode(String),
    /// A fixed split or a file of predictions is invalid.
    Benchmark(BenchmarkError),
    /// A population table has no column that matches the loaded areas, or no population column.
    NoPopulation,
    /// A population table has conflicting values for the area with this code.
    SeveralPopulations(String),
    /// The places in the file match neither the built-in Japanese areas nor the custom areas, whichever are loaded.
    AreaMismatch {
        /// An example of an unmatched place.
        value: String,
        /// A few of the custom areas. It is empty if the built-in Japanese areas are loaded.
        custom_areas: Vec<PlaceRef>,
    },
    /// The places in the file do not match the built-in world atlas. Holds an example.
    WorldAtlasMismatch(String),
    /// Most times are in no supported format. Holds the first such value.
    UnreadableTimes(String),
    /// Most rows of the file were rejected.
    MostlyUnusable {
        /// The number of rejected rows.
        lost: u64,
        /// The total number of rows.
        rows: u64,
        /// The most frequent reason for rejection.
        reason: Reason,
        /// The first row that was rejected for `reason`.
        note: Box<Note>,
    },
    /// No row is usable. Holds the main reason and its first row, or `None` if the file has no data rows.
    NoUsableRows(Option<(Reason, Box<Note>)>),
}

/// A read error without the file name, which the caller adds with [`LineError::into_job_error`].
#[derive(Debug)]
pub struct LineError {
    /// The 1-based line or row number, or `None` if the error concerns the whole file.
    pub line: Option<u64>,
    /// The kind of error.
    pub cause: ReadErrorKind,
}

impl ReadErrorKind {
    /// Returns whether the user can resolve this error by setting read options.
    pub fn needs_user_input(&self) -> bool {
        use ReadErrorKind::*;
        matches!(
            self,
            Undecodable(_)
                | AmbiguousSheet(_)
                | AmbiguousFormat(_)
                | MatrixWithoutIds
                | AmbiguousDelimiter(_)
                | ShortHeader
                | UnknownColumn { .. }
        )
    }

    /// Attaches the 1-based `line` number to this error.
    pub fn at_line(self, line: u64) -> LineError {
        LineError { line: Some(line), cause: self }
    }
}

impl From<AreasError> for ReadErrorKind {
    fn from(error: AreasError) -> Self {
        match error {
            AreasError::TooManyAreas => Self::TooManyAreas,
            AreasError::DuplicateCode(code) => Self::RepeatedAreaCode(code),
            other => Self::InvalidBoundaries(other.to_string()),
        }
    }
}

impl From<ReadErrorKind> for LineError {
    fn from(cause: ReadErrorKind) -> Self {
        Self { line: None, cause }
    }
}

impl LineError {
    /// Converts this error to a job error in the file named `file`.
    pub fn into_job_error(self, file: &str) -> JobError {
        JobError::Read(ReadError { file: file.to_owned(), line: self.line, cause: self.cause }.into())
    }
}

impl JobError {
    /// Creates a [`JobError::WriteFailed`] with the message of `error`.
    pub fn from_write_error(error: impl ToString) -> Self {
        Self::WriteFailed(error.to_string())
    }

    /// Returns whether a file's places are not in the built-in Japanese areas, so that the world atlas may match.
    pub fn suggests_world_atlas(&self) -> bool {
        let Self::Read(error) = self else { return false };
        matches!(&error.cause, ReadErrorKind::AreaMismatch { custom_areas, .. } if custom_areas.is_empty())
    }
}

impl From<Cancelled> for JobError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

impl From<OutOfRangeError> for JobError {
    fn from(error: OutOfRangeError) -> Self {
        Self::Study(error.into())
    }
}

impl From<RunError> for JobError {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Impossible(error) => error.into(),
            RunError::Cancelled(cancelled) => cancelled.into(),
        }
    }
}

/// An error in a split or prediction file. It aborts the run, because skipping the row would change the metrics.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum BenchmarkError {
    /// No id in the file matches a labelled case.
    DisjointIds {
        /// Sample ids from the file.
        given: Vec<String>,
        /// Sample ids of labelled cases.
        labelled: Vec<String>,
    },
    /// The value is not the name of a train, dev or test partition.
    UnknownPartition(String),
    /// The id is assigned to two different partitions.
    ConflictingPartitions(String),
    /// The id has two different predictions.
    ConflictingPredictions(String),
    /// The value is not a probability from 0 to 1.
    NotAProbability(String),
    /// The value is not a 1-based fold number.
    NotAFold(String),
}

/// An input file whose hash differs from the recorded one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MismatchedFile {
    /// The kind of the input file.
    pub kind: InputKind,
    /// The name of the file that was supplied for the replay.
    pub given: String,
    /// The file name in the record.
    pub recorded: String,
}

/// An error in reading a run record, or in matching input files to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{self:?}")]
pub enum RecordError {
    /// The file cannot be parsed as a run record.
    NotARecord {
        /// The name of the file.
        file: String,
        /// An excerpt of the parse error or of the invalid value.
        detail: String,
    },
    /// The record has a newer format version than this release supports.
    FromLaterRelease {
        /// The name of the file.
        file: String,
        /// The version of Idokoro that wrote the record.
        release: String,
    },
    /// These input files do not match their recorded hashes.
    FilesDiffer(Vec<MismatchedFile>),
}
