//! Confidence intervals and significance tests on plain numbers. The unit tests compare them with SciPy's values.

use itertools::Itertools;
use statrs::distribution::{ContinuousCDF, StudentsT};

pub(crate) const Z_95: f64 = 1.959_963_984_540_054;

/// Returns Wilson's 95% interval for the proportion `hits` / `total`.
pub(crate) fn compute_wilson_interval(hits: f64, total: f64) -> [f64; 2] {
    let z_squared = Z_95 * Z_95;
    let centre = hits + z_squared / 2.0;
    let margin = Z_95 * (hits * (total - hits) / total + z_squared / 4.0).sqrt();
    [centre - margin, centre + margin].map(|end| (end / (total + z_squared)).clamp(0.0, 1.0))
}

/// Returns the jackknife variance of Σ part / Σ whole over `units` of `[part, whole]`, or `None` for fewer than two
/// units.
pub(crate) fn compute_jackknife_variance(units: impl Iterator<Item = [f64; 2]> + Clone) -> Option<f64> {
    let units = units.filter(|&[_, whole]| whole > 0.0);
    let [parts, wholes] = units.clone().fold([0.0; 2], |sums, unit| [sums[0] + unit[0], sums[1] + unit[1]]);
    let ratios = Sample::new(units.map(|[part, whole]| (parts - part) / (wholes - whole)))?;
    (ratios.count > 1.0).then(|| (ratios.count - 1.0) / ratios.count * ratios.squared_deviations)
}

/// The mean and the spread of some values.
pub(crate) struct Sample {
    /// The arithmetic mean of the values.
    pub mean: f64,
    count: f64,
    squared_deviations: f64,
}

impl Sample {
    /// Summarises `values`, or returns `None` if there are none.
    pub fn new(values: impl Iterator<Item = f64> + Clone) -> Option<Self> {
        let count = values.clone().count() as f64;
        let mean = values.clone().sum::<f64>() / count;
        let squared_deviations = values.map(|value| (value - mean) * (value - mean)).sum();
        (count > 0.0).then_some(Self { mean, count, squared_deviations })
    }

    /// Returns the standard deviation with the value count as the divisor.
    pub fn compute_population_deviation(&self) -> f64 {
        (self.squared_deviations / self.count).sqrt()
    }

    /// Returns the standard error of the mean and its t distribution, or `None` for a single value.
    ///
    /// `overlap` is tested users over training users where splits share training users (Nadeau and Bengio
    /// 2003), and 0 for the plain formula.
    fn compute_standard_error(&self, overlap: f64) -> Option<(f64, StudentsT)> {
        let distribution = StudentsT::new(0.0, 1.0, self.count - 1.0).ok()?;
        let variance = self.squared_deviations / (self.count - 1.0);
        Some((((1.0 / self.count + overlap) * variance).sqrt(), distribution))
    }

    /// Returns the 95% interval of the mean, corrected for `overlap`, or `None` for a single value.
    pub fn compute_interval(&self, overlap: f64) -> Option<[f64; 2]> {
        /// Above this size the normal quantile is within 0.03% of Student's, which becomes slow to compute.
        const LARGE_SAMPLE_SIZE: f64 = 5000.0;
        let (error, distribution) = self.compute_standard_error(overlap)?;
        let margin =
            error * if self.count > LARGE_SAMPLE_SIZE { Z_95 } else { distribution.inverse_cdf(0.975) };
        Some([self.mean - margin, self.mean + margin])
    }

    /// Returns the two-sided p-value for a true mean of zero, corrected for `overlap`, or `None` for a single value.
    pub fn run_t_test(&self, overlap: f64) -> Option<f64> {
        let (error, distribution) = self.compute_standard_error(overlap)?;
        Some(if self.mean == 0.0 { 1.0 } else { 2.0 * distribution.sf(self.mean.abs() / error) })
    }
}

/// Returns the p-value of McNemar's exact two-sided test. `only_a` and `only_b` count the users that only one variant
/// predicted correctly.
pub(super) fn run_mcnemar_test(only_a: usize, only_b: usize) -> f64 {
    // statrs cuts its series off at 140 terms, too few for the counts of a large graph.
    let (n, k) = ((only_a + only_b) as f64, only_a.min(only_b) as f64);
    let log_choose = libm::lgamma(n + 1.0) - libm::lgamma(k + 1.0) - libm::lgamma(n - k + 1.0);
    let mut term = libm::exp(log_choose - n * std::f64::consts::LN_2);
    let mut tail = term;
    for k in (1..=only_a.min(only_b)).rev().map(|k| k as f64) {
        term *= k / (n - k + 1.0);
        if term <= tail * f64::EPSILON {
            break;
        }
        tail += term;
    }
    if only_a.abs_diff(only_b) <= 1 { 1.0 } else { (2.0 * tail).min(1.0) }
}

/// Returns the p-value of McNemar's test for clustered cases. `differences` has each cluster's wins minus its losses.
///
/// The test assumes that their signs are random and that their sum is normally distributed.
pub(super) fn run_clustered_mcnemar_test(differences: impl Iterator<Item = i64>) -> f64 {
    let (sum, squares) = differences
        .fold((0, 0), |(sum, squares), difference| (sum + difference, squares + difference * difference));
    if squares == 0 { 1.0 } else { libm::erfc(sum.abs() as f64 / libm::sqrt(2.0 * squares as f64)) }
}

/// Returns one family of `p_values` after Holm's step-down adjustment, in the same order.
pub(super) fn apply_holm_adjustment(p_values: &[f64]) -> Vec<f64> {
    let mut adjusted = vec![0.0; p_values.len()];
    let mut floor = 0.0_f64;
    let ascending = (0..p_values.len()).sorted_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    for (remaining, index) in (1..=p_values.len()).rev().zip(ascending) {
        floor = floor.max(remaining as f64 * p_values[index]).min(1.0);
        adjusted[index] = floor;
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_close(actual: f64, expected: f64) {
        assert!((actual - expected).abs() <= 1e-8 * expected.abs(), "{actual} against {expected}");
    }

    /// `scipy.stats.binomtest(a, a + b).pvalue`
    #[test]
    fn mcnemar_matches_scipy() {
        for (a, b, expected) in [
            (0, 6, 3.12500000000e-02),
            (5, 15, 4.13894653320e-02),
            (101, 121, 2.02134320660e-01),
            (60000, 60100, 7.75131499114e-01),
            (40000, 42000, 2.92774546274e-12),
        ] {
            assert_close(run_mcnemar_test(a, b), expected);
            assert_close(run_mcnemar_test(b, a), expected);
        }
        assert_eq!(run_mcnemar_test(0, 0), 1.0);
    }

    /// `2 * scipy.stats.norm.sf(1)` and `sf(2)`.
    #[test]
    fn clustered_mcnemar_discounts_wins_within_one_cluster() {
        assert_close(run_clustered_mcnemar_test([4, 0].into_iter()), 3.17310507863e-01);
        assert_close(run_clustered_mcnemar_test([-1; 4].into_iter()), 4.55002638964e-02);
        assert_eq!(run_clustered_mcnemar_test([0].into_iter()), 1.0);
    }

    /// `scipy.stats.ttest_1samp`, and `2 * t.sf` of the corrected statistic.
    #[test]
    fn t_tests_and_intervals_match_scipy() {
        let sample = Sample::new([0.012, -0.004, 0.02, 0.007, 0.015, 0.001].into_iter())
            .expect("there are six values");
        assert_close(sample.run_t_test(0.0).expect("there are six values"), 6.77601531726e-02);
        assert_close(sample.run_t_test(9.0).expect("there are six values"), 7.66703071183e-01);
        let [low, high] = sample.compute_interval(0.0).expect("there are six values");
        assert_close(low, -9.04020817257e-04);
        assert_close(high, 1.79040208173e-02);
    }

    #[test]
    fn t_test_returns_zero_or_one_for_constant_differences() {
        let p_value = |difference| Sample::new([difference; 4].into_iter())?.run_t_test(0.0);
        assert_eq!([p_value(0.0), p_value(0.25)], [Some(1.0), Some(0.0)]);
        assert_eq!(Sample::new([0.5].into_iter()).and_then(|one| one.run_t_test(0.0)), None);
    }

    /// `scipy.stats.binomtest(415, 2644).proportion_ci(method="wilson")`
    #[test]
    fn wilson_matches_scipy() {
        let [low, high] = compute_wilson_interval(415.0, 2644.0);
        assert_close(low, 1.43592476068e-01);
        assert_close(high, 1.71321189190e-01);
    }

    #[test]
    fn holm_multiplies_by_rank_and_never_reorders() {
        assert_eq!(apply_holm_adjustment(&[0.25, 0.03125, 0.1875, 0.75]), [0.5625, 0.125, 0.5625, 0.75]);
    }
}
