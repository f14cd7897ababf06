//! Reads the pages of a Parquet column chunk, and decompresses them within a size limit.
//!
//! The library's codecs are not used: they trust the size that a page declares, and its Zstandard codec is in C.

use std::io::Read;
use std::sync::Arc;

use bytes::Bytes;
use flate2::read::MultiGzDecoder;
use idokoro_schema::{ReadErrorKind, limits};
use parquet::basic::{Compression, CompressionCodec};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::schema::types::ColumnDescPtr;
use ruzstd::decoding::StreamingDecoder;

use super::make_parquet_error;
use super::page_checks::{has_length_list, sanitize_page};

type DecompressFn = fn(&[u8], &mut Vec<u8>) -> Result<()>;

pub(super) struct Pages {
    raw_pages: SerializedPageReader<Bytes>,
    /// The codec, or `None` if the pages are uncompressed.
    codec: Option<DecompressFn>,
    column: ColumnDescPtr,
}

impl Pages {
    /// Creates a page reader for `chunk`, whose stored content is `bytes`.
    pub fn new(chunk: &ColumnChunkMetaData, bytes: Vec<u8>) -> Result<Self, ReadErrorKind> {
        let codec: Option<DecompressFn> = match chunk.compression_codec() {
            CompressionCodec::UNCOMPRESSED => None,
            CompressionCodec::SNAPPY => Some(decompress_snappy),
            CompressionCodec::GZIP => {
                Some(|compressed, page| append_decompressed(MultiGzDecoder::new(compressed), page))
            }
            CompressionCodec::ZSTD => Some(|compressed, page| {
                append_decompressed(StreamingDecoder::new(compressed).map_err(make_general_error)?, page)
            }),
            other => return Err(ReadErrorKind::ParquetCodec(format!("{other:?}"))),
        };
        // The library is given an uncompressed file that starts with the chunk, so that it returns the raw pages.
        let chunk = chunk.clone().into_builder().set_compression(Compression::UNCOMPRESSED);
        let chunk = chunk
            .set_dictionary_page_offset(None)
            .set_data_page_offset(0)
            .build()
            .map_err(make_parquet_error)?;
        let raw_pages = SerializedPageReader::new(Arc::new(Bytes::from(bytes)), &chunk, 0, None)
            .map_err(make_parquet_error)?;
        Ok(Self { raw_pages, codec, column: chunk.column_descr_ptr() })
    }
}

fn make_general_error(error: impl ToString) -> ParquetError {
    ParquetError::General(error.to_string())
}

/// Converts an `error` from reading pages to a read error kind.
pub(super) fn convert_page_error(error: ParquetError) -> ReadErrorKind {
    match error {
        ParquetError::External(error) if error.is::<PageTooLargeError>() => ReadErrorKind::ParquetTooLarge,
        error => make_parquet_error(error),
    }
}

#[derive(Debug)]
struct PageTooLargeError;

impl std::fmt::Display for PageTooLargeError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a page is past the limit")
    }
}

impl std::error::Error for PageTooLargeError {}

fn check_size(bytes: u64) -> Result<()> {
    if bytes > limits::MAX_PARQUET_PAGE_BYTES {
        Err(ParquetError::External(PageTooLargeError.into()))
    } else {
        Ok(())
    }
}

fn append_decompressed(decoder: impl Read, page: &mut Vec<u8>) -> Result<()> {
    check_size(decoder.take(limits::MAX_PARQUET_PAGE_BYTES + 1).read_to_end(page)? as u64)
}

fn decompress_snappy(compressed: &[u8], page: &mut Vec<u8>) -> Result<()> {
    check_size(snap::raw::decompress_len(compressed).map_err(make_general_error)? as u64)?;
    page.extend(snap::raw::Decoder::new().decompress_vec(compressed).map_err(make_general_error)?);
    Ok(())
}

impl Pages {
    fn decompress_page(&self, page: &mut Page) -> Result<()> {
        // A version 2 data page starts with its levels, which are never compressed.
        let (buffer, levels) = match page {
            Page::DataPageV2 { is_compressed: false, .. } => return Ok(()),
            Page::DataPageV2 { buf, def_levels_byte_len, rep_levels_byte_len, .. } => {
                (buf, def_levels_byte_len.saturating_add(*rep_levels_byte_len) as usize)
            }
            Page::DictionaryPage { buf, .. } | Page::DataPage { buf, .. } => (buf, 0),
        };
        let (levels, compressed) =
            buffer.split_at_checked(levels).ok_or_else(|| make_general_error("levels"))?;
        if let Some(unpack) = self.codec.filter(|_| !compressed.is_empty()) {
            let mut decompressed = levels.to_vec();
            unpack(compressed, &mut decompressed)?;
            *buffer = decompressed.into();
        }
        Ok(())
    }
}

impl PageReader for Pages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        let Some(mut page) = self.raw_pages.get_next_page()? else { return Ok(None) };
        // The library allocates for as many values as a dictionary or a list of lengths declares.
        if page.is_dictionary_page() || has_length_list(page.encoding()) {
            check_size(u64::from(page.num_values()) * 4)?;
        }
        self.decompress_page(&mut page)?;
        sanitize_page(&mut page, &self.column)
            .ok_or_else(|| make_general_error("a page's lengths do not match its content"))?;
        Ok(Some(page))
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.raw_pages.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.raw_pages.skip_next_page()
    }
}

impl Iterator for Pages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}
