//! Tests loading the homes task from a dump of posts: links, handles, profiles and coarse labels.

use idokoro_engine::{Data, DataRequirements, ExperimentConfig, ExperimentError, NoProgress, RunError};
use idokoro_pipeline::{detect_kinds, load_homes};
use idokoro_schema::{DumpStats, Input, InputKind, JobError, ProfileStats, Reason, RowStatus};
use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::harness::{LoadedDataset, MemoryFiles, describe_dataset, get_file_report, list_diagnostics};

fn load_dump(posts: impl AsRef<[u8]>) -> LoadedDataset {
    MemoryFiles::default().with_file(InputKind::Posts, posts).load_dataset()
}

/// Loads `posts`, and returns the graph's description and the counts of mentions, replies, quotes and reposts.
#[track_caller]
fn load_links(posts: impl AsRef<[u8]>) -> (String, [u64; 4]) {
    let loaded = load_dump(posts);
    let DumpStats { mentions, replies, quotes, reposts, .. } =
        loaded.import.dump.expect("the input is a dump");
    (describe_dataset(&loaded), [mentions, replies, quotes, reposts])
}

/// Like `load_links`, for one post with `text` by user `a`, in a dump where `b` and `c` also post.
#[track_caller]
fn load_links_from_text(text: &str) -> (String, [u64; 4]) {
    load_links(format!("user\ttext\na\t{text}\nb\tRT @a: hello\nc\thello\n"))
}

fn list_user_ids(loaded: &LoadedDataset) -> String {
    let network = &loaded.data.network;
    network.iter_internal_users().map(|user| network.users.get_name(user)).join(" ")
}

fn join_json_lines(values: &[serde_json::Value]) -> String {
    values.iter().join("\n")
}

#[test]
fn extracts_each_link_kind_from_text_once() {
    // b reposts a in every case.
    for (text, graph, counts) in [
        ("lunch with @B and @c, @b!", "a>b a>c b>a", [2, 0, 0, 1]),
        ("@b ask @c", "a>b a>c b>a", [1, 1, 0, 1]),
        ("RT @b: hello @c", "a>b a>c b>a", [0, 0, 0, 3]),
        ("so true RT @b: hello @c", "a>b a>c b>a", [0, 0, 2, 1]),
        ("おはよう＠cさん", "a>c b>a", [1, 0, 0, 1]),
        ("note to @a", "b>a", [0, 0, 0, 1]),
        ("write to me@b.example or 名前@c.example, @7 or see x.example/@b", "b>a", [0, 0, 0, 1]),
        ("hi @b.bsky.social, @c@host.example and @b.", "a>b b>a", [3, 0, 0, 1]),
    ] {
        let (actual_graph, actual_counts) = load_links_from_text(text);
        let among_authors = actual_graph.split(' ').filter(|edge| edge.len() == 3).join(" ");
        assert_eq!((among_authors.as_str(), actual_counts), (graph, counts), "{text}");
    }
}

#[test]
fn resolves_handles_case_insensitively_unless_ambiguous() {
    let posts = "user_id,screen_name,text\n1,ann,hi @BOB and @twin\n2,Bob,hi @ann\n3,twin,hi\n4,Twin,hi\n";
    assert_eq!(load_links(posts), ("1>2 2>1".into(), [2, 0, 0, 0]));
    assert_eq!(load_dump(posts).import.dump.map(|dump| dump.disputed_handles), Some(1));
}

#[test]
fn a_reply_by_id_and_its_leading_handle_are_one_link() {
    let start = "user_id,screen_name,in_reply_to_user_id,text\n2,bob,,hi\n3,cy,,hi\n";
    assert_eq!(load_links(format!("{start}1,ann,2.0,@bob yes\n")), ("1>2".into(), [0, 1, 0, 0]));
    assert_eq!(load_links(format!("{start}1,ann,2,@cy look\n")), ("1>2 1>3".into(), [1, 1, 0, 0]));
    assert_eq!(load_links(format!("{start}1,ann,1,@cy and more\n")), ("1>3".into(), [1, 0, 0, 0]));
    assert_eq!(load_links(format!("{start}1,ann,99,@nobody yes\n")).1, [0, 1, 0, 0]);
}

#[test]
fn reads_link_columns_without_text_and_ignores_count_columns() {
    let posts =
        "user,mentions,reply_to,quoted_user,retweeted_user\na,\"['b', 'c']\",,,\nb,,a,,\nc,,,a,\nc,,,,b\n";
    assert_eq!(load_links(posts), ("a>b a>c b>a c>a c>b".into(), [2, 1, 1, 1]));
    assert_eq!(load_links("user,text,mentions\n1,hi @2,1\n2,hi,0\n3,hi @2 @1,2\n").0, "1>2 3>1 3>2");
}

#[test]
fn mention_only_account_connects_users_but_is_not_a_case() {
    let loaded = load_dump("user,text\na,at @Cafe\nb,love @cafe\n");
    assert_eq!(list_user_ids(&loaded), "a b");
    assert!(describe_dataset(&loaded).contains("a>b"), "{}", describe_dataset(&loaded));
}

#[test]
fn every_format_gives_the_same_links_and_profiles() {
    let build_v1_user = |id: u8| json!({ "id": id, "screen_name": format!("u{id}"), "location": "那覇市" });
    let build_v2_user =
        |id: u8| json!({ "id": id.to_string(), "username": format!("u{id}"), "location": "那覇市" });
    let v1 = join_json_lines(&[
        json!({ "user": build_v1_user(1), "text": "@u2 see @u3", "in_reply_to_user_id": 2, "in_reply_to_screen_name": "u2",
            "entities": { "user_mentions": [build_v1_user(2), build_v1_user(3)] } }),
        json!({ "user": build_v1_user(2), "text": "wow", "quoted_status": { "user": build_v1_user(3) }, "entities": [] }),
        json!({ "user": build_v1_user(3), "text": "RT @u1: hi", "retweeted_status": { "id": 9, "user": build_v1_user(1) },
            "entities": { "user_mentions": [build_v1_user(1)] } }),
    ]);
    let v2 = join_json_lines(&[json!({
        "data": [
            { "author_id": "1", "text": "@u2 see @u3", "in_reply_to_user_id": "2", "entities": { "mentions": [build_v2_user(2), build_v2_user(3)] } },
            { "author_id": "2", "text": "wow", "referenced_tweets": [{ "type": "quoted", "id": "8" }] },
            { "author_id": "3", "text": "RT @u1: hi", "referenced_tweets": [{ "type": "retweeted", "id": "9" }] },
        ],
        "includes": { "users": [build_v2_user(1), build_v2_user(2), build_v2_user(3)], "tweets": [{ "id": "8", "author_id": "3" }] },
    })]);
    let kind = "snscrape.modules.twitter.Tweet";
    let snscrape = join_json_lines(&[
        json!({ "_type": kind, "user": build_v2_user(1), "rawContent": "@u2 see @u3", "inReplyToUser": build_v2_user(2),
            "mentionedUsers": [build_v2_user(2), build_v2_user(3)] }),
        json!({ "_type": kind, "user": build_v2_user(2), "rawContent": "wow", "quotedTweet": { "user": build_v2_user(3) } }),
        json!({ "_type": kind, "user": build_v2_user(3), "rawContent": "hi", "retweetedTweet": { "id": 9, "user": build_v2_user(1) } }),
    ]);
    let twarc = "id,author_id,author.username,author.location,text,in_reply_to_user_id,quoted_user_id,retweeted_user_id,entities.mentions\n\
        5,1,u1,那覇市,@u2 see @u3,2,,,\"[{\"\"username\"\": \"\"u2\"\"}, {\"\"username\"\": \"\"u3\"\"}]\"\n\
        6,2,u2,那覇市,wow,,3,,\n7,3,u3,那覇市,hi,,,1,\n";
    let rtweet = "user_id,status_id,created_at,screen_name,text,is_retweet,reply_to_user_id,mentions_user_id,quoted_user_id,retweet_user_id,location\n\
        x1,x5,,u1,@u2 see @u3,FALSE,x2,x2 x3,,,那覇市\nx2,x6,,u2,wow,FALSE,NA,,x3,,那覇市\nx3,x7,,u3,hi,TRUE,,x1,,x1,那覇市\n";
    for posts in [&v1, &v2, &snscrape, twarc, rtweet] {
        assert_eq!(load_links(posts), ("1>2 1>3 2>3 3>1".into(), [1, 1, 1, 1]), "{posts}");
        assert_eq!(load_dump(posts).import.profiles.map(|stats| stats.understood), Some(3), "{posts}");
    }
}

#[test]
fn v2_page_supplies_profile_of_mentioned_user() {
    let users = [
        json!({ "id": "1", "username": "ann" }),
        json!({ "id": "2", "username": "bob", "location": "Kobe" }),
    ];
    let loaded = load_dump(join_json_lines(&[
        json!({ "data": [{ "author_id": "1", "text": "hi @Bob" }], "includes": { "users": users } }),
    ]));
    assert_eq!((describe_dataset(&loaded), list_user_ids(&loaded)), ("1>2".into(), "1 2".into()));
    assert_eq!(loaded.import.profiles.map(|stats| stats.understood), Some(1));
}

#[test]
fn a_repeated_post_counts_once() {
    let loaded = load_dump(format!("post,user,area,text\n{}2,b,,hi\n", "1,a,13101,hi @b\n".repeat(5)));
    assert_eq!(
        (describe_dataset(&loaded), loaded.import.dump.map(|dump| dump.link_count())),
        ("a>b".into(), Some(1))
    );
    assert_eq!(get_file_report(&loaded, InputKind::Posts).count_rows(RowStatus::Merged), 4);
}

#[test]
fn links_add_to_an_edge_file_and_labels_may_use_handles() {
    assert_eq!(
        describe_dataset(
            &MemoryFiles::with_baseline().with_file(InputKind::Posts, "user,text\np,hi @B\n").load_dataset()
        ),
        "a=13101 b=27127 p>a p>b q>b"
    );
    let dump = MemoryFiles::default()
        .with_file(InputKind::Posts, "user_id,screen_name,text\n1,ann,hi @bob\n2,bob,hi\n");
    assert_eq!(
        describe_dataset(&dump.clone().with_file(InputKind::Labels, "user,area\nBob,13101\n").load_dataset()),
        "1>2 2=13101"
    );
    let disjoint_labels = dump.with_file(InputKind::Labels, "user,area\nzed,13101\n");
    assert!(matches!(
        disjoint_labels.load_with_config(&disjoint_labels.build_config()),
        Err(JobError::NoMatchingIds { .. })
    ));
}

#[test]
fn post_links_do_not_mask_edges_with_disjoint_ids() {
    let inputs = MemoryFiles::with_baseline()
        .with_file(InputKind::Posts, "user,text\na,hi @b\n")
        .with_file(InputKind::Edges, "1,2\n");
    assert!(matches!(inputs.load_with_config(&inputs.build_config()), Err(JobError::NoMatchingIds { .. })));
    let through_an_author = inputs.with_file(InputKind::Posts, "user,text\n1,hi @b\n");
    assert!(through_an_author.load_with_config(&through_an_author.build_config()).is_ok());
}

#[test]
fn uses_latest_profile_and_prefers_profiles_file() {
    let count_resolved_profiles =
        |inputs: MemoryFiles| inputs.load_dataset().import.profiles.map(|stats| stats.understood);
    let rows = ["a,2020-01-01 10:00,hi,那覇市\n", "a,2021-01-01 10:00,hi,布団の中\n"];
    for rows in [rows.concat(), rows.into_iter().rev().collect()] {
        let inputs = MemoryFiles::default()
            .with_file(InputKind::Posts, format!("user,time,text,user_location\n{rows}"));
        assert_eq!(count_resolved_profiles(inputs.clone()), Some(0));
        assert_eq!(
            count_resolved_profiles(inputs.with_file(InputKind::Profiles, "user,location\na,Kobe\n")),
            Some(1)
        );
    }
}

#[test]
fn profiles_alone_load_and_cannot_be_evaluated() {
    let loaded = MemoryFiles::default()
        .with_file(
            InputKind::Profiles,
            "user,location\na,関西\nb,the moon\nc,\nd,\"iPhone: 35.664,139.698\"\n",
        )
        .load_dataset();
    assert_eq!(list_user_ids(&loaded), "a b c d");
    let expected = ProfileStats { profiles: 4, with_location: 3, understood: 2, used_as_labels: 0 };
    assert_eq!(loaded.import.profiles, Some(expected));
    let error =
        pollster::block_on(Data::from(loaded.data).evaluate(&ExperimentConfig::default(), &NoProgress)).err();
    assert_eq!(error, Some(RunError::Impossible(ExperimentError::NoLabels)));
}

#[test]
fn excludes_profile_that_equals_label() {
    let inputs = MemoryFiles::default().with_file(InputKind::Profiles, "user,location\na,那覇市\nb,那覇市\n");
    let loaded = inputs.with_file(InputKind::Labels, "user,area\na,那覇市\nb,47201\n").load_dataset();
    assert_eq!(loaded.import.profiles.map(|stats| stats.used_as_labels), Some(1));
}

#[test]
fn coarse_labels_are_kept_unless_they_conflict_or_an_area_is_known() {
    let labels = "user,area\na,愛知県\na,名古屋市\nb,大阪府\nb,27127\nc,青森県\nc,沖縄県\n";
    let loaded = MemoryFiles::default().with_file(InputKind::Labels, labels).load_dataset();
    assert_eq!((describe_dataset(&loaded), list_user_ids(&loaded)), ("b=27127".into(), "a b".into()));
    let expected = [
        (Reason::RepeatedLabel, vec![3]),
        (Reason::ConflictingLabels, vec![6, 7]),
        (Reason::SpansAreas, vec![4]),
        (Reason::Coarse, vec![2]),
    ];
    assert_eq!(list_diagnostics(get_file_report(&loaded, InputKind::Labels))[1..], expected);

    let loaded = load_dump(format!("user,area\n{}b,名古屋市\n", "a,名古屋市\n".repeat(5)));
    let count_rows = |reason| get_file_report(&loaded, InputKind::Posts).findings[&reason].rows;
    assert_eq!([Reason::Coarse, Reason::SpansAreas].map(count_rows), [5, 1]);
}

#[test]
fn areas_outside_japan_need_no_dictionary() {
    struct NoDictionary(MemoryFiles);
    impl idokoro_pipeline::FileProvider for NoDictionary {
        fn open(&self, kind: InputKind, name: &str) -> std::io::Result<Input> {
            self.0.open(kind, name)
        }

        async fn load_dictionary(&self) -> Option<std::sync::Arc<idokoro_text::Dictionary>> {
            None
        }
    }
    let load = |inputs: MemoryFiles| {
        let requirements = DataRequirements { unlabelled_users: true, post_places: true };
        pollster::block_on(load_homes(
            &inputs.build_config(),
            requirements,
            &NoDictionary(inputs),
            &NoProgress,
        ))
        .err()
    };
    let inputs = MemoryFiles::default().with_file(InputKind::Posts, "user,text\na,hi @b\n");
    assert_eq!(
        load(inputs.clone().with_file(InputKind::Areas, "code,name,lat,lon\n1,Austin,30.3,-97.7\n")),
        None
    );
    assert_eq!(load(inputs), Some(JobError::NoDictionary));
}

#[test]
fn distinguishes_profiles_file_from_labels_and_posts() {
    let detect_kinds = |name, content: &'static str| {
        detect_kinds(Input::from_bytes(name, content)).expect("the item is a table")
    };
    assert_eq!(detect_kinds("a.csv", "user,location,description\na,Kobe,hi\n"), [InputKind::Profiles]);
    assert_eq!(detect_kinds("profiles.csv", "user,location\na,Kobe\n"), [InputKind::Profiles]);
    assert_eq!(detect_kinds("a.csv", "user,location\na,Kobe\n"), [InputKind::Labels]);
    assert_eq!(
        detect_kinds("a.csv", "user,location,description,text\na,Kobe,hi,hello\n"),
        [InputKind::Posts]
    );
}

fn generate_post() -> impl Strategy<Value = String> {
    ("[1-4]", "([aAbc]|)", "([1-5]|[ab]|)", "(RT )?(@[aAbBcdD] ){0,2}hi", "(那覇市|月|)")
        .prop_map(|(user, handle, reply, text, location)| [user, handle, reply, text, location].join("\t"))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn result_is_independent_of_row_order(
        (rows, shuffled) in proptest::collection::vec(generate_post(), 1..12).prop_flat_map(|rows| (Just(rows.clone()), Just(rows).prop_shuffle()))
    ) {
        let load_rows = |rows: &[String]| {
            let loaded = load_dump(format!("user_id\tscreen_name\treply_to\ttext\tuser_location\n9\tz\t\thi @a\t月\n{}\n", rows.join("\n")));
            (describe_dataset(&loaded), loaded.import.dump, loaded.import.profiles)
        };
        prop_assert_eq!(load_rows(&rows), load_rows(&shuffled));
    }
}
