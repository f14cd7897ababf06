//! The ways to split the labelled cases into those that train and those that are tested.

use serde::{Deserialize, Serialize};
use strum::Display;

use crate::setting::{ParseSettingError, SettingValue, normalise_input};

/// A validation scheme, written `loo`, `kfold:10`, `labelled:0.1` or `split`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Display)]
#[serde(into = "String", try_from = "String")]
pub enum Validation {
    /// Tests each labelled case with all other labels as training data.
    #[strum(to_string = "loo")]
    LeaveOneOut,
    /// Cross-validates with this many folds.
    #[strum(to_string = "kfold:{0}")]
    KFold(u32),
    /// Trains on this fraction of the labelled cases, and tests the others.
    #[strum(to_string = "labelled:{0}")]
    Labelled(f64),
    /// The one split that came with the data. The name of its file may follow, as in `split:geotext.tsv`.
    #[strum(to_string = "split")]
    Fixed,
}

impl Validation {
    /// The maximum number of folds of a cross-validation.
    pub const MAX_FOLDS: u32 = 100;

    /// Returns the number of folds of a cross-validation, or `None` for any other scheme.
    pub fn fold_count(self) -> Option<u32> {
        if let Self::KFold(folds) = self { Some(folds) } else { None }
    }

    /// Returns the training fraction of [`Labelled`](Self::Labelled), or `None` for any other scheme.
    pub fn get_training_fraction(self) -> Option<f64> {
        if let Self::Labelled(share) = self { Some(share) } else { None }
    }

    /// Returns whether the splits are drawn at random, so that they can be repeated.
    pub fn is_random(self) -> bool {
        matches!(self, Self::KFold(_) | Self::Labelled(_))
    }

    /// Returns the ratio of tested to training cases if splits share training cases, and otherwise zero.
    pub(crate) fn compute_overlap(self, repeats: u32) -> f64 {
        match self {
            Self::Labelled(share) => (1.0 - share) / share,
            Self::KFold(folds) if repeats > 1 => 1.0 / f64::from(folds - 1),
            Self::KFold(_) | Self::LeaveOneOut | Self::Fixed => 0.0,
        }
    }

    /// Returns the approximate number of tests on `labelled_count` cases over all `repeats`.
    pub(crate) fn count_tests(self, labelled_count: usize, repeats: u32) -> u64 {
        match self {
            Self::LeaveOneOut | Self::Fixed => labelled_count as u64,
            Self::KFold(_) => labelled_count as u64 * u64::from(repeats),
            Self::Labelled(share) => {
                (labelled_count - compute_training_size(share, labelled_count)) as u64 * u64::from(repeats)
            }
        }
    }
}

pub(super) fn compute_training_size(fraction: f64, labelled_count: usize) -> usize {
    (fraction * labelled_count as f64).round() as usize
}

impl SettingValue for Validation {
    fn parse_text(text: &str) -> Result<Self, ParseSettingError> {
        let text = normalise_input(text);
        match text.split_once(':') {
            None if text == "loo" => Ok(Self::LeaveOneOut),
            None if text == "split" => Ok(Self::Fixed),
            Some(("split", _)) => Ok(Self::Fixed),
            Some(("kfold", folds)) => u32::parse_text(folds).map(Self::KFold),
            Some(("labelled", share)) => f64::parse_text(share).map(Self::Labelled),
            _ => Err(ParseSettingError::NotAValidation),
        }
    }

    fn to_text(&self) -> String {
        self.to_string()
    }
}

impl From<Validation> for String {
    fn from(validation: Validation) -> Self {
        validation.to_string()
    }
}

impl TryFrom<String> for Validation {
    type Error = ParseSettingError;

    fn try_from(text: String) -> Result<Self, ParseSettingError> {
        Self::parse_text(&text)
    }
}
