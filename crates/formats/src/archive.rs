//! Reads tables from a zip archive, decompressing each member as it is read.

use std::io::{self, Read};

use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use idokoro_schema::ReadErrorKind;
use indexmap::IndexMap;
use zip::{CompressionMethod, ZipArchive};

use crate::table::{ByteStream, FileCursor};

pub(crate) const SIGNATURE: &[u8] = b"PK\x03\x04";

/// The extensions of files that often accompany tables but never contain one.
const NON_TABLE_EXTENSIONS: &str = "png jpg jpeg gif svg ico webp mp4 mov pdf htm html css md doc docx py r \
                          woff woff2 ttf eot shp shx dbf prj cpg zip";

pub(crate) struct Archive {
    file: FileCursor,
    zip: ZipArchive<FileCursor>,
    /// The members that could be tables, with their indices in the archive.
    members: IndexMap<String, usize>,
}

fn make_zip_error(error: impl ToString) -> ReadErrorKind {
    ReadErrorKind::CorruptZip(error.to_string())
}

fn is_table_candidate(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    // macOS adds a hidden metadata file for every member.
    !name.is_empty()
        && ![".", "readme", "license", "licence"].iter().any(|start| name.starts_with(start))
        && !NON_TABLE_EXTENSIONS.split_whitespace().any(|other| other == extension)
}

impl Archive {
    /// Reads the central directory of the archive in `file`.
    pub fn open(file: FileCursor) -> Result<Self, ReadErrorKind> {
        let zip = ZipArchive::new(file.clone()).map_err(make_zip_error)?;
        let names =
            zip.file_names().enumerate().filter_map(|(index, name)| Some((name.ok()?.into_owned(), index)));
        let members = names.filter(|(name, _)| is_table_candidate(name)).collect();
        Ok(Self { file, zip, members })
    }

    /// Returns whether the archive is a workbook or another office document.
    pub fn is_document(&self) -> bool {
        ["[Content_Types].xml", "META-INF/manifest.xml"].iter().any(|name| self.members.contains_key(*name))
    }

    /// Returns the paths of the members that could be tables.
    pub fn list_members(&self) -> Vec<String> {
        self.members.keys().cloned().collect()
    }

    /// Opens the member `name`, which must be one of [`Self::list_members`]. The library's reader is not used,
    /// because it cannot outlive a borrow of the archive.
    pub fn open_member(&mut self, name: &str) -> Result<ByteStream, ReadErrorKind> {
        let entry = self.zip.by_index_raw(self.members[name]).map_err(make_zip_error)?;
        let start = entry.data_start().ok_or_else(|| make_zip_error(name))?;
        let compressed = self.file.with_position(start).take(entry.compressed_size());
        let content: Box<dyn Read> = match entry.compression() {
            _ if entry.encrypted() => return Err(ReadErrorKind::UnsupportedZip),
            CompressionMethod::Stored => Box::new(compressed),
            CompressionMethod::Deflated => Box::new(DeflateDecoder::new(compressed)),
            _ => return Err(ReadErrorKind::UnsupportedZip),
        };
        ByteStream::from_archive_member(
            Box::new(CrcVerifier { content: CrcReader::new(content), crc: entry.crc32() }),
            &self.file,
        )
    }
}

/// A reader that fails at the end of `content` unless its CRC-32 equals `crc`.
struct CrcVerifier {
    content: CrcReader<Box<dyn Read>>,
    crc: u32,
}

impl Read for CrcVerifier {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.content.read(buffer)?;
        if count == 0 && !buffer.is_empty() && self.content.crc().sum() != self.crc {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "CRC-32"));
        }
        Ok(count)
    }
}
