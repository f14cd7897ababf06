//! The state of one interactive map.

pub mod camera;
mod labels;
pub mod painter;

use std::rc::Rc;
use std::time::Duration;

use idokoro_areas::AreaId;
use idokoro_report::map::{AreaScoped, Bounds};
use leptos::prelude::*;

use self::camera::Camera;
use self::painter::Painter;
use crate::page::state::{App, Basemap};

/// The state that the panes of one map share.
#[derive(Clone, Copy)]
pub struct Viewer {
    pub basemap: Memo<Option<Basemap>>,
    /// The bounds of the data. `None` if they are unknown or equal to those of the basemap.
    pub extent: Memo<Option<Bounds>>,
    pub camera: RwSignal<Camera>,
    pub painter: RwSignal<Option<Rc<Painter>>, LocalStorage>,
    pub hovered: RwSignal<Option<AreaId>>,
    pub pane_size: RwSignal<[f64; 2]>,
}

impl Viewer {
    /// Creates a viewer of the displayed run's areas. `extent` is the bounds of the data.
    pub fn for_displayed_run(extent: Signal<Option<Bounds>>) -> Self {
        let app = App::from_context();
        Self::new(Signal::derive(move || Some(app.displayed.get()?.to_basemap())), extent)
    }

    /// Creates a viewer that fits the camera to the data again whenever `basemap` or `extent` changes.
    pub fn new(basemap: Signal<Option<Basemap>>, extent: Signal<Option<Bounds>>) -> Self {
        let basemap = Memo::new(move |_| basemap.get());
        let full_bounds = Memo::new(move |_| Some(basemap.get()?.geometry.bounds));
        let viewer = Self {
            basemap,
            extent: Memo::new(move |_| extent.get().filter(|&extent| Some(extent) != full_bounds.get())),
            camera: RwSignal::new(Camera::from_bounds(full_bounds.get_untracked().unwrap_or_default())),
            painter: RwSignal::new_local(None),
            hovered: RwSignal::new(None),
            pane_size: RwSignal::new([0.0; 2]),
        };
        Effect::new(move || {
            viewer.hovered.set(None);
            viewer.painter.set(basemap.get().map(|basemap| Painter::new(basemap).into()));
        });
        // The sample's finer outlines arrive late. Their bounds are the same, so they do not move the camera.
        let is_laid_out = Memo::new(move |_| viewer.pane_size.get()[0] > 0.0);
        Effect::new(move || {
            let _ = (full_bounds.get(), viewer.extent.get().map(|extent| (extent, is_laid_out.get())));
            untrack(|| viewer.fit_to_data());
        });
        viewer
    }

    /// Makes this the tab's main map, whose zoom is stored in links.
    pub fn into_main(self) -> Self {
        let App { zoom, requested_zoom, .. } = App::from_context();
        Effect::new(move || {
            let is_ready = self.basemap.read().is_some() && self.pane_size.get()[0] > 0.0;
            if let Some(requested) = requested_zoom.get().filter(|_| is_ready) {
                // The timeout makes this run after the effect that fits a new result, whichever effect runs first.
                set_timeout(
                    move || {
                        self.camera.try_update(|camera| *camera = camera.with_zoom(requested));
                        requested_zoom.set(None);
                    },
                    Duration::ZERO,
                );
            }
        });
        Effect::new(move || zoom.set(requested_zoom.get().or(self.camera.get().to_zoom())));
        self
    }

    /// Moves the camera to the data.
    pub fn fit_to_data(self) {
        let Some(basemap) = self.basemap.get() else { return };
        let (full_view, size) = (Camera::from_bounds(basemap.geometry.bounds), self.pane_size.get());
        self.camera.set(
            self.extent
                .get()
                .filter(|_| size[0] > 0.0)
                .map_or(full_view, |it| full_view.fit_to_data(it, size)),
        );
    }

    /// Zooms out a step, to show what lies around the view.
    pub fn zoom_out(self) {
        self.camera.update(|camera| *camera = camera.zoom_by(0.5));
    }

    /// Moves the camera to `areas` and returns them. Returns `None` if they belong to another map.
    pub fn frame_areas(self, areas: &AreaScoped<Vec<AreaId>>) -> Option<&[AreaId]> {
        let geometry = self.basemap.get_untracked()?.geometry;
        let areas = areas.resolve(&geometry)?;
        let subject =
            Bounds::from_points(areas.iter().flat_map(|&area| geometry.get_area_bounds(area).to_corners()))?;
        self.camera.update(|camera| *camera = camera.frame_bounds(subject));
        Some(areas)
    }

    /// Returns whether the user has zoomed in beyond the view that fits the data.
    pub fn is_zoomed(self) -> bool {
        self.camera.get().is_zoomed()
    }

    pub fn get_visible_bounds(self) -> Bounds {
        self.camera.get().compute_visible_bounds(self.pane_size.get())
    }

    /// Returns the bounds of the data, expanded towards a square, or `None` if the data covers the basemap.
    pub fn get_data_bounds(self) -> Option<Bounds> {
        self.extent.get().map(Bounds::limit_aspect_ratio)
    }

    /// Returns the visible bounds without the margins that only fill a wide pane, or `None` for the whole basemap.
    pub fn get_export_bounds(self) -> Option<Bounds> {
        match self.camera.get() {
            camera if camera.is_fully_zoomed_out() => None,
            camera if camera.is_fitted() => self.get_data_bounds(),
            _ => Some(self.get_visible_bounds()),
        }
    }
}
