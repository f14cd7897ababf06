//! Tests text with a corrupt byte, and explicitly selected encodings.

use encoding_rs::{EUC_JP, EUC_KR, SHIFT_JIS, UTF_8, WINDOWS_1252};
use idokoro_schema::{InputKind, JobError, ReadErrorKind, ReadOptions, Reason};

use crate::harness::{
    BASELINE, MemoryFiles, describe_dataset, get_file_report, list_diagnostics, load_and_describe,
};

fn select_encoding(encoding: &str) -> ReadOptions {
    ReadOptions { encoding: Some(encoding.into()), ..ReadOptions::default() }
}

#[test]
fn corrupt_byte_does_not_affect_other_rows() {
    let rows = "a,東京都千代田区\nb,大阪府大阪市北区\nc,北海道函館市\nd,沖縄県那覇市\n";
    for encoding in [UTF_8, SHIFT_JIS, EUC_JP] {
        let original = encoding.encode(rows).0;
        for at in (0..original.len()).filter(|&at| !original[at].is_ascii()) {
            let line = original[..at].iter().filter(|&&byte| byte == b'\n').count() as u64 + 1;
            for replacement in [&b""[..], b"?", b"\xFF"] {
                let damaged = [b"user,area\n", &original[..at], replacement, &original[at + 1..]].concat();
                let inputs = MemoryFiles::default()
                    .with_file(InputKind::Edges, "a,b\nc,d")
                    .with_file(InputKind::Labels, damaged);
                let context = format!("{} at {at}, {replacement:?}", encoding.name());
                match inputs.load_with_config(&inputs.build_config()) {
                    Ok(loaded) => assert!(loaded.data.compute_stats().labelled >= 3, "{context}"),
                    Err(JobError::Read(error)) => {
                        assert!(matches!(error.cause, ReadErrorKind::Undecodable(_)), "{context}: {error:?}");
                        assert!(encoding != UTF_8 || error.line == Some(line + 1), "{context}: {error:?}");
                    }
                    Err(other) => panic!("{context}: {other:?}"),
                }
            }
        }
    }
}

#[test]
fn reports_line_of_corrupt_byte_late_in_file() {
    let edges = ["あ,a\r\n".repeat(200_000).as_bytes(), b"\xE3\x81,b\r\n"].concat();
    let error = MemoryFiles::with_baseline().with_file(InputKind::Edges, edges).expect_read_error();
    assert_eq!(error, (Some(200_001), ReadErrorKind::Undecodable("UTF-8".into())));
}

#[test]
fn explicit_encoding_loses_only_corrupt_character() {
    let labels = ["a,千代田区\nb,大阪市北区\n".as_bytes(), b"c\xE3\x81,13101\n"].concat();
    let loaded = MemoryFiles::with_baseline()
        .with_file_and_choice(InputKind::Labels, labels, select_encoding("utf-8"))
        .load_dataset();
    assert_eq!(describe_dataset(&loaded), BASELINE);
    assert_eq!(list_diagnostics(get_file_report(&loaded, InputKind::Labels)), [(Reason::GarbledId, vec![3])]);
}

#[test]
fn accepts_and_reports_explicit_encoding() {
    let utf_16: Vec<_> = "김,a\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes) in [("EUC-KR", &*EUC_KR.encode("김,a\n").0), ("UTF-16LE", &utf_16)] {
        let loaded = MemoryFiles::with_baseline()
            .with_file_and_choice(InputKind::Edges, bytes, select_encoding(name))
            .load_dataset();
        assert_eq!(describe_dataset(&loaded), "a=13101 b=27127 김>a");
        assert_eq!(get_file_report(&loaded, InputKind::Edges).read_as.encoding.as_deref(), Some(name));
    }
    assert_eq!(
        load_and_describe(InputKind::Edges, WINDOWS_1252.encode("José,a\nFrançoise,b\n").0),
        "Françoise>b José>a a=13101 b=27127"
    );
}
