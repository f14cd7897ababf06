//! Tests the built-in atlas of Japan, and custom areas with Japanese codes.

use std::sync::Arc;

use idokoro_areas::{AreaId, Atlas, CustomArea, LatLon, Level, Resolution};
use itertools::Itertools;

fn format_resolution(atlas: &Atlas, resolution: Resolution) -> String {
    let code = |id: AreaId| &atlas.table()[id].code;
    match resolution {
        Resolution::Area(id) => code(id).clone(),
        Resolution::Successor(id) => format!("now {}", code(id)),
        Resolution::Spans(ids) => format!("spans {}", ids.len()),
        Resolution::Ambiguous(places) => places.iter().map(|place| &place.code).join(" or "),
        Resolution::Unknown => "unknown".to_owned(),
    }
}

fn resolve_name(atlas: &Atlas, name: &str) -> String {
    format_resolution(atlas, atlas.gazetteer().resolve_name(name))
}

fn resolve_code(atlas: &Atlas, code: &str) -> String {
    format_resolution(atlas, atlas.gazetteer().resolve_code(code))
}

fn build_custom_atlas(areas: &[(&str, &str, &str, f64, f64)]) -> Arc<Atlas> {
    let areas = areas.iter().map(|&(code, name, parent, lat, lon)| CustomArea {
        code: code.into(),
        name: name.into(),
        parent: parent.into(),
        centre: LatLon { lat, lon },
        outline: None,
    });
    Arc::new(Atlas::from_custom_areas(areas.collect()).expect("the area codes are unique"))
}

#[test]
fn each_level_has_its_official_number_of_areas() {
    let count = |level| Atlas::get_japan().merge_to_level(level).table().len();
    assert_eq!([Level::Ward, Level::City, Level::Prefecture].map(count), [1892, 1741, 47]);
}

#[test]
fn every_area_has_a_shape_and_is_found_by_both_its_names() {
    let atlas = Atlas::get_japan();
    let (table, shapes) = (atlas.table(), atlas.shapes().expect("Japan has shapes"));
    for (id, area) in table.iter() {
        assert!(!shapes.get_outline(id).0.is_empty(), "{area:?}");
        let prefecture = &table[area.parent];
        assert_eq!(resolve_name(&atlas, &format!("{}{}", prefecture.ja, area.name.ja)), area.code);
        assert!(
            resolve_name(&atlas, &format!("{} {}", prefecture.en, area.name.en)).contains(&area.code),
            "{area:?}"
        );
    }
}

#[test]
fn landmarks_lie_in_their_areas() {
    let atlas = Atlas::get_japan();
    let code_at =
        |lat, lon| atlas.locate_point(LatLon { lat, lon }).map(|id| atlas.table()[id].code.as_str());
    assert_eq!(code_at(35.6852, 139.7528), Some("13101"), "the Imperial Palace");
    assert_eq!(code_at(34.6873, 135.5262), Some("27128"), "Osaka Castle, in a derived ward");
    assert_eq!(code_at(26.2170, 127.7195), Some("47201"), "Shuri Castle");
    assert_eq!(code_at(37.5665, 126.9780), None, "Seoul");
    assert_eq!(code_at(f64::NAN, 139.0), None);
}

#[test]
fn resolves_spelling_variants() {
    let atlas = Atlas::get_japan();
    for (name, expected) in [
        ("渋谷区", "13113"),
        ("東京都 渋谷区", "13113"),
        ("しぶやく", "13113"),
        ("ｼﾌﾞﾔｸ", "13113"),
        ("Shibuya, Tokyo, Japan", "13113"),
        ("Shibuya City", "13113"),
        ("茅ケ崎市", "14207"),
        ("茅ヶ崎", "14207"),
        ("北海道松前郡福島町", "01332"),
        ("Fukushima Town", "01332"),
        ("福島市", "07201"),
        ("Kita-ku, Ōsaka-shi", "27127"),
        ("府中市", "13206 or 34208"),
        ("府中町", "34302"),
        ("名古屋市", "spans 16"),
        ("沖縄", "spans 41"),
        ("保谷市", "now 13229"),
        ("大阪府渋谷区", "unknown"),
        ("", "unknown"),
    ] {
        assert_eq!(resolve_name(&atlas, name), expected, "{name}");
    }
}

#[test]
fn retired_codes_resolve_only_where_one_area_succeeds_them() {
    let (wards, cities) = (Atlas::get_japan(), Atlas::get_japan().merge_to_level(Level::City));
    for (code, as_ward, as_city) in [
        ("04423", "now 04216", "now 04216"),
        ("22131", "now 22138", "now 22130"),
        ("22135", "spans 2", "now 22130"),
        ("43201", "spans 5", "now 43100"),
        ("19341", "spans 2", "spans 2"),
        ("14100", "spans 18", "14100"),
        ("14101", "14101", "14100"),
    ] {
        assert_eq!([resolve_code(&wards, code), resolve_code(&cities, code)], [as_ward, as_city], "{code}");
    }
}

#[test]
fn custom_areas_with_japanese_codes_resolve_japanese_names() {
    let atlas = build_custom_atlas(&[("1101", "A", "", 43.04, 141.31), ("1102", "B", "", 43.14, 141.35)]);
    assert_eq!(resolve_name(&atlas, "札幌市北区"), "1102");
    assert_eq!(resolve_name(&atlas, "札幌市東区"), "unknown");
    assert!(atlas.table().iter().all(|(_, area)| atlas.table()[area.parent].en == "Hokkaido"));
    assert_eq!(resolve_code(&atlas.merge_to_level(Level::City), "01101"), "01100");
}

#[test]
fn foreign_custom_areas_are_not_detected_as_japanese() {
    let atlas = build_custom_atlas(&[
        ("01101", "Montgomery", "AL", 32.2, -86.2),
        ("13101", "Echols", "GA", 30.7, -82.9),
    ]);
    assert!(!atlas.has_japanese_codes());
    assert_eq!(resolve_name(&atlas, "echols, ga"), "13101");
    assert_eq!(atlas.locate_point(LatLon { lat: 32.0, lon: -86.0 }), atlas.table().find_by_code("01101"));
    assert_eq!(atlas.locate_point(LatLon { lat: 48.9, lon: 2.3 }), None);
    assert_eq!(resolve_code(&atlas.merge_to_level(Level::Prefecture), "13101"), "GA");
}

#[test]
fn areas_without_parents_are_not_merged_for_sharing_a_name() {
    let atlas =
        build_custom_atlas(&[("a", "Springfield", "", 39.8, -89.6), ("b", "Springfield", "", 42.1, -72.6)]);
    assert_eq!(atlas.merge_to_level(Level::Prefecture).table().len(), 2);
}
