//! The options that select what an export contains, and in which format.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use crate::JobError;

/// The file format of an exported table. Its string form is the file extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum SheetFormat {
    /// CSV in UTF-8 with a byte order mark, without which Japanese Excel assumes Shift_JIS.
    Csv,
    /// An Excel workbook with one worksheet.
    Xlsx,
    /// JSON Lines, with one object per row.
    Jsonl,
}

/// A table that can be exported from a run.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum ExportTable {
    /// The estimate for every tested case.
    Outcomes,
    /// The metrics of each result row, with confidence intervals.
    Metrics,
    /// The significance tests between result rows.
    Comparisons,
    /// The training and test sets of each split.
    Splits,
    /// The input rows that the import did not keep unchanged.
    ImportNotes,
    /// The labels that were derived from posts.
    Labels,
}

/// How users and posts are identified in an export.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum IdMode {
    /// The original ids.
    Ids,
    /// An HMAC of each id under this secret key, so an id has the same pseudonym in every export, regardless of the
    /// other ids. Anyone who has the key and can guess an id can compute its pseudonym.
    Pseudonyms([u8; 32]),
}

impl IdMode {
    /// Generates a pseudonym key from the operating system's random source.
    pub fn generate_key() -> Result<[u8; 32], JobError> {
        let mut key = [0; 32];
        getrandom::fill(&mut key).map_err(JobError::from_write_error)?;
        Ok(key)
    }
}
