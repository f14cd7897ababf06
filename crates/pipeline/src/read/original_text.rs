//! Extracts the part of a post's text that its author wrote.

use std::borrow::Cow;

use html_escape::decode_html_entities;
use idokoro_schema::ColumnRole;

use super::Fields;
use super::references::has_account_reference;

/// Returns whether the row is a repost, according to its columns or the start of its text.
pub(super) fn is_repost(fields: &Fields) -> bool {
    let cell = fields.get(ColumnRole::Repost);
    let is_yes = ["true", "t", "yes", "retweet", "retweeted", "repost"]
        .iter()
        .any(|yes| cell.eq_ignore_ascii_case(yes));
    // The cell may hold the original post's id, which pandas may have converted to a float.
    let is_id = cell.trim_start_matches('x').parse().is_ok_and(|number: f64| number > 0.0);
    let has_original = has_account_reference(fields.get(ColumnRole::Reposted));
    is_yes || is_id || has_original || find_quote_start(fields.get(ColumnRole::Text)) == Some(0)
}

/// Returns the text before any `RT @name` or `QT @name`, with HTML entities decoded. Empty for a repost.
pub(super) fn extract_original_text<'a>(fields: &Fields<'a>) -> Cow<'a, str> {
    let text = if is_repost(fields) { "" } else { fields.get(ColumnRole::Text) };
    decode_html_entities(text[..find_quote_start(text).unwrap_or(text.len())].trim_end())
}

/// Returns the byte offset of the first `RT @name` or `QT @name` in `text`.
pub(super) fn find_quote_start(text: &str) -> Option<usize> {
    text.match_indices('@').find_map(|(offset, _)| {
        let before = text[..offset].trim_end_matches([' ', ':', '\u{3000}']);
        let words = before.strip_suffix("RT").or_else(|| before.strip_suffix("QT"))?;
        // The `RT` in "START @name" is not a quotation marker.
        (!words.ends_with(|c: char| c.is_ascii_uppercase())).then_some(words.len())
    })
}
