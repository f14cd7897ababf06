//! Decodes one column of a Parquet row group to the text that a CSV file would contain.

use std::fmt::Write;

use idokoro_schema::ReadErrorKind;
use jiff::Timestamp;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::{ByteArray, DataType};
use parquet::errors::Result as ParquetResult;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::schema::types::ColumnDescriptor;

use super::make_parquet_error;
use super::pages::{Pages, convert_page_error};
use crate::cells::format_number;

const NANOS_PER_DAY: i128 = 86_400_000_000_000;

enum Value {
    Integer(i128),
    /// A value, and the magnitude from which its type cannot represent every integer.
    Float(f64, f64),
    Bytes(ByteArray),
    Boolean(bool),
}

/// The interpretation of a column's integers or bytes.
#[derive(Clone, Copy)]
enum ValueType {
    Plain,
    Unsigned,
    Decimal {
        scale: u32,
    },
    /// A count from the Unix epoch or from midnight, in steps of `unit` nanoseconds, formatted with `pattern`.
    Time {
        unit: i128,
        pattern: &'static str,
    },
}

impl ValueType {
    fn from_descriptor(column: &ColumnDescriptor) -> Self {
        use ConvertedType as Converted;
        const UTC_PATTERN: &str = "%Y-%m-%dT%H:%M:%SZ";
        let nanos = |unit: &TimeUnit| match unit {
            TimeUnit::MILLIS => 1_000_000,
            TimeUnit::MICROS => 1_000,
            TimeUnit::NANOS => 1,
        };
        let time = |unit, pattern| Self::Time { unit, pattern };
        match (column.logical_type_ref(), column.converted_type()) {
            (Some(LogicalType::Timestamp(stamp)), _) if stamp.is_adjusted_to_u_t_c => {
                time(nanos(&stamp.unit), UTC_PATTERN)
            }
            (Some(LogicalType::Timestamp(stamp)), _) => time(nanos(&stamp.unit), "%Y-%m-%d %H:%M:%S"),
            (Some(LogicalType::Time(clock)), _) => time(nanos(&clock.unit), "%H:%M:%S"),
            (_, Converted::TIMESTAMP_MILLIS) => time(1_000_000, UTC_PATTERN),
            (_, Converted::TIMESTAMP_MICROS) => time(1_000, UTC_PATTERN),
            (_, Converted::DATE) => time(NANOS_PER_DAY, "%Y-%m-%d"),
            (_, Converted::DECIMAL) => Self::Decimal { scale: column.type_scale().unsigned_abs() },
            (_, Converted::UINT_32 | Converted::UINT_64) => Self::Unsigned,
            _ if column.physical_type() == parquet::basic::Type::INT96 => time(1_000_000, UTC_PATTERN),
            _ => Self::Plain,
        }
    }

    fn write_number(self, number: i128, text: &mut String) -> std::fmt::Result {
        match self {
            Self::Time { unit, pattern } => {
                let seconds = i64::try_from(number.saturating_mul(unit).div_euclid(1_000_000_000)).ok();
                match seconds.and_then(|seconds| Timestamp::from_second(seconds).ok()) {
                    Some(time) => write!(text, "{}", time.strftime(pattern)),
                    None => write!(text, "{number}"),
                }
            }
            Self::Decimal { scale: scale @ 1..=38 } => {
                let (sign, magnitude, divisor) =
                    (if number < 0 { "-" } else { "" }, number.unsigned_abs(), 10_u128.pow(scale));
                write!(text, "{sign}{}.{:02$}", magnitude / divisor, magnitude % divisor, scale as usize)
            }
            Self::Plain | Self::Unsigned | Self::Decimal { .. } => write!(text, "{number}"),
        }
    }
}

pub(super) struct Column {
    reader: ColumnReader,
    value_type: ValueType,
    /// The definition level of a row that has a value.
    max_definition_level: i16,
    /// The definition levels left in the batch. It is empty if the column is not nullable.
    levels: std::vec::IntoIter<i16>,
    values: std::vec::IntoIter<Value>,
    text: String,
}

/// Reads up to `rows` rows, and returns their number, their definition levels and their values.
fn read_batch<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    rows: usize,
    to_value: impl Fn(T::T) -> Value,
) -> ParquetResult<(usize, Vec<i16>, Vec<Value>)> {
    let (mut levels, mut values) = (Vec::new(), Vec::new());
    let (row_count, ..) = reader.read_records(rows, Some(&mut levels), None, &mut values)?;
    Ok((row_count, levels, values.into_iter().map(to_value).collect()))
}

impl Column {
    /// Creates a decoder for `chunk`, whose stored content is `bytes`.
    pub fn new(chunk: &ColumnChunkMetaData, bytes: Vec<u8>) -> Result<Self, ReadErrorKind> {
        let descriptor = chunk.column_descr_ptr();
        Ok(Self {
            value_type: ValueType::from_descriptor(&descriptor),
            max_definition_level: descriptor.max_def_level(),
            reader: get_column_reader(descriptor, Box::new(Pages::new(chunk, bytes)?)),
            levels: Default::default(),
            values: Default::default(),
            text: String::new(),
        })
    }

    /// Decodes the next batch of exactly `rows` rows.
    pub fn decode_batch(&mut self, rows: usize) -> Result<(), ReadErrorKind> {
        use ColumnReader::*;
        let is_unsigned = matches!(self.value_type, ValueType::Unsigned);
        let batch = match &mut self.reader {
            BoolColumnReader(reader) => read_batch(reader, rows, Value::Boolean),
            Int32ColumnReader(reader) if is_unsigned => {
                read_batch(reader, rows, |n| Value::Integer(n.cast_unsigned().into()))
            }
            Int64ColumnReader(reader) if is_unsigned => {
                read_batch(reader, rows, |n| Value::Integer(n.cast_unsigned().into()))
            }
            Int32ColumnReader(reader) => read_batch(reader, rows, |n| Value::Integer(n.into())),
            Int64ColumnReader(reader) => read_batch(reader, rows, |n| Value::Integer(n.into())),
            Int96ColumnReader(reader) => {
                read_batch(reader, rows, |time| Value::Integer(time.to_millis().into()))
            }
            FloatColumnReader(reader) => read_batch(reader, rows, |n| Value::Float(n.into(), 2_f64.powi(24))),
            DoubleColumnReader(reader) => read_batch(reader, rows, |n| Value::Float(n, 2_f64.powi(53))),
            ByteArrayColumnReader(reader) => read_batch(reader, rows, Value::Bytes),
            FixedLenByteArrayColumnReader(reader) => {
                read_batch(reader, rows, |bytes| Value::Bytes(bytes.into()))
            }
        };
        let (row_count, levels, values) = batch.map_err(convert_page_error)?;
        (self.levels, self.values) = (levels.into_iter(), values.into_iter());
        if row_count == rows { Ok(()) } else { Err(make_parquet_error("EOF")) }
    }

    /// Returns the next row's value as text. A null is empty, and bytes that are not UTF-8 are in hexadecimal.
    pub fn read_text(&mut self) -> Result<&str, ReadErrorKind> {
        self.text.clear();
        if self.max_definition_level > 0 && self.levels.next() != Some(self.max_definition_level) {
            return Ok("");
        }
        let text = &mut self.text;
        let written = match (self.values.next().ok_or_else(|| make_parquet_error("EOF"))?, self.value_type) {
            (Value::Integer(number), value_type) => value_type.write_number(number, text),
            (Value::Float(number, _), _) if number.is_nan() => Ok(()),
            (Value::Float(number, exact_limit), _) => text.write_str(&format_number(number, exact_limit)),
            (Value::Boolean(value), _) => write!(text, "{value}"),
            // A big-endian two's complement integer.
            (Value::Bytes(bytes), value_type @ ValueType::Decimal { .. }) if bytes.len() <= 16 => {
                let sign = if bytes.data().first().is_some_and(|&byte| byte >= 0x80) { -1 } else { 0 };
                value_type.write_number(
                    bytes.data().iter().fold(sign, |number, &byte| number << 8 | i128::from(byte)),
                    text,
                )
            }
            (Value::Bytes(bytes), _) => match str::from_utf8(bytes.data()) {
                Ok(string) => text.write_str(string),
                Err(_) => bytes.data().iter().try_for_each(|byte| write!(text, "{byte:02x}")),
            },
        };
        written.map_err(make_parquet_error)?;
        Ok(text)
    }
}
