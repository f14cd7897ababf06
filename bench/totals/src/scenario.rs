//! Defines the data sets of the benchmark and hides a random fraction of their labels.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use csv::StringRecord;
use idokoro_analysis::{LocatedCases, Period};
use idokoro_areas::BuiltIn;
use idokoro_engine::{Goal, Job, NoProgress, Task};
use idokoro_pipeline::FileProvider;
use idokoro_schema::{FileSpec, Input, InputConfig, InputKind, Source};
use idokoro_text::Dictionary;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A data set, with the task, the labels and the sets of cases that are measured on it.
pub struct Scenario {
    pub name: &'static str,
    directory: &'static str,
    files: &'static [(InputKind, &'static str)],
    pub task: Task,
    atlas: BuiltIn,
    /// The probability that a label is kept.
    label_rate: f64,
    /// A label that contains one of these is ten times as likely to be kept.
    favoured_places: &'static [&'static str],
    /// Whether errors are measured by parent, and not by area.
    pub by_parent: bool,
    pub period: Option<Period>,
    pub keywords: &'static [&'static str],
}

const FUKUI_HOMES: Scenario = Scenario {
    name: "fukui-homes",
    directory: "fukui-visits",
    files: &[(InputKind::Posts, "posts.tsv"), (InputKind::Labels, "labels.tsv")],
    task: Task::Homes,
    atlas: BuiltIn::Japan,
    label_rate: 0.2,
    favoured_places: &[],
    by_parent: true,
    period: Some(Period::Month),
    keywords: &[
        "海",
        "恐竜",
        "温泉",
        "子供",
        "カニ",
        "そば",
        "永平寺",
        "新幹線",
        "駐車場",
        "東尋坊",
        "バス",
        "歴史",
    ],
};

/// All of its posts are in one prefecture, so they are measured by municipality.
const FUKUI_POSTS: Scenario =
    Scenario { name: "fukui-posts", task: Task::Posts, label_rate: 0.1, by_parent: false, ..FUKUI_HOMES };

const BRIGHTKITE: Scenario = Scenario {
    name: "brightkite",
    directory: "brightkite-japan",
    files: &[(InputKind::Edges, "edges.tsv"), (InputKind::Labels, "labels.tsv")],
    period: None,
    keywords: &[],
    ..FUKUI_HOMES
};

pub const SCENARIOS: [Scenario; 7] = [
    FUKUI_HOMES,
    FUKUI_POSTS,
    Scenario {
        name: "quake",
        directory: "quake-reports",
        files: &[(InputKind::Posts, "posts.csv")],
        by_parent: true,
        period: Some(Period::Hour),
        keywords: &["停電", "津波", "余震", "断水", "電車", "ガソリン", "渋滞", "避難", "コンビニ", "雪"],
        ..FUKUI_POSTS
    },
    Scenario {
        name: "geotext",
        directory: "geotext",
        atlas: BuiltIn::World,
        period: None,
        keywords: &[
            "snow", "beach", "subway", "hella", "yall", "church", "lakers", "traffic", "deadass", "coffee",
        ],
        ..FUKUI_HOMES
    },
    BRIGHTKITE,
    Scenario {
        name: "fukui-posts-biased",
        label_rate: 0.03,
        favoured_places: &["福井市", "坂井市"],
        ..FUKUI_POSTS
    },
    Scenario { name: "fukui-homes-biased", label_rate: 0.04, favoured_places: &["福井県"], ..FUKUI_HOMES },
];

/// The rows of one file. The first is its header.
pub type Rows = Vec<StringRecord>;

/// The files of a scenario, in memory.
pub struct Dataset<'a> {
    pub scenario: &'a Scenario,
    pub tables: BTreeMap<InputKind, Rows>,
    dictionary: Arc<Dictionary>,
}

/// Returns a number from 0 to 1 that depends only on `key` and `seed`.
fn draw_uniform(key: &[u8], seed: u64) -> f64 {
    xxh3_64_with_seed(key, seed) as f64 / u64::MAX as f64
}

impl<'a> Dataset<'a> {
    /// Reads the files of `scenario`. With `half`, it keeps one of two fixed halves of the ids in their first column.
    pub fn from_directory(scenario: &'a Scenario, data_directory: &Path, half: Option<u8>) -> Result<Self> {
        let mut tables = BTreeMap::new();
        for &(kind, file_name) in scenario.files {
            let path = data_directory.join(scenario.directory).join(file_name);
            let is_csv = file_name.ends_with(".csv");
            let mut builder = csv::ReaderBuilder::new();
            builder.has_headers(false).delimiter(if is_csv { b',' } else { b'\t' }).quoting(is_csv);
            let reader = builder.from_path(&path).with_context(|| path.display().to_string())?;
            tables.insert(kind, reader.into_records().collect::<Result<Rows, _>>()?);
        }
        // A user without a true home could not be scored.
        let labelled: Option<HashSet<String>> = tables
            .get(&InputKind::Labels)
            .filter(|_| scenario.task == Task::Homes)
            .map(|rows| rows.iter().map(|row| row[0].to_owned()).collect());
        let is_kept = |id: &str| {
            let is_in_half = |half| u8::from(draw_uniform(id.as_bytes(), u64::MAX) < 0.5) == half;
            half.is_none_or(is_in_half) && labelled.as_ref().is_none_or(|users| users.contains(id))
        };
        for (&kind, rows) in &mut tables {
            let id_count = if kind == InputKind::Edges { 2 } else { 1 };
            let data = rows.split_off(1);
            rows.extend(data.into_iter().filter(|row| row.iter().take(id_count).all(is_kept)));
        }
        // A user without an edge would vanish from the data together with their label.
        if let Some(edges) = tables.get(&InputKind::Edges) {
            let linked: HashSet<String> = edges[1..].iter().flatten().map(String::from).collect();
            tables
                .entry(InputKind::Labels)
                .or_default()
                .retain(|row| &row[0] == "user" || linked.contains(&row[0]));
        }
        Ok(Self { scenario, tables, dictionary: Dictionary::load_built_in().into() })
    }

    /// Runs the Locate goal with the labels that `seed` samples, or with all labels if `seed` is `None`.
    pub fn locate_cases(&self, seed: Option<u64>) -> Result<LocatedCases> {
        let mut files = MemoryFiles { contents: BTreeMap::new(), dictionary: self.dictionary.clone() };
        for (&kind, rows) in &self.tables {
            files.contents.insert(kind, self.write_table(kind, rows, seed)?);
        }
        let create_spec = |&kind: &InputKind| {
            (kind, FileSpec { name: format!("{kind:?}.csv"), choice: Default::default() })
        };
        let source = Source::Files(self.tables.keys().map(create_spec).collect());
        let setup = InputConfig { atlas: self.scenario.atlas, ..InputConfig::new(source) };
        let job = Job::new(self.scenario.task, Goal::Predict);
        let located = pollster::block_on(async {
            let loaded = idokoro_pipeline::load_data(
                &setup,
                job.task,
                job.get_data_requirements(),
                &files,
                &NoProgress,
            )
            .await?;
            let prediction = loaded.data.predict(&job.study, &NoProgress).await?;
            idokoro_pipeline::prepare_totals(&prediction, &setup, &loaded.import, Some(&files), &NoProgress)
                .await
        });
        located.map_err(|error| anyhow!("{error:?}"))
    }

    /// Writes `rows` as CSV, without the labels that `seed` hides.
    fn write_table(&self, kind: InputKind, rows: &Rows, seed: Option<u64>) -> Result<Vec<u8>> {
        let &Scenario { task, label_rate, favoured_places, .. } = self.scenario;
        let has_labels = kind == if task == Task::Homes { InputKind::Labels } else { InputKind::Posts };
        let is_label: Vec<bool> = rows[0].iter().map(|name| ["area", "lat", "lon"].contains(&name)).collect();
        let mut writer = csv::Writer::from_writer(Vec::new());
        for (index, row) in rows.iter().enumerate() {
            let cells = row.iter().zip(&is_label);
            let is_favoured = |(cell, &is_label): (&str, &bool)| {
                is_label && favoured_places.iter().any(|place| cell.contains(place))
            };
            let rate = if cells.clone().any(is_favoured) { 10.0 * label_rate } else { label_rate };
            let is_hidden = has_labels
                && index > 0
                && seed.is_some_and(|seed| draw_uniform(&index.to_le_bytes(), seed) >= rate);
            if !(is_hidden && kind == InputKind::Labels) {
                writer.write_record(
                    cells.map(|(cell, &is_label)| if is_hidden && is_label { "" } else { cell }),
                )?;
            }
        }
        Ok(writer.into_inner()?)
    }
}

struct MemoryFiles {
    contents: BTreeMap<InputKind, Vec<u8>>,
    dictionary: Arc<Dictionary>,
}

impl FileProvider for MemoryFiles {
    fn open(&self, kind: InputKind, name: &str) -> io::Result<Input> {
        Ok(Input::from_bytes(name, self.contents[&kind].as_slice()))
    }

    async fn load_dictionary(&self) -> Option<Arc<Dictionary>> {
        Some(self.dictionary.clone())
    }
}
