//! Draws a layer on a canvas, and finds the area under a point.

use std::cell::OnceCell;
use std::f64::consts::TAU;
use std::sync::Arc;

use idokoro_areas::{AreaId, AreaTable, Lang};
use idokoro_report::map::{
    AREA_BORDER_COLOUR, AreaScoped, BACKDROP_COLOUR, BoundLayer, Bounds, DOT_RADIUS_PX, Geometry,
    HIGHLIGHT_COLOUR, Layer, Outline, PARENT_BORDER_COLOUR,
};
use itertools::Itertools;
use wasm_bindgen::JsValue;
use web_sys::{CanvasRenderingContext2d, CanvasWindingRule, Path2d};

use super::camera::Camera;
use super::labels::paint_names;
use crate::page::state::Basemap;

/// An outline's coarse and fine paths, each parsed when it is first drawn.
#[derive(Default)]
struct Paths([OnceCell<Path2d>; 2]);

impl Paths {
    fn get(&self, outline: &Outline, is_detailed: bool) -> &Path2d {
        let data = outline.get_path(is_detailed);
        self.0[usize::from(is_detailed)]
            .get_or_init(|| Path2d::new_with_path_string(data).expect("Path2D accepts any string"))
    }
}

pub struct Painter {
    pub geometry: Arc<Geometry>,
    area_table: Arc<AreaTable>,
    areas: Vec<Paths>,
    parents: Vec<Paths>,
    backdrop: Paths,
    land: Vec<Paths>,
}

/// The drawing context, the camera and the size in CSS pixels of one pane, for one paint or hit test.
pub struct Frame<'a> {
    pub context: &'a CanvasRenderingContext2d,
    pub camera: Camera,
    pub size: [f64; 2],
}

impl Frame<'_> {
    pub fn get_scale(&self) -> f64 {
        self.camera.compute_pixels_per_unit(self.size)
    }

    fn set_stroke(&self, colour: &str, pixels: f64) {
        self.context.set_stroke_style_str(colour);
        self.context.set_line_width(pixels / self.get_scale());
    }

    fn trace_circle(&self, [x, y]: [f64; 2], pixels: f64) -> Result<(), JsValue> {
        self.context.begin_path();
        self.context.arc(x, y, pixels / self.get_scale(), 0.0, TAU)
    }
}

impl Painter {
    pub fn new(Basemap { areas: area_table, geometry }: Basemap) -> Self {
        let create_path_caches = |outlines: &[Outline]| outlines.iter().map(|_| Paths::default()).collect();
        Self {
            areas: create_path_caches(&geometry.areas),
            parents: create_path_caches(&geometry.parents),
            backdrop: Paths::default(),
            land: create_path_caches(&geometry.land),
            geometry,
            area_table,
        }
    }

    fn is_point(&self, area: AreaId) -> bool {
        self.geometry.get_area_bounds(area).get_longer_side() == 0.0
    }

    fn get_area_path(&self, area: AreaId, is_detailed: bool) -> Option<&Path2d> {
        let paths = self.areas.get(area.index()).filter(|_| !self.is_point(area))?;
        Some(paths.get(&self.geometry.areas[area.index()], is_detailed))
    }

    /// Paints `layer` on `frame`. The context's transform is left at `pixel_ratio` device pixels per CSS pixel.
    pub fn paint_layer(
        &self,
        frame: &Frame,
        pixel_ratio: f64,
        layer: &AreaScoped<Layer>,
        lang: Lang,
    ) -> Result<(), JsValue> {
        // Between two results, the layer and the geometry are replaced one after the other.
        let Some(layer) = self.geometry.bind_layer(layer) else { return Ok(()) };
        let (context, view, scale) =
            (frame.context, frame.camera.compute_visible_bounds(frame.size), frame.get_scale() * pixel_ratio);
        let padded_view = view.with_margin(DOT_RADIUS_PX / frame.get_scale());
        let visible = layer.list_painted_areas(padded_view).collect_vec();
        context.set_transform(scale, 0.0, 0.0, scale, -view.left * scale, -view.top * scale)?;
        context.clear_rect(view.left, view.top, view.width(), view.height());
        context.set_line_join("round");
        self.paint_basemap(frame, layer, &visible, view);
        self.paint_dots(frame, layer, &visible)?;
        self.paint_marks(frame, layer)?;
        context.set_transform(pixel_ratio, 0.0, 0.0, pixel_ratio, 0.0, 0.0)?;
        paint_names(frame, layer, &visible, (&self.area_table, lang))
    }

    fn paint_basemap(&self, frame: &Frame, layer: BoundLayer, visible: &[AreaId], view: Bounds) {
        let (context, is_detailed) = (frame.context, Outline::needs_detail(frame.get_scale()));
        context.set_fill_style_str(BACKDROP_COLOUR);
        if let Some(land) = &self.geometry.backdrop {
            context.fill_with_path_2d(self.backdrop.get(land, is_detailed));
        }
        frame.set_stroke(PARENT_BORDER_COLOUR, 0.4);
        let land = self.geometry.land.iter().zip(&self.land);
        for (outline, paths) in land.filter(|(outline, _)| outline.bounds.overlaps(view)) {
            let path = paths.get(outline, is_detailed);
            context.fill_with_path_2d_and_winding(path, CanvasWindingRule::Evenodd);
            context.stroke_with_path(path);
        }
        for class in visible.chunk_by(|a, b| layer.class_indices[a.index()] == layer.class_indices[b.index()])
        {
            context.set_fill_style_str(layer.get_colour(class[0]));
            let paths = class.iter().filter_map(|&area| self.get_area_path(area, is_detailed));
            paths.for_each(|path| context.fill_with_path_2d_and_winding(path, CanvasWindingRule::Evenodd));
        }
        if is_detailed {
            frame.set_stroke(AREA_BORDER_COLOUR, 0.7);
            visible
                .iter()
                .filter_map(|&area| self.get_area_path(area, true))
                .for_each(|path| context.stroke_with_path(path));
        }
        frame.set_stroke(PARENT_BORDER_COLOUR, if is_detailed { 0.9 } else { 0.4 });
        for (outline, paths) in self
            .geometry
            .parents
            .iter()
            .zip(&self.parents)
            .filter(|(outline, _)| outline.bounds.overlaps(view))
        {
            context.stroke_with_path(paths.get(outline, is_detailed));
        }
        for inset in self.geometry.insets.iter().map(|inset| inset.frame) {
            context.stroke_rect(inset.left, inset.top, inset.width(), inset.height());
        }
    }

    fn paint_dots(&self, frame: &Frame, layer: BoundLayer, visible: &[AreaId]) -> Result<(), JsValue> {
        frame.set_stroke(if self.areas.is_empty() { PARENT_BORDER_COLOUR } else { AREA_BORDER_COLOUR }, 0.5);
        let pixels = |area| self.geometry.get_area_bounds(area).get_longer_side() * frame.get_scale();
        for &area in visible.iter().filter(|&&area| layer.needs_dot(area, pixels(area))) {
            frame.context.set_fill_style_str(layer.get_colour(area));
            frame.trace_circle(self.geometry.centres[area.index()], DOT_RADIUS_PX)?;
            frame.context.fill();
            frame.context.stroke();
        }
        Ok(())
    }

    fn paint_marks(&self, frame: &Frame, layer: BoundLayer) -> Result<(), JsValue> {
        let context = frame.context;
        context.set_global_alpha(0.65);
        for line in &layer.lines {
            let ([x0, y0], [x1, y1]) =
                (self.geometry.centres[line.from.index()], self.geometry.centres[line.to.index()]);
            let [bend_x, bend_y] = self.geometry.compute_control_point(line.from, line.to);
            frame.set_stroke(HIGHLIGHT_COLOUR, line.width);
            context.begin_path();
            context.move_to(x0, y0);
            context.quadratic_curve_to(bend_x, bend_y, x1, y1);
            context.stroke();
        }
        context.set_global_alpha(1.0);
        frame.set_stroke(HIGHLIGHT_COLOUR, 2.0);
        for &area in &layer.marked {
            match self.get_area_path(area, true) {
                Some(path) => context.stroke_with_path(path),
                None => frame
                    .trace_circle(self.geometry.centres[area.index()], DOT_RADIUS_PX + 2.0)
                    .map(|()| context.stroke())?,
            }
        }
        Ok(())
    }

    pub fn find_area_at(&self, frame: &Frame, layer: &AreaScoped<Layer>, pixel: [f64; 2]) -> Option<AreaId> {
        let layer = self.geometry.bind_layer(layer)?;
        let [x, y] = frame.camera.unproject_pixel(pixel, frame.size);
        let areas = (0..self.geometry.centres.len()).map(AreaId::new);
        let distance = |area: &AreaId| {
            (self.geometry.centres[area.index()][0] - x).hypot(self.geometry.centres[area.index()][1] - y)
        };
        // A dot takes priority over the areas that it covers. A point has no outline, so its hit radius is larger.
        let pixels = |area| self.geometry.get_area_bounds(area).get_longer_side() * frame.get_scale();
        let hit_radius = |area| if self.is_point(area) { 3.0 * DOT_RADIUS_PX } else { DOT_RADIUS_PX + 1.0 };
        let dots = areas
            .clone()
            .filter(|&area| layer.is_visible(area))
            .filter(|&area| layer.needs_dot(area, pixels(area)));
        let hits = dots.filter(|area| distance(area) * frame.get_scale() < hit_radius(*area));
        if let Some(dot) = hits.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            return Some(dot);
        }
        // A hit test applies the transform to the path but not to the point.
        frame.context.reset_transform().ok()?;
        let contains_point = |path| {
            frame.context.is_point_in_path_with_path_2d_and_f64_and_winding(
                path,
                x,
                y,
                CanvasWindingRule::Evenodd,
            )
        };
        let point = Bounds { left: x, top: y, right: x, bottom: y };
        areas
            .filter(|&area| self.geometry.get_area_bounds(area).overlaps(point))
            .find(|&area| self.get_area_path(area, true).is_some_and(contains_point))
    }
}
