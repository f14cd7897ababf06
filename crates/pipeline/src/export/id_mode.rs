//! Formats user and post ids for export, either unchanged or as keyed pseudonyms.

use std::borrow::Cow;

use hmac::{Hmac, KeyInit, Mac};
use idokoro_schema::IdMode;
use itertools::Itertools;
use sha2::Sha256;

use super::{Sheet, Value};

/// Formats the ids of one kind of entity: users or posts.
#[derive(Clone, Copy)]
pub(super) struct IdFormatter {
    prefix: char,
    id_mode: IdMode,
}

impl IdFormatter {
    /// Creates the formatter of user ids.
    pub fn for_users(id_mode: IdMode) -> Self {
        Self { prefix: 'u', id_mode }
    }

    /// Creates the formatter of post ids.
    pub fn for_posts(id_mode: IdMode) -> Self {
        Self { prefix: 'p', id_mode }
    }

    /// Returns the 80-bit pseudonym of `id`, or `None` under [`IdMode::Ids`]. Among 100 million ids, the probability
    /// of any collision is 1 in 200 million.
    fn compute_pseudonym(self, id: &str) -> Option<u128> {
        let IdMode::Pseudonyms(key) = self.id_mode else { return None };
        let hash = Hmac::<Sha256>::new_from_slice(&key).expect("a key may have any length");
        let digest = hash.chain_update([self.prefix as u8]).chain_update(id).finalize().into_bytes();
        Some(digest[..10].iter().fold(0, |number, &byte| number << 8 | u128::from(byte)))
    }

    /// Sorts `rows` by position, or by pseudonym if those are used, because the input order would reveal the ids.
    pub fn sort_rows<'i, T>(
        self,
        rows: impl Iterator<Item = T>,
        position_and_id: impl Fn(&T) -> (usize, &'i str),
    ) -> std::vec::IntoIter<T> {
        rows.sorted_by_cached_key(|row| {
            let (position, id) = position_and_id(row);
            self.compute_pseudonym(id).unwrap_or(position as u128)
        })
    }

    /// Returns the pseudonym of `id`, or `id` itself under [`IdMode::Ids`].
    pub fn format_id(self, id: &str) -> Cow<'_, str> {
        self.compute_pseudonym(id).map_or(id.into(), |number| format!("{}{number:020x}", self.prefix).into())
    }

    /// Returns [`format_id`](Self::format_id) of `id` as a cell value.
    pub fn format_cell(self, id: &str) -> Value<'_> {
        Value::Text(self.format_id(id))
    }

    /// Adds an exact copy of `column` to CSV output if a spreadsheet would alter any of its `ids`. Pseudonyms need no
    /// copy.
    pub fn protect_id_column<'a, 'i>(
        self,
        sheet: Sheet<'a>,
        column: usize,
        ids: impl Iterator<Item = &'i str>,
    ) -> Sheet<'a> {
        if self.id_mode == IdMode::Ids { sheet.protect_id_column(column, ids) } else { sheet }
    }
}
