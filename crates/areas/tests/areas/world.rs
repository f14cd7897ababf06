//! Tests the built-in world atlas: its cities and the resolution of their names.

use idokoro_areas::{
    AreaId, AreasError, Atlas, CustomArea, Formula, LatLon, Level, ProfileReader, Resolution,
};
use itertools::Itertools;

/// Resolves `text` and formats the result as `Austin/Texas`, or as the reason why it is not one area.
fn resolve_name(atlas: &Atlas, text: &str) -> String {
    let table = atlas.table();
    let name = |area: AreaId| format!("{}/{}", table[area].name.en, table[table[area].parent].en);
    match atlas.gazetteer().resolve_name(text) {
        Resolution::Area(area) => name(area),
        Resolution::Successor(area) => format!("near {}", name(area)),
        Resolution::Spans(areas) => {
            let parents = areas.iter().map(|&area| &table[table[area].parent].en).unique().collect_vec();
            if let [only] = parents[..] { format!("within {only}") } else { "wide".into() }
        }
        Resolution::Ambiguous(_) => "ambiguous".into(),
        Resolution::Unknown => "unknown".into(),
    }
}

#[test]
fn resolves_qualified_names_and_reports_ambiguity() {
    let atlas = Atlas::get_world();
    let cases: [(&str, &[&str]); 16] = [
        (
            "Austin/Texas",
            &["Austin, TX", "Austin, Texas", "austin tx", "Austin, TX, USA", "Texas Austin", "Austin"],
        ),
        (
            "London/United Kingdom",
            &["London, UK", "London, England", "London, GB", "Londres, United Kingdom"],
        ),
        ("London/Canada", &["London, ON", "London, Ontario, Canada"]),
        ("São Paulo/Brazil", &["São Paulo", "Sao Paulo", "SAO PAULO, BR", "São Paulo, SP, Brasil"]),
        ("New York City/New York", &["New York, NY", "NYC", "New York City"]),
        ("Washington/District of Columbia", &["Washington, DC", "Washington D.C."]),
        ("St. Louis/Missouri", &["Saint Louis, MO", "St Louis, Missouri"]),
        ("Munich/Germany", &["München", "Munich, Bavaria, Germany"]),
        ("Paris/France", &["Paris"]),
        ("near Missoula/Montana", &["Kalispell, MT"]),
        ("within Texas", &["Texas", "TX", "US-TX", "Texas, USA"]),
        ("within New York", &["New York", "New York, USA"]),
        ("wide", &["USA", "West Virginia"]),
        ("within California", &["California", "California, USA"]),
        (
            "ambiguous",
            &["Portland", "Springfield", "London", "Georgia", "CA", "Washington", "Salem, IN", "Kalispell"],
        ),
        ("unknown", &["", "N/A", "in", "Austin, Narnia", "London, France", "Austin, Narnia, USA"]),
    ];
    let inputs = cases.iter().flat_map(|&(expected, texts)| texts.iter().map(move |text| (text, expected)));
    let mismatches = inputs
        .map(|(text, expected)| (text, expected, resolve_name(&atlas, text)))
        .filter(|result| result.1 != result.2);
    assert_eq!(mismatches.collect_vec(), []);
    assert!(resolve_name(&atlas, "Paris, TX").starts_with("near "));
}

#[test]
fn qualified_city_never_resolves_to_another_city() {
    let atlas = Atlas::get_world();
    let (table, mut resolved_count) = (atlas.table(), 0);
    for (id, area) in table.iter() {
        let text = format!("{}, {}", area.name.en, table[area.parent].en);
        match atlas.gazetteer().resolve_name(&text) {
            Resolution::Area(area) if area == id => resolved_count += 1,
            Resolution::Ambiguous(_) => {}
            Resolution::Spans(areas) if areas.contains(&id) => {}
            other => panic!("{text}: {other:?}"),
        }
    }
    assert_eq!(table.len(), 12_325);
    assert!(resolved_count > 11_500, "{resolved_count}");
}

#[test]
fn locates_nearest_city_at_any_distance() {
    let atlas = Atlas::get_world();
    // Utqiaġvik, Guam, the date line off Fiji, and the South Pole.
    for (lat, lon) in [(71.29, -156.79), (13.47, 144.75), (-17.0, -179.9), (-90.0, 0.0)] {
        let position = LatLon { lat, lon };
        let km = |centre| Formula::Geodesic.compute_distance(position, centre).to_km();
        let min_km = atlas.table().iter().map(|(_, area)| km(area.centre)).fold(f64::MAX, f64::min);
        let city = atlas.locate_point(position).expect("the coordinates are in range");
        assert!(km(atlas.table()[city].centre) < 1.01 * min_km && atlas.is_remote(position), "{position:?}");
    }
    assert!(!atlas.is_remote(LatLon { lat: 48.9, lon: 2.3 }));
    assert_eq!(atlas.locate_point(LatLon { lat: 0.0, lon: 0.0 }), None);
}

#[test]
fn merged_parents_have_outlines_and_population_centres() {
    let atlas = Atlas::get_world().merge_to_level(Level::Prefecture);
    assert_eq!(resolve_name(&atlas, "Austin, TX"), "Texas/Texas");
    assert_eq!(resolve_name(&atlas, "London, UK"), "United Kingdom/United Kingdom");
    let alaska = atlas.table().find_by_code("US-AK").expect("the region has a city");
    assert!((atlas.table()[alaska].centre.lon + 149.9).abs() < 0.1);
    assert!(atlas.shapes().is_some_and(|shapes| shapes.get_outline(alaska).0.len() > 10));
    assert!(atlas.table().iter().all(|(id, area)| area.parent.index() == id.index()));
}

#[test]
fn weights_cities_of_same_name_by_population() {
    let atlas = Atlas::get_world();
    let (table, reader) = (atlas.table(), ProfileReader::new(&atlas));
    let find_top_parent = |text| {
        let (areas, share) = reader.parse_location(text).into_iter().next()?;
        Some((table[table[areas[0]].parent].en.as_str(), share))
    };
    for (text, parent, expected_range) in [
        ("Austin, TX 🌮", "Texas", 0.9..1.0),
        ("living in Portland, ME", "Maine", 0.9..1.0),
        ("Portland", "Oregon", 0.6..0.9),
        ("Boston → Seattle", "Washington", 0.7..0.9),
        ("Chicago pizza fan", "Illinois", 0.2..0.5),
    ] {
        assert!(
            find_top_parent(text)
                .is_some_and(|actual| actual.0 == parent && expected_range.contains(&actual.1)),
            "{text}: {:?}",
            find_top_parent(text)
        );
    }
    assert_eq!(
        ["in my own head", "somewhere over the rainbow", "a nice place", "she/her", "DM me"]
            .map(find_top_parent),
        [None; 5]
    );
}

#[test]
fn rejects_duplicate_codes_and_corrupt_bytes() {
    let centre = LatLon { lat: 1.0, lon: 2.0 };
    let area =
        CustomArea { code: "a".into(), name: "A".into(), parent: String::new(), centre, outline: None };
    assert_eq!(Atlas::from_custom_areas(vec![area; 2]).err(), Some(AreasError::DuplicateCode("a".into())));
    assert!(Atlas::decode_world(b"<!doctype html>").is_err());
}
