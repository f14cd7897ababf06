//! Calibrates a method that gives no probabilities, by testing it on a fifth of the labels.

use std::collections::HashSet;

use idokoro_areas::{AreaId, AreaTable};
use idokoro_engine::{
    Cancelled, CaseId, Cell, Data, Distribution, ExperimentConfig, Outcome, Prediction, ProgressSink,
    RunError, SplitBy, Validation, Variant,
};

/// The fraction of the labels that still trains, so that the test is of nearly the same model.
const TRAINING_FRACTION: f64 = 0.8;
/// With fewer labels, under ten would be tested.
const MIN_LABEL_COUNT: usize = 50;

/// A method's predictions for some labelled cases, made with their labels hidden.
pub(crate) struct Holdout {
    /// Each tested case with its predicted area, or `None` if the method abstained.
    pub predictions: Vec<(CaseId, Option<AreaId>)>,
    /// For each predicted area, a distribution that gives the area and its parent the measured precision.
    distributions: Vec<Distribution>,
}

impl Holdout {
    /// Tests `variant`. Returns `None` if it gives probabilities, if nothing was predicted or if labels are too few.
    pub async fn evaluate_variant(
        prediction: &Prediction,
        variant: Variant,
        sink: &impl ProgressSink,
    ) -> Result<Option<Self>, Cancelled> {
        let data = &prediction.data;
        let has_work =
            !prediction.get_targets().is_empty() && data.get_labels().entries().len() >= MIN_LABEL_COUNT;
        if variant.method.get_info().gives_probabilities || !has_work {
            return Ok(None);
        }
        let study = ExperimentConfig {
            validations: vec![Validation::Labelled(TRAINING_FRACTION)],
            labelled: TRAINING_FRACTION,
            split_by: choose_split_unit(prediction),
            repeats: 1,
            sweep: false,
            network: false,
            ..prediction.job.to_prediction_job(variant).study
        };
        match data.evaluate(&study, sink).await {
            Ok(evaluation) => {
                let outcomes: Vec<_> = evaluation.iter_outcomes(0, variant).collect();
                Ok(Some(Self::from_outcomes(&outcomes, data.get_atlas().table())))
            }
            Err(RunError::Impossible(_)) => Ok(None),
            Err(RunError::Cancelled(cancelled)) => Err(cancelled),
        }
    }

    fn from_outcomes(outcomes: &[Outcome], areas: &AreaTable) -> Self {
        let pairs = outcomes.iter().filter_map(|outcome| outcome.truth.zip(outcome.estimate.ok()));
        // One correct pseudo-observation keeps the precision defined if the method abstained on every case.
        let compute_precision = |is_correct: &dyn Fn(&(AreaId, AreaId)) -> bool| {
            (1 + pairs.clone().filter(is_correct).count()) as f32 / (1 + pairs.clone().count()) as f32
        };
        let area_precision = compute_precision(&|(truth, predicted)| truth == predicted);
        let parent_precision =
            compute_precision(&|&(truth, predicted)| areas[truth].parent == areas[predicted].parent);
        let distributions = areas.iter().map(|(id, area)| {
            Distribution::new([
                (Cell::Area(id), area_precision),
                (Cell::RestOfParent(area.parent), parent_precision - area_precision),
                (Cell::Elsewhere, 1.0 - parent_precision),
            ])
        });
        let predictions = outcomes.iter().map(|outcome| (outcome.case, outcome.estimate.ok())).collect();
        Self { predictions, distributions: distributions.collect() }
    }

    /// Returns the calibrated distribution of a case for which the method predicted `predicted_area`.
    pub fn get_distribution(&self, predicted_area: AreaId) -> Distribution {
        self.distributions[predicted_area.index()].clone()
    }
}

/// Splits by user if most targets are posts of authors without a geotag. A split by post would then be optimistic.
fn choose_split_unit(prediction: &Prediction) -> SplitBy {
    let Data::Posts(posts) = &prediction.data else { return SplitBy::Post };
    let get_author = |post| posts.corpus.get_post(post).author;
    let labelled_authors: HashSet<_> = posts.labels.iter_labelled().filter_map(get_author).collect();
    let authors = prediction.get_targets().iter().filter_map(|&post| get_author(post));
    let unseen_count = authors.filter(|author| !labelled_authors.contains(author)).count();
    if 2 * unseen_count > prediction.get_targets().len() { SplitBy::User } else { SplitBy::Post }
}
