//! Generates command-line options from declared settings.

use clap::builder::PossibleValuesParser;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches};
use idokoro_engine::setting::{
    NONE, ParseSettingError, Setting, SettingGroup, SettingValue, Settings, ValueKind,
};
use idokoro_engine::synth::{self, PostSettings};
use idokoro_engine::{Goal, Job, Task, Validation};
use itertools::Itertools;

/// Builds the option for `setting`. Its help text shows the value in `defaults`.
pub fn build_option<S: Default + 'static>(setting: &'static Setting<S>, defaults: &S) -> Arg {
    let (name, shape, default) =
        (setting.metadata.name, (setting.get_kind)(), (setting.format_value)(defaults));
    let option = Arg::new(name).long(name).help(setting.help);
    let normalize = |text: &str| -> Result<String, ParseSettingError> {
        let mut values = S::default();
        (setting.parse_value)(&mut values, text)?;
        Ok((setting.format_value)(&values))
    };
    let option = match shape {
        ValueKind::Boolean => return option.action(ArgAction::SetTrue),
        ValueKind::Number => option.value_name("N").value_parser(normalize),
        ValueKind::Text => option.value_name("VALUE").value_parser(normalize),
        ValueKind::OneOf(names) => option.value_name("NAME").value_parser(PossibleValuesParser::new(names)),
        ValueKind::ListOf(item) => match (*item, option.value_name("A,B").action(ArgAction::Append)) {
            (ValueKind::OneOf(names), list) => {
                list.value_delimiter(',').value_parser(PossibleValuesParser::new(names))
            }
            (_, list) => list.value_parser(normalize),
        },
    };
    if default.is_empty() || default == NONE {
        option
    } else {
        option.help(format!("{} [default: {default}]", setting.help))
    }
}

/// Overwrites each of `settings` in `values` whose option is present on the command line.
pub fn apply_options<S: 'static>(
    settings: impl IntoIterator<Item = &'static Setting<S>>,
    values: &mut S,
    matches: &ArgMatches,
) {
    for setting in settings.into_iter().filter(|setting| is_specified(matches, setting.metadata.name)) {
        let text = match (setting.get_kind)() {
            ValueKind::Boolean => true.to_string(),
            _ => matches.get_many::<String>(setting.metadata.name).into_iter().flatten().join(","),
        };
        (setting.parse_value)(values, &text).expect("each part was read when the option was parsed");
    }
}

fn is_specified(matches: &ArgMatches, name: &str) -> bool {
    matches.ids().any(|id| id == name) && matches.value_source(name) == Some(ValueSource::CommandLine)
}

/// Adapts a struct of declared settings to clap, so that it can be flattened into other arguments.
pub struct SettingsArgs<S>(pub S);

impl<S: Settings + Default> clap::FromArgMatches for SettingsArgs<S> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut declared = Self(S::default());
        declared.update_from_arg_matches(matches).map(|()| declared)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        apply_options(S::ALL, &mut self.0, matches);
        Ok(())
    }
}

impl<S: Settings + Default> clap::Args for SettingsArgs<S> {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(S::ALL.iter().map(|setting| build_option(setting, &S::default())))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

pub fn build_job_options(task: Task, goal: Goal) -> Vec<Arg> {
    let job = Job::new(task, goal);
    let option = |setting: &'static Setting<_>| {
        let heading =
            if setting.metadata.group == SettingGroup::Validation { "Validation" } else { "Methods" };
        let option = build_option(setting, &job.study).help_heading(heading);
        let methods = task.get_methods().iter().map(|method| method.get_info().name);
        if setting.metadata.name == "method" {
            option.value_parser(PossibleValuesParser::new(methods))
        } else {
            option
        }
    };
    let fixed_split = ((task, goal) == (Task::Posts, Goal::Evaluate)).then(build_post_split_option);
    job.iter_settings().map(option).chain(fixed_split).collect()
}

/// Builds `--validation` for posts, which accepts only `split:FILE`.
fn build_post_split_option() -> Arg {
    let parse = |text: &str| match Validation::parse_text(text) {
        Ok(Validation::Fixed) => Ok(text.to_owned()),
        _ => Err("write split:FILE, or give the share that trains with --labelled"),
    };
    Arg::new("validation")
        .long("validation")
        .value_name("split:FILE")
        .value_parser(parse)
        .conflicts_with_all(["labelled", "split"])
        .help("Train and test as a file of post (or user) and split says")
        .help_heading("Validation")
}

/// Returns `job` with the options in `matches` applied and the dependent defaults adjusted.
pub fn configure_job(mut job: Job, matches: &ArgMatches) -> Job {
    apply_options(job.iter_settings(), &mut job.study, matches);
    if job.task == Task::Posts && is_specified(matches, "validation") {
        job.study.validations = vec![Validation::Fixed];
    }
    job.adjust_defaults(|name| is_specified(matches, name));
    job
}

pub fn build_synth_options() -> Vec<Arg> {
    let graph_options =
        synth::Settings::ALL.iter().map(|setting| build_option(setting, &synth::Settings::default()));
    let post_options = PostSettings::ALL.iter().map(|setting| {
        match (setting.metadata.name, build_option(setting, &PostSettings::default())) {
            ("posts", option) => option.help("Also write this many posts; the paper has 130705"),
            ("authors", option) => option.help(setting.help).requires("posts"),
            (_, option) => option,
        }
    });
    graph_options.chain(post_options).collect()
}

/// Returns the graph generator's settings, and the post generator's if `--posts` is present.
pub fn parse_synth_settings(matches: &ArgMatches) -> (synth::Settings, Option<PostSettings>) {
    let (mut graph, mut posts, paper) =
        (synth::Settings::default(), PostSettings::default(), PostSettings::default());
    apply_options(synth::Settings::ALL, &mut graph, matches);
    apply_options(PostSettings::ALL, &mut posts, matches);
    if !is_specified(matches, "authors") {
        let scaled_author_count = u64::from(posts.posts) * u64::from(paper.authors) / u64::from(paper.posts);
        posts.authors = (scaled_author_count as u32).min(graph.users).max(1);
    }
    (graph, is_specified(matches, "posts").then_some(posts))
}
