//! Reads the files of a Twitter account archive: `tweets.js`, `following.js` and `follower.js`.
//!
//! Each assigns one JSON array to a variable. None of them names the account.

use idokoro_schema::{Format, InputKind, LineError, ReadErrorKind};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::Post;
use super::includes::Includes;
use super::json_rows::JsonRows;
use super::tweets::Tweet;
use crate::spec::{FormatReader, FormatSpec};
use crate::table::{JsonValues, Lines, Row, RowKind, RowSource, mark_unreadable};

pub(crate) const TWEETS: FormatSpec = FormatSpec {
    format: Format::ArchiveTweets,
    kinds: &[InputKind::Posts],
    reader: FormatReader::Text {
        matches_signature: |start, _| {
            matches!(parse_variable_name(start), Some("tweet" | "tweets" | "deleted_tweets"))
        },
        open: |lines, request| Ok(Box::new(JsonRows::new(open_array(lines)?, parse_posts, request))),
    },
};

pub(crate) const FOLLOWS: FormatSpec = FormatSpec {
    format: Format::ArchiveFollows,
    kinds: &[InputKind::Edges],
    reader: FormatReader::Text {
        matches_signature: |start, _| matches!(parse_variable_name(start), Some("following" | "follower")),
        open: |lines, _| Ok(Box::new(FollowRows(open_array(lines)?))),
    },
};

/// The user id that is assigned to the archive's owner.
const OWNER_ID: &str = "me";

/// Returns the variable name, such as `tweets` in `window.YTD.tweets.part0 = [`.
fn parse_variable_name(start: &str) -> Option<&str> {
    start.trim_start().strip_prefix("window.YTD.")?.split('.').next()
}

fn open_array(mut lines: Lines) -> Result<JsonValues, LineError> {
    let (assignment, _) =
        lines.get_unread().1.split_once('=').ok_or_else(|| ReadErrorKind::InvalidJson.at_line(1))?;
    lines.consume(assignment.len() + 1);
    Ok(JsonValues::new(lines))
}

fn parse_posts(element: &str) -> serde_json::Result<Vec<(Post, &str)>> {
    /// Early archives have no `tweet` wrapper around the post.
    #[derive(Deserialize)]
    struct TweetWrapper<'a> {
        #[serde(borrow)]
        tweet: Option<&'a RawValue>,
    }
    let json = serde_json::from_str::<TweetWrapper>(element)?.tweet.map_or(element, RawValue::get);
    let post = serde_json::from_str::<Tweet>(json)?.to_post(&Includes::default());
    Ok(vec![(Post { user: OWNER_ID.into(), ..post }, json)])
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Follow {
    Following { account_id: String },
    Follower { account_id: String },
}

struct FollowRows(JsonValues);

impl RowSource for FollowRows {
    fn read_row(&mut self, row: &mut Row) -> Result<bool, LineError> {
        let Some((line, element)) = self.0.read_next()? else { return Ok(false) };
        row.reset(line, RowKind::Data);
        match serde_json::from_str(element) {
            Ok(Follow::Following { account_id }) => {
                [OWNER_ID, &account_id].into_iter().for_each(|id| row.push(id))
            }
            Ok(Follow::Follower { account_id }) => {
                [&account_id, OWNER_ID].into_iter().for_each(|id| row.push(id))
            }
            Err(_) => mark_unreadable(element, row),
        }
        Ok(true)
    }

    fn get_column_names(&self) -> Option<Vec<String>> {
        Some(["source", "target"].map(String::from).into())
    }
}
