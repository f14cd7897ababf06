//! Reads an external method's predictions: an area or coordinates per id, with an optional probability.

use std::cell::LazyCell;

use foldhash::HashMap;
use idokoro_areas::{AreaId, CentreIndex, LatLon};
use idokoro_engine::setting::SettingValue;
use idokoro_engine::{Data, ImportedPrediction, ProgressSink, Stage};
use idokoro_formats::cells::is_missing;
use idokoro_schema::{
    BenchmarkError, ColumnRole, JobError, ReadErrorKind, Reason, RowDiagnostic, make_excerpt,
};

use super::case_ids::CaseIds;
use crate::read::places::{PlaceMatch, PlaceResolver, RowLocation, parse_coordinates};
use crate::read::{Fields, Reader, Rejection};

/// A parsed row whose area is resolved after the whole file has been read.
struct Row<'a> {
    line: u64,
    id: &'a str,
    fold: Option<usize>,
    /// The unresolved location, or `None` for an abstention.
    location: Option<RowLocation>,
    point: Option<LatLon>,
    probability: Option<f32>,
    diagnostic: Option<RowDiagnostic>,
}

pub(crate) async fn read_predictions(
    reader: &mut Reader,
    data: &Data,
    sink: &impl ProgressSink,
) -> Result<Vec<ImportedPrediction>, JobError> {
    let (mut ids, mut places, mut rows) =
        (CaseIds::new(data, reader)?, PlaceResolver::new(data.get_atlas()), Vec::new());
    let centres = LazyCell::new(|| CentreIndex::new(data.get_atlas().table().iter()));
    let find_nearest = |point| centres.find_nearest(point).map(|(area, _)| area);
    let read_future = reader.for_each_row(Stage::ReadingLabels, sink, |fields, _| {
        let (id, point) = (ids.read_id(fields)?, parse_coordinates(fields));
        let (location, diagnostic) = parse_location(fields, point, &mut places, find_nearest)?;
        let (fold, probability) = (parse_fold(fields)?, parse_probability(fields)?);
        rows.push(Row { line: fields.line(), id, fold, location, point, probability, diagnostic });
        Ok(())
    });
    read_future.await?;
    ids.check_id_overlap(reader)?;
    let matches = places.resolve_texts(&mut reader.log).map_err(|error| reader.wrap_error(error))?;

    // Folds are used only if an id occurs in several. Otherwise any fold numbering is accepted.
    let mut folds = HashMap::default();
    let uses_folds = rows.iter().any(|row| *folds.entry(row.id).or_insert(row.fold) != row.fold);
    let (mut seen, mut predictions) = (HashMap::default(), Vec::new());
    for Row { line, id, fold, location, point, probability, diagnostic } in rows {
        let to_line_error = |error| ReadErrorKind::Benchmark(error).at_line(line);
        let split = match fold.filter(|_| uses_folds) {
            Some(0) => return Err(reader.wrap_error(to_line_error(BenchmarkError::NotAFold("0".into())))),
            number => number.map(|number| number - 1),
        };
        let PlaceMatch { area, diagnostic: text_diagnostic, .. } =
            location.map(|location| location.get_match(&matches)).unwrap_or_default();
        let prediction = (area, point, probability);
        let diagnostic = match seen.insert((id, split), prediction) {
            Some(existing) if existing != prediction => {
                return Err(reader
                    .wrap_error(to_line_error(BenchmarkError::ConflictingPredictions(make_excerpt(id)))));
            }
            Some(_) => Some(Reason::RepeatedId.with_id(ids.kind, id)),
            None => {
                let build_prediction =
                    |&case| Some(ImportedPrediction { case, split, area: area?, point, probability });
                predictions.extend(ids.get_cases(id).iter().filter_map(build_prediction));
                diagnostic.or(text_diagnostic)
            }
        };
        match diagnostic {
            Some(diagnostic) => reader.log.record_row(line, diagnostic),
            None => reader.log.kept += 1,
        }
    }
    if predictions.is_empty() {
        return Err(places.build_no_usable_rows_error(reader));
    }
    reader.validate_place_column().map(|()| predictions)
}

/// Parses a row's location. Coordinates outside every area map to the nearest one, because counting them as
/// abstentions would inflate the method's precision.
fn parse_location(
    fields: &Fields,
    point: Option<LatLon>,
    places: &mut PlaceResolver,
    find_nearest: impl Fn(LatLon) -> Option<AreaId>,
) -> Result<(Option<RowLocation>, Option<RowDiagnostic>), Rejection> {
    match (places.parse_geotag(fields), point) {
        (Ok(None), _) => Ok((None, Some(Reason::Abstains.with_value("")))),
        (Ok(location), _) => Ok((location, None)),
        (Err(diagnostic), Some(point)) if diagnostic.reason == Reason::OutsideAreas => Ok((
            find_nearest(point).map(RowLocation::Area),
            Some(Reason::NearestArea.with_value(&diagnostic.value)),
        )),
        (Err(diagnostic), _) => Err(diagnostic.into()),
    }
}

fn parse_fold(fields: &Fields) -> Result<Option<usize>, BenchmarkError> {
    let cell = fields.get(ColumnRole::Fold);
    fields
        .has_column(ColumnRole::Fold)
        .then(|| cell.parse().map_err(|_| BenchmarkError::NotAFold(make_excerpt(cell))))
        .transpose()
}

fn parse_probability(fields: &Fields) -> Result<Option<f32>, BenchmarkError> {
    let cell = fields.get(ColumnRole::Probability);
    if is_missing(cell) {
        return Ok(None);
    }
    let probability = f64::parse_text(cell).ok().filter(|probability| (0.0..=1.0).contains(probability));
    probability
        .map(|probability| Some(probability as f32))
        .ok_or_else(|| BenchmarkError::NotAProbability(make_excerpt(cell)))
}
