//! The errors that stop an evaluation or a prediction.

use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::method::Method;
use crate::decay::Decay;
use crate::progress::Cancelled;
use crate::setting::{OutOfRangeError, Task};

/// The reason why a configuration cannot be run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Error)]
pub enum ExperimentError {
    /// The list of methods, relations, α values or validations is empty.
    #[error("a method, a relation, an α or a validation is missing")]
    NothingChosen,
    /// The method does not belong to the task.
    #[error("{0} is no method for {1}")]
    OtherTask(Method, Task),
    /// A setting is outside its range.
    #[error(transparent)]
    OutOfRange(#[from] OutOfRangeError),
    /// The fold count is below 2 or above [`Validation::MAX_FOLDS`](super::Validation::MAX_FOLDS).
    #[error("{folds} folds are not possible")]
    FoldsOutOfRange {
        /// The requested number of folds.
        folds: u32,
    },
    /// There are more folds than labelled cases.
    #[error("there are {folds} folds for {labelled} labels")]
    MoreFoldsThanLabels {
        /// The requested number of folds.
        folds: u32,
        /// The number of labelled cases.
        labelled: usize,
    },
    /// The training fraction is not strictly between 0 and 1.
    #[error("a share of {share} is not between 0 and 1")]
    ShareOutOfRange {
        /// The requested training fraction.
        share: f64,
    },
    /// The training fraction leaves no case to train on, or none to test.
    #[error("a share of {share} of {labelled} labels leaves none on one side")]
    ShareLeavesNone {
        /// The requested training fraction.
        share: f64,
        /// The number of labelled cases.
        labelled: usize,
    },
    /// Several repeats were requested, but no split is random.
    #[error("nothing is drawn, so there is nothing to repeat")]
    RepeatsWithoutDraws,
    /// Leave-one-out is the only validation, and the method could only approximate it.
    #[error("{0} cannot leave one out exactly")]
    NoExactLeaveOneOut(Method),
    /// The run would store more estimates than the task allows.
    #[error("{estimates} estimates are past the limit of {max}")]
    TooManyEstimates {
        /// The number of estimates that the run would make.
        estimates: u64,
        /// The maximum number of estimates.
        max: u64,
    },
    /// Every selected method has a label limit that the data exceeds.
    #[error(transparent)]
    TooManyLabels(#[from] TooManyLabelsError),
    /// The maximum neighbour count is zero or below the minimum.
    #[error("no user has at least {min} neighbours and at most {max}")]
    CrossedVoteLimits {
        /// The minimum number of labelled neighbours.
        min: u32,
        /// The maximum number of labelled neighbours.
        max: u32,
    },
    /// The decay constants do not give a valid probability.
    #[error("{0:?} gives no probability")]
    ImpossibleDecay(Decay),
    /// The method reads the tested labels, so it cannot predict unlabelled cases.
    #[error("{0} reads the answers, so it cannot predict")]
    CannotPredict(Method),
    /// A split by user was requested, but the posts have no authors.
    #[error("a split by user needs a column of users")]
    NoAuthors,
    /// No user has a label.
    #[error("no user has a label to test")]
    NoLabels,
    /// Errors are measured to points, but some labels have no coordinates.
    #[error("{without} of {labelled} labels have no coordinates to measure errors to")]
    NoPoints {
        /// The number of labels without coordinates.
        without: usize,
        /// The number of labelled cases.
        labelled: usize,
    },
    /// The fixed split was requested, but none was loaded.
    #[error("a fixed split needs a file")]
    NoFixedSplit,
    /// The fixed split has no training label or no tested label.
    #[error("the fixed split has {train} labels that train and {test} that are tested")]
    OneSidedSplit {
        /// The number of training labels.
        train: usize,
        /// The number of tested labels.
        test: usize,
    },
    /// The name of an imported method is empty, too long, already in use or contains a control character.
    #[error("“{0}” cannot name an imported method")]
    UnusableName(String),
    /// An imported prediction refers to a fold that the validation does not have.
    #[error("{method} has answers for fold {fold} of {folds}")]
    NoSuchFold {
        /// The imported method.
        method: Method,
        /// The highest fold number among its predictions, from 1.
        fold: usize,
        /// The number of splits of the validation.
        folds: usize,
    },
}

/// The error for a method whose label limit the training data exceeds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Error)]
#[error("{method} takes at most {max} labels, and there are {labels}")]
pub struct TooManyLabelsError {
    /// The method that cannot run.
    pub method: Method,
    /// The number of training labels in the largest split.
    pub labels: usize,
    /// The maximum number of labels that the method accepts.
    pub max: usize,
}

/// The reason that an evaluation or a prediction stopped.
#[derive(Clone, Debug, PartialEq, Error)]
pub enum RunError {
    /// The configuration cannot be run on the data.
    #[error(transparent)]
    Impossible(#[from] ExperimentError),
    /// The run was cancelled.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
