//! Reads the times in a file of posts, and determines the run's time zone.

use idokoro_areas::{Atlas, BuiltIn, japan};
use idokoro_formats::cells;
use idokoro_formats::layout::names::is_utc_heading;
use idokoro_formats::times::{self, Time};
use idokoro_schema::{ColumnRole, InputConfig, JobError, ResolvedTimeZone};
use jiff::tz::Offset;

use super::{Fields, Reader};

/// Returns the time zone that `setup` specifies, or Japan's if all areas of `atlas` are in Japan.
/// Returns `None` if the zone must be inferred from the times.
pub(crate) fn resolve_time_zone(
    setup: &InputConfig,
    atlas: &Atlas,
) -> Result<Option<ResolvedTimeZone>, JobError> {
    if let Some(spec) = &setup.time_zone {
        return spec.resolve_rules().map(Some);
    }
    let is_in_japan = match setup.get_built_in_atlas() {
        Some(built_in) => built_in == BuiltIn::Japan,
        None => atlas.table().iter().all(|(_, area)| japan::is_in_bounding_box(area.centre)),
    };
    Ok(is_in_japan.then(ResolvedTimeZone::default))
}

/// Parses post times. It must see every post row, before filtering, so that each pass over a file infers the same
/// zone.
pub(crate) struct TimeReader {
    /// Whether the column's name says that its times are in UTC.
    is_utc_column: bool,
    time_zone: Option<ResolvedTimeZone>,
    /// The offset of all times so far that state one, or UTC once two have differed.
    shared_offset: Option<Offset>,
}

impl TimeReader {
    /// Creates a parser for the time and date columns of `reader`. Fails if the configured time zone is invalid.
    pub fn new(reader: &Reader, setup: &InputConfig, atlas: &Atlas) -> Result<Self, JobError> {
        let columns = reader.describe_format().columns;
        let is_utc_column = [ColumnRole::Time, ColumnRole::Date]
            .iter()
            .any(|role| columns.get(role).is_some_and(|name| is_utc_heading(name)));
        Ok(Self { is_utc_column, time_zone: resolve_time_zone(setup, atlas)?, shared_offset: None })
    }

    /// Returns the row's time, if it can be parsed, and the text of its cell.
    pub(super) fn read_time<'a>(&mut self, fields: &Fields<'a>) -> (Option<Time>, Option<&'a str>) {
        let [date, clock] = [ColumnRole::Date, ColumnRole::Time]
            .map(|role| Some(fields.get(role)).filter(|cell| !cells::is_missing(cell)));
        let join_date_and_time = || Some(format!("{} {}", date?, clock?));
        let time =
            clock.or(date).and_then(times::parse_time).or_else(|| times::parse_time(&join_date_and_time()?));
        let time = if self.is_utc_column { time.map(Time::assume_utc) } else { time };
        if let Some(offset) = time.and_then(|time| time.offset) {
            let is_shared = self.shared_offset.is_none_or(|shared| shared == offset);
            self.shared_offset = Some(if is_shared { offset } else { Offset::UTC });
        }
        (time, clock.or(date))
    }

    /// Parses the row's time only if it can still change the inferred zone.
    pub(super) fn observe_offset(&mut self, fields: &Fields) {
        if self.time_zone.is_none() && self.shared_offset != Some(Offset::UTC) {
            self.read_time(fields);
        }
    }

    /// Returns the configured or default zone, or else the offset that all times share, or else UTC.
    pub fn into_time_zone(self) -> ResolvedTimeZone {
        let offset = self.shared_offset.unwrap_or(Offset::UTC);
        self.time_zone.unwrap_or_else(|| ResolvedTimeZone::from_offset(offset))
    }
}
