//! Parses the `includes` object of an API v2 page, which lists the referenced users and posts.

use foldhash::HashMap;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::accounts::{Account, parse_or_default, to_cell_text};

#[derive(Default)]
pub(super) struct Includes<'a> {
    /// The included users, in the order of the page.
    pub users: Vec<Account<'a>>,
    /// The index in `users` of each user id.
    by_id: HashMap<String, usize>,
    /// The author id of each included post, by post id.
    authors: HashMap<String, &'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RawIncludes<'a> {
    #[serde(borrow)]
    users: Vec<Account<'a>>,
    tweets: Vec<IncludedTweet<'a>>,
}

#[derive(Deserialize)]
struct IncludedTweet<'a> {
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    author_id: Option<&'a RawValue>,
}

impl<'a> Includes<'a> {
    /// Parses and indexes `json`. A missing or malformed object is treated as empty.
    pub fn new(json: Option<&'a RawValue>) -> Self {
        let RawIncludes { users, tweets } = parse_or_default(json);
        let authors =
            tweets.iter().filter_map(|tweet| Some((to_cell_text(tweet.id), tweet.author_id?))).collect();
        Self { by_id: users.iter().map(Account::get_id).zip(0..).collect(), users, authors }
    }

    /// Returns the included user with `id`, or else an account that has only that id.
    pub fn resolve_user(&self, id: Option<&'a RawValue>) -> Account<'a> {
        self.by_id.get(&to_cell_text(id)).map_or(Account::new(id, None), |&index| self.users[index])
    }

    /// Returns the author id of the included post whose id is `post`.
    pub fn get_author_id(&self, post: &str) -> Option<&'a RawValue> {
        self.authors.get(post).copied()
    }
}
