//! Parses the account objects in JSON posts.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::Post;
use crate::cells::HANDLE_SEPARATOR;
use crate::table::format_json_value;

/// A user or a mention, with the keys of API v1.1, API v2 or snscrape.
#[derive(Clone, Copy, Default, Deserialize)]
pub(super) struct Account<'a> {
    #[serde(borrow)]
    id_str: Option<&'a RawValue>,
    id: Option<&'a RawValue>,
    screen_name: Option<&'a RawValue>,
    username: Option<&'a RawValue>,
    location: Option<&'a RawValue>,
    description: Option<&'a RawValue>,
    #[serde(rename = "rawDescription")]
    raw_description: Option<&'a RawValue>,
}

impl<'a> Account<'a> {
    /// Creates an account that has only an `id` and a `screen_name`.
    pub fn new(id: Option<&'a RawValue>, screen_name: Option<&'a RawValue>) -> Self {
        Self { id, screen_name, ..Self::default() }
    }

    /// Returns the account id, or an empty string if it has none.
    pub fn get_id(&self) -> String {
        to_cell_text(self.id_str.or(self.id))
    }

    fn get_handle(&self) -> String {
        to_cell_text(self.screen_name.or(self.username))
    }

    /// Formats the id and the handle as one token, which is empty if the account has neither.
    pub fn format_reference(&self) -> String {
        let (id, handle) = (self.get_id(), self.get_handle());
        if handle.is_empty() { id } else { [id, handle].join(HANDLE_SEPARATOR) }
    }

    /// Returns a post in which only the author's fields are set.
    pub fn to_author_post(self) -> Post {
        let (id, handle) = (self.get_id(), self.get_handle());
        Post {
            user: if id.is_empty() { handle.clone() } else { id },
            handle,
            location: to_cell_text(self.location),
            description: to_cell_text(self.raw_description.or(self.description)),
            ..Post::default()
        }
    }
}

/// Formats `accounts` as one cell of space-separated references.
pub(super) fn format_references(accounts: &[Account]) -> String {
    accounts.iter().map(Account::format_reference).join(" ")
}

pub(super) fn to_cell_text(value: Option<&RawValue>) -> String {
    value.map(format_json_value).unwrap_or_default()
}

/// Parses an optional `value`. A malformed one gives the default, so that the post is still read.
pub(super) fn parse_or_default<'a, T: Deserialize<'a> + Default>(value: Option<&'a RawValue>) -> T {
    value.and_then(|value| serde_json::from_str(value.get()).ok()).unwrap_or_default()
}
