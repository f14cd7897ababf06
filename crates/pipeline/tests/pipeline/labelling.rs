//! Tests deriving home labels from geotagged posts.

use idokoro_schema::{InputConfig, InputKind, Labelling, Reason};
use serde_json::json;

use crate::harness::{EDGES, LoadedDataset, MemoryFiles, describe_dataset, get_file_report};

const CHIYODA: [f64; 2] = [35.6852, 139.7528];
const OSAKA: [f64; 2] = [34.7055, 135.4983];

fn derive_labels(inputs: MemoryFiles, min_posts: u32) -> LoadedDataset {
    let inputs = inputs.with_file(InputKind::Edges, EDGES);
    let setup =
        InputConfig { labelling: Labelling { min_posts, ..Labelling::default() }, ..inputs.build_config() };
    inputs.load_with_config(&setup).expect("the posts can be read")
}

fn count_diagnostics(loaded: &LoadedDataset) -> Vec<(Reason, u64)> {
    get_file_report(loaded, InputKind::Posts)
        .findings
        .iter()
        .map(|(&reason, finding)| (reason, finding.rows))
        .collect()
}

#[test]
fn home_is_most_frequent_area_after_dropping_bots() {
    let rows = [
        ("a,27127,web\n", 2),
        ("a,千代田区,Tweetbot for iOS\n", 3),
        ("a,27127,twittbot.net\n", 9),
        ("b,27127,web\nb,13101,web\n", 3),
        ("p,13101,web\n", 4),
        ("q,13101,web\n", 7),
    ];
    let posts = format!("user,area,client\n{}", rows.map(|(row, count)| row.repeat(count)).concat());
    let loaded = derive_labels(
        MemoryFiles::default().with_file(InputKind::Posts, posts).with_file(InputKind::Bots, "q\n"),
        5,
    );
    assert_eq!(
        (describe_dataset(&loaded), loaded.import.tied_homes),
        ("a=13101 b=13101 p>a q>b".into(), Some(1))
    );
    assert_eq!(
        count_diagnostics(&loaded),
        [(Reason::Header, 1), (Reason::Bot, 16), (Reason::TooFewPosts, 4)]
    );
}

#[test]
fn reads_axis_order_per_tweet_field_and_ignores_place_boxes() {
    let build_point = |[lat, lon]: [f64; 2]| json!({ "type": "Point", "coordinates": [lon, lat] });
    let lines = [
        json!({ "limit": { "track": 1 } }),
        json!({ "user": { "id": 1, "id_str": "a" }, "coordinates": build_point(CHIYODA), "geo": null }),
        json!({ "user": { "id": 9_007_199_254_740_993_u64 }, "coordinates": null, "geo": { "coordinates": OSAKA } }),
        json!({ "user": { "id_str": "p" }, "place": { "bounding_box": { "coordinates": [[[139.7, 35.6]]] } } }),
        json!({ "user": { "id_str": "p" }, "coordinates": build_point(OSAKA), "source": "<a href=\"x\">IFTTT</a>" }),
        json!({ "data": { "author_id": "b", "geo": { "coordinates": build_point(OSAKA) } } }),
        json!({ "data": [{ "author_id": "q", "geo": { "place_id": "1" } }, { "author_id": "c", "geo": { "coordinates": build_point(CHIYODA) } }] }),
    ];
    let posts = lines.map(|line| format!("{line}\n")).concat() + "{\"user\":{\"id_s";
    let loaded = derive_labels(MemoryFiles::default().with_file(InputKind::Posts, posts), 1);
    assert_eq!(describe_dataset(&loaded), "9007199254740993=27127 a=13101 b=27127 c=13101 p>a q>b");
    assert_eq!(
        count_diagnostics(&loaded),
        [(Reason::Blank, 1), (Reason::NotJson, 1), (Reason::NoGeotag, 2), (Reason::Bot, 1)]
    );
}
