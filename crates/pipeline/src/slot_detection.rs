//! Detects the input kind of a file that is dropped on the web page.

use idokoro_areas::{Atlas, Resolution, code};
use idokoro_formats::layout::kinds::{
    has_header_for, infer_kind_from_header, infer_kind_from_name, iter_header_candidates,
};
use idokoro_formats::layout::names::{find_roles, is_header_for};
use idokoro_formats::layout::normalize_prediction_headings;
use idokoro_formats::table::{FileCursor, Table};
use idokoro_formats::{ReadRequest, decompress_file, get_supported_kinds, open_table};
use idokoro_schema::{ColumnRole, Input, InputKind, JobError, LineError, ReadErrorKind, ReadOptions, Slot};
use itertools::Itertools;

use crate::Population;
use crate::read::boundaries;

const DETECTABLE_KINDS: [InputKind; 7] = [
    InputKind::Edges,
    InputKind::Posts,
    InputKind::Labels,
    InputKind::Areas,
    InputKind::Profiles,
    InputKind::Split,
    InputKind::FIRST_PREDICTIONS,
];

/// Returns the slots that each table of a file could fill, most probable first. `open` reopens the file.
pub fn detect_slots(open: impl Fn() -> Input) -> Result<Vec<Vec<Slot>>, JobError> {
    let tables = detect_tables(open())
        .map(|tables| tables.iter().map(|(kind, detection)| detection.list_slots(*kind)).collect_vec());
    let offers_population = tables.iter().flatten().flatten().contains(&Slot::Population);
    if !offers_population && Population::is_population_table(open()) {
        Ok(vec![vec![Slot::Population]])
    } else {
        tables
    }
}

/// Returns the kind of each table in `input`. Only a workbook or a zip archive can have several.
pub fn detect_kinds(input: Input) -> Result<Vec<InputKind>, JobError> {
    Ok(detect_tables(input)?.into_iter().map(|(kind, _)| kind).collect())
}

fn detect_tables(input: Input) -> Result<Vec<(InputKind, KindEvidence)>, JobError> {
    let (file, choice) = (FileCursor::new(input.reader, input.size), ReadOptions::default());
    let request = |kind| ReadRequest { kind, file_name: &input.name, options: &choice };
    let detections = DETECTABLE_KINDS.map(|kind| (kind, inspect_file(&file, request(kind))));
    let readable =
        || detections.iter().filter_map(|(kind, detection)| Some((*kind, detection.as_ref().ok()?)));

    // A format signature takes precedence over a header, and a header over a file or sheet name.
    let mut found: Vec<(InputKind, &KindEvidence)> = Vec::new();
    for evidence in [
        |detection: &KindEvidence| detection.by_format,
        |detection: &KindEvidence| detection.by_header,
        |detection: &KindEvidence| detection.by_name,
    ] {
        for (kind, detection) in readable().filter(|&(kind, detection)| evidence(detection) == Some(kind)) {
            if found.iter().all(|(other, earlier)| *other != kind && earlier.part != detection.part) {
                found.push((kind, detection));
            }
        }
    }
    let has_ambiguous_format = |detection: &Result<KindEvidence, LineError>| {
        detection.as_ref().is_err_and(|error| matches!(error.cause, ReadErrorKind::AmbiguousFormat(_)))
    };
    if let Some((kind, _)) =
        detections.iter().find(|(_, detection)| found.is_empty() && has_ambiguous_format(detection))
    {
        return Ok(vec![(*kind, KindEvidence::default())]);
    }
    if !found.is_empty() {
        return Ok(found.into_iter().map(|(kind, detection)| (kind, detection.clone())).collect());
    }
    let [(_, as_edges), ..] = detections;
    match as_edges {
        Ok(detection) => {
            Ok(vec![(if detection.has_places { InputKind::Labels } else { InputKind::Edges }, detection)])
        }
        Err(error) if error.cause.needs_user_input() => {
            Ok(vec![(infer_kind_from_name(&input.name).unwrap_or(InputKind::Edges), KindEvidence::default())])
        }
        Err(error) => Err(error.into_job_error(&input.name)),
    }
}

/// The evidence about the kind of a file, or of the sheet or archive member that best matches one kind.
#[derive(Clone, Default)]
struct KindEvidence {
    part: Option<String>,
    by_format: Option<InputKind>,
    by_header: Option<InputKind>,
    by_name: Option<InputKind>,
    has_places: bool,
    has_prediction_columns: bool,
    has_profile_columns: bool,
    has_population_and_coordinates: bool,
}

impl KindEvidence {
    /// Returns the slot of the detected `kind`, and the other slots that the columns fit.
    fn list_slots(&self, kind: InputKind) -> Vec<Slot> {
        let [labels, areas, profiles] =
            [InputKind::Labels, InputKind::Areas, InputKind::Profiles].map(Slot::Data);
        match kind {
            _ if self.by_format.is_some() => vec![kind.into()],
            InputKind::Labels if self.has_population_and_coordinates => vec![Slot::Population, areas, labels],
            InputKind::Areas | InputKind::Edges if self.has_population_and_coordinates => {
                vec![Slot::Population, areas]
            }
            // Without a header for edges, that kind is only the fallback, and an id with a place is a label.
            InputKind::Edges if self.has_prediction_columns && self.by_header.is_none() => {
                vec![Slot::Predictions, labels]
            }
            InputKind::Labels | InputKind::Posts | InputKind::Edges if self.has_prediction_columns => {
                vec![Slot::Predictions, kind.into()]
            }
            // A free-text location may belong to a profile.
            InputKind::Labels
                if self.has_profile_columns && !self.has_places && self.by_name != Some(kind) =>
            {
                vec![labels, profiles]
            }
            _ => vec![kind.into()],
        }
    }
}

fn inspect_file(file: &FileCursor, request: ReadRequest) -> Result<KindEvidence, LineError> {
    let bytes = decompress_file(file, request)?;
    if boundaries::detect_format(bytes.head()).is_some() {
        let part = bytes.member.map(|(name, _)| name);
        return Ok(KindEvidence { part, by_format: Some(InputKind::Areas), ..KindEvidence::default() });
    }
    let table = open_table(bytes, request)?;
    let part = table.read_as.sheet.clone();
    let kinds = get_supported_kinds(table.read_as.format);
    // A graph file can also provide labels, but one sheet of several serves only the requested kind.
    let is_dedicated_sheet = table.sheets.len() > 1 && kinds.contains(&request.kind);
    let by_name =
        part.as_deref().and_then(infer_kind_from_name).or_else(|| infer_kind_from_name(request.file_name));
    // A header of labels also matches these kinds, so the name decides between them.
    let by_header = match (infer_kind_from_header(&table), by_name) {
        (Some(InputKind::Labels), Some(InputKind::Profiles))
            if has_header_for(&table, InputKind::Profiles) =>
        {
            by_name
        }
        (Some(InputKind::Labels | InputKind::Posts), Some(kind))
            if kind.is_for_evaluation() && has_header_for(&table, kind) =>
        {
            by_name
        }
        (by_header, _) => by_header,
    };
    Ok(KindEvidence {
        by_format: if is_dedicated_sheet { Some(request.kind) } else { kinds.first().copied() },
        by_header,
        by_name,
        has_places: has_place_column(&table),
        has_prediction_columns: iter_header_candidates(&table).any(|names| is_predictions_header(&names)),
        has_profile_columns: has_header_for(&table, InputKind::Profiles),
        has_population_and_coordinates: iter_header_candidates(&table)
            .any(|names| has_population_and_coordinate_columns(&names)),
        part,
    })
}

/// Returns whether `names` match a file of predictions, and include a probability, a method or a name such as
/// `pred_area`.
fn is_predictions_header(names: &[&str]) -> bool {
    let unmarked = normalize_prediction_headings(&names.iter().map(ToString::to_string).collect_vec());
    let has_probability = !find_roles(&[ColumnRole::Probability], names.iter().copied()).is_empty();
    is_header_for(InputKind::FIRST_PREDICTIONS, unmarked.iter().map(String::as_str))
        && (has_probability || unmarked != names || names.contains(&"method"))
}

fn has_population_and_coordinate_columns(names: &[&str]) -> bool {
    let is_population = |name: String| {
        name.contains("population") || name.contains("人口") || name == "pop" || name == "residents"
    };
    find_roles(&[ColumnRole::Lat, ColumnRole::Lon], names.iter().copied()).len() == 2
        && names.iter().map(|name| name.to_lowercase()).any(is_population)
}

/// Returns whether most values in the second column are Japanese area codes, place names or coordinates.
fn has_place_column(table: &Table) -> bool {
    let atlas = Atlas::get_japan();
    let is_place = |text: &str| match code::extract_digits(text) {
        Some(digits) => [code::parse_five_digit_code(&digits), code::parse_six_digit_code(&digits)]
            .iter()
            .flatten()
            .any(|code| atlas.table().find_by_code(code).is_some()),
        None => {
            text.contains('.') && text.parse::<f64>().is_ok()
                || atlas.gazetteer().resolve_name(text) != Resolution::Unknown
        }
    };
    2 * table.sample.iter().filter(|row| is_place(row.get_cell(1))).count() > table.sample.len()
}
