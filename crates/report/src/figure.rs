//! Options for saving a report item for publication: title, panels or columns, colour classes, greyscale and width.

use std::ops::RangeInclusive;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::items::{ItemBody, RenderContext, ReportItem};
use crate::map::Classification;

const PIXELS_PER_MM: f64 = 96.0 / 25.4;

/// The options for one saved figure or table. The default leaves the item unchanged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FigureOptions {
    /// The replacement title. `None` keeps the item's title, and an empty string omits it.
    pub title: Option<String>,
    /// The indices of the map panels or table columns to omit.
    pub omitted_parts: Vec<usize>,
    /// How a map's values are divided into colour classes.
    pub classes: Classification,
    /// Whether to render in greyscale. Chart lines then get dash patterns.
    pub is_greyscale: bool,
    /// The printed width in millimetres, within [`Self::WIDTH_RANGE_MM`].
    pub width_mm: f64,
}

impl Default for FigureOptions {
    fn default() -> Self {
        /// The width of two journal columns.
        const WIDTH_MM: f64 = 180.0;
        Self {
            title: None,
            omitted_parts: Vec::new(),
            classes: Classification::Round,
            is_greyscale: false,
            width_mm: WIDTH_MM,
        }
    }
}

impl FigureOptions {
    /// The allowed widths. A narrower figure cannot fit its legend, and a wider one exceeds a poster.
    pub const WIDTH_RANGE_MM: RangeInclusive<f64> = 50.0..=1000.0;

    /// Returns `item` with these options applied. If every part is omitted, all are kept.
    pub fn apply_to(&self, mut item: ReportItem) -> ReportItem {
        let part_count = item.list_part_names().len();
        let kept = (0..part_count).filter(|part| !self.omitted_parts.contains(part)).collect_vec();
        let kept = if kept.is_empty() { (0..part_count).collect() } else { kept };
        item.body = match item.body {
            ItemBody::Table(table) => ItemBody::Table(table.with_columns(&kept)),
            ItemBody::Chart(chart) if self.is_greyscale => ItemBody::Chart(chart.with_dashes()),
            ItemBody::Chart(chart) => ItemBody::Chart(chart),
            ItemBody::Map(layers) => ItemBody::Map(layers.map_value(|layers| {
                let layers = self.classes.apply_to(kept.iter().map(|&index| layers[index].clone()).collect());
                layers
                    .into_iter()
                    .map(|layer| if self.is_greyscale { layer.into_greyscale() } else { layer })
                    .collect()
            })),
        };
        ReportItem { title: self.title.clone().unwrap_or(item.title), ..item }
    }

    /// Renders `item` as SVG with these options.
    ///
    /// Returns `None` for a table, and for a map whose areas differ from those of `context.geometry`.
    pub fn to_svg(&self, item: ReportItem, context: RenderContext) -> Option<String> {
        let label = item.title.clone();
        let image = self.apply_to(item).render_image(context, (self.width_mm * PIXELS_PER_MM).round())?;
        let svg = image.to_svg_in_mm(&label, self.width_mm).into_string();
        Some(if self.is_greyscale { to_greyscale(&svg) } else { svg })
    }
}

impl ReportItem {
    /// Returns the names of the parts that can be omitted: a map's panels or a table's columns.
    pub fn list_part_names(&self) -> Vec<String> {
        match &self.body {
            ItemBody::Table(table) => table.columns.clone(),
            ItemBody::Chart(_) => Vec::new(),
            ItemBody::Map(layers) => layers.iter().map(|layer| layer.title.clone()).collect(),
        }
    }
}

/// Replaces each colour attribute of `svg` with the grey of equal luma. Quotes in text are escaped, so text never
/// matches.
fn to_greyscale(svg: &str) -> String {
    const COLOUR_PREFIX: &str = "=\"#";
    let convert_colour = |segment: &str| {
        let (digits, after) = segment.split_once('"').filter(|(digits, _)| digits.len() == 6)?;
        let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes().map(f64::from);
        // The weights of ITU-R BT.601.
        let luma = (0.299 * red + 0.587 * green + 0.114 * blue).round() as u8;
        Some(format!("{luma:02x}{luma:02x}{luma:02x}\"{after}"))
    };
    svg.split(COLOUR_PREFIX)
        .map(|piece| convert_colour(piece).unwrap_or_else(|| piece.to_owned()))
        .join(COLOUR_PREFIX)
}
