//! Tests that maps fit their data, including data on both sides of the date line.

use geo::{MultiPolygon, Rect};
use idokoro_areas::{Atlas, CustomArea, LatLon, Resolution};
use idokoro_report::map::Geometry;

/// Returns the width, in degrees of longitude, of the viewport around `cities`.
fn measure_view_degrees(cities: &[&str]) -> f64 {
    let atlas = Atlas::get_world();
    let mut counts = vec![0.0; atlas.table().len()];
    for city in cities {
        let Resolution::Area(area) = atlas.gazetteer().resolve_name(city) else {
            panic!("{city} is not one city")
        };
        counts[area.index()] = 10.0;
    }
    let geometry = Geometry::from_case_counts(&atlas, &counts);
    360.0 * geometry.compute_report_view(&counts).width() / geometry.bounds.width()
}

#[test]
fn fits_world_viewport_to_data() {
    assert!((45.0..65.0).contains(&measure_view_degrees(&["Seattle, WA", "Boston, MA", "Miami, FL"])));
    assert!((95.0..125.0).contains(&measure_view_degrees(&["Tokyo, Japan", "Honolulu, HI", "Seattle, WA"])));
}

#[test]
fn keeps_custom_map_compact_across_date_line() {
    let area = |code: &str, lon: f64, spans: &[[f64; 2]]| CustomArea {
        code: code.into(),
        name: code.into(),
        parent: String::new(),
        centre: LatLon { lat: 45.0, lon },
        outline: Some(MultiPolygon::from_iter(
            spans.iter().map(|&[west, east]| Rect::new((west, 30.0), (east, 50.0))),
        )),
    };
    let areas =
        vec![area("AK", -150.0, &[[-170.0, -140.0], [172.0, 179.0]]), area("US", -98.0, &[[-125.0, -67.0]])];
    let geometry = Geometry::new(&Atlas::from_custom_areas(areas).expect("the area codes are unique"));
    // The second area spans 58 of the 121 degrees from 172°E to 67°W.
    let width_fraction = geometry.areas[1].bounds.width() / geometry.bounds.width();
    assert!((0.44..0.49).contains(&width_fraction), "{width_fraction}");
    assert!(geometry.centres[0][0] < geometry.centres[1][0]);
}
