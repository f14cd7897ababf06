//! Tests resolving a column of home locations in common notations.

use idokoro_areas::Level;
use idokoro_schema::{InputConfig, InputKind, ReadErrorKind, Reason};
use itertools::Itertools;

use crate::harness::{MemoryFiles, describe_dataset, get_file_report, list_diagnostics};

/// Returns input files in which users `a`, `b`, `c` and so on have `homes`, under the heading `header`.
fn with_homes(header: &str, homes: &[&str]) -> MemoryFiles {
    let rows = ('a'..).zip(homes).map(|(user, home)| format!("{user}\t{home}\n")).join("");
    MemoryFiles::with_baseline().with_file(InputKind::Labels, format!("user\t{header}\n{rows}"))
}

fn load_homes_at_level(inputs: &MemoryFiles, level: Level) -> String {
    let loaded = inputs
        .load_with_config(&InputConfig { level, ..inputs.build_config() })
        .expect("the files can be read");
    describe_dataset(&loaded).replace(" p>a q>b", "")
}

#[test]
fn postal_codes_are_read_with_or_without_their_zeros() {
    for homes in [
        ["060-0001", "001-0010", "530-0001"],
        ["0600001", "0010010", "5300001"],
        ["600001", "10010", "5300001"],
    ] {
        assert_eq!(
            load_homes_at_level(&with_homes("postal_code", &homes), Level::Ward),
            "a=01101 b=01102 c=27127"
        );
    }
    assert_eq!(
        load_homes_at_level(&with_homes("zip", &["600001", "400001"]), Level::Ward),
        "a=01101 b=01202"
    );
}

#[test]
fn other_numbers_are_not_parsed_as_postal_codes() {
    // 600001 is a typo here. The weather agency's code for Yokohama is also a valid postal code in Tokyo.
    for homes in [["13101", "27127", "600001", "47201"], ["13101", "1410000", "2710000", "1820100"]] {
        let actual = load_homes_at_level(&with_homes("area", &homes), Level::Ward);
        assert!(!actual.contains("01101") && !actual.contains("13109"), "{actual}");
    }
}

#[test]
fn a_county_of_several_towns_is_a_home_only_at_prefecture_level() {
    let inputs =
        with_homes("都道府県\t市町村", &["福井県\t丹生郡", "東京都\t西多摩郡", "東京都\t東京都港区芝9-9"]);
    assert_eq!(load_homes_at_level(&inputs, Level::Ward), "a=18423 c=13103");
    assert_eq!(
        list_diagnostics(get_file_report(&inputs.load_dataset(), InputKind::Labels))[1..],
        [(Reason::Coarse, vec![3])]
    );
    assert_eq!(load_homes_at_level(&inputs, Level::Prefecture), "a=18000 b=13000 c=13000");
}

#[test]
fn coordinates_may_follow_the_name_of_a_client() {
    let inputs = with_homes("location", &["ÜT: 35.6852,139.7528", "Pre：26.217, 127.7195", "time: 12.30"]);
    assert_eq!(load_homes_at_level(&inputs, Level::Ward), "a=13101 b=47201");
}

#[test]
fn rejects_labels_from_another_atlas() {
    let get_mismatch = |inputs: MemoryFiles| match inputs.expect_read_error() {
        (_, ReadErrorKind::AreaMismatch { value, custom_areas }) => {
            (value, custom_areas.into_iter().map(|it| it.code).join(" "))
        }
        other => panic!("{other:?}"),
    };
    assert_eq!(get_mismatch(with_homes("area", &["Boston", "Austin"])), ("Boston".into(), String::new()));
    assert_eq!(get_mismatch(with_homes("lat\tlon", &["40.8\t-73.9"])), ("40.8, -73.9".into(), String::new()));
    let custom_areas =
        with_homes("area", &["13101"]).with_file(InputKind::Areas, "code,lat,lon\nNY,40.8,-73.9\n");
    assert_eq!(get_mismatch(custom_areas), ("13101".into(), "NY".into()));

    // US county codes, the first of which equals the code of a ward of Sapporo.
    let counties = "01101 36061 36047 17031 48453 53033 25025 12086 32003 41051 08031 39035".split(' ');
    assert_eq!(get_mismatch(with_homes("area", &counties.collect_vec())), ("36061".into(), String::new()));
}
