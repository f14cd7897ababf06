//! The query and the reply for the paginated table of cases (users or posts).

use idokoro_analysis::Place;
use idokoro_areas::{AreaId, Name};
use idokoro_engine::{CaseId, Estimate, Source};
use idokoro_report::items::MapOptions;
use serde::{Deserialize, Serialize};

use super::Scope;

/// The filters that are set in the table itself, as opposed to those set on the map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseFilter {
    /// A substring of a case's id or text or of an area's name, or a whole area code. Empty matches all.
    pub search: String,
    /// Keeps only the cases whose estimate has this source. `None` keeps all cases.
    pub source: Option<Source>,
}

/// The column that the rows are sorted by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SortColumn {
    /// Sorts by user or post id.
    Id,
    /// Sorts by the estimated area.
    Area,
    /// Sorts by the source of the estimate.
    Source,
    /// Sorts by probability, highest first.
    Probability,
}

/// A request for one page of the case table.
#[derive(Debug, Serialize, Deserialize)]
pub struct CaseQuery {
    /// The set of estimates to list.
    pub scope: Scope,
    /// The map options. A prediction's table lists only the mapped cases, within any selected area.
    pub map_options: MapOptions,
    /// The table's own filters.
    pub filter: CaseFilter,
    /// The sort column. Cases without a value in it come last in both directions.
    pub order: SortColumn,
    /// Whether the sort direction is reversed.
    pub is_reversed: bool,
    /// The zero-based page index.
    pub page: usize,
}

/// One page of the case table.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CasePage {
    /// The number of cases that pass the filters, on all pages.
    pub match_count: usize,
    /// The number of cases in a prediction before filtering. It is 0 for an evaluation.
    pub case_count: usize,
    /// The name of the area that is selected on the map, to which the rows are restricted.
    pub selected_area: Option<Name>,
    /// The rows of the requested page, in sort order.
    pub rows: Vec<CaseRow>,
}

impl CasePage {
    /// The number of rows on a full page.
    pub const MAX_ROW_COUNT: usize = 15;
}

/// One user or post in the case table.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseRow {
    /// The case's index in the data of the run.
    pub case: CaseId,
    /// The user or post id, as it appears in the input.
    pub name: String,
    /// The first 40 characters of the case's text, or an empty string if it has none.
    pub text: String,
    /// The estimated area, or the reason for the abstention.
    pub estimate: Estimate,
    /// In a prediction, the smallest place that has a probability of 0.5 or more, at the map's level or above.
    pub supported_place: Option<Place>,
    /// In a prediction, the most probable place at the map's level. `probability` is that of this place.
    pub best_guess: Option<Place>,
    /// The source of the estimate. It is set only in a prediction, for a case that has an area.
    pub source: Option<Source>,
    /// The labelled area, if the case has one.
    pub truth: Option<AreaId>,
    /// The distance from the estimate to the truth, if both are known.
    pub error_km: Option<f64>,
    /// The probability of the estimate, from 0 to 1. `None` if the method gives none.
    pub probability: Option<f32>,
    /// For a predicted user, the number of labelled neighbours in the estimated area and in total.
    pub votes: Option<[u32; 2]>,
}
