//! Property tests: arbitrary bytes never cause a panic, and row counts are always consistent.

use idokoro_pipeline::{detect_kinds, preview_file};
use idokoro_schema::{Input, InputKind, ReadOptions, Record, RowStatus};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use strum::VariantArray;

use crate::harness::{
    EDGES, LABELS, MemoryFiles, build_zip, compress_gzip, describe_dataset, get_file_report, read_parquet,
};

/// Tokens that are significant to at least one reader.
const TOKENS: &[&str] = &[
    "a",
    "p",
    "13101",
    "12211",
    "011011",
    "府中市",
    "35.68",
    "139.75",
    "1E+9",
    "1e+05",
    "101.0",
    "NA",
    "source",
    "target",
    "user",
    "area",
    "code",
    "lat",
    "lon",
    ",",
    ",",
    ",",
    "\t",
    ";",
    " ",
    "\n",
    "\n",
    "\n",
    "\r",
    "\"",
    "#",
    "=",
    "'",
    "{",
    "}",
    "[",
    "]",
    ":",
    "\u{FEFF}",
    "{\"user\":{\"id\":1},\"geo\":",
    "{\"type\":\"FeatureCollection\",\"features\":[",
    "18446744073709551615",
];

fn build_valid_files() -> Vec<Vec<u8>> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().write_row(0, 0, ["a", "13101"]).expect("the value is within the limit");
    let geojson = r#"{"type":"FeatureCollection","features":[{"type":"Feature","id":1,"properties":{},
        "geometry":{"type":"Polygon","coordinates":[[[139,35],[140,35],[140,36],[139,35]]]}}]}"#;
    vec![
        EDGES.into(),
        LABELS.into(),
        compress_gzip(EDGES),
        build_zip(&[("a.csv", EDGES), ("b.csv", LABELS)]),
        read_parquet("edges-none"),
        read_parquet("edges-snappy"),
        read_parquet("edges-zstd-polars"),
        read_parquet("edges-gzip-v2"),
        read_parquet("posts"),
        r#"[{"source": "p", "target": {"id": 1}}, ["q", "b"]]"#.into(),
        geojson.into(),
        workbook.save_to_buffer().expect("the value is within the limit"),
    ]
}

fn list_tool_fixtures() -> Vec<Vec<u8>> {
    let graphs = crate::graphs::read_graph_fixtures().into_iter().map(|(_, bytes)| bytes);
    graphs.chain(crate::posts::FILES.map(Vec::from)).collect()
}

fn generate_file() -> impl Strategy<Value = Vec<u8>> {
    let random_tokens = (select(&["", EDGES, LABELS][..]), vec(select(TOKENS), 0..60))
        .prop_map(|(start, tokens)| [start, &tokens.concat()].concat().into_bytes());
    let damaged = (
        prop_oneof![select(build_valid_files()), select(list_tool_fixtures())],
        vec(any::<(Index, u8)>(), 1..4),
    )
        .prop_map(|(mut bytes, changes)| {
            changes.into_iter().for_each(|(index, byte)| *index.get_mut(&mut bytes) = byte);
            bytes
        });
    prop_oneof![1 => vec(any::<u8>(), 0..200), 4 => random_tokens, 4 => damaged]
}

fn generate_row() -> impl Strategy<Value = String> {
    let cells = select(&["a", "b", "p", "13101", "04423", "府中市", "8.1E+17", "", "#"][..]);
    vec(cells, 0..4).prop_map(|cells| cells.join(","))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn arbitrary_bytes_never_panic_or_miscount_rows(bytes in generate_file(), kind in select(InputKind::VARIANTS)) {
        let input = || Input::from_bytes("any", bytes.clone());
        drop((preview_file(input(), kind, &ReadOptions::default()), detect_kinds(input()), Record::from_input(input())));

        let posts = MemoryFiles::default().with_file(InputKind::Edges, EDGES).with_file(InputKind::Posts, LABELS);
        let inputs = if matches!(kind, InputKind::Posts | InputKind::Bots) { posts } else { MemoryFiles::with_baseline() }.with_file(kind, &bytes);
        let mut setup = inputs.build_config();
        setup.labelling.min_posts = 1;
        for file in inputs.load_with_config(&setup).iter().flat_map(|loaded| &loaded.import.files) {
            prop_assert_eq!(RowStatus::VARIANTS.iter().map(|&status| file.count_rows(status)).sum::<u64>(), file.rows);
        }
    }

    #[test]
    fn every_line_has_one_status(rows in vec(generate_row(), 0..25), kind in select(&[InputKind::Edges, InputKind::Labels][..])) {
        let start = if kind == InputKind::Edges { "source,target\nq,z\n" } else { "user,area\nz,27127\n" };
        let inputs = MemoryFiles::default().with_file(InputKind::Edges, "q,z").with_file(InputKind::Labels, "z,27127");
        // Enough valid rows that the irregular ones are never the majority.
        let valid_rows = start.lines().last().map(|row| format!("{row}\n")).unwrap_or_default().repeat(60);
        let loaded = inputs.with_file(kind, format!("{start}{valid_rows}{}", rows.iter().map(|row| format!("{row}\n")).collect::<String>())).load_dataset();
        let report = get_file_report(&loaded, kind);

        let mut logged_lines: Vec<_> = report.findings.values().flat_map(|finding| &finding.notes).map(|note| note.line).collect();
        logged_lines.sort_unstable();
        logged_lines.dedup();
        prop_assert_eq!(logged_lines.len() as u64 + report.kept, rows.len() as u64 + 62);
        let stats = loaded.data.compute_stats();
        let used = if kind == InputKind::Edges { stats.follows } else { stats.labelled };
        prop_assert_eq!(used as u64, report.kept + report.count_rows(RowStatus::Remapped));
    }

    /// Runs of plain rows use the reader's fast path, except with CR line endings, which serve as the reference.
    #[test]
    fn fast_path_matches_slow_path_on_irregular_rows(
        irregular_rows in vec("([a1]|07|source|target|8.15E\\+17|\"b\"|é|NA|#|'|[,, \t]){0,6}", 0..12),
        delimiter in select(vec![",", "\t", " "]),
        extra in select(vec!["", ",weight"]),
        ending in select(vec!["\n", "\r\n"]),
    ) {
        let generate_plain_rows = |count| (0..count).map(|row| format!("a,{row}{}", extra.replace("weight", "1")));
        let spaced_out = irregular_rows.iter().flat_map(|row| generate_plain_rows(300).chain([row.clone(), row.clone() + extra]));
        let rows: Vec<_> = [format!("source,target{extra}")].into_iter().chain(generate_plain_rows(1000)).chain(spaced_out).collect();
        let load_with_ending = |ending| {
            let inputs = MemoryFiles::with_baseline().with_file(InputKind::Edges, rows.join(ending).replace(',', delimiter));
            inputs.load_with_config(&inputs.build_config()).map(|loaded| (describe_dataset(&loaded), loaded.import))
        };
        prop_assert_eq!(load_with_ending(ending), load_with_ending("\r"));
    }
}
