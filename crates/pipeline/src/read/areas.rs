//! Reads custom areas from a table or a boundary file.

use idokoro_areas::{Atlas, CustomArea, MAX_AREAS};
use idokoro_engine::{ProgressSink, Stage};
use idokoro_formats::table::FileCursor;
use idokoro_formats::{ReadRequest, cells, decompress_file};
use idokoro_schema::{
    ColumnRole, FileReport, Input, InputKind, JobError, LineError, ReadErrorKind, ReadOptions, Reason,
};
use indexmap::IndexMap;

use super::{Reader, Rejection, boundaries};

pub(crate) async fn read_areas(
    input: Input,
    choice: &ReadOptions,
    sink: &impl ProgressSink,
) -> Result<(Atlas, FileReport), JobError> {
    let add_file_name = |error: LineError| error.into_job_error(&input.name);
    let request = ReadRequest { kind: InputKind::Areas, file_name: &input.name, options: choice };
    let bytes =
        decompress_file(&FileCursor::new(input.reader, input.size), request).map_err(add_file_name)?;
    let (areas, report) = if let Some(format) = boundaries::detect_format(bytes.head()) {
        // For an archive, `choice.sheet` selects the member file, and not a layer within it.
        let member = bytes.member.clone().map(|(name, _)| name);
        let layer = choice.sheet.as_deref().filter(|_| member.is_none());
        let (areas, mut report) =
            boundaries::read_boundaries(bytes, format, layer, &input.name).map_err(add_file_name)?;
        report.read_as.sheet = member.or(report.read_as.sheet);
        (areas, report)
    } else {
        read_table(Reader::from_bytes(bytes, request).map_err(add_file_name)?, sink).await?
    };
    Ok((
        Atlas::from_custom_areas(areas).map_err(|error| add_file_name(ReadErrorKind::from(error).into()))?,
        report,
    ))
}

async fn read_table(
    mut reader: Reader,
    sink: &impl ProgressSink,
) -> Result<(Vec<CustomArea>, FileReport), JobError> {
    let mut areas = IndexMap::<String, CustomArea>::new();
    let read_future = reader.for_each_row(Stage::ReadingAreas, sink, |fields, log| {
        let [code, name, parent, lat, lon] =
            [ColumnRole::Code, ColumnRole::Name, ColumnRole::Parent, ColumnRole::Lat, ColumnRole::Lon]
                .map(|role| fields.get(role));
        if code.is_empty() {
            return Err(fields.diagnose_missing_value(ColumnRole::Code, Reason::MissingCode).into());
        }
        let centre = cells::parse_position(lat, lon)?;
        if !centre.is_on_earth() {
            let value = format!("{lat}, {lon}");
            let swapped = centre
                .swap_axes()
                .is_on_earth()
                .then(|| Rejection::Abort(ReadErrorKind::SwappedCoordinates(value.clone())));
            return Err(swapped.unwrap_or_else(|| Reason::BadCoordinates.with_value(&value).into()));
        }
        match areas.get(code) {
            Some(existing) if existing.centre == centre => {
                return Err(Reason::RepeatedArea.with_value(code).into());
            }
            Some(_) => return Err(Rejection::Abort(ReadErrorKind::RepeatedAreaCode(code.into()))),
            None if areas.len() == MAX_AREAS => return Err(Rejection::Abort(ReadErrorKind::TooManyAreas)),
            None => log.kept += 1,
        }
        let name = if name.is_empty() { code } else { name };
        areas.insert(
            code.into(),
            CustomArea { code: code.into(), name: name.into(), parent: parent.into(), centre, outline: None },
        );
        Ok(())
    });
    read_future.await?;
    if areas.is_empty() {
        Err(reader.build_no_usable_rows_error())
    } else {
        Ok((areas.into_values().collect(), reader.finish()))
    }
}
