//! Renders maps as SVG.

use idokoro_areas::{AreaId, Lang};
use itertools::Itertools;
use maud::{Html, html};

use super::{
    AREA_BORDER_COLOUR, BACKDROP_COLOUR, BoundLayer, Bounds, DOT_RADIUS_PX, HIGHLIGHT_COLOUR, Outline,
    PARENT_BORDER_COLOUR, SEA_COLOUR,
};
use crate::number::format_significant;
use crate::svg::{
    self, LINE_HEIGHT, MUTED_COLOUR, SvgImage, TEXT_COLOUR, format_translate, replace_control_chars, round_px,
};

/// Renders `layers` side by side in a total of `width` pixels, each with the viewport `view`.
pub(crate) fn render_layers(layers: &[BoundLayer], view: Bounds, width: f64, lang: Lang) -> SvgImage {
    const GAP_PX: f64 = 12.0;
    let pane_width = (width + GAP_PX) / layers.len() as f64 - GAP_PX;
    let pane_height = pane_width * view.height() / view.width();
    let legend = |layer: &BoundLayer| {
        let swatch = |colour: &str| {
            html! { rect width="18" height="12" fill=(colour) stroke=(PARENT_BORDER_COLOUR) stroke-width="0.3" {} }
        };
        svg::render_legend(
            layer.classes.iter().map(|class| (swatch(&class.colour), class.label.clone())),
            pane_width,
        )
    };
    let legends = layers.iter().map(legend).collect_vec();
    let content = html! {
        @for (index, (layer, legend)) in layers.iter().zip(&legends).enumerate() {
            g transform=(format_translate(index as f64 * (pane_width + GAP_PX), LINE_HEIGHT)) {
                text y="-6" { (replace_control_chars(&layer.title)) }
                (render_pane(*layer, view, [pane_width, pane_height], lang))
                g transform=(format_translate(0.0, pane_height + 8.0)) { (legend.content) }
            }
        }
    };
    let legend_height = legends.iter().map(|legend| legend.height).fold(0.0, f64::max);
    SvgImage { width, height: LINE_HEIGHT + pane_height + 8.0 + legend_height, content }
}

fn render_pane(layer: BoundLayer, view: Bounds, [width, height]: [f64; 2], lang: Lang) -> Html {
    let geometry = layer.geometry();
    let scale = width / view.width();
    // A printer has about three dots for each pixel, so it needs more detail than a screen.
    let is_detailed = Outline::needs_detail(scale * 2.0);
    let path = |outline: &Outline| outline.get_path(is_detailed).to_owned();
    let units = |pixels: f64| round_px(pixels / scale);
    let to_pane = |[x, y]: [f64; 2]| [round_px((x - view.left) * scale), round_px((y - view.top) * scale)];
    let (km, bar) = geometry.compute_scale_bar(view);
    let shape = |area: AreaId, fill: &str| match geometry.areas.get(area.index()) {
        Some(outline) if !layer.needs_dot(area, outline.bounds.get_longer_side() * scale) => {
            html! { path d=(path(outline)) fill=(fill) {} }
        }
        _ => {
            let [x, y] = geometry.centres[area.index()].map(round_px);
            html! { circle cx=(x) cy=(y) r=(units(DOT_RADIUS_PX)) fill=(fill) {} }
        }
    };
    html! {
        // A nested svg clips to its box.
        svg width=(round_px(width)) height=(round_px(height)) {
            rect width=(round_px(width)) height=(round_px(height)) fill=(SEA_COLOUR) {}
            g transform={ "scale(" (scale) ") " (format_translate(-view.left, -view.top)) }
                fill-rule="evenodd" stroke-linejoin="round" {
                @if let Some(land) = &geometry.backdrop { path d=(path(land)) fill=(BACKDROP_COLOUR) {} }
                @if !geometry.land.is_empty() {
                    g fill=(BACKDROP_COLOUR) stroke=(PARENT_BORDER_COLOUR) stroke-width=(units(0.25)) {
                        @for land in geometry.land.iter().filter(|land| land.bounds.overlaps(view))
                            { path d=(path(land)) {} }
                    }
                }
                g stroke=(AREA_BORDER_COLOUR) stroke-width=(units(if is_detailed { 0.4 } else { 0.12 })) {
                    @for area in layer.list_painted_areas(view) {
                        (shape(area, layer.get_colour(area)))
                    }
                }
                g fill="none" stroke=(PARENT_BORDER_COLOUR) stroke-width=(units(0.35)) {
                    @for parent in geometry.parents.iter().filter(|parent| parent.bounds.overlaps(view))
                        { path d=(path(parent)) {} }
                    @for frame in geometry.insets.iter().map(|inset| inset.frame) {
                        rect x=(round_px(frame.left)) y=(round_px(frame.top)) width=(round_px(frame.width())) height=(round_px(frame.height())) {}
                    }
                }
                g fill="none" stroke=(HIGHLIGHT_COLOUR) stroke-width=(units(1.5)) stroke-linecap="round" {
                    @for line in &layer.lines {
                        @let [from, to] = [line.from, line.to].map(|area| geometry.centres[area.index()]);
                        @let [from, bend, to] =
                            [from, geometry.compute_control_point(line.from, line.to), to].map(|[x, y]| format!("{x:.0} {y:.0}"));
                        path d={ "M" (from) "Q" (bend) " " (to) } stroke-width=(units(line.width)) opacity="0.65" {}
                    }
                    @for &area in &layer.marked { (shape(area, "none")) }
                }
            }
            @for (caption, [x, y]) in layer.lay_out_captions([width, height], to_pane) {
                text x=(round_px(x)) y=(round_px(y)) stroke=(AREA_BORDER_COLOUR) stroke-width="2.5" paint-order="stroke"
                    { (replace_control_chars(caption)) }
            }
            g font-size="9" fill=(MUTED_COLOUR) {
                @for inset in &geometry.insets {
                    @let [x, y] = to_pane([inset.frame.left, inset.frame.top]);
                    text x=(x) y=(y - 3.0) { (inset.name.get(lang)) }
                }
                g transform=(format_translate(width / 2.0 - bar * scale / 2.0, height - 8.0)) {
                    path d={ "M0 -4V0H" (round_px(bar * scale)) "V-4" } fill="none" stroke=(TEXT_COLOUR) stroke-width="0.8" {}
                    text x=(round_px(bar * scale / 2.0)) y="-4" text-anchor="middle" { (format_significant(km)) " km" }
                }
            }
        }
    }
}
