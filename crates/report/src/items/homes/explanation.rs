//! The report items that explain one user's estimates.

use std::cmp::Reverse;

use idokoro_areas::{AreaId, AreaTable, Lang};
use idokoro_engine::homes::{ScoreBreakdown, UserExplanation};
use idokoro_engine::{Mark, Method};
use itertools::Itertools;

use crate::items::local_words::build_word_evidence_table;
use crate::items::maps::build_evidence_map;
use crate::items::{ItemBody, ReportItem, confidence, format_area_name};
use crate::number::{MISSING_TEXT, format_count};
use crate::table::TableCell;
use crate::{Localize, Table, tr};

/// Returns the map of the user's neighbours, and the tables of estimates and evidence.
pub fn explain_user(
    explanation: &UserExplanation,
    areas: &AreaTable,
    lang: Lang,
) -> (ReportItem, Vec<ReportItem>) {
    let UserExplanation { user, truth, neighbours, methods, .. } = explanation;
    let name = |area: Option<AreaId>| {
        area.map_or_else(|| MISSING_TEXT.into(), |area| format_area_name(areas, area, lang))
    };
    let (relation, home) = (explanation.relation.localize(lang), name(*truth));

    let estimate_rows = methods.iter().map(|(method, breakdown)| {
        let estimate =
            breakdown.estimate.map_or_else(|abstention| abstention.localize(lang), |area| name(Some(area)));
        let tie_break = breakdown.tie_break.map_or_else(|| MISSING_TEXT.into(), |rule| rule.localize(lang));
        [method.localize(lang), estimate, tie_break].map(TableCell::from).into()
    });
    let estimate_table = Table::new(
        [tr!(lang, "Method", "手法"), tr!(lang, "Estimate", "推定"), tr!(lang, "Tie-break", "同点の処理")],
        [],
        estimate_rows,
    );
    let neighbour_rows = neighbours.iter().map(|neighbour| {
        let channels =
            neighbour.channels.iter().map(|channel| channel.localize(lang)).join(&tr!(lang, ", ", "、"));
        [neighbour.user.clone(), name(neighbour.home), channels].map(TableCell::from).into()
    });
    let neighbour_table = Table::new(
        [
            tr!(lang, "User", "ユーザー"),
            tr!(lang, "Training label", "学習に使われたラベル"),
            tr!(lang, "Linked by", "つながり"),
        ],
        [],
        neighbour_rows,
    );
    let (displayed_count, total_count) = (neighbours.len(), format_count(explanation.neighbour_count));

    let profile = explanation.profile.as_ref().map_or_else(String::new, |location| {
        tr!(lang, " Profile: “{location}”.", "プロフィール：「{location}」。")
    });

    let tables = [
        ReportItem::new(
            "explain-estimates",
            tr!(lang, "Estimates for {user}", "{user} の推定"),
            tr!(lang, "{relation}. Label: {home}.{profile}", "{relation}。ラベル：{home}。{profile}"),
            ItemBody::Table(estimate_table),
        ),
        ReportItem::new(
            "explain-neighbours",
            tr!(lang, "Neighbours", "隣接ユーザー"),
            tr!(lang, "{displayed_count} of {total_count}.", "{total_count}人中{displayed_count}人。"),
            ItemBody::Table(neighbour_table),
        ),
        ReportItem::new(
            "explain-scores",
            tr!(lang, "Each candidate's score", "候補ごとのスコア"),
            tr!(
                lang,
                "The highest wins. Scores are votes, a probability (learned), a log-likelihood (probability model), minus the summed km (geometric median and the two that repeat it), 1 for the area drawn, training users (most common), or minus the error in km (oracle).",
                "最大の候補を選びます。スコアは得票数、確率（学習モデル）、対数尤度（確率モデル）、距離の合計kmの符号反転（幾何中央値とその反復）、抽選されたエリアが1、学習ユーザー数（最頻エリア）、誤差kmの符号反転（オラクル）です。"
            ),
            ItemBody::Table(build_score_table(explanation, areas, lang)),
        ),
    ];
    let confidence_tables = methods.iter().filter_map(|(_, breakdown)| {
        Some(confidence::build_confidence_tables(breakdown.confidence?, &breakdown.influences, areas, lang))
    });
    let words = methods.iter().filter_map(|(_, breakdown)| build_word_evidence_table(&breakdown.words, lang));
    let mut tables = Vec::from(tables);
    tables.splice(1..1, confidence_tables.flatten().chain(words));
    (build_neighbour_map(explanation, areas, lang), tables)
}

fn build_score_table(explanation: &UserExplanation, areas: &AreaTable, lang: Lang) -> Table {
    let votes = |area| {
        explanation
            .votes
            .binary_search_by_key(&area, |&(area, _)| area)
            .map_or(0, |index| explanation.votes[index].1)
    };
    let score = |(method, breakdown): &(Method, ScoreBreakdown), area| {
        let score = breakdown
            .candidates
            .iter()
            .find(|candidate| candidate.area == area)
            .map(|candidate| candidate.score + 0.0);
        let decimals = method.get_info().score_decimals;
        let mark = (breakdown.estimate == Ok(area)).then_some(Mark::Best);
        TableCell { mark, ..TableCell::from_number(score, |score| format!("{score:.decimals$}")) }
    };
    let candidates =
        explanation.residents.iter().sorted_by_key(|&&(area, residents)| Reverse((votes(area), residents)));
    let rows = candidates.map(|&(area, residents)| {
        let leading_cells = [
            format_area_name(areas, area, lang).into(),
            TableCell::from_count(Some(votes(area))),
            TableCell::from_count(Some(residents)),
        ];
        leading_cells
            .into_iter()
            .chain(explanation.methods.iter().map(|method_scores| score(method_scores, area)))
            .collect()
    });
    let count_headings =
        [tr!(lang, "Neighbours", "隣接ユーザー"), tr!(lang, "Training users", "学習ユーザー")];
    let methods = explanation.methods.iter().map(|(method, _)| method.localize(lang));
    Table::new([tr!(lang, "Candidate", "候補")], count_headings.into_iter().chain(methods), rows)
}

/// Builds the map of neighbours. Its lines start at the user's label or, without one, at the first estimate.
fn build_neighbour_map(explanation: &UserExplanation, areas: &AreaTable, lang: Lang) -> ReportItem {
    let (UserExplanation { user, truth, votes, methods, .. }, mut counts) =
        (explanation, vec![0; areas.len()]);
    votes.iter().for_each(|&(area, votes)| counts[area.index()] = votes);
    let title = tr!(lang, "Where the neighbours of {user} live", "{user} の隣接ユーザーの居住地");
    let origin = truth.or_else(|| methods.iter().find_map(|(_, breakdown)| breakdown.estimate.ok()));
    let map = build_evidence_map(&title, areas, &counts, origin, lang);
    ReportItem::new("map-neighbours", title, explanation.relation.localize(lang), map)
}
