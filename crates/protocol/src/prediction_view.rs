//! The replies that describe a prediction for display, and the results of an area search.

use idokoro_analysis::{CaseCounts, Period};
use idokoro_areas::{AreaId, AreaTable};
use idokoro_engine::posts::UnixSeconds;
use idokoro_report::ReportItem;
use idokoro_report::items::MapSubject;
use idokoro_report::map::{AreaScoped, Bounds, Geometry};
use serde::{Deserialize, Serialize};

/// The localized content that the page displays for a prediction under one set of map options.
#[derive(Debug, Serialize, Deserialize)]
pub struct PredictionView {
    /// The number of cases, by whether and how they were located.
    pub stats: CaseCounts,
    /// The summary sentence above the map.
    pub headline: String,
    /// A description of the method's accuracy on held-out labels. Empty if nothing was estimated.
    pub accuracy_summary: String,

    // The options that the data supports.
    /// Whether flows from home areas to posting areas are available.
    pub has_flows: bool,
    /// Whether the areas can be aggregated into parent areas.
    pub has_parents: bool,
    /// Whether the prediction has estimates with probabilities.
    pub has_probabilities: bool,
    /// The period lengths by which the cases can be grouped.
    pub period_lengths: Vec<Period>,
    /// A summary of the population table, or the error message from reading it. `None` if there is none.
    pub population: Option<Result<String, String>>,
    /// The name of the input file whose rows can be exported with their predictions appended.
    pub source_file_name: Option<String>,

    // The options in effect, after the requested ones were resolved against the data.
    /// What the map counts.
    pub subject: MapSubject,
    /// Whether the map is aggregated by parent area.
    pub by_parent: bool,
    /// The selected area, as an index into the mapped areas.
    pub area: Option<AreaId>,
    /// The length of each of `periods`. `None` if the cases are not grouped by time.
    pub period_length: Option<Period>,
    /// The start time and the label of each period, in chronological order.
    pub periods: Vec<(UnixSeconds, String)>,

    /// The basemap of the parent areas. It is set only for a map by parent, and only on request.
    pub parents: Option<(AreaTable, Geometry)>,
    /// The bounds of the part of the basemap that contains the data.
    pub extent: Bounds,
    /// The map of the counts or rates.
    pub map: ReportItem,
    /// The ranking of the areas.
    pub ranking: ReportItem,
    /// The counts over time, if they are available.
    pub timeline: Option<ReportItem>,
    /// The visitors to the selected area by home area, if they are available.
    pub visitors: Option<ReportItem>,
}

/// Identifies one of the report items in a [`PredictionView`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum PredictionItemKind {
    /// The map of the counts or rates.
    Map,
    /// The ranking of the areas.
    Ranking,
    /// The counts over time.
    Timeline,
    /// The visitors to the selected area.
    Visitors,
}

/// One result of an area search: a place that consists of one or more areas.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AreaMatch {
    /// The localized name of the place.
    pub name: String,
    /// The areas of the place, tagged with the area table that their ids belong to.
    pub areas: AreaScoped<Vec<AreaId>>,
}
