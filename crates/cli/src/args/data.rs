//! Options that select the input files and describe their contents.

use clap::Args;
use idokoro_areas::{BuiltIn, Formula, Level};
use idokoro_engine::setting::SettingValue;
use idokoro_schema::{FileSpec, InputConfig, InputKind, Labelling, ReadOptions, Source, TimeZoneSpec};

use super::reading::ReadingArgs;
use super::settings::SettingsArgs;
use super::values::{build_enum_parser, parse_column_choice};

/// The input options of one task.
pub trait InputArgs: Args {
    /// Builds the input configuration, without the per-file overrides of [`reading`](Self::reading).
    fn to_input_config(&self) -> InputConfig;

    /// Returns the per-file overrides of format, encoding, delimiter and sheet.
    fn reading(&self) -> &ReadingArgs;
}

/// Adds the file `name` to `setup` as the input of `kind`. Does nothing if `name` is `None`.
pub(super) fn add_file(
    setup: &mut InputConfig,
    kind: InputKind,
    name: Option<&String>,
    choice: Option<&ReadOptions>,
) {
    if let (Source::Files(files), Some(name)) = (&mut setup.source, name) {
        files.insert(kind, FileSpec { name: name.clone(), choice: choice.cloned().unwrap_or_default() });
    }
}

#[derive(Args)]
#[command(next_help_heading = "Areas and posts")]
pub struct PlaceArgs {
    /// The built-in areas: Japan's municipalities, or the world's cities of 50,000 people or more
    #[arg(long, default_value_t, value_parser = build_enum_parser::<BuiltIn>(), conflicts_with = "areas")]
    atlas: BuiltIn,
    /// Your own areas in place of those: a table of code, name, lat, lon, parent, or GeoJSON
    #[arg(long, value_name = "FILE")]
    areas: Option<String>,
    /// Merge wards into their cities, or areas into their parents: prefectures, or states and countries
    #[arg(long, default_value_t, value_parser = build_enum_parser::<Level>())]
    level: Level,
    /// For times without a zone, and for periods: an IANA name or an offset [default: Asia/Tokyo in Japan; elsewhere the offset that all times share, or UTC]
    #[arg(long, value_name = "ZONE", value_parser = TimeZoneSpec::parse_text, allow_hyphen_values = true)]
    time_zone: Option<TimeZoneSpec>,
    /// Columns by name or number, if they are not found: user=1,lat=3,lon=4
    #[arg(long, value_name = "ROLE=COLUMN,…", value_parser = parse_column_choice)]
    post_columns: Option<ReadOptions>,
    /// The same for a table of areas: code=1,lat=3,lon=4
    #[arg(long, value_name = "ROLE=COLUMN,…", value_parser = parse_column_choice)]
    area_columns: Option<ReadOptions>,
}

impl PlaceArgs {
    pub fn to_input_config(&self, posts: Option<&String>) -> InputConfig {
        let mut setup = InputConfig {
            atlas: self.atlas,
            level: self.level,
            time_zone: self.time_zone.clone(),
            ..InputConfig::new(Source::Files(Default::default()))
        };
        add_file(&mut setup, InputKind::Posts, posts, self.post_columns.as_ref());
        add_file(&mut setup, InputKind::Areas, self.areas.as_ref(), self.area_columns.as_ref());
        setup
    }

    pub fn has_area_options(&self) -> bool {
        self.areas.is_some() || self.atlas != BuiltIn::default() || self.level != Level::default()
    }
}

#[derive(Args)]
#[command(next_help_heading = "Areas and posts")]
pub struct LabellingArgs {
    /// Users whose posts are dropped, one on each line
    #[arg(long, value_name = "FILE", requires = "posts")]
    bots: Option<String>,
    #[command(flatten)]
    rules: SettingsArgs<Labelling>,
}

impl LabellingArgs {
    pub fn apply_to(&self, mut setup: InputConfig) -> InputConfig {
        add_file(&mut setup, InputKind::Bots, self.bots.as_ref(), None);
        InputConfig { labelling: self.rules.0.clone(), ..setup }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Data")]
pub struct GraphArgs {
    /// Each edge is a friendship, listed once
    #[arg(long)]
    undirected: bool,
    /// The second user of each edge follows the first
    #[arg(long)]
    reversed: bool,
    /// [default: hubeny for Japan, geodesic for other areas]
    #[arg(long, value_parser = build_enum_parser::<Formula>())]
    distance: Option<Formula>,
    /// Columns by name or number, if they are not found: source=2,target=friend_id,header=yes
    #[arg(long, value_name = "ROLE=COLUMN,…", value_parser = parse_column_choice)]
    edge_columns: Option<ReadOptions>,
    /// The same for labels: user=1,area=3
    #[arg(long, value_name = "ROLE=COLUMN,…", value_parser = parse_column_choice)]
    label_columns: Option<ReadOptions>,
}

impl GraphArgs {
    pub fn apply_to(
        &self,
        mut setup: InputConfig,
        edges: Option<&String>,
        labels: Option<&String>,
    ) -> InputConfig {
        add_file(&mut setup, InputKind::Edges, edges, self.edge_columns.as_ref());
        add_file(&mut setup, InputKind::Labels, labels, self.label_columns.as_ref());
        InputConfig { undirected: self.undirected, reversed: self.reversed, distance: self.distance, ..setup }
    }
}
