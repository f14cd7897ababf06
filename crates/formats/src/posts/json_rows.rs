//! Presents JSON posts as the rows of a table.

use std::collections::VecDeque;

use idokoro_schema::{ColumnRole, Columns, LineError};
use serde_json::value::RawValue;

use super::Post;
use crate::spec::ReadRequest;
use crate::table::{JsonValues, RawJsonObject, Row, RowKind, RowSource, format_json_value, mark_unreadable};

const COLUMNS: [(&str, ColumnRole); 16] = [
    ("user", ColumnRole::User),
    ("lat", ColumnRole::Lat),
    ("lon", ColumnRole::Lon),
    ("client", ColumnRole::Client),
    ("post", ColumnRole::Post),
    ("time", ColumnRole::Time),
    ("text", ColumnRole::Text),
    ("repost", ColumnRole::Repost),
    ("handle", ColumnRole::Handle),
    ("location", ColumnRole::Location),
    ("description", ColumnRole::Description),
    ("mentions", ColumnRole::Mentions),
    ("reply-to", ColumnRole::ReplyTo),
    ("quoted", ColumnRole::Quoted),
    ("reposted", ColumnRole::Reposted),
    ("area", ColumnRole::Home),
];

impl Post {
    /// Returns the fields in the order of [`COLUMNS`].
    fn to_cells(&self) -> [&str; COLUMNS.len()] {
        let Self { user, lat, lon, client, id, time, text, repost_of, area, .. } = self;
        let Self { handle, location, description, mentions, reply_to, quoted, reposted, .. } = self;
        [
            user,
            lat,
            lon,
            client,
            id,
            time,
            text,
            repost_of,
            handle,
            location,
            description,
            mentions,
            reply_to,
            quoted,
            reposted,
            area,
        ]
    }
}

/// Parses one top-level JSON value into posts, each paired with its JSON text.
pub(super) type ParseFn = fn(&str) -> serde_json::Result<Vec<(Post, &str)>>;

pub(super) struct JsonRows {
    values: JsonValues,
    parse: ParseFn,
    /// The number of leading [`COLUMNS`] that the format has.
    width: usize,
    /// The additional fields that the user selected as columns, such as `user.screen_name`.
    paths: Vec<String>,
    /// For each of `paths`, whether any post so far has had it.
    is_found: Vec<bool>,
    /// The rows of the current page that have not been returned yet.
    queued: VecDeque<Row>,
}

impl JsonRows {
    /// Creates a row source that applies `parse` to `values`, with the extra columns that `request` selects.
    pub fn new(values: JsonValues, parse: ParseFn, request: ReadRequest) -> Self {
        let is_path = |name: &&String| {
            name.parse::<usize>().is_err() && COLUMNS.iter().all(|(built_in, _)| built_in != name)
        };
        let paths: Vec<_> = request.options.columns.values().filter(is_path).cloned().collect();
        let is_found = vec![false; paths.len()];
        Self { values, parse, width: COLUMNS.len() - 1, paths, is_found, queued: VecDeque::new() }
    }

    /// Adds the `area` column, for a format whose posts may name their area.
    pub fn with_areas(self) -> Self {
        Self { width: COLUMNS.len(), ..self }
    }
}

/// Returns the value in `json` at a `path` of keys and array indices, such as `geo.coordinates.0`.
fn find_field<'a>(json: &'a str, path: &str) -> Option<&'a RawValue> {
    let root = serde_json::from_str(json).ok()?;
    path.split('.').try_fold(root, |value: &RawValue, step| {
        match serde_json::from_str::<RawJsonObject>(value.get()) {
            Ok(object) => object.get(step).copied(),
            Err(_) => serde_json::from_str::<Vec<&RawValue>>(value.get())
                .ok()?
                .get(step.parse::<usize>().ok()?)
                .copied(),
        }
    })
}

impl RowSource for JsonRows {
    fn read_row(&mut self, row: &mut Row) -> Result<bool, LineError> {
        if self.queued.is_empty() {
            let Some((line, value)) = self.values.read_next()? else { return Ok(false) };
            row.reset(line, RowKind::Data);
            let Ok(posts) = (self.parse)(value) else {
                mark_unreadable(value, row);
                return Ok(true);
            };
            for (post, json) in posts {
                let mut post_row = row.clone();
                post_row.kind = if post.is_profile { RowKind::Profile } else { RowKind::Data };
                post.to_cells()[..self.width].iter().for_each(|cell| post_row.push(cell));
                for (path, is_found) in self.paths.iter().zip(&mut self.is_found) {
                    let value = find_field(json, path);
                    *is_found |= value.is_some();
                    post_row.push(&value.map(format_json_value).unwrap_or_default());
                }
                self.queued.push_back(post_row);
            }
        }
        if let Some(queued) = self.queued.pop_front() {
            *row = queued;
        }
        Ok(true)
    }

    /// A path that no sampled post has is left unnamed, so that selecting it is an error.
    fn get_column_names(&self) -> Option<Vec<String>> {
        let paths =
            self.paths.iter().zip(&self.is_found).map(|(path, &is_found)| if is_found { path } else { "" });
        Some(COLUMNS[..self.width].iter().map(|&(name, _)| name).chain(paths).map(String::from).collect())
    }

    fn get_roles(&self) -> Option<Columns> {
        Some(COLUMNS[..self.width].iter().map(|&(_, role)| role).zip(0..).collect())
    }
}
