//! The optional inputs of an evaluation: a fixed split and imported predictions.

use super::imported::ImportedPredictions;
use super::method::Method;
use crate::cases::CaseId;

/// A published split, and the predictions of external methods.
#[derive(Clone, Debug, Default)]
pub struct Benchmark {
    /// The split that the validation `split` uses, if one was loaded.
    pub split: Option<FixedSplit>,
    /// The imported methods, each of which adds one row of results.
    pub imported: Vec<ImportedPredictions>,
}

/// The labelled cases that train, and those that are tested. No other label is used.
#[derive(Clone, Debug, Default)]
pub struct FixedSplit {
    /// The cases whose labels train.
    pub train: Vec<CaseId>,
    /// The cases that are tested.
    pub test: Vec<CaseId>,
}

impl Benchmark {
    /// Returns the imported predictions of `method`, or `None` for a built-in method.
    pub(super) fn find_imported(&self, method: Method) -> Option<&ImportedPredictions> {
        self.imported.iter().find(|imported| imported.method == method)
    }
}
