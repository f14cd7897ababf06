//! Reads posts that `snscrape --jsonl` wrote.

use idokoro_schema::{Format, InputKind};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::accounts::{Account, format_references, parse_or_default, to_cell_text};
use super::json_rows::JsonRows;
use super::{Degrees, Post, extract_client_name};
use crate::spec::{FormatReader, FormatSpec};
use crate::table::RawJsonObject;

pub(crate) const FORMAT: FormatSpec = FormatSpec {
    format: Format::Snscrape,
    kinds: &[InputKind::Posts],
    reader: FormatReader::Json {
        matches_signature: |value, _| matches_signature(value),
        open: |values, request| Ok(Box::new(JsonRows::new(values, parse_posts, request).with_areas())),
    },
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tweet<'a> {
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    date: Option<&'a RawValue>,
    raw_content: Option<&'a RawValue>,
    /// The name of `raw_content` before snscrape 0.5.
    content: Option<&'a RawValue>,
    user: Option<Account<'a>>,
    source: Option<String>,
    retweeted_tweet: Option<ReferencedTweet<'a>>,
    quoted_tweet: Option<&'a RawValue>,
    in_reply_to_user: Option<&'a RawValue>,
    mentioned_users: Option<&'a RawValue>,
    coordinates: Option<Coordinates>,
    place: Option<Place>,
}

/// A reposted or quoted post.
#[derive(Default, Deserialize)]
struct ReferencedTweet<'a> {
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    user: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Coordinates {
    latitude: Degrees,
    longitude: Degrees,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Place {
    full_name: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
}

/// Matches on `_type`, or on characteristic keys because early versions wrote no `_type`.
fn matches_signature(value: &str) -> bool {
    serde_json::from_str::<RawJsonObject>(value).is_ok_and(|object| {
        let is_typed =
            object.get("_type").is_some_and(|name| name.get().contains("snscrape.modules.twitter.Tweet"));
        is_typed || ["renderedContent", "user", "date"].iter().all(|&key| object.contains_key(key))
    })
}

fn parse_posts(value: &str) -> serde_json::Result<Vec<(Post, &str)>> {
    let tweet: Tweet = serde_json::from_str(value)?;
    let (reposted, quoted) =
        (tweet.retweeted_tweet.unwrap_or_default(), parse_or_default::<ReferencedTweet>(tweet.quoted_tweet));
    let account = |user| parse_or_default::<Account>(user).format_reference();
    let mut post = Post {
        client: extract_client_name(tweet.source.as_deref().unwrap_or_default()).into(),
        id: to_cell_text(tweet.id),
        time: to_cell_text(tweet.date),
        text: to_cell_text(tweet.raw_content.or(tweet.content)),
        repost_of: to_cell_text(reposted.id),
        mentions: format_references(&parse_or_default::<Vec<_>>(tweet.mentioned_users)),
        reply_to: account(tweet.in_reply_to_user),
        quoted: account(quoted.user),
        reposted: account(reposted.user),
        ..tweet.user.unwrap_or_default().to_author_post()
    };
    // For a post that has only a place, snscrape reports a corner of the bounding box as if it were a geotag. The
    // corner is rarely inside the place and is not flagged, so coordinates are used only if the box is small.
    let place = tweet.place.unwrap_or(Place { full_name: None, kind: None });
    match (place.kind.as_deref(), tweet.coordinates) {
        (Some("city"), _) => post.area = place.full_name.unwrap_or_default(),
        (None | Some("poi" | "neighborhood"), Some(point)) => {
            (post.lat, post.lon) = (point.latitude.to_text(), point.longitude.to_text());
        }
        _ => {}
    }
    Ok(vec![(post, value)])
}
