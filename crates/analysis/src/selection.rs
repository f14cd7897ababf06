//! Selects the cases that are counted, and the level at which each prediction is reported.

use idokoro_engine::{Abstention, Outcome};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use crate::cases::{Case, TopPrediction};
use crate::located::LocatedCases;
use crate::place::Place;

/// The minimum probability at which one case's prediction is reported as an area or a parent.
const MIN_NAMING_PROBABILITY: f32 = 0.5;

/// A filter on whether the area of a case is known.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum CountedCases {
    /// All cases.
    #[default]
    Everyone,
    /// The cases that have a label.
    Known,
    /// The cases that have no label.
    Estimated,
}

/// What is counted in an area.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Subject {
    /// The users who live there. In a period, those of them who posted in it.
    Homes,
    /// The posts that were sent there.
    Posts,
}

idokoro_engine::impl_enum_setting!(CountedCases, Subject);

/// The choice of cases behind a map, a table or a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    /// Whether known cases, estimated cases or both are counted.
    pub counted: CountedCases,
    /// The threshold below which a case's top prediction leaves it unlocated. If it is above zero, such a case is
    /// also left out of the totals.
    pub min_probability: f64,
    /// Whether cases are counted by parent, such as the prefecture. `min_probability` then applies to the parent.
    pub by_parent: bool,
}

/// The number of selected cases, by how much is known of each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CaseCounts {
    /// The cases whose area is known.
    pub known: usize,
    /// The number of cases without a known area that have a top prediction.
    pub estimated: usize,
    /// The number of estimated cases whose top area has a probability of 0.5 or more.
    pub supported_areas: usize,
    /// The number of estimated cases for which only the top parent has such a probability.
    pub supported_parents: usize,
    /// The number of cases without a top prediction.
    pub unlocated: usize,
}

impl CaseCounts {
    /// Returns the number of cases that have a label or a top prediction.
    pub fn located_count(self) -> usize {
        self.known + self.estimated
    }

    /// Returns the number of all cases.
    pub fn total_count(self) -> usize {
        self.located_count() + self.unlocated
    }
}

impl Selection {
    pub(crate) fn includes_case(self, is_known: bool) -> bool {
        match self.counted {
            CountedCases::Everyone => true,
            CountedCases::Known => is_known,
            CountedCases::Estimated => !is_known,
        }
    }

    pub(crate) fn has_level_of(self, place: Place) -> bool {
        matches!((place, self.by_parent), (Place::Area(_), false) | (Place::Parent(_), true))
    }

    pub(crate) fn accepts_prediction(self, guess: TopPrediction) -> bool {
        f64::from(guess.probabilities[usize::from(self.by_parent)]) >= self.min_probability
    }

    /// Returns the label of `case`, or else its top prediction at the selected level if that reaches the threshold.
    pub(crate) fn find_place(self, case: &Case) -> Option<Place> {
        if case.is_known() {
            return case.label;
        }
        let guess = case.top_prediction.filter(|&guess| self.accepts_prediction(guess))?;
        Some(if self.by_parent { Place::Parent(guess.parent) } else { Place::Area(guess.area) })
    }

    /// Returns whether `case` is a labelled case that would be counted if its label were hidden.
    pub(crate) fn is_in_sample(self, case: &Case) -> bool {
        let is_accepted =
            case.is_cross_fitted && case.top_prediction.is_some_and(|guess| self.accepts_prediction(guess));
        case.is_sampled() && (self.min_probability <= 0.0 || is_accepted)
    }
}

/// Returns the smallest place that the evidence supports for one case, with a probability of 0.5 or more.
///
/// A label, or the prediction of a method that gives no probabilities, is returned unchanged.
pub fn find_supported_place(outcome: &Outcome) -> Option<Place> {
    let area = Place::Area(outcome.estimate.ok()?);
    match outcome.confidence {
        Some(confidence) if confidence.probability < MIN_NAMING_PROBABILITY => {
            let (parent, probability) = confidence.top_parent?;
            (probability >= MIN_NAMING_PROBABILITY).then_some(Place::Parent(parent))
        }
        _ => Some(area),
    }
}

impl LocatedCases {
    /// Counts the cases of `selection` by how much is known of each.
    pub fn count_cases(&self, selection: Selection) -> CaseCounts {
        let mut counts = CaseCounts::default();
        for case in self.cases.iter().filter(|case| selection.includes_case(case.is_known())) {
            match case.top_prediction.filter(|&guess| selection.accepts_prediction(guess)) {
                _ if case.is_known() => counts.known += 1,
                None => counts.unlocated += 1,
                Some(guess) => {
                    let [has_area, has_parent] = guess.probabilities.map(|it| it >= MIN_NAMING_PROBABILITY);
                    counts.estimated += 1;
                    counts.supported_areas += usize::from(has_area);
                    counts.supported_parents += usize::from(has_parent && !has_area);
                }
            }
        }
        counts
    }

    /// Returns `outcome` with the threshold of `selection` in place of the run's, or `None` if it is not counted.
    pub fn select_outcome(&self, outcome: Outcome, selection: Selection) -> Option<Outcome> {
        let estimate = match (outcome.estimate, outcome.confidence) {
            (Ok(_) | Err(Abstention::NotSureEnough), Some(confidence)) => {
                let is_accepted = selection
                    .accepts_prediction(TopPrediction::from_confidence(confidence, self.get_areas()));
                is_accepted.then_some(confidence.area).ok_or(Abstention::NotSureEnough)
            }
            (estimate, _) => estimate,
        };
        let is_known = self.data.get_labels().get(outcome.case).is_some();
        selection.includes_case(is_known).then_some(Outcome { estimate, ..outcome })
    }
}
