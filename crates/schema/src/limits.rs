//! The size limits on inputs and outputs. `docs/input.md` lists the same values.

use crate::ReadErrorKind;

const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

/// The maximum size of one line or quoted record. A page of 500 posts from Twitter's v2 API is about 3 MiB.
pub const MAX_LINE_BYTES: u64 = 16 * MIB;
/// The maximum number of columns in a table.
pub const MAX_COLUMNS: usize = 16_384;
/// The maximum nesting depth in JSON, XML, GML and Parquet.
pub const MAX_NESTING_DEPTH: usize = 128;
/// The maximum decompressed size of a file. The paper's whole crawl is about 9 GiB.
pub const MAX_DECOMPRESSED_BYTES: u64 = 256 * GIB;
/// The maximum ratio of decompressed to compressed size. Real text has a ratio under 30.
pub const MAX_COMPRESSION_RATIO: u64 = 200;
/// The decompressed size up to which [`MAX_COMPRESSION_RATIO`] is not enforced.
pub const RATIO_THRESHOLD_BYTES: u64 = 64 * MIB;
/// The maximum size of a workbook, which is read into memory. A full sheet of ten columns decompresses to about 500
/// MiB.
pub const MAX_WORKBOOK_BYTES: u64 = GIB;
/// The maximum size of a buffered Parquet row group, or of a compressed or piped file whose format needs seeking.
pub const MAX_BUFFERED_BYTES: u64 = GIB;
/// The maximum size of one decompressed Parquet page, or of the metadata.
pub const MAX_PARQUET_PAGE_BYTES: u64 = 256 * MIB;
/// The row count above which Parquet may have at most [`MAX_COMPRESSION_RATIO`] rows per byte read.
pub const PARQUET_RATIO_THRESHOLD_ROWS: u64 = 10_000_000;
/// The maximum size of a run record.
pub const MAX_RECORD_BYTES: u64 = 4 * MIB;
/// The maximum number of rows listed by line number for each reason. All rows are counted.
pub const MAX_LISTED_ROWS: usize = 100_000;
/// The maximum number of data rows in a sheet: Excel's limit minus the header.
pub const MAX_XLSX_ROWS: usize = 1_048_575;
/// Excel's limit for one cell, in UTF-16 code units.
pub const MAX_XLSX_CELL_CHARS: usize = 32_767;
/// The maximum number of follows in a browser tab, which has at most 4 GiB of memory.
pub const MAX_BROWSER_FOLLOWS: usize = 120_000_000;
/// The maximum number of posts in a browser tab.
pub const MAX_BROWSER_POSTS: usize = 2_000_000;

/// The number of unlabelled users up to which none is pruned, so that the import report describes the whole graph.
pub const PRUNING_THRESHOLD_USERS: usize = 2_000_000;

/// Returns the limit for the current platform, with the error to report if it is exceeded.
pub fn select_platform_limit(
    browser_limit: usize,
    native_limit: (usize, ReadErrorKind),
) -> (usize, ReadErrorKind) {
    if cfg!(target_family = "wasm") {
        (browser_limit, ReadErrorKind::TooLargeForBrowser)
    } else {
        native_limit
    }
}
