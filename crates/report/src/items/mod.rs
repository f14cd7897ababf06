//! Builds every table, chart and map of a run as a [`ReportItem`].

mod comparable;
mod confidence;
mod context;
mod errors;
mod head_to_head;
mod homes;
mod local_words;
mod located;
mod maps;
mod names;
mod posts;
mod sections;
mod sentences;

use idokoro_areas::{AreaId, AreaTable, Lang};
use idokoro_engine::CaseExplanation;
use idokoro_schema::ResolvedTimeZone;
use maud::Html;
use serde::{Deserialize, Serialize};

pub(crate) use self::confidence::build_items as confidence_items;
use self::confidence::describe_confidence;
pub use self::context::{MethodsSection, ReportContext};
pub(crate) use self::errors::build_distribution_chart as error_distribution;
pub use self::head_to_head::build_pairwise_table;
pub use self::homes::paper::build_network_tables;
pub use self::local_words::{build_local_word_items, compute_word_extent, format_no_local_words};
pub use self::located::{MapOptions, MapSubject, PredictionContext, TotalsCache};
pub use self::maps::{MapMode, ResultMaps};
pub use self::names::is_item_file_name;
pub use self::sections::Section;
use crate::map::{self, AreaScoped, Bounds, Geometry, Layer};
use crate::svg::{MARGIN_PX, SvgImage};
use crate::{ChangedSettings, Chart, Table, tr};

/// A table, chart or map with its title and note, in one language.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReportItem {
    /// The file name stem under which the item is saved.
    pub slug: String,
    /// The heading.
    pub title: String,
    /// The explanatory text below the body. It may be empty.
    pub note: String,
    /// The table, chart or map.
    pub body: ItemBody,
}

/// The content of a [`ReportItem`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ItemBody {
    /// A table.
    Table(Table),
    /// A line, dot or bar chart.
    Chart(Chart),
    /// A map with one panel for each layer, side by side.
    Map(AreaScoped<Vec<Layer>>),
}

impl ItemBody {
    /// Creates a map from `layers` that are indexed by the areas of `areas`.
    pub(crate) fn from_layers(areas: &AreaTable, layers: Vec<Layer>) -> Self {
        Self::Map(AreaScoped::new(areas, layers))
    }
}

/// What a [`ReportItem`] needs in order to be rendered as a standalone file.
#[derive(Clone, Copy)]
pub struct RenderContext<'a> {
    /// The language of the text that rendering adds.
    pub lang: Lang,
    /// Whether the data is synthetic, which adds a warning.
    pub is_synthetic: bool,
    /// The run's non-default settings, which are added to the note.
    pub changed_settings: &'a ChangedSettings,
    /// The projected outlines on which maps are drawn.
    pub geometry: &'a Geometry,
    /// The viewport of maps, in map units.
    pub view: Bounds,
}

/// Returns the warning that accompanies every result on synthetic data.
pub fn format_synthetic_warning(lang: Lang) -> String {
    tr!(
        lang,
        "Synthetic data: these numbers say nothing about accuracy on real users.",
        "合成データ：この数値は実際のユーザーに対する精度を示しません。"
    )
}

impl ReportItem {
    pub(crate) fn new(slug: impl Into<String>, title: String, note: String, body: ItemBody) -> Self {
        Self { slug: slug.into(), title, note, body }
    }

    /// Returns the sentences under the item: its own note, and those on the run's settings and synthetic data.
    pub fn list_notes(&self, context: RenderContext) -> Vec<String> {
        // A table with published values already lists the changed settings in its own note.
        let settings =
            context.changed_settings.format_sentences(context.lang).filter(|text| !self.note.contains(text));
        [self.note.clone()]
            .into_iter()
            .chain(settings)
            .chain(context.is_synthetic.then(|| format_synthetic_warning(context.lang)))
            .collect()
    }

    /// Renders the item as SVG with its title, legend and attribution.
    ///
    /// Returns `None` for a table, and for a map whose areas differ from those of `context.geometry`.
    pub fn to_svg(&self, context: RenderContext) -> Option<Html> {
        /// The width of two journal columns: 180 mm at 96 dpi.
        const WIDTH_PX: f64 = 680.0;
        Some(self.render_image(context, WIDTH_PX)?.to_svg(&self.title))
    }

    /// Renders the item as [`Self::to_svg`] does, `outer_width` pixels wide including the margins.
    pub(crate) fn render_image(&self, context: RenderContext, outer_width: f64) -> Option<SvgImage> {
        let width = outer_width - 2.0 * MARGIN_PX;
        let RenderContext { lang, geometry, view, .. } = context;
        let (image, boundaries) = match &self.body {
            ItemBody::Table(_) => return None,
            ItemBody::Chart(chart) => (chart.render_image(width), None),
            ItemBody::Map(layers) => (
                map::render_layers(&layers.bind_all(geometry)?, view, width, lang),
                geometry.get_attribution(lang),
            ),
        };
        let credit = ["Idokoro"].into_iter().chain(boundaries).collect::<Vec<_>>().join(" · ");
        Some(image.with_frame(&self.title, &[self.list_notes(context), vec![credit]].concat()))
    }

    /// Returns the table of the item. A chart gives the numbers that it plots, and a map gives `None`.
    pub fn to_table(&self, lang: Lang) -> Option<Table> {
        match &self.body {
            ItemBody::Table(table) => Some(table.clone()),
            ItemBody::Chart(chart) => Some(chart.to_table(lang)),
            ItemBody::Map(_) => None,
        }
    }
}

/// Returns the map and the tables that explain one prediction. Post times are formatted in `time_zone`.
pub fn explain_prediction(
    details: &CaseExplanation,
    areas: &AreaTable,
    time_zone: &ResolvedTimeZone,
    lang: Lang,
) -> (ReportItem, Vec<ReportItem>) {
    match details {
        CaseExplanation::User(user) => homes::explanation::explain_user(user, areas, lang),
        CaseExplanation::Post(post) => posts::explanation::explain_post(post, areas, time_zone, lang),
    }
}

/// Returns the name of `area` with that of its parent, which distinguishes areas of the same name.
pub fn format_area_name(areas: &AreaTable, area: AreaId, lang: Lang) -> String {
    let (name, parent) = (areas[area].name.get(lang), areas[areas[area].parent].get(lang));
    if name == parent { name.to_owned() } else { tr!(lang, "{name}, {parent}", "{parent} {name}") }
}
