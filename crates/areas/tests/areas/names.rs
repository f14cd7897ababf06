//! Tests the resolution of place names, addresses and postal codes.

use std::sync::Arc;

use idokoro_areas::{AreaId, Atlas, CustomArea, LatLon, Level, Resolution};
use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn resolve_name(atlas: &Atlas, text: &str) -> String {
    let code = |id: AreaId| &atlas.table()[id].code;
    match atlas.gazetteer().resolve_name(text) {
        Resolution::Area(id) => code(id).clone(),
        Resolution::Successor(id) => format!("now {}", code(id)),
        Resolution::Spans(ids) => format!("spans {}", ids.len()),
        Resolution::Ambiguous(places) => {
            format!("maybe {}", places.iter().map(|place| &place.code).join(" "))
        }
        Resolution::Unknown => "unknown".to_owned(),
    }
}

#[track_caller]
fn assert_resolutions(atlas: &Atlas, cases: &[(&str, &str)]) {
    let results = cases.iter().map(|&(text, expected)| (text, resolve_name(atlas, text), expected));
    let mismatches = results.filter(|(_, actual, expected)| actual != expected).collect_vec();
    assert!(mismatches.is_empty(), "text, found and expected: {mismatches:#?}");
}

/// Builds a custom atlas of the Japanese areas with these `codes`.
fn build_partial_japan(codes: &[&str]) -> Arc<Atlas> {
    let custom_areas = codes.iter().map(|&code| CustomArea {
        code: code.into(),
        name: code.into(),
        parent: String::new(),
        centre: LatLon { lat: 35.0, lon: 137.0 },
        outline: None,
    });
    Arc::new(Atlas::from_custom_areas(custom_areas.collect()).expect("the area codes are unique"))
}

#[test]
fn resolves_address_to_municipality() {
    assert_resolutions(
        &Atlas::get_japan(),
        &[
            ("東京都千代田区外神田９－９－９　仮ビル３Ｆ", "13101"),
            ("東京都東村山市本町9丁目", "13213"),
            ("奈良県大和郡山市北郡山町999", "29203"),
            ("佐賀県杵島郡大町町大町9999", "41423"),
            ("広島市佐伯区五日市九丁目", "34108"),
            ("横浜市西区みなとみらい9-9", "14103"),
            ("福井県 福井市 大手", "18201"),
            ("東京都八丈島八丈町大賀郷9999", "13401"),
            ("軽井沢町長倉9999", "20321"),
            ("東京都保谷市中町9-9", "now 13229"),
            ("名古屋市栄9-9", "spans 16"),
            ("府中市宮西町9-9", "maybe 13206 34208"),
            ("9-9-9 Jinnan, Shibuya-ku, Tokyo 150-0041, Japan", "13113"),
            ("Room 9, 9-9 Umeda, Kita, Osaka-shi", "27127"),
        ],
    );
}

#[test]
fn rejects_text_that_only_starts_like_an_address() {
    let texts = [
        "渋谷区出身",
        "渋谷区→横浜",
        "渋谷区と港区",
        "渋谷区 大阪市",
        "那覇市から転居 2020",
        "東京都外",
        "東京都・千葉",
        "東京都 大阪",
        "大阪府渋谷区神南9-9",
        "栄町9-9",
        "北村太郎",
        "5 Rue Haute, Nara",
    ];
    for atlas in [Atlas::get_japan(), Atlas::get_japan().merge_to_level(Level::Prefecture)] {
        assert_resolutions(&atlas, &texts.map(|text| (text, "unknown")));
    }
}

#[test]
fn resolves_postal_code_to_municipality() {
    assert_resolutions(
        &Atlas::get_japan(),
        &[
            ("060-0001", "01101"),
            ("〒５３０−０００１", "27127"),
            ("〒 9100005", "18201"),
            ("163-8001", "13104"),
            ("〒183-0022 府中市宮西町9-9", "13206"),
            ("日本、〒460-0008 愛知県名古屋市栄9-9", "23106"),
            ("〒150-0041 沖縄県那覇市", "maybe 13113 47201"),
            ("〒000-0000 沖縄県那覇市", "47201"),
            ("498-0000", "maybe 23235 24303"),
            ("150-9999", "unknown"),
            ("060-0001-2345", "unknown"),
        ],
    );
}

#[test]
fn resolves_county_or_region_to_member_areas() {
    assert_resolutions(
        &Atlas::get_japan(),
        &[
            ("福井県丹生郡", "18423"),
            ("Yoshida-gun, Fukui", "18322"),
            ("東京都西多摩郡", "spans 4"),
            ("沖縄県中頭郡", "spans 6"),
            ("新潟県佐渡郡", "now 15224"),
            ("四国", "spans 95"),
            ("Shikoku Region, Japan", "spans 95"),
        ],
    );
    assert_resolutions(
        &Atlas::get_japan().merge_to_level(Level::Prefecture),
        &[
            ("西多摩郡", "13000"),
            ("和歌山県日高郡", "30000"),
            ("東北", "spans 6"),
            ("東海", "spans 4"),
            ("中国地方", "spans 5"),
            ("中国", "unknown"),
        ],
    );
}

#[test]
fn matches_variant_characters_and_prefers_official_spelling() {
    assert_resolutions(
        &Atlas::get_japan(),
        &[
            ("橫濱市靑葉區", "14117"),
            ("⻘森市", "02201"),
            ("⼾⽥市", "11224"),
            ("⻄宮市", "28204"),
            ("葛\u{E0100}飾区", "13122"),
            ("茅が崎市", "14207"),
            ("中ノ条町", "10421"),
            ("飛驒市", "21217"),
            ("鹿嶋市", "08222"),
            ("鹿島市", "41207"),
            ("茨城県鹿島市", "08222"),
            ("かしまし", "maybe 08222 41207"),
        ],
    );
}

#[test]
fn a_renamed_municipality_is_found_by_its_earlier_name() {
    assert_resolutions(
        &Atlas::get_japan(),
        &[("篠山市", "now 28221"), ("愛知県三好町", "now 23236"), ("水海道市", "now 08211")],
    );
}

#[test]
fn resolves_twitter_place_names() {
    assert_resolutions(
        &Atlas::get_japan(),
        &[
            ("Sapporo City Chuo Ward, Hokkaido", "01101"),
            ("Fukuoka-shi Hakata, Fukuoka", "40132"),
            ("Yokohama-shi Kanagawa, Kanagawa", "14102"),
            ("Kita-ku, Tokyo", "13117"),
            ("Kyoto City Shimogyo Ward, Kyoto, Japan", "26106"),
            ("愛知 名古屋市 中区", "23106"),
        ],
    );
}

#[test]
fn doubtful_name_requires_suffix_or_prefecture() {
    let atlas = Atlas::get_japan();
    for text in
        ["USA", "U.S.A.", "USA / Japan", "China", "mine", r"¯\_(ツ)_/¯", "うみ", "森", "広尾", "能登", "多摩"]
    {
        assert!(matches!(atlas.gazetteer().resolve_name(text), Resolution::Ambiguous(_)), "{text}");
    }
    assert_resolutions(
        &atlas,
        &[
            ("Usa-shi", "44211"),
            ("宇佐", "44211"),
            ("Tsu, Mie", "24201"),
            ("北海道 広尾", "01642"),
            ("能登町", "17463"),
            ("Tokai, Aichi", "23222"),
            ("軽井沢", "20321"),
            ("Naha", "47201"),
            ("柏", "12217"),
        ],
    );
}

#[test]
fn partly_covered_place_does_not_resolve_to_one_area() {
    let atlas = build_partial_japan(&["13113", "13303", "18322", "27127"]);
    assert_resolutions(
        &atlas,
        &[
            ("東京都渋谷区神南9-9", "13113"),
            ("東京都港区芝9-9", "unknown"),
            ("大阪市中央区難波9-9", "unknown"),
            ("105-0014", "unknown"),
            ("大阪市", "spans 1"),
            ("西多摩郡", "spans 1"),
            ("吉田郡", "18322"),
        ],
    );
    assert_resolutions(&atlas.clone().merge_to_level(Level::City), &[("大阪市", "27100")]);
    assert_resolutions(&atlas.merge_to_level(Level::Prefecture), &[("西多摩郡", "13000")]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_area_is_found_at_the_start_of_an_address(
        area in 0..1892_usize,
        street in "(本町|中央|大字山田|栄町|緑が丘)[1-9]{1,3}(丁目|番地|-[1-9])",
    ) {
        let atlas = Atlas::get_japan();
        let area = &atlas.table()[AreaId::new(area)];
        let address = format!("{}{}{street}", atlas.table()[area.parent].ja, area.name.ja);
        prop_assert_eq!(&resolve_name(&atlas, &address), &area.code, "{}", address);
    }

    #[test]
    fn no_text_causes_a_panic(text in "([0-9〒 ,ー都市区町村郡の-]|\\PC){0,40}") {
        Atlas::get_japan().gazetteer().resolve_name(&text);
    }
}
