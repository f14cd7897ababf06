//! Chooses the area to predict from the probabilities of the areas.

use idokoro_areas::{AreaId, Distances};
use serde::{Deserialize, Serialize};
use strum::Display;

use crate::setting::{ParseSettingError, SettingValue, normalise_input};

/// The rule that chooses the predicted area. It is written `area`, `distance` or `within:161`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Display)]
#[serde(into = "String", try_from = "String")]
pub enum DecisionRule {
    /// Chooses the most probable area.
    #[default]
    #[strum(to_string = "area")]
    Area,
    /// Chooses the area with the minimum expected error distance.
    #[strum(to_string = "distance")]
    Distance,
    /// Chooses the area that is most likely to lie within this many kilometres of the truth.
    #[strum(to_string = "within:{0}")]
    Within(f64),
}

impl DecisionRule {
    /// One rule of each kind. The radius is 100 miles, which is conventional in the literature.
    pub const CHOICES: [Self; 3] = [Self::Area, Self::Distance, Self::Within(161.0)];

    /// Returns the best of `candidates` with its probability, or `None` if there are none.
    ///
    /// `masses` is the distribution over which the expected gain is computed.
    pub(super) fn choose_area(
        self,
        candidates: impl Iterator<Item = (AreaId, f32)>,
        masses: impl Iterator<Item = (AreaId, f32)> + Clone,
        distances: &Distances,
    ) -> Option<(AreaId, f32)> {
        let compute_expected_gain = |from: AreaId, gain_at: &dyn Fn(f32) -> f32| {
            let metres_to = distances.get_lazy_row(from);
            masses.clone().map(|(area, probability)| gain_at(metres_to(area)) * probability).sum()
        };
        let with_gains = candidates.map(|(area, probability)| {
            let gain: f32 = match self {
                Self::Area => probability,
                Self::Distance => compute_expected_gain(area, &|metres| -metres),
                Self::Within(km) => compute_expected_gain(area, &|metres| {
                    compute_probability_within(metres / (1000.0 * km as f32))
                }),
            };
            (gain, probability, area)
        });
        let best =
            with_gains.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)).then(b.2.cmp(&a.2)));
        best.map(|(_, probability, area)| (area, probability))
    }
}

/// Returns the probability that a case is within the radius if its area is `radii` radii away.
///
/// The threshold is soft, because people do not live at area centres and the probability of one area also stands for
/// those around it. With a hard threshold, the prediction moves to the edge of a populous region and is within the
/// radius less often.
fn compute_probability_within(radii: f32) -> f32 {
    let squared = radii * radii;
    1.0 / (1.0 + squared * squared)
}

impl SettingValue for DecisionRule {
    fn parse_text(text: &str) -> Result<Self, ParseSettingError> {
        let text = normalise_input(text);
        match (&*text, text.strip_prefix("within:")) {
            ("area", _) => Ok(Self::Area),
            ("distance", _) => Ok(Self::Distance),
            (_, Some(km)) => match f64::parse_text(km.trim_suffix("km"))? {
                km if km > 0.0 => Ok(Self::Within(km)),
                _ => Err(ParseSettingError::NotADecisionRule),
            },
            _ => Err(ParseSettingError::NotADecisionRule),
        }
    }

    fn to_text(&self) -> String {
        self.to_string()
    }
}

impl From<DecisionRule> for String {
    fn from(rule: DecisionRule) -> Self {
        rule.to_text()
    }
}

impl TryFrom<String> for DecisionRule {
    type Error = ParseSettingError;

    fn try_from(text: String) -> Result<Self, ParseSettingError> {
        Self::parse_text(&text)
    }
}
