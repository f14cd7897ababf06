//! Reads the start of a file, to show how it will be interpreted before it is loaded.

use idokoro_formats::layout::Layout;
use idokoro_formats::table::{FileCursor, Row};
use idokoro_formats::{ReadRequest, decompress_file, list_selectable_formats, open_table};
use idokoro_schema::{
    Format, Input, InputKind, JobError, LineError, Preview, ReadErrorKind, ReadOptions, ResolvedFormat,
    make_excerpt,
};

use crate::read::boundaries;

const MAX_PREVIEW_ROWS: usize = 5;
const MAX_PREVIEW_COLUMNS: usize = 200;

/// Previews `input` as a file of `kind`. An error that the user can resolve by changing `choice` is returned in
/// [`Preview::problem`], and any other as `Err`.
pub fn preview_file(input: Input, kind: InputKind, choice: &ReadOptions) -> Result<Preview, JobError> {
    let mut preview = Preview { formats: list_selectable_formats(kind), ..Preview::default() };
    let request = ReadRequest { kind, file_name: &input.name, options: choice };
    let Err(error) = populate_preview(&mut preview, &FileCursor::new(input.reader, input.size), request)
    else {
        return Ok(preview);
    };
    if let ReadErrorKind::AmbiguousSheet(sheets) | ReadErrorKind::NoSuchSheet { sheets, .. } = &error.cause {
        preview.sheets.clone_from(sheets);
    }
    // An invalid option must stay visible, so that the user can revert it.
    if error.cause.needs_user_input() || *choice != ReadOptions::default() {
        Ok(Preview { problem: Some(error.into_job_error(&input.name)), ..preview })
    } else {
        Err(error.into_job_error(&input.name))
    }
}

fn populate_preview(preview: &mut Preview, file: &FileCursor, request: ReadRequest) -> Result<(), LineError> {
    let bytes = decompress_file(file, request)?;
    let (member, members) = bytes.member.clone().unzip();
    preview.sheets = members.unwrap_or_default();
    if let Some(format) = boundaries::detect_format(bytes.head()).filter(|_| request.kind == InputKind::Areas)
    {
        let mut sheet = member;
        if format == Format::TopoJson && sheet.is_none() {
            let (layers, finest) = boundaries::list_layers(bytes)?;
            (preview.sheets, sheet) = (layers, request.options.sheet.clone().or(finest));
        }
        preview.read_as = Some(ResolvedFormat { sheet, ..format.into() });
        return Ok(());
    }
    let progress = bytes.progress.clone();
    let table = open_table(bytes, request)?;
    preview.sheets.clone_from(&table.sheets);
    preview.read_as = Some(table.read_as.clone());

    // If the layout cannot be detected, the rows are shown with no roles assigned.
    let (layout, layout_error) = match Layout::detect(&table, request.kind, request.options) {
        Ok(layout) => (layout, None),
        Err(error) => (Layout::new_unassigned(&table), Some(error)),
    };
    let displayed_columns = 0..layout.width.clamp(1, MAX_PREVIEW_COLUMNS);
    let cells =
        |row: &Row| displayed_columns.clone().map(|column| make_excerpt(row.get_cell(column))).collect();
    let excerpts =
        |names: &Vec<String>| names.iter().take(MAX_PREVIEW_COLUMNS).map(|name| make_excerpt(name)).collect();
    preview.rows = layout.iter_data_rows(&table).take(MAX_PREVIEW_ROWS).map(cells).collect();
    preview.names = layout.names.as_ref().map(excerpts);
    preview.columns = layout.columns.clone();
    preview.read_as = Some(layout.resolve_format(&table, &progress));
    layout_error.map_or_else(|| layout.validate_roles(&table, request.kind), Err)
}
