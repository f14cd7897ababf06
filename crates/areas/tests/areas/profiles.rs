//! Tests the parsing of profile locations. The inputs and expected values are model-written.

use idokoro_areas::{Atlas, CustomArea, LatLon, Level, ProfileReader};
use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Returns the name of the parent whose places have a total probability above 0.5, if there is one.
fn find_majority_parent(atlas: &Atlas, text: &str) -> Option<String> {
    let table = atlas.table();
    let places = ProfileReader::new(atlas).parse_location(text).into_iter();
    let in_one_parent = places.filter_map(|(areas, share)| {
        Some((areas.iter().map(|&area| table[area].parent).all_equal_value().ok()?, share))
    });
    let sums = in_one_parent.into_grouping_map().sum();
    sums.into_iter().find(|&(_, share)| share > 0.5).map(|(parent, _)| table[parent].ja.clone())
}

#[track_caller]
fn assert_parents(atlas: &Atlas, cases: &[(&str, &str)]) {
    let results = cases
        .iter()
        .map(|&(text, expected)| (text, find_majority_parent(atlas, text).unwrap_or_default(), expected));
    let mismatches = results.filter(|(_, actual, expected)| actual != expected).collect_vec();
    assert!(mismatches.is_empty(), "text, found and expected: {mismatches:?}");
}

#[test]
fn finds_single_place_despite_surrounding_text() {
    assert_parents(
        &Atlas::get_japan(),
        &[
            ("Yokohama, Japan", "神奈川県"),
            ("Sendai JP", "宮城県"),
            ("somewhere in KYOTO", "京都府"),
            ("Shimokitazawa, Tokyo", "東京都"),
            ("Minato, Osaka", "大阪府"),
            ("Matsumoto City, Japan", "長野県"),
            ("福岡市の端っこ", "福岡県"),
            ("広島の府中", "広島県"),
            ("九州 熊本", "熊本県"),
            ("愛媛県民です", "愛媛県"),
            ("🗾金沢🍣", "石川県"),
            ("ながさき", "長崎県"),
            ("ｻｯﾎﾟﾛ", "北海道"),
            ("都内某所", "東京都"),
            ("信州の山奥", "長野県"),
            ("名古屋あたり", "愛知県"),
            ("日本 静岡", "静岡県"),
            ("つくば市", "茨城県"),
            ("〒900-0015", "沖縄県"),
        ],
    );
}

#[test]
fn prefers_current_home_to_former_home() {
    assert_parents(
        &Atlas::get_japan(),
        &[
            ("岡山→東京", "東京都"),
            ("Akita -> Sendai -> Kobe", "兵庫県"),
            ("高知←大阪", "高知県"),
            ("青森出身千葉在住", "千葉県"),
            ("鹿児島生まれ、今は奈良", "奈良県"),
            ("元道民の埼玉県民", "埼玉県"),
            ("born in Osaka, living in Nagano", "長野県"),
            ("京都→", "京都府"),
        ],
    );
}

#[test]
fn ambiguous_or_non_home_text_has_no_majority_parent() {
    let texts = "関西|首都圏|府中|北区|仙台⇔東京|Osaka / Kyoto|Tokyo → Berlin|沖縄に行きたい|大阪以外|心は北海道|新潟県出身|日本|Japan|USA|\
        Earth|布団の中|あなたのうしろ|ここではないどこか|お花畑|夢の国|森の中|おうち|中国|Paris, France|千葉ロッテ|¯\\_(ツ)_/¯|127.0.0.1|";
    assert_parents(&Atlas::get_japan(), &texts.split('|').map(|text| (text, "")).collect_vec());
}

#[test]
fn returns_most_specific_place() {
    let atlas = Atlas::get_japan();
    let count_areas =
        |text| ProfileReader::new(&atlas).parse_location(text).first().map(|(areas, _)| areas.len());
    assert_eq!(
        ["大阪市北区のすみっこ", "大阪市のどこか", "大阪", "ただの通りすがり"].map(count_areas),
        [Some(1), Some(24), Some(72), None]
    );
    let prefectures = Atlas::get_japan().merge_to_level(Level::Prefecture);
    assert_eq!(ProfileReader::new(&prefectures).parse_location("四国")[0].0.len(), 4);
}

#[test]
fn finds_custom_areas_by_name_and_parent() {
    let areas =
        [("Portland", "OR"), ("Portland", "ME"), ("Salem", "OR"), ("San Antonio", "TX"), ("Paris", "TX")];
    let custom_areas = areas.into_iter().zip(1..).map(|((name, parent), code)| CustomArea {
        code: format!("{code}"),
        name: name.into(),
        parent: parent.into(),
        centre: LatLon { lat: 40.0, lon: -100.0 + f64::from(code) },
        outline: None,
    });
    assert_parents(
        &Atlas::from_custom_areas(custom_areas.collect()).expect("the area codes are unique"),
        &[
            ("Portland, ME", "ME"),
            ("living in san antonio!", "TX"),
            ("Salem, OR, USA", "OR"),
            ("TX", "TX"),
            ("Portland", ""),
            ("Paris, France", ""),
            ("follow me", ""),
            ("Tokyo", ""),
        ],
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn shares_never_sum_to_more_than_one(text in "(東京|府中|Kobe|関西|北区|市|在住|出身|の|→|←|/| |from|\\PC){0,8}") {
        let places = ProfileReader::new(&Atlas::get_japan()).parse_location(&text);
        prop_assert!(places.iter().map(|(_, share)| share).sum::<f32>() <= 1.0);
        prop_assert!(places.iter().all(|(areas, share)| *share > 0.0 && !areas.is_empty() && areas.is_sorted()));
    }
}
