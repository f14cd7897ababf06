//! The settings that a link can hold. None is derived from the user's files.

use idokoro_engine::posts::UnixSeconds;
use idokoro_engine::setting::{self, ParseSettingError, SettingValue, Settings as _};
use idokoro_engine::synth::{PostSettings, Settings};
use idokoro_engine::{Goal, Job, Task};
use idokoro_report::lessons::Lesson;

use super::Link;
use crate::{EmbedPart, Form, Panel, Sample, Tab};

idokoro_engine::impl_enum_setting!(Panel, EmbedPart, Tab);

/// One `name=value` of a link.
pub struct LinkSetting {
    pub name: &'static str,
    write: Box<dyn Fn(&mut Link) -> String>,
    read: Box<ParseFn>,
}

type ParseFn = dyn Fn(&mut Link, &str) -> Result<(), ParseSettingError>;

impl LinkSetting {
    fn new<T: SettingValue + 'static>(name: &'static str, field: fn(&mut Link) -> &mut T) -> Self {
        Self {
            name,
            write: Box::new(move |link| field(link).to_text()),
            read: Box::new(move |link, text| T::parse_text(text).map(|value| *field(link) = value)),
        }
    }

    /// Wraps a setting that `settings!` declares. `get_owner` returns the struct in the link that holds it.
    fn from_declaration<S>(
        setting: &'static setting::Setting<S>,
        get_owner: fn(&mut Link) -> &mut S,
    ) -> Self {
        Self {
            name: setting.metadata.name_in_link,
            write: Box::new(move |link| (setting.format_value)(get_owner(link))),
            read: Box::new(move |link, text| (setting.parse_value)(get_owner(link), text)),
        }
    }

    /// Returns whether this setting must be written in the URL of `link`.
    pub fn is_required_by(&self, link: &Link) -> bool {
        match self.name {
            "embed" => link.embedded.is_some(),
            "network" if link.tab == Tab::Learn => link.lesson_settings.lesson == Lesson::Estimators,
            "clues" => link.lesson_settings.lesson == Lesson::Clues,
            _ => true,
        }
    }

    pub fn format_value(&self, link: &Link) -> String {
        (self.write)(&mut link.clone())
    }

    /// Parses `text` into `link` and returns whether it is valid. An invalid value leaves `link` unchanged.
    pub fn apply_value(&self, link: &mut Link, text: &str) -> bool {
        let mut changed = link.clone();
        let is_valid = (self.read)(&mut changed, text).is_ok()
            && (0.0..=1.0).contains(&changed.view_state.map_options.selection.min_probability)
            && is_allowed(link.tab.to_task(), &link.form, &changed.form);
        if is_valid {
            *link = changed;
        }
        is_valid
    }
}

/// Returns whether a link may change the form from `before` to `after`.
///
/// A link starts a run without confirmation, so its sample may be no larger than the papers' data.
fn is_allowed(task: Task, before: &Form, after: &Form) -> bool {
    let Sample { network, posts, .. } = after.sample;
    let is_small = network.users <= 500_000
        && f64::from(network.users) * network.follows <= 1e7
        && posts.posts <= 200_000;
    // The settings for homes constrain each other, so they can be validated only after all are applied.
    let job = Job { task, goal: Goal::Evaluate, study: after.study.clone() };
    let is_job_valid = match task {
        Task::Homes => job.study.methods.iter().all(|method| task.get_methods().contains(method)),
        Task::Posts => job.validate().is_ok(),
    };
    let can_locate = task.get_methods().contains(&after.locate_settings.method)
        && !after.locate_settings.method.get_info().is_oracle;
    can_locate && (after.sample == before.sample || is_small) && (after.study == before.study || is_job_valid)
}

/// Returns the settings that a link to `tab` can hold, in the order in which they are written.
pub fn list_settings(tab: Tab) -> Vec<LinkSetting> {
    let mut all = vec![
        LinkSetting::new("tab", |link| &mut link.tab),
        LinkSetting::new("lang", |link| &mut link.lang),
        LinkSetting::new("embed", |link| &mut link.embedded),
    ];
    match tab {
        Tab::Homes | Tab::Posts => all.extend(list_task_settings(tab.to_task())),
        Tab::Learn => all.extend([
            LinkSetting::new("lesson", |link| &mut link.lesson_settings.lesson),
            LinkSetting::new("dial", |link| &mut link.lesson_settings.sliders[0]),
            LinkSetting::new("second-dial", |link| &mut link.lesson_settings.sliders[1]),
            LinkSetting::new("network", |link| &mut link.lesson_settings.network),
            LinkSetting::new("clues", |link| &mut link.lesson_settings.clues),
        ]),
        Tab::Privacy => {}
    }
    all
}

fn list_task_settings(task: Task) -> Vec<LinkSetting> {
    let job_settings = Job::new(task, Goal::Evaluate).iter_settings();
    let mut settings: Vec<_> = job_settings
        .map(|setting| LinkSetting::from_declaration(setting, |link| &mut link.form.study))
        .collect();
    if task == Task::Posts {
        settings.push(LinkSetting::new("grid", |link| &mut link.form.setup.grid));
        settings.push(LinkSetting::new("locate-grid", |link| &mut link.form.locate_settings.grid));
        settings.extend(
            PostSettings::ALL
                .iter()
                .map(|setting| LinkSetting::from_declaration(setting, |link| &mut link.form.sample.posts)),
        );
    } else {
        settings.push(LinkSetting::new("dump", |link| &mut link.form.sample.is_dump));
        // The other labelling rule is free text, which a link never holds.
        settings.push(LinkSetting::new("min-posts", |link| &mut link.form.setup.labelling.min_posts));
    }
    settings.extend(
        Settings::ALL
            .iter()
            .map(|setting| LinkSetting::from_declaration(setting, |link| &mut link.form.sample.network)),
    );
    settings.extend([
        LinkSetting::new("atlas", |link| &mut link.form.setup.atlas),
        LinkSetting::new("level", |link| &mut link.form.setup.level),
        LinkSetting::new("distance", |link| &mut link.form.setup.distance),
        LinkSetting::new("time-zone", |link| &mut link.form.setup.time_zone),
        LinkSetting::new("map", |link| &mut link.view_state.view_options.map),
        LinkSetting::new("panel", |link| &mut link.view_state.view_options.panel),
        LinkSetting::new("trial", |link| &mut link.view_state.row.validation_result),
        LinkSetting::new("row", |link| &mut link.view_state.row.variant),
        LinkSetting::new("area", |link| &mut link.view_state.view_options.area),
        LinkSetting::new("zoom", |link| &mut link.view_state.zoom),
        LinkSetting::new("locate", |link| &mut link.is_prediction),
        LinkSetting::new("locate-with", |link| &mut link.form.locate_settings.method),
        LinkSetting::new("locate-relation", |link| &mut link.form.locate_settings.relation),
        LinkSetting::new("shows", |link| &mut link.view_state.map_options.subject),
        LinkSetting::new("counted", |link| &mut link.view_state.map_options.selection.counted),
        LinkSetting::new("by-parent", |link| &mut link.view_state.map_options.selection.by_parent),
        LinkSetting::new("sure", |link| &mut link.view_state.map_options.selection.min_probability),
        LinkSetting::new("by", |link| &mut link.view_state.map_options.period_length),
        LinkSetting::new("rate", |link| &mut link.view_state.map_options.is_rate),
        LinkSetting::new("locate-area", |link| &mut link.view_state.map_options.area),
        create_time_setting(),
    ]);
    settings
}

/// Returns the setting for a timestamp within the mapped period, in Unix seconds.
fn create_time_setting() -> LinkSetting {
    LinkSetting {
        name: "time",
        write: Box::new(|link| link.view_state.map_options.time.map(|time| time.0 as f64).to_text()),
        read: Box::new(|link, text| {
            let seconds = Option::<u32>::parse_text(text)?;
            link.view_state.map_options.time = seconds.map(|seconds| UnixSeconds(seconds.into()));
            Ok(())
        }),
    }
}
