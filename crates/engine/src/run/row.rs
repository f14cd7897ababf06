//! References to one row of an evaluation's results.

use serde::{Deserialize, Serialize};

use super::evaluation::Report;
use crate::study::Variant;

/// Identifies one row of an evaluation's results.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ResultRowId {
    /// The index of the validation result in the report.
    pub validation_result: usize,
    /// The method variant of the row.
    pub variant: Variant,
}

/// A row as a link names it, before the result exists. Links of version 1 give indices in place of names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RowSelector {
    /// The name of the validation. `None` selects the first.
    pub validation_result: Option<String>,
    /// The name of the variant. `None` selects the validation's leading variant.
    pub variant: Option<String>,
}

impl RowSelector {
    /// Returns the selected row of `report`, or else the link's `name=value` that matches nothing in it.
    pub fn find_row(&self, report: &Report) -> Result<ResultRowId, String> {
        let is_match =
            |requested: &str, index: usize, name: String| requested == name || requested == index.to_string();
        let requested = self.validation_result.as_deref().unwrap_or("0");
        let (result_index, validation_result) = (report.validation_results.iter().enumerate())
            .find(|(index, validation_result)| {
                is_match(requested, *index, validation_result.validation.to_string())
            })
            .ok_or_else(|| format!("trial={requested}"))?;
        let Some(requested) = &self.variant else {
            return Ok(ResultRowId {
                validation_result: result_index,
                variant: validation_result.find_best_variant(),
            });
        };
        let (_, variant) = (validation_result.iter_variants().enumerate())
            .find(|(index, variant)| is_match(requested, *index, variant.to_string()))
            .ok_or_else(|| format!("row={requested}"))?;
        Ok(ResultRowId { validation_result: result_index, variant })
    }
}
