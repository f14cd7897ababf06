//! The options of `idokoro posts`.

use clap::Args;
use idokoro_areas::CellSize;
use idokoro_schema::InputConfig;

use super::data::{GraphArgs, InputArgs, LabellingArgs, PlaceArgs};
use super::reading::ReadingArgs;
use super::values::{Regions, parse_regions};

#[derive(Args)]
#[command(next_help_heading = "Data")]
pub struct PostDataArgs {
    /// Any of id, user, time, text, and coordinates or an area; - reads standard input
    #[arg(long, value_name = "FILE")]
    posts: String,
    /// Who follows whom, from which fused estimates the authors' homes
    #[arg(long, value_name = "FILE")]
    edges: Option<String>,
    /// Known homes, for the same
    #[arg(long, value_name = "FILE")]
    labels: Option<String>,
    /// Cells of so many degrees over Japan, or the areas themselves [default: grid:1, or areas with --atlas world, --areas or --level]
    #[arg(long, value_name = "grid:D|areas|municipality", value_parser = parse_regions)]
    regions: Option<Regions>,
    #[command(flatten)]
    graph: GraphArgs,
    #[command(flatten)]
    places: PlaceArgs,
    #[command(flatten)]
    labelling: LabellingArgs,
    #[command(flatten)]
    reading: ReadingArgs,
}

impl InputArgs for PostDataArgs {
    fn reading(&self) -> &ReadingArgs {
        &self.reading
    }

    fn to_input_config(&self) -> InputConfig {
        let grid = match self.regions {
            Some(Regions::Grid(size)) => Some(size),
            Some(Regions::Areas) => None,
            None => (!self.places.has_area_options()).then_some(CellSize::ONE_DEGREE),
        };
        let setup =
            InputConfig { grid, ..self.labelling.apply_to(self.places.to_input_config(Some(&self.posts))) };
        self.graph.apply_to(setup, self.edges.as_ref(), self.labels.as_ref())
    }
}
