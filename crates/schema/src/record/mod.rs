//! Run records, which hold enough to repeat a run and verify its results, and none of its data.
//!
//! Users keep these files, so every format version must remain readable. `crates/cli/tests/records` has a fixture for
//! each.

mod migrate;
mod replay;
mod results;
mod revisions;

use std::collections::BTreeMap;
use std::io::Read;

use idokoro_areas::{BuiltIn, japan};
use idokoro_engine::{Job, JobOutput, Validation};
use serde::{Deserialize, Serialize};

use self::migrate::FORMAT_VERSION;
pub use self::replay::{Replay, ReplayStatus, ResultChange};
pub use self::results::RecordedResult;
pub use self::revisions::VersionedComponent;
use crate::{Input, InputConfig, InputKind, RecordError, limits, make_excerpt};

const FORMAT: &str = "idokoro-run";

/// The record of one run: its configuration, the hashes of its input files, and a summary of its results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    format: String,
    format_version: u32,
    /// The version of Idokoro that wrote the record.
    pub idokoro: String,
    /// The boundary year of the built-in Japan atlas, or `None` if the run used other areas.
    pub boundary_year: Option<u16>,
    /// The revision of each component that the run used.
    pub revisions: BTreeMap<VersionedComponent, u32>,
    /// The task, goal and experiment settings.
    pub job: Job,
    /// The input files, and how they were read.
    pub setup: InputConfig,
    /// The SHA-256 hash of each input file, in lowercase hexadecimal.
    pub sha256: BTreeMap<InputKind, String>,
    /// The summary of each result, against which a replay is compared.
    pub results: Vec<RecordedResult>,
}

impl Record {
    /// Creates the record of the job that produced `output`, from input files with the given `sha256` hashes.
    pub fn new(setup: &InputConfig, output: &JobOutput, sha256: BTreeMap<InputKind, String>) -> Self {
        Self {
            format: FORMAT.into(),
            format_version: FORMAT_VERSION,
            idokoro: env!("CARGO_PKG_VERSION").into(),
            boundary_year: (setup.get_built_in_atlas() == Some(BuiltIn::Japan))
                .then_some(japan::BOUNDARY_YEAR),
            revisions: revisions::collect_revisions(output.get_job(), setup),
            job: output.get_job().clone(),
            setup: setup.clone(),
            sha256,
            results: RecordedResult::list_from_output(output),
        }
    }

    /// Returns whether the first 256 bytes of `input` contain the format marker of a run record.
    pub fn is_record(input: Input) -> bool {
        let mut head = Vec::new();
        let marker = format!("\"{FORMAT}\"");
        input.reader.take(256).read_to_end(&mut head).is_ok()
            && String::from_utf8_lossy(&head).contains(&marker)
    }

    /// Parses a record from `input`, migrating it from an earlier format version if necessary.
    pub fn from_input(input: Input) -> Result<Self, RecordError> {
        #[derive(Deserialize)]
        struct Envelope {
            format: String,
            format_version: u32,
            idokoro: String,
        }
        let build_parse_error = |detail: String| RecordError::NotARecord {
            file: input.name.clone(),
            detail: make_excerpt(&detail),
        };
        let text = std::io::read_to_string(input.reader.take(limits::MAX_RECORD_BYTES))
            .map_err(|error| build_parse_error(error.to_string()))?;
        let text = text.trim_start_matches('\u{FEFF}');
        match serde_json::from_str(text).map_err(|error| build_parse_error(error.to_string()))? {
            Envelope { format, .. } if format != FORMAT => Err(build_parse_error(format)),
            Envelope { format_version, idokoro, .. } if format_version > FORMAT_VERSION => {
                Err(RecordError::FromLaterRelease { file: input.name, release: make_excerpt(&idokoro) })
            }
            Envelope { format_version, .. } => {
                let record =
                    serde_json::from_str(text).map_err(|error| build_parse_error(error.to_string()))?;
                let record = migrate::migrate_to_current(record, format_version)
                    .ok_or_else(|| build_parse_error(format!("format_version {format_version}")))?;
                serde_json::from_value(record).map_err(|error| build_parse_error(error.to_string()))
            }
        }
    }

    /// Serializes the record as indented JSON, with only the settings that apply to its job.
    pub fn to_json(&self) -> String {
        let mut record = serde_json::json!(self);
        record["job"]["study"] = serialize_settings(&self.job);
        format!("{record:#}\n")
    }
}

/// Returns the settings that apply to `job`, as a JSON object.
pub fn serialize_settings(job: &Job) -> serde_json::Value {
    let mut all_settings = serde_json::json!(job.study);
    let mut job_settings: serde_json::Value =
        job.iter_settings().map(|setting| (setting.field, all_settings[setting.field].take())).collect();
    // A fixed split is the only validation for which the posts task has no setting.
    if job.study.validations.contains(&Validation::Fixed) {
        job_settings["validations"] = serde_json::json!(job.study.validations);
    }
    job_settings
}
