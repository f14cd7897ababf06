//! Converts the rows of a table into edges, labels, posts and areas.

pub(crate) mod areas;
pub(crate) mod benchmark;
pub(crate) mod boundaries;
pub(crate) mod dump;
pub(crate) mod edges;
pub(crate) mod files;
mod geotags;
mod ids;
mod import_log;
pub(crate) mod labelling;
pub(crate) mod labels;
mod original_text;
pub(crate) mod places;
pub(crate) mod population;
pub(crate) mod post_rows;
pub(crate) mod posts;
pub(crate) mod raw_rows;
mod references;
mod rejection_threshold;
pub(crate) mod screening;
pub(crate) mod synthetic;
pub(crate) mod time_reader;

use std::borrow::Cow;

use idokoro_engine::{Progress, ProgressSink, Stage};
use idokoro_formats::layout::Layout;
use idokoro_formats::table::{ByteStream, FileCursor, ReadProgress, Row, RowKind, RowShape, Table};
use idokoro_formats::{ReadRequest, cells, decompress_file, open_table};
use idokoro_schema::{
    ColumnRole, FileReport, ImportReport, Input, InputKind, JobError, LineError, ReadErrorKind, ReadOptions,
    Reason, ResolvedFormat, RowDiagnostic, SYNTHETIC_MARK,
};
use strum::VariantArray;

use self::ids::IdColumns;
use self::rejection_threshold::TableDimensions;
use crate::read::import_log::ImportLog;

/// A data row whose cells are accessed by column role.
pub(crate) struct Fields<'a> {
    row: &'a Row,
    columns: &'a [Option<usize>; ColumnRole::VARIANTS.len()],
}

impl<'a> Fields<'a> {
    /// Returns the row's 1-based line number in the file.
    #[inline]
    pub fn line(&self) -> u64 {
        self.row.line
    }

    /// Returns the cell for `role`, or an empty string if the file has no such column.
    #[inline]
    pub fn get(&self, role: ColumnRole) -> &'a str {
        self.columns[role as usize].map_or("", |column| self.row.get_cell(column))
    }

    /// Returns whether the file has a column for `role`.
    pub fn has_column(&self, role: ColumnRole) -> bool {
        self.columns[role as usize].is_some()
    }

    /// Returns whether this row of a posts file only describes a user.
    pub fn is_profile(&self) -> bool {
        self.row.kind == RowKind::Profile
    }

    /// Returns the normalized id in the column for `role`, or rejects the row if the id is missing or invalid.
    #[inline]
    pub fn parse_id(&self, role: ColumnRole) -> Result<Cow<'a, str>, Rejection> {
        let id = self.get(role);
        if cells::is_plain_id(id) { Ok(id.into()) } else { self.parse_irregular_id(id, role) }
    }

    #[cold]
    fn parse_irregular_id(&self, id: &'a str, role: ColumnRole) -> Result<Cow<'a, str>, Rejection> {
        if id.contains('\n') {
            return Err(Rejection::Abort(ReadErrorKind::LineBreakInId));
        }
        match cells::find_id_error(id) {
            None => Ok(cells::normalize_id(id)),
            Some(Reason::MissingId) => Err(self.diagnose_missing_value(role, Reason::MissingId).into()),
            Some(reason) => Err(reason.with_value(id).into()),
        }
    }

    /// Returns the diagnostic for an empty `role` cell: `reason`, or `ShortRow` if the row ends before that column.
    pub fn diagnose_missing_value(&self, role: ColumnRole, reason: Reason) -> RowDiagnostic {
        let is_short = self.columns[role as usize].is_some_and(|column| column >= self.row.len());
        if is_short { Reason::ShortRow } else { reason }.with_value(&self.row.to_line())
    }
}

/// Why a row was not accepted: it is either logged and skipped, or it aborts the import.
pub(crate) enum Rejection {
    Skip(RowDiagnostic),
    Abort(ReadErrorKind),
}

impl From<RowDiagnostic> for Rejection {
    fn from(diagnostic: RowDiagnostic) -> Self {
        Self::Skip(diagnostic)
    }
}

/// Reads one input file. It logs the rows that are not data, and passes the others to a callback.
pub(crate) struct Reader {
    name: String,
    kind: InputKind,
    table: Table,
    layout: Layout,
    ids: IdColumns,
    progress: ReadProgress,
    dimensions: TableDimensions,
    /// Whether rows that only describe a user are passed to the callback.
    accepts_profiles: bool,
    /// The log of kept and rejected rows.
    pub log: ImportLog,
    /// Whether the first row carries the marker for synthetic data.
    pub is_synthetic: bool,
}

impl Reader {
    /// Opens `input` as a file of `kind`, and detects its format and columns. `choice` overrides the detection.
    pub fn open(input: Input, kind: InputKind, choice: &ReadOptions) -> Result<Self, JobError> {
        let request = ReadRequest { kind, file_name: &input.name, options: choice };
        let bytes = decompress_file(&FileCursor::new(input.reader, input.size), request);
        bytes
            .and_then(|bytes| Self::from_bytes(bytes, request))
            .map_err(|error| error.into_job_error(&input.name))
    }

    fn from_bytes(bytes: ByteStream, request: ReadRequest) -> Result<Self, LineError> {
        let progress = bytes.progress.clone();
        let table = open_table(bytes, request)?;
        let layout = Layout::detect(&table, request.kind, request.options)?;
        layout.validate_roles(&table, request.kind)?;
        Ok(Self {
            name: request.file_name.into(),
            kind: request.kind,
            ids: IdColumns::new(&table, &layout),
            progress,
            dimensions: TableDimensions { row_count: 0, width: layout.width as u64, surplus_cells: 0 },
            accepts_profiles: false,
            log: ImportLog::default(),
            is_synthetic: table.sample.front().is_some_and(|row| row.get_cell(0).contains(SYNTHETIC_MARK)),
            table,
            layout,
        })
    }

    /// Calls `callback` for each data row, and logs those that it rejects. `callback` must log those that it accepts.
    pub async fn for_each_row(
        &mut self,
        stage: Stage,
        sink: &impl ProgressSink,
        mut callback: impl FnMut(&Fields, &mut ImportLog) -> Result<(), Rejection>,
    ) -> Result<(), JobError> {
        const ROWS_PER_STEP: usize = 8192;
        while self.read_batch(ROWS_PER_STEP, &mut callback).map_err(|error| self.wrap_error(error))? {
            self.report_progress(stage, sink).await?;
        }
        Ok(())
    }

    async fn report_progress(&self, stage: Stage, sink: &impl ProgressSink) -> Result<(), JobError> {
        Ok(sink.report_progress(Progress { stage, fraction: self.progress.get_fraction_read() }).await?)
    }

    /// The fast path: passes the two cells for `roles` of each row to `callback`, until a row needs normalization or
    /// `callback` returns `false`. Returns the number of rows consumed.
    #[inline]
    fn read_plain_rows(
        &mut self,
        roles: [ColumnRole; 2],
        mut callback: impl FnMut(u64, [&str; 2]) -> bool,
    ) -> u64 {
        let Some(delimiter) = self.table.read_as.delimiter else { return 0 };
        let columns = roles.map(|role| self.layout.columns[&role]);
        let heading =
            self.layout.names.as_ref().and_then(|names| names.get(columns[0])).map_or("", String::as_str);
        let is_heading =
            |cell: &str| cell.as_bytes().first() == heading.as_bytes().first() && cell == heading;
        let may_be_missing =
            |id: &str| id.as_bytes().first().is_some_and(|byte| byte | 0x20 == b'n') && cells::is_missing(id);
        let shape = RowShape { delimiter: delimiter.to_byte(), width: self.layout.width, columns };
        let row_count = self.table.consume_unquoted_rows(shape, |line, cells| {
            !is_heading(cells[0]) && !cells.into_iter().any(may_be_missing) && callback(line, cells)
        });
        self.dimensions.row_count += row_count;
        row_count
    }

    fn map_roles_to_columns(&self) -> [Option<usize>; ColumnRole::VARIANTS.len()] {
        std::array::from_fn(|role| self.layout.columns.get(&ColumnRole::VARIANTS[role]).copied())
    }

    /// Passes up to `count` rows to `callback`. Returns `false` at the end of the file.
    fn read_batch(
        &mut self,
        count: usize,
        callback: &mut dyn FnMut(&Fields, &mut ImportLog) -> Result<(), Rejection>,
    ) -> Result<bool, LineError> {
        let columns = self.map_roles_to_columns();
        let mut row = Row::default();
        for _ in 0..count {
            if !self.table.read_row(&mut row)? {
                return self
                    .dimensions
                    .check_shape(&self.log, self.layout.header_line.is_some())
                    .map(|()| false);
            }
            self.dimensions.row_count += 1;
            let result = match self.classify_non_data_row(&row) {
                Some(reason) => {
                    if reason == Reason::ExtraCells {
                        self.dimensions.surplus_cells += row.width() as u64 - self.dimensions.width;
                    }
                    Err(reason.with_value(&row.to_line()).into())
                }
                None => {
                    self.ids.normalize_ids(&mut row);
                    callback(&Fields { row: &row, columns: &columns }, &mut self.log)
                }
            };
            match result {
                Ok(()) => {}
                Err(Rejection::Skip(diagnostic)) => self.log.record_row(row.line, diagnostic),
                Err(Rejection::Abort(cause)) => return Err(cause.at_line(row.line)),
            }
        }
        Ok(true)
    }

    #[inline]
    fn classify_non_data_row(&self, row: &Row) -> Option<Reason> {
        let Layout { first_line, width, .. } = &self.layout;
        match row.kind {
            _ if self.layout.is_header(row) => Some(Reason::Header),
            RowKind::Comment => Some(Reason::Comment),
            RowKind::NotJson => Some(Reason::NotJson),
            RowKind::Profile => (!self.accepts_profiles).then_some(Reason::Profile),
            RowKind::Data if row.width() == 0 => Some(Reason::Blank),
            RowKind::Data if row.line < *first_line => Some(Reason::Title),
            // An unquoted delimiter within a value has shifted the following cells.
            RowKind::Data if row.width() > *width && self.table.read_as.delimiter.is_some() => {
                Some(Reason::ExtraCells)
            }
            RowKind::Data => None,
        }
    }

    /// Returns the detected format and columns of the file.
    pub fn describe_format(&self) -> ResolvedFormat {
        self.layout.resolve_format(&self.table, &self.progress)
    }

    /// Fails unless the file has the user and location columns that are needed to derive labels.
    pub fn require_label_columns(&self) -> Result<(), JobError> {
        let missing = InputKind::Labels
            .find_missing_role(&self.layout.columns)
            .map(|role| if role == ColumnRole::Home { ColumnRole::Lat } else { role });
        missing.map_or(Ok(()), |role| Err(self.build_missing_column_error(role)))
    }

    /// Fails if a location column that was chosen by position has too few known places. Call it after resolving them.
    pub fn validate_place_column(&self) -> Result<(), JobError> {
        let checked =
            if self.layout.is_by_position { self.dimensions.check_guessed_places(&self.log) } else { Ok(()) };
        checked.map_err(|error| self.wrap_error(error))
    }

    /// Fails if the file has no column for `role`.
    pub fn require_column(&self, role: ColumnRole) -> Result<(), JobError> {
        if self.has_column(role) { Ok(()) } else { Err(self.build_missing_column_error(role)) }
    }

    /// Returns whether the file has a column for `role`.
    pub fn has_column(&self, role: ColumnRole) -> bool {
        self.layout.columns.contains_key(&role)
    }

    fn build_missing_column_error(&self, role: ColumnRole) -> JobError {
        self.wrap_error(self.layout.make_missing_role_error(&self.table, self.kind, role))
    }

    /// Attaches this file's name to `error`.
    pub fn wrap_error(&self, error: LineError) -> JobError {
        error.into_job_error(&self.name)
    }

    /// Returns the error for a file with no usable rows, citing the main reason for rejection.
    pub fn build_no_usable_rows_error(&self) -> JobError {
        self.wrap_error(build_no_usable_rows_error(&self.log))
    }

    /// Ends the reading, and adds the file's report to `import`.
    pub fn finish_into(self, import: &mut ImportReport) {
        import.is_synthetic |= self.is_synthetic;
        import.files.push(self.finish());
    }

    /// Consumes the reader and returns the file's import report.
    pub fn finish(self) -> FileReport {
        let read_as = self.describe_format();
        let report = self.log.into_report(self.name, self.kind, read_as, self.dimensions.row_count);
        FileReport { first_ids: self.ids.examples, ..report }
    }
}

fn build_no_usable_rows_error(log: &ImportLog) -> LineError {
    let problem = log.find_main_problem();
    LineError {
        line: problem.as_ref().map(|(_, note)| note.line),
        cause: ReadErrorKind::NoUsableRows(problem),
    }
}
