//! Rotates longitudes, so that the edge of the map falls where there is no data.

use geo::{MultiPolygon, Translate};
use idokoro_areas::{LatLon, cut_at_date_line};

const BAND_COUNT: usize = 36;
const BAND_DEGREES: f64 = 360.0 / BAND_COUNT as f64;

/// An offset in degrees that is added to every longitude.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Rotation(f64);

impl Rotation {
    /// Chooses the rotation for `(longitude, weight)` pairs. A band is empty if it has at most `empty_fraction` of
    /// the total weight.
    pub fn from_longitudes(longitudes: impl Iterator<Item = (f64, f64)>, empty_fraction: f64) -> Self {
        /// The map is rotated only if that narrows the data by at least this many bands.
        const MIN_SAVED_BAND_COUNT: usize = 5;
        let mut weights = [0.0; BAND_COUNT];
        for (lon, weight) in longitudes {
            weights[(((lon + 180.0) / BAND_DEGREES) as usize).min(BAND_COUNT - 1)] += weight;
        }
        let empty_weight = empty_fraction * weights.iter().sum::<f64>();
        let is_empty = |band: &usize| weights[band % BAND_COUNT] <= empty_weight;
        let gap_from = |first: usize| (first..first + BAND_COUNT).take_while(is_empty).count();
        let default_gap = gap_from(0) + (0..BAND_COUNT).rev().take_while(is_empty).count();
        match (0..BAND_COUNT).map(|first| (gap_from(first), first)).max() {
            Some((gap, first)) if gap >= default_gap + MIN_SAVED_BAND_COUNT => {
                Self(-(first as f64 + gap as f64 / 2.0) * BAND_DEGREES % 360.0)
            }
            _ => Self::default(),
        }
    }

    /// Returns the position with its longitude rotated and wrapped at -180°.
    pub fn rotate_point(self, LatLon { lat, lon }: LatLon) -> LatLon {
        let lon = lon + self.0;
        LatLon { lat, lon: if lon < -180.0 { lon + 360.0 } else { lon } }
    }

    /// Rotates `shape`, and splits any polygon that then crosses the edge of the map.
    pub fn rotate_shape(self, shape: &MultiPolygon) -> MultiPolygon {
        if self == Self::default() {
            return shape.clone();
        }
        shape.translate(self.0, 0.0).into_iter().flat_map(cut_at_date_line).collect()
    }
}
