//! Tests reading graph files. Each fixture in `tests/graphs` was written by the tool that it is named after.

use std::fs;
use std::path::Path;

use idokoro_schema::{ColumnRole, Format, InputKind, ReadErrorKind, ReadOptions, Reason, limits};
use itertools::Itertools;
use proptest::collection::btree_map;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::harness::{LoadedDataset, MemoryFiles, describe_dataset, get_file_report, list_diagnostics};

pub fn read_graph_fixtures() -> Vec<(String, Vec<u8>)> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/graphs"))
        .expect("the directory exists");
    let files =
        entries.flatten().map(|entry| (entry.file_name().display().to_string(), fs::read(entry.path())));
    files.map(|(name, bytes)| (name, bytes.expect("reading succeeds"))).sorted().collect()
}

fn with_edges(content: impl AsRef<[u8]>) -> MemoryFiles {
    MemoryFiles::with_baseline().with_file(InputKind::Edges, content)
}

/// Describes each edge with its weight, as in `p>a:2.5`.
fn describe_weights(loaded: &LoadedDataset) -> String {
    let (users, graph) = (&loaded.data.network.users, &loaded.data.network.graph);
    let pairs = users.iter_ids().cartesian_product(users.iter_ids());
    pairs
        .filter_map(|(a, b)| {
            Some(format!("{}>{}:{}", users.get_name(a), users.get_name(b), graph.get_weight(a, b)?))
        })
        .join(" ")
}

fn select_columns(columns: &[(ColumnRole, &str)]) -> ReadOptions {
    ReadOptions {
        columns: columns.iter().map(|&(role, name)| (role, name.into())).collect(),
        ..ReadOptions::default()
    }
}

#[test]
fn every_fixture_yields_same_graph_and_attribute_labels() {
    let files = read_graph_fixtures();
    assert!(files.len() >= 15);
    for (name, bytes) in files {
        let inputs = if name.contains("labelled") {
            with_edges(&bytes).with_file(InputKind::Labels, &bytes)
        } else {
            with_edges(&bytes)
        };
        let loaded = inputs
            .load_with_config(&inputs.build_config())
            .unwrap_or_else(|failure| panic!("{name}: {failure:?}"));
        let weight = if name.ends_with(".adjlist") { 1.0 } else { 2.5 };
        let expected = match name.contains("undirected") {
            true => format!("a>p:{weight} b>髙&橋:1 p>a:{weight} 髙&橋>b:1"),
            false => format!("p>a:{weight} 髙&橋>b:1"),
        };
        assert_eq!(describe_weights(&loaded), expected, "{name}");
        assert!(
            describe_dataset(&loaded).contains("a=13101") && describe_dataset(&loaded).contains("b=27127"),
            "{name}"
        );
        assert_eq!(
            loaded.data.network.users.find_user("lone").is_some(),
            !name.contains("edgelist"),
            "{name}"
        );
    }
}

#[test]
fn rejects_truncated_graph_file() {
    let nested =
        read_graph_fixtures().into_iter().filter(|(name, _)| name.ends_with("ml") || name.ends_with("gexf"));
    for (name, bytes) in nested {
        let (_, cause) = with_edges(&bytes[..bytes.len() - 12]).expect_read_error();
        assert!(
            matches!(cause, ReadErrorKind::Truncated(_) | ReadErrorKind::InvalidGraph(..)),
            "{name}: {cause:?}"
        );
    }
}

#[test]
fn enforces_nesting_and_size_limits() {
    let (deep, long) = (limits::MAX_NESTING_DEPTH + 1, "x".repeat(limits::MAX_LINE_BYTES as usize + 1));
    for (content, cause) in [
        (format!("<graphml>{}", "<graph>".repeat(deep)), ReadErrorKind::TooDeep),
        (format!("graph [ node [ {}", "a [ ".repeat(deep)), ReadErrorKind::TooDeep),
        (format!("<gexf><node id=\"{long}\"/></gexf>"), ReadErrorKind::LineTooLong),
        (format!("graph [ label \"{long}\" ]"), ReadErrorKind::LineTooLong),
    ] {
        assert_eq!(with_edges(content).expect_read_error().1, cause);
    }
    let entity_expansion =
        "<!DOCTYPE graphml [<!ENTITY a \"aa\">]><graphml><graph><node id=\"&a;\"/></graph></graphml>";
    assert!(matches!(with_edges(entity_expansion).expect_read_error().1, ReadErrorKind::InvalidGraph(..)));
}

#[test]
fn ignores_gephi_layout_attributes_and_reads_edge_direction() {
    let graphml = r#"<?xml version="1.0" encoding="Shift_JIS"?><graphml><key attr.name="label" for="node" id="label"/>
        <key attr.name="x" for="node" id="x"/><key attr.name="y" for="node" id="y"/>
        <key attr.name="location" for="node" id="0"><default>27127</default></key><graph edgedefault="directed">
        <node id="a"><data key="label">松本</data><data key="x">139.7</data><data key="y">35.6</data></node>
        <node id="b"><data key="label">松本</data><data key="0"><![CDATA[千代田区]]></data></node>
        <edge source="p" target="a" directed="false"/><edge source="q" target="b"/></graph></graphml>"#;
    let bytes = encoding_rs::SHIFT_JIS.encode(graphml).0;
    assert_eq!(
        describe_dataset(&with_edges(&bytes).with_file(InputKind::Labels, &bytes).load_dataset()),
        "a=27127 a>p b=13101 p>a q>b"
    );

    let gml = "graph\n[\n Creator Gephi\n node [ id 1 label \"A\" graphics [ x 1 ] ]\n edge [ source 1 target \"a\" value 3.0 directed 1 ]\n]";
    assert_eq!(describe_weights(&with_edges(gml).load_dataset()), "1>a:3");
    let gexf = r#"<gexf><graph><edges><edge source="p" target="a"/><edge source="q" target="b" type="directed"/></edges></graph></gexf>"#;
    assert_eq!(describe_weights(&with_edges(gexf).load_dataset()), "a>p:1 p>a:1 q>b:1");

    let table = "Source,Target,Type,Weight\na,p,Undirected,\"0,5\"\nq,b,Directed,heavy\nq,b,Directed,0.5\n";
    for choice in
        [ReadOptions::default(), select_columns(&[(ColumnRole::Source, "1"), (ColumnRole::Target, "2")])]
    {
        let loaded =
            MemoryFiles::with_baseline().with_file_and_choice(InputKind::Edges, table, choice).load_dataset();
        assert_eq!(describe_weights(&loaded), "a>p:0.5 p>a:0.5 q>b:1");
        let expected =
            [(Reason::Header, vec![1]), (Reason::RepeatedEdge, vec![4]), (Reason::UnreadableWeight, vec![3])];
        assert_eq!(list_diagnostics(get_file_report(&loaded, InputKind::Edges)), expected);
    }
}

#[test]
fn duplicate_node_labels_require_explicit_id_columns() {
    let net = "*Vertices 3\n1 \"Ken\"\n2 \"Ken\"\n3 \"a\"\n*Arcs\n1 3\n";
    assert_eq!(
        with_edges(net).expect_read_error(),
        (Some(3), ReadErrorKind::RepeatedNodeLabel("Ken".into()))
    );
    let by_number = select_columns(&[(ColumnRole::Source, "source_id"), (ColumnRole::Target, "target")]);
    assert_eq!(
        describe_weights(
            &MemoryFiles::with_baseline()
                .with_file_and_choice(InputKind::Edges, net, by_number)
                .load_dataset()
        ),
        "1>a:1"
    );
    assert_eq!(
        with_edges("*Vertices 2\n1 a\n*Arcs\n1 2\n").expect_read_error(),
        (Some(4), ReadErrorKind::UndeclaredNode("2".into()))
    );
}

#[test]
fn reads_pajek_lists_and_matrices() {
    let vertices = "% note\n*Network n\n*Vertices 3\n1 p\n2 a\n3 b\n";
    for (links, expected) in [
        ("*Arcslist\n1 2 3\n", "p>a:1 p>b:1"),
        (
            "*Arcs :1 \"likes\"\n1 2 c Red\n*Edges\n1 3 2\n*Partition x\n*Vertices 3\n1\n1\n2\n",
            "b>p:2 p>a:1 p>b:2",
        ),
        ("*Matrix\n0 3 0\n0 0 0\n1 0 0\n", "b>p:1 p>a:3"),
    ] {
        assert_eq!(describe_weights(&with_edges(format!("{vertices}{links}")).load_dataset()), expected);
    }
}

#[test]
fn reads_lgl_adjacency_lists() {
    let choice = ReadOptions { format: Some(Format::Lgl), ..ReadOptions::default() };
    let inputs = MemoryFiles::with_baseline().with_file_and_choice(
        InputKind::Edges,
        "# p\na 2.5\n# q\nb\n# lone\n",
        choice,
    );
    assert_eq!(describe_weights(&inputs.load_dataset()), "p>a:2.5 q>b:1");
}

#[test]
fn detects_adjacency_matrix_or_list_only_if_unambiguous() {
    for matrix in [
        ";a;p;q\na;0;0;0\np;2;0;0\nq;0;0;0\n",
        "\"a\" \"p\" \"q\"\n\"a\" 0 0 0\n\"p\" 2 0 0\n\"q\" 0 0 0\n",
        "id,p,a\na,,\np,,2\n",
    ] {
        assert_eq!(describe_weights(&with_edges(matrix).load_dataset()), "p>a:2", "{matrix}");
    }
    assert_eq!(
        with_edges("0 1 0 0\n0 0 0 0\n0 0 0 1\n0 0 0 0\n").expect_read_error().1,
        ReadErrorKind::MatrixWithoutIds
    );
    assert_eq!(describe_weights(&with_edges("p a 3\nq b 1\np b 2\n").load_dataset()), "p>a:3 p>b:2 q>b:1");
    assert_eq!(
        describe_weights(&with_edges("p a 1299822360\nq b 1299822361\n").load_dataset()),
        "p>a:1 q>b:1"
    );

    let ambiguous = "p,a\nq,b,a\n";
    assert!(matches!(with_edges(ambiguous).expect_read_error().1, ReadErrorKind::AmbiguousFormat(_)));
    let as_list = ReadOptions { format: Some(Format::AdjacencyList), ..ReadOptions::default() };
    assert_eq!(
        describe_weights(
            &MemoryFiles::with_baseline()
                .with_file_and_choice(InputKind::Edges, ambiguous, as_list)
                .load_dataset()
        ),
        "p>a:1 q>a:1 q>b:1"
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_graph_is_the_same_in_every_format(
        ties in btree_map((0..6_usize, 0..6_usize), (1..9_u8, any::<bool>()), 0..20),
    ) {
        const USERS: [&str; 7] = ["a", "b", "007", "名前", "x y", "7", "z"];
        let ties = ties.into_iter().chain([((6, 0), (1, false))]).collect_vec();
        let format_edges = |write: &dyn Fn([usize; 2], u8, bool) -> String| {
            ties.iter().map(|&((from, to), (weight, is_directed))| write([from, to], weight, is_directed)).join("\n")
        };
        let format_nodes = |write: &dyn Fn(usize, &str) -> String| USERS.iter().enumerate().map(|(index, user)| write(index, user)).join("\n");
        let format_direction = |is_directed| if is_directed { "directed" } else { "undirected" };

        let table = format_edges(&|[a, b], weight, is| format!("{},{},{weight},{}", USERS[a], USERS[b], format_direction(is)));
        let graphml = format_edges(&|[a, b], weight, is| {
            format!("<edge source='{}' target='{}' directed='{is}'><data key='weight'>{weight}</data></edge>", USERS[a], USERS[b])
        });
        let gexf = format_edges(&|[a, b], weight, is| {
            format!("<edge source='{}' target='{}' type='{}' weight='{weight}'/>", USERS[a], USERS[b], format_direction(is))
        });
        let gml = format_edges(&|[a, b], weight, is| format!("edge [ source {a} target {b} weight {weight} directed {} ]", u8::from(is)));
        let pajek = format_edges(&|[a, b], weight, is| format!("{}\n{} {} {weight}", if is { "*Arcs" } else { "*Edges" }, a + 1, b + 1));

        let expected = describe_weights(&with_edges(format!("source,target,weight,type\n{table}")).load_dataset());
        for file in [
            format!("<graphml><graph>{graphml}</graph></graphml>"),
            format!("<gexf><graph><edges>{gexf}</edges></graph></gexf>"),
            format!("graph [ {} {gml} ]", format_nodes(&|index, user| format!("node [ id {index} label \"{user}\" ]"))),
            format!("*Vertices 7\n{}\n{pajek}", format_nodes(&|index, user| format!("{} \"{user}\"", index + 1))),
        ] {
            prop_assert_eq!(&describe_weights(&with_edges(&file).load_dataset()), &expected, "{}", file);
        }
    }
}
