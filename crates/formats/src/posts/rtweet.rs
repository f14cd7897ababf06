//! Reads posts that R's rtweet wrote with `write_as_csv`.

use idokoro_schema::{ColumnRole, Format, InputKind, LineError};

use super::table_rows::{Header, append_coordinate_columns, split_number_pair};
use crate::cells::is_digits;
use crate::spec::{FormatReader, FormatSpec};
use crate::table::{Row, Table};
use crate::times::{self, TimeForm};

pub(crate) const FORMAT: FormatSpec = FormatSpec {
    format: Format::Rtweet,
    kinds: &[InputKind::Posts],
    reader: FormatReader::Rows {
        matches_signature: |table, _| find_header(table).is_some(),
        adapt: |table, _| adapt_table(table),
    },
};

fn find_header(table: &Table) -> Option<Header> {
    let distinctive_names = ["geo_coords", "coords_coords", "is_retweet"];
    distinctive_names
        .into_iter()
        .find_map(|name| Header::find_with_names(table, &["status_id", "created_at", name]))
}

fn adapt_table(table: Table) -> Result<Table, LineError> {
    let header = Header::unwrap_or_first(find_header(&table), &table)?;
    let roles = header.map_roles(&[
        (ColumnRole::User, &["user_id", "screen_name"]),
        (ColumnRole::Post, &["status_id"]),
        (ColumnRole::Time, &["created_at"]),
        (ColumnRole::Text, &["text"]),
        (ColumnRole::Client, &["source"]),
        (ColumnRole::Repost, &["is_retweet"]),
        (ColumnRole::Location, &["location"]),
    ]);
    let id_columns: Vec<_> = (0..header.names.len())
        .filter(|&column| header.names[column].to_lowercase().replace(' ', "_").ends_with("_id"))
        .collect();
    // The `lat` and `lng` that `lat_lng()` adds are ignored, because they may be the centre of a place's bounding
    // box.
    let [time, lat_lon, lon_lat] =
        ["created_at", "geo_coords", "coords_coords"].map(|name| header.find_column(name));
    let normalize_row = move |row: &mut Row| {
        // rtweet prefixes ids with `x`, so that R does not round them.
        for &column in &id_columns {
            let ids =
                row.get_cell(column).split(' ').map(|id| id.strip_prefix('x').filter(|id| is_digits(id)));
            if let Some(ids) = ids.collect::<Option<Vec<_>>>() {
                row.set_cell(column, &ids.join(" "));
            }
        }
        let lacks_zone = |&time: &usize| {
            times::parse_time(row.get_cell(time)).is_some_and(|time| time.form == TimeForm::Zoneless)
        };
        if let Some(time) = time.filter(lacks_zone) {
            row.set_cell(time, &format!("{} UTC", row.get_cell(time)));
        }
        let point = |column: Option<usize>| split_number_pair(row.get_cell(column?));
        point(lat_lon).or_else(|| point(lon_lat).map(|[lon, lat]| [lat, lon]))
    };
    append_coordinate_columns(table, header, roles, Box::new(normalize_row))
}
