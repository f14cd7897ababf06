//! The layers through which a file is read: bytes, lines of text and a stream of rows.

mod bytes;
mod decoding;
mod fast_path;
mod input;
mod json;
mod lines;
mod row;
pub mod text_reader;

use std::collections::VecDeque;

use idokoro_schema::{Columns, LineError, ResolvedFormat};

pub use self::bytes::GZIP_SIGNATURE;
pub use self::bytes::{ByteStream, BytesReader, ReadProgress};
pub use self::decoding::find_encoding;
pub use self::fast_path::RowShape;
pub use self::input::FileCursor;
pub use self::json::{JsonValues, RawJsonObject, format_json_value, mark_unreadable};
pub use self::lines::Lines;
pub use self::row::{Row, RowKind};

/// A streaming reader of the rows of one format.
pub trait RowSource {
    /// Reads the next row into `row`. Returns `false` at the end of the file.
    fn read_row(&mut self, row: &mut Row) -> Result<bool, LineError>;

    /// Returns the column names of a format that has no header row. It is called after the sample is read.
    fn get_column_names(&self) -> Option<Vec<String>> {
        None
    }

    /// Returns the column of each role, if the format defines them. Otherwise they are detected from the names.
    fn get_roles(&self) -> Option<Columns> {
        None
    }

    /// Returns the underlying lines, for a format in which each line without quotes is a row.
    fn get_lines_mut(&mut self) -> Option<&mut Lines> {
        None
    }
}

/// A stream of rows with a sample of its first rows, which can be inspected before they are read.
pub struct Table {
    /// The first rows, read ahead to find the layout.
    pub sample: VecDeque<Row>,
    /// The format with which the file is read.
    pub read_as: ResolvedFormat,
    /// The names of the sheets in the workbook, or of the members of the archive.
    pub sheets: Vec<String>,
    /// The column names, if the format declares them outside its rows.
    pub column_names: Option<Vec<String>>,
    /// The line number of the header, if the format determines it.
    pub header_line: Option<u64>,
    /// The column of each role, if the format determines them. The user's selection takes precedence.
    pub roles: Option<Columns>,
    source: Box<dyn RowSource>,
}

impl Table {
    /// The maximum number of sampled rows, excluding comments and empty rows.
    const MAX_SAMPLE_ROWS: usize = 1000;
    /// The size at which sampling stops early, for files whose rows are very long or are not data.
    const MAX_SAMPLE_BYTES: usize = 8 << 20;

    /// Creates a table, and reads its sample from `source`.
    pub fn new(mut source: Box<dyn RowSource>, read_as: ResolvedFormat) -> Result<Self, LineError> {
        let (mut sample, mut row, mut rows, mut bytes) = (VecDeque::new(), Row::default(), 0, 0);
        while rows < Self::MAX_SAMPLE_ROWS && bytes < Self::MAX_SAMPLE_BYTES && source.read_row(&mut row)? {
            rows += usize::from(row.kind != RowKind::Comment && row.width() > 0);
            bytes +=
                size_of::<Row>() + row.cells().map(|cell| cell.len() + size_of::<usize>()).sum::<usize>();
            sample.push_back(row.clone());
        }
        let (column_names, roles) = (source.get_column_names(), source.get_roles());
        Ok(Self { sample, read_as, sheets: Vec::new(), column_names, header_line: None, roles, source })
    }

    /// Calls `fast_path::consume_lines`, and returns the number of rows consumed. It is 0 while sampled rows
    /// remain.
    #[inline]
    pub fn consume_unquoted_rows(
        &mut self,
        shape: RowShape,
        accept: impl FnMut(u64, [&str; 2]) -> bool,
    ) -> u64 {
        let lines = self.source.get_lines_mut().filter(|_| self.sample.is_empty());
        lines.map_or(0, |lines| fast_path::consume_lines(lines, shape, accept))
    }

    /// Reads the next row into `row`, starting with the sample. Returns `false` at the end of the file.
    #[inline]
    pub fn read_row(&mut self, row: &mut Row) -> Result<bool, LineError> {
        let Some(sampled) = self.sample.pop_front() else { return self.source.read_row(row) };
        *row = sampled;
        Ok(true)
    }
}
