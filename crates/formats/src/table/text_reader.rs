//! Adapts decoded text to `Read` and `BufRead`, for parsing libraries.

use std::io::{self, BufRead, Read};

use idokoro_schema::{LineError, ReadErrorKind};

use super::lines::Lines;

/// A reader of the rest of a file as UTF-8, which tracks the line number and the cause of a failed read.
pub struct TextReader {
    lines: Lines,
    /// The number of bytes of the unread text that the caller has consumed. It may end inside a character.
    offset: usize,
    line: u64,
    error: Option<LineError>,
}

impl TextReader {
    /// Creates a reader of the unread part of `lines`.
    pub fn new(lines: Lines) -> Self {
        Self { line: lines.get_unread().0, lines, offset: 0, error: None }
    }

    /// Returns the 1-based line number of the read position.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// Returns the error behind a library's failure: the failed read if there was one, or else `cause` at the current
    /// line.
    pub fn take_error(&mut self, cause: ReadErrorKind) -> LineError {
        self.error.take().unwrap_or_else(|| cause.at_line(self.line))
    }
}

impl BufRead for TextReader {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.offset == self.lines.get_unread().1.len() {
            self.lines.consume(std::mem::take(&mut self.offset));
            match self.lines.fill_buffer() {
                Ok(true) => {}
                Ok(false) => break,
                Err(error) => {
                    self.error = Some(error);
                    return Err(io::ErrorKind::Other.into());
                }
            }
        }
        Ok(&self.lines.get_unread().1.as_bytes()[self.offset..])
    }

    fn consume(&mut self, bytes: usize) {
        let consumed = &self.lines.get_unread().1.as_bytes()[self.offset..][..bytes];
        self.line += memchr::memchr_iter(b'\n', consumed).count() as u64;
        self.offset += bytes;
    }
}

impl Read for TextReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}
