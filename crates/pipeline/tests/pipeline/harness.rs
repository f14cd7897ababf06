//! Shared test helpers: in-memory input files, and compact descriptions of what was loaded.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::{Arc, LazyLock};

use flate2::Compression;
use flate2::write::GzEncoder;
use idokoro_engine::homes::Dataset;
use idokoro_engine::{DataRequirements, NoProgress, Relation};
use idokoro_pipeline::{FileProvider, load_homes};
use idokoro_schema::{
    FileReport, FileSpec, Input, InputConfig, InputKind, JobError, ReadErrorKind, ReadOptions, Reason, Source,
};
use idokoro_text::Dictionary;

pub type LoadedDataset = idokoro_pipeline::ImportedData<Dataset>;

pub const EDGES: &str = "source,target\np,a\nq,b\n";
pub const LABELS: &str = "user,area\na,13101\nb,27127\n";
/// The [`describe_dataset`] output for `EDGES` and `LABELS`.
pub const BASELINE: &str = "a=13101 b=27127 p>a q>b";

#[derive(Clone, Default)]
pub struct MemoryFiles {
    files: BTreeMap<InputKind, (Vec<u8>, ReadOptions)>,
}

impl FileProvider for MemoryFiles {
    fn open(&self, kind: InputKind, name: &str) -> io::Result<Input> {
        Ok(Input::from_bytes(name, self.files[&kind].0.clone()))
    }

    async fn load_dictionary(&self) -> Option<Arc<Dictionary>> {
        static DICTIONARY: LazyLock<Arc<Dictionary>> = LazyLock::new(|| Dictionary::load_built_in().into());
        Some(DICTIONARY.clone())
    }
}

impl MemoryFiles {
    /// Creates the baseline input: two edges and two labels.
    pub fn with_baseline() -> Self {
        Self::default().with_file(InputKind::Edges, EDGES).with_file(InputKind::Labels, LABELS)
    }

    pub fn with_file(self, kind: InputKind, content: impl AsRef<[u8]>) -> Self {
        self.with_file_and_choice(kind, content, ReadOptions::default())
    }

    pub fn with_file_and_choice(
        mut self,
        kind: InputKind,
        content: impl AsRef<[u8]>,
        choice: ReadOptions,
    ) -> Self {
        self.files.insert(kind, (content.as_ref().to_vec(), choice));
        self
    }

    pub fn build_config(&self) -> InputConfig {
        let specs = self
            .files
            .iter()
            .map(|(&kind, (_, choice))| (kind, FileSpec { name: kind.to_string(), choice: choice.clone() }));
        InputConfig::new(Source::Files(specs.collect()))
    }

    pub fn load_with_config(&self, setup: &InputConfig) -> Result<LoadedDataset, JobError> {
        pollster::block_on(load_homes(setup, DataRequirements::WHOLE_GRAPH, self, &NoProgress))
    }

    #[track_caller]
    pub fn load_dataset(&self) -> LoadedDataset {
        self.load_with_config(&self.build_config()).expect("the files can be read")
    }

    #[track_caller]
    pub fn expect_read_error(&self) -> (Option<u64>, ReadErrorKind) {
        match self.load_with_config(&self.build_config()) {
            Err(JobError::Read(error)) => (error.line, error.cause),
            other => panic!("expected a read error, got {:?}", other.map(|loaded| describe_dataset(&loaded))),
        }
    }
}

/// Describes each label and edge, as in `a=13101 p>a`.
pub fn describe_dataset(loaded: &LoadedDataset) -> String {
    let (dataset, network) = (&loaded.data, &loaded.data.network);
    let facts = network.users.iter_ids().flat_map(|user| {
        let name = network.users.get_name(user);
        let home = dataset.get_home(user).map(|home| format!("{name}={}", network.atlas.table()[home].code));
        let follows = network
            .graph
            .iter_neighbours(user, Relation::Followee)
            .map(move |other| format!("{name}>{}", network.users.get_name(other)));
        home.into_iter().chain(follows)
    });
    facts.collect::<Vec<_>>().join(" ")
}

pub fn get_file_report(loaded: &LoadedDataset, kind: InputKind) -> &FileReport {
    loaded.import.files.iter().find(|file| file.kind == kind).expect("the file was read")
}

/// Returns each diagnostic reason in `report`, with its line numbers.
pub fn list_diagnostics(report: &FileReport) -> Vec<(Reason, Vec<u64>)> {
    report
        .findings
        .iter()
        .map(|(&reason, finding)| (reason, finding.notes.iter().map(|note| note.line).collect()))
        .collect()
}

pub fn compress_gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(content.as_ref()).and_then(|()| encoder.finish()).expect("writing to a Vec cannot fail")
}

pub fn build_zip(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).expect("the name is new");
        archive.write_all(content.as_ref()).expect("writing to a Vec cannot fail");
    }
    archive.finish().expect("writing to a Vec cannot fail").into_inner()
}

/// Reads a fixture that `tests/parquet/write.py` generated.
pub fn read_parquet(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/parquet/{name}.parquet", env!("CARGO_MANIFEST_DIR")))
        .expect("the value is present")
}

/// Reads a fixture that `tests/xls/write.py` generated.
pub fn read_xls(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/xls/{name}.xls", env!("CARGO_MANIFEST_DIR"))).expect("the fixture exists")
}

/// Loads [`MemoryFiles::with_baseline`] with the file of `kind` replaced by `content`, and describes the dataset.
#[track_caller]
pub fn load_and_describe(kind: InputKind, content: impl AsRef<[u8]>) -> String {
    describe_dataset(&MemoryFiles::with_baseline().with_file(kind, content).load_dataset())
}
