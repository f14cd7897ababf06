//! Tests reading edges and labels in common file layouts.

use encoding_rs::{EUC_JP, SHIFT_JIS};
use idokoro_areas::Level;
use idokoro_pipeline::detect_kinds;
use idokoro_schema::{ColumnRole, Input, InputConfig, InputKind, ReadErrorKind, ReadOptions, Reason};
use rust_xlsxwriter::{Workbook, XlsxError};

use crate::harness::{
    BASELINE, EDGES, LABELS, MemoryFiles, compress_gzip, describe_dataset, get_file_report, list_diagnostics,
    load_and_describe,
};

#[test]
fn every_layout_yields_same_edges() {
    for text in [
        "p,a\nq,b",
        "p\ta\rq\tb\r",
        "p  a\n q\tb \n",
        "p|a\r\nq|b\r\n\u{1A}",
        "sep=;\nFrom;To\np;a\nq;b\n",
        "target,source\na,p\nb,q\n",
        "user,follower\na,p\nb,q\n",
        "user_id,friend_id\np,a\nq,b\n",
        "Id,Source,Target,Type\n0,p,a,Directed\n1,q,b,Directed\n",
        ",source,target\n0,p,a\n1,q,b\n",
        "\"source\" \"target\"\n\"1\" \"p\" \"a\"\n\"2\" \"q\" \"b\"\n",
        "フォロー先ID,備考,フォロー元ID\na,\"two\nlines, and a comma\",p\nb,,q\n",
        "\"p\", \"a\"\n=\"q\",\u{3000}b\u{A0}\n",
        "# a graph from A to B\n# target source\na p\nb q\n",
        "node1,node2\np,a\nq,b\n",
        "u,v,weight\np,a,1\nq,b,2\n",
        "p,a\nq,b,1\nq,b,1\n",
        "[\n {\"source\": \"p\",\n  \"target\": \"a\"},\n {\"source\": \"q\", \"target\": \"b\"}\n]",
        "source,target,note\np,a,x\0y\nq,b,\n",
        "% sym unweighted\np a 1\nq b 1\n",
        "Follows, March,\n,,\nsource,target,\np,a,\n,,\nsource,target,\nq,b,\nTotal,,\n",
        "{\"target\":\"a\",\"source\":\"p\"}\n\n{\"source\":\"q\",\"weight\":2,\"target\":\"b\"}\n",
        "{\"from\":{\"id\":\"p\"},\"to\":{\"id\":\"a\"}}\n{\"from\":{\"id\":\"q\"},\"to\":{\"id\":\"b\"}}\n",
        "[\"p\",\"a\"]\n[\"q\",\"b\"]\n",
    ] {
        assert_eq!(load_and_describe(InputKind::Edges, text), BASELINE, "{text:?}");
    }
    assert_eq!(load_and_describe(InputKind::Edges, "# licence\n\n".repeat(2000) + EDGES), BASELINE);
    assert_eq!(
        load_and_describe(InputKind::Edges, [compress_gzip("p,a\n"), compress_gzip("q,b\n")].concat()),
        BASELINE
    );
}

#[test]
fn every_location_notation_yields_same_homes() {
    for text in [
        "a,13101\nb,27127\n",
        "a,１３１０１\nb,27127.0\n",
        "a,131016\nb,271276\n",
        "a,131016\nb,27127\n",
        "a,千代田区\nb,大阪市 北区\n",
        "id,name,city\na,Alice,chiyoda-ku\nb,Bob,\"Kita-ku, Osaka-shi\"\n",
        "都道府県,市区町村,ユーザーID\n東京都,東京都千代田区,a\n大阪府,大阪市北区,b\n",
        "user;経度(度);緯度(度)\na;139,7528;35,6852\nb;135,4983;34,7055\n",
        "a 139.7528 35.6852\nb 135.4983 34.7055\n",
        "user,home\na,\"35.6852, 139.7528\"\nb,27101\n",
        "{\"user\":\"a\",\"area\":13101}\n{\"user\":\"b\",\"lat\":34.7055,\"lon\":135.4983}\n",
    ] {
        assert_eq!(load_and_describe(InputKind::Labels, text), BASELINE, "{text:?}");
    }
}

#[test]
fn japanese_text_is_read_in_any_encoding_even_after_a_long_ascii_start() {
    let padding = "# padding\n".repeat(60_000);
    for labels in [
        "a,東京都千代田区\nb,大阪府大阪市北区\n".to_owned(),
        format!("a,13101\n{padding}b,大阪府大阪市北区\n"),
    ] {
        assert_eq!(load_and_describe(InputKind::Labels, SHIFT_JIS.encode(&labels).0), BASELINE);
        assert_eq!(load_and_describe(InputKind::Labels, EUC_JP.encode(&labels).0), BASELINE);
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let utf16: Vec<_> = format!("\u{FEFF}{labels}").encode_utf16().flat_map(to_bytes).collect();
            assert_eq!(load_and_describe(InputKind::Labels, utf16), BASELINE);
        }
    }
}

#[test]
fn selects_worksheet_per_input_kind_and_reports_rounded_ids() -> Result<(), XlsxError> {
    let mut workbook = Workbook::new();
    workbook
        .add_worksheet()
        .write(0, 0, "Homes")?
        .write_row(2, 1, ["user", "area"])?
        .write(3, 1, "a")?
        .write(3, 2, 1101)?;
    workbook
        .add_worksheet()
        .write_row(0, 0, ["source", "target"])?
        .write_column(1, 0, [7.0, 8.15e17])?
        .write_column(1, 1, ["a"; 2])?;
    let bytes = workbook.save_to_buffer()?;
    let loaded = MemoryFiles::default()
        .with_file(InputKind::Edges, &bytes)
        .with_file(InputKind::Labels, &bytes)
        .load_dataset();
    assert_eq!(describe_dataset(&loaded), "7>a a=01101");
    assert_eq!(
        list_diagnostics(get_file_report(&loaded, InputKind::Edges)),
        [(Reason::Header, vec![1]), (Reason::RoundedId, vec![3])]
    );

    workbook.add_worksheet().write_row(0, 0, ["source", "target"])?;
    assert!(matches!(
        MemoryFiles::with_baseline()
            .with_file(InputKind::Edges, workbook.save_to_buffer()?)
            .expect_read_error()
            .1,
        ReadErrorKind::AmbiguousSheet(_)
    ));
    Ok(())
}

#[test]
fn duplicate_first_row_is_not_a_header() {
    assert_eq!(load_and_describe(InputKind::Edges, "p,a\np,a\n"), "a=13101 b=27127 p>a");
}

#[test]
fn preserves_ids_as_text() {
    let edges =
        "{\"source\":123456789012345678901234,\"target\":\"a\"}\n{\"source\":\"NA\",\"target\":\"null\"}\n";
    assert_eq!(
        load_and_describe(InputKind::Edges, edges),
        "123456789012345678901234>a NA>null a=13101 b=27127"
    );
    assert_eq!(
        load_and_describe(InputKind::Edges, "friend,a\nb,friend\n"),
        "a=13101 b=27127 b>friend friend>a"
    );
}

#[test]
fn similar_ids_stay_distinct_and_are_reported() {
    let loaded =
        MemoryFiles::with_baseline().with_file(InputKind::Edges, "が,a\nか\u{3099},b\nq,Ａ\n").load_dataset();
    assert_eq!(describe_dataset(&loaded), "a=13101 b=27127 q>Ａ が>a が>b");
    assert_eq!(loaded.import.lookalikes, [["a", "Ａ"]]);
    assert!(MemoryFiles::with_baseline().load_dataset().import.lookalikes.is_empty());
}

#[test]
fn reports_every_skipped_row_with_line_number() {
    let edges = "Title\nsource,target\np,a\n\n# note\np\np,p\nq,b,c\np,a\n,a\n\"q\",b\nq,b\n";
    let loaded = MemoryFiles::with_baseline().with_file(InputKind::Edges, edges).load_dataset();
    let report = get_file_report(&loaded, InputKind::Edges);
    let expected = [
        (Reason::Header, vec![2]),
        (Reason::Title, vec![1]),
        (Reason::Comment, vec![5]),
        (Reason::Blank, vec![4]),
        (Reason::ShortRow, vec![6]),
        (Reason::ExtraCells, vec![8]),
        (Reason::MissingId, vec![10]),
        (Reason::SelfLoop, vec![7]),
        (Reason::RepeatedEdge, vec![9, 12]),
    ];
    assert_eq!((report.rows, report.kept, list_diagnostics(report)), (12, 2, expected.into()));
}

#[test]
fn direction_can_be_reversed_or_dropped_and_levels_merged() {
    let inputs = MemoryFiles::with_baseline().with_file(InputKind::Edges, "p,a\nb,q\nq,b\n");
    let load_graph = |setup: InputConfig| {
        describe_dataset(&inputs.load_with_config(&setup).expect("the files can be read"))
    };
    assert_eq!(
        load_graph(InputConfig { reversed: true, level: Level::City, ..inputs.build_config() }),
        "a=13101 a>p b=27100 b>q q>b"
    );
    assert_eq!(
        load_graph(InputConfig { undirected: true, level: Level::Prefecture, ..inputs.build_config() }),
        "a=13000 a>p b=27000 b>q p>a q>b"
    );
}

#[test]
fn unknown_columns_require_explicit_selection() {
    let edges = "when,who,whom\n1,p,a\n2,q,b\n";
    let as_header = ReadOptions { header: Some(true), ..ReadOptions::default() };
    let (line, cause) = MemoryFiles::with_baseline()
        .with_file_and_choice(InputKind::Edges, edges, as_header)
        .expect_read_error();
    assert!(matches!(
        (line, cause),
        (Some(1), ReadErrorKind::UnknownColumn { role: ColumnRole::Source, .. })
    ));

    let select_columns = |target: &str| ReadOptions {
        columns: [(ColumnRole::Source, "who".into()), (ColumnRole::Target, target.into())].into(),
        ..ReadOptions::default()
    };
    assert_eq!(
        describe_dataset(
            &MemoryFiles::with_baseline()
                .with_file_and_choice(InputKind::Edges, edges, select_columns("3"))
                .load_dataset()
        ),
        BASELINE
    );
    assert_eq!(
        MemoryFiles::with_baseline()
            .with_file_and_choice(InputKind::Edges, edges, select_columns("4"))
            .expect_read_error()
            .1,
        ReadErrorKind::NoSuchColumn("4".into())
    );
}

#[test]
fn rejects_unusable_files_with_specific_error() {
    let get_error =
        |kind, content: &[u8]| MemoryFiles::with_baseline().with_file(kind, content).expect_read_error();
    assert_eq!(get_error(InputKind::Edges, b""), (None, ReadErrorKind::Empty));
    assert_eq!(get_error(InputKind::Edges, b"source,target\n"), (None, ReadErrorKind::NoUsableRows(None)));
    assert_eq!(get_error(InputKind::Edges, b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR"), (None, ReadErrorKind::Binary));
    assert_eq!(get_error(InputKind::Edges, b"p,a\nq,\"b\nr,c\n"), (Some(2), ReadErrorKind::UnclosedQuote));
    assert_eq!(
        get_error(InputKind::Edges, b"p,a\nq,\"b\nr,c\"\ns,d\n"),
        (Some(2), ReadErrorKind::StrayQuote { rows: 2 })
    );
    assert_eq!(get_error(InputKind::Edges, b"{\n\"edges\": []\n}"), (None, ReadErrorKind::JsonDocument));
    assert_eq!(
        get_error(InputKind::Edges, LABELS.as_bytes()),
        (Some(1), ReadErrorKind::WrongKind { expected: InputKind::Edges, found: InputKind::Labels })
    );
    assert_eq!(
        get_error(InputKind::Labels, EDGES.as_bytes()),
        (Some(1), ReadErrorKind::WrongKind { expected: InputKind::Labels, found: InputKind::Edges })
    );
    assert!(matches!(
        get_error(InputKind::Labels, b"a,99999\n"),
        (Some(1), ReadErrorKind::AreaMismatch { .. })
    ));
}

#[test]
fn detects_input_kind_of_dropped_file() {
    for (name, content, kind) in [
        ("labels.csv", EDGES, InputKind::Edges),
        ("1.csv", LABELS, InputKind::Labels),
        ("1.csv", "1 2\n3 4\n", InputKind::Edges),
        ("1.csv", "1 13101\n3 渋谷区\n", InputKind::Labels),
        ("1.csv", "user,time,lat,lon\n", InputKind::Posts),
        ("1.csv", "code,name,lat,lon,parent\n", InputKind::Areas),
        ("1.json", "{\"type\":\"FeatureCollection\"}", InputKind::Areas),
    ] {
        assert_eq!(detect_kinds(Input::from_bytes(name, content)), Ok(vec![kind]), "{content}");
    }
}
