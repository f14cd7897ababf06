//! The kinds of input file. A run has at most one file of each kind.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

/// The purpose of an input file. It is written as in `edges` or `answers-2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum InputKind {
    /// The follow graph.
    Edges,
    /// The known homes of users.
    Labels,
    /// Posts, with or without geotags.
    Posts,
    /// Custom areas, which replace the built-in atlas.
    Areas,
    /// A list of users whose posts are dropped.
    Bots,
    /// User profiles, with a free-text location and a description.
    Profiles,
    /// A fixed split of the labelled cases into training and test sets.
    Split,
    /// The predictions of an external method. There may be several files, numbered from 1.
    Predictions(u8),
}

/// The first file of predictions represents all of them.
impl VariantArray for InputKind {
    const VARIANTS: &[Self] = &[
        Self::Edges,
        Self::Labels,
        Self::Posts,
        Self::Areas,
        Self::Bots,
        Self::Profiles,
        Self::Split,
        Self::FIRST_PREDICTIONS,
    ];
}

impl InputKind {
    /// The kind of the first file of predictions.
    pub const FIRST_PREDICTIONS: Self = Self::Predictions(1);

    /// Returns the kinds of all 20 files of predictions that a run can have, in order.
    pub fn iter_prediction_kinds() -> impl ExactSizeIterator<Item = Self> {
        (1..=20).map(Self::Predictions)
    }

    /// Returns whether this is a file of predictions.
    pub fn is_predictions(self) -> bool {
        matches!(self, Self::Predictions(_))
    }

    /// Returns whether only an evaluation reads this kind of file.
    pub fn is_for_evaluation(self) -> bool {
        matches!(self, Self::Split | Self::Predictions(_))
    }

    /// Returns the name without any number, such as `edges` or `answers`.
    pub fn get_base_name(self) -> &'static str {
        match self {
            Self::Edges => "edges",
            Self::Labels => "labels",
            Self::Posts => "posts",
            Self::Areas => "areas",
            Self::Bots => "bots",
            Self::Profiles => "profiles",
            Self::Split => "split",
            Self::Predictions(_) => "answers",
        }
    }

    /// Returns the name of the command-line option that maps this file's columns, without the leading dashes.
    pub fn format_columns_option(self) -> String {
        format!("{}-columns", self.get_base_name().trim_end_matches('s'))
    }
}

impl fmt::Display for InputKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Predictions(number) => write!(f, "{}-{number}", self.get_base_name()),
            _ => f.write_str(self.get_base_name()),
        }
    }
}

impl FromStr for InputKind {
    type Err = strum::ParseError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut all = Self::VARIANTS.iter().copied().chain(Self::iter_prediction_kinds());
        all.find(|kind| kind.to_string() == text).ok_or(strum::ParseError::VariantNotFound)
    }
}

impl From<InputKind> for String {
    fn from(kind: InputKind) -> Self {
        kind.to_string()
    }
}

impl TryFrom<String> for InputKind {
    type Error = strum::ParseError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}
