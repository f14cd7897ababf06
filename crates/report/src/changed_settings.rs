//! The settings of a run that differ from their defaults, which every result and export names.

use idokoro_areas::{BuiltIn, CellSize, Lang, Level};
use idokoro_engine::setting::{NONE, Setting, SettingGroup, Settings, ValueKind};
use idokoro_engine::{DecaySetting, ExperimentConfig, Goal, Job, Task, synth};
use idokoro_schema::{InputConfig, Labelling, Source};
use itertools::Itertools;

use crate::{Localize, tr};

/// These settings select the rows or sections of a result, whose headings already name them.
const SELF_DESCRIBING_SETTINGS: [&str; 7] =
    ["method", "relation", "alpha", "validation", "labelled", "sweep", "network"];

/// A list of non-default settings.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChangedSettings(Vec<ChangedSetting>);

#[derive(Clone, Debug, PartialEq)]
struct ChangedSetting {
    /// `name=value`, spelled as in a command or a link.
    option: String,
    english: String,
    japanese: String,
}

impl ChangedSettings {
    /// Lists the settings of `setup` and `job` that differ from their defaults.
    pub fn new(setup: &InputConfig, job: &Job) -> Self {
        let mut changes = Self::from_setup(setup, job.task);
        // The page defaults to administrative areas, and the command line to the paper's grid cells.
        let has_default_areas =
            setup.get_built_in_atlas() == Some(BuiltIn::Japan) && setup.level == Level::default();
        if (job.task, job.goal, setup.grid) == (Task::Posts, Goal::Evaluate, None) && has_default_areas {
            changes.add_setting("regions=areas".into(), |lang| {
                tr!(lang, "Regions: municipalities.", "地域の単位：市区町村。")
            });
        }
        changes.add_experiment_settings(job, |setting| {
            !SELF_DESCRIBING_SETTINGS.contains(&setting.metadata.name)
        });
        changes
    }

    /// Lists the changed settings of `setup` that control how the data of `task` is read or generated.
    pub fn from_setup(setup: &InputConfig, task: Task) -> Self {
        // The pattern is exhaustive, so that a new field cannot be overlooked. Imported methods are named by their rows.
        let InputConfig {
            ref source,
            undirected,
            reversed,
            atlas: _,
            level,
            grid,
            distance,
            ref labelling,
            compared: _,
            ref time_zone,
        } = *setup;
        // The summary of the data already gives the number of users.
        let mut changes =
            Self::from_sample(source, source.get_network_settings().map_or(0, |network| network.users));
        if undirected {
            changes.add_setting("undirected=true".into(), |lang| {
                tr!(lang, "Edges are undirected.", "エッジは無向。")
            });
        } else if reversed {
            changes.add_setting("reversed=true".into(), |lang| {
                tr!(lang, "Edges are switched.", "エッジの向きは反転。")
            });
        }
        let atlas = setup.get_built_in_atlas();
        if let Some(atlas) = atlas.filter(|&atlas| atlas != BuiltIn::default()) {
            changes
                .add_value(format!("atlas={atlas}"), ["Atlas", "対象地域"], |lang| atlas.localize(lang));
        }
        if grid.is_none() && level != Level::default() {
            changes.add_value(format!("level={level}"), ["Level", "粒度"], |lang| {
                format_level(level, atlas, lang)
            });
        }
        if let Some(size) = grid.filter(|&size| size != CellSize::ONE_DEGREE) {
            let option = format!("regions=grid:{}", size.to_degrees());
            changes.add_value(option, ["Regions", "地域の単位"], |lang| size.localize(lang));
        }
        if let Some(formula) = distance {
            changes.add_value(format!("distance={formula}"), ["Distance", "距離"], |lang| {
                formula.localize(lang)
            });
        }
        if let Some(zone) = time_zone {
            changes.add_value(format!("time-zone={zone}"), ["Time zone", "タイムゾーン"], |_| {
                zone.to_string()
            });
        }
        let rules = Labelling::ALL.iter().filter(|rule| rule.metadata.applies_to(task));
        changes.add_declared_settings(rules, labelling, &Labelling::default(), |_, _| None);
        changes
    }

    /// Lists the changed settings of the generator, if `source` is synthetic.
    ///
    /// The number of users is listed only if it differs from `default_user_count`.
    pub fn from_sample(source: &Source, default_user_count: u32) -> Self {
        let mut changes = Self::default();
        if let Source::SyntheticPosts { posts, .. } = source {
            changes.add_declared_settings(
                synth::PostSettings::ALL,
                posts,
                &synth::PostSettings::new_sample(),
                |_, _| None,
            );
        }
        if let Some(network) = source.get_network_settings() {
            let defaults = synth::Settings { users: default_user_count, ..synth::Settings::new_sample() };
            changes.add_declared_settings(synth::Settings::ALL, &network, &defaults, |_, _| None);
        }
        changes
    }

    /// Lists the changed settings of `job` that the form keeps in its collapsed section.
    pub fn from_method_details(job: &Job) -> Self {
        let mut changes = Self::default();
        changes.add_experiment_settings(job, |setting| {
            matches!(setting.metadata.group, SettingGroup::Detail(_))
        });
        changes
    }

    /// Returns whether every setting has its default value.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns text such as `level=city; min-neighbours=5`, which is the same in both languages.
    pub fn format_options(&self) -> String {
        self.0.iter().map(|setting| &setting.option).join("; ")
    }

    /// Returns a sentence for each setting after an introduction, or `None` if there are none.
    pub fn format_sentences(&self, lang: Lang) -> Option<String> {
        let english = self.0.iter().map(|setting| &setting.english).join(" ");
        let japanese = self.0.iter().map(|setting| &setting.japanese).join("");
        (!self.is_empty())
            .then(|| tr!(lang, "Non-default settings. {english}", "既定値と異なる設定があります。{japanese}"))
    }

    fn add_setting(&mut self, option: String, format_sentence: impl Fn(Lang) -> String) {
        self.0.push(ChangedSetting {
            option,
            english: format_sentence(Lang::En),
            japanese: format_sentence(Lang::Ja),
        });
    }

    fn add_value(&mut self, option: String, label: [&'static str; 2], format_value: impl Fn(Lang) -> String) {
        self.add_setting(option, |lang| {
            let (label, value) = (label.localize(lang), format_value(lang));
            tr!(lang, "{label}: {value}.", "{label}：{value}。")
        });
    }

    fn add_experiment_settings(
        &mut self,
        job: &Job,
        is_listed: impl Fn(&&'static Setting<ExperimentConfig>) -> bool,
    ) {
        let defaults = Job::new(job.task, job.goal).study;
        let format_value = |name: &str, lang| format_experiment_value(&job.study, name, lang);
        self.add_declared_settings(
            job.iter_settings().filter(is_listed),
            &job.study,
            &defaults,
            format_value,
        );
    }

    /// Adds each of `settings` that differs from `defaults`. `localize_value` may translate the value of a named setting.
    fn add_declared_settings<S: 'static>(
        &mut self,
        settings: impl IntoIterator<Item = &'static Setting<S>>,
        values: &S,
        defaults: &S,
        localize_value: impl Fn(&str, Lang) -> Option<String>,
    ) {
        for Setting { metadata, format_value, get_kind, .. } in settings
            .into_iter()
            .filter(|setting| (setting.format_value)(values) != (setting.format_value)(defaults))
        {
            // The form's labels for these settings are unclear without their controls.
            let label = match metadata.name {
                "max-neighbours" => ["Most neighbours", "隣接ユーザー数の上限"],
                "propagation-graph" => ["Graph for propagation", "伝搬に使うグラフ"],
                "decay" => ["Probability model's a, b and c", "確率モデルの a・b・c"],
                _ => metadata.label,
            };
            let text = format_value(values);
            self.add_value(format!("{}={text}", metadata.name_in_link), label, |lang| {
                localize_value(metadata.name, lang).unwrap_or_else(|| match get_kind() {
                    _ if text.is_empty() || text == NONE => tr!(lang, "none", "なし"),
                    ValueKind::ListOf(_) => text.split(',').join(", "),
                    _ => text.clone(),
                })
            });
        }
    }
}

/// Returns the translated value of the setting `name`, if it has one.
fn format_experiment_value(study: &ExperimentConfig, name: &str, lang: Lang) -> Option<String> {
    Some(match name {
        "aim" => study.aim.localize(lang),
        "errors-to" => study.errors_to.localize(lang),
        "split" => study.split_by.localize(lang),
        "without" => {
            study.without.iter().map(|evidence| evidence.localize(lang)).join(&tr!(lang, "; ", "、"))
        }
        "decay" if study.decay == DecaySetting::Fitted => tr!(lang, "fitted", "当てはめ"),
        _ => return None,
    })
}

/// Returns the name of `level` in `atlas`, which is `None` for the user's own areas.
pub fn format_level(level: Level, atlas: Option<BuiltIn>, lang: Lang) -> String {
    match (atlas, level) {
        (Some(BuiltIn::World), Level::Prefecture) => tr!(lang, "Country or US state", "国・米国の州"),
        (Some(BuiltIn::World), _) => tr!(lang, "City", "都市"),
        (None, Level::Prefecture) => tr!(lang, "Parent area", "上位エリア"),
        _ => level.localize(lang),
    }
}
