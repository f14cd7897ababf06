//! Parses references to other accounts, in a post's fields or as `@name` in its text.

use std::borrow::Cow;

use idokoro_formats::cells::{self, HANDLE_SEPARATOR, is_alphanumeric, is_digits};

/// A reference to an account by id, handle or both. An unknown part is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Reference<'a> {
    /// The account id. A bare name in a field is treated as an id, unless no account has that id.
    pub id: Cow<'a, str>,
    /// The handle, without its `@` prefix.
    pub handle: &'a str,
}

impl<'a> Reference<'a> {
    fn from_handle(handle: &'a str) -> Self {
        Self { id: "".into(), handle }
    }

    fn parse(word: &'a str) -> Option<Self> {
        let (id, handle) = match word.strip_prefix('@') {
            Some(handle) => ("", handle),
            None => word.split_once(HANDLE_SEPARATOR).unwrap_or((word, "")),
        };
        let id = cells::parse_exact_integer(id).map_or_else(|| cells::normalize_id(id), Cow::from);
        let is_placeholder = ["0", "-1", "true", "false"].iter().any(|mark| id.eq_ignore_ascii_case(mark));
        let is_usable = !is_placeholder && !cells::is_missing(&id) && cells::find_id_error(&id).is_none();
        (is_usable || !handle.is_empty()).then(|| Self { id: if is_usable { id } else { "".into() }, handle })
    }

    /// Returns whether both refer to the same account, or `None` if that depends on the rest of the dump.
    pub fn is_same(&self, other: &Self) -> Option<bool> {
        if is_digits(&self.id) && is_digits(&other.id) {
            return Some(self.id == other.id);
        }
        if self.get_handle_or_id().eq_ignore_ascii_case(other.get_handle_or_id()) {
            return Some(true);
        }
        (!self.handle.is_empty() && !other.handle.is_empty()).then_some(false)
    }

    fn get_handle_or_id(&self) -> &str {
        if self.handle.is_empty() { &self.id } else { self.handle }
    }
}

/// Parses the references in `cell`, which may be a list in JSON, Python or R syntax.
pub(super) fn parse_references(cell: &str) -> impl Iterator<Item = Reference<'_>> {
    // Dictionary keys would be misread as names, and the two halves of `8,15E+17` as ids.
    let is_list = !cell.contains('{') && !cells::is_scientific(cell);
    let list = if is_list { cell.trim_start_matches("c(") } else { "" };
    let words = list.split([' ', ',', ';', '|', '[', ']', '(', ')', '"', '\'']);
    words.filter(|word| !word.is_empty()).filter_map(Reference::parse)
}

pub(crate) fn has_account_reference(cell: &str) -> bool {
    parse_references(cell).next().is_some()
}

/// Returns each `@name` in `text`, with its byte offset.
pub(super) fn find_mentions(text: &str) -> impl Iterator<Item = (usize, Reference<'_>)> {
    text.match_indices(['@', '＠']).filter_map(|(offset, sign)| {
        let handle = parse_handle(&text[..offset], &text[offset + sign.len()..])?;
        Some((offset, Reference::from_handle(handle)))
    })
}

/// Parses the handle that follows an `@`. Returns `None` if the `@` is part of an e-mail address, URL or word.
fn parse_handle<'a>(before: &str, after: &'a str) -> Option<&'a str> {
    let (name, suffix) = after.split_at(after.bytes().take_while(|&byte| is_alphanumeric(byte)).count());
    let continues_a_word = before.ends_with(|c: char| c.is_ascii_alphanumeric() || "_/&%$#@".contains(c));
    if name.is_empty() || continues_a_word && !before.ends_with("RT") && !before.ends_with("QT") {
        return None;
    }
    let count_dots = |domain: &str| domain.matches('.').count();
    let domain = parse_leading_domain(suffix);
    let follows_a_letter = before.ends_with(|c: char| c.is_alphanumeric() || "-+".contains(c));
    match domain.bytes().next() {
        // An e-mail address with a non-ASCII local part.
        Some(b'.') if follows_a_letter => None,
        // Mastodon's name@host.example, and Bluesky's name.bsky.social. One dot more often ends a sentence.
        Some(b'@') if count_dots(domain) >= 1 => Some(&after[..name.len() + domain.len()]),
        Some(b'.' | b'-') if count_dots(domain) >= 2 => Some(&after[..name.len() + domain.len()]),
        _ => Some(name),
    }
}

/// Returns the domain at the start of `text`, such as `.bsky.social` or `@host.example`, or an empty string.
fn parse_leading_domain(text: &str) -> &str {
    let is_in_domain =
        |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b".-@".contains(byte);
    let run = &text[..text.bytes().take_while(is_in_domain).count()];
    run.split("..").next().unwrap_or(run).trim_end_matches(['.', '-', '@'])
}
