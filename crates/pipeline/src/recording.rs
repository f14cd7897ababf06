//! Creates run records, and verifies input files against them.

use std::collections::BTreeMap;
use std::io::Read;

use idokoro_engine::{JobOutput, Progress, ProgressSink, Stage};
use idokoro_schema::{
    Input, InputConfig, JobError, LineError, MismatchedFile, ReadErrorKind, Record, RecordError,
};
use itertools::Itertools;
use sha2::{Digest, Sha256};

use crate::read::files::{FileProvider, open_input};

/// Creates the record of the job that produced `output`. Reads each input file again to hash it.
pub async fn create_record(
    setup: &InputConfig,
    output: &JobOutput,
    files: &impl FileProvider,
    sink: &impl ProgressSink,
) -> Result<Record, JobError> {
    let mut hashes = BTreeMap::new();
    for (kind, _) in setup.iter_files() {
        hashes.insert(kind, compute_sha256(open_input(setup, kind, files)?.0, sink).await?);
    }
    Ok(Record::new(setup, output, hashes))
}

/// Verifies the hash of each input file against `record`. The error lists every file that differs.
pub async fn verify_recorded_files(
    record: &Record,
    files: &impl FileProvider,
    sink: &impl ProgressSink,
) -> Result<(), JobError> {
    let mut mismatches = Vec::new();
    for (kind, spec) in record.setup.iter_files() {
        let (input, _) = open_input(&record.setup, kind, files)?;
        let given = input.name.clone();
        if Some(&compute_sha256(input, sink).await?) != record.sha256.get(&kind) {
            mismatches.push(MismatchedFile { kind, given, recorded: spec.name.clone() });
        }
    }
    if mismatches.is_empty() { Ok(()) } else { Err(RecordError::FilesDiffer(mismatches).into()) }
}

async fn compute_sha256(mut input: Input, sink: &impl ProgressSink) -> Result<String, JobError> {
    let (mut hasher, mut chunk, mut hashed_bytes) = (Sha256::new(), Vec::new(), 0);
    loop {
        chunk.clear();
        let read_result = input.reader.by_ref().take(1 << 20).read_to_end(&mut chunk);
        if read_result.map_err(|error| {
            LineError::from(ReadErrorKind::Unreadable(error.to_string())).into_job_error(&input.name)
        })? == 0
        {
            return Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).join(""));
        }
        hasher.update(&chunk);
        hashed_bytes += chunk.len() as u64;
        sink.report_progress(Progress {
            stage: Stage::Hashing,
            fraction: input.size.map(|size| hashed_bytes as f64 / size as f64),
        })
        .await?;
    }
}
