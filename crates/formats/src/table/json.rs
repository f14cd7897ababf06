//! Reads JSON as a stream of values: JSON Lines, concatenated values or the elements of an array.

use std::collections::VecDeque;

use idokoro_schema::{LineError, ReadErrorKind, limits};
use indexmap::IndexMap;
use serde::de::IgnoredAny;
use serde_bytes::ByteBuf;
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::lines::Lines;
use super::row::{Row, RowKind};

/// A JSON object with its keys in order and its values unparsed.
pub type RawJsonObject<'a> = IndexMap<String, &'a RawValue>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Framing {
    /// One value per line. An invalid line does not affect the others.
    Lines,
    /// Objects that take several lines each, as `jq` prints them.
    Sequence,
    /// One array, or several concatenated arrays.
    Array { is_open: bool },
}

/// Yields the text of each JSON value with its line number, or with its 1-based index in an array.
pub struct JsonValues {
    lines: Lines,
    framing: Framing,
    element_count: u64,
    peeked: VecDeque<(u64, String)>,
    current: String,
}

impl JsonValues {
    const MAX_PEEKED_VALUES: usize = 100;
    const MAX_PEEKED_BYTES: usize = 1 << 20;

    /// Returns whether a file that starts with `text` is JSON.
    pub fn is_json_start(text: &str) -> bool {
        let is_json =
            |line: &str| line.starts_with(['{', '[']) && serde_json::from_str::<IgnoredAny>(line).is_ok();
        ["[{", "[[", "{\""].contains(&get_opening_chars(text).as_str())
            || iter_non_blank_lines(text).take(5).any(is_json)
    }

    /// Creates a stream over `lines`, and detects from their start how the values are framed.
    pub fn new(lines: Lines) -> Self {
        let text = lines.get_unread().1;
        let is_unfinished =
            |line| serde_json::from_str::<IgnoredAny>(line).is_err_and(|error| error.is_eof());
        let is_complete = |line| serde_json::from_str::<RawJsonObject>(line).is_ok();
        let framing = if ["[{", "[[", "[]"].contains(&get_opening_chars(text).as_str()) {
            Framing::Array { is_open: false }
        } else if iter_non_blank_lines(text).next().is_some_and(is_unfinished)
            && !iter_non_blank_lines(text).nth(1).is_some_and(is_complete)
        {
            Framing::Sequence
        } else {
            Framing::Lines
        };
        Self { lines, framing, element_count: 0, peeked: VecDeque::new(), current: String::new() }
    }

    /// Returns the first values without consuming them.
    pub fn peek(&mut self) -> Result<impl Iterator<Item = &str>, LineError> {
        let mut bytes: usize = self.peeked.iter().map(|(_, value)| value.len()).sum();
        while self.peeked.len() < Self::MAX_PEEKED_VALUES && bytes < Self::MAX_PEEKED_BYTES {
            let Some(number) = self.read_value()? else { break };
            bytes += self.current.len();
            self.peeked.push_back((number, std::mem::take(&mut self.current)));
        }
        Ok(self.peeked.iter().map(|(_, value)| value.as_str()))
    }

    /// Returns whether the file is a single multiline object rather than a list of rows.
    pub fn is_single_document(&mut self) -> Result<bool, LineError> {
        Ok(self.framing == Framing::Sequence && self.peek()?.count() == 1)
    }

    /// Returns the next value's number and text, or `None` at the end of the file.
    pub fn read_next(&mut self) -> Result<Option<(u64, &str)>, LineError> {
        let number = match self.peeked.pop_front() {
            Some((number, value)) => {
                self.current = value;
                Some(number)
            }
            None => self.read_value()?,
        };
        Ok(number.map(|number| (number, self.current.as_str())))
    }

    /// Reads the next value into `current`, and returns its number.
    fn read_value(&mut self) -> Result<Option<u64>, LineError> {
        self.current.clear();
        let number = match self.framing {
            Framing::Lines => self.lines.read_line()?.map(|(number, line)| {
                self.current.push_str(line);
                number
            }),
            Framing::Sequence => self.peek_symbol()?.map(|_| self.take_value()).transpose()?,
            Framing::Array { .. } => self.read_element()?,
        };
        match number {
            Some(number) if is_too_deep(&self.current) => Err(ReadErrorKind::TooDeep.at_line(number)),
            number => Ok(number),
        }
    }

    fn read_element(&mut self) -> Result<Option<u64>, LineError> {
        loop {
            let is_open = self.framing == Framing::Array { is_open: true };
            match (self.peek_symbol()?, is_open) {
                (None, false) => return Ok(None),
                (Some(b'['), false) | (Some(b']'), true) => {
                    self.framing = Framing::Array { is_open: !is_open }
                }
                (Some(b','), true) => {}
                (Some(_), false) if is_comment_or_fence(self.lines.get_unread().1) => {
                    self.lines.read_line()?;
                    continue;
                }
                (Some(_), true) => break,
                (None, true) | (Some(_), false) => {
                    return Err(ReadErrorKind::InvalidJson.at_line(self.lines.get_unread().0));
                }
            }
            self.lines.consume(1);
        }
        self.take_value()?;
        self.element_count += 1;
        Ok(Some(self.element_count))
    }

    /// Skips whitespace, and returns the next byte without consuming it.
    fn peek_symbol(&mut self) -> Result<Option<u8>, LineError> {
        loop {
            let text = self.lines.get_unread().1;
            let trimmed = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{1A}');
            let (whitespace_length, symbol) = (text.len() - trimmed.len(), trimmed.bytes().next());
            self.lines.consume(whitespace_length);
            if symbol.is_some() || !self.lines.fill_buffer()? {
                return Ok(symbol);
            }
        }
    }

    /// Moves the value at the start of the unread text to `current`, and returns its line number.
    fn take_value(&mut self) -> Result<u64, LineError> {
        loop {
            let (line, text) = self.lines.get_unread();
            let mut values = Deserializer::from_str(text).into_iter::<IgnoredAny>();
            let parsed = values.next().transpose().map(|_| values.byte_offset());
            let length = *parsed.as_ref().unwrap_or(&text.len());
            let may_continue =
                length == text.len() && parsed.as_ref().err().is_none_or(|error| error.is_eof());
            if length as u64 > limits::MAX_LINE_BYTES {
                return Err(ReadErrorKind::LineTooLong.at_line(line));
            }
            if may_continue && self.lines.fill_buffer()? {
                continue;
            }
            parsed.map_err(|error| {
                ReadErrorKind::InvalidJson.at_line(line + error.line().saturating_sub(1) as u64)
            })?;
            self.current.push_str(&self.lines.get_unread().1[..length]);
            self.lines.consume(length);
            return Ok(line);
        }
    }
}

fn iter_non_blank_lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty())
}

/// Returns whether `line` is a comment or a Markdown code fence.
fn is_comment_or_fence(line: &str) -> bool {
    ["#", "//", "```"].iter().any(|start| line.starts_with(start))
}

/// Returns the first two non-whitespace characters after any leading comments.
fn get_opening_chars(text: &str) -> String {
    iter_non_blank_lines(text)
        .skip_while(|line| is_comment_or_fence(line))
        .flat_map(str::chars)
        .filter(|c| !c.is_whitespace())
        .take(2)
        .collect()
}

/// Converts `value` to cell text. `null` is empty, and a number keeps its digits so that long ids are not rounded.
pub fn format_json_value(value: &RawValue) -> String {
    match value.get() {
        "null" => String::new(),
        quoted if quoted.starts_with('"') => {
            // Parsed as bytes, because a truncated post may end in half of a surrogate pair.
            let bytes = serde_json::from_str::<ByteBuf>(quoted).unwrap_or_default().into_vec();
            String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into())
        }
        literal => literal.to_owned(),
    }
}

/// Stores a `line` that could not be parsed in `row`, classified as blank, a comment or invalid JSON.
pub fn mark_unreadable(line: &str, row: &mut Row) {
    row.kind = match line.trim().chars().next() {
        None => RowKind::Data,
        Some('#') => RowKind::Comment,
        Some(_) => RowKind::NotJson,
    };
    row.push(line);
}

/// Returns whether `json` exceeds the nesting limit. `serde_json` does not check the depth of values that it skips.
fn is_too_deep(json: &str) -> bool {
    if memchr::memchr2_iter(b'[', b'{', json.as_bytes()).nth(limits::MAX_NESTING_DEPTH).is_none() {
        return false;
    }
    let (mut depth, mut in_string, mut escaped) = (0_usize, false, false);
    json.bytes().any(|byte| {
        match byte {
            _ if std::mem::take(&mut escaped) => {}
            b'\\' => escaped = true,
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > limits::MAX_NESTING_DEPTH
    })
}
