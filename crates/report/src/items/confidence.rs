//! Charts and tables of prediction confidence and its calibration.

use idokoro_areas::{AreaTable, Lang};
use idokoro_engine::{Calibration, DecisionPolicy, DecisionRule, Influence, PredictionConfidence};

use super::{ItemBody, ReportItem, format_area_name};
use crate::chart::{Axis, Series, Style};
use crate::number::format_percent;
use crate::table::TableCell;
use crate::{Chart, Localize, Table, tr};

pub(crate) fn build_items(calibration: Option<&Calibration>, subject: &str, lang: Lang) -> Vec<ReportItem> {
    let Some(calibration) = calibration else { return Vec::new() };
    vec![
        build_reliability_chart(calibration, subject, lang),
        build_precision_coverage_chart(calibration, subject, lang),
    ]
}

/// Returns the sentence of the methods section on how `method` applies `confidence`.
pub(super) fn describe_confidence(method: &impl Localize, confidence: DecisionPolicy, lang: Lang) -> String {
    let (method, min_probability) = (method.localize(lang), format_percent(confidence.min_probability));
    let decision_rule = match confidence.rule {
        DecisionRule::Area => tr!(lang, "the likeliest area", "最も確率の高いエリア"),
        DecisionRule::Within(km) => {
            tr!(
                lang,
                "the area likeliest to lie within {km} km of the truth",
                "正解から{km} km以内にある確率が最も高いエリア"
            )
        }
        DecisionRule::Distance => {
            tr!(lang, "the area with the least expected error", "誤差距離の期待値が最小のエリア")
        }
    };
    tr!(
        lang,
        "“{method}” gave each area a probability, by weights fitted on the training labels alone, and answered with {decision_rule} when it had at least {min_probability}. ",
        "{method}は学習用のラベルだけで当てはめた重みにより各エリアの確率を求め、{decision_rule}を、その確率が{min_probability}以上の場合に回答とした。"
    )
}

fn build_reliability_chart(calibration: &Calibration, subject: &str, lang: Lang) -> ReportItem {
    let points: Vec<_> = calibration.bins.iter().map(|bin| [bin.mean_probability, bin.accuracy]).collect();
    let max_value = points.as_flattened().iter().copied().fold(0.0, f64::max);
    let chart = Chart {
        x: Axis::new_linear(tr!(lang, "Stated probability", "示された確率")),
        y: Axis::new_linear(tr!(lang, "Share that is right", "実際の正解率")),
        series: vec![
            Series::new(tr!(lang, "Perfect", "理想"), 6, Style::DashedLine, vec![[0.0; 2], [max_value; 2]]),
            Series::new(
                tr!(lang, "Tenths of the estimates", "推定を10等分した各組"),
                0,
                Style::LineWithDots,
                points,
            ),
        ],
    };
    let (error, fit) = (calibration.error, calibration.fit.localize(lang));
    let parent_error_text = calibration.parent_error.map_or_else(String::new, |error| {
        tr!(lang, ", and {error:.3} for the area's parent", "（上位のエリアでは {error:.3}）")
    });
    let note = tr!(
        lang,
        "{subject} Calibration error {error:.3}{parent_error_text}. {fit}",
        "{subject}較正誤差 {error:.3}{parent_error_text}。{fit}"
    );
    ReportItem::new("reliability", tr!(lang, "Reliability", "信頼度曲線"), note, ItemBody::Chart(chart))
}

fn build_precision_coverage_chart(calibration: &Calibration, subject: &str, lang: Lang) -> ReportItem {
    /// Below this coverage, precision is mostly noise.
    const MIN_COVERAGE: f64 = 0.005;
    let cutoffs = calibration.cutoffs.iter().rev().filter(|cutoff| cutoff.coverage >= MIN_COVERAGE);
    let points = cutoffs.filter_map(|cutoff| Some([cutoff.coverage, cutoff.precision?])).collect();
    let chart = Chart {
        x: Axis::new_linear(tr!(lang, "Coverage", "カバー率")),
        y: Axis::new_linear(tr!(lang, "Precision", "適合率")),
        series: vec![Series { name: String::new(), colour: 0, style: Style::BoldLine, points }],
    };
    let note = tr!(
        lang,
        "{subject} The surest estimates are answered first.",
        "{subject}確信度の高い推定から順に回答。"
    );
    ReportItem::new(
        "precision-coverage",
        tr!(lang, "Precision against coverage", "適合率とカバー率"),
        note,
        ItemBody::Chart(chart),
    )
}

/// Builds the tables of one prediction's most probable areas and of its `influences`.
pub(super) fn build_confidence_tables(
    confidence: PredictionConfidence,
    influences: &[Influence],
    areas: &AreaTable,
    lang: Lang,
) -> [ReportItem; 2] {
    let probability = |probability: f32| TableCell::from_number(Some(probability.into()), format_percent);
    let top_rows = confidence
        .top_areas
        .into_iter()
        .flatten()
        .map(|(area, share)| vec![format_area_name(areas, area, lang).into(), probability(share)]);
    let parent = areas[areas[confidence.area].parent].get(lang);
    let parent = confidence
        .parent_probability
        .map(|share| vec![tr!(lang, "All areas: {parent}", "{parent}の全体").into(), probability(share)]);
    let top_table =
        Table::new([tr!(lang, "Area", "エリア")], [tr!(lang, "Probability", "確率")], top_rows.chain(parent));

    let rows = influences.iter().map(|influence| {
        vec![
            influence.evidence.localize(lang).into(),
            probability(influence.share_of_votes),
            probability(influence.probability_without),
        ]
    });
    let number_headings = [
        tr!(lang, "Its votes for the area", "そのエリアへの票"),
        tr!(lang, "Probability without it", "除いた場合の確率"),
    ];
    let (area, probability_text) =
        (format_area_name(areas, confidence.area, lang), format_percent(confidence.probability.into()));
    [
        ReportItem::new(
            "explain-likeliest",
            tr!(lang, "The likeliest areas", "可能性の高いエリア"),
            String::new(),
            ItemBody::Table(top_table),
        ),
        ReportItem::new(
            "explain-evidence",
            tr!(lang, "Which evidence weighed most", "重視された手がかり"),
            tr!(
                lang,
                "With all of it, {area} has {probability_text}. The weightiest is first.",
                "すべて使うと{area}は{probability_text}。影響の大きい順。"
            ),
            ItemBody::Table(Table::new([tr!(lang, "Evidence", "手がかり")], number_headings, rows)),
        ),
    ]
}
