//! Options that add a fixed split and the predictions of external methods to an evaluation.

use std::ffi::OsStr;
use std::path::Path;

use clap::{ArgMatches, Args};
use idokoro_engine::Validation;
use idokoro_schema::{InputConfig, InputKind, ReadOptions};

use super::data::add_file;
use super::reading::{PerFile, find_file_value};
use super::values::parse_column_choice;

/// A `--compare` argument: a file of predictions and the name of the method that produced it.
#[derive(Clone)]
pub struct ComparedFile {
    pub name: String,
    pub file: String,
}

/// Parses `NAME=FILE`, or a bare path whose file stem is used as the method name.
pub fn parse_compared_file(text: &str) -> Result<ComparedFile, String> {
    let by_stem = || Some((Path::new(text).file_stem()?.to_str()?, text));
    let (name, file) = text.split_once('=').or_else(by_stem).ok_or("write NAME=FILE")?;
    Ok(ComparedFile { name: name.trim().into(), file: file.into() })
}

#[derive(Args)]
#[command(next_help_heading = "Your own method")]
pub struct BenchmarkArgs {
    /// Score a file of ids with areas or coordinates as one more method. It can be given up to 20 times
    #[arg(long, value_name = "NAME=FILE", value_parser = parse_compared_file)]
    compare: Vec<ComparedFile>,
    /// Its columns, if they are not found: user=1,lat=4,lon=5. For one file, start with answers-2=
    #[arg(long, value_name = "ROLE=COLUMN,…", value_parser = |text: &str| PerFile::parse(text, parse_column_choice))]
    answer_columns: Vec<PerFile<ReadOptions>>,
    /// The same for the file of --validation split:FILE
    #[arg(long, value_name = "ROLE=COLUMN,…", value_parser = parse_column_choice)]
    split_columns: Option<ReadOptions>,
}

impl BenchmarkArgs {
    /// Adds the split and prediction files to `setup`. Returns `None` if `--compare` is given too often.
    pub fn apply_to(&self, mut setup: InputConfig, matches: &ArgMatches) -> Option<InputConfig> {
        add_file(
            &mut setup,
            InputKind::Split,
            find_split_file(matches).as_ref(),
            self.split_columns.as_ref(),
        );
        let mut kinds = InputKind::iter_prediction_kinds();
        for ComparedFile { name, file } in &self.compare {
            let kind = kinds.next()?;
            add_file(&mut setup, kind, Some(file), find_file_value(&self.answer_columns, kind).as_ref());
            setup.compared.insert(kind, name.clone());
        }
        Some(setup)
    }
}

/// Returns the path in `--validation split:FILE`, which the experiment configuration does not store.
fn find_split_file(matches: &ArgMatches) -> Option<String> {
    let prefix = format!("{}:", Validation::Fixed);
    let validations =
        matches.get_raw("validation")?.filter_map(OsStr::to_str).flat_map(|list| list.split(','));
    validations
        .filter_map(|validation| validation.trim_start().strip_prefix(&prefix))
        .next_back()
        .map(Into::into)
}
