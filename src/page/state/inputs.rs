//! The inputs of a run: the selected files and the settings.

use std::collections::BTreeMap;
use std::path::Path;

use idokoro_areas::{BuiltIn, Lang};
use idokoro_engine::{Goal, Job, Validation};
use idokoro_protocol::FileHandles;
use idokoro_report::tr;
use idokoro_schema::{FileSpec, InputConfig, InputKind, Preview, ReadOptions, Record, Source};
use idokoro_view::{Form, Tab};
use itertools::Itertools;
use web_sys::File;

/// A selected file and the settings for reading it, which are discarded with the file.
#[derive(Clone)]
pub struct SelectedFile {
    pub file: File,
    pub choice: ReadOptions,
    /// The direction of the edges. It applies only to an edge file.
    pub direction: Direction,
    pub preview: Preview,
}

pub type SelectedFiles = BTreeMap<InputKind, SelectedFile>;

/// Returns the default name of an external method, which is the file stem of `prediction_file`.
pub fn derive_method_name(prediction_file: &File) -> String {
    Path::new(&prediction_file.name()).file_stem().unwrap_or_default().to_string_lossy().into()
}

/// How the direction of the edges in a file is interpreted.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Direction {
    pub reversed: bool,
    pub undirected: bool,
}

impl Direction {
    pub fn from_config(setup: &InputConfig) -> Self {
        Self { reversed: setup.reversed, undirected: setup.undirected }
    }
}

/// A snapshot of the files and the form. Each run takes one, and its result keeps it.
#[derive(Clone)]
pub struct Inputs {
    pub tab: Tab,
    pub goal: Goal,
    pub files: SelectedFiles,
    pub form: Form,
}

/// The part of the sidebar that no longer matches a result.
#[derive(Clone, Copy, PartialEq)]
pub enum InputChange {
    Files,
    Settings,
}

impl Inputs {
    /// Returns the inputs for replaying `record`: its settings, and only the files that it lists, with its column
    /// choices.
    pub fn apply_record(self, record: &Record) -> Self {
        let direction = Direction::from_config(&record.setup);
        let files = self.files.into_iter().filter_map(|(kind, selected)| {
            Some((
                kind,
                SelectedFile { choice: record.setup.get_file(kind)?.choice.clone(), direction, ..selected },
            ))
        });
        Self {
            tab: self.tab,
            goal: record.job.goal,
            files: files.collect(),
            form: self.form.with_settings_of(record),
        }
    }

    pub fn to_input_config(&self) -> InputConfig {
        let files =
            self.files.iter().filter(|(kind, _)| self.goal == Goal::Evaluate || !kind.is_for_evaluation());
        let compared = files.clone().filter(|(kind, _)| kind.is_predictions()).map(|(&kind, selected)| {
            let entered_name = self.form.setup.compared.get(&kind).filter(|name| !name.is_empty());
            (kind, entered_name.cloned().unwrap_or_else(|| derive_method_name(&selected.file)))
        });
        let specs = files.map(|(&kind, selected)| {
            (kind, FileSpec { name: selected.file.name(), choice: selected.choice.clone() })
        });
        let source = if self.files.is_empty() {
            self.form.sample.as_source(self.tab)
        } else {
            Source::Files(specs.collect())
        };
        let Direction { reversed, undirected } = self.get_direction();
        let grid =
            if self.goal == Goal::Predict { self.form.locate_settings.grid } else { self.form.setup.grid };
        let setup = InputConfig {
            source,
            reversed,
            undirected,
            compared: compared.collect(),
            ..self.form.setup.clone()
        };
        let atlas = setup.get_built_in_atlas().unwrap_or_default();
        // Only Japan has grids. The form keeps its grid in case the user switches back.
        InputConfig { atlas, grid: grid.filter(|_| atlas == BuiltIn::Japan), ..setup }
    }

    /// Returns the evaluation or prediction job that the form describes.
    pub fn to_job(&self) -> Job {
        if self.goal == Goal::Predict {
            return self.form.locate_settings.create_job(self.tab.to_task(), &self.form.study);
        }
        let (task, mut study) = (self.tab.to_task(), self.form.study.clone());
        if self.files.contains_key(&InputKind::Split) {
            study.validations = vec![Validation::Fixed];
        }
        // The field for repeats is hidden if no split is random, so its value must not then block a run.
        if !study.has_random_splits(task) {
            study.repeats = 1;
        }
        Job { task, goal: Goal::Evaluate, study }
    }

    pub fn get_direction(&self) -> Direction {
        self.files.get(&InputKind::Edges).map(|edges| edges.direction).unwrap_or_default()
    }

    pub fn to_file_handles(&self) -> FileHandles {
        self.files.iter().map(|(&kind, selected)| (kind, selected.file.clone())).collect()
    }

    /// Returns the names of the files, or the name of the sample if there are none.
    pub fn format_data_name(&self, lang: Lang) -> String {
        if self.files.is_empty() {
            tr!(lang, "the synthetic sample", "合成サンプル")
        } else {
            self.files.values().map(|selected| selected.file.name()).join(" + ")
        }
    }

    /// Returns how these inputs differ from `earlier`, or `None` if they would produce the same run.
    pub fn detect_change_since(&self, earlier: &Self) -> Option<InputChange> {
        if self.to_file_handles() != earlier.to_file_handles() {
            Some(InputChange::Files)
        } else {
            ((self.to_input_config(), self.to_job()) != (earlier.to_input_config(), earlier.to_job()))
                .then_some(InputChange::Settings)
        }
    }
}
