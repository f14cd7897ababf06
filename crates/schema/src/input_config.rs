//! The configuration that selects a run's input files and how they are read.

use std::collections::BTreeMap;

use idokoro_areas::{Atlas, BuiltIn, CellSize, Formula, Level};
use idokoro_engine::synth;
use serde::{Deserialize, Serialize};

use crate::{InputKind, Labelling, ReadOptions, TimeZoneSpec};

/// How a dataset is built. Together with the experiment configuration, it fully determines a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InputConfig {
    /// The input files, or the settings of a synthetic data generator.
    pub source: Source,
    /// Whether each edge is a mutual relation that is listed once.
    pub undirected: bool,
    /// Whether the edge direction is reversed, so that the target follows the source.
    pub reversed: bool,
    /// The built-in atlas, used unless an areas file is given. Synthetic data always uses Japan.
    pub atlas: BuiltIn,
    /// The administrative level to which areas are aggregated.
    pub level: Level,
    /// The cell size of a grid that replaces the areas in the posts task, or `None` for no grid.
    pub grid: Option<CellSize>,
    /// The distance formula. `None` selects Hubeny's for the built-in Japan, and geodesic distance otherwise.
    pub distance: Option<Formula>,
    /// The rules for deriving home labels from posts.
    pub labelling: Labelling,
    /// The zone of local times and of periods. By default it is Japan's for areas in Japan, and otherwise the
    /// offset that all times share, or UTC.
    pub time_zone: Option<TimeZoneSpec>,
    /// The method name for each file of imported predictions.
    pub compared: BTreeMap<InputKind, String>,
}

/// The origin of a run's input data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    /// A synthetic follow graph with home labels.
    Synthetic(synth::Settings),
    /// Synthetic posts by a subset of the users of a synthetic graph.
    SyntheticPosts {
        /// The settings of the graph generator.
        network: synth::Settings,
        /// The settings of the post generator.
        posts: synth::PostSettings,
    },
    /// The user's files, at most one of each kind.
    Files(BTreeMap<InputKind, FileSpec>),
    /// Posts and profiles by the users of a synthetic graph, without that graph or its labels.
    SyntheticDump(synth::Settings),
}

/// An input file's name and read options.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileSpec {
    /// The name that is passed to `FileProvider::open` and shown in reports.
    pub name: String,
    /// The user's overrides for the detected columns and format.
    pub choice: ReadOptions,
}

impl Source {
    /// Returns the settings of the synthetic follow graph, or `None` for files.
    pub fn get_network_settings(&self) -> Option<synth::Settings> {
        match *self {
            Self::Synthetic(network)
            | Self::SyntheticDump(network)
            | Self::SyntheticPosts { network, .. } => Some(network),
            Self::Files(_) => None,
        }
    }
}

impl InputConfig {
    /// Creates a configuration for `source` with the default options: directed edges, and Japan at ward level.
    pub fn new(source: Source) -> Self {
        Self {
            source,
            undirected: false,
            reversed: false,
            atlas: BuiltIn::Japan,
            level: Level::Ward,
            grid: None,
            distance: None,
            labelling: Labelling::default(),
            time_zone: None,
            compared: BTreeMap::new(),
        }
    }

    /// Iterates over the input files in order of kind. Synthetic sources have none.
    pub fn iter_files(&self) -> impl Iterator<Item = (InputKind, &FileSpec)> {
        let files = match &self.source {
            Source::Files(files) => Some(files),
            Source::Synthetic(_) | Source::SyntheticPosts { .. } | Source::SyntheticDump(_) => None,
        };
        files.into_iter().flatten().map(|(&kind, spec)| (kind, spec))
    }

    /// Returns the input file of `kind`, if one was given.
    pub fn get_file(&self, kind: InputKind) -> Option<&FileSpec> {
        self.iter_files().find(|&(other, _)| other == kind).map(|(_, spec)| spec)
    }

    /// Returns the built-in atlas that the run uses, or `None` if it uses an areas file.
    pub fn get_built_in_atlas(&self) -> Option<BuiltIn> {
        match self.source.get_network_settings() {
            Some(_) => Some(BuiltIn::Japan),
            None => self.get_file(InputKind::Areas).is_none().then_some(self.atlas),
        }
    }

    /// Whether there are posts or profiles, whose words only some methods read.
    pub fn has_text(&self) -> bool {
        matches!(self.source, Source::SyntheticDump(_))
            || self.iter_files().any(|(kind, _)| matches!(kind, InputKind::Posts | InputKind::Profiles))
    }

    /// Returns the configured distance formula, or the default one for `atlas`.
    pub fn resolve_formula(&self, atlas: &Atlas) -> Formula {
        self.distance.unwrap_or(if atlas.is_japan() { Formula::Hubeny } else { Formula::Geodesic })
    }
}
