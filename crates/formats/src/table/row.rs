//! The row buffer that all formats read into.

use std::ops::Range;

use idokoro_schema::limits;

use crate::cells::{FORMULA_PREFIXES, is_alphanumeric, is_digits};

/// The classification of a row by its format's reader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RowKind {
    /// An ordinary row, which may also be a header, a title or blank.
    #[default]
    Data,
    /// A comment. The text after the marker is split into cells, because headers are often written as comments.
    Comment,
    /// A line of a JSON file that could not be parsed.
    NotJson,
    /// A profile without a post, in a file of posts.
    Profile,
}

/// The cells of one row. The buffer is reused between rows, so that reading does not allocate.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// The 1-based line number, or the row number in a format without lines.
    pub line: u64,
    /// Whether the row is data, a comment, invalid JSON or a profile.
    pub kind: RowKind,
    /// Whether its first cell was written in quotes.
    pub starts_quoted: bool,
    text: String,
    cells: Vec<Range<usize>>,
}

impl Row {
    /// Clears the cells, and sets the `line` and `kind` of the next row.
    #[inline]
    pub fn reset(&mut self, line: u64, kind: RowKind) {
        (self.line, self.kind, self.starts_quoted) = (line, kind, false);
        self.text.clear();
        self.cells.clear();
    }

    /// Appends `cell`, without its padding or spreadsheet escapes.
    #[inline]
    pub fn push(&mut self, cell: &str) {
        let start = self.text.len();
        self.text.push_str(clean_cell(cell));
        self.cells.push(start..self.text.len());
    }

    /// Splits `line` at `delimiter` with one copy and one pass, which is the common case. Returns `false`, and leaves
    /// no cells, if the line has a quote.
    #[inline]
    pub fn split_line(&mut self, line: &str, delimiter: u8) -> bool {
        self.text.push_str(line);
        let mut start = 0;
        for end in memchr::memchr2_iter(delimiter, b'"', line.as_bytes())
            .take(limits::MAX_COLUMNS)
            .chain([line.len()])
        {
            if line.as_bytes().get(end) == Some(&b'"') {
                self.reset(self.line, self.kind);
                return false;
            }
            if needs_no_cleaning(&line.as_bytes()[start..end]) {
                self.cells.push(start..end);
            } else {
                self.push(&line[start..end]);
            }
            start = end + 1;
        }
        true
    }

    /// Sets the cell at `column`, adding empty cells before it if necessary.
    pub fn set_cell(&mut self, column: usize, cell: &str) {
        self.cells.resize(self.cells.len().max(column + 1), 0..0);
        self.push(cell);
        self.cells.swap_remove(column);
    }

    /// Empties the cells that equal `text`.
    pub fn clear_cells(&mut self, text: &str) {
        self.cells
            .iter_mut()
            .filter(|cell| self.text[(**cell).clone()] == *text)
            .for_each(|cell| *cell = 0..0);
    }

    /// Returns the number of cells, including trailing empty ones.
    #[inline]
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// Returns whether the row has no cells.
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// Returns the number of cells up to and including the last non-empty one.
    #[inline]
    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    /// Returns the cell at `column`, or an empty string past the end of the row.
    #[inline]
    pub fn get_cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &self.text[cell.clone()])
    }

    /// Returns the text of each cell, in order.
    pub fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells.iter().map(|cell| &self.text[cell.clone()])
    }

    /// Returns whether the row consists of exactly `cells`, which must not be empty.
    #[inline]
    pub fn equals_cells(&self, cells: &[String]) -> bool {
        let first_byte = self.cells.first().and_then(|cell| self.text.as_bytes().get(cell.start));
        cells.first().is_some_and(|cell| cell.is_empty() || cell.as_bytes().first() == first_byte)
            && self.cells().eq(cells)
    }

    /// Returns the number of non-empty cells.
    pub fn filled_count(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// Joins the cells up to the last non-empty one with commas, for messages.
    pub fn to_line(&self) -> String {
        itertools::join(self.cells().take(self.width()), ", ")
    }
}

#[inline]
fn needs_no_cleaning(cell: &[u8]) -> bool {
    let is_plain = |byte: Option<&u8>| byte.is_some_and(|&byte| is_alphanumeric(byte));
    is_plain(cell.first()) && is_plain(cell.last())
}

/// Removes padding, and the escapes that keep a spreadsheet from converting a value.
#[inline]
fn clean_cell(cell: &str) -> &str {
    if needs_no_cleaning(cell.as_bytes()) {
        return cell;
    }
    // U+001A is the end-of-file mark of old Windows programs.
    let cell =
        cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{200B}' | '\u{1A}'));
    let unwrapped = cell.strip_circumfix("=\"", '"');
    let is_escaped = |value: &&str| value.starts_with(FORMULA_PREFIXES) || is_digits(value);
    unwrapped.or_else(|| cell.strip_prefix('\'').filter(is_escaped)).unwrap_or(cell)
}
