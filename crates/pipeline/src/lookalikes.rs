//! Finds user ids that differ only by a typing error or by spreadsheet formatting.

use std::borrow::Cow;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use idokoro_engine::Users;
use idokoro_schema::make_excerpt;
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

const MAX_PAIR_COUNT: usize = 3;

/// Returns `id` without case, character width, a leading `@`, or a trailing `.` or `.0`.
fn fold_id(id: &str) -> Cow<'_, str> {
    let id = id.trim_start_matches('@').trim_end_matches(".0").trim_end_matches('.');
    match id.is_ascii() {
        true if !id.bytes().any(|byte| byte.is_ascii_uppercase()) => id.into(),
        true => id.to_ascii_lowercase().into(),
        false => id.nfkc().flat_map(char::to_lowercase).collect(),
    }
}

/// Returns a few pairs of ids in `users` that are equal after normalization.
pub(crate) fn find_lookalike_ids(users: &Users) -> Vec<[String; 2]> {
    let names = || users.iter_ids().map(|user| (users.get_name(user), user));
    if names().all(|(name, _)| fold_id(name) == name) {
        return Vec::new();
    }
    let hashed =
        names().map(|(name, user)| (FixedState::default().hash_one(fold_id(name)), user)).sorted_unstable();
    let pairs = hashed.tuple_windows().filter(|(a, b)| a.0 == b.0).map(|(a, b)| [a.1, b.1]);
    pairs.k_smallest(MAX_PAIR_COUNT).map(|pair| pair.map(|user| make_excerpt(users.get_name(user)))).collect()
}
