//! Tests that corrupt binary files fail without a panic, because a browser cannot catch one.

use idokoro_formats::DECODER_PANIC_DETAIL;
use idokoro_pipeline::preview_file;
use idokoro_schema::{Input, InputKind, ReadOptions};
use itertools::Itertools;

use crate::harness::{read_parquet, read_xls};

/// Returns each offset and replacement byte with which reading `file` makes a decoder panic.
fn find_panics(file: &[u8]) -> Vec<(usize, u8)> {
    let changes = file.iter().enumerate().flat_map(|(offset, &byte)| {
        [0, 0xFF, byte ^ 0x80, byte.wrapping_add(2), byte.wrapping_sub(2)].map(|value| (offset, value))
    });
    let causes_panic = |&(offset, value): &(usize, u8)| {
        let mut damaged = file.to_vec();
        damaged[offset] = value;
        let result =
            preview_file(Input::from_bytes("damaged", damaged), InputKind::Edges, &ReadOptions::default());
        format!("{:?}", result.map(|preview| preview.problem)).contains(DECODER_PANIC_DETAIL)
    };
    changes.filter(causes_panic).collect()
}

#[test]
fn no_changed_byte_makes_the_parquet_decoder_panic() {
    for name in ["encodings-v1", "encodings-v2", "edges-none", "edges-snappy", "edges-zstd-polars"] {
        assert_eq!(find_panics(&read_parquet(name)), [], "{name}");
    }
}

#[test]
fn no_changed_byte_makes_the_xls_decoder_panic() {
    assert_eq!(find_panics(&read_xls("posts")), []);
}

#[test]
fn undamaged_pages_pass_the_checks_in_every_encoding() {
    for name in ["encodings-v1", "encodings-v2"] {
        let input = Input::from_bytes(name, read_parquet(name));
        let rows =
            preview_file(input, InputKind::Edges, &ReadOptions::default()).expect("the file is valid").rows;
        let rows = rows.iter().map(|cells| cells.join(",")).collect_vec();
        assert_eq!(rows, ["p,a,abc,5,,0.5,ab", ",bbb,abd,,,1.5,", "qq,,x,900,,,cd"], "{name}");
    }
}
