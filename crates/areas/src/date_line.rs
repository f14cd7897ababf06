//! Handles shapes and point sets that cross the date line (longitude 180).

use geo::{
    BooleanOps, Centroid, Coord, CoordsIter, LineString, MultiPoint, MultiPolygon, Point, Polygon, Rect,
    Translate,
};
use itertools::Itertools;

use crate::LatLon;

const FULL_TURN_DEGREES: f64 = 360.0;
const HALF_TURN_DEGREES: f64 = 180.0;

/// Returns the centroid of `shape`, which may lie on both sides of the date line, or `None` if it is empty.
///
/// ```
/// use geo::{MultiPolygon, Rect};
///
/// let [west, east] = [[177.0, 180.0], [-180.0, -179.0]].map(|[x0, x1]| Rect::new((x0, 0.0), (x1, 2.0)));
/// let centre = idokoro_areas::compute_centroid(&MultiPolygon::from_iter([west, east])).unwrap();
/// assert_eq!((centre.lat, centre.lon), (1.0, 179.0));
/// ```
pub fn compute_centroid(shape: &MultiPolygon) -> Option<LatLon> {
    let is_west = |polygon: &Polygon| polygon.exterior_coords_iter().all(|coord| coord.x < 0.0);
    let shifted = shape
        .iter()
        .map(|polygon| polygon.translate(if is_west(polygon) { FULL_TURN_DEGREES } else { 0.0 }, 0.0));
    let shifted: MultiPolygon = shifted.collect();
    let crosses_date_line = is_narrower(shifted.exterior_coords_iter(), shape.exterior_coords_iter());
    if crosses_date_line { &shifted } else { shape }.centroid().map(wrap_longitude)
}

/// Returns the mean of `points`, which may lie on both sides of the date line, or `None` if there are none.
pub fn compute_mean_position(points: &MultiPoint) -> Option<LatLon> {
    let shifted = points
        .iter()
        .map(|point| point.translate(if point.x() < 0.0 { FULL_TURN_DEGREES } else { 0.0 }, 0.0));
    let shifted: MultiPoint = shifted.collect();
    let crosses_date_line = is_narrower(shifted.coords_iter(), points.coords_iter());
    if crosses_date_line { &shifted } else { points }.centroid().map(wrap_longitude)
}

/// Splits `polygon` into pieces with longitudes from -180 to 180, as RFC 7946 requires.
///
/// The input may cross the date line with longitudes beyond 180, or with a jump from 179 to -179.
pub fn cut_at_date_line(polygon: Polygon) -> Vec<Polygon> {
    let Some(start) = polygon.exterior().0.first().map(|coord| coord.x) else { return vec![polygon] };
    let exterior = unwrap_ring(polygon.exterior(), start);
    // A ring around a pole needs its jump to close, and a band around the globe to have any width.
    let needs_jumps = !exterior.is_closed() || exterior.coords().map(|coord| coord.x).all_equal();
    let is_within =
        exterior == *polygon.exterior() && exterior.coords().all(|c| c.x.abs() <= HALF_TURN_DEGREES);
    if needs_jumps || is_within {
        return vec![polygon];
    }
    let holes = polygon.interiors().iter().map(|hole| unwrap_ring(hole, start)).collect();
    let unwrapped = Polygon::new(exterior, holes);
    let world = Rect::new((-HALF_TURN_DEGREES, -90.0), (HALF_TURN_DEGREES, 90.0)).to_polygon();
    [-FULL_TURN_DEGREES, 0.0, FULL_TURN_DEGREES]
        .iter()
        .flat_map(|&shift| unwrapped.translate(shift, 0.0).intersection(&world))
        .collect()
}

/// Shifts longitudes by full turns so that no step exceeds 180 degrees, beginning near `start`.
fn unwrap_ring(ring: &LineString, start: f64) -> LineString {
    let coords = ring.coords().scan(start, |last, coord| {
        let step = coord.x - *last;
        *last = if step.abs() > HALF_TURN_DEGREES {
            coord.x - FULL_TURN_DEGREES * (step / FULL_TURN_DEGREES).round()
        } else {
            coord.x
        };
        Some(Coord { x: *last, y: coord.y })
    });
    coords.collect()
}

/// Returns whether `original` spans over 180 degrees of longitude and `shifted` spans less than it.
fn is_narrower(shifted: impl Iterator<Item = Coord>, original: impl Iterator<Item = Coord>) -> bool {
    fn compute_longitude_span(coords: impl Iterator<Item = Coord>) -> f64 {
        coords.map(|coord| coord.x).minmax().into_option().map_or(0.0, |(west, east)| east - west)
    }
    let original = compute_longitude_span(original);
    original > HALF_TURN_DEGREES && compute_longitude_span(shifted) < original
}

fn wrap_longitude(point: Point) -> LatLon {
    LatLon {
        lat: point.y(),
        lon: if point.x() > HALF_TURN_DEGREES { point.x() - FULL_TURN_DEGREES } else { point.x() },
    }
}
