//! Loads the fixed split and the imported predictions of an evaluation.

use idokoro_engine::{Benchmark, ImportedPredictions, Method, ProgressSink};
use idokoro_schema::{InputConfig, InputKind, JobError};

use super::ImportedData;
use crate::read::Reader;
use crate::read::benchmark::{predictions, split};
use crate::read::files::{FileProvider, open_optional_reader, open_reader};

/// The benchmark files, opened before any long read so that an invalid one fails early.
pub(super) struct BenchmarkFiles {
    split: Option<Reader>,
    predictions: Vec<(Method, Reader)>,
}

impl BenchmarkFiles {
    /// Opens the split file and the prediction files that `setup` lists, if any.
    pub fn open(setup: &InputConfig, files: &impl FileProvider) -> Result<Self, JobError> {
        let mut prediction_readers = Vec::new();
        for (&kind, name) in &setup.compared {
            prediction_readers.push((Method::from_imported_name(name)?, open_reader(setup, kind, files)?));
        }
        Ok(Self {
            split: open_optional_reader(setup, InputKind::Split, files)?,
            predictions: prediction_readers,
        })
    }

    /// Reads the files, and attaches the split and the predictions to the data in `loaded`.
    pub async fn read_into(
        self,
        mut loaded: ImportedData,
        sink: &impl ProgressSink,
    ) -> Result<ImportedData, JobError> {
        let mut benchmark = Benchmark::default();
        if let Some(mut reader) = self.split {
            benchmark.split = Some(split::read_split(&mut reader, &loaded.data, sink).await?);
            reader.finish_into(&mut loaded.import);
        }
        for (method, mut reader) in self.predictions {
            let imported_predictions = predictions::read_predictions(&mut reader, &loaded.data, sink).await?;
            benchmark.imported.push(ImportedPredictions::new(method, imported_predictions));
            reader.finish_into(&mut loaded.import);
        }
        Ok(ImportedData { data: loaded.data.with_benchmark(benchmark), ..loaded })
    }
}
