//! Predictions from an external program, which are scored with those of the built-in methods.

use std::sync::Mutex;

use idokoro_areas::{AreaId, LatLon};

use super::error::ExperimentError;
use super::method::{Method, MethodInfo};
use super::predictions::Predictions;
use super::split::Split;
use crate::cases::CaseId;
use crate::estimate::Abstention;
use crate::inference::{Fit, PredictionConfidence};
use crate::setting::SettingValue;

/// One prediction of an imported method.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ImportedPrediction {
    /// The user or post that is predicted.
    pub case: CaseId,
    /// The index of the split that it was made for, or `None` if it applies wherever the case is tested.
    pub split: Option<usize>,
    /// The predicted area.
    pub area: AreaId,
    /// The predicted coordinates, if the file gave any.
    pub point: Option<LatLon>,
    /// The probability that `area` is correct, if the file gave one.
    pub probability: Option<f32>,
}

/// All predictions of one imported method. The method abstains on any other case.
#[derive(Clone, Debug)]
pub struct ImportedPredictions {
    /// The method under which the predictions are reported.
    pub method: Method,
    /// The predictions, sorted by case and split.
    predictions: Vec<ImportedPrediction>,
}

impl ImportedPredictions {
    /// Creates the set from `predictions` in any order. A case may have one prediction, or one for each split.
    pub fn new(method: Method, mut predictions: Vec<ImportedPrediction>) -> Self {
        predictions.sort_unstable_by_key(|prediction| (prediction.case, prediction.split));
        Self { method, predictions }
    }

    pub(super) fn get(&self, case: CaseId, split: &Split) -> Option<&ImportedPrediction> {
        let first = self.predictions.partition_point(|prediction| prediction.case < case);
        let mut case_predictions =
            self.predictions[first..].iter().take_while(|prediction| prediction.case == case);
        case_predictions.find(|prediction| prediction.split.is_none_or(|index| index == split.index))
    }

    pub(super) fn select_for_split(&self, split: &Split) -> Predictions {
        let mut predictions = Predictions { fit: Some(Fit::Imported), ..Predictions::default() };
        for &case in &split.targets {
            let prediction = self.get(case, split);
            predictions.estimates.push(prediction.map(|answer| answer.area).ok_or(Abstention::NotInFile));
            predictions.confidences.push(prediction.copied().and_then(ImportedPrediction::to_confidence));
            predictions.points.push(prediction.and_then(|answer| answer.point));
        }
        predictions
    }

    /// Fails if a prediction has a split index that is out of range for `splits`.
    pub(super) fn validate_split_indices(&self, splits: &[Split]) -> Result<(), ExperimentError> {
        match self.predictions.iter().filter_map(|prediction| prediction.split).max() {
            Some(last) if last >= splits.len() => {
                Err(ExperimentError::NoSuchFold { method: self.method, fold: last + 1, folds: splits.len() })
            }
            _ => Ok(()),
        }
    }

    /// Counts the predictions for cases that train and are not tested in the same repeat.
    pub(super) fn count_for_training(&self, splits: &[Split]) -> usize {
        let is_for_training = |&&ImportedPrediction { case, split, .. }: &&ImportedPrediction| match split {
            Some(index) => splits[index].is_training_case(case),
            None => {
                let mut repeats = splits.chunk_by(|a, b| a.repeat == b.repeat);
                repeats.any(|folds| folds.iter().all(|fold| fold.is_training_case(case)))
            }
        };
        self.predictions.iter().filter(is_for_training).count()
    }
}

impl ImportedPrediction {
    fn to_confidence(self) -> Option<PredictionConfidence> {
        let (area, probability) = (self.area, self.probability?);
        let top_areas = [Some((area, probability)), None, None];
        Some(PredictionConfidence {
            area,
            probability,
            parent_probability: None,
            top_parent: None,
            top_areas,
        })
    }
}

impl Method {
    /// The maximum length of an imported method's name, in characters.
    pub const MAX_NAME_LENGTH: usize = 60;

    /// Returns the method that represents imported predictions called `name`.
    ///
    /// Fails if `name` is empty, is too long, has a control character or is that of a built-in method.
    pub fn from_imported_name(name: &str) -> Result<Self, ExperimentError> {
        let has_valid_length = (1..=Self::MAX_NAME_LENGTH).contains(&name.chars().count());
        if !has_valid_length || name.contains(char::is_control) || Self::parse_text(name).is_ok() {
            return Err(ExperimentError::UnusableName(
                name.chars().take(2 * Self::MAX_NAME_LENGTH).collect(),
            ));
        }
        // Each name is interned and leaked once, so that a method stays a static reference that is `Copy`.
        static INTERNED: Mutex<Vec<Method>> = Mutex::new(Vec::new());
        let mut interned = INTERNED.lock().expect("nothing panics under the lock");
        if let Some(&known) = interned.iter().find(|method| method.get_info().name == name) {
            return Ok(known);
        }
        let name: &'static str = name.to_owned().leak();
        let info = MethodInfo { is_imported: true, ..MethodInfo::new(name, name, name) };
        let method = Self(Box::leak(Box::new(info)));
        interned.push(method);
        Ok(method)
    }
}
