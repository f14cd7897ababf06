//! Distinguishes a multiline quoted cell from a stray quote that would merge the rows up to the next quote.

use idokoro_schema::{Delimiter, ReadErrorKind};

use crate::cells::is_digits;

#[derive(Default)]
pub(super) struct StrayQuoteDetector {
    /// Whether a valid multiline cell was seen. Its writer then also escapes quotes, so later cells may resemble
    /// rows.
    has_seen_quoted_text: bool,
}

impl StrayQuoteDetector {
    /// Validates the raw text of a multiline `record`, in a table whose rows have `len` cells.
    pub fn validate_record(
        &mut self,
        record: &str,
        delimiter: Delimiter,
        len: usize,
    ) -> Result<(), ReadErrorKind> {
        let separator = char::from(delimiter.to_byte());
        let lines: Vec<_> = record.lines().filter(|line| !line.trim().is_empty()).collect();
        let Some((first, later_lines)) = lines.split_first() else { return Ok(()) };
        let start = first.split(separator).next().unwrap_or_default();
        let is_row = |line: &str| {
            let cell = line.split(separator).next().unwrap_or_default();
            let has_similar_start =
                is_digits(cell) == is_digits(start) && (start.contains(' ') || !cell.contains(' '));
            line.split(separator).count() >= len && (has_similar_start || start.starts_with('"'))
        };
        let contains_rows = len > 1
            && first.matches('"').count() == 1
            && is_row(first)
            && 2 * later_lines.iter().filter(|line| is_row(line)).count() > later_lines.len();
        if has_text_after_closing_quote(later_lines, separator) || contains_rows && !self.has_seen_quoted_text
        {
            return Err(ReadErrorKind::StrayQuote { rows: lines.len() as u64 });
        }
        self.has_seen_quoted_text = true;
        Ok(())
    }
}

/// Returns whether text follows the closing quote, which indicates that the quote was meant to open another cell.
fn has_text_after_closing_quote(lines: &[&str], separator: char) -> bool {
    let after_quote = lines.iter().find_map(|line| {
        let line = line.replace("\"\"", "").replace("\\\"", "");
        Some(line.split_once('"')?.1.trim_start_matches(|c| c == ' ' && separator != ' ').chars().next())
    });
    after_quote.flatten().is_some_and(|next| next != separator)
}
