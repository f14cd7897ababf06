//! Reads delimited text. The delimiter is detected by parsing the start of the file with each candidate.

mod records;
mod stray_quotes;

use std::cmp::Reverse;

use idokoro_schema::{Delimiter, Format, InputKind, LineError, ReadErrorKind, ResolvedFormat};
use itertools::Itertools;
use strum::VariantArray;

use crate::cells::{is_digits, parse_degrees};
use crate::delimited::records::{RecordParser, is_full_row, strip_comment_marker};
use crate::layout::{MAX_HEADER_SEARCH_ROWS, has_required_headings};
use crate::spec::ReadRequest;
use crate::table::{Lines, Row, RowKind, RowSource, Table};

/// The delimiters that rarely occur inside an id, unlike a space.
const NON_SPACE_DELIMITERS: [char; 4] = ['\t', ';', ',', '|'];
const SAMPLE_ROW_COUNT: usize = 500;

pub(crate) fn open_table(mut lines: Lines, request: ReadRequest) -> Result<Table, LineError> {
    let start = lines.peek()?;
    let dialect = match request.options.delimiter.or_else(|| parse_declared_delimiter(start)) {
        Some(delimiter) => DialectCandidate::new(start, delimiter),
        None => detect_dialect(start, request)?,
    };
    let starts_with_data =
        request.options.header == Some(false) || dialect.starts_with_comment_like_row(start, request);
    let mut records = RecordParser::new(lines, dialect.delimiter, dialect.infer_row_len(request));
    records.is_in_table = starts_with_data;
    Table::new(
        Box::new(records),
        ResolvedFormat { delimiter: Some(dialect.delimiter), ..Format::Table.into() },
    )
}

/// Returns the delimiter that an Excel first line such as `sep=;` declares.
fn parse_declared_delimiter(text: &str) -> Option<Delimiter> {
    text.strip_prefix("sep=")?.lines().next()?.parse().ok()
}

/// The first rows of a file, parsed with one candidate delimiter.
struct DialectCandidate {
    delimiter: Delimiter,
    /// The non-empty data rows.
    rows: Vec<Row>,
    /// The comments before the first data row.
    comments: Vec<Row>,
}

impl DialectCandidate {
    fn new(text: &str, delimiter: Delimiter) -> Self {
        let mut records = RecordParser::new(Lines::from_text(text), delimiter, None);
        let (mut rows, mut comments, mut row) = (Vec::new(), Vec::new(), Row::default());
        // An error ends the sample. If this delimiter is selected, the error recurs when the file is read.
        while rows.len() < SAMPLE_ROW_COUNT && records.read_row(&mut row).unwrap_or(false) {
            match row.kind {
                _ if row.width() == 0 => {}
                RowKind::Data => rows.push(row.clone()),
                _ if rows.is_empty() => comments.push(row.clone()),
                _ => {}
            }
        }
        Self { delimiter, rows, comments }
    }

    fn count_rows(&self, predicate: impl Fn(&Row) -> bool) -> usize {
        self.rows.iter().filter(|row| predicate(row)).count()
    }

    /// Returns the first row that names the required columns.
    fn find_header(&self, request: ReadRequest) -> Option<&Row> {
        let is_header = |row: &&Row| has_required_headings(row, request.kind, request.options);
        self.rows.iter().take(MAX_HEADER_SEARCH_ROWS).find(is_header)
    }

    /// Returns the most frequent cell count and its number of rows. Ties go to the larger count, because title rows
    /// are short.
    fn find_modal_len(&self) -> Option<(usize, usize)> {
        self.rows.iter().map(Row::len).counts().into_iter().max_by_key(|&(len, rows)| (rows, len))
    }

    fn infer_row_len(&self, request: ReadRequest) -> Option<usize> {
        let modal_len = self.find_modal_len().map(|(len, _)| len);
        // With spaces as the delimiter, a title can be mistaken for a header.
        let header = self.find_header(request).filter(|_| self.delimiter != Delimiter::Space).map(Row::len);
        modal_len.max(header)
    }

    fn count_regular_rows(&self) -> usize {
        self.find_modal_len().map_or(0, |(_, rows)| rows)
    }

    /// Returns whether there is a multi-column header that at least half of the following rows match in width.
    fn has_header(&self, request: ReadRequest) -> bool {
        self.find_header(request).is_some_and(|header| {
            let below = self.count_rows(|row| row.line > header.line);
            // R omits the heading of its row names.
            let matches_width =
                |row: &Row| row.line > header.line && row.len() > 1 && row.width() <= header.len() + 1;
            header.width() > 1 && 2 * self.count_rows(matches_width) >= below
        })
    }

    /// Counts the rows that have several cells and no other delimiter inside an id.
    fn count_clean_rows(&self, kind: InputKind) -> usize {
        let is_decimal = |cell: &str| {
            cell.split_once(',').is_some_and(|(_, fraction)| is_digits(fraction))
                && parse_degrees(cell).is_some()
        };
        let has_delimiter = |cell: &str| cell.contains(NON_SPACE_DELIMITERS) && !is_decimal(cell);
        let id_column_count =
            if kind == InputKind::Edges || self.delimiter == Delimiter::Space { 2 } else { 1 };
        let is_clean = |row: &Row| {
            // A tab is practically never part of a value.
            self.delimiter == Delimiter::Tab
                || row.starts_quoted
                || !row.cells().take(id_column_count).any(has_delimiter)
        };
        self.count_rows(|row| row.len() > 1 && is_clean(row))
    }

    fn agrees_with(&self, other: &Self) -> bool {
        self.rows.iter().zip(&other.rows).all(|(row, other_row)| row.cells().eq(other_row.cells()))
    }

    /// Returns whether a headerless file starts with a row that resembles a comment, such as `#p,a`, and has more
    /// such rows later.
    fn starts_with_comment_like_row(&self, text: &str, request: ReadRequest) -> bool {
        let Some(len) = self.infer_row_len(request).filter(|_| self.delimiter != Delimiter::Space) else {
            return false;
        };
        let is_comment_like_row = |line: &&str| is_full_row(line, self.delimiter, len);
        let leading_comments =
            text.lines().take_while(|line| strip_comment_marker(line).is_some()).collect_vec();
        let is_header = |row: &Row| has_required_headings(row, request.kind, request.options);
        leading_comments.last().is_some_and(is_comment_like_row)
            && !self.comments.iter().chain(self.rows.first()).any(is_header)
            && text
                .lines()
                .skip(leading_comments.len())
                .take(SAMPLE_ROW_COUNT)
                .filter(is_comment_like_row)
                .any(|line| Some(&line) != leading_comments.last())
    }
}

fn detect_dialect(text: &str, request: ReadRequest) -> Result<DialectCandidate, ReadErrorKind> {
    let delimiters = Delimiter::VARIANTS.iter().copied().filter(|&delimiter| delimiter != Delimiter::None);
    let mut candidates = delimiters.map(|delimiter| DialectCandidate::new(text, delimiter)).collect_vec();

    // A header that names the required columns decides the delimiter.
    if let Some(index) = candidates.iter().position(|candidate| candidate.has_header(request)) {
        return Ok(candidates.swap_remove(index));
    }
    let unsplit = DialectCandidate::new(text, Delimiter::None);
    let is_one_cell = |header: &Row| !header.get_cell(0).contains(NON_SPACE_DELIMITERS);
    if unsplit
        .find_header(request)
        .is_some_and(|header| is_one_cell(header) && header.line == unsplit.rows[0].line)
    {
        return Ok(unsplit);
    }

    let max_clean_count =
        candidates.iter().map(|candidate| candidate.count_clean_rows(request.kind)).max().unwrap_or(0);
    candidates.retain(|candidate| match max_clean_count {
        0 => 2 * candidate.count_rows(|row| row.len() > 1) > candidate.rows.len(),
        _ => 10 * candidate.count_clean_rows(request.kind) >= 9 * max_clean_count,
    });
    candidates.sort_by_key(|candidate| Reverse(candidate.count_clean_rows(request.kind)));
    let mut candidates = candidates.into_iter();
    let Some(mut best) = candidates.next() else { return Ok(DialectCandidate::new(text, Delimiter::Comma)) };
    for other in candidates {
        best = select_better_dialect(best, other)?;
    }
    Ok(best)
}

/// Returns the candidate with more evidence, or an ambiguity error if neither is clearly better.
fn select_better_dialect(
    best: DialectCandidate,
    other: DialectCandidate,
) -> Result<DialectCandidate, ReadErrorKind> {
    let wins = |left: &DialectCandidate, right: &DialectCandidate| match (left.delimiter, right.delimiter) {
        // Manually aligned columns mix tabs and spaces.
        (Delimiter::Tab, Delimiter::Space) => {
            left.count_rows(|row| row.len() > 1) >= right.count_rows(|row| row.len() > 1)
                || right.count_regular_rows() < right.rows.len()
        }
        (Delimiter::Tab, _) => true,
        _ => 9 * left.count_regular_rows() > 10 * right.count_regular_rows(),
    };
    let is_tab_first = other.delimiter == Delimiter::Tab;
    let (first, second) = if is_tab_first { (other, best) } else { (best, other) };
    if first.agrees_with(&second) || wins(&first, &second) {
        Ok(first)
    } else if first.delimiter == Delimiter::Tab || wins(&second, &first) {
        Ok(second)
    } else {
        Err(ReadErrorKind::AmbiguousDelimiter([first.delimiter, second.delimiter]))
    }
}
