//! Matrices of p-values for every pair of variants.

use idokoro_engine::{Comparison, SIGNIFICANCE_LEVEL};
use itertools::Itertools;

use crate::items::{ItemBody, ReportContext, ReportItem};
use crate::table::TableCell;
use crate::{Localize, Table, number, tr};

/// Builds one p-value matrix for each compared quantity.
pub fn build_items(context: &ReportContext) -> Vec<ReportItem> {
    context
        .validation_result
        .comparisons
        .chunk_by(|a, b| a.compared == b.compared)
        .map(|family| build_p_value_matrix(context, family))
        .collect()
}

fn build_p_value_matrix(context: &ReportContext, family: &[Comparison]) -> ReportItem {
    let (lang, variants) = (
        context.lang,
        context.validation_result.iter_competitors().map(|result| result.variant).collect_vec(),
    );
    let rows = variants.iter().map(|&row| {
        let cells = variants.iter().map(|&column| {
            let Some(pair) =
                family.iter().find(|pair| [(row, column), (column, row)].contains(&(pair.a, pair.b)))
            else {
                return TableCell::default();
            };
            let p = if pair.a == row { pair.p_value } else { pair.p_holm };
            let (arrow, shade) = match pair.get_gain(row) {
                _ if p >= SIGNIFICANCE_LEVEL => ("", 0),
                gain if gain > 0.0 => ("↑", 3),
                _ => ("↓", 1),
            };
            TableCell {
                shade,
                ..TableCell::from_number(Some(p), |p| format!("{arrow}{}", number::format_p_value(p)))
            }
        });
        [row.localize(lang).into()].into_iter().chain(cells).collect()
    });
    let table = Table::new([String::new()], variants.iter().map(|variant| variant.localize(lang)), rows);
    let Comparison { compared, test, .. } = family[0];
    let (name, test, validation) = (
        context.get_parent_term().format_compared(compared, lang),
        test.localize(lang),
        context.validation_result.validation.localize(lang),
    );
    ReportItem::new(
        context.format_slug(&format!("p-values-{compared}")),
        tr!(lang, "p-values: {name}, {validation}", "p値：{name}（{validation}）"),
        tr!(
            lang,
            "{test}. Raw above the diagonal, Holm-adjusted below. ↑ The row is better at the 1% level; ↓ it is worse.",
            "{test}。対角線の右上は補正なし、左下はHolm補正後。↑は有意水準1%で行の方が良いこと、↓は悪いことを示します。"
        ),
        ItemBody::Table(Table { is_matrix: true, ..table }),
    )
}
