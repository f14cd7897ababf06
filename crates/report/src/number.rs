//! Formats numbers for display.

use itertools::Itertools;

/// The placeholder for a missing or suppressed value.
pub const MISSING_TEXT: &str = "–";

/// Formats `count`, a non-negative integer, with commas as thousands separators.
pub fn format_count(count: impl ToString) -> String {
    let digits = count.to_string();
    digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}

/// Selects the English form that agrees with `count`, which is a number or its formatted text.
pub fn pluralize(count: impl ToString, singular: &'static str, plural: &'static str) -> &'static str {
    if count.to_string() == "1" { singular } else { plural }
}

/// Formats `value` with one decimal if `is_distance` is set, or else, as a fraction, with three.
pub fn format_measure(is_distance: bool, value: f64) -> String {
    if is_distance { format!("{value:.1}") } else { format!("{value:.3}") }
}

/// Formats `fraction` as a percentage with at most one decimal.
pub fn format_percent(fraction: f64) -> String {
    format!("{}%", format_significant((1000.0 * fraction).round() / 10.0))
}

/// Formats `value` to one decimal, or as an integer from 100 up, where a decimal would overstate the precision.
pub fn format_tenths(value: f64) -> String {
    if value >= 100.0 { format_count(value.round()) } else { ((value * 10.0).round() / 10.0).to_string() }
}

/// Formats `value` without rounding. An integer gets thousands separators.
pub fn format_exact(value: f64) -> String {
    if value.fract() == 0.0 { format_count(value) } else { value.to_string() }
}

/// Formats `value` to three significant digits, without trailing zeros.
pub fn format_significant(value: f64) -> String {
    let scientific = format!("{value:.2e}");
    let rounded: f64 = scientific.parse().unwrap_or(value);
    match rounded.abs() {
        1000.0..1e15 if rounded > 0.0 => format_count(rounded),
        0.0 | 0.0001..1e15 => rounded.to_string(),
        _ => format!("{rounded:e}"),
    }
}

/// Formats `p` with three decimals and no leading zero, or as `<.001`.
pub fn format_p_value(p: f64) -> String {
    if p < 0.001 { "<.001".into() } else { format!("{p:.3}").trim_start_matches('0').into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn uses_singular_only_for_one() {
        let forms = [1, 0, 11, 1001].map(|number| pluralize(format_count(number), "user", "users"));
        assert_eq!(forms, ["user", "users", "users", "users"]);
    }

    #[test]
    fn formats_counts_decimals_and_p_values() {
        assert_eq!([0, 999, 1000, 8_163_069].map(format_count), ["0", "999", "1,000", "8,163,069"]);
        assert_eq!(
            [0.0, 0.30000000000000004, 1258.9, 1e-7, -1.054].map(format_significant),
            ["0", "0.3", "1,260", "1e-7", "-1.05"]
        );
        assert_eq!([1.0, 0.0456, 1e-9].map(format_p_value), ["1.000", ".046", "<.001"]);
    }
}
