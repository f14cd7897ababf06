//! Tests reading custom areas.

use idokoro_areas::{Formula, Level};
use idokoro_schema::{InputConfig, InputKind, ReadErrorKind, ReadOptions, Reason};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::harness::{MemoryFiles, describe_dataset, get_file_report, list_diagnostics};

fn build_square(lon: f64, lat: f64, properties: Value) -> Value {
    let ring = [[0.0, 0.0], [0.1, 0.0], [0.1, 0.1], [0.0, 0.1], [0.0, 0.0]].map(|[x, y]| [lon + x, lat + y]);
    json!({ "type": "Feature", "properties": properties, "geometry": { "type": "Polygon", "coordinates": [ring] } })
}

#[test]
fn area_table_replaces_japan_and_uses_geodesic_distance() {
    let areas = "code,name,lat,lon,parent\n007,Springfield,39.8,-89.65,IL\nMA-1,Springfield,42.1,-72.59,MA\n";
    let labels = "user,area\na,7\nb,\"Springfield, MA\"\nc,Springfield\nd,13101\ne,\"42.0, -72.5\"\n";
    let loaded = MemoryFiles::with_baseline()
        .with_file(InputKind::Areas, areas)
        .with_file(InputKind::Labels, labels)
        .load_dataset();
    assert_eq!(describe_dataset(&loaded), "a=007 b=MA-1 e=MA-1 p>a q>b");
    assert_eq!(
        list_diagnostics(get_file_report(&loaded, InputKind::Labels))[1..],
        [(Reason::UnknownCode, vec![5]), (Reason::Ambiguous, vec![4])]
    );
    assert_eq!(
        (loaded.data.network.distances.formula(), loaded.data.network.atlas.shapes().is_some()),
        (Formula::Geodesic, false)
    );
}

#[test]
fn official_boundaries_are_merged_by_code_and_keep_japanese_levels() {
    let build_ward =
        |name, code| json!({ "N03_001": "大阪府", "N03_003": "大阪市", "N03_004": name, "N03_007": code });
    let features = [
        build_square(135.4, 34.7, build_ward("北区", "27127")),
        build_square(135.5, 34.7, build_ward("中央区", "27128")),
        build_square(135.4, 34.9, build_ward("北区", "27127")),
        build_square(135.0, 34.0, json!({ "N03_004": "所属未定地", "N03_007": null })),
    ];
    let areas = format!(
        "\u{FEFF}{}",
        json!({ "type": "FeatureCollection", "bbox": [135, 34, 136, 35], "features": features })
    );
    let inputs = MemoryFiles::with_baseline()
        .with_file(InputKind::Areas, areas)
        .with_file(InputKind::Labels, "user,area\na,おおさかしちゅうおうく\nb,\"34.95, 135.45\"\n");
    let loaded = inputs.load_dataset();
    assert_eq!(describe_dataset(&loaded), "a=27128 b=27127 p>a q>b");
    assert_eq!(
        list_diagnostics(get_file_report(&loaded, InputKind::Areas)),
        [(Reason::Unassigned, vec![4]), (Reason::RepeatedArea, vec![3])]
    );
    let cities = inputs
        .load_with_config(&InputConfig { level: Level::City, ..inputs.build_config() })
        .expect("the files can be read");
    assert_eq!(describe_dataset(&cities), "a=27100 b=27100 p>a q>b");
}

#[test]
fn rejects_invalid_areas() {
    let get_error =
        |areas: &str| MemoryFiles::with_baseline().with_file(InputKind::Areas, areas).expect_read_error();
    assert_eq!(
        get_error("code,lat,lon\n1,35,139\n1,36,139\n"),
        (Some(3), ReadErrorKind::RepeatedAreaCode("1".into()))
    );
    assert_eq!(
        get_error("code,lat,lon\n1,139,35\n"),
        (Some(2), ReadErrorKind::SwappedCoordinates("139, 35".into()))
    );
    assert!(matches!(get_error("{\"type\":\"Topology\"}").1, ReadErrorKind::InvalidBoundaries(_)));
    assert!(matches!(
        get_error("{\"type\":\"FeatureCollection\",\"features\":[").1,
        ReadErrorKind::InvalidBoundaries(_)
    ));
}

fn build_feature_collection(features: impl IntoIterator<Item = Value>) -> String {
    json!({ "type": "FeatureCollection", "features": Vec::from_iter(features) }).to_string()
}

fn build_feature(code: &str, kind: &str, coordinates: Value) -> Value {
    json!({ "type": "Feature", "id": code, "properties": null, "geometry": { "type": kind, "coordinates": coordinates } })
}

fn build_ring([west, south]: [f64; 2], [east, north]: [f64; 2]) -> Value {
    json!([[west, south], [east, south], [east, north], [west, north], [west, south]])
}

/// Returns input files with `areas`, and with users `a` and `b` labelled at the two given positions.
fn with_positions(areas: impl AsRef<[u8]>, [a, b]: [&str; 2]) -> MemoryFiles {
    MemoryFiles::with_baseline()
        .with_file(InputKind::Areas, areas)
        .with_file(InputKind::Labels, format!("user,lat,lon\na,{a}\nb,{b}\n"))
}

/// Builds a topology with two squares that share an arc, and a second layer with their union.
fn build_topology() -> Value {
    json!({
        "arcs": [[[10, 0], [0, 10]], [[10, 10], [-10, 0], [0, -10], [10, 0]], [[10, 0], [10, 0], [0, 10], [-10, 0]]],
        "transform": { "scale": [0.1, 0.1], "translate": [10, 50] },
        "objects": {
            "land": { "type": "Polygon", "id": "all", "arcs": [[1, 2]] },
            "counties": { "type": "GeometryCollection", "geometries": [
                { "type": "Polygon", "id": 1, "arcs": [[0, 1]] },
                { "type": "MultiPolygon", "properties": { "code": "2" }, "arcs": [[[2, -1]]] },
                { "type": null, "id": 3 },
                { "type": "Point", "id": 4, "coordinates": [100, 0] },
            ] },
        },
        "type": "Topology",
    })
}

#[test]
fn reads_finest_or_selected_topojson_layer() {
    let inputs = with_positions(build_topology().to_string(), ["50.5,10.9", "50.5,11.1"]);
    let loaded = inputs.load_dataset();
    assert_eq!(describe_dataset(&loaded), "a=1 b=2 p>a q>b");
    let centres =
        loaded.data.network.atlas.table().iter().map(|(_, area)| [area.centre.lat, area.centre.lon]);
    assert_eq!(Vec::from_iter(centres), [[50.5, 10.5], [50.5, 11.5], [50.0, 20.0]]);
    assert_eq!(get_file_report(&loaded, InputKind::Areas).read_as.sheet.as_deref(), Some("counties"));

    let choice = ReadOptions { sheet: Some("land".into()), ..ReadOptions::default() };
    assert_eq!(
        describe_dataset(
            &inputs
                .with_file_and_choice(InputKind::Areas, build_topology().to_string(), choice)
                .load_dataset()
        ),
        "a=all b=all p>a q>b"
    );
}

#[test]
fn rejects_topojson_with_missing_or_overused_arcs() {
    for arcs in [json!([[0, 7]]), json!([[i64::MIN]]), json!([vec![1; 1000]]), json!("none")] {
        let mut topology = build_topology();
        topology["objects"]["counties"]["geometries"][0]["arcs"] = arcs;
        let (_, cause) = MemoryFiles::with_baseline()
            .with_file(InputKind::Areas, topology.to_string())
            .expect_read_error();
        assert!(matches!(cause, ReadErrorKind::InvalidBoundaries(_)), "{cause:?}");
    }
}

#[test]
fn reads_e_stat_small_areas_and_skips_water() {
    let build_properties = |code, name, kind| json!({ "KEY_CODE": code, "PREF_NAME": "福井県", "CITY_NAME": "敦賀市", "S_NAME": name, "AREA": 52_000.0, "HCODE": kind });
    let areas = [
        build_square(136.0, 35.6, build_properties("182020010", "港町", 8101)),
        build_square(136.1, 35.6, build_properties("182020020", "栄新町", 8101)),
        build_square(136.0, 35.7, build_properties("18202", "敦賀港", 8154)),
    ];
    let labels = "user,area\na,福井県敦賀市港町\nb,182020020\n";
    let loaded = MemoryFiles::with_baseline()
        .with_file(InputKind::Areas, build_feature_collection(areas))
        .with_file(InputKind::Labels, labels)
        .load_dataset();
    assert_eq!(describe_dataset(&loaded), "a=182020010 b=182020020 p>a q>b");
    assert_eq!(list_diagnostics(get_file_report(&loaded, InputKind::Areas)), [(Reason::Unassigned, vec![3])]);
}

#[test]
fn accepts_mixed_polygon_and_point_areas() {
    let areas = [
        build_feature("land", "Polygon", json!([build_ring([10.0, 50.0], [11.0, 51.0])])),
        build_feature("isle", "Point", json!([11.2, 50.5])),
    ];
    let loaded = with_positions(build_feature_collection(areas), ["50.5,10.99", "50.5,11.3"]).load_dataset();
    assert_eq!(describe_dataset(&loaded), "a=land b=isle p>a q>b");
}

#[test]
fn enclave_takes_precedence_over_overlapping_area() {
    let areas = [
        build_feature("1", "Polygon", json!([build_ring([10.0, 50.0], [11.0, 51.0])])),
        build_feature("2", "Polygon", json!([build_ring([10.4, 50.4], [10.6, 50.6])])),
    ];
    assert_eq!(
        describe_dataset(
            &with_positions(build_feature_collection(areas), ["50.1,10.1", "50.5,10.5"]).load_dataset()
        ),
        "a=1 b=2 p>a q>b"
    );
}

#[test]
fn normalizes_polygons_that_cross_the_date_line() {
    let [west, east] =
        [build_ring([177.0, -18.0], [180.0, -16.0]), build_ring([-180.0, -18.0], [-179.0, -16.0])];
    for fiji in [
        build_feature("FJ", "MultiPolygon", json!([[west], [east]])),
        build_feature("FJ", "Polygon", json!([build_ring([177.0, -18.0], [181.0, -16.0])])),
        build_feature("FJ", "Polygon", json!([build_ring([177.0, -18.0], [-179.0, -16.0])])),
    ] {
        let loaded =
            with_positions(build_feature_collection([fiji]), ["-17,178", "-17,-179.5"]).load_dataset();
        assert_eq!(describe_dataset(&loaded), "a=FJ b=FJ p>a q>b");
        let (_, area) = loaded.data.network.atlas.table().iter().next().expect("the value is present");
        assert!((area.centre.lon - 179.0).abs() < 1e-6, "{area:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn corrupt_topojson_loads_or_returns_error(at: Index, damage in "[-0-9e.,\\[\\]]{0,4}", cut in 0..3_usize) {
        let mut text = build_topology().to_string();
        let at = at.index(text.len() - cut);
        text.replace_range(at..at + cut, &damage);
        let inputs = with_positions(text, ["50.5,10.9", "50.5,11.1"]);
        if let Ok(loaded) = inputs.load_with_config(&inputs.build_config()) {
            prop_assert!(loaded.data.network.atlas.table().iter().all(|(_, area)| area.centre.is_on_earth()));
        }
    }
}
