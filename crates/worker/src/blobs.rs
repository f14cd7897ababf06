//! `Read` and `Write` adapters for browser files. They work in slices, so a file need not fit in memory.

use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use idokoro_areas::Atlas;
use idokoro_pipeline::FileProvider;
use idokoro_protocol::FileHandles;
use idokoro_schema::{Input, InputKind, JobError};
use idokoro_text::Dictionary;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, File, FileReaderSync};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::crash_context::TrackedReader;

const SLICE_BYTES: usize = 4 << 20;

fn convert_js_error(error: JsValue) -> io::Error {
    io::Error::other(String::from(error.unchecked_into::<js_sys::Error>().message()))
}

struct FileReader {
    file: File,
    position: f64,
    checksum: Arc<AtomicU64>,
}

impl Read for FileReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let end = self.position + buffer.len() as f64;
        let slice = self.file.slice_with_f64_and_f64(self.position, end).map_err(convert_js_error)?;
        let bytes = FileReaderSync::new()
            .and_then(|reader| reader.read_as_array_buffer(&slice))
            .map_err(convert_js_error)?;
        let count = bytes.byte_length() as usize;
        Uint8Array::new(&bytes).copy_to(&mut buffer[..count]);
        self.checksum.fetch_add(xxh3_64_with_seed(&buffer[..count], self.position as u64), Relaxed);
        self.position += count as f64;
        Ok(count)
    }
}

impl Seek for FileReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = match to {
            SeekFrom::Start(position) => position as f64,
            SeekFrom::Current(offset) => self.position + offset as f64,
            SeekFrom::End(offset) => self.file.size() + offset as f64,
        };
        Ok(self.position as u64)
    }
}

pub fn open_file(file: &File) -> Input {
    open_with_checksum(file, Arc::default())
}

fn open_with_checksum(file: &File, checksum: Arc<AtomicU64>) -> Input {
    let reader =
        BufReader::with_capacity(SLICE_BYTES, FileReader { file: file.clone(), position: 0.0, checksum });
    let reader = TrackedReader::new(reader, &file.name());
    Input { name: file.name(), size: Some(file.size() as u64), reader: Box::new(reader) }
}

/// The files that are attached to a call.
pub struct AttachedFiles {
    handles: FileHandles,
    checksum: Arc<AtomicU64>,
}

impl AttachedFiles {
    pub fn new(handles: FileHandles) -> Self {
        Self { handles, checksum: Arc::default() }
    }

    /// Returns the checksum of all bytes read so far. Some browsers do not detect that a selected file has changed.
    pub fn checksum(&self) -> u64 {
        self.checksum.load(Relaxed)
    }
}

impl FileProvider for AttachedFiles {
    fn open(&self, kind: InputKind, _: &str) -> io::Result<Input> {
        let file = self.handles.get(&kind).ok_or(io::ErrorKind::NotFound)?;
        Ok(open_with_checksum(file, self.checksum.clone()))
    }

    async fn load_dictionary(&self) -> Option<Arc<Dictionary>> {
        super::assets::load_dictionary().await
    }

    async fn load_world_atlas(&self) -> Option<Arc<Atlas>> {
        super::assets::load_world_atlas().await
    }
}

/// Collects the written bytes as blob parts, which the browser may store on disk.
struct BlobWriter(Array);

impl Write for BlobWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let part = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes)))
            .map_err(convert_js_error)?;
        self.0.push(&part);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Returns a blob of the bytes that `write` writes.
pub fn write_blob(write: impl FnOnce(&mut dyn Write) -> Result<(), JobError>) -> Result<Blob, JobError> {
    let mut out = BufWriter::with_capacity(SLICE_BYTES, BlobWriter(Array::new()));
    write(&mut out)?;
    out.flush()
        .and_then(|()| Blob::new_with_blob_sequence(&out.get_ref().0).map_err(convert_js_error))
        .map_err(JobError::from_write_error)
}
