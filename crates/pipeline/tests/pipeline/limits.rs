//! Tests input that exceeds a limit, and truncated input.

use idokoro_areas::MAX_AREAS;
use idokoro_schema::{InputKind, ReadErrorKind, limits};

use crate::harness::{MemoryFiles, compress_gzip};

fn get_edges_error(edges: impl AsRef<[u8]>) -> (Option<u64>, ReadErrorKind) {
    MemoryFiles::with_baseline().with_file(InputKind::Edges, edges).expect_read_error()
}

#[test]
fn rejects_truncated_gzip() {
    let compressed = compress_gzip((0..3000).map(|user| format!("{user},a\n")).collect::<String>());
    for length in [2, 12, compressed.len() / 2, compressed.len() - 9, compressed.len() - 1] {
        assert_eq!(get_edges_error(&compressed[..length]).1, ReadErrorKind::CorruptGzip, "{length} bytes");
    }
}

#[test]
fn each_limit_has_distinct_error() {
    let long = "x".repeat(limits::MAX_LINE_BYTES as usize);
    assert_eq!(get_edges_error(format!("p,a\np,{long}\n")), (Some(2), ReadErrorKind::LineTooLong));
    assert_eq!(
        get_edges_error(format!("p,a{}\n", ",".repeat(limits::MAX_COLUMNS))),
        (Some(1), ReadErrorKind::TooManyColumns)
    );

    let build_nested_row = |depth| {
        format!("{{\"source\":\"p\",\"target\":\"a\",\"x\":{}{}}}\n", "[".repeat(depth), "]".repeat(depth))
    };
    assert_eq!(
        get_edges_error(
            build_nested_row(limits::MAX_NESTING_DEPTH - 1) + &build_nested_row(limits::MAX_NESTING_DEPTH)
        ),
        (Some(2), ReadErrorKind::TooDeep)
    );

    let bomb = compress_gzip(format!("#{}\n", &long[..1 << 20])).repeat(80);
    assert_eq!(
        get_edges_error([compress_gzip("p,a\n"), bomb].concat()).1,
        ReadErrorKind::DecompressedTooLarge
    );

    let areas: String = (0..=MAX_AREAS).map(|code| format!("{code},x,35.5,139.5\n")).collect();
    assert_eq!(
        MemoryFiles::with_baseline().with_file(InputKind::Areas, areas).expect_read_error(),
        (Some(MAX_AREAS as u64 + 1), ReadErrorKind::TooManyAreas)
    );
}
