//! Fails an import that rejects most of a file, which indicates a wrongly detected format or column.

use idokoro_schema::{LineError, ReadErrorKind, Reason};

use crate::read::import_log::ImportLog;

/// The reasons for malformed rows. Many of these mean that the file was split wrongly, or is not a table.
const MALFORMED_ROW_REASONS: [Reason; 5] =
    [Reason::Title, Reason::NotJson, Reason::ShortRow, Reason::ExtraCells, Reason::GarbledId];
/// The reasons for invalid locations. Many of these mean that a column chosen by position is the wrong one.
const INVALID_PLACE_REASONS: [Reason; 3] = [Reason::UnknownName, Reason::UnknownCode, Reason::BadCoordinates];

/// The size of a file, in rows and cells.
pub(super) struct TableDimensions {
    /// The number of rows read so far, including headers, comments and blank rows.
    pub row_count: u64,
    /// The expected number of cells per row.
    pub width: u64,
    /// The total number of cells beyond `width`, in rows that are too long.
    pub surplus_cells: u64,
}

impl TableDimensions {
    /// Fails if malformed rows hold more than half of the file's cells.
    pub fn check_shape(&self, log: &ImportLog, has_header: bool) -> Result<(), LineError> {
        // Title rows above a header are not part of the table, so they are not counted as malformed.
        self.check_rejection_ratio(log, &MALFORMED_ROW_REASONS[has_header.into()..])
    }

    /// Fails if rows with an invalid location hold more than half of the file's cells.
    pub fn check_guessed_places(&self, log: &ImportLog) -> Result<(), LineError> {
        self.check_rejection_ratio(log, &INVALID_PLACE_REASONS)
    }

    fn check_rejection_ratio(&self, log: &ImportLog, reasons: &[Reason]) -> Result<(), LineError> {
        /// Rejected rows up to this count never fail the import.
        const MAX_TOLERATED_ROWS: u64 = 2;
        let count_rows = |reasons: &[Reason]| -> u64 {
            reasons.iter().filter_map(|&reason| log.get_finding(reason)).map(|finding| finding.rows).sum()
        };
        let lost = count_rows(reasons);
        let rows = self.row_count - count_rows(&[Reason::Header, Reason::Comment, Reason::Blank]);
        let [rejected_cells, cells] = [lost, rows].map(|rows| rows * self.width + self.surplus_cells);
        let findings = reasons.iter().filter_map(|&reason| Some((reason, log.get_finding(reason)?)));
        let main = findings.max_by_key(|(_, finding)| finding.rows);
        match main.and_then(|(reason, finding)| Some((reason, finding.notes.first()?))) {
            // If every row is rejected, the reader for this kind of file reports a more specific error.
            Some((reason, note))
                if lost > MAX_TOLERATED_ROWS && lost < rows && 2 * rejected_cells > cells =>
            {
                Err(ReadErrorKind::MostlyUnusable { lost, rows, reason, note: note.clone().into() }
                    .at_line(note.line))
            }
            _ => Ok(()),
        }
    }
}
