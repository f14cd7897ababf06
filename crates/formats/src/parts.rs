//! Selects the sheet of a workbook, or the member of a zip archive, that provides an input.

use idokoro_schema::{InputKind, LineError, ReadErrorKind};
use itertools::Itertools;

use crate::layout::kinds::{has_header_for, infer_kind_from_header, infer_kind_from_name};
use crate::registry::get_supported_kinds;
use crate::spec::ReadRequest;
use crate::table::Table;

/// With more parts than this, none is opened for detection and the user has to select one.
const MAX_INSPECTED_PARTS: usize = 200;

/// The evidence that a part is the requested input, from weakest to strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    None,
    Name,
    /// The header is sufficient, but matches another kind better.
    CompatibleHeader,
    CompatibleFormat,
    Header,
    Format,
}

fn rate_part(name: &str, table: Option<&Table>, kind: InputKind) -> Evidence {
    let kinds = table.map(|table| get_supported_kinds(table.read_as.format)).unwrap_or_default();
    let by_header = table.and_then(infer_kind_from_header);
    if kinds.first() == Some(&kind) {
        Evidence::Format
    } else if by_header == Some(kind) {
        Evidence::Header
    } else if kinds.contains(&kind) {
        Evidence::CompatibleFormat
    } else if table.is_some_and(|table| has_header_for(table, kind)) {
        Evidence::CompatibleHeader
    } else if by_header.is_none() && infer_kind_from_name(name) == Some(kind) {
        Evidence::Name
    } else {
        Evidence::None
    }
}

/// Returns the part that the user selected, or else the only one of `names` with the strongest evidence.
pub(crate) fn select_part(
    names: &[String],
    request: ReadRequest,
    mut open: impl FnMut(&str) -> Result<Table, LineError>,
) -> Result<String, ReadErrorKind> {
    match (&request.options.sheet, names) {
        (Some(chosen), _) if names.contains(chosen) => return Ok(chosen.clone()),
        (Some(chosen), _) => {
            return Err(ReadErrorKind::NoSuchSheet { chosen: chosen.clone(), sheets: names.to_vec() });
        }
        (None, [only]) => return Ok(only.clone()),
        (None, _) if names.len() > MAX_INSPECTED_PARTS => {
            return Err(ReadErrorKind::AmbiguousSheet(names.to_vec()));
        }
        (None, _) => {}
    }
    let rated_parts = names.iter().filter_map(|name| match open(name) {
        Ok(table) if table.sample.iter().all(|row| row.width() == 0) => None,
        Err(LineError { cause: ReadErrorKind::Binary | ReadErrorKind::Empty, .. }) => None,
        opened => Some((rate_part(name, opened.as_ref().ok(), request.kind), name)),
    });
    match rated_parts.max_set_by_key(|&(evidence, _)| evidence)[..] {
        [] => Err(ReadErrorKind::Empty),
        [(_, name)] => Ok(name.clone()),
        _ => Err(ReadErrorKind::AmbiguousSheet(names.to_vec())),
    }
}
