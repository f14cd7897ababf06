//! Tests reading Parquet files, zip archives, workbooks and JSON arrays.

use idokoro_pipeline::{detect_kinds, preview_file};
use idokoro_schema::{Input, InputKind, Preview, ReadErrorKind, ReadOptions, Reason, limits};
use rust_xlsxwriter::{Format, Workbook, XlsxError};

use crate::harness::{
    BASELINE, EDGES, LABELS, MemoryFiles, build_zip, compress_gzip, describe_dataset, get_file_report,
    list_diagnostics, load_and_describe, read_parquet,
};

fn get_edges_error(edges: impl AsRef<[u8]>) -> (Option<u64>, ReadErrorKind) {
    MemoryFiles::with_baseline().with_file(InputKind::Edges, edges).expect_read_error()
}

fn preview_input(input: Input, kind: InputKind) -> Preview {
    preview_file(input, kind, &ReadOptions::default()).expect("the preview succeeds")
}

fn select_sheet(name: &str) -> ReadOptions {
    ReadOptions { sheet: Some(name.into()), ..ReadOptions::default() }
}

#[test]
fn reads_parquet_from_any_writer() {
    for name in ["none", "snappy", "gzip-v2", "zstd-polars", "nested"] {
        assert_eq!(
            load_and_describe(InputKind::Edges, read_parquet(&format!("edges-{name}"))),
            BASELINE,
            "{name}"
        );
    }
    let file = read_parquet("edges-snappy");
    assert_eq!(load_and_describe(InputKind::Edges, compress_gzip(&file)), BASELINE);
    assert_eq!(
        preview_input(Input::from_stream("-", std::io::Cursor::new(file.clone())), InputKind::Edges)
            .rows
            .len(),
        2
    );
    assert!(matches!(get_edges_error(&file[..file.len() - 1]).1, ReadErrorKind::CorruptParquet(_)));
    assert_eq!(get_edges_error(read_parquet("edges-brotli")).1, ReadErrorKind::ParquetCodec("BROTLI".into()));
}

#[test]
fn corrupt_parquet_bytes_do_not_abort() {
    let original = read_parquet("edges-none");
    let is_rejected = |offset: &usize| {
        let mut damaged = original.clone();
        damaged[*offset] = 127;
        let inputs = MemoryFiles::with_baseline().with_file(InputKind::Edges, damaged);
        inputs.load_with_config(&inputs.build_config()).is_err()
    };
    assert!((0..original.len()).filter(is_rejected).count() > 100);
}

#[test]
fn converts_parquet_logical_types() {
    let row = [
        "-7",
        "2011-03-11T05:46:00Z",
        "2011-03-11 14:46:00",
        "2011-03-11",
        "-0.05",
        "139.7",
        "true",
        "渋谷なう",
    ];
    assert_eq!(
        preview_input(Input::from_bytes("posts", read_parquet("posts")), InputKind::Posts).rows,
        [row]
    );

    let loaded = MemoryFiles::default()
        .with_file(InputKind::Edges, read_parquet("edges-numbers"))
        .with_file(InputKind::Labels, "101,13101")
        .load_dataset();
    assert_eq!(describe_dataset(&loaded), "101=13101 18446744073709551615>101");
    assert_eq!(
        list_diagnostics(get_file_report(&loaded, InputKind::Edges)),
        [(Reason::MissingId, vec![2]), (Reason::RoundedId, vec![3])]
    );
}

#[test]
fn selects_zip_member_for_each_input_kind() {
    let by_header = build_zip(&[
        ("README.txt", "a b"),
        ("d/1.csv", LABELS),
        ("__MACOSX/d/._2.csv", "x,y"),
        ("d/2.csv", EDGES),
    ]);
    let by_name = build_zip(&[("edges.tsv", "p\ta\nq\tb\n"), ("labels.tsv", "a\t13101\nb\t27127\n")]);
    let nested_compression =
        build_zip(&[("1.parquet", read_parquet("edges-snappy")), ("2.csv.gz", compress_gzip(LABELS))]);
    for archive in [by_header, by_name, nested_compression] {
        assert_eq!(
            describe_dataset(
                &MemoryFiles::default()
                    .with_file(InputKind::Edges, &archive)
                    .with_file(InputKind::Labels, &archive)
                    .load_dataset()
            ),
            BASELINE
        );
        assert_eq!(
            detect_kinds(Input::from_bytes("data.zip", archive)),
            Ok(vec![InputKind::Edges, InputKind::Labels])
        );
    }
}

#[test]
fn requires_selection_when_two_zip_members_match() {
    let archive = build_zip(&[("old.csv", "source,target\nx,a\n"), ("new.csv", EDGES)]);
    let sheets = vec!["old.csv".to_owned(), "new.csv".to_owned()];
    assert_eq!(get_edges_error(&archive).1, ReadErrorKind::AmbiguousSheet(sheets.clone()));
    let ambiguous_preview = preview_input(Input::from_bytes("data.zip", archive.clone()), InputKind::Edges);
    assert!(ambiguous_preview.problem.is_some() && ambiguous_preview.sheets == sheets);

    let loaded = MemoryFiles::with_baseline()
        .with_file_and_choice(InputKind::Edges, &archive, select_sheet("new.csv"))
        .load_dataset();
    assert_eq!(describe_dataset(&loaded), BASELINE);
    assert_eq!(get_file_report(&loaded, InputKind::Edges).read_as.sheet.as_deref(), Some("new.csv"));
    let missing = MemoryFiles::with_baseline()
        .with_file_and_choice(InputKind::Edges, &archive, select_sheet("x"))
        .expect_read_error()
        .1;
    assert_eq!(missing, ReadErrorKind::NoSuchSheet { chosen: "x".into(), sheets });
}

#[test]
fn corrupt_zip_never_yields_different_graph() {
    let edges: String = (0..3000).map(|user| format!("{user},a\n")).collect();
    let (original, expected) =
        (build_zip(&[("edges.csv", &edges)]), load_and_describe(InputKind::Edges, &edges));
    for offset in (50..original.len()).step_by(97) {
        let mut damaged = original.clone();
        damaged[offset] ^= 4;
        for bytes in [&damaged[..], &original[..offset]] {
            let inputs = MemoryFiles::with_baseline().with_file(InputKind::Edges, bytes);
            assert!(
                inputs
                    .load_with_config(&inputs.build_config())
                    .iter()
                    .all(|loaded| describe_dataset(loaded) == expected),
                "byte {offset}"
            );
        }
    }
    let bomb =
        build_zip(&[("edges.csv", format!("p,a\n{}", format!("# {}\n", "x".repeat(1 << 20)).repeat(70)))]);
    assert_eq!(get_edges_error(bomb).1, ReadErrorKind::DecompressedTooLarge);
}

#[test]
fn expands_merged_cells_except_titles() -> Result<(), XlsxError> {
    let mut workbook = Workbook::new();
    workbook
        .add_worksheet()
        .merge_range(0, 0, 0, 1, "Follows", &Format::new())?
        .merge_range(1, 0, 2, 0, "p", &Format::new())?
        .write_column(1, 1, ["a", "b"])?;
    assert_eq!(load_and_describe(InputKind::Edges, workbook.save_to_buffer()?), "a=13101 b=27127 p>a p>b");

    workbook.add_worksheet().set_name("Other")?.write_row(0, 0, ["q", "b"])?;
    let loaded = MemoryFiles::with_baseline()
        .with_file_and_choice(InputKind::Edges, workbook.save_to_buffer()?, select_sheet("Other"))
        .load_dataset();
    assert_eq!(describe_dataset(&loaded), "a=13101 b=27127 q>b");
    Ok(())
}

#[test]
fn json_array_can_exceed_line_length_limit() {
    let element = format!(r#"{{"source":"p","target":"a","note":"{}"}},"#, "あ".repeat(1000));
    let elements = element.repeat(limits::MAX_LINE_BYTES as usize / element.len() + 1);
    let array = format!(r#"[{elements}{{"source":"q","target":"b"}}]"#);
    assert_eq!(load_and_describe(InputKind::Edges, &array), BASELINE);
    assert_eq!(get_edges_error(&array[..array.len() - 1]), (Some(1), ReadErrorKind::InvalidJson));

    let pretty_printed =
        "{\n \"source\": \"p\",\n \"target\": \"a\"\n}\n{\n \"source\": \"q\",\n \"target\": \"b\"\n}\n";
    assert_eq!(load_and_describe(InputKind::Edges, pretty_printed), BASELINE);
    let deep = "[".repeat(limits::MAX_NESTING_DEPTH + 2) + &"]".repeat(limits::MAX_NESTING_DEPTH + 2);
    assert_eq!(get_edges_error(deep).1, ReadErrorKind::TooDeep);
}

#[test]
fn xls_workbooks_are_read_directly_and_from_archives() {
    use crate::harness::read_xls;
    assert_eq!(load_and_describe(InputKind::Edges, read_xls("edges")), BASELINE);
    assert_eq!(load_and_describe(InputKind::Labels, read_xls("labels")), BASELINE);
    assert_eq!(
        load_and_describe(InputKind::Labels, build_zip(&[("labels.xls", read_xls("labels"))])),
        BASELINE
    );
}

#[test]
fn a_compressed_file_has_no_known_uncompressed_size() {
    let get_size =
        |content: Vec<u8>| idokoro_formats::get_uncompressed_size(Input::from_bytes("edges", content));
    assert_eq!(get_size(EDGES.into()), Some(EDGES.len() as u64));
    for content in [compress_gzip(EDGES), build_zip(&[("edges.csv", EDGES)]), read_parquet("edges-snappy")] {
        assert_eq!(get_size(content), None);
    }
}
