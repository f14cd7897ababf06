//! Formats the command line that is equivalent to a job, for jobs that the web page cannot run.

use idokoro_areas::{BuiltIn, Level};
use idokoro_engine::setting::{Setting, Settings, ValueKind};
use idokoro_engine::{Goal, Job, Task, Validation};
use itertools::Itertools;

use crate::{InputConfig, InputKind, Labelling, ReadOptions};

/// Options in the form `--name=value`, so that no value can be parsed as an option.
#[derive(Default)]
struct Options(Vec<String>);

impl Options {
    fn add_option(&mut self, name: &str, value: impl ToString) {
        self.0.push(format!("--{name}={}", value.to_string()));
    }

    fn add_if_some(&mut self, name: &str, value: Option<impl ToString>) {
        value.into_iter().for_each(|value| self.add_option(name, value));
    }

    fn add_if_changed<T: PartialEq + ToString>(&mut self, name: &str, value: T, default: T) {
        self.add_if_some(name, Some(value).filter(|value| *value != default));
    }

    /// Adds each of `settings` whose value in `values` differs from that in `defaults`.
    fn add_settings<S: 'static>(
        &mut self,
        settings: impl IntoIterator<Item = &'static Setting<S>>,
        values: &S,
        defaults: &S,
    ) {
        for Setting { metadata, get_kind, format_value, .. } in settings {
            match get_kind() {
                _ if format_value(values) == format_value(defaults) => {}
                ValueKind::Boolean => self.add_flag(metadata.name, true),
                // No option takes an empty list of numbers, and no method then needs one.
                ValueKind::ListOf(item) if *item == ValueKind::Number && format_value(values).is_empty() => {}
                _ => self.add_option(metadata.name, format_value(values)),
            }
        }
    }

    fn add_flag(&mut self, name: &str, is_on: bool) {
        self.0.extend(is_on.then(|| format!("--{name}")));
    }
}

/// Returns the `idokoro` command that runs `job` on the files of `setup`, quoted for a POSIX shell.
pub fn format_command(setup: &InputConfig, job: &Job) -> String {
    let mut options = Options::default();
    add_input_options(&mut options, setup);
    options.add_settings(Labelling::ALL, &setup.labelling, &Labelling::default());
    if job.task == Task::Posts {
        let grid = setup.grid.map(|size| format!("grid:{}", size.to_degrees()));
        options.add_option("regions", grid.as_deref().unwrap_or("municipality"));
    }
    // The default methods and validation depend on the other settings, so they are always given.
    let mut defaults = Job::new(job.task, job.goal).study;
    defaults.methods.clear();
    let is_validation = |setting: &&Setting<_>| setting.metadata.name == "validation";
    options.add_settings(
        job.iter_settings().filter(|setting| !is_validation(setting)),
        &job.study,
        &defaults,
    );
    options.add_if_some("validation", format_validations(setup, job));
    // Only a value can need quotes.
    let quote_option = |option: &String| match option.split_once('=') {
        Some((name, value)) => format!("{name}={}", shlex::try_quote(value).unwrap_or_default()),
        None => option.clone(),
    };
    format!("idokoro {} {} {}", job.task, job.goal, options.0.iter().map(quote_option).join(" "))
}

/// Returns the value of `--validation`, in which a fixed split includes its file name.
fn format_validations(setup: &InputConfig, job: &Job) -> Option<String> {
    let split = setup.get_file(InputKind::Split).map(|spec| format!("{}:{}", Validation::Fixed, spec.name));
    if job.task == Task::Posts || job.goal == Goal::Predict {
        return split;
    }
    let sampled_validations =
        job.study.validations.iter().filter(|&&validation| validation != Validation::Fixed);
    Some(sampled_validations.map(Validation::to_string).chain(split).join(","))
}

fn add_input_options(options: &mut Options, setup: &InputConfig) {
    for (kind, spec) in setup.iter_files() {
        match setup.compared.get(&kind) {
            Some(method) => options.add_option("compare", format!("{method}={}", spec.name)),
            None if kind == InputKind::Split => {}
            None => options.add_option(kind.get_base_name(), &spec.name),
        }
        let header =
            spec.choice.header.map(|has_header| format!("header={}", if has_header { "yes" } else { "no" }));
        let choice = spec
            .choice
            .columns
            .iter()
            .map(|(role, column)| format!("{role}={column}"))
            .chain(header)
            .join(",");
        let ReadOptions { format, encoding, delimiter, sheet, .. } = &spec.choice;
        options.add_if_some("format", format.map(|format| format!("{kind}={format}")));
        options.add_if_some("encoding", encoding.as_ref().map(|encoding| format!("{kind}={encoding}")));
        options.add_if_some("delimiter", delimiter.map(|delimiter| format!("{kind}={delimiter}")));
        options.add_if_some("sheet", sheet.as_ref().map(|sheet| format!("{kind}={sheet}")));
        if !choice.is_empty() && kind != InputKind::Bots {
            let file_prefix = if kind.is_predictions() { format!("{kind}=") } else { String::new() };
            options.add_option(&kind.format_columns_option(), file_prefix + &choice);
        }
    }
    options.add_flag("undirected", setup.undirected);
    options.add_flag("reversed", setup.reversed);
    options.add_if_changed("atlas", setup.get_built_in_atlas().unwrap_or_default(), BuiltIn::default());
    options.add_if_changed("level", setup.level, Level::default());
    options.add_if_some("distance", setup.distance);
    options.add_if_some("time-zone", setup.time_zone.as_ref());
}
