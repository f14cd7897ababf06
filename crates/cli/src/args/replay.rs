//! The options of `idokoro replay`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Args;
use idokoro_schema::{InputConfig, InputKind};
use strum::VariantArray;

use super::benchmark::{ComparedFile, parse_compared_file};

/// Files are looked for where the record names them, and then beside the record.
#[derive(Args)]
pub struct ReplayArgs {
    pub record: PathBuf,
    /// Where the edges are now
    #[arg(long, value_name = "FILE")]
    edges: Option<PathBuf>,
    /// Where the labels are now
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// Where the posts are now
    #[arg(long, value_name = "FILE")]
    posts: Option<PathBuf>,
    /// Where the areas are now
    #[arg(long, value_name = "FILE")]
    areas: Option<PathBuf>,
    /// Where the list of bots is now
    #[arg(long, value_name = "FILE")]
    bots: Option<PathBuf>,
    /// Where the profiles are now
    #[arg(long, value_name = "FILE")]
    profiles: Option<PathBuf>,
    /// Where the fixed split is now
    #[arg(long, value_name = "FILE")]
    split: Option<PathBuf>,
    /// Where a method's answers are now
    #[arg(long, value_name = "NAME=FILE", value_parser = parse_compared_file)]
    compare: Vec<ComparedFile>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

impl ReplayArgs {
    /// Returns the paths that replace those in the `recorded` configuration, by input kind.
    pub fn collect_path_overrides(&self, recorded: &InputConfig) -> BTreeMap<InputKind, PathBuf> {
        let paths =
            [&self.edges, &self.labels, &self.posts, &self.areas, &self.bots, &self.profiles, &self.split];
        let data =
            InputKind::VARIANTS.iter().zip(paths).filter_map(|(&kind, path)| Some((kind, path.clone()?)));
        let predictions = recorded.compared.iter().filter_map(|(&kind, name)| {
            Some((
                kind,
                self.compare.iter().find(|compared_file| compared_file.name == *name)?.file.clone().into(),
            ))
        });
        data.chain(predictions).collect()
    }
}
