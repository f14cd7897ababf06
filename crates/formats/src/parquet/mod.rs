//! Reads Parquet one row group at a time. A struct field is a column named like `user.id`; lists and maps are
//! skipped.

mod column;
mod page_checks;
mod pages;

use std::io::Read;

use idokoro_schema::{LineError, ReadErrorKind, limits};
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};

use self::column::Column;
use crate::decoder_panics::catch_decoder_panic;
use crate::table::{FileCursor, Row, RowKind, RowSource};

pub(crate) const SIGNATURE: &[u8] = b"PAR1";
/// The maximum numbers of rows and of cells that are decoded in one batch.
const MAX_BATCH_ROWS: usize = 1024;
const MAX_BATCH_CELLS: usize = 1 << 18;

pub(crate) struct ParquetReader {
    file: FileCursor,
    metadata: ParquetMetaData,
    /// The indices of the leaf columns that hold one value per row.
    flat_columns: Vec<usize>,
    groups_read: usize,
    /// The column decoders of the current row group.
    columns: Vec<Column>,
    rows_left_in_group: u64,
    rows_left_in_batch: usize,
    rows_read: u64,
}

fn make_parquet_error(error: impl ToString) -> ReadErrorKind {
    ReadErrorKind::CorruptParquet(error.to_string())
}

fn read_range(file: &FileCursor, start: u64, length: u64) -> Result<Vec<u8>, ReadErrorKind> {
    let mut bytes = Vec::new();
    let read = file.with_position(start).take(length).read_to_end(&mut bytes);
    let read = read.map_err(|error| ReadErrorKind::Unreadable(error.to_string()))?;
    if read as u64 == length { Ok(bytes) } else { Err(make_parquet_error("EOF")) }
}

/// Reads the footer, which consists of the metadata, its four-byte length and the signature.
fn read_metadata(file: &FileCursor) -> Result<ParquetMetaData, ReadErrorKind> {
    let end = file.size.unwrap_or(0).saturating_sub(8);
    let tail = read_range(file, end, 8)?;
    let length = tail
        .strip_suffix(SIGNATURE)
        .and_then(|length| length.try_into().ok())
        .ok_or_else(|| make_parquet_error("EOF"))?;
    let length = u64::from(u32::from_le_bytes(length));
    if length > limits::MAX_PARQUET_PAGE_BYTES {
        return Err(ReadErrorKind::ParquetTooLarge);
    }
    ParquetMetaDataReader::decode_metadata(&read_range(file, end.saturating_sub(length), length)?)
        .map_err(make_parquet_error)
}

impl ParquetReader {
    /// Reads the metadata of `file` and checks it against the limits on columns and nesting.
    pub fn open(file: FileCursor) -> Result<Self, ReadErrorKind> {
        let metadata = catch_decoder_panic(ReadErrorKind::CorruptParquet, || read_metadata(&file))?;
        let leaves = metadata.file_metadata().schema_descr().columns();
        if leaves.len() > limits::MAX_COLUMNS {
            return Err(ReadErrorKind::TooManyColumns);
        }
        if leaves.iter().any(|leaf| leaf.path().parts().len() > limits::MAX_NESTING_DEPTH) {
            return Err(ReadErrorKind::TooDeep);
        }
        let flat_columns = (0..leaves.len()).filter(|&leaf| leaves[leaf].max_rep_level() == 0).collect();
        Ok(Self {
            file,
            metadata,
            flat_columns,
            groups_read: 0,
            columns: Vec::new(),
            rows_left_in_group: 0,
            rows_left_in_batch: 0,
            rows_read: 0,
        })
    }

    /// Loads the next row group. Returns `false` if there is none.
    fn load_next_group(&mut self) -> Result<bool, ReadErrorKind> {
        let Some(group) = self.metadata.row_groups().get(self.groups_read) else { return Ok(false) };
        self.groups_read += 1;
        self.columns.clear();
        let mut remaining_bytes = limits::MAX_BUFFERED_BYTES;
        for &leaf in &self.flat_columns {
            let chunk = group.columns().get(leaf).ok_or_else(|| make_parquet_error("columns"))?;
            let start =
                chunk.dictionary_page_offset().filter(|&start| start > 0).unwrap_or(chunk.data_page_offset());
            let start = u64::try_from(start).map_err(make_parquet_error)?;
            let length = u64::try_from(chunk.compressed_size()).map_err(make_parquet_error)?;
            remaining_bytes = remaining_bytes.checked_sub(length).ok_or(ReadErrorKind::ParquetTooLarge)?;
            self.columns.push(Column::new(chunk, read_range(&self.file, start, length)?)?);
        }
        self.rows_left_in_group = u64::try_from(group.num_rows()).map_err(make_parquet_error)?;
        Ok(!self.columns.is_empty())
    }

    /// Decodes the next batch of rows. Returns `false` at the end of the file.
    fn load_next_batch(&mut self) -> Result<bool, ReadErrorKind> {
        while self.rows_left_in_group == 0 {
            if !self.load_next_group()? {
                return Ok(false);
            }
        }
        let rows = MAX_BATCH_ROWS.min(MAX_BATCH_CELLS / self.columns.len());
        let rows = self.rows_left_in_group.min(rows as u64) as usize;
        self.columns.iter_mut().try_for_each(|column| column.decode_batch(rows))?;
        self.rows_left_in_group -= rows as u64;
        self.rows_left_in_batch = rows;
        Ok(true)
    }
}

impl RowSource for ParquetReader {
    fn read_row(&mut self, row: &mut Row) -> Result<bool, LineError> {
        if self.rows_left_in_batch == 0
            && !catch_decoder_panic(ReadErrorKind::CorruptParquet, || self.load_next_batch())?
        {
            return Ok(false);
        }
        self.rows_left_in_batch -= 1;
        self.rows_read += 1;
        // Run-length encoding stores any number of equal values in a few bytes.
        let max_row_count = (self.file.get_bytes_read() * limits::MAX_COMPRESSION_RATIO)
            .max(limits::PARQUET_RATIO_THRESHOLD_ROWS);
        if self.rows_read > max_row_count {
            return Err(ReadErrorKind::DecompressedTooLarge.into());
        }
        row.reset(self.rows_read, RowKind::Data);
        let mut length = 0;
        for column in &mut self.columns {
            let text = column.read_text().map_err(|cause| cause.at_line(self.rows_read))?;
            length += text.len() as u64;
            if length > limits::MAX_LINE_BYTES {
                return Err(ReadErrorKind::LineTooLong.at_line(self.rows_read));
            }
            row.push(text);
        }
        Ok(true)
    }

    fn get_column_names(&self) -> Option<Vec<String>> {
        let leaves = self.metadata.file_metadata().schema_descr().columns();
        let names = self.flat_columns.iter().map(|&leaf| leaves[leaf].path().string());
        // pandas stores an unnamed index under such a name.
        Some(
            names.map(|name| if name.starts_with("__index_level_") { String::new() } else { name }).collect(),
        )
    }
}
