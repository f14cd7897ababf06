//! Decodes a byte stream into numbered lines of text.

use idokoro_schema::{LineError, ReadErrorKind, limits};

use super::bytes::ByteStream;
use super::decoding::TextDecoder;

const CHUNK_BYTES: u64 = 256 * 1024;

/// A buffered reader of decoded lines. A line ends at LF, CRLF or CR.
#[derive(Default)]
pub struct Lines {
    /// The source, or `None` once all of it is decoded.
    bytes: Option<ByteStream>,
    raw: Vec<u8>,
    /// The decoder, which is detected at the first non-ASCII byte. Until then, all supported encodings agree.
    decoder: Option<TextDecoder>,
    text: String,
    /// The byte offset in `text` at which the unread part starts.
    start: usize,
    lines_read: u64,
}

impl Lines {
    /// Decodes the start of the file, in `encoding` if the user has named one.
    pub fn open(bytes: ByteStream, encoding: Option<&str>) -> Result<Self, LineError> {
        let decoder = encoding.map(TextDecoder::from_label).transpose()?;
        let is_utf_16 =
            decoder.as_ref().is_some_and(|decoder| decoder.get_encoding_name().starts_with("UTF-16"));
        if !is_utf_16 && is_binary(bytes.head()) {
            return Err(ReadErrorKind::Binary.into());
        }
        let mut lines = Self { bytes: Some(bytes), decoder, ..Self::default() };
        lines.fill_buffer()?;
        Ok(lines)
    }

    /// Creates a reader of `text` that is already decoded.
    pub fn from_text(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Returns the buffered complete lines without consuming them. There is at least one unless the file has ended.
    pub fn peek(&mut self) -> Result<&str, LineError> {
        self.find_line_end()?;
        let unread = &self.text[self.start..];
        Ok(if self.bytes.is_none() { unread } else { &unread[..unread.rfind(['\n', '\r']).unwrap_or(0)] })
    }

    /// Returns the next line's 1-based number and its text without the line ending, or `None` at the end.
    #[inline]
    pub fn read_line(&mut self) -> Result<Option<(u64, &str)>, LineError> {
        let Some(end) = self.find_line_end()? else { return Ok(None) };
        let line = self.start..end;
        let ending = if self.text.as_bytes()[end..].starts_with(b"\r\n") { 2 } else { 1 };
        self.start = self.text.len().min(end + ending);
        self.lines_read += 1;
        Ok(Some((self.lines_read, &self.text[line])))
    }

    /// Returns the number of the next line, and the decoded text that has not been consumed.
    pub fn get_unread(&self) -> (u64, &str) {
        (self.lines_read + 1, &self.text[self.start..])
    }

    /// Advances past `lines` complete lines, which take `bytes` bytes of the unread text.
    pub fn skip_lines(&mut self, lines: u64, bytes: usize) {
        (self.lines_read, self.start) = (self.lines_read + lines, self.start + bytes);
    }

    /// Advances past `bytes` bytes of the unread text, counting the line feeds in them.
    pub fn consume(&mut self, bytes: usize) {
        let line_ends = memchr::memchr_iter(b'\n', &self.text.as_bytes()[self.start..][..bytes]).count();
        self.skip_lines(line_ends as u64, bytes);
    }

    #[inline]
    fn find_line_end(&mut self) -> Result<Option<usize>, LineError> {
        let mut searched = 0;
        loop {
            let unread = &self.text.as_bytes()[self.start..];
            let length = memchr::memchr2(b'\n', b'\r', &unread[searched..])
                .map_or(unread.len(), |offset| searched + offset);
            if length as u64 > limits::MAX_LINE_BYTES {
                return Err(ReadErrorKind::LineTooLong.at_line(self.lines_read + 1));
            }
            // One more byte is needed to tell CR from CRLF.
            if length + 1 < unread.len() || self.bytes.is_none() {
                return Ok((!unread.is_empty()).then_some(self.start + length));
            }
            searched = length;
            self.fill_buffer()?;
        }
    }

    /// Decodes another chunk into the unread text. Returns `false` if the file has already ended.
    #[cold]
    pub fn fill_buffer(&mut self) -> Result<bool, LineError> {
        let Some(bytes) = &mut self.bytes else { return Ok(false) };
        self.text.drain(..std::mem::take(&mut self.start));
        self.raw.clear();
        let mut is_last = (bytes.read_into(&mut self.raw, CHUNK_BYTES)? as u64) < CHUNK_BYTES;
        if self.decoder.is_none() && !self.raw.is_ascii() {
            // Read a second chunk, so that detection never depends on an incomplete character.
            is_last = (bytes.read_into(&mut self.raw, CHUNK_BYTES)? as u64) < CHUNK_BYTES;
            self.decoder = Some(TextDecoder::from_sample(&self.raw, is_last));
        }
        match &mut self.decoder {
            None => self.text.push_str(str::from_utf8(&self.raw).expect("ASCII is UTF-8")),
            Some(decoder) => decoder
                .decode_chunk(&self.raw, &mut self.text, is_last)
                .map_err(|cause| cause.at_line(self.lines_read + count_line_endings(&self.text) + 1))?,
        }
        bytes
            .progress
            .encoding
            .set(Some(self.decoder.as_ref().map_or("ASCII", TextDecoder::get_encoding_name)));
        if is_last {
            self.bytes = None;
        }
        Ok(true)
    }
}

fn count_line_endings(text: &str) -> u64 {
    (text.matches(['\n', '\r']).count() - text.matches("\r\n").count()) as u64
}

/// Returns whether `head` has too many control characters to be text. A few are allowed, since posts may contain
/// them.
fn is_binary(head: &[u8]) -> bool {
    let control_count = head.iter().filter(|byte| matches!(byte, 0..=8 | 14..=25 | 28..=31)).count();
    encoding_rs::Encoding::for_bom(head).is_none() && control_count > 1 + head.len() / 100
}
