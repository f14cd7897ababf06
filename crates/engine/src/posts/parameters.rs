//! The tunable parameters of the methods for posts.

use crate::study::ExperimentConfig;

/// A parameter that can be tuned. The search visits them in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Parameter {
    K,
    C,
    Gamma,
    Lambda,
}

impl Parameter {
    pub const ALL: [Self; 4] = [Self::K, Self::C, Self::Gamma, Self::Lambda];

    fn as_str(self) -> &'static str {
        ["k", "c", "gamma", "lambda"][self as usize]
    }

    /// Returns whether to try `value`. The largest λ and C take longer than all other values together, so they are
    /// tried only if the previous step improved `best`.
    pub fn is_worth_trying(self, value: f64, best: ParameterValues) -> bool {
        !matches!(self, Self::C | Self::Lambda) || value <= 10.0 * best.get(self).max(1.0)
    }

    /// Returns the values to try. The search starts from the first, and keeps it on a tie.
    pub fn list_candidates(self, study: &ExperimentConfig) -> Vec<f64> {
        let (given, candidates): (_, &[f64]) = match self {
            Self::K => (study.k.map(f64::from), &[10.0, 20.0, 5.0]),
            Self::C => (study.c, &[1.0, 10.0, 100.0]),
            Self::Gamma => (study.gamma, &[1.0, 0.25, 4.0]),
            Self::Lambda => (study.lambda, &[1.0, 10.0, 0.1, 100.0]),
        };
        given.map_or_else(|| candidates.into(), |value| vec![value])
    }
}

/// One value of each [`Parameter`]. A method ignores those that it does not use.
#[derive(Clone, Copy)]
pub(super) struct ParameterValues([f64; 4]);

impl ParameterValues {
    /// Returns the first candidate of each parameter, which is the value in `study` if one is given.
    pub fn create_initial(study: &ExperimentConfig) -> Self {
        Self(Parameter::ALL.map(|parameter| parameter.list_candidates(study)[0]))
    }

    /// Returns these values with `parameter` set to `value`.
    pub fn with_value(mut self, parameter: Parameter, value: f64) -> Self {
        self.0[parameter as usize] = value;
        self
    }

    pub fn get(self, parameter: Parameter) -> f64 {
        self.0[parameter as usize]
    }

    pub fn to_named_values(self, parameters: &[Parameter]) -> Vec<(String, f64)> {
        parameters.iter().map(|&parameter| (parameter.as_str().into(), self.get(parameter))).collect()
    }
}
