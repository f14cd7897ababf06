//! The types that describe a run of Idokoro: its input configuration, its import report, its errors and its record.
//!
//! This crate has no parser for input data, so the page and the translations can depend on it without the readers.
//! An [`InputConfig`] names the files and says how to read them. Reading them yields an [`ImportReport`] or a
//! [`JobError`]. A [`Record`] stores the configuration with a summary of the results, so that a run can be repeated.

#![warn(missing_docs)]

mod command;
mod error;
mod export_options;
mod import_report;
mod input;
mod input_config;
mod input_kind;
mod labelling;
pub mod limits;
mod preview;
mod read_options;
mod record;
mod roles;
mod slots;
mod stats;
mod time_zone;

pub use command::format_command;
pub use error::{BenchmarkError, JobError, LineError, MismatchedFile, ReadError, ReadErrorKind, RecordError};
pub use export_options::{ExportTable, IdMode, SheetFormat};
pub use import_report::{
    FileReport, Finding, IdKind, ImportReport, Note, Reason, RowDiagnostic, RowStatus, SYNTHETIC_MARK,
    make_excerpt,
};
pub use input::{Input, ReadSeek};
pub use input_config::{FileSpec, InputConfig, Source};
pub use input_kind::InputKind;
pub use labelling::Labelling;
pub use preview::Preview;
pub use read_options::{Delimiter, Format, ReadOptions, ResolvedFormat};
pub use record::{
    Record, RecordedResult, Replay, ReplayStatus, ResultChange, VersionedComponent, serialize_settings,
};
pub use roles::{ColumnRole, Columns, Direction, LINK_ROLES};
pub use slots::{DroppedFile, Placement, Slot, plan_placements};
pub use stats::{DumpStats, ProfileStats};
pub use time_zone::{JST, ResolvedTimeZone, TimeZoneSpec, parse_offset};
