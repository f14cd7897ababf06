//! Accumulates the import report of one file while its rows are read.

use std::collections::BTreeMap;

use idokoro_schema::{FileReport, Finding, InputKind, Note, Reason, ResolvedFormat, RowDiagnostic, limits};

/// Accumulates the findings of one file while it is read.
#[derive(Debug, Default)]
pub(crate) struct ImportLog {
    /// The number of rows that were kept without any finding.
    pub kept: u64,
    /// Whether most coordinates were rejected because the areas are the built-in Japanese ones.
    pub lies_outside_japan: bool,
    findings: BTreeMap<Reason, Finding>,
}

impl ImportLog {
    /// Counts the row at `line` under the reason of `diagnostic`, and lists it unless the limit is reached.
    pub fn record_row(&mut self, line: u64, diagnostic: RowDiagnostic) {
        let finding = self.findings.entry(diagnostic.reason).or_default();
        finding.rows += 1;
        if finding.notes.len() < limits::MAX_LISTED_ROWS {
            finding.notes.push(Note {
                line,
                value: diagnostic.value,
                id_kind: diagnostic.id_kind,
                places: diagnostic.places,
            });
        }
    }

    /// Counts `rows` rows under `reason` without listing them, because their line numbers were not kept.
    pub fn record_unlisted_rows(&mut self, reason: Reason, rows: u64) {
        if rows > 0 {
            self.findings.entry(reason).or_default().rows += rows;
        }
    }

    /// Returns the finding for `reason`, or `None` if no row has it.
    pub fn get_finding(&self, reason: Reason) -> Option<&Finding> {
        self.findings.get(&reason)
    }

    /// Returns the reason that affects the most data rows, with its first note.
    pub fn find_main_problem(&self) -> Option<(Reason, Box<Note>)> {
        let problems = self.findings.iter().filter(|(reason, _)| !reason.is_layout());
        let (&reason, finding) = problems.max_by_key(|(_, finding)| finding.rows)?;
        Some((reason, finding.notes.iter().min_by_key(|note| note.line)?.clone().into()))
    }

    /// Builds the report of `file`, from which `rows` rows were read in total.
    pub fn into_report(
        mut self,
        file: String,
        kind: InputKind,
        read_as: impl Into<ResolvedFormat>,
        rows: u64,
    ) -> FileReport {
        self.findings.values_mut().for_each(|finding| finding.notes.sort_by_key(|note| note.line));
        FileReport {
            file,
            kind,
            read_as: read_as.into(),
            first_ids: Vec::new(),
            rows,
            kept: self.kept,
            findings: self.findings,
            lies_outside_japan: self.lies_outside_japan,
        }
    }
}
