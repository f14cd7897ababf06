//! The predictions of a method for a set of cases.

use idokoro_areas::{AreaId, LatLon};
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use super::digest::Digest;
use crate::cases::CaseId;
use crate::estimate::Estimate;
use crate::inference::{CrossFitted, Distribution, Fit, PredictionConfidence};

/// One variant's predictions for the targets of one split. Fields that do not apply to the method are empty.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Predictions {
    /// The estimate of each target.
    pub estimates: Vec<Estimate>,
    /// The confidence of each target, if the method gives probabilities.
    pub confidences: Vec<Option<PredictionConfidence>>,
    /// The neighbours' support for each target, in a prediction of homes.
    pub support: Vec<Support>,
    /// The coordinates of each target's prediction, if the predictions were imported.
    pub points: Vec<Option<LatLon>>,
    /// The distribution of each target, in a prediction by a method that gives probabilities.
    pub distributions: Vec<Option<Distribution>>,
    /// In such a prediction, the distributions of the labelled cases that the model was fitted to.
    pub cross_fitted: CrossFitted,
    /// The origin of the model's weights, or `None` if the method gives no probabilities.
    pub fit: Option<Fit>,
    /// The values that were given or tuned, by the names of their settings.
    pub settings: Vec<(String, f64)>,
    /// The solver's convergence, or `None` if the method has no iterative solver.
    pub convergence: Option<Convergence>,
}

impl Predictions {
    /// Reserves capacity for the estimates and confidences of `target_count` targets.
    pub fn with_capacity(target_count: usize) -> Self {
        let (estimates, confidences) = (Vec::with_capacity(target_count), Vec::with_capacity(target_count));
        Self { estimates, confidences, ..Self::default() }
    }

    /// Appends the predictions of `other`, whose targets follow these.
    pub fn append(&mut self, other: Self) {
        self.estimates.extend(other.estimates);
        self.confidences.extend(other.confidences);
        self.distributions.extend(other.distributions);
        self.support.extend(other.support);
    }

    /// Returns the confidence of the target at `target_index`, if it has one.
    pub fn get_confidence(&self, target_index: usize) -> Option<PredictionConfidence> {
        self.confidences.get(target_index).copied().flatten()
    }

    /// Returns the imported coordinates of the target at `target_index`, if it has any.
    pub fn get_point(&self, target_index: usize) -> Option<LatLon> {
        self.points.get(target_index).copied().flatten()
    }

    /// Returns the hash of every estimate and its probability.
    pub fn compute_digest(&self) -> Digest {
        Digest::from_predictions(
            self.estimates
                .iter()
                .enumerate()
                .map(|(index, &estimate)| (estimate, self.get_confidence(index))),
        )
    }
}

impl From<Vec<Estimate>> for Predictions {
    fn from(estimates: Vec<Estimate>) -> Self {
        Self { estimates, ..Self::default() }
    }
}

/// The result for one case, in an evaluation or a prediction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    /// The user or post.
    pub case: CaseId,
    /// The index of the split within its validation. It is 0 in a prediction.
    pub split: usize,
    /// The index of the repeat that the split belongs to, from 0.
    pub repeat: u32,
    /// The label of a tested case, or `None` in a prediction.
    pub truth: Option<AreaId>,
    /// The estimated area, or the reason for abstaining.
    pub estimate: Estimate,
    /// The coordinates of an imported prediction. No built-in method gives any.
    pub point: Option<LatLon>,
    /// The probabilities of the estimate, or `None` if the method gives none or has no evidence.
    pub confidence: Option<PredictionConfidence>,
    /// The neighbours' support for the estimate. Only a prediction of homes has it.
    pub support: Option<Support>,
    /// The origin of the area in `estimate`.
    pub source: Source,
}

/// The origin of the area of a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Source {
    /// The file of labels.
    Label,
    /// A post's geotag, or enough of a user's geotags to make a label.
    Geotags,
    /// The user's profile, which names that area or a place that holds it.
    Profile,
    /// A method's estimate.
    Estimate,
}

impl Outcome {
    /// Creates the outcome of a case whose `area` is known, to be listed with the predictions.
    pub(crate) fn from_known_area(case: CaseId, area: AreaId, source: Source) -> Self {
        Self {
            case,
            split: 0,
            repeat: 0,
            truth: None,
            estimate: Ok(area),
            point: None,
            confidence: None,
            support: None,
            source,
        }
    }
}

/// The degree to which a user's neighbours support a predicted home.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Support {
    /// The number of the user's neighbours who have a label.
    pub labelled_neighbours: u32,
    /// The number of labelled neighbours who live in the estimated area.
    pub votes: u32,
    /// The area with the second-best score, if there is one.
    pub runner_up: Option<AreaId>,
    /// The rule that broke a tie for the best score, or `None` if there was no tie.
    pub tie_break: Option<TieBreak>,
    /// The origin of the predicted area.
    pub source: Source,
}

/// The rule that chose between two areas with the same score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum TieBreak {
    /// The chosen area has more labelled residents.
    MoreResidents,
    /// The chosen area has the lower code.
    LowerCode,
}

/// The state in which an iterative solver stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Convergence {
    /// The maximum number of sweeps that any area needed.
    pub sweeps: u32,
}

impl Convergence {
    pub(crate) const MAX_SWEEP_COUNT: u32 = 5000;

    /// Returns whether the solver converged before its limit on sweeps.
    pub fn is_reached(self) -> bool {
        self.sweeps < Self::MAX_SWEEP_COUNT
    }
}
