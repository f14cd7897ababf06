//! Reads XML as a stream of tags, and enforces the limits on size and nesting.

use std::io::{Read, Take};

use idokoro_schema::{Format, LineError, ReadErrorKind, limits};
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::make_syntax_error;
use crate::table::Lines;
use crate::table::text_reader::TextReader;

/// An opening or closing tag. Names have no namespace prefix.
pub(super) enum Tag {
    Open {
        name: String,
        attributes: Attributes,
    },
    /// A closing tag, with the text since the previous tag.
    Close {
        name: String,
        text: String,
    },
}

pub(super) struct Attributes(Vec<(String, String)>);

impl Attributes {
    /// Returns the value of the attribute `name`, if present.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// Returns the value of the attribute `name`, or an empty string if it is absent.
    pub fn get_or_empty(&self, name: &str) -> String {
        self.get(name).unwrap_or_default().to_owned()
    }
}

/// Returns whether the first element in `start` is named `root`.
pub(super) fn has_root(start: &str, root: &str) -> bool {
    let mut reader = Reader::from_str(start.trim_start());
    while start.trim_start().starts_with('<') {
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => return tag.local_name().as_ref() == root,
            Ok(Event::Eof) | Err(_) => break,
            Ok(_) => {}
        }
    }
    false
}

pub(super) struct TagReader {
    format: Format,
    reader: Reader<Take<TextReader>>,
    buffer: Vec<u8>,
    depth: usize,
}

impl TagReader {
    /// Creates a reader of `lines` whose syntax errors name `format`.
    pub fn new(lines: Lines, format: Format) -> Self {
        let mut reader = Reader::from_reader(TextReader::new(lines).take(0));
        reader.config_mut().expand_empty_elements = true;
        Self { format, reader, buffer: Vec::new(), depth: 0 }
    }

    /// Returns the line number of the last tag.
    pub fn get_line_number(&self) -> u64 {
        self.reader.get_ref().get_ref().line()
    }

    /// Returns the next tag, or `None` at the end of a well-formed file.
    pub fn next(&mut self) -> Result<Option<Tag>, LineError> {
        // The library buffers a whole tag or text node, so its input is capped at the limit.
        self.reader.get_mut().set_limit(limits::MAX_LINE_BYTES);
        let tag = self.read_tag();
        let is_too_long = self.reader.get_ref().limit() == 0;
        let tag = if is_too_long { Err(ReadErrorKind::LineTooLong) } else { tag };
        tag.map_err(|cause| self.reader.get_mut().get_mut().take_error(cause))
    }

    fn read_tag(&mut self) -> Result<Option<Tag>, ReadErrorKind> {
        let (format, mut text) = (self.format, String::new());
        let to_syntax_error = |error: quick_xml::Error| make_syntax_error(format, &error.to_string());
        loop {
            self.buffer.clear();
            match self.reader.read_event_into(&mut self.buffer).map_err(to_syntax_error)? {
                Event::Start(_) if self.depth == limits::MAX_NESTING_DEPTH => {
                    return Err(ReadErrorKind::TooDeep);
                }
                Event::Start(tag) => {
                    self.depth += 1;
                    let attributes = parse_attributes(&tag).map_err(to_syntax_error)?;
                    return Ok(Some(Tag::Open { name: tag.local_name().as_ref().into(), attributes }));
                }
                Event::End(tag) => {
                    self.depth = self.depth.saturating_sub(1);
                    return Ok(Some(Tag::Close { name: tag.local_name().as_ref().into(), text }));
                }
                Event::Text(part) => text.push_str(&part),
                Event::CData(part) => text.push_str(&part),
                Event::GeneralRef(entity) => match entity.resolve_char_ref().map_err(to_syntax_error)? {
                    Some(character) => text.push(character),
                    None => text.push_str(
                        resolve_predefined_entity(&entity)
                            .ok_or_else(|| make_syntax_error(format, &entity))?,
                    ),
                },
                Event::Eof if self.depth > 0 => return Err(ReadErrorKind::Truncated(format)),
                Event::Eof => return Ok(None),
                _ => {}
            }
        }
    }
}

fn parse_attributes(tag: &BytesStart) -> Result<Attributes, quick_xml::Error> {
    let mut pairs = Vec::new();
    // The check for duplicate attribute names would take quadratic time.
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute?;
        let value = attribute.normalized_value(XmlVersion::Explicit1_0)?;
        pairs.push((attribute.key.as_ref().to_owned(), value.into_owned()));
    }
    Ok(Attributes(pairs))
}
