//! Recognizes the file names under which report items are saved.

use strum::VariantArray;

use crate::TableFormat;

/// The slug of every item of an evaluation is one of these, optionally followed by a hyphen and more text.
const SLUG_PREFIXES: &[&str] = &[
    "by",
    "confusion",
    "decay",
    "error-distances",
    "figure",
    "intervals",
    "map",
    "near-misses",
    "overdrawn",
    "p-values",
    "paper-table",
    "precision-coverage",
    "recall-within",
    "reliability",
    "results",
    "settings",
    "sweep",
    "table",
];

/// Returns whether any run could save a report item as `file_name`. Case is ignored, as some file systems do.
pub fn is_item_file_name(file_name: &str) -> bool {
    let file_name = file_name.to_lowercase();
    let Some((stem, extension)) = file_name.rsplit_once('.') else { return false };
    let has_prefix = |prefix: &&str| {
        stem.strip_prefix(prefix).is_some_and(|suffix| suffix.is_empty() || suffix.starts_with('-'))
    };
    SLUG_PREFIXES.iter().any(has_prefix)
        && (extension == "svg" || TableFormat::VARIANTS.iter().any(|format| format.to_string() == extension))
}
