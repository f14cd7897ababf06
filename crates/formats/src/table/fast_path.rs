//! The fast path for delimited text, which reads the runs of unquoted rows that make up a large edge list.

use super::lines::Lines;

/// The expected structure of a row, and the two cells to extract from it.
#[derive(Clone, Copy)]
pub struct RowShape {
    /// The byte that separates cells.
    pub delimiter: u8,
    /// The exact number of cells in a row.
    pub width: usize,
    /// The 0-based indices of the two cells to extract.
    pub columns: [usize; 2],
}

/// Passes the line number and the two raw cells of each complete buffered line to `accept`. Stops before a line that
/// does not match `shape`, has a quote, or is refused by `accept`. Returns the number of lines consumed.
#[inline]
pub(super) fn consume_lines(
    lines: &mut Lines,
    shape: RowShape,
    mut accept: impl FnMut(u64, [&str; 2]) -> bool,
) -> u64 {
    let (first_line, text) = lines.get_unread();
    let (bytes, mut line_count, mut line_start) = (text.as_bytes(), 0, 0);
    let mut ends = memchr::memchr3_iter(shape.delimiter, b'\n', b'"', bytes);
    'lines: while bytes.get(line_start).is_some_and(u8::is_ascii_alphanumeric) {
        let (mut selected_cells, mut start) = ([""; 2], line_start);
        for column in 0..shape.width {
            let is_last = column + 1 == shape.width;
            let expected = if is_last { b'\n' } else { shape.delimiter };
            let Some(end) = ends.next().filter(|&end| bytes[end] == expected) else { break 'lines };
            let cell = &text[start..end - usize::from(is_last && bytes[end - 1] == b'\r')];
            match shape.columns {
                [first, _] if first == column => selected_cells[0] = cell,
                [_, second] if second == column => selected_cells[1] = cell,
                // A carriage return ends a line, and if spaces delimit, any run of blanks is one delimiter.
                _ if cell.is_empty() || cell.contains(['\r', '\t', '\u{3000}']) => break 'lines,
                _ => {}
            }
            start = end + 1;
        }
        if !accept(first_line + line_count, selected_cells) {
            break;
        }
        (line_count, line_start) = (line_count + 1, start);
    }
    lines.skip_lines(line_count, line_start);
    line_count
}
