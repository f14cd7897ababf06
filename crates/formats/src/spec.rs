//! The declaration of a file format, and the request that its reader receives.

use idokoro_schema::{Format, InputKind, LineError, ReadOptions};

use crate::table::{JsonValues, Lines, RowSource, Table};

/// The parameters for opening one file.
#[derive(Clone, Copy)]
pub struct ReadRequest<'a> {
    /// The kind of input that the file must provide.
    pub kind: InputKind,
    /// The file name, which is used as a hint in detection.
    pub file_name: &'a str,
    /// The user's overrides.
    pub options: &'a ReadOptions,
}

/// A tool-specific format, whose columns have known roles.
pub(crate) struct FormatSpec {
    pub format: Format,
    /// The input kinds that the format can provide. A dropped file is detected as the first.
    pub kinds: &'static [InputKind],
    pub reader: FormatReader,
}

pub(crate) type OpenResult = Result<Box<dyn RowSource>, LineError>;

/// The signature test and reader of a format, by the input that they take. `matches_signature` is not called if the
/// user selected the format.
pub(crate) enum FormatReader {
    /// Text with its own syntax. `matches_signature` receives the start of the text, which may end mid-line.
    Text { matches_signature: fn(&str, ReadRequest) -> bool, open: fn(Lines, ReadRequest) -> OpenResult },
    /// JSON Lines or array elements. `matches_signature` receives each of the first values, and one match suffices.
    Json { matches_signature: fn(&str, ReadRequest) -> bool, open: fn(JsonValues, ReadRequest) -> OpenResult },
    /// Delimited text, a sheet or Parquet. `adapt` sets the table's header and roles, or wraps the table.
    Rows {
        matches_signature: fn(&Table, ReadRequest) -> bool,
        adapt: fn(Table, ReadRequest) -> Result<Table, LineError>,
    },
}
