//! Collects the label, top prediction and distribution of each user or post, for estimating totals.

use idokoro_areas::{AreaId, AreaTable, ParentId};
use idokoro_engine::{CaseId, Cell, Distribution, Outcome, Prediction, PredictionConfidence, Variant};
use itertools::Itertools;

use crate::holdout::Holdout;
use crate::place::Place;

/// One user's labelled posts weigh at most this much more than the number of their unlabelled posts, so that an
/// account that geotags everything does not stand for the posts of everyone else.
const MAX_EXCESS_WEIGHT: usize = 10;

/// A method's top prediction for one case.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TopPrediction {
    /// The predicted area.
    pub area: AreaId,
    /// The most probable parent, which need not contain `area`.
    pub parent: ParentId,
    /// The probabilities of `area` and `parent`. A method that gives none has 1 for both.
    pub probabilities: [f32; 2],
}

impl TopPrediction {
    fn from_area(area: AreaId, areas: &AreaTable) -> Self {
        Self { area, parent: areas[area].parent, probabilities: [1.0; 2] }
    }

    /// Creates the top prediction from `confidence`. Without a top parent, it uses the parent of the area.
    pub fn from_confidence(confidence: PredictionConfidence, areas: &AreaTable) -> Self {
        let (parent, parent_probability) =
            confidence.top_parent.unwrap_or((areas[confidence.area].parent, confidence.probability));
        Self { area: confidence.area, parent, probabilities: [confidence.probability, parent_probability] }
    }

    /// Returns the most probable area and parent among the cells of `distribution`.
    fn from_distribution(distribution: &Distribution, areas: &AreaTable) -> Option<Self> {
        let listed = distribution.iter_cells().filter_map(|(cell, probability)| match cell {
            Cell::Area(area) => Some((area, probability)),
            _ => None,
        });
        let (area, probability) = listed.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let by_parent = distribution
            .iter_cells()
            .filter_map(|(cell, probability)| Some((get_parent(cell, areas)?, probability)));
        let sums = by_parent
            .sorted_by_key(|&(parent, _)| parent)
            .coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1 + b.1)) } else { Err((a, b)) });
        let (parent, parent_probability) = sums.max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Self { area, parent, probabilities: [probability as f32, parent_probability as f32] })
    }
}

fn get_parent(cell: Cell, areas: &AreaTable) -> Option<ParentId> {
    match cell {
        Cell::Area(area) => Some(areas[area].parent),
        Cell::RestOfParent(parent) => Some(parent),
        Cell::Elsewhere => None,
    }
}

/// One user or post.
#[derive(Clone, Debug)]
pub(crate) struct Case {
    /// The id of the case in the prediction's data.
    pub id: CaseId,
    /// Identifies the user behind the case. A post without an author has a number of its own.
    pub user: u32,
    /// The smallest place that the case is known to be in. A coarse label that spans parents gives `Anywhere`.
    pub label: Option<Place>,
    /// The top prediction, or `None` without evidence. For a case whose area is known, this field and `distribution`
    /// are cross-fitted.
    pub top_prediction: Option<TopPrediction>,
    /// The probabilities over all areas, or `None` without evidence.
    pub distribution: Option<Distribution>,
    /// Whether the case has a known area, and was also predicted with its label hidden.
    pub is_cross_fitted: bool,
    /// The weight of the label among the labels, before any correction for label shift.
    pub weight: f32,
}

impl Case {
    /// Creates a case that no method has predicted, with the area that is known of it, if any.
    pub fn new(id: CaseId, user: u32, area: Option<AreaId>) -> Self {
        let label = area.map(Place::Area);
        Self {
            id,
            user,
            label,
            top_prediction: None,
            distribution: None,
            is_cross_fitted: false,
            weight: 1.0,
        }
    }

    /// Returns whether the area of the case is known.
    pub fn is_known(&self) -> bool {
        matches!(self.label, Some(Place::Area(_)))
    }

    /// Returns whether the label gives at least the parent, so that the case is in the sample that corrects the
    /// totals.
    pub fn is_sampled(&self) -> bool {
        self.label.is_some_and(|label| label != Place::Anywhere)
    }
}

/// Returns every case of `prediction`, sorted by id and so by user.
///
/// `holdout` replaces the probabilities of a method that gives none.
pub(crate) fn collect_cases(
    prediction: &Prediction,
    variant: Variant,
    holdout: Option<&Holdout>,
) -> Vec<Case> {
    let (data, areas) = (&prediction.data, prediction.data.get_atlas().table());
    let create_case = |Outcome { case, .. }| {
        Case::new(
            case,
            data.get_cases().get_author_index(case).unwrap_or(case.index()) as u32,
            data.get_labels().get(case),
        )
    };
    let mut cases = Vec::with_capacity(data.get_labels().entries().len() + prediction.get_targets().len());
    cases.extend(prediction.iter_all_outcomes(variant).map(create_case));

    let mut distributions = prediction.get_distributions(variant).iter().cloned();
    for (case, outcome) in
        cases.iter_mut().filter(|case| !case.is_known()).zip(prediction.iter_outcomes(variant))
    {
        let (predicted_area, is_confined) = (outcome.estimate.ok(), prediction.is_confined(case.id));
        case.top_prediction = match outcome.confidence {
            Some(confidence) => Some(TopPrediction::from_confidence(confidence, areas)),
            None => predicted_area.map(|area| TopPrediction::from_area(area, areas)),
        };
        case.distribution = distributions.next().unwrap_or_else(|| match holdout.filter(|_| !is_confined) {
            Some(holdout) => predicted_area.map(|area| holdout.get_distribution(area)),
            None => predicted_area.map(|area| Distribution::new([(Cell::Area(area), 1.0)])),
        });
        if let Some(distribution) = case.distribution.as_ref().filter(|_| is_confined) {
            let parent =
                distribution.iter_cells().filter_map(|(cell, _)| get_parent(cell, areas)).all_equal_value();
            case.label = Some(parent.map_or(Place::Anywhere, Place::Parent));
        }
    }

    let mut set_cross_fitted = |id: CaseId, top_prediction, distribution| {
        if let Ok(index) = cases.binary_search_by_key(&id, |case: &Case| case.id) {
            cases[index] = Case { top_prediction, distribution, is_cross_fitted: true, ..cases[index] };
        }
    };
    for (id, distribution) in prediction.get_cross_fitted(variant) {
        let top_prediction = distribution
            .as_ref()
            .and_then(|distribution| TopPrediction::from_distribution(distribution, areas));
        set_cross_fitted(*id, top_prediction, distribution.clone());
    }
    if let Some(holdout) = holdout {
        for &(id, predicted_area) in &holdout.predictions {
            let top_prediction = predicted_area.map(|area| TopPrediction::from_area(area, areas));
            set_cross_fitted(id, top_prediction, predicted_area.map(|area| holdout.get_distribution(area)));
        }
    }
    cases.chunk_by_mut(|a, b| a.user == b.user).for_each(limit_weights);
    cases
}

fn limit_weights(cases_of_user: &mut [Case]) {
    let labelled_count = cases_of_user.iter().filter(|case| case.label.is_some()).count();
    let max_weight = cases_of_user.len() - labelled_count + MAX_EXCESS_WEIGHT;
    if labelled_count > max_weight {
        cases_of_user.iter_mut().for_each(|case| case.weight = max_weight as f32 / labelled_count as f32);
    }
}
