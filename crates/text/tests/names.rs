//! Tests the detection of place names in sentences. The sentences and their labels are model-written.

use std::sync::LazyLock;

use idokoro_text::{Dictionary, PlaceCandidate, PlaceName, Rank, normalize_text};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

static DICTIONARY: LazyLock<Dictionary> = LazyLock::new(Dictionary::load_built_in);

fn find_noun_stems(text: &str) -> String {
    DICTIONARY
        .create_finder()
        .find_nouns(&normalize_text(text))
        .iter()
        .map(|name| name.to_stem())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn places_are_found_and_lookalikes_are_not() {
    for (text, expected) in [
        ("神奈川県横浜市から北海道へ", "神奈川 横浜 北海道"),
        ("ﾆｾｺではなく丹波篠山市です", "ニセコ 丹波篠山"),
        ("茅ケ崎市に行って茅ヶ崎市に住む", "茅ケ崎 茅ヶ崎"),
        ("別府に行く", "別府"),
        ("宮崎さんと石川さんの話", ""),
        ("あわら市のあたり", "あわら"),
        ("みんな元気です https://example.com/tokyo", ""),
    ] {
        assert_eq!(find_noun_stems(text), expected, "{text}");
    }
}

#[test]
fn a_small_city_is_found_without_its_suffix() {
    assert_eq!(find_noun_stems("大府に行く"), "大府");
}

#[test]
fn ignores_surname_before_title() {
    assert_eq!(find_noun_stems("宮崎さんと石川先生の話"), "");
    assert_eq!(find_noun_stems("東京様子見"), "東京");
}

/// Formats each place name in `text` with the code of its first candidate.
fn format_places(text: &str) -> String {
    let text = normalize_text(text);
    let with_code = |name: &PlaceName| {
        format!("{}={}", name.word, name.iter_candidates().next().map_or("", |candidate| candidate.code))
    };
    DICTIONARY.create_finder().find_toponyms(&text).places.iter().map(with_code).collect::<Vec<_>>().join(" ")
}

#[test]
fn landmarks_stations_and_other_spellings_are_places() {
    for (text, expected) in [
        ("ＵＳＪのあと東京スカイツリーへ", "USJ=27104 東京スカイツリー=13107"),
        ("東京駅前と品川駅", "東京駅=13101 品川駅=13103"),
        ("石川の様子", "石川=17000"),
        ("天神で待つ", "天神=40133"),
        ("茅が崎市と江ノ島", "茅が崎市=14207 江ノ島=14205"),
        ("高知工科大学の学祭", "高知工科大学=39212"),
        ("ユニバーサル・スタジオ・ジャパン", "ユニバーサル・スタジオ・ジャパン=27104"),
        ("東京、タワー", "東京=13000"),
        ("東京\nタワー", "東京=13000"),
        ("ディズニーに行く", "ディズニー=12227"),
        ("ディズニーの映画", ""),
        ("自然にふれる", ""),
        ("すすきので飲む", "すすきの=01101"),
        ("羽田さんと札幌ラーメンを食べ、大阪弁で話す", ""),
    ] {
        assert_eq!(format_places(text), expected, "{text}");
    }
}

#[test]
fn finds_romaji_and_ignores_english_words() {
    for (text, expected) in [
        ("I'm at Shibuya Station", "Shibuya Station=13113"),
        ("at shin-osaka station", "shin-osaka station=27123"),
        ("Kyōto, then Mt. Fuji", "Kyōto=26000 Mt. Fuji=19202"),
        ("Snow in Hakodate", "Hakodate=01202"),
        ("Kobe, Japan", "Kobe=28100"),
        ("Obama-shi", "Obama-shi=18204"),
        ("Pass it to Kobe! Three TDs. Look at Obama in China Town, USA", ""),
        ("Took you long enough to get out award season at Union Station", ""),
        ("@tokyo see http://example.com/osaka", ""),
        ("これ @tokyo https://example.com/osaka です", ""),
    ] {
        assert_eq!(format_places(text), expected, "{text}");
    }
}

#[test]
fn nouns_exclude_landmarks_and_romaji() {
    assert_eq!(find_noun_stems("東京駅からスカイツリーとShibuya Stationへ"), "東京");
}

#[test]
fn suffix_narrows_candidates() {
    let find_candidates =
        |text| DICTIONARY.create_finder().find_nouns(text)[0].iter_candidates().collect::<Vec<_>>();
    assert_eq!(find_candidates("千葉県に住む"), [PlaceCandidate { rank: Rank::Prefecture, code: "12000" }]);
    assert_eq!(
        find_candidates("府中市に住む").iter().map(|candidate| candidate.code).collect::<Vec<_>>(),
        ["13206", "34208"]
    );
    assert_eq!(find_candidates("海浜幕張に着いた"), [PlaceCandidate { rank: Rank::Station, code: "12106" }]);
}

#[test]
fn dictionary_is_under_5_mb_and_rejects_corrupt_bytes() {
    let bytes =
        [&include_bytes!("../data/phrases.bin")[..], include_bytes!("../data/dictionary.br")].concat();
    assert!(bytes.len() < 5_000_000);
    assert!(
        Dictionary::from_bytes(&bytes).is_ok_and(|dictionary| dictionary
            .create_finder()
            .find_toponyms("東尋坊")
            .places
            .len()
            == 1)
    );
    assert!(Dictionary::from_bytes(&bytes[..bytes.len() / 2]).is_err());
    assert!(Dictionary::from_bytes(&bytes[..1000]).is_err());
    assert!(Dictionary::from_bytes(b"<!doctype html>").is_err());
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 256,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn spans_are_ordered_and_match_text(text in "(\\PC|[ \n\\x00]|京都|札幌市|ｶﾞ|駅前|タワー|Tokyo|[-@・]){0,30}") {
        let text = normalize_text(&text);
        let reading = DICTIONARY.create_finder().find_toponyms(&text);
        for names in [reading.nouns, reading.places] {
            prop_assert!(names.iter().all(|name| text[name.span.clone()].starts_with(name.to_stem())));
            prop_assert!(names.is_sorted_by(|a, b| a.span.end <= b.span.start));
        }
    }
}
