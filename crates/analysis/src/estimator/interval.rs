//! Confidence limits that hold for small counts.

/// The 97.5th percentile of the standard normal distribution.
pub(crate) const Z_95: f64 = 1.959_963_984_540_054;

/// Returns Wilson's 95% score interval for a `share` of a sample of `effective_size` independent cases.
pub(crate) fn compute_wilson_interval(share: f64, effective_size: f64) -> [f64; 2] {
    let correction = Z_95 * Z_95 / effective_size;
    let centre = (share + correction / 2.0) / (1.0 + correction);
    let radius = (correction * (share * (1.0 - share)).max(0.0) + correction * correction / 4.0).sqrt()
        / (1.0 + correction);
    [(centre - radius).clamp(0.0, share), (centre + radius).min(1.0).max(share)]
}

/// Returns the lower 95% limit of the mean of a Poisson variable that was observed as `count` (Byar's approximation).
///
/// ```
/// let limits = [0.0, 1.0, 10.0].map(idokoro_analysis::compute_poisson_lower_bound);
/// assert!(limits[0] == 0.0 && limits[1] < 0.03 && (limits[2] - 4.795).abs() < 0.01);
/// ```
pub fn compute_poisson_lower_bound(count: f64) -> f64 {
    let root = (1.0 - 1.0 / (9.0 * count) - Z_95 / (3.0 * count.sqrt())).max(0.0);
    count * root * root * root
}
