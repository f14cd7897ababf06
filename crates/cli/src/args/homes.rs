//! The options of `idokoro homes`.

use std::path::PathBuf;

use clap::Args;
use idokoro_schema::{InputConfig, InputKind, ReadOptions};

use super::data::{GraphArgs, InputArgs, LabellingArgs, PlaceArgs, add_file};
use super::output::OutputArgs;
use super::reading::ReadingArgs;
use super::values::parse_column_choice;

#[derive(Args)]
#[command(next_help_heading = "Data")]
pub struct DataArgs {
    /// Who follows whom; - reads standard input
    #[arg(long, value_name = "FILE")]
    edges: Option<String>,
    /// Known homes: a code, a name or coordinates for each user
    #[arg(long, value_name = "FILE", required_unless_present_any = ["posts", "profiles"])]
    labels: Option<String>,
    /// A dump of posts: its mentions, replies and reposts, its profiles and words, and labels from its geotags
    #[arg(long, value_name = "FILE")]
    posts: Option<String>,
    /// What users say of themselves: user, location and perhaps description
    #[arg(long, value_name = "FILE")]
    profiles: Option<String>,
    /// Columns by name or number, if they are not found: user=1,location=3
    #[arg(long, value_name = "ROLE=COLUMN,…", value_parser = parse_column_choice)]
    profile_columns: Option<ReadOptions>,
    #[command(flatten)]
    graph: GraphArgs,
    #[command(flatten)]
    places: PlaceArgs,
    #[command(flatten)]
    labelling: LabellingArgs,
    #[command(flatten)]
    reading: ReadingArgs,
}

impl InputArgs for DataArgs {
    fn reading(&self) -> &ReadingArgs {
        &self.reading
    }

    fn to_input_config(&self) -> InputConfig {
        let mut setup = self.labelling.apply_to(self.places.to_input_config(self.posts.as_ref()));
        add_file(&mut setup, InputKind::Profiles, self.profiles.as_ref(), self.profile_columns.as_ref());
        self.graph.apply_to(setup, self.edges.as_ref(), self.labels.as_ref())
    }
}

#[derive(Args)]
pub struct LabelArgs {
    /// A table of posts, or Twitter's JSON Lines; - reads standard input
    #[arg(long, value_name = "FILE")]
    posts: String,
    /// Write here, and not to standard output
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    places: PlaceArgs,
    #[command(flatten)]
    labelling: LabellingArgs,
    #[command(flatten)]
    reading: ReadingArgs,
    #[command(flatten)]
    pub output: OutputArgs,
}

impl LabelArgs {
    pub fn to_input_config(&self) -> InputConfig {
        self.reading.apply_to(self.labelling.apply_to(self.places.to_input_config(Some(&self.posts))))
    }
}
