//! The `idokoro` command, which estimates where social-media users live and where posts were sent.
//!
//! `args` converts the command line to an input configuration and a job. `jobs`, `label`, `synth` and `replay`
//! implement the subcommands with the same engine as the web page. Results go to standard output or to files, and
//! progress and diagnostics go to standard error.

mod args;
mod console;
mod destinations;
mod disk;
mod error;
mod export_writer;
mod head_to_head;
mod jobs;
mod label;
mod local_words;
mod located;
mod output;
mod pseudonyms;
mod replay;
mod synth;

use std::process::ExitCode;

use clap::{ArgMatches, FromArgMatches};
use idokoro_engine::{Goal, Job, Task};
use idokoro_report::Localize;

use crate::args::{Cli, Command, EvaluateArgs, Homes, Posts};
use crate::console::Console;
use crate::error::CliError;

/// Reading text makes many small allocations, which are often freed on a different thread.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs `command`. `matches` holds the options of the innermost subcommand.
async fn run_command(command: Command, matches: &ArgMatches, console: &Console) -> Result<(), CliError> {
    let prediction = |task| args::configure_job(Job::new(task, Goal::Predict), matches);
    let evaluation = |task, args: &EvaluateArgs| {
        let job = Job::new(task, Goal::Evaluate);
        args::configure_job(if args.whole_study { job.with_full_experiment() } else { job }, matches)
    };
    match command {
        Command::Homes(Homes::Evaluate(args)) => {
            jobs::run_evaluation(
                evaluation(Task::Homes, &args.goal),
                args.to_input_config(matches),
                &args.goal,
                console,
            )
            .await
        }
        Command::Posts(Posts::Evaluate(args)) => {
            jobs::run_evaluation(
                evaluation(Task::Posts, &args.goal),
                args.to_input_config(matches),
                &args.goal,
                console,
            )
            .await
        }
        Command::Homes(Homes::Predict(args)) => {
            jobs::run_prediction(prediction(Task::Homes), args.to_input_config(), &args.goal, console).await
        }
        Command::Posts(Posts::Predict(args)) => {
            jobs::run_prediction(prediction(Task::Posts), args.to_input_config(), &args.goal, console).await
        }
        Command::Homes(Homes::Label(args)) => label::run_labelling(&args, console).await,
        Command::Completions { shell } => console.write_stdout(|out| {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut args::build_command(), "idokoro", &mut script);
            out.write_all(&script)
        }),
        Command::Synth { out } => {
            let (graph, posts) = args::parse_synth_settings(matches);
            synth::run_synth(&out, graph, posts, console).await
        }
        Command::Replay(args) => replay::run_replay(&args, console).await,
    }
}

fn main() -> ExitCode {
    idokoro_formats::silence_decoder_panics();
    let matches = args::build_command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let mut innermost_matches = &matches;
    while let Some((_, inner)) = innermost_matches.subcommand() {
        innermost_matches = inner;
    }
    let console = Console::new(cli.lang);
    let message = match pollster::block_on(run_command(cli.command, innermost_matches, &console)) {
        Ok(()) | Err(CliError::ClosedPipe) => return ExitCode::SUCCESS,
        Err(CliError::Job(failure)) => failure.localize(cli.lang),
        Err(CliError::Message(message)) => message,
    };
    console.print_message(&format!("error: {message}"));
    ExitCode::FAILURE
}
