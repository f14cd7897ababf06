//! An open input file.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

/// The reader of an input. Only zip archives, workbooks and Parquet need to seek.
pub trait ReadSeek: Read + Seek {}

impl<T: Read + Seek> ReadSeek for T {}

/// An open input file or stream.
pub struct Input {
    /// The file name, which appears in messages and is a hint in format detection.
    pub name: String,
    /// The size in bytes, or `None` for a stream, on which `seek` is never called.
    pub size: Option<u64>,
    /// The content, positioned at its start.
    pub reader: Box<dyn ReadSeek>,
}

impl Input {
    /// Creates an in-memory input called `name` that contains `bytes`.
    pub fn from_bytes(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        Self { name: name.to_owned(), size: Some(bytes.len() as u64), reader: Box::new(Cursor::new(bytes)) }
    }

    /// Creates an input called `name` from a `reader` that cannot seek, such as standard input.
    pub fn from_stream(name: &str, reader: impl Read + 'static) -> Self {
        Self { name: name.to_owned(), size: None, reader: Box::new(Stream(reader)) }
    }
}

struct Stream<R>(R);

impl<R: Read> Read for Stream<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl<R> Seek for Stream<R> {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        Err(io::ErrorKind::NotSeekable.into())
    }
}
