//! Defines the command-line arguments and converts them to input and experiment configurations.

mod benchmark;
mod data;
mod homes;
mod output;
mod posts;
mod reading;
mod replay;
mod settings;
mod values;

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{ArgMatches, Args, CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use idokoro_areas::Lang;
use idokoro_engine::{Goal, Task};
use idokoro_schema::InputConfig;

use self::data::InputArgs;
use self::homes::DataArgs;
pub use self::homes::LabelArgs;
pub use self::output::{EvaluateArgs, EvaluationOutputArgs, OutputArgs, PredictArgs, RunOutputArgs};
use self::posts::PostDataArgs;
pub use self::replay::ReplayArgs;
pub use self::settings::{configure_job, parse_synth_settings};
use self::values::build_enum_parser;

/// Builds the complete command: [`Cli`], with an option for each declared setting.
pub fn build_command() -> clap::Command {
    let mut root_command =
        Cli::command().mut_subcommand("synth", |synth| synth.args(settings::build_synth_options()));
    for task in [Task::Homes, Task::Posts] {
        for goal in [Goal::Evaluate, Goal::Predict] {
            let with_options = |command: clap::Command| command.args(settings::build_job_options(task, goal));
            root_command = root_command
                .mut_subcommand(task.to_string(), |task| task.mut_subcommand(goal.to_string(), with_options));
        }
    }
    root_command
}

/// A goal's options, with those of a task's data.
#[derive(Args)]
pub struct JobArgs<G: Args, D: Args> {
    #[command(flatten)]
    pub goal: G,
    #[command(flatten)]
    pub data: D,
}

impl<D: InputArgs> JobArgs<EvaluateArgs, D> {
    pub fn to_input_config(&self, matches: &ArgMatches) -> InputConfig {
        let exit_too_many_values =
            || build_command().error(ErrorKind::TooManyValues, "--compare is given too often").exit();
        let setup = self
            .goal
            .benchmark
            .apply_to(self.data.to_input_config(), matches)
            .unwrap_or_else(exit_too_many_values);
        self.data.reading().apply_to(setup)
    }
}

impl<D: InputArgs> JobArgs<PredictArgs, D> {
    pub fn to_input_config(&self) -> InputConfig {
        self.data.reading().apply_to(self.data.to_input_config())
    }
}

/// Estimates where social-media users live, and where posts were sent. Nothing leaves this machine.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:
  idokoro synth --users 20000 --labelled 0.8 --posts 20000 --out demo
  idokoro homes evaluate --edges demo/edges.tsv --labels demo/labels.tsv
  idokoro posts evaluate --posts demo/posts.tsv"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// The language of messages, tables and place names
    #[arg(long, global = true, default_value_t, value_parser = build_enum_parser::<Lang>())]
    pub lang: Lang,
}

#[derive(Subcommand)]
pub enum Command {
    /// Estimate where users live
    #[command(subcommand)]
    Homes(Homes),
    /// Estimate where posts were sent
    #[command(subcommand)]
    Posts(Posts),
    /// Write a synthetic follow graph over Japan, and posts by its users
    #[command(after_help = "Example:\n  idokoro synth --users 7070 --posts 130705 --out demo")]
    Synth {
        /// The folder for edges.tsv and labels.tsv, and with --posts, posts.tsv and dump.tsv
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// Repeat a recorded run, and check that it gives the same numbers
    #[command(after_help = "Example:\n  idokoro replay run.json --edges moved/edges.tsv")]
    Replay(ReplayArgs),
    /// Print a shell's completions
    #[command(after_help = "Example:\n  source <(idokoro completions bash)")]
    Completions { shell: Shell },
}

#[derive(Subcommand)]
pub enum Homes {
    /// Measure how well each method finds the homes that are known
    #[command(after_help = "Examples:
  idokoro homes evaluate --edges edges.tsv --labels labels.tsv
  idokoro homes evaluate --edges edges.tsv --labels labels.tsv --method learned,majority-vote --validation kfold:10
  idokoro homes evaluate --edges edges.tsv --labels labels.tsv --validation split:split.tsv --compare mine=answers.csv")]
    Evaluate(Box<JobArgs<EvaluateArgs, DataArgs>>),
    /// Estimate a home for every user who has no label
    #[command(after_help = "Examples:
  idokoro homes predict --posts tweets.jsonl --out homes.csv
  idokoro homes predict --edges edges.tsv --labels labels.tsv --min-confidence 0.6 --out homes.csv")]
    Predict(Box<JobArgs<PredictArgs, DataArgs>>),
    /// Make home labels from geotagged posts
    #[command(after_help = "Example:\n  idokoro homes label --posts tweets.jsonl --out labels.csv")]
    Label(Box<LabelArgs>),
}

#[derive(Subcommand)]
pub enum Posts {
    /// Measure how well each method finds the geotags that are known
    #[command(
        after_help = "Example:\n  idokoro posts evaluate --posts posts.csv --labelled 0.1 --repeats 10"
    )]
    Evaluate(Box<JobArgs<EvaluateArgs, PostDataArgs>>),
    /// Estimate a region for every post that has no geotag
    #[command(
        after_help = "Example:\n  idokoro posts predict --posts posts.csv --regions municipality --out places.csv"
    )]
    Predict(Box<JobArgs<PredictArgs, PostDataArgs>>),
}
