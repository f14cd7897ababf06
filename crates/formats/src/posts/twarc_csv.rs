//! Reads twarc's CSV output: `twarc2 csv` for API v2, and `twarc --format csv` for v1.1.

use idokoro_schema::{ColumnRole, Format, InputKind, LineError};

use super::accounts::{Account, format_references};
use super::extract_client_name;
use super::table_rows::{Header, append_coordinate_columns, split_number_pair};
use crate::spec::{FormatReader, FormatSpec};
use crate::table::{Row, Table};

pub(crate) const FORMAT: FormatSpec = FormatSpec {
    format: Format::TwarcCsv,
    kinds: &[InputKind::Posts],
    reader: FormatReader::Rows {
        matches_signature: |table, _| find_header(table).is_some(),
        adapt: |table, _| adapt_table(table),
    },
};

const POINT_COLUMN: &str = "geo.coordinates.coordinates";
const REPOSTED_ID_COLUMN: &str = "referenced_tweets.retweeted.id";

fn find_header(table: &Table) -> Option<Header> {
    let signatures: [&[&str]; 4] = [
        &[POINT_COLUMN],
        &["author_id", REPOSTED_ID_COLUMN],
        &["author_id", "author.username"],
        &["tweet_url", "tweet_type", "user_id"],
    ];
    let header = signatures.into_iter().find_map(|names| Header::find_with_names(table, names))?;
    // If the user has added location columns, the file is read as a plain table so that they are used.
    ["lat", "latitude", "area"].iter().all(|name| header.find_column(name).is_none()).then_some(header)
}

fn adapt_table(table: Table) -> Result<Table, LineError> {
    let header = Header::unwrap_or_first(find_header(&table), &table)?;
    let roles = header.map_roles(&[
        (ColumnRole::User, &["author_id", "author.id", "user_id", "author.username"]),
        (ColumnRole::Post, &["id"]),
        (ColumnRole::Time, &["created_at"]),
        (ColumnRole::Text, &["text"]),
        (ColumnRole::Client, &["source"]),
        (ColumnRole::Repost, &[REPOSTED_ID_COLUMN, "tweet_type", "type"]),
        (ColumnRole::Mentions, &["entities.mentions"]),
        (ColumnRole::Quoted, &["quoted_user_id", "retweet_or_quote_user_id"]),
    ]);
    let point = header.find_column(POINT_COLUMN).or(header.find_column("coordinates"));
    let [text, client, mentions] =
        [ColumnRole::Text, ColumnRole::Client, ColumnRole::Mentions].map(|role| roles.get(&role).copied());
    let normalize_row = move |row: &mut Row| {
        // twarc writes a line break as \n.
        if let Some(text) = text.filter(|&text| row.get_cell(text).contains("\\n")) {
            row.set_cell(text, &row.get_cell(text).replace("\\n", "\n"));
        }
        if let Some(client) = client {
            let name = extract_client_name(row.get_cell(client)).to_owned();
            row.set_cell(client, &name);
        }
        if let Some(mentions) = mentions
            && let Ok(accounts) = serde_json::from_str::<Vec<Account>>(row.get_cell(mentions))
        {
            row.set_cell(mentions, &format_references(&accounts));
        }
        split_number_pair(row.get_cell(point?)).map(|[lon, lat]| [lat, lon])
    };
    append_coordinate_columns(table, header, roles, Box::new(normalize_row))
}
