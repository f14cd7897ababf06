//! The requests for files that the worker writes and the user downloads.

use idokoro_analysis::{MinCount, Period};
use idokoro_areas::Lang;
use idokoro_engine::ResultRowId;
use idokoro_report::items::MapOptions;
use idokoro_report::map::Bounds;
use idokoro_report::{FigureOptions, ReportItem, TableFormat};
use idokoro_schema::{ExportTable, IdMode, SheetFormat};
use serde::{Deserialize, Serialize};

use super::{CaseFilter, Scope};

/// A file to export, with the page state that determines its content.
#[derive(Debug, Serialize, Deserialize)]
pub struct ExportRequest {
    /// The content and format of the file.
    pub export: Export,
    /// The privacy options to apply.
    pub disclosure: Disclosure,
    /// The pseudonym key. It is applied only if `disclosure` enables pseudonyms.
    pub pseudonyms: IdMode,
    /// The language of area names and other text in the file.
    pub lang: Lang,
    /// The map options, which select the cases of a prediction.
    pub map_options: MapOptions,
    /// The filters of the case table. They apply only to [`Export::AnnotatedRows`].
    pub filter: CaseFilter,
}

/// The content and format of an exported file.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Export {
    /// One of the tables of a run.
    Sheet(ExportTable, SheetFormat),
    /// The estimate for each case of a prediction.
    Predictions(SheetFormat),
    /// The input rows of the cases that the table lists, with their predictions appended.
    AnnotatedRows(SheetFormat),
    /// The counts by area. The file is GeoJSON if the format is `None`.
    Areas(Scope, Option<SheetFormat>),
    /// A prediction's counts by area and time period.
    Periods(Period, SheetFormat),
    /// A prediction's counts by home area and posting area.
    Flows(SheetFormat),
    /// The HTML report of an evaluation, with the details of the given result row.
    Report(ResultRowId),
    /// The run record, as JSON.
    Record,
}

/// The privacy options that limit what a download reveals about individuals.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Disclosure {
    /// The threshold below which counts are suppressed.
    pub min_count: MinCount,
    /// Whether ids are replaced with pseudonyms.
    pub pseudonyms: bool,
}

impl Disclosure {
    /// The options for on-screen display, with no suppression and no pseudonyms.
    pub const ON_SCREEN: Self = Self { min_count: MinCount::SHOW_ALL, pseudonyms: false };
}

/// A request to render a table, chart or map as a file.
#[derive(Debug, Serialize, Deserialize)]
pub struct RenderSpec {
    /// The table, chart or map to render.
    pub item: ReportItem,
    /// The user's presentation options, such as the title, the width and the omitted parts.
    pub figure: FigureOptions,
    /// The table format, or `None` for SVG.
    pub format: Option<TableFormat>,
    /// The visible bounds of a map, or `None` for the whole basemap.
    pub view: Option<Bounds>,
    /// The language of the text that rendering adds.
    pub lang: Lang,
}
