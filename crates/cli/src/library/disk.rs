//! Opens input files from the file system.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use idokoro_pipeline::FileProvider;
use idokoro_schema::{Input, InputKind};
use idokoro_text::Dictionary;

/// Opens each input by its name in the input configuration, unless `path_overrides` has an entry for it.
#[derive(Default)]
pub struct Disk {
    /// The paths to open instead of the configured names, by input kind.
    pub path_overrides: BTreeMap<InputKind, PathBuf>,
}

impl FileProvider for Disk {
    fn open(&self, kind: InputKind, name: &str) -> io::Result<Input> {
        open_input(self.path_overrides.get(&kind).map_or(Path::new(name), PathBuf::as_path))
    }

    async fn load_dictionary(&self) -> Option<Arc<Dictionary>> {
        Some(Dictionary::load_built_in().into())
    }
}

/// Opens the file at `path`, or standard input if `path` is `-`.
pub fn open_input(path: &Path) -> io::Result<Input> {
    let name = path.display().to_string();
    if name == "-" {
        return Ok(Input::from_stream(&name, io::stdin()));
    }
    let file = File::open(path)?;
    let size = Some(file.metadata()?).filter(fs::Metadata::is_file).map(|metadata| metadata.len());
    Ok(Input { name, size, reader: Box::new(io::BufReader::new(file)) })
}
