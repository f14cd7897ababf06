//! Options that select the output files.

use std::path::PathBuf;

use clap::{Args, value_parser};
use idokoro_analysis::{MinCount, Period, Subject};
use idokoro_engine::setting::SettingValue;

use super::benchmark::BenchmarkArgs;

/// A file's extension picks its format: .csv, .xlsx or .jsonl.
#[derive(Args)]
#[command(next_help_heading = "Output (.csv, .xlsx or .jsonl)")]
pub struct OutputArgs {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Replace ids with pseudonyms in output about users and posts
    #[arg(long)]
    pub pseudonyms: bool,
    /// The same, under the key in this file, so that several commands' outputs join. It is made if it is missing
    #[arg(long, value_name = "FILE")]
    pub pseudonym_key: Option<PathBuf>,
    /// Write the rows that were merged, remapped or set aside
    #[arg(long, value_name = "FILE")]
    pub import_report: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Output (.csv, .xlsx or .jsonl)")]
pub struct RunOutputArgs {
    /// Write counts for each area, which may also be .geojson
    #[arg(long, value_name = "FILE")]
    pub area_counts: Option<PathBuf>,
    /// Hide counts of fewer users in output about areas, and round the others to a multiple of 5. 0 gives exact figures
    #[arg(long, value_name = "N", default_value_t = MinCount::DEFAULT.0, value_parser = u32::parse_text)]
    pub min_count: u32,
    /// Write the most local words of each area, but for those that fewer users wrote there than --min-count
    #[arg(long, value_name = "FILE")]
    pub local_words: Option<PathBuf>,
    /// Write a map of the same
    #[arg(long, value_name = "FILE.svg")]
    pub word_map: Option<PathBuf>,
    /// Write a run record, for `idokoro replay` or the page
    #[arg(long, value_name = "FILE.json")]
    pub record: Option<PathBuf>,
    #[command(flatten)]
    pub common: OutputArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Output (.csv, .xlsx or .jsonl)")]
pub struct EvaluationOutputArgs {
    #[command(flatten)]
    pub run: RunOutputArgs,
    /// Write the estimate of every test
    #[arg(long, value_name = "FILE")]
    pub predictions: Option<PathBuf>,
    /// Write which labels train and which are tested in each split, to train another method on
    #[arg(long, value_name = "FILE")]
    pub splits: Option<PathBuf>,
    /// Write the metrics with their intervals
    #[arg(long, value_name = "FILE")]
    pub metrics: Option<PathBuf>,
    /// Write a self-contained report
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,
    /// Write each figure as SVG, and each table as CSV, Markdown and LaTeX
    #[arg(long, value_name = "DIR")]
    pub figures: Option<PathBuf>,
}

impl EvaluationOutputArgs {
    /// Returns whether any requested output needs the report context of the leading result.
    pub fn needs_report_context(&self) -> bool {
        self.report.is_some() || self.figures.is_some() || self.run.area_counts.is_some()
    }
}

#[derive(Args)]
pub struct EvaluateArgs {
    /// Every table and figure of the paper: all methods, the sweep and, for homes, loo, kfold:10 and the network
    #[arg(long)]
    pub whole_study: bool,
    /// Show the evidence behind one user's or post's estimates
    #[arg(long, value_name = "ID", conflicts_with = "json")]
    pub explain: Option<String>,
    /// Compare a row with another, or with each, on the cases that both answer: majority-vote/follower
    #[arg(long, value_name = "ROW", num_args = 1..=2)]
    pub head_to_head: Vec<String>,
    #[command(flatten)]
    pub benchmark: BenchmarkArgs,
    #[command(flatten)]
    pub output: EvaluationOutputArgs,
}

#[derive(Args)]
pub struct PredictArgs {
    /// Write here, and not to standard output
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Also list those whose place is known, and add a column of where each answer comes from
    #[arg(long)]
    pub everyone: bool,
    #[command(flatten)]
    pub output: RunOutputArgs,
    #[command(flatten)]
    pub located: LocatedArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Maps, time, rates and flows")]
pub struct LocatedArgs {
    /// Write the file of profiles, or else of posts, again, with the answer appended to each row
    #[arg(long, value_name = "FILE")]
    pub own_rows: Option<PathBuf>,
    /// Give --area-counts a row for each area and period
    #[arg(long, value_name = "hour|day|week|month", requires = "area_counts")]
    pub by: Option<Period>,
    /// Count users where they live, or posts where they were sent [default: what the command places]
    #[arg(long, value_name = "homes|posts")]
    pub count: Option<Subject>,
    /// A table of population by area, as e-Stat gives it, for rates per 100,000
    #[arg(long, value_name = "FILE")]
    pub population: Option<PathBuf>,
    /// Write how many users from each home posted in each place
    #[arg(long, value_name = "FILE")]
    pub flows: Option<PathBuf>,
    /// Write a map of the counts or rates, fitted to the data
    #[arg(long, value_name = "FILE.svg")]
    pub map: Option<PathBuf>,
    /// Its width in millimetres
    #[arg(long, value_name = "MM", default_value_t = 180, requires = "map", value_parser = value_parser!(u16).range(50..=1000))]
    pub map_width: u16,
    /// Draw it in greys
    #[arg(long, requires = "map")]
    pub greyscale: bool,
}
