//! Determines the size of an input's content without decompressing it.

use std::io::Read;

use idokoro_schema::Input;

use crate::table::GZIP_SIGNATURE;
use crate::{archive, parquet};

/// The signatures of gzip, zip (which includes most workbooks) and Parquet.
const COMPRESSED_SIGNATURES: [&[u8]; 3] = [GZIP_SIGNATURE, archive::SIGNATURE, parquet::SIGNATURE];

/// Returns the size of `input` in bytes, or `None` if it is compressed, unreadable or a stream.
pub fn get_uncompressed_size(input: Input) -> Option<u64> {
    let mut header = Vec::new();
    input.reader.take(4).read_to_end(&mut header).ok()?;
    input.size.filter(|_| !COMPRESSED_SIGNATURES.iter().any(|signature| header.starts_with(signature)))
}
