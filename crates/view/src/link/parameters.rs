//! The `name=value` pairs of a URL fragment.

use std::fmt::Display;

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// The decoded pairs of a fragment, in order. Of several pairs with one name, only the first is kept.
pub(super) struct Parameters(Vec<(String, String)>);

impl Parameters {
    pub fn parse(fragment: &str) -> Self {
        let pairs = form_urlencoded::parse(fragment.strip_prefix('?').unwrap_or(fragment).as_bytes());
        Self(pairs.into_owned().unique_by(|(name, _)| name.clone()).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find_map(|(other, value)| (other == name).then_some(value))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Percent-encodes `value`, except for the punctuation that keeps lists, methods and numbers readable.
pub(super) fn escape_value(value: &str) -> impl Display {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b',').remove(b':').remove(b'/');
    utf8_percent_encode(value, ESCAPED)
}
