//! Reads the posts to be located. Each has an optional id, author, time, text and geotag.

use std::borrow::Cow;

use foldhash::HashMap;
use idokoro_areas::{Atlas, LatLon};
use idokoro_engine::posts::{CorpusBuilder, NewPost};
use idokoro_engine::{ProgressSink, Stage};
use idokoro_formats::times::{Time, TimeForm};
use idokoro_schema::{
    ColumnRole, IdKind, ImportReport, JobError, ReadErrorKind, Reason, limits, make_excerpt,
};
use jiff::tz::TimeZone;

use super::original_text::{extract_original_text, is_repost};
use super::places::{PlaceMatch, PlaceResolver, RowLocation, parse_coordinates};
use super::screening::PostFilter;
use super::time_reader::TimeReader;
use super::{Fields, Reader, Rejection};

/// A parsed row whose area is resolved after the whole file has been read.
struct Row {
    line: u64,
    /// The 1-based index among the data rows.
    number: u32,
    post: Content,
    time: Option<Time>,
    point: Option<LatLon>,
    /// The text of the time cell, if it is unparsable or only a date.
    raw_time: Option<Box<str>>,
    is_repost: bool,
}

#[derive(PartialEq)]
struct Content {
    id: Option<Box<str>>,
    author: Option<Box<str>>,
    text: Box<str>,
    location: Option<RowLocation>,
}

/// Reads the posts that pass `screen`, and records their time zone and counts of times in `import`.
pub(crate) async fn read_posts(
    reader: &mut Reader,
    atlas: &Atlas,
    mut screen: PostFilter,
    mut time_reader: TimeReader,
    import: &mut ImportReport,
    sink: &impl ProgressSink,
) -> Result<CorpusBuilder, JobError> {
    let (mut places, mut rows, mut row_count) = (PlaceResolver::new(atlas), Vec::new(), 0);
    let (max_post_count, limit_error) = limits::select_platform_limit(
        limits::MAX_BROWSER_POSTS,
        (CorpusBuilder::MAX_POSTS, ReadErrorKind::TooManyPosts),
    );
    let read_future = reader.for_each_row(Stage::ReadingPosts, sink, |fields, _| {
        row_count += 1;
        if rows.len() == max_post_count {
            return Err(Rejection::Abort(limit_error.clone()));
        }
        let (time, time_text) = time_reader.read_time(fields);
        let (id, author) =
            (parse_optional_id(fields, ColumnRole::Post)?, parse_optional_id(fields, ColumnRole::User)?);
        screen.check_post(author.as_deref().unwrap_or_default(), fields)?;
        let location = places.parse_geotag(fields)?;
        let raw_time =
            time_text.filter(|_| time.is_none_or(|time| time.form == TimeForm::DateOnly)).map(Box::from);
        let post = Content { id, author, text: extract_original_text(fields).into(), location };
        let point = location.and_then(|_| parse_coordinates(fields));
        rows.push(Row {
            line: fields.line(),
            number: row_count,
            post,
            time,
            point,
            raw_time,
            is_repost: is_repost(fields),
        });
        Ok(())
    });
    read_future.await?;

    let matches = places.resolve_texts(&mut reader.log).map_err(|error| reader.wrap_error(error))?;
    let filter_by_form = |form| rows.iter().filter(move |row| row.time.map(|time| time.form) == form);
    let mut unreadable = filter_by_form(None).filter_map(|row| Some((row.line, row.raw_time.as_deref()?)));
    let [zoned, zoneless, dates] = [TimeForm::Zoned, TimeForm::Zoneless, TimeForm::DateOnly]
        .map(|form| filter_by_form(Some(form)).count());
    if unreadable.clone().count() > zoned + zoneless + dates
        && let Some((line, invalid_text)) = unreadable.next()
    {
        return Err(
            reader.wrap_error(ReadErrorKind::UnreadableTimes(make_excerpt(invalid_text)).at_line(line))
        );
    }
    (import.zoneless_times, import.date_only_times) = (zoneless as u64, dates as u64);
    import.zone = time_reader.into_time_zone();
    let time_zone = import.get_time_zone();

    let (mut builder, mut added_count) = (CorpusBuilder::default(), 0);
    for (row, conflict) in rows.iter().zip(find_id_conflicts(&rows, &time_zone)) {
        let Content { id, author, text, location } = &row.post;
        let PlaceMatch { area, diagnostic: place_diagnostic, .. } =
            location.map(|location| location.get_match(&matches)).unwrap_or_default();
        let conflict_diagnostic =
            conflict.map(|reason| reason.with_id(IdKind::Post, id.as_deref().unwrap_or_default()));
        let kept_time = row
            .time
            .filter(|time| time.form != TimeForm::DateOnly)
            .map(|time| time.to_unix_seconds(&time_zone));
        let missing_time_reason = if row.time.is_some() { Reason::DateOnly } else { Reason::UnreadableTime };
        let time_diagnostic = row
            .raw_time
            .as_deref()
            .filter(|_| kept_time.is_none())
            .map(|cell| missing_time_reason.with_value(cell));
        if conflict_diagnostic.is_none() && area.is_some() == location.is_some() {
            builder.add_post(
                row.number,
                NewPost { id: id.as_deref(), author: author.as_deref(), time: kept_time, text, area },
            );
            row.point.into_iter().for_each(|point| builder.add_point(row.number, point));
            added_count += 1;
        }
        match conflict_diagnostic
            .or(place_diagnostic)
            .or(time_diagnostic)
            .or_else(|| row.is_repost.then(|| Reason::Repost.with_value("")))
        {
            Some(diagnostic) => reader.log.record_row(row.line, diagnostic),
            None => reader.log.kept += 1,
        }
    }
    if added_count == 0 { Err(places.build_no_usable_rows_error(reader)) } else { Ok(builder) }
}

fn parse_optional_id(fields: &Fields, role: ColumnRole) -> Result<Option<Box<str>>, Rejection> {
    (!fields.get(role).is_empty()).then(|| fields.parse_id(role).map(Cow::into)).transpose()
}

/// Returns, for each row, whether it duplicates an earlier row with its id or shares its id with a different post.
fn find_id_conflicts(rows: &[Row], time_zone: &TimeZone) -> impl Iterator<Item = Option<Reason>> {
    let get_instant = |row: &Row| row.time.map(|time| time.to_unix_seconds(time_zone));
    let mut first_by_id = HashMap::<&str, (&Row, bool)>::default();
    for (id, row) in rows.iter().filter_map(|row| Some((row.post.id.as_deref()?, row))) {
        let (first, differs) = first_by_id.entry(id).or_insert((row, false));
        *differs |= first.post != row.post || get_instant(first) != get_instant(row);
    }
    rows.iter().map(move |row| match first_by_id[row.post.id.as_deref()?] {
        (_, true) => Some(Reason::ConflictingPosts),
        (first, false) => (first.number != row.number).then_some(Reason::RepeatedPost),
    })
}
