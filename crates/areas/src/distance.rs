//! Defines positions and computes the distances between area centres.

use geo::{Distance, Geodesic, Point};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use crate::{AreaId, AreaTable, PairTable, Row};

const SEMI_MAJOR_AXIS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;

/// Earth-centred Cartesian coordinates, in metres.
pub(crate) type Cartesian = [f64; 3];

/// Returns the squared Euclidean distance between the points `a` and `b`.
#[inline]
pub fn compute_squared_distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}

/// A position on WGS84, in degrees.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LatLon {
    /// The latitude, positive to the north.
    pub lat: f64,
    /// The longitude, positive to the east.
    pub lon: f64,
}

impl LatLon {
    /// Returns whether `lat` is within ±90 and `lon` within ±180 degrees. NaN is out of range.
    pub fn is_on_earth(self) -> bool {
        self.lat.abs() <= 90.0 && self.lon.abs() <= 180.0
    }

    /// Returns the position with latitude and longitude exchanged.
    pub fn swap_axes(self) -> Self {
        Self { lat: self.lon, lon: self.lat }
    }

    /// Returns the position on the unit sphere, where chords order points as great-circle distances do.
    pub fn to_unit_vector(self) -> [f64; 3] {
        let (sin_lat, cos_lat) = libm::sincos(self.lat.to_radians());
        let (sin_lon, cos_lon) = libm::sincos(self.lon.to_radians());
        [cos_lat * cos_lon, cos_lat * sin_lon, sin_lat]
    }

    fn to_cartesian(self) -> Cartesian {
        let [x, y, z] = self.to_unit_vector();
        let radius = SEMI_MAJOR_AXIS / (1.0 - ECCENTRICITY_SQUARED * z * z).sqrt();
        [radius * x, radius * y, radius * (1.0 - ECCENTRICITY_SQUARED) * z]
    }
}

impl From<LatLon> for Point {
    fn from(position: LatLon) -> Self {
        Point::new(position.lon, position.lat)
    }
}

impl From<Point> for LatLon {
    fn from(point: Point) -> Self {
        Self { lat: point.y(), lon: point.x() }
    }
}

/// A distance in whole metres. Integer sums are exact, so they depend on neither order nor platform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Metres(pub u32);

impl Metres {
    /// Converts the distance to kilometres.
    pub fn to_km(self) -> f64 {
        f64::from(self.0) / 1000.0
    }

    /// Returns the median of the ascending distances `sorted` in kilometres, or `None` if there are none.
    pub fn compute_median_km(sorted: &[Self]) -> Option<f64> {
        let last = sorted.len().checked_sub(1)?;
        Some(sorted[last / 2].to_km().midpoint(sorted[last.div_ceil(2)].to_km()))
    }
}

/// A formula for the distance between two positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Formula {
    /// The first term of Hubeny's formula, as in Hironaka et al. (2017). It is accurate within one country.
    Hubeny,
    /// The shortest path on the ellipsoid (Karney 2013). It is accurate at any distance.
    Geodesic,
}

impl Formula {
    /// Returns the distance between `a` and `b`, rounded to whole metres.
    /// ```
    /// use idokoro_areas::{Formula, LatLon, Metres};
    ///
    /// // One degree of the equator is 6,378,137 m × π / 180.
    /// let [a, b] = [0.0, 1.0].map(|lon| LatLon { lat: 0.0, lon });
    /// assert_eq!(Formula::Hubeny.compute_distance(a, b), Metres(111_319));
    /// assert_eq!(Formula::Geodesic.compute_distance(a, b), Metres(111_319));
    /// ```
    pub fn compute_distance(self, a: LatLon, b: LatLon) -> Metres {
        let metres = match self {
            Self::Hubeny => compute_hubeny_metres(a, b),
            Self::Geodesic => Geodesic.distance(Point::from(a), Point::from(b)),
        };
        Metres(metres.round() as u32)
    }
}

fn compute_hubeny_metres(a: LatLon, b: LatLon) -> f64 {
    let (sin_lat, cos_lat) = libm::sincos(a.lat.midpoint(b.lat).to_radians());
    let w_squared = 1.0 - ECCENTRICITY_SQUARED * sin_lat * sin_lat;
    let prime_vertical_radius = SEMI_MAJOR_AXIS / w_squared.sqrt();
    let meridian_radius = prime_vertical_radius * (1.0 - ECCENTRICITY_SQUARED) / w_squared;
    let lon_difference = (a.lon - b.lon).abs();
    let north = (a.lat - b.lat).to_radians() * meridian_radius;
    let east = lon_difference.min(360.0 - lon_difference).to_radians() * prime_vertical_radius * cos_lat;
    (north * north + east * east).sqrt()
}

/// The distances between the centres of all pairs of areas, computed on demand and cached.
#[derive(Debug)]
pub struct Distances {
    formula: Formula,
    centres: Vec<LatLon>,
    points: Vec<Cartesian>,
    metres: PairTable,
}

impl Distances {
    /// Creates an empty cache of the distances between `areas` under `formula`.
    pub fn new(areas: &AreaTable, formula: Formula) -> Self {
        let centres: Vec<_> = areas.iter().map(|(_, area)| area.centre).collect();
        let points = centres.iter().map(|centre| centre.to_cartesian()).collect();
        Self { formula, centres, points, metres: PairTable::new(areas.len()) }
    }

    /// Returns the formula that computes the distances.
    pub fn formula(&self) -> Formula {
        self.formula
    }

    /// Returns a function that gives the distance from `from` to another area, in whole metres.
    #[inline]
    pub fn get_lazy_row(&self, from: AreaId) -> impl Row {
        self.metres.get_lazy_row(from, move |to| self.compute_metres(from, to))
    }

    /// Returns the metres from `from` to every area. It caches the whole row, so use it for dense access.
    pub fn get_full_row(&self, from: AreaId) -> &[f32] {
        self.metres.get_full_row(from, |to| self.compute_metres(from, to))
    }

    /// Returns the distance between the centres of `a` and `b`.
    #[inline]
    pub fn get_distance(&self, a: AreaId, b: AreaId) -> Metres {
        Metres(self.get_lazy_row(a)(b) as u32)
    }

    fn compute_metres(&self, a: AreaId, b: AreaId) -> f32 {
        let [low, high] = [a.min(b), a.max(b)].map(|id| self.centres[id.index()]);
        self.formula.compute_distance(low, high).0 as f32
    }

    /// Returns the centre of `area` in Earth-centred Cartesian coordinates, in metres.
    #[inline]
    pub fn get_cartesian(&self, area: AreaId) -> [f64; 3] {
        self.points[area.index()]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn generate_position_in_japan() -> impl Strategy<Value = LatLon> {
        (30.0..45.0, 129.0..146.0).prop_map(|(lat, lon)| LatLon { lat, lon })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn hubeny_is_symmetric_and_within_a_percent_of_the_geodesic(a in generate_position_in_japan(), b in generate_position_in_japan()) {
            let (hubeny, geodesic) = (Formula::Hubeny.compute_distance(a, b), Formula::Geodesic.compute_distance(a, b));
            prop_assert_eq!(hubeny, Formula::Hubeny.compute_distance(b, a));
            prop_assert!((hubeny.to_km() - geodesic.to_km()).abs() <= 0.01 * geodesic.to_km() + 0.001);
        }
    }

    #[test]
    fn hubeny_wraps_longitude_at_date_line() {
        let [a, b] = [179.5, -179.5].map(|lon| LatLon { lat: 0.0, lon });
        assert_eq!(Formula::Hubeny.compute_distance(a, b), Metres(111_319));
    }
}
