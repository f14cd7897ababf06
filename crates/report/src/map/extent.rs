//! Fits a map's viewport to the data.

use idokoro_areas::{AreaId, BuiltIn};
use itertools::Itertools;

use super::{Bounds, Geometry};

/// The fraction of the data that may be outside the viewport on each side, so that outliers do not zoom the map out.
const TRIM_FRACTION: f64 = 0.01;
/// If the data spans more than this fraction of the map, the whole map is displayed.
const MAX_ZOOM_FRACTION: f64 = 0.6;

impl Geometry {
    /// Returns the bounds of nearly all of `weights`, which are indexed by area id.
    pub fn fit_bounds(&self, weights: &[f64]) -> Bounds {
        let weighted = self.centres.iter().zip(weights).enumerate().filter(|(_, (_, weight))| **weight > 0.0);
        let weighted =
            weighted.map(|(area, (&centre, &weight))| (AreaId::new(area), centre, weight)).collect_vec();
        let [x_range, y_range] = [0, 1].map(|axis| {
            compute_trimmed_range(weighted.iter().map(|point| (point.1[axis], point.2)).collect())
        });
        let is_within = |[x, y]: [f64; 2]| {
            (x_range[0]..=x_range[1]).contains(&x) && (y_range[0]..=y_range[1]).contains(&y)
        };
        let corners = weighted.iter().filter(|point| is_within(point.1)).flat_map(|&(area, centre, _)| {
            // The bounds are clamped around the centre, so that remote islands such as Tokyo's do not widen them.
            let (bounds, max_offset) = (self.get_area_bounds(area), self.bounds.get_longer_side() / 25.0);
            bounds.to_corners().map(|corner| {
                [0, 1].map(|at| corner[at].clamp(centre[at] - max_offset, centre[at] + max_offset))
            })
        });
        let Some(data) = Bounds::from_points(corners) else { return self.bounds };
        let fraction = (data.width() / self.bounds.width()).max(data.height() / self.bounds.height());
        let margin = (data.get_longer_side() / 15.0).max(self.bounds.get_longer_side() / 400.0);
        if fraction > MAX_ZOOM_FRACTION { self.bounds } else { data.with_margin(margin) }
    }

    /// Returns the viewport of a report's maps: all of Japan, as in the papers, or for other atlases the bounds of
    /// `weights`.
    pub fn compute_report_view(&self, weights: &[f64]) -> Bounds {
        match self.fit_bounds(weights) {
            data if data == self.bounds || self.built_in == Some(BuiltIn::Japan) => self.bounds,
            data => data.limit_aspect_ratio(),
        }
    }
}

impl Bounds {
    /// Expands the bounds about their centre until the width is at least 0.9 of the height, and the height 0.6 of the
    /// width.
    pub fn limit_aspect_ratio(self) -> Self {
        let [x, y] = self.get_centre();
        let (half_width, half_height) =
            (self.width().max(0.9 * self.height()) / 2.0, self.height().max(0.6 * self.width()) / 2.0);
        Self { left: x - half_width, top: y - half_height, right: x + half_width, bottom: y + half_height }
    }
}

/// Returns the range of the `(position, weight)` pairs, with `TRIM_FRACTION` of the weight trimmed at each end.
fn compute_trimmed_range(mut positions: Vec<(f64, f64)>) -> [f64; 2] {
    positions.sort_by(|a, b| a.0.total_cmp(&b.0));
    let total: f64 = positions.iter().map(|&(_, weight)| weight).sum();
    [TRIM_FRACTION, 1.0 - TRIM_FRACTION].map(|quantile| {
        let mut cumulative_weight = 0.0;
        let reached = positions.iter().find(|(_, weight)| {
            cumulative_weight += weight;
            cumulative_weight >= quantile * total
        });
        reached.map_or(0.0, |&(position, _)| position)
    })
}
