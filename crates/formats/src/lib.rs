//! Converts the bytes of an input file to rows of text cells.
//!
//! [`decompress_file`] removes gzip or zip compression. [`open_table`] then detects the encoding and the format, and
//! returns a [`table::Table`]. Every format implements [`table::RowSource`]. [`layout::Layout`] finds the header and
//! the role of each column, and [`cells`] and [`times`] parse single values.
//!
//! ```
//! use idokoro_formats::table::{FileCursor, Row};
//! use idokoro_formats::{ReadRequest, decompress_file, open_table};
//! use idokoro_schema::{Input, InputKind, ReadOptions};
//!
//! let input = Input::from_bytes("follows.csv", "alice,bob\n");
//! let request = ReadRequest { kind: InputKind::Edges, file_name: &input.name, options: &ReadOptions::default() };
//! let table = open_table(decompress_file(&FileCursor::new(input.reader, input.size), request)?, request)?;
//! assert_eq!(table.sample.front().map(|row: &Row| row.get_cell(1)), Some("bob"));
//! # Ok::<(), idokoro_schema::LineError>(())
//! ```

#![warn(missing_docs)]

mod archive;
pub mod cells;
mod decoder_panics;
mod delimited;
mod file_size;
mod graphs;
mod json_table;
pub mod layout;
mod open;
mod parquet;
mod parts;
mod posts;
mod registry;
mod spec;
pub mod table;
pub mod times;
mod workbook;

pub use decoder_panics::{DECODER_PANIC_DETAIL, silence_decoder_panics};
pub use file_size::get_uncompressed_size;
pub use open::{decompress_file, open_table};
pub use registry::{get_supported_kinds, list_selectable_formats};
pub use spec::ReadRequest;
pub use table::find_encoding;
