//! The camera of a map, which converts between map coordinates and pane pixels.

use idokoro_report::map::Bounds;
use idokoro_view::Zoom;

const MAX_ZOOM: f64 = 300.0;

/// The part of a map that is in view. It is independent of any pane's size, so that panes can share one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    bounds: Bounds,
    centre: [f64; 2],
    /// The magnification. At 1, the whole basemap fits the pane.
    zoom: f64,
    /// The centre and the zoom that fit the data.
    fitted_view: ([f64; 2], f64),
}

impl Camera {
    pub fn from_bounds(bounds: Bounds) -> Self {
        Self { bounds, centre: bounds.get_centre(), zoom: 1.0, fitted_view: (bounds.get_centre(), 1.0) }
    }

    /// Returns the camera that fits the bounds `data` into a pane of `width` by `height` pixels.
    pub fn fit_to_data(self, data: Bounds, [width, height]: [f64; 2]) -> Self {
        let target_scale = (width / data.width()).min(height / data.height());
        let zoom =
            (self.zoom * target_scale / self.compute_pixels_per_unit([width, height])).clamp(1.0, MAX_ZOOM);
        let fitted = Self { zoom, ..self }.with_centre(data.get_centre());
        Self { fitted_view: (fitted.centre, zoom), ..fitted }
    }

    /// Returns whether the zoom exceeds the fitted zoom. Only then does the map capture scrolling and touch gestures.
    pub fn is_zoomed(self) -> bool {
        self.zoom > self.fitted_view.1
    }

    pub fn is_fitted(self) -> bool {
        (self.centre, self.zoom) == self.fitted_view
    }

    /// Returns the zoom and centre for a link, or `None` if the camera is at its fitted view.
    pub fn to_zoom(self) -> Option<Zoom> {
        let ([x, y], bounds) = (self.centre, self.bounds);
        let centre = [(x - bounds.left) / bounds.width(), (y - bounds.top) / bounds.height()];
        (!self.is_fitted()).then_some(Zoom { factor: self.zoom, centre })
    }

    pub fn with_zoom(self, Zoom { factor, centre: [x, y] }: Zoom) -> Self {
        let bounds = self.bounds;
        let centre = [bounds.left + x * bounds.width(), bounds.top + y * bounds.height()];
        Self { zoom: factor.min(MAX_ZOOM), ..self }.with_centre(centre)
    }

    pub fn is_fully_zoomed_out(self) -> bool {
        self.zoom == 1.0
    }

    pub fn compute_pixels_per_unit(self, [width, height]: [f64; 2]) -> f64 {
        self.zoom * (width / self.bounds.width()).min(height / self.bounds.height())
    }

    pub fn compute_visible_bounds(self, size: [f64; 2]) -> Bounds {
        let ([left, top], [right, bottom]) =
            (self.unproject_pixel([0.0; 2], size), self.unproject_pixel(size, size));
        Bounds { left, top, right, bottom }
    }

    pub fn unproject_pixel(self, pixel: [f64; 2], size: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| {
            self.centre[axis] + (pixel[axis] - size[axis] / 2.0) / self.compute_pixels_per_unit(size)
        })
    }

    pub fn project_point(self, point: [f64; 2], size: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| {
            size[axis] / 2.0 + (point[axis] - self.centre[axis]) * self.compute_pixels_per_unit(size)
        })
    }

    /// Zooms by `factor`, and pans so that the map point under the pixel `from` moves to the pixel `to`.
    pub fn pan_and_zoom(self, from: [f64; 2], to: [f64; 2], factor: f64, size: [f64; 2]) -> Self {
        let zoomed = Self { zoom: (self.zoom * factor).clamp(1.0, MAX_ZOOM), ..self };
        let (anchor, target) = (self.unproject_pixel(from, size), zoomed.unproject_pixel(to, size));
        zoomed.with_centre([0, 1].map(|axis| self.centre[axis] + anchor[axis] - target[axis]))
    }

    pub fn zoom_by(self, factor: f64) -> Self {
        Self { zoom: (self.zoom * factor).clamp(1.0, MAX_ZOOM), ..self }.with_centre(self.centre)
    }

    /// Returns the camera that displays `subject` with a margin around it.
    pub fn frame_bounds(self, subject: Bounds) -> Self {
        let zoom = (self.bounds.width() / subject.width()).min(self.bounds.height() / subject.height()) / 1.3;
        Self { zoom: zoom.clamp(1.0, MAX_ZOOM / 8.0), ..self }.with_centre(subject.get_centre())
    }

    /// Centres on `point`, clamped to keep the basemap visible. At zoom 1, the camera cannot pan.
    fn with_centre(self, point: [f64; 2]) -> Self {
        let (map_centre, extent) = (self.bounds.get_centre(), [self.bounds.width(), self.bounds.height()]);
        let max_offset = |axis: usize| extent[axis] / 2.0 * (1.0 - self.zoom.powi(-2));
        Self {
            centre: [0, 1].map(|axis| {
                point[axis].clamp(map_centre[axis] - max_offset(axis), map_centre[axis] + max_offset(axis))
            }),
            ..self
        }
    }
}
