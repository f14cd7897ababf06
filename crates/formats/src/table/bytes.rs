//! Reads the decompressed bytes of a file.

use std::cell::Cell;
use std::io::{self, Cursor, Read};
use std::rc::Rc;

use flate2::read::MultiGzDecoder;
use idokoro_schema::{ReadErrorKind, limits};

use super::input::FileCursor;

/// The first bytes of a gzip file.
pub const GZIP_SIGNATURE: &[u8] = b"\x1F\x8B";

/// The progress of reading a file, and its detected encoding. Clones share the same state.
#[derive(Clone)]
pub struct ReadProgress {
    file: FileCursor,
    /// The name of the encoding, for text only. It is provisional until a non-ASCII character is read.
    pub encoding: Rc<Cell<Option<&'static str>>>,
}

impl ReadProgress {
    /// Returns the fraction of the file that has been read, from 0 to 1, or `None` for a stream.
    pub fn get_fraction_read(&self) -> Option<f64> {
        self.file.size.map(|size| (self.file.get_bytes_read() as f64 / size.max(1) as f64).min(1.0))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Compression {
    None,
    Gzip,
    Zip,
}

/// A stream of a file's decompressed bytes, which enforces the limits on decompression.
pub struct ByteStream {
    /// The buffered start of the decompressed content.
    head: Cursor<Vec<u8>>,
    reader: Box<dyn Read>,
    compression: Compression,
    decompressed_size: u64,
    /// The progress of reading the underlying file.
    pub progress: ReadProgress,
    /// For a zip member: its name, and the names of all members that could be read instead.
    pub member: Option<(String, Vec<String>)>,
}

impl ByteStream {
    const HEAD_BYTES: u64 = 4096;

    /// Opens `file` from its start, and decompresses it if it is gzip.
    pub fn open(file: &FileCursor) -> Result<Self, ReadErrorKind> {
        Self::new(Box::new(file.with_position(0)), file, Compression::None)?.decompress_if_gzip()
    }

    /// Opens a zip member whose decompressed `content` is read from `archive`.
    pub fn from_archive_member(content: Box<dyn Read>, archive: &FileCursor) -> Result<Self, ReadErrorKind> {
        Self::new(content, archive, Compression::Zip)?.decompress_if_gzip()
    }

    fn new(
        reader: Box<dyn Read>,
        file: &FileCursor,
        compression: Compression,
    ) -> Result<Self, ReadErrorKind> {
        let progress = ReadProgress { file: file.clone(), encoding: Rc::default() };
        let mut bytes = Self {
            head: Cursor::default(),
            reader,
            compression,
            decompressed_size: 0,
            progress,
            member: None,
        };
        let mut head = Vec::new();
        bytes.read_into(&mut head, Self::HEAD_BYTES)?;
        bytes.head = Cursor::new(head);
        Ok(bytes)
    }

    fn decompress_if_gzip(self) -> Result<Self, ReadErrorKind> {
        if !self.head().starts_with(GZIP_SIGNATURE) {
            return Ok(self);
        }
        Self::new(
            Box::new(MultiGzDecoder::new(self.head.chain(self.reader))),
            &self.progress.file,
            Compression::Gzip,
        )
    }

    /// Returns the first 4,096 decompressed bytes, or fewer if the file is shorter, for format detection.
    pub fn head(&self) -> &[u8] {
        self.head.get_ref()
    }

    /// Appends `count` bytes to `buffer`, or fewer at the end of the file, and returns their number.
    pub fn read_into(&mut self, buffer: &mut Vec<u8>, count: u64) -> Result<usize, ReadErrorKind> {
        use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
        let read = (&mut self.head).chain(&mut self.reader).take(count).read_to_end(buffer);
        let read = read.map_err(|error| match (error.kind(), self.compression) {
            (UnexpectedEof | InvalidInput | InvalidData, Compression::Gzip) => ReadErrorKind::CorruptGzip,
            (UnexpectedEof | InvalidInput | InvalidData, Compression::Zip) => {
                ReadErrorKind::CorruptZip(error.to_string())
            }
            _ => ReadErrorKind::Unreadable(error.to_string()),
        })?;
        self.decompressed_size += read as u64;
        let max_size = (self.progress.file.get_bytes_read() * limits::MAX_COMPRESSION_RATIO)
            .clamp(limits::RATIO_THRESHOLD_BYTES, limits::MAX_DECOMPRESSED_BYTES);
        if self.compression != Compression::None && self.decompressed_size > max_size {
            Err(ReadErrorKind::DecompressedTooLarge)
        } else {
            Ok(read)
        }
    }

    /// Converts the stream to a seekable file. A piped or compressed file is buffered in memory.
    pub fn into_file(mut self) -> Result<FileCursor, ReadErrorKind> {
        if self.compression == Compression::None && self.progress.file.size.is_some() {
            return Ok(self.progress.file.with_position(0));
        }
        let mut content = Vec::new();
        // Read in chunks, so that the limit on decompression stops it early.
        while self.read_into(&mut content, 1 << 20)? > 0 {
            if content.len() as u64 > limits::MAX_BUFFERED_BYTES {
                return Err(ReadErrorKind::TooLargeToBuffer);
            }
        }
        let size = content.len() as u64;
        Ok(FileCursor::new(Box::new(Cursor::new(content)), Some(size)))
    }
}

/// Adapts [`ByteStream`] to [`Read`] for libraries, and keeps the cause of a failed read.
pub struct BytesReader {
    bytes: ByteStream,
    chunk: Vec<u8>,
    /// The cause of the last failed read, which the returned `io::Error` does not carry.
    pub error: Option<ReadErrorKind>,
}

impl From<ByteStream> for BytesReader {
    fn from(bytes: ByteStream) -> Self {
        Self { bytes, chunk: Vec::new(), error: None }
    }
}

impl Read for BytesReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.chunk.clear();
        if let Err(cause) = self.bytes.read_into(&mut self.chunk, buffer.len() as u64) {
            self.error = Some(cause);
            return Err(io::ErrorKind::Other.into());
        }
        self.chunk.as_slice().read(buffer)
    }
}
