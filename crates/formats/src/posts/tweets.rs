//! Reads posts from Twitter's v1.1 and v2 APIs, either single posts or pages.

use foldhash::HashSet;
use idokoro_schema::{Format, InputKind};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::accounts::{Account, format_references, parse_or_default, to_cell_text};
use super::includes::Includes;
use super::json_rows::JsonRows;
use super::{Degrees, Post, extract_client_name};
use crate::spec::{FormatReader, FormatSpec};
use crate::table::RawJsonObject;

pub(crate) const FORMAT: FormatSpec = FormatSpec {
    format: Format::Tweets,
    kinds: &[InputKind::Posts],
    reader: FormatReader::Json {
        matches_signature: |value, _| matches_signature(value),
        open: |values, request| Ok(Box::new(JsonRows::new(values, parse_posts, request))),
    },
};

#[derive(Deserialize)]
pub(super) struct Tweet<'a> {
    /// API v2 wraps a post or a page in `data`. The v1.1 searches use `statuses` or `results`.
    #[serde(borrow, alias = "statuses", alias = "results")]
    data: Option<&'a RawValue>,
    author_id: Option<&'a RawValue>,
    includes: Option<&'a RawValue>,
    user: Option<Account<'a>>,
    /// The user object, as twarc stores it when it flattens a page.
    author: Option<&'a RawValue>,
    coordinates: Option<Position>,
    geo: Option<Geo>,
    source: Option<String>,
    id_str: Option<&'a RawValue>,
    id: Option<&'a RawValue>,
    created_at: Option<&'a RawValue>,
    /// The text, which may be truncated. `full_text`, `extended_tweet` and `note_tweet` hold longer versions.
    text: Option<&'a RawValue>,
    full_text: Option<&'a RawValue>,
    extended_tweet: Option<LongText<'a>>,
    note_tweet: Option<LongText<'a>>,
    retweeted_status: Option<Reference<'a>>,
    quoted_status: Option<&'a RawValue>,
    referenced_tweets: Option<Vec<Reference<'a>>>,
    entities: Option<&'a RawValue>,
    in_reply_to_user_id_str: Option<&'a RawValue>,
    in_reply_to_user_id: Option<&'a RawValue>,
    in_reply_to_screen_name: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct LongText<'a> {
    #[serde(borrow, alias = "full_text")]
    text: Option<&'a RawValue>,
    entities: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entities<'a> {
    #[serde(borrow, alias = "user_mentions")]
    mentions: Vec<Account<'a>>,
}

/// A post that another post refers to.
#[derive(Default, Deserialize)]
struct Reference<'a> {
    #[serde(rename = "type")]
    kind: Option<String>,
    #[serde(borrow)]
    id_str: Option<&'a RawValue>,
    id: Option<&'a RawValue>,
    #[serde(alias = "author")]
    user: Option<&'a RawValue>,
    author_id: Option<&'a RawValue>,
}

impl<'a> Reference<'a> {
    fn get_id(&self) -> String {
        to_cell_text(self.id_str.or(self.id))
    }

    fn format_author(&self, includes: &Includes<'a>) -> String {
        let by_id =
            || includes.resolve_user(self.author_id.or_else(|| includes.get_author_id(&self.get_id())));
        parse_or_default::<Option<Account>>(self.user).unwrap_or_else(by_id).format_reference()
    }
}

/// A GeoJSON point: longitude first.
#[derive(Deserialize)]
struct Position {
    coordinates: Option<[Degrees; 2]>,
}

#[derive(Deserialize)]
struct Geo {
    coordinates: Option<GeoCoordinates>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum GeoCoordinates {
    /// v1.1's deprecated field: latitude first.
    V1([Degrees; 2]),
    V2(Position),
}

fn matches_signature(value: &str) -> bool {
    let is_post = |value: &str| {
        serde_json::from_str::<RawJsonObject>(value).is_ok_and(|object| {
            let has = |key| object.contains_key(key);
            let has_user = object.get("user").is_some_and(|user| user.get().starts_with('{'));
            let is_flattened = has("lat") || has("latitude") || has("area");
            !is_flattened && (has_user || has("author_id") || has("data"))
        })
    };
    is_post(value)
        || parse_posts(value).is_ok_and(|posts| posts.first().is_some_and(|(_, json)| is_post(json)))
}

fn parse_posts(value: &str) -> serde_json::Result<Vec<(Post, &str)>> {
    let (page, includes) = if value.trim_start().starts_with('[') {
        (value, Includes::default())
    } else {
        let tweet: Tweet = serde_json::from_str(value)?;
        let includes = Includes::new(tweet.includes);
        let Some(data) = tweet.data else { return Ok(vec![(tweet.to_post(&includes), value)]) };
        (data.get(), includes)
    };
    let elements: Vec<&RawValue> = if page.trim_start().starts_with('[') {
        serde_json::from_str(page)?
    } else {
        vec![serde_json::from_str(page)?]
    };
    let mut posts = Vec::new();
    for json in elements {
        posts.push((serde_json::from_str::<Tweet>(json.get())?.to_post(&includes), json.get()));
    }

    let authors: HashSet<_> = posts.iter().map(|(post, _)| post.user.clone()).collect();
    let time = posts.iter().map(|(post, _)| post.time.clone()).max().unwrap_or_default();
    for user in includes.users.iter().filter(|user| !authors.contains(&user.get_id())) {
        posts.push((Post { time: time.clone(), is_profile: true, ..user.to_author_post() }, "null"));
    }
    Ok(posts)
}

impl Position {
    fn to_lat_lon(&self) -> Option<[String; 2]> {
        self.coordinates.as_ref().map(|[lon, lat]| [lat.to_text(), lon.to_text()])
    }
}

impl<'a> Tweet<'a> {
    /// Returns the point geotag. `place` is ignored, because it is the bounding box of a city or country.
    fn get_lat_lon(&self) -> Option<[String; 2]> {
        self.coordinates.as_ref().and_then(Position::to_lat_lon).or_else(|| {
            match self.geo.as_ref()?.coordinates.as_ref()? {
                GeoCoordinates::V1(lat_lon) => Some(lat_lon.each_ref().map(Degrees::to_text)),
                GeoCoordinates::V2(position) => position.to_lat_lon(),
            }
        })
    }

    fn find_reference(&self, kind: &str) -> Option<&Reference<'a>> {
        self.referenced_tweets.iter().flatten().find(|reference| reference.kind.as_deref() == Some(kind))
    }

    pub(super) fn to_post(&self, includes: &Includes<'a>) -> Post {
        let author = self
            .user
            .or_else(|| parse_or_default(self.author))
            .unwrap_or_else(|| includes.resolve_user(self.author_id));
        let author = author.to_author_post();
        let long_text = self.note_tweet.as_ref().or(self.extended_tweet.as_ref());
        let Entities { mentions } =
            parse_or_default(long_text.and_then(|long| long.entities).or(self.entities));
        let replied_id = self.in_reply_to_user_id_str.or(self.in_reply_to_user_id);
        let replied = match self.in_reply_to_screen_name {
            Some(handle) => Account::new(replied_id, Some(handle)),
            None => includes.resolve_user(replied_id),
        };
        let quoted_status: Option<Reference> = parse_or_default(self.quoted_status);
        let quoted = quoted_status.as_ref().or(self.find_reference("quoted"));
        let reposted = self.retweeted_status.as_ref().or(self.find_reference("retweeted"));
        let [lat, lon] = self.get_lat_lon().unwrap_or_default();
        Post {
            user: self.author_id.map_or_else(|| author.user.clone(), |id| to_cell_text(Some(id))),
            lat,
            lon,
            client: extract_client_name(self.source.as_deref().unwrap_or_default()).into(),
            id: to_cell_text(self.id_str.or(self.id)),
            time: to_cell_text(self.created_at),
            text: to_cell_text(long_text.and_then(|long| long.text).or(self.full_text).or(self.text)),
            repost_of: reposted.map(Reference::get_id).unwrap_or_default(),
            mentions: format_references(&mentions),
            reply_to: replied.format_reference(),
            quoted: quoted.map(|post| post.format_author(includes)).unwrap_or_default(),
            reposted: reposted.map(|post| post.format_author(includes)).unwrap_or_default(),
            ..author
        }
    }
}
