//! Readers of the post formats that Twitter and its collection tools write.

mod accounts;
pub(crate) mod archive;
mod includes;
mod json_rows;
pub(crate) mod rtweet;
pub(crate) mod snscrape;
mod table_rows;
pub(crate) mod twarc_csv;
pub(crate) mod tweets;

use serde::Deserialize;

/// The fields that all post formats are converted to, as text. A missing field is empty.
#[derive(Default)]
struct Post {
    user: String,
    lat: String,
    lon: String,
    /// A place name, used if the post has no reliable coordinates.
    area: String,
    client: String,
    id: String,
    time: String,
    text: String,
    /// The id of the post that this one reposts.
    repost_of: String,
    /// The author's handle. `location` and `description` come from the author's profile.
    handle: String,
    location: String,
    description: String,
    /// The mentioned accounts. This field, `reply_to`, `quoted` and `reposted` hold account references.
    mentions: String,
    reply_to: String,
    quoted: String,
    reposted: String,
    /// Whether the record is only the profile of a user whom the file lists with its posts.
    is_profile: bool,
}

/// A latitude or longitude. Account archives write it as a string.
#[derive(Deserialize)]
#[serde(untagged)]
enum Degrees {
    Number(f64),
    Text(String),
}

impl Degrees {
    fn to_text(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text.clone(),
        }
    }
}

/// Extracts the client name from the HTML link that API v1.1 gives as `source`.
fn extract_client_name(source: &str) -> &str {
    source.trim_end_matches("</a>").rsplit('>').next().unwrap_or(source)
}
