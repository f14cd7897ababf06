//! An open input file, and independent cursors into it.

use std::cell::RefCell;
use std::io::{self, Read, Seek, SeekFrom};
use std::rc::Rc;

use idokoro_schema::ReadSeek;

/// A read position in a shared file. Each clone has its own position.
#[derive(Clone)]
pub struct FileCursor {
    file: Rc<RefCell<SharedFile>>,
    position: u64,
    /// The size of the file in bytes, or `None` for a stream.
    pub size: Option<u64>,
}

struct SharedFile {
    reader: Box<dyn ReadSeek>,
    position: u64,
    bytes_read: u64,
}

impl FileCursor {
    /// Creates a cursor at the start of `reader`, which has `size` bytes if that is known.
    pub fn new(reader: Box<dyn ReadSeek>, size: Option<u64>) -> Self {
        Self {
            file: RefCell::new(SharedFile { reader, position: 0, bytes_read: 0 }).into(),
            position: 0,
            size,
        }
    }

    /// Returns a new cursor on the same file at the byte offset `position`.
    pub fn with_position(&self, position: u64) -> Self {
        Self { position, ..self.clone() }
    }

    /// Returns the total number of bytes that all cursors on the file have read.
    pub fn get_bytes_read(&self) -> u64 {
        self.file.borrow().bytes_read
    }
}

impl Read for FileCursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.size.is_some_and(|size| self.position > size) {
            return Ok(0);
        }
        let mut file = self.file.borrow_mut();
        if file.position != self.position {
            // A relative seek keeps what the reader has buffered.
            let offset = self.position as i64 - file.position as i64;
            file.reader.seek_relative(offset)?;
            file.position = self.position;
        }
        let count = file.reader.read(buffer)?;
        self.position += count as u64;
        file.position = self.position;
        file.bytes_read += count as u64;
        Ok(count)
    }
}

impl Seek for FileCursor {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => self.size.and_then(|size| size.checked_add_signed(offset)),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
