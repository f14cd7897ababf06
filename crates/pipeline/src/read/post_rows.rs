//! Reads the author, time and area of each post, without its text.

use idokoro_analysis::PostRow;
use idokoro_areas::Atlas;
use idokoro_engine::{ProgressSink, Stage, Users};
use idokoro_formats::times::TimeForm;
use idokoro_schema::{ColumnRole, InputConfig, InputKind, JobError, Source};

use super::places::PlaceResolver;
use super::screening::PostFilter;
use super::time_reader::TimeReader;
use crate::read::files::{FileProvider, open_reader};
use crate::read::synthetic::open_sample_dump;

/// Returns the rows in file order, screened and numbered as by the loader of either task.
/// `users` are those of the homes task, and `None` for the posts task.
pub(crate) async fn read_post_rows(
    setup: &InputConfig,
    atlas: &Atlas,
    users: Option<&Users>,
    files: &impl FileProvider,
    sink: &impl ProgressSink,
) -> Result<Vec<PostRow>, JobError> {
    let mut reader = match &setup.source {
        Source::SyntheticDump(settings) => open_sample_dump(settings, sink).await?,
        _ if setup.get_file(InputKind::Posts).is_none() => return Ok(Vec::new()),
        _ => open_reader(setup, InputKind::Posts, files)?,
    };
    let (mut screen, _) = PostFilter::new(setup, files, sink).await?;
    let mut time_reader = TimeReader::new(&reader, setup, atlas)?;
    let (mut places, mut rows, mut number) = (PlaceResolver::new(atlas), Vec::new(), 0);
    let read_future = reader.for_each_row(Stage::ReadingPosts, sink, |fields, _| {
        number += 1;
        let (time, _) = time_reader.read_time(fields);
        let is_anonymous = users.is_none() && fields.get(ColumnRole::User).is_empty();
        let name = if is_anonymous { "".into() } else { fields.parse_id(ColumnRole::User)? };
        screen.check_post(&name, fields)?;
        let user = users.and_then(|users| users.find_user(&name));
        rows.push((number, user, time, places.parse_geotag(fields).ok().flatten()));
        Ok(())
    });
    read_future.await?;
    let matches = places.resolve_texts(&mut reader.log).map_err(|error| reader.wrap_error(error))?;
    let time_zone = time_reader.into_time_zone().to_time_zone();
    let rows = rows.into_iter().map(|(number, user, time, location)| PostRow {
        number,
        user,
        time: time.map(|time| time.to_unix_seconds(&time_zone)),
        is_date_only: time.is_some_and(|time| time.form == TimeForm::DateOnly),
        area: location.and_then(|location| location.get_match(&matches).area),
    });
    Ok(rows.collect())
}
