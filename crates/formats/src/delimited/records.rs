//! Parses lines of delimited text into rows, for a given delimiter.

use csv_core::ReadFieldResult;
use idokoro_schema::{Delimiter, LineError, ReadErrorKind, limits};

use super::stray_quotes::StrayQuoteDetector;
use crate::table::{Lines, Row, RowKind, RowSource};

/// The maximum number of comments before the table that are remembered.
const MAX_LEADING_COMMENTS: usize = 20;

pub(super) struct RecordParser {
    lines: Lines,
    delimiter: Delimiter,
    /// The cell count of most rows, if it is known.
    expected_len: Option<usize>,
    quoted_parser: Box<QuotedLineParser>,
    quote_detector: StrayQuoteDetector,
    /// Whether the table has started. From then on, a full-width row with a comment marker is data.
    pub is_in_table: bool,
    /// The comments before the table, which recur in concatenated files.
    leading_comments: Vec<String>,
    /// Whether every string is quoted, as R does. An unquoted `NA` is then a missing value.
    quotes_all_text: bool,
}

impl RecordParser {
    /// Creates a parser of `lines`. `expected_len` is the cell count of most rows, if it is known.
    pub fn new(lines: Lines, delimiter: Delimiter, expected_len: Option<usize>) -> Self {
        Self {
            lines,
            delimiter,
            expected_len,
            quoted_parser: QuotedLineParser::new(delimiter).into(),
            quote_detector: StrayQuoteDetector::default(),
            is_in_table: false,
            leading_comments: Vec::new(),
            quotes_all_text: false,
        }
    }

    /// Reads the rest of a record whose first line, in `record`, left a quote open.
    #[cold]
    fn finish_record(&mut self, mut record: String, row: &mut Row) -> Result<(), ReadErrorKind> {
        loop {
            let line =
                self.lines.read_line().map_err(|error| error.cause)?.ok_or(ReadErrorKind::UnclosedQuote)?.1;
            record.extend(["\n", line]);
            if record.len() as u64 > limits::MAX_LINE_BYTES {
                return Err(ReadErrorKind::UnclosedQuote);
            }
            if self.quoted_parser.feed_line(line, row, self.quotes_all_text) {
                return self
                    .expected_len
                    .map_or(Ok(()), |len| self.quote_detector.validate_record(&record, self.delimiter, len));
            }
        }
    }
}

/// Returns the text after the comment marker, or `None` if `line` is not a comment.
pub(super) fn strip_comment_marker(line: &str) -> Option<&str> {
    match line.as_bytes() {
        [b'#' | b'%', ..] if !line.starts_with("#N/A") => Some(&line[1..]),
        [b'/', b'/', ..] => Some(&line[2..]),
        _ => None,
    }
}

/// Returns whether a `line` with a comment marker could be a data row of `len` cells.
pub(super) fn is_full_row(line: &str, delimiter: Delimiter, len: usize) -> bool {
    let is_marker_attached =
        strip_comment_marker(line).is_some_and(|text| !text.starts_with([' ', '\t', '#', '%']));
    let mut row = Row::default();
    if split_unquoted(line, delimiter, &mut row) {
        return is_marker_attached && row.len() == len;
    }
    let is_complete = QuotedLineParser::new(delimiter).feed_line(line, &mut row, false);
    is_marker_attached && if is_complete { row.len() == len } else { row.len() < len }
}

fn split_words(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '\t', '\u{3000}']).filter(|word| !word.is_empty())
}

/// Splits `line` into `row`. Returns `false`, and adds no cells, if the line has a quote.
#[inline]
fn split_unquoted(line: &str, delimiter: Delimiter, row: &mut Row) -> bool {
    if delimiter != Delimiter::Space {
        return row.split_line(line, delimiter.to_byte());
    }
    if line.contains('"') {
        return false;
    }
    split_words(line).take(limits::MAX_COLUMNS + 1).for_each(|word| row.push(word));
    true
}

impl RowSource for RecordParser {
    fn read_row(&mut self, row: &mut Row) -> Result<bool, LineError> {
        let Some((number, line)) = self.lines.read_line()? else { return Ok(false) };
        if let Some(text) = strip_comment_marker(line) {
            let is_data = self.is_in_table
                && self.expected_len.is_some_and(|len| is_full_row(line, self.delimiter, len))
                && !self.leading_comments.iter().any(|comment| comment == line);
            if !is_data {
                if !self.is_in_table && self.leading_comments.len() < MAX_LEADING_COMMENTS {
                    self.leading_comments.push(line.into());
                }
                row.reset(number, RowKind::Comment);
                split_unquoted(&text.replace('"', ""), self.delimiter, row);
                return Ok(true);
            }
        }
        row.reset(number, RowKind::Data);
        if split_unquoted(line, self.delimiter, row) {
            if self.quotes_all_text {
                row.clear_cells("NA");
            }
        } else {
            row.starts_quoted = line.starts_with('"');
            if self.quoted_parser.feed_line(line, row, self.quotes_all_text) {
                self.quotes_all_text |= !self.is_in_table && line.matches('"').count() == 2 * row.len();
            } else {
                let record = line.to_owned();
                self.finish_record(record, row).map_err(|cause| cause.at_line(number))?;
            }
        }
        self.is_in_table = self.is_in_table || row.width() > 0 && Some(row.len()) >= self.expected_len;
        if row.len() > limits::MAX_COLUMNS {
            Err(ReadErrorKind::TooManyColumns.at_line(number))
        } else {
            Ok(true)
        }
    }

    fn get_lines_mut(&mut self) -> Option<&mut Lines> {
        Some(&mut self.lines)
    }
}

/// Parses lines that contain quotes with `csv-core`. A record may span several lines.
struct QuotedLineParser {
    reader: csv_core::Reader,
    delimiter: Delimiter,
    field: Vec<u8>,
    /// Whether the field so far has had a quote.
    has_quote: bool,
}

impl QuotedLineParser {
    fn new(delimiter: Delimiter) -> Self {
        // R's `write.table` separates with spaces, and writes a quote within a text as `\"`.
        let escape = (delimiter == Delimiter::Space).then_some(b'\\');
        let reader = csv_core::ReaderBuilder::new().delimiter(delimiter.to_byte()).escape(escape).build();
        Self { reader, delimiter, field: Vec::new(), has_quote: false }
    }

    /// Parses `line` into `row`, and returns whether it ended the record.
    fn feed_line(&mut self, line: &str, row: &mut Row, bare_na_is_empty: bool) -> bool {
        let mut output = [0; 256];
        for mut input in [line.as_bytes(), b"\n"] {
            while !input.is_empty() {
                // Handwritten files have `a, "b"`, but `csv-core` recognizes a quote only at the start of a field.
                while self.field.is_empty() && input.len() > 1 && input[0] == b' ' {
                    input = &input[1..];
                }
                self.has_quote |= input[0] == b'"';
                let (result, consumed, written) = self.reader.read_field(input, &mut output);
                input = &input[consumed..];
                self.field.extend_from_slice(&output[..written]);
                let ReadFieldResult::Field { record_end } = result else { continue };
                let is_trailing_space = self.delimiter == Delimiter::Space
                    && record_end
                    && self.field.is_empty()
                    && !self.has_quote;
                if !std::mem::take(&mut self.has_quote) && bare_na_is_empty && self.field == b"NA" {
                    self.field.clear();
                }
                if !is_trailing_space && row.len() <= limits::MAX_COLUMNS {
                    row.push(&String::from_utf8_lossy(&self.field));
                }
                self.field.clear();
                if record_end {
                    return true;
                }
            }
        }
        false
    }
}
