//! Models how the probability of a link decreases with distance, and fits that model to data.

use serde::{Deserialize, Serialize};

use crate::setting::{ParseSettingError, SettingValue, parse_comma_list};

const KM_PER_MILE: f64 = 1.609_344;

/// The parameters of the link probability p = a (d + b)^c, where the distance d and `b` are in **miles**.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decay {
    /// The scale factor.
    pub a: f64,
    /// The offset that is added to the distance, in miles.
    pub b: f64,
    /// The exponent, which is negative in a valid decay.
    pub c: f64,
}

impl Decay {
    /// The parameters that Backstrom, Sun and Marlow (2010) measured on Facebook.
    pub const BACKSTROM: Self = Self { a: 0.0019, b: 0.196, c: -1.05 };

    /// Returns the probability of a link between two users who are `km` kilometres apart.
    pub fn compute_probability(self, km: f64) -> f64 {
        self.a * libm::pow(km / KM_PER_MILE + self.b, self.c)
    }

    /// Returns whether the curve decreases and stays strictly between 0 and 1 from 0 to 40,000 km.
    pub fn is_valid(self) -> bool {
        self.b > 0.0
            && self.c < 0.0
            && self.compute_probability(0.0) < 1.0
            && self.compute_probability(40_000.0) > 0.0
    }
}

/// The source of the probability model's decay parameters.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DecaySetting {
    /// The given parameters are used for every split.
    Fixed(Decay),
    /// The parameters are fitted to the training users of each split.
    Fitted,
}

impl SettingValue for DecaySetting {
    fn parse_text(text: &str) -> Result<Self, ParseSettingError> {
        match parse_comma_list(text).as_deref() {
            Ok(&[a, b, c]) => Ok(Self::Fixed(Decay { a, b, c })),
            _ if text == "fit" => Ok(Self::Fitted),
            _ => Err(ParseSettingError::NotADecay),
        }
    }

    fn to_text(&self) -> String {
        match *self {
            Self::Fixed(Decay { a, b, c }) => vec![a, b, c].to_text(),
            Self::Fitted => "fit".into(),
        }
    }
}

/// A histogram bin that counts the ordered pairs of training users in one distance range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DecayBin {
    /// The mean distance of the pairs in the bin, in kilometres.
    pub mean_km: f64,
    /// The number of ordered pairs in the bin.
    pub pairs: u64,
    /// The number of pairs in which the second user is a neighbour of the first.
    pub links: u64,
}

impl DecayBin {
    /// Returns the observed link probability, `links / pairs`.
    pub fn compute_probability(&self) -> f64 {
        self.links as f64 / self.pairs as f64
    }
}

/// The observed link probability by distance. It holds only the bins that have at least one link.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DecayCurve(pub Vec<DecayBin>);

impl DecayCurve {
    /// Fits a [`Decay`] by weighted least squares on log p. For a fixed `b` the model is linear, so only `b` needs a
    /// grid search.
    ///
    /// Returns `None` if there are fewer than three bins, or if the probability does not decrease with distance.
    pub fn fit(&self) -> Option<Decay> {
        let offsets = (-200..=300).map(|step| libm::pow(10.0, f64::from(step) / 100.0));
        let lines = offsets.map(|b| self.fit_line(b)).filter(|(decay, _)| decay.is_valid());
        lines.min_by(|x, y| x.1.total_cmp(&y.1)).map(|(decay, _)| decay).filter(|_| self.0.len() >= 3)
    }

    /// Returns the best decay for the offset `b`, and its weighted squared error.
    fn fit_line(&self, b: f64) -> (Decay, f64) {
        /// The variance of log p that remains at any sample size, because no network follows the curve exactly.
        const MISFIT_VARIANCE: f64 = 0.05;

        let point = |bin: &DecayBin| {
            let weight = 1.0 / (1.0 / bin.links as f64 + MISFIT_VARIANCE);
            (weight, libm::log(bin.mean_km / KM_PER_MILE + b), libm::log(bin.compute_probability()))
        };
        let points: Vec<_> = self.0.iter().map(point).collect();
        let sum = |term: &dyn Fn(f64, f64) -> f64| {
            points.iter().map(|&(weight, x, y)| weight * term(x, y)).sum::<f64>()
        };
        let total_weight = sum(&|_, _| 1.0);
        let (mean_x, mean_y) = (sum(&|x, _| x) / total_weight, sum(&|_, y| y) / total_weight);
        let c = sum(&|x, y| (x - mean_x) * (y - mean_y)) / sum(&|x, _| (x - mean_x) * (x - mean_x));
        let log_a = mean_y - c * mean_x;
        (Decay { a: libm::exp(log_a), b, c }, sum(&|x, y| (y - log_a - c * x) * (y - log_a - c * x)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_curve(probability: impl Fn(f64) -> f64) -> DecayCurve {
        let bin = |mean_km| DecayBin {
            mean_km,
            pairs: 1 << 50,
            links: (probability(mean_km) * (1_u64 << 50) as f64) as u64,
        };
        DecayCurve([0.0, 2.0, 5.0, 20.0, 100.0, 900.0].map(bin).into())
    }

    #[test]
    fn backstrom_constants_use_miles() {
        // 0.0019 × (10 + 0.196)^−1.05
        assert!((Decay::BACKSTROM.compute_probability(16.093_44) - 1.659_22e-4).abs() < 1e-8);
    }

    #[test]
    fn fit_recovers_generating_parameters() {
        let expected = Decay { a: 0.02, b: 3.0, c: -1.4 };
        let fitted = build_curve(|km| expected.compute_probability(km)).fit().expect("six bins are enough");
        for (fitted, truth) in [(fitted.a, expected.a), (fitted.b, expected.b), (fitted.c, expected.c)] {
            assert!((fitted / truth - 1.0).abs() < 0.02, "{fitted} against {truth}");
        }
    }

    #[test]
    fn fit_rejects_increasing_curve() {
        assert_eq!(build_curve(|km| (km + 1.0) * 1e-6).fit(), None);
    }
}
