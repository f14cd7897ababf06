//! Exports a copy of the input rows with prediction columns appended.

use std::collections::BTreeSet;
use std::io::Write;

use foldhash::HashMap;
use idokoro_areas::Lang;
use idokoro_engine::{Data, ErrorReference, Outcome, Task, Variant};
use idokoro_formats::cells::is_digits;
use idokoro_schema::{IdMode, InputConfig, InputKind, JobError, SheetFormat};
use itertools::Itertools;

use super::columns::{ANNOTATION_COLUMNS, Row};
use super::id_mode::IdFormatter;
use super::sheet::{is_fragile, push_unique_heading};
use super::{Sheet, Value};
use crate::read::Reader;
use crate::read::files::{FileProvider, open_reader};
use crate::read::raw_rows::RawRow;

/// The `reason` value of a row that belongs to no case. The import report has the details.
const REJECTED_REASON: &str = "set-aside";

/// Predictions for a set of cases, to be appended to a copy of the input file that contains those cases.
pub struct AnnotatedRows<'a> {
    /// The dataset that contains the cases.
    pub data: &'a Data,
    /// The method variant that produced `outcomes`.
    pub variant: Variant,
    /// The outcome of each case to export. If they cover all cases, rejected rows are exported too.
    pub outcomes: Vec<Outcome>,
    /// Whether ids are written unchanged or as pseudonyms.
    pub id_mode: IdMode,
    /// The language of area names.
    pub lang: Lang,
    /// Whether to add the column that flags synthetic data.
    pub is_synthetic: bool,
    /// The non-default options, as for [`Sheet::with_changed_settings`].
    pub changed_settings: &'a str,
}

/// Returns the kind of input file to annotate: profiles if given, otherwise posts, or `None` if neither is.
///
/// An edges file has no row per user, and a labels file has no row for an unlabelled user.
pub fn select_file_to_annotate(setup: &InputConfig) -> Option<InputKind> {
    [InputKind::Profiles, InputKind::Posts].into_iter().find(|&kind| setup.get_file(kind).is_some())
}

/// The properties of a file's rows that are needed before the output header can be written.
#[derive(Default)]
struct TableShape {
    row_count: usize,
    /// The number of cells in the longest row.
    width: usize,
    /// The indexes of the columns with an id that a spreadsheet would change on opening a CSV.
    fragile_columns: BTreeSet<usize>,
}

impl TableShape {
    /// Reads the whole file, and describes the rows for which `is_listed` is true.
    fn scan_rows(reader: Reader, is_listed: impl Fn(&RawRow) -> bool) -> Result<Self, JobError> {
        /// A spreadsheet rounds an integer that has more digits, whichever column it is in.
        const MAX_EXACT_DIGITS: usize = 15;
        let (id_columns, mut shape) = (reader.list_id_columns(), Self::default());
        for row in reader.into_raw_rows().filter_ok(is_listed) {
            let cells = row?.cells;
            shape.row_count += 1;
            shape.width = shape.width.max(cells.len());
            shape.fragile_columns.extend(cells.iter().enumerate().positions(|(column, cell)| {
                (cell.len() > MAX_EXACT_DIGITS && is_digits(cell))
                    || (id_columns.contains(&column) && is_fragile(cell))
            }));
        }
        Ok(shape)
    }
}

impl AnnotatedRows<'_> {
    /// Writes the annotated rows to `out` in `format`.
    ///
    /// With pseudonyms, or if `setup` has no file to annotate, each row has only the case's id and its prediction.
    pub fn write(
        self,
        setup: &InputConfig,
        files: &impl FileProvider,
        format: SheetFormat,
        out: &mut dyn Write,
    ) -> Result<(), JobError> {
        let Some(kind) = select_file_to_annotate(setup).filter(|_| self.id_mode == IdMode::Ids) else {
            return self
                .build_id_only_sheet()
                .with_changed_settings(self.changed_settings)
                .with_synthetic_flag(self.is_synthetic)
                .write(format, out);
        };
        let cases = self.data.get_cases();
        let by_user: HashMap<_, _> =
            self.filter_outcomes_by_task(Task::Homes).map(|it| (cases.get_name(it.case), it)).collect();
        let by_row: HashMap<_, _> =
            self.filter_outcomes_by_task(Task::Posts).map(|it| (cases.get_sort_key(it.case), it)).collect();
        let lists_all =
            self.outcomes.len() == self.data.get_labels().entries().len() + self.data.list_unlabelled().len();

        let find_outcome = |row: &RawRow| {
            let by_row = by_row.get(&(row.number? as usize));
            by_row.or_else(|| by_user.get(row.user.as_deref()?)).map(|&&outcome| outcome)
        };
        let is_listed = |row: &RawRow| lists_all || find_outcome(row).is_some();

        let TableShape { row_count, width, fragile_columns } =
            TableShape::scan_rows(open_reader(setup, kind, files)?, is_listed)?;
        let reader = open_reader(setup, kind, files)?;
        let input_headings = reader.list_headings(width);
        let width = input_headings.len();
        let append_prediction = |mut row: RawRow| {
            let prediction = match find_outcome(&row) {
                Some(outcome) => self.format_prediction(outcome),
                None => ANNOTATION_COLUMNS
                    .iter()
                    .map(|&(heading, _)| (heading == "reason").then_some(REJECTED_REASON).into())
                    .collect(),
            };
            row.cells.resize(width, String::new());
            let cells = row.cells.into_iter().map(|cell| Some(cell).filter(|cell| !cell.is_empty()).into());
            cells.chain(prediction).collect_vec()
        };
        let mut read_error = None;
        let rows = reader.into_raw_rows().map_while(|row| row.map_err(|error| read_error = Some(error)).ok());
        let sheet = Sheet::new(
            self.append_prediction_headings(input_headings),
            rows.filter(is_listed).map(append_prediction),
        )
        .with_row_count(row_count)
        .with_fragile_columns(fragile_columns);
        sheet
            .with_changed_settings(self.changed_settings)
            .with_synthetic_flag(self.is_synthetic)
            .write(format, out)?;
        read_error.map_or(Ok(()), Err)
    }

    fn filter_outcomes_by_task(&self, task: Task) -> impl Iterator<Item = &Outcome> {
        self.outcomes.iter().filter(move |_| self.data.get_task() == task)
    }

    /// Appends the prediction headings to `headings`, prefixed with `home` or `place` and made unique.
    fn append_prediction_headings(&self, mut headings: Vec<String>) -> Vec<String> {
        let prefix = if self.data.get_task() == Task::Homes { "home" } else { "place" };
        for (heading, _) in ANNOTATION_COLUMNS {
            push_unique_heading(&mut headings, format!("{prefix}_{heading}"));
        }
        headings
    }

    fn format_prediction(&self, outcome: Outcome) -> Vec<Value<'_>> {
        let Self { data, id_mode, lang, variant, .. } = *self;
        let row = Row {
            data,
            id_mode,
            lang,
            errors_to: ErrorReference::Centre,
            validation: None,
            variant,
            outcome,
        };
        ANNOTATION_COLUMNS.iter().map(|(_, value)| value(&row)).collect()
    }

    fn build_id_only_sheet(&self) -> Sheet<'_> {
        let (heading, formatter) = match self.data.get_task() {
            Task::Homes => ("user", IdFormatter::for_users(self.id_mode)),
            Task::Posts => ("post", IdFormatter::for_posts(self.id_mode)),
        };
        let cases = self.data.get_cases();
        let sorted = formatter
            .sort_rows(self.outcomes.iter(), |it| (cases.get_sort_key(it.case), cases.get_name(it.case)));
        let rows = sorted.map(move |&it| {
            [formatter.format_cell(cases.get_name(it.case))]
                .into_iter()
                .chain(self.format_prediction(it))
                .collect()
        });
        let sheet = Sheet::new(self.append_prediction_headings(vec![heading.into()]), rows)
            .with_row_count(self.outcomes.len());
        formatter.protect_id_column(sheet, 0, self.outcomes.iter().map(|it| cases.get_name(it.case)))
    }
}
