//! Computes the population centres of prefectures and designated cities.

use std::collections::BTreeMap;

use geo::Point;
use idokoro_areas::japan::format::PlaceRow;
use idokoro_areas::{Formula, LatLon};

use crate::towns::Municipalities;

/// Enough iterations for Weiszfeld's method to converge to well within the distance between two towns.
const ITERATION_COUNT: usize = 200;
/// A floor of about 10 m, so that a town at the current median does not take all the weight.
const MIN_DISTANCE_DEGREES: f64 = 1e-4;

/// Returns the town nearest to the population-weighted geometric median of the areas in `codes`.
///
/// No source package has the census, so an area's weight is its number of offices with a dedicated postal code,
/// divided evenly among its towns. Unlike a mean, a median is not shifted offshore by remote islands.
pub fn compute_population_centre<'a>(
    codes: impl Iterator<Item = &'a str>,
    municipalities: &Municipalities,
    office_counts: &BTreeMap<String, usize>,
) -> Option<Point> {
    let mut towns = Vec::new();
    for code in codes {
        let points = &municipalities.get(code)?.towns;
        let weight = (1 + office_counts.get(code).unwrap_or(&0)) as f64 / points.len() as f64;
        towns.extend(points.iter().map(|&point| (point, weight)));
    }
    // A degree of longitude is shorter than one of latitude.
    let longitude_scale = towns.first()?.0.y().to_radians().cos();
    let compute_distance = |a: Point, b: Point| ((a.x() - b.x()) * longitude_scale).hypot(a.y() - b.y());

    let mut median = compute_weighted_mean(towns.iter().copied());
    for _ in 0..ITERATION_COUNT {
        let reweighted = towns
            .iter()
            .map(|&(town, weight)| (town, weight / compute_distance(town, median).max(MIN_DISTANCE_DEGREES)));
        median = compute_weighted_mean(reweighted);
    }
    towns
        .iter()
        .map(|&(town, _)| town)
        .min_by(|&a, &b| compute_distance(a, median).total_cmp(&compute_distance(b, median)))
}

/// Returns the centre of `row`, or `None` for a former municipality.
pub fn get_centre(row: &PlaceRow) -> Option<LatLon> {
    Some(LatLon { lat: row.lat?, lon: row.lon? })
}

/// Returns the kilometres from the centre of `row` to `position`, or infinity if `row` has no centre.
pub fn compute_km_from_centre(row: &PlaceRow, position: LatLon) -> f64 {
    get_centre(row).map_or(f64::INFINITY, |centre| Formula::Hubeny.compute_distance(centre, position).to_km())
}

fn compute_weighted_mean(points: impl Iterator<Item = (Point, f64)>) -> Point {
    let (mut sum, mut total) = (Point::new(0.0, 0.0), 0.0);
    for (point, weight) in points {
        sum += point * weight;
        total += weight;
    }
    sum / total
}
