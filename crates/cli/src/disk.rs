//! Writes output files atomically.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use idokoro_pipeline::export::Sheet;
use idokoro_schema::{JobError, SheetFormat};

pub fn is_geojson(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("geojson"))
}

/// Returns whether the input `name` can be read only once.
pub fn is_pipe(name: &str) -> bool {
    name == "-" || (Path::new(name).exists() && !Path::new(name).is_file())
}

/// Returns the format for the extension of `path`: CSV if there is none, `None` if it is unknown.
pub fn detect_sheet_format(path: &Path) -> Option<SheetFormat> {
    path.extension().map_or(Some(SheetFormat::Csv), |extension| extension.to_str()?.parse().ok())
}

fn get_parent_directory(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Returns the canonical form of `path`, whether or not the file exists yet.
pub fn canonicalize_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|_| {
        Ok(get_parent_directory(path).canonicalize()?.join(path.file_name().unwrap_or_default()))
    })
}

pub fn make_write_error(path: &Path, error: &impl Display) -> JobError {
    JobError::WriteFailed(format!("{}: {error}", path.display()))
}

/// Returns whether `path` is a pipe or a device, which can be written to but not replaced.
fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// Opens a temporary file with mode 0600 that replaces `path` when it is committed. On Linux it has no directory
/// entry until then, so nothing is left behind if the process is killed.
fn open_atomic_file(path: &Path) -> io::Result<AtomicWriteFile> {
    match path.metadata() {
        Ok(metadata) if metadata.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Ok(metadata) if metadata.permissions().readonly() => {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        _ => {}
    }
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut options = AtomicWriteFile::options();
    #[cfg(unix)]
    {
        use std::os::unix::fs::OpenOptionsExt as _;

        use atomic_write_file::unix::OpenOptionsExt as _;
        options.preserve_mode(false).mode(0o600);
    }
    options.open(canonicalize_path(path)?)
}

/// Checks that `path` is writable by opening and discarding a temporary file. Nothing is modified.
pub fn check_writable(path: &Path) -> Result<(), JobError> {
    if is_stream(path) {
        return Ok(());
    }
    open_atomic_file(path).and_then(AtomicWriteFile::discard).map_err(|error| make_write_error(path, &error))
}

/// Calls `write` to fill `path`. An existing file is replaced only on success. Write errors name `path`.
pub fn write_file(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), JobError>,
) -> Result<(), JobError> {
    let fill = |file: &mut dyn Write| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        write(&mut out)?;
        out.flush().map_err(JobError::from_write_error)
    };
    let result = if is_stream(path) {
        File::create(path).map_err(JobError::from_write_error).and_then(|mut stream| fill(&mut stream))
    } else {
        open_atomic_file(path).map_err(JobError::from_write_error).and_then(|mut atomic_file| {
            fill(&mut atomic_file)?;
            atomic_file.commit().map_err(JobError::from_write_error)
        })
    };
    result.map_err(|failure| match failure {
        JobError::WriteFailed(cause) => make_write_error(path, &cause),
        failure => failure,
    })
}

pub fn write_bytes(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), JobError> {
    write_file(path, |out| out.write_all(bytes.as_ref()).map_err(JobError::from_write_error))
}

/// Writes `sheet` in the format that the extension of `path` selects.
pub fn write_sheet(path: &Path, sheet: Sheet) -> Result<(), JobError> {
    write_file(path, |out| sheet.write(detect_sheet_format(path).unwrap_or(SheetFormat::Csv), out))
}

pub fn create_directory(path: &Path) -> Result<(), JobError> {
    fs::create_dir_all(path).map_err(|error| make_write_error(path, &error))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    /// Any entry in the directory during the write would be left behind if the process were killed.
    #[test]
    fn creates_no_directory_entry_until_commit() {
        let directory = tempfile::tempdir().expect("a temporary directory can be created");
        let count_files = || fs::read_dir(&directory).expect("the directory exists").count();
        let written = write_file(&directory.path().join("homes.csv"), |out| {
            out.write_all(&[0; 1 << 20]).map_err(JobError::from_write_error)?;
            assert_eq!(count_files(), 0);
            Ok(())
        });
        assert!(written.is_ok() && count_files() == 1);
    }
}
