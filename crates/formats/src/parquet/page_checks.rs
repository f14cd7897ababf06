//! The bounds checks that the `parquet` crate omits. Without them it panics on a damaged page, which aborts a worker.

use bytes::Bytes;
use parquet::basic::{Encoding, Type};
use parquet::column::page::Page;
use parquet::schema::types::ColumnDescriptor;

/// Whether `encoding` starts with delta-encoded lengths, which the library decodes all at once.
pub(super) fn has_length_list(encoding: Encoding) -> bool {
    matches!(encoding, Encoding::DELTA_LENGTH_BYTE_ARRAY | Encoding::DELTA_BYTE_ARRAY)
}

/// Makes the decompressed `page` of a flat `column` safe to decode. Returns `None` if it is certainly damaged.
pub(super) fn sanitize_page(page: &mut Page, column: &ColumnDescriptor) -> Option<()> {
    let (value_count, values_start) = (page.num_values() as usize, find_values_start(page, column)?);
    let is_dictionary = page.is_dictionary_page();
    let (Page::DataPage { buf, encoding, .. }
    | Page::DataPageV2 { buf, encoding, .. }
    | Page::DictionaryPage { buf, encoding, .. }) = page;
    let values = buf.get(values_start..)?;
    if (is_dictionary && value_count / 8 > values.len())
        || (column.physical_type() == Type::FIXED_LEN_BYTE_ARRAY && column.type_length() <= 0)
    {
        return None;
    }
    match *encoding {
        _ if column.physical_type() == Type::BYTE_ARRAY
            && (is_dictionary || *encoding == Encoding::PLAIN) =>
        {
            // Only the levels determine how many values are read. If that is too many, the decoder reads this
            // sentinel length, which exceeds every page, and returns an error.
            let end = values_start + measure_byte_arrays(values, value_count);
            *buf = Bytes::from([&buf[..end], &i32::MAX.to_le_bytes()].concat());
        }
        Encoding::DELTA_BINARY_PACKED if DeltaHeader::read_from(&mut &*values)?.value_count == 0 => {
            // The delta decoder assumes a first value, and the plain decoder does not.
            (*encoding, *buf) = (Encoding::PLAIN, buf.slice(..values_start));
        }
        _ if has_length_list(*encoding) => {
            let mut remaining = values;
            let length_count = skip_delta_list(&mut remaining, value_count)?;
            // A list of prefix lengths is followed by one of suffix lengths.
            if *encoding == Encoding::DELTA_BYTE_ARRAY
                && skip_delta_list(&mut remaining, value_count)? != length_count
            {
                return None;
            }
        }
        _ => {}
    }
    Some(())
}

/// Returns the offset at which the definition levels of `page` end.
fn find_values_start(page: &Page, column: &ColumnDescriptor) -> Option<usize> {
    match page {
        Page::DataPageV2 { def_levels_byte_len, rep_levels_byte_len, .. } => {
            Some(def_levels_byte_len.checked_add(*rep_levels_byte_len)? as usize)
        }
        Page::DataPage { buf, num_values, def_level_encoding, .. } if column.max_def_level() > 0 => {
            if *def_level_encoding == Encoding::RLE {
                return read_length(buf)?.checked_add(4);
            }
            let bit_width = column.max_def_level().ilog2() + 1;
            (u64::from(*num_values) * u64::from(bit_width)).div_ceil(8).try_into().ok()
        }
        Page::DataPage { .. } | Page::DictionaryPage { .. } => Some(0),
    }
}

fn read_length(bytes: &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.first_chunk()?) as usize)
}

/// Returns the number of bytes that the complete length-prefixed values take, up to `max_count` of them.
fn measure_byte_arrays(values: &[u8], max_count: usize) -> usize {
    let remainders =
        std::iter::successors(Some(values), |remaining| remaining.get(4..)?.get(read_length(remaining)?..));
    values.len() - remainders.take(max_count.saturating_add(1)).last().map_or(0, <[u8]>::len)
}

/// Reads an unsigned LEB128 integer from the start of `bytes`, and advances `bytes` past it.
fn read_varint(bytes: &mut &[u8]) -> Option<u64> {
    let length = bytes.iter().take(10).position(|byte| byte & 0x80 == 0)? + 1;
    Some(bytes.split_off(..length)?.iter().rev().fold(0, |value, byte| value << 7 | u64::from(byte & 0x7F)))
}

/// The header of a list in the `DELTA_BINARY_PACKED` encoding.
struct DeltaHeader {
    miniblocks_per_block: usize,
    values_per_miniblock: usize,
    value_count: usize,
}

impl DeltaHeader {
    /// Reads the header and the first value from the start of `bytes`, and advances `bytes` past them.
    fn read_from(bytes: &mut &[u8]) -> Option<Self> {
        /// Writers use 128 to 2,048. The limit keeps the size of a block within 32 bits.
        const MAX_BLOCK_SIZE: usize = 1 << 20;
        let mut read_size = || usize::try_from(read_varint(bytes)?).ok();
        let (block_size, miniblocks_per_block, value_count) = (read_size()?, read_size()?, read_size()?);
        read_varint(bytes)?;
        let values_per_miniblock = block_size.checked_div(miniblocks_per_block)?;
        let header = Self { miniblocks_per_block, values_per_miniblock, value_count };
        (values_per_miniblock > 0 && block_size <= MAX_BLOCK_SIZE).then_some(header)
    }
}

/// Advances `bytes` past a delta-encoded list of at most `max_count` values, and returns its number of values.
fn skip_delta_list(bytes: &mut &[u8], max_count: usize) -> Option<usize> {
    let header = DeltaHeader::read_from(bytes).filter(|header| header.value_count <= max_count)?;
    let mut miniblocks_left = header.value_count.saturating_sub(1).div_ceil(header.values_per_miniblock);
    while miniblocks_left > 0 {
        let _min_delta = read_varint(bytes)?;
        let bit_widths = bytes.split_off(..header.miniblocks_per_block)?;
        for &bit_width in bit_widths.iter().take(miniblocks_left) {
            bytes.split_off(..usize::from(bit_width) * header.values_per_miniblock / 8)?;
        }
        miniblocks_left = miniblocks_left.saturating_sub(header.miniblocks_per_block);
    }
    Some(header.value_count)
}
