//! Reads areas from GeoJSON or TopoJSON, such as the official boundaries (国土数値情報 N03) or e-Stat's.

mod feature;

use std::io::{BufRead, BufReader};

use idokoro_areas::topojson::Topology;
use idokoro_areas::{CustomArea, MAX_AREAS, compute_centroid};
use idokoro_formats::table::{ByteStream, BytesReader};
use idokoro_schema::{
    FileReport, Format, InputKind, LineError, ReadErrorKind, Reason, ResolvedFormat, make_excerpt,
};
use indexmap::IndexMap;
use memchr::memmem;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use self::feature::Feature;
use super::build_no_usable_rows_error;
use crate::read::import_log::ImportLog;

const BOM: &[u8] = b"\xEF\xBB\xBF";

/// Detects GeoJSON or TopoJSON from the first bytes of a file. Returns `None` for any other content.
pub(crate) fn detect_format(head: &[u8]) -> Option<Format> {
    // The earliest marker belongs to the document itself, and not to a property.
    let markers = [
        ("\"FeatureCollection\"", Format::GeoJson),
        ("\"features\"", Format::GeoJson),
        ("\"Topology\"", Format::TopoJson),
        ("\"arcs\"", Format::TopoJson),
    ];
    let is_object = head.trim_prefix(BOM).trim_ascii_start().starts_with(b"{");
    let found =
        markers.iter().filter_map(|&(marker, format)| Some((memmem::find(head, marker.as_bytes())?, format)));
    found.filter(|_| is_object).min_by_key(|&(offset, _)| offset).map(|(_, format)| format)
}

#[derive(Deserialize)]
struct FeatureCollection {
    features: Vec<Feature>,
}

/// Reads the areas of a boundary file. `layer` selects a TopoJSON layer, by default the one with most features.
pub(crate) fn read_boundaries(
    bytes: ByteStream,
    format: Format,
    layer: Option<&str>,
    file: &str,
) -> Result<(Vec<CustomArea>, FileReport), LineError> {
    let (features, layer) = if format == Format::TopoJson {
        read_layer(&parse_json(bytes)?, layer)?
    } else {
        (parse_json::<FeatureCollection>(bytes)?.features, None)
    };
    let (count, mut log) = (features.len() as u64, ImportLog::default());
    let areas: Vec<_> = merge_features(features, &mut log)?.into_values().filter_map(into_area).collect();
    if areas.is_empty() {
        return Err(build_no_usable_rows_error(&log));
    }
    let read_as = ResolvedFormat { sheet: layer, ..format.into() };
    Ok((areas, log.into_report(file.to_owned(), InputKind::Areas, read_as, count)))
}

/// Returns the names of a TopoJSON file's layers, and the name of the default layer.
pub(crate) fn list_layers(bytes: ByteStream) -> Result<(Vec<String>, Option<String>), LineError> {
    let topology: Topology = parse_json(bytes)?;
    let names = topology.iter_layers().map(|(name, _)| name.into()).collect();
    Ok((names, topology.find_finest_layer().map(String::from)))
}

/// Returns the features and the name of the `chosen` layer, or of the default layer if `chosen` is `None`.
fn read_layer(
    topology: &Topology,
    chosen: Option<&str>,
) -> Result<(Vec<Feature>, Option<String>), ReadErrorKind> {
    let iter_layer_names = || topology.iter_layers().map(|(name, _)| name);
    let layer = chosen.or_else(|| topology.find_finest_layer()).ok_or(ReadErrorKind::Empty)?;
    if !iter_layer_names().any(|name| name == layer) {
        return Err(ReadErrorKind::NoSuchSheet {
            chosen: make_excerpt(layer),
            sheets: iter_layer_names().map(make_excerpt).collect(),
        });
    }
    let features = topology
        .decode_features(layer)
        .map_err(|error| ReadErrorKind::InvalidBoundaries(make_excerpt(&error.to_string())))?;
    Ok((features.into_iter().map(Feature::from).collect(), Some(make_excerpt(layer))))
}

/// Merges features that share a code into one area. The log uses 1-based feature numbers as line numbers.
fn merge_features(
    features: Vec<Feature>,
    log: &mut ImportLog,
) -> Result<IndexMap<String, Feature>, LineError> {
    let mut merged = IndexMap::<String, Feature>::new();
    for (number, feature) in (1..).zip(features) {
        let invalid_position = feature.iter_positions().find(|position| !position.is_on_earth());
        if let Some(stray) = invalid_position.filter(|stray| stray.swap_axes().is_on_earth()) {
            return Err(
                ReadErrorKind::SwappedCoordinates(format!("{}, {}", stray.lat, stray.lon)).at_line(number)
            );
        } else if feature.is_unassigned {
            log.record_row(number, Reason::Unassigned.with_value(&feature.name));
        } else if feature.code.is_empty() {
            log.record_row(number, Reason::MissingCode.with_value(&feature.name));
        } else if invalid_position.is_some() || feature.iter_positions().next().is_none() {
            log.record_row(number, Reason::BadCoordinates.with_value(&feature.code));
        } else if let Some(existing) = merged.get_mut(&feature.code) {
            log.record_row(number, Reason::RepeatedArea.with_value(&feature.code));
            existing.polygons.0.extend(feature.polygons);
        } else if merged.len() == MAX_AREAS {
            return Err(ReadErrorKind::TooManyAreas.at_line(number));
        } else {
            log.kept += 1;
            merged.insert(feature.code.clone(), feature);
        }
    }
    Ok(merged)
}

fn into_area(Feature { code, name, parent, centre, polygons, .. }: Feature) -> Option<CustomArea> {
    let centre = centre.or_else(|| compute_centroid(&polygons))?;
    let name = if name.is_empty() { code.clone() } else { name };
    Some(CustomArea { code, name, parent, centre, outline: (!polygons.0.is_empty()).then_some(polygons) })
}

fn parse_json<T: DeserializeOwned>(bytes: ByteStream) -> Result<T, ReadErrorKind> {
    let has_bom = bytes.head().starts_with(BOM);
    let mut source = BytesReader::from(bytes);
    let mut buffered = BufReader::with_capacity(1 << 18, &mut source);
    if has_bom && buffered.fill_buf().is_ok() {
        buffered.consume(BOM.len());
    }
    let parsed = serde_json::from_reader(buffered);
    parsed.map_err(|error| {
        source.error.unwrap_or_else(|| ReadErrorKind::InvalidBoundaries(make_excerpt(&error.to_string())))
    })
}
