//! Line, dot and bar charts on linear or logarithmic axes.

use colorous::Color;
use idokoro_areas::Lang;
use itertools::Itertools;
use maud::{Html, html};
use serde::{Deserialize, Serialize};

use crate::number::format_significant;
use crate::svg::{
    self, GRID_COLOUR, MUTED_COLOUR, SvgImage, estimate_text_width, format_hex, format_translate, round_px,
};
use crate::table::TableCell;
use crate::{Table, tr};

/// The Okabe-Ito colour-blind-safe palette, with violet in place of its yellow.
pub(crate) const PALETTE: [Color; 8] = {
    const fn from_rgb(r: u8, g: u8, b: u8) -> Color {
        Color { r, g, b }
    }
    [
        from_rgb(0, 114, 178),
        from_rgb(213, 94, 0),
        from_rgb(0, 158, 115),
        from_rgb(204, 121, 167),
        from_rgb(230, 159, 0),
        from_rgb(86, 180, 233),
        from_rgb(60, 60, 60),
        from_rgb(106, 40, 170),
    ]
};

/// A chart with two axes and any number of series. It renders as SVG or as a table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    pub(crate) x: Axis,
    pub(crate) y: Axis,
    pub(crate) series: Vec<Series>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Axis {
    title: String,
    kind: AxisKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum AxisKind {
    FromZero,
    Log,
    /// Category names, at the coordinates 0, 1, 2 and so on.
    Categories(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Series {
    /// The legend label. A series with an empty name has no legend entry.
    pub name: String,
    /// An index into [`PALETTE`], modulo its length.
    pub colour: usize,
    /// How the points are drawn.
    pub style: Style,
    /// The `[x, y]` points, in data coordinates.
    pub points: Vec<[f64; 2]>,
}

impl Series {
    pub(crate) fn new(name: String, colour: usize, style: Style, points: Vec<[f64; 2]>) -> Self {
        Self { name, colour, style, points }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Style {
    Line,
    BoldLine,
    DashedLine,
    /// A line whose dash pattern follows its colour index, for greyscale figures.
    PatternedLine,
    LineWithDots,
    Dots,
    /// Bars on a logarithmic axis. Each ends at its x value and is this many decades wide.
    Bars(f64),
}

impl Axis {
    /// Creates a linear axis that starts at zero.
    pub fn new_linear(title: String) -> Self {
        Self { title, kind: AxisKind::FromZero }
    }

    /// Creates a base-10 logarithmic axis.
    pub fn new_log(title: String) -> Self {
        Self { title, kind: AxisKind::Log }
    }

    /// Creates an axis on which the coordinate `i` is labelled `names[i]`.
    pub fn from_categories(title: String, names: Vec<String>) -> Self {
        Self { title, kind: AxisKind::Categories(names) }
    }

    fn format_tick(&self, value: f64) -> String {
        match &self.kind {
            AxisKind::Categories(names) => names[value as usize].clone(),
            _ => format_significant(value),
        }
    }

    fn compute_scale(&self, values: impl Iterator<Item = f64>) -> Scale {
        let (min, max) = values.filter(|&value| value > 0.0).minmax().into_option().unwrap_or((1.0, 1.0));
        // The tolerance keeps a floating-point rounding error from adding a whole step.
        let (ceil, floor) = (|value: f64| (value - 1e-9).ceil(), |value: f64| (value + 1e-9).floor());
        match &self.kind {
            AxisKind::Log => {
                let low = floor(min.log10());
                let high = ceil(max.log10()).max(low + 1.0);
                let ticks = (low as i32..=high as i32).map(|power| 10_f64.powi(power)).collect();
                Scale { is_log: true, low, high, ticks }
            }
            AxisKind::FromZero => {
                let decade = 10_f64.powf((max / 5.0).log10().floor());
                let step = [1.0, 2.0, 5.0]
                    .map(|step| step * decade)
                    .into_iter()
                    .find(|step| max / step <= 6.0)
                    .unwrap_or(10.0 * decade);
                let step_count = ceil(max / step);
                Scale {
                    is_log: false,
                    low: 0.0,
                    high: step_count * step,
                    ticks: (0..=step_count as u32).map(|i| f64::from(i) * step).collect(),
                }
            }
            AxisKind::Categories(names) => Scale {
                is_log: false,
                low: -0.5,
                high: names.len() as f64 - 0.5,
                ticks: (0..names.len()).map(|i| i as f64).collect(),
            },
        }
    }
}

struct Scale {
    is_log: bool,
    /// The lower bound. On a logarithmic scale, `low` and `high` are base-10 exponents.
    low: f64,
    high: f64,
    ticks: Vec<f64>,
}

impl Scale {
    /// Maps `value` to 0..=1 along the axis. Returns `None` if it, or its logarithm, is not finite.
    fn normalize_value(&self, value: f64) -> Option<f64> {
        let value = if self.is_log { value.log10() } else { value };
        value.is_finite().then(|| (value - self.low) / (self.high - self.low))
    }
}

/// The plot area inside the axes. Its size is in pixels.
struct Plot {
    x: Scale,
    y: Scale,
    width: f64,
    height: f64,
}

impl Plot {
    fn to_pixels(&self, [x, y]: [f64; 2]) -> Option<[f64; 2]> {
        Some([
            round_px(self.x.normalize_value(x)? * self.width),
            round_px((1.0 - self.y.normalize_value(y)?) * self.height),
        ])
    }
}

impl Series {
    fn render_points(&self, points: &[[f64; 2]], bar_width: f64, baseline: f64) -> Html {
        let colour = format_hex(PALETTE[self.colour % PALETTE.len()]);
        let line = |width: f64, dashes: Option<&str>| {
            let points = points.iter().map(|[x, y]| format!("{x},{y}")).join(" ");
            html! {
                polyline points=(points) fill="none" stroke=(colour)
                    stroke-width=(width) stroke-dasharray=[dashes] stroke-linejoin="round" {}
            }
        };
        let dots = || html! { @for [x, y] in points { circle cx=(x) cy=(y) r="2.8" fill=(colour) {} } };
        match self.style {
            Style::Line => line(1.5, None),
            Style::BoldLine => line(2.8, None),
            Style::DashedLine => line(1.5, Some("5 3")),
            Style::PatternedLine => {
                const DASHES: [&str; 8] =
                    ["1 0", "7 2", "1.5 2", "6 2 1.5 2", "3 3", "10 4", "1 4", "6 2 1 2 1 2"];
                line(1.5, Some(DASHES[self.colour % DASHES.len()]))
            }
            Style::LineWithDots => html! { (line(1.5, None)) (dots()) },
            Style::Dots => dots(),
            Style::Bars(_) => html! { @for [x, y] in points {
                rect x=(round_px(x - bar_width)) y=(y) width=(round_px(bar_width * 0.85)) height=(round_px(baseline - y)) fill=(colour) {}
            } },
        }
    }

    fn render_swatch(&self) -> Html {
        match self.style {
            Style::Bars(_) => self.render_points(&[[17.0, 0.0]], 14.0, 12.0),
            Style::Dots => self.render_points(&[[9.0, 6.0]], 0.0, 0.0),
            _ => self.render_points(&[[2.0, 6.0], [17.0, 6.0]], 0.0, 0.0),
        }
    }

    fn get_bar_decades(&self) -> f64 {
        if let Style::Bars(decades) = self.style { decades } else { 0.0 }
    }
}

impl Chart {
    /// Renders the chart `width` pixels wide, without a title or background. `label` is its accessible name.
    pub fn to_svg(&self, label: &str, width: f64) -> Html {
        self.render_image(width).to_svg(label)
    }

    /// Gives each line its own dash pattern, so that the series are distinguishable without colour.
    pub(crate) fn with_dashes(mut self) -> Self {
        let has_multiple_series = self.series.len() > 1;
        for series in self.series.iter_mut().filter(|_| has_multiple_series) {
            if matches!(series.style, Style::Line | Style::LineWithDots) {
                series.style = Style::PatternedLine;
            }
        }
        self
    }

    pub(crate) fn render_image(&self, width: f64) -> SvgImage {
        const TOP_MARGIN_PX: f64 = 8.0;
        const AXIS_HEIGHT_PX: f64 = 46.0;
        let xs = self.series.iter().flat_map(|series| {
            series.points.iter().flat_map(|&[x, _]| [x, x / 10_f64.powf(series.get_bar_decades())])
        });
        let (x, y) = (
            self.x.compute_scale(xs),
            self.y.compute_scale(self.series.iter().flat_map(|series| &series.points).map(|&[_, y]| y)),
        );
        let measure_labels = |axis: &Axis, scale: &Scale| {
            scale.ticks.iter().map(|&tick| estimate_text_width(&axis.format_tick(tick))).fold(0.0, f64::max)
        };
        let left = 30.0 + measure_labels(&self.y, &y);
        let plot_width = width - left - 22.0;
        let label_step =
            ((measure_labels(&self.x, &x) + 6.0) * x.ticks.len() as f64 / plot_width).ceil() as usize;
        let plot = Plot { x, y, width: plot_width, height: (0.42 * width).clamp(170.0, 260.0) };

        let named = self.series.iter().filter(|series| !series.name.is_empty());
        let legend = svg::render_legend(
            named.map(|series| (series.render_swatch(), series.name.clone())),
            width - 8.0,
        );
        let content = html! {
            g transform=(format_translate(left, TOP_MARGIN_PX)) {
                (self.render_axes(&plot, label_step, left))
                @for series in &self.series {
                    @let points = series.points.iter().filter_map(|&point| plot.to_pixels(point)).collect_vec();
                    (series.render_points(&points, series.get_bar_decades() * plot.width / (plot.x.high - plot.x.low), plot.height))
                }
            }
            g transform=(format_translate(8.0, TOP_MARGIN_PX + plot.height + AXIS_HEIGHT_PX)) { (legend.content) }
        };
        SvgImage { width, height: TOP_MARGIN_PX + plot.height + AXIS_HEIGHT_PX + legend.height, content }
    }

    /// Renders the axes and grid lines, with one in every `label_step` ticks of the x axis.
    fn render_axes(&self, plot: &Plot, label_step: usize, left: f64) -> Html {
        let list_ticks = |scale: &Scale| {
            scale.ticks.iter().filter_map(|&tick| Some((tick, scale.normalize_value(tick)?))).collect_vec()
        };
        let (width, height) = (round_px(plot.width), round_px(plot.height));
        html! {
            g fill=(MUTED_COLOUR) font-size="11" {
                @for (tick, position) in list_ticks(&plot.y) {
                    @let y = round_px((1.0 - position) * height);
                    line x2=(width) y1=(y) y2=(y) stroke=(GRID_COLOUR) {}
                    text x="-6" y=(y + 4.0) text-anchor="end" { (self.y.format_tick(tick)) }
                }
                @for (tick, position) in list_ticks(&plot.x).into_iter().step_by(label_step.max(1)) {
                    @let x = round_px(position * width);
                    line x1=(x) x2=(x) y2=(height + 4.0) stroke=(GRID_COLOUR) {}
                    text x=(x) y=(height + 17.0) text-anchor="middle" { (self.x.format_tick(tick)) }
                }
            }
            line x2=(width) y1=(height) y2=(height) stroke=(MUTED_COLOUR) {}
            text x=(round_px(width / 2.0)) y=(height + 34.0) text-anchor="middle" { (self.x.title) }
            text transform={ (format_translate(13.0 - left, height / 2.0)) " rotate(-90)" } text-anchor="middle" { (self.y.title) }
        }
    }

    /// Returns the plotted values, with one row for each point.
    pub fn to_table(&self, lang: Lang) -> Table {
        let rows = self.series.iter().flat_map(|series| {
            series.points.iter().map(|&[x, y]| {
                let x_value = (!matches!(self.x.kind, AxisKind::Categories(_))).then_some(x);
                vec![
                    series.name.clone().into(),
                    TableCell { value: x_value, ..self.x.format_tick(x).into() },
                    TableCell::from_number(Some(y), format_significant),
                ]
            })
        });
        Table::new([tr!(lang, "Series", "系列")], [self.x.title.clone(), self.y.title.clone()], rows)
    }
}
