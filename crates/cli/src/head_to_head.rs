//! Implements `--head-to-head`, the pairwise comparison of result rows.

use idokoro_areas::Lang;
use idokoro_engine::{Evaluation, PairedComparison, ValidationResult, Variant};
use idokoro_report::tr;
use itertools::Itertools;

use crate::error::CliError;

/// Compares the two named `rows` of the first validation, or a single named row with every other.
pub fn compare_rows(
    evaluation: &Evaluation,
    rows: &[String],
    lang: Lang,
) -> Result<Vec<PairedComparison>, CliError> {
    let validation_result = &evaluation.report.validation_results[0];
    let variants: Vec<Variant> =
        rows.iter().map(|row| find_variant(validation_result, row, lang)).try_collect()?;
    Ok(match variants[..] {
        [] => Vec::new(),
        [variant] => evaluation.compare_with_each(0, variant).collect(),
        [a, b, ..] => vec![evaluation.compare_pair(0, [a, b])],
    })
}

/// Finds the variant whose full name is `row`, or the only variant of the method named `row`.
fn find_variant(validation_result: &ValidationResult, row: &str, lang: Lang) -> Result<Variant, CliError> {
    let matching = validation_result
        .iter_variants()
        .filter(|variant| variant.to_string() == row || variant.method.get_info().name == row);
    matching.exactly_one().map_err(|_| {
        let rows = validation_result.iter_variants().join(", ");
        CliError::Message(tr!(
            lang,
            "--head-to-head: “{row}” is not one row of the results. They are: {rows}.",
            "--head-to-head：「{row}」では結果の行を一つに特定できません。行は {rows} です。"
        ))
    })
}
