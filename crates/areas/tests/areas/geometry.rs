//! Tests the shapes and centres of areas.

use std::sync::Arc;

use geo::{Area as _, Contains, InteriorPoint, MultiPolygon, Point, Polygon, Rect};
use idokoro_areas::{
    Atlas, CustomArea, Formula, LatLon, Level, compute_centroid, cut_at_date_line, dissolve_shapes,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn find_code_at(atlas: &Atlas, lat: f64, lon: f64) -> Option<&str> {
    atlas.locate_point(LatLon { lat, lon }).map(|id| atlas.table()[id].code.as_str())
}

fn build_polygon(corners: &[(f64, f64)]) -> Polygon {
    Polygon::new(corners.to_vec().into(), Vec::new())
}

#[test]
fn municipality_split_in_source_includes_all_parts() {
    let atlas = Atlas::get_japan();
    assert_eq!(find_code_at(&atlas, 42.9849, 144.3817), Some("01206"), "Kushiro's city hall");
    assert_eq!(find_code_at(&atlas, 43.43, 144.09), Some("01206"), "Lake Akan");
    assert_eq!(find_code_at(&atlas, 42.90, 143.93), Some("01206"), "Onbetsu");
}

#[test]
fn enclave_is_excluded_from_surrounding_area() {
    let atlas = Atlas::get_japan();
    assert_eq!(find_code_at(&atlas, 37.4227, 138.6328), Some("15504"), "Kariwa, within Kashiwazaki");

    let shapes = atlas.shapes().expect("Japan has shapes");
    for (id, area) in atlas.table().iter() {
        // The threshold is about 10 hectares. Smaller parts include slivers where simplified borders cross.
        for part in shapes.get_outline(id).iter().filter(|part| part.unsigned_area() > 1e-5) {
            let inside = part.interior_point().expect("the polygon has an interior point");
            let containing =
                atlas.table().iter_ids().filter(|&other| shapes.get_outline(other).contains(&inside));
            assert_eq!(containing.collect::<Vec<_>>(), [id], "{} at {inside:?}", area.code);
        }
    }
}

#[test]
fn union_keeps_self_intersecting_ring() {
    // The ring is anticlockwise, except for a small loop at its westernmost point.
    let looped = build_polygon(&[(1.0, 0.0), (5.0, 0.0), (5.0, 4.0), (1.0, 4.0), (0.0, 1.9), (0.0, 2.1)]);
    let square = Rect::new((5.0, 0.0), (9.0, 4.0)).to_polygon();
    for shapes in [[&looped, &square], [&square, &looped]] {
        let union = dissolve_shapes(&shapes.map(|shape| MultiPolygon::from(shape.clone())));
        assert!(union.contains(&Point::new(3.0, 2.0)) && union.contains(&Point::new(7.0, 2.0)));
    }
}

#[test]
fn merged_centre_is_weighted_by_population() {
    let prefectures = Atlas::get_japan().merge_to_level(Level::Prefecture);
    for (code, seat, lat, lon) in [
        ("01000", "Sapporo", 43.06, 141.35),
        ("13000", "Shinjuku", 35.69, 139.69),
        ("26000", "Kyoto", 35.02, 135.76),
        ("46000", "Kagoshima", 31.56, 130.56),
        ("47000", "Naha", 26.21, 127.68),
    ] {
        let centre =
            prefectures.table()[prefectures.table().find_by_code(code).expect("a prefecture")].centre;
        assert!(
            Formula::Geodesic.compute_distance(centre, LatLon { lat, lon }).to_km() < 15.0,
            "{seat}: {centre:?}"
        );
    }
    for atlas in [prefectures, Atlas::get_japan().merge_to_level(Level::City)] {
        let merged = atlas
            .table()
            .iter()
            .filter(|(_, area)| Atlas::get_japan().table().find_by_code(&area.code).is_none());
        for (id, area) in merged {
            assert_eq!(atlas.locate_point(area.centre), Some(id), "{area:?}");
        }
    }
}

#[test]
fn custom_areas_merge_across_date_line() {
    for has_shapes in [false, true] {
        let island = |code: &str, lon: f64| CustomArea {
            code: code.into(),
            name: code.into(),
            parent: "Fiji".into(),
            centre: LatLon { lat: -17.0, lon },
            outline: has_shapes.then(|| Rect::new((lon - 0.5, -17.5), (lon + 0.5, -16.5)).into()),
        };
        let islands = Arc::new(
            Atlas::from_custom_areas(vec![island("a", 179.0), island("b", -178.0)])
                .expect("the area codes are unique"),
        );
        let merged = islands.merge_to_level(Level::Prefecture);
        let (_, fiji) = merged.table().iter().next().expect("one parent");
        assert!((fiji.centre.lon + 179.5).abs() < 1e-6, "{fiji:?}");
    }
}

#[test]
fn shapes_around_a_pole_or_the_globe_are_not_cut() {
    let band = Rect::new((-180.0, 0.0), (180.0, 10.0)).to_polygon();
    let cap = build_polygon(&[
        (-180.0, -70.0),
        (-60.0, -65.0),
        (60.0, -70.0),
        (180.0, -70.0),
        (180.0, -90.0),
        (-180.0, -90.0),
    ]);
    for shape in [band, cap] {
        assert_eq!(cut_at_date_line(shape.clone()), [shape]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_box_keeps_its_size_and_centre_at_any_longitude(
        west in prop_oneof![-180.0..180.0, 150.0..180.0],
        width in 1.0..60.0_f64,
        jumps: bool,
    ) {
        let wrapped = |lon: f64| if lon > 180.0 { lon - 360.0 } else { lon };
        let east = if jumps { wrapped(west + width) } else { west + width };
        let pieces = cut_at_date_line(build_polygon(&[(west, 0.0), (east, 0.0), (east, 1.0), (west, 1.0)]));
        let pieces = MultiPolygon(pieces);
        prop_assert!((pieces.unsigned_area() - width).abs() < 1e-3);
        let centre = compute_centroid(&pieces).expect("the polygon is not empty");
        prop_assert!((centre.lon - wrapped(west + width / 2.0)).abs() < 1e-3, "{centre:?}");
    }
}
