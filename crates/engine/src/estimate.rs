//! Defines the estimate for one user or post, and the reasons for abstaining.

use idokoro_areas::AreaId;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

/// The estimated area, or the reason why the method abstained.
pub type Estimate = Result<AreaId, Abstention>;

/// The reason why a method gave no estimate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Abstention {
    /// No neighbour of the user has a training label.
    NoLabelledNeighbour,
    /// The user has fewer labelled neighbours than `min_neighbours`.
    TooFewNeighbours,
    /// The user has more labelled neighbours than `max_neighbours`.
    TooManyNeighbours,
    /// The winning area has fewer votes than `min_votes`.
    TooFewVotes,
    /// The training set has no labels.
    NoTrainingLabels,
    /// The training users have too few links to fit the probability model.
    NoFit,
    /// No label is reachable from the case, and it has no other evidence.
    NoEvidence,
    /// The probability of the predicted area is below the confidence threshold.
    NotSureEnough,
    /// No path of links connects the post to a labelled post.
    NoLabelInReach,
    /// The neighbours are too far from their geometric median.
    ScatteredNeighbours,
    /// The file of imported predictions has no row for the case.
    NotInFile,
}
