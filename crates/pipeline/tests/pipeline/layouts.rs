//! Tests layout detection for plain tables. An ambiguous layout must be an error that asks the user to choose.

use idokoro_engine::{Goal, Job, Task};
use idokoro_pipeline::preview_file;
use idokoro_schema::{
    ColumnRole, Delimiter, Input, InputKind, JobError, ReadErrorKind, ReadOptions, Reason, format_command,
};

use crate::harness::{
    BASELINE, MemoryFiles, describe_dataset, get_file_report, list_diagnostics, load_and_describe,
};

fn get_error_kind(kind: InputKind, content: &str) -> ReadErrorKind {
    MemoryFiles::with_baseline().with_file(kind, content).expect_read_error().1
}

fn preview_rows(kind: InputKind, content: &str) -> Vec<Vec<String>> {
    preview_file(Input::from_bytes("any", content), kind, &ReadOptions::default())
        .expect("the preview succeeds")
        .rows
}

#[test]
fn detects_delimiter_that_yields_consistent_rows() {
    for edges in [
        "p;a;1,5\nq;b;2,5\n",
        "p,a,one;two\nq,b,three;four\n",
        "p a x,y\nq b z\n",
        "p , a\nq , b\n",
        "// made by hand\n```json\n[[\"p\",\"a\"],\n[\"q\",\"b\"]]\n```\n",
        "source,target,text\np,a,\"one\n#two\"\nq,b,\"a b\nc d\ne f\"\n",
        "p,a,\nq,b,x\nq,b,\n",
    ] {
        assert_eq!(load_and_describe(InputKind::Edges, edges), BASELINE, "{edges:?}");
    }
    assert_eq!(preview_rows(InputKind::Edges, "1, 5\n2, 6\n")[0], ["1", "5"]);
    assert_eq!(preview_rows(InputKind::Edges, "Ann Lee,Bo Li\nCy Wu,Bo Li\n")[0], ["Ann Lee", "Bo Li"]);
    assert_eq!(preview_rows(InputKind::Edges, "Lee, Ann\tLi, Bo\n")[0], ["Lee, Ann", "Li, Bo"]);
    assert_eq!(
        preview_rows(InputKind::Posts, "text\none, two three\n#four\n\"five\nsix\"\n"),
        [["one, two three"], ["#four"], ["five\nsix"]]
    );
}

#[test]
fn ambiguous_delimiter_requires_explicit_selection() {
    let edges = "p,1|a\nq,2|b\n";
    assert_eq!(
        get_error_kind(InputKind::Edges, edges),
        ReadErrorKind::AmbiguousDelimiter([Delimiter::Comma, Delimiter::Bar])
    );
    let choice = ReadOptions { delimiter: Some(Delimiter::Bar), ..ReadOptions::default() };
    assert_eq!(
        describe_dataset(
            &MemoryFiles::with_baseline()
                .with_file_and_choice(InputKind::Edges, edges, choice)
                .load_dataset()
        ),
        "a=13101 b=27127 p,1>a q,2>b"
    );
}

#[test]
fn generated_command_has_per_file_read_options() {
    let choice = ReadOptions {
        encoding: Some("Shift_JIS".into()),
        delimiter: Some(Delimiter::Bar),
        sheet: Some("my follows".into()),
        ..ReadOptions::default()
    };
    let setup =
        MemoryFiles::with_baseline().with_file_and_choice(InputKind::Edges, "", choice).build_config();
    let words = shlex::split(&format_command(&setup, &Job::new(Task::Homes, Goal::Evaluate)))
        .expect("the command is validly quoted");
    let expected = [
        "--edges=edges",
        "--encoding=edges=Shift_JIS",
        "--delimiter=edges=bar",
        "--sheet=edges=my follows",
        "--labels=labels",
    ];
    assert_eq!(words[3..8], expected);
}

#[test]
fn row_names_and_numbered_columns_are_not_users() {
    for edges in [
        "\"V1\" \"V2\"\n\"7\" \"p\" \"a\"\n\"3\" \"q\" \"b\"\n",
        "\"from\",\"to\"\n\"x\",\"p\",\"a\"\n\"y\",\"q\",\"b\"\n",
        "from\tto\n1\tp\ta\n2\tq\tb\n",
        "source,target\np,a,1\nq,b,2\n",
        ",0,1\n4,p,a\n9,q,b\n",
        "0,1\np,a\nq,b\n",
    ] {
        assert_eq!(load_and_describe(InputKind::Edges, edges), BASELINE, "{edges:?}");
    }
    assert_eq!(
        load_and_describe(InputKind::Edges, "source,target\n1,a,0.5\n2,b,1\n"),
        "1>a 2>b a=13101 b=27127"
    );
    assert_eq!(get_error_kind(InputKind::Edges, "from,to\n2,p,a\n5,q,b\n"), ReadErrorKind::ShortHeader);
}

#[test]
fn numbers_that_r_and_pandas_wrote_are_ids_unless_digits_were_lost() {
    let exact = ["101.0", "1e+05", "2.5e+07", "3.000000000000000000e+00"];
    let lost = ["1.23457E+11", "1E+11", "1.23457e+11", "1e+18", "9007199254740994.0"];
    let rows = exact.iter().chain(&lost).chain(&["NA", "nan"]).map(|id| format!("{id},a\n"));
    let loaded = MemoryFiles::with_baseline()
        .with_file(InputKind::Edges, format!("source,target\n{}", rows.collect::<String>()))
        .load_dataset();
    assert_eq!(describe_dataset(&loaded), "3>a 101>a 100000>a 25000000>a a=13101 b=27127");
    let expected = [
        (Reason::Header, vec![1]),
        (Reason::MissingId, vec![11, 12]),
        (Reason::RoundedId, (6..=10).collect()),
    ];
    assert_eq!(list_diagnostics(get_file_report(&loaded, InputKind::Edges)), expected);

    assert_eq!(load_and_describe(InputKind::Edges, "1.01E+02,a\n1.23E+05,b\n"), "101>a a=13101 b=27127");
    assert_eq!(load_and_describe(InputKind::Edges, "1.0,a\n1.10,b\n"), "1.0>a 1.10>b a=13101 b=27127");
    assert_eq!(
        load_and_describe(InputKind::Edges, "\"from\",\"to\"\n\"NA\",\"a\"\nNA,\"b\"\n"),
        "NA>a a=13101 b=27127"
    );
    assert_eq!(load_and_describe(InputKind::Edges, "from,to\nnan,a\nNA,b\n"), "a=13101 b=27127 nan>a");
    let long: String = (0..5000).map(|user| format!("{user},a\n")).collect();
    assert_eq!(
        load_and_describe(InputKind::Edges, format!("{long}NA,b\n")),
        load_and_describe(InputKind::Edges, long)
    );
}

#[test]
fn full_row_with_comment_prefix_is_data() {
    for edges in ["source,target\n#p,a\n# a note, this\n#note\n%q,b\n", "#p,a\nq,b\n%q,b\n"] {
        assert_eq!(
            load_and_describe(InputKind::Edges, edges).replace(" q>b", ""),
            "#p>a %q>b a=13101 b=27127",
            "{edges:?}"
        );
    }
    assert_eq!(load_and_describe(InputKind::Edges, "#from,to\np,a\n#from,to\nq,b\n"), BASELINE);
}

#[test]
fn distinguishes_stray_quote_from_quoted_text() {
    let stray = "source,target,note\np,a,\"oh\nq,b,\nr,b,12\"\n";
    assert_eq!(
        MemoryFiles::with_baseline().with_file(InputKind::Edges, stray).expect_read_error(),
        (Some(2), ReadErrorKind::StrayQuote { rows: 3 })
    );
    let unclosed = "\"source\",\"target\",\"note\"\n\"p\",\"a\",\"oh\n\"q\",\"b\",\"no\"\n";
    assert_eq!(get_error_kind(InputKind::Edges, unclosed), ReadErrorKind::StrayQuote { rows: 2 });
    assert_eq!(
        load_and_describe(
            InputKind::Edges,
            "source,target,note\np,a,\"well,\nif so, no, maybe\"\nq,b,\"so,\ny,z,w\"\n"
        ),
        BASELINE
    );
}

#[test]
fn implausible_positional_columns_require_explicit_selection() {
    for edges in ["p,a,b,c,d\nq,b,c,d,e\n", "p,2011-03-11,a\nq,2011-03-12,b\n", "e1,p,a\ne2,a,p\ne3,b,a\n"] {
        assert!(
            matches!(
                get_error_kind(InputKind::Edges, edges),
                ReadErrorKind::UnknownColumn { role: ColumnRole::Source, .. }
            ),
            "{edges:?}"
        );
    }
    assert_eq!(get_error_kind(InputKind::Edges, "<?xml version=\"1.0\"?>\n<a b>\n"), ReadErrorKind::Markup);
}

#[test]
fn fails_if_most_rows_are_rejected() {
    let edges = "source,target\np,a\nq,b,c,d\nr,b,c,d\ns,b,c,d,e,f\nt,a\nu,a\nv,a\n";
    assert!(matches!(
        get_error_kind(InputKind::Edges, edges),
        ReadErrorKind::MostlyUnusable { lost: 3, rows: 7, reason: Reason::ExtraCells, .. }
    ));

    let labels = "a,松本,13101\nb,Xy,13101\nc,Qz,13101\nd,Wq,13101\n";
    assert!(matches!(
        get_error_kind(InputKind::Labels, labels),
        ReadErrorKind::MostlyUnusable { lost: 3, rows: 4, .. }
    ));
    // A column with a recognized heading is accepted, however few of its values are valid.
    assert_eq!(load_and_describe(InputKind::Labels, format!("user,home,x\n{labels}")), "a=20202 p>a q>b");
}

#[test]
fn disjoint_ids_error_lists_ids_of_each_file() {
    let inputs = MemoryFiles::with_baseline()
        .with_file(InputKind::Edges, "x,y\n")
        .with_file(InputKind::Posts, "user,area\nz,13101\n");
    let result = pollster::block_on(idokoro_pipeline::load_posts(
        &inputs.build_config(),
        &inputs,
        &idokoro_engine::NoProgress,
    ));
    let Err(JobError::NoMatchingIds { edge_ids, label_ids, .. }) = result else {
        panic!("the files share no user")
    };
    assert_eq!([edge_ids.join(" "), label_ids.join(" ")], ["x y", "z"]);
}
