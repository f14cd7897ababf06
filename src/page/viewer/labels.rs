//! Draws area names on a map. Areas with data have priority, and names never overlap.

use idokoro_areas::{AreaId, AreaTable, Lang};
use idokoro_report::map::{BoundLayer, Bounds};
use itertools::Itertools;
use wasm_bindgen::JsValue;

use crate::page::viewer::painter::Frame;

const FONT: &str =
    "11px 'Helvetica Neue', Arial, 'Hiragino Sans', 'Noto Sans CJK JP', 'Yu Gothic', sans-serif";
/// The number of highest-valued areas that are named regardless of their size on screen.
const TOP_AREA_COUNT: usize = 8;
/// The on-screen width from which any other area is named: first with data, then without.
const MIN_AREA_WIDTH_PX: [f64; 2] = [34.0, 90.0];
/// On a pane up to this width, the top areas are not named when fully zoomed out, as they would cover the map.
const WIDE_PANE_PX: f64 = 560.0;
const MAX_NAMED_POINTS: usize = 80;

pub fn paint_names(
    frame: &Frame,
    layer: BoundLayer,
    visible: &[AreaId],
    (areas, lang): (&AreaTable, Lang),
) -> Result<(), JsValue> {
    let (context, geometry) = (frame.context, layer.geometry());
    context.set_font(FONT);
    context.set_line_width(2.5);
    context.set_stroke_style_str("#ffffffe0");
    context.set_fill_style_str("#1f2933");
    let write = |text: &str, [x, y]: [f64; 2]| {
        context.stroke_text(text, x, y).and_then(|()| context.fill_text(text, x, y))
    };
    for inset in &geometry.insets {
        let [x, y] = frame.camera.project_point([inset.frame.left, inset.frame.top], frame.size);
        write(inset.name.get(lang), [x, y - 4.0])?;
    }
    if !layer.captions.is_empty() {
        let captions =
            layer.lay_out_captions(frame.size, |point| frame.camera.project_point(point, frame.size));
        return captions.into_iter().try_for_each(|(caption, start)| write(caption, start));
    }

    let number = |area: &AreaId| layer.numbers.get(area.index()).copied().flatten().unwrap_or(0.0);
    let ranked = visible.iter().rev().sorted_by(|a, b| number(b).total_cmp(&number(a)));
    let mut occupied: Vec<Bounds> = Vec::new();
    for (rank, &area) in ranked.enumerate() {
        let (is_blank, pixels) = (
            layer.class_indices[area.index()] == 0,
            geometry.get_area_bounds(area).width() * frame.get_scale(),
        );
        let is_leading = rank < TOP_AREA_COUNT
            && !is_blank
            && number(&area) > 0.0
            && (frame.size[0] > WIDE_PANE_PX || !frame.camera.is_fully_zoomed_out());
        let has_space = match geometry.areas.is_empty() {
            true => visible.len() <= MAX_NAMED_POINTS,
            false => !frame.camera.is_fully_zoomed_out() && pixels > MIN_AREA_WIDTH_PX[usize::from(is_blank)],
        };
        if !is_leading && !has_space {
            continue;
        }
        let (name, [x, y]) = (
            areas[area].name.get(lang),
            frame.camera.project_point(geometry.centres[area.index()], frame.size),
        );
        // A name is drawn above an area that is small enough to be hidden by it.
        let (half_width, baseline) = (
            context.measure_text(name)?.width() / 2.0,
            if pixels > MIN_AREA_WIDTH_PX[0] { y + 4.0 } else { y - 7.0 },
        );
        let label =
            Bounds { left: x - half_width, top: baseline - 11.0, right: x + half_width, bottom: baseline };
        let is_inside_pane = label.left >= 0.0
            && label.top >= 0.0
            && label.right <= frame.size[0]
            && baseline <= frame.size[1];
        if is_inside_pane && !occupied.iter().any(|other| other.with_margin(6.0).overlaps(label)) {
            write(name, [label.left, baseline])?;
            occupied.push(label);
        }
    }
    Ok(())
}
