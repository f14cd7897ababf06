//! The import report, which records whether each input row was kept, merged, remapped or rejected.

use std::collections::BTreeMap;

use idokoro_areas::PlaceRef;
use idokoro_engine::homes::DatasetStats;
use idokoro_engine::posts::CorpusStats;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use crate::{ColumnRole, DumpStats, InputKind, ProfileStats, ResolvedFormat, ResolvedTimeZone};

/// The reason that a row is listed in the import report.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Reason {
    /// The row is the header.
    Header,
    /// The row precedes the header or the first full row.
    Title,
    /// The row is a comment.
    Comment,
    /// The row is empty.
    Blank,
    /// The line is not valid JSON.
    NotJson,
    /// The row has too few cells.
    ShortRow,
    /// The row has more cells than the table has columns.
    ExtraCells,
    /// The id is empty or a spreadsheet error value.
    MissingId,
    /// A spreadsheet has rounded the id, as in `8.15E+17`.
    RoundedId,
    /// The id has bytes that are invalid in the file's encoding.
    GarbledId,
    /// The edge connects a user to themselves.
    SelfLoop,
    /// The edge duplicates an earlier one.
    RepeatedEdge,
    /// The edge has an unlabelled endpoint, in a large graph where only edges among labelled users are needed.
    #[strum(serialize = "unlabelled-end")]
    UnlabelledEndpoint,
    /// The label duplicates an earlier one.
    RepeatedLabel,
    /// The user has more than one home.
    ConflictingLabels,
    /// The home is empty.
    MissingHome,
    /// The area code is not in the atlas.
    UnknownCode,
    /// The area code has a wrong check digit.
    BadCheckDigit,
    /// The place name is not in the gazetteer.
    UnknownName,
    /// The value matches more than one place.
    Ambiguous,
    /// The place covers several areas at the selected level.
    SpansAreas,
    /// The value is a former municipality, which is remapped to its successor.
    Retired,
    /// The values are not a latitude and a longitude.
    BadCoordinates,
    /// The latitude and longitude appear to be swapped.
    SwappedCoordinates,
    /// The coordinates are outside every area.
    OutsideAreas,
    /// The post has no point geotag.
    NoGeotag,
    /// The post is by a bot.
    Bot,
    /// The author has too few geotagged posts to be labelled.
    TooFewPosts,
    /// The area has no code.
    MissingCode,
    /// The feature is water, or land that belongs to no municipality.
    Unassigned,
    /// The row is another part of an earlier area.
    RepeatedArea,
    /// The post duplicates an earlier one.
    RepeatedPost,
    /// Different posts have the same id.
    ConflictingPosts,
    /// The time cannot be parsed. The post is kept without a time.
    UnreadableTime,
    /// The time has a date but no time of day. The post is kept without a time.
    DateOnly,
    /// The post is a repost, which is kept without its text.
    Repost,
    /// The row declares a user who has no edges.
    NodeWithoutEdges,
    /// The weight cannot be parsed. The edge is kept with weight 1.
    UnreadableWeight,
    /// The label covers several areas. It restricts the user to them, and is not tested.
    Coarse,
    /// The row in a file of posts is a profile without a post.
    Profile,
    /// The user has another profile. The latest one is used.
    RepeatedProfile,
    /// The id in a split or a file of predictions belongs to no labelled user or post.
    NoLabel,
    /// The row in a split or a file of predictions duplicates an earlier one.
    RepeatedId,
    /// The prediction is empty, which counts as an abstention.
    Abstains,
    /// The predicted coordinates are in no area, and are remapped to the nearest.
    NearestArea,
    /// The town is too small to be in the world atlas, and is remapped to the nearest city.
    SmallTown,
    /// The coordinates are over 100 km from any city in the world atlas, and are remapped to the nearest.
    FarFromCities,
}

/// The outcome of importing a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum RowStatus {
    /// The row was used.
    Kept,
    /// The row was combined with another row.
    Merged,
    /// The row was used with a substituted area.
    Remapped,
    /// The row was not used.
    #[strum(serialize = "set_aside")]
    Rejected,
}

impl Reason {
    /// Returns the status of the rows that have this reason.
    pub fn get_status(self) -> RowStatus {
        match self {
            Self::RepeatedEdge | Self::RepeatedLabel | Self::RepeatedArea | Self::RepeatedPost => {
                RowStatus::Merged
            }
            Self::UnreadableTime | Self::DateOnly => RowStatus::Kept,
            Self::Repost | Self::NodeWithoutEdges | Self::UnreadableWeight => RowStatus::Kept,
            Self::Coarse | Self::Profile | Self::Abstains => RowStatus::Kept,
            Self::RepeatedProfile | Self::RepeatedId => RowStatus::Merged,
            Self::Retired | Self::NearestArea | Self::SmallTown | Self::FarFromCities => RowStatus::Remapped,
            _ => RowStatus::Rejected,
        }
    }

    /// Returns whether rows with this reason are not data, so that skipping them loses nothing.
    pub fn is_layout(self) -> bool {
        matches!(self, Self::Header | Self::Title | Self::Comment | Self::Blank | Self::Profile)
    }
}

/// The kind of entity that an id identifies. Users and posts have separate pseudonyms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum IdKind {
    /// A user id.
    User,
    /// A post id.
    Post,
}

/// The details of one row that is listed in the import report.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    /// The 1-based line or row number.
    pub line: u64,
    /// The offending text, truncated if it is long.
    pub value: String,
    /// The kind of id, if `value` is the complete id of a user or a post.
    pub id_kind: Option<IdKind>,
    /// The places that the value was resolved to, or could denote.
    pub places: Vec<PlaceRef>,
}

/// The rows of one file that have the same reason.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// The number of rows, including those that are not in `notes`.
    pub rows: u64,
    /// The details of at most [`MAX_LISTED_ROWS`](crate::limits::MAX_LISTED_ROWS) rows, sorted by line.
    pub notes: Vec<Note>,
}

/// The import report of one file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileReport {
    /// The name of the file.
    pub file: String,
    /// The kind of input that it was read as.
    pub kind: InputKind,
    /// The format, encoding and columns with which it was read.
    pub read_as: ResolvedFormat,
    /// The first few user ids, as written in the file.
    pub first_ids: Vec<String>,
    /// The total number of rows that were read.
    pub rows: u64,
    /// The number of rows that were kept without any finding.
    pub kept: u64,
    /// The other rows, grouped by reason.
    pub findings: BTreeMap<Reason, Finding>,
    /// Whether most coordinates were rejected because the areas are the built-in Japanese ones.
    pub lies_outside_japan: bool,
}

impl FileReport {
    /// Returns the number of rows that have `status`.
    pub fn count_rows(&self, status: RowStatus) -> u64 {
        let matching = self.findings.iter().filter(|(reason, _)| reason.get_status() == status);
        matching.map(|(_, finding)| finding.rows).sum::<u64>()
            + if status == RowStatus::Kept { self.kept } else { 0 }
    }
}

/// The import reports of all files of a job, with statistics of the loaded data.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImportReport {
    /// The report of each file.
    pub files: Vec<FileReport>,
    /// The statistics of the follow graph, or `None` if a posts task has no graph.
    pub graph_stats: Option<DatasetStats>,
    /// The statistics of the posts, in the posts task.
    pub posts: Option<CorpusStats>,
    /// The statistics of the posts that were read to estimate their authors' homes.
    pub dump: Option<DumpStats>,
    /// The statistics of the profiles, if any were read.
    pub profiles: Option<ProfileStats>,
    /// The zone in which local times are read and periods are counted.
    pub zone: ResolvedTimeZone,
    /// In the posts task, the number of times that state no zone and were read in `zone`.
    pub zoneless_times: u64,
    /// In the posts task, the number of posts that have a date but no time of day.
    pub date_only_times: u64,
    /// Whether any input is marked as synthetic.
    pub is_synthetic: bool,
    /// The number of users whose two most frequent areas tied, if the labels were derived from posts.
    pub tied_homes: Option<usize>,
    /// A few pairs of ids that may be two spellings of one user. They are treated as different users.
    pub lookalikes: Vec<[String; 2]>,
}

impl ImportReport {
    /// Returns the run's time zone, which is Japan's by default.
    pub fn get_time_zone(&self) -> TimeZone {
        self.zone.to_time_zone()
    }

    /// Returns the name of the run's time zone, such as `Asia/Tokyo`, `UTC` or `-05:00`.
    pub fn get_time_zone_name(&self) -> String {
        self.zone.name().into()
    }

    /// Returns whether a file of posts has a column of times or dates.
    pub fn has_times(&self) -> bool {
        let posts = self.files.iter().filter(|file| file.kind == InputKind::Posts);
        posts
            .flat_map(|file| file.read_as.columns.keys())
            .any(|role| matches!(role, ColumnRole::Time | ColumnRole::Date))
    }

    /// Returns whether the graph has edges but no mutual follows, as when each friendship is listed once.
    pub fn is_likely_undirected(&self) -> bool {
        // Posts also add edges to the graph, and few of those are mutual.
        let has_edges = self.dump.is_none() || self.files.iter().any(|file| file.kind == InputKind::Edges);
        has_edges && self.graph_stats.is_some_and(|stats| stats.follows > 0 && stats.mutual_follows == 0)
    }

    /// Returns the first file whose coordinates are mostly outside Japan, so that the world atlas would suit it
    /// better.
    pub fn find_file_outside_japan(&self) -> Option<&FileReport> {
        self.files.iter().find(|file| file.lies_outside_japan)
    }

    /// Returns whether unlabelled users were removed from the graph.
    pub fn is_pruned(&self) -> bool {
        self.files.iter().any(|file| file.findings.contains_key(&Reason::UnlabelledEndpoint))
    }

    /// Returns a copy with at most `max_note_count` notes in each finding.
    pub fn with_note_limit(&self, max_note_count: usize) -> Self {
        let truncate_notes = |file: &FileReport| {
            let findings = file.findings.iter().map(|(&reason, finding)| {
                (
                    reason,
                    Finding {
                        rows: finding.rows,
                        notes: finding.notes.iter().take(max_note_count).cloned().collect(),
                    },
                )
            });
            FileReport {
                file: file.file.clone(),
                read_as: file.read_as.clone(),
                first_ids: file.first_ids.clone(),
                findings: findings.collect(),
                ..*file
            }
        };
        Self {
            files: self.files.iter().map(truncate_notes).collect(),
            lookalikes: self.lookalikes.clone(),
            zone: self.zone.clone(),
            ..*self
        }
    }
}

/// The reason that a value was not used as written, before its line number is attached.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RowDiagnostic {
    /// The reason under which the row is reported.
    pub reason: Reason,
    /// The offending text, truncated if it is long.
    pub value: String,
    /// The kind of id, if `value` is the complete id of a user or a post.
    pub id_kind: Option<IdKind>,
    /// The places that the value was resolved to, or could denote.
    pub places: Vec<PlaceRef>,
}

impl Reason {
    /// Creates a diagnostic with this reason and an excerpt of `value`.
    pub fn with_value(self, value: &str) -> RowDiagnostic {
        RowDiagnostic { reason: self, value: make_excerpt(value), id_kind: None, places: Vec::new() }
    }

    /// Like [`with_value`](Self::with_value), for an `id` that exports may replace with its pseudonym.
    pub fn with_id(self, kind: IdKind, id: &str) -> RowDiagnostic {
        let diagnostic = self.with_value(id);
        RowDiagnostic { id_kind: (!id.is_empty() && diagnostic.value == id).then_some(kind), ..diagnostic }
    }
}

/// Truncates `value` to 100 characters, and appends an ellipsis if it was longer.
pub fn make_excerpt(value: &str) -> String {
    const MAX_CHAR_COUNT: usize = 100;
    value
        .char_indices()
        .nth(MAX_CHAR_COUNT)
        .map_or_else(|| value.to_owned(), |(end, _)| format!("{}…", &value[..end]))
}

/// The marker in the first line of every synthetic file, which causes its results to be marked as synthetic too.
pub const SYNTHETIC_MARK: &str = "Synthetic data from Idokoro";
