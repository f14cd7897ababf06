//! Lesson 1: the four estimators, on a network small enough to check by hand.

use idokoro_areas::{AreaId, Atlas, CustomArea, Formula, Lang, LatLon};
use idokoro_engine::homes::{ScoreBreakdown, UserExplanation};
use idokoro_engine::{
    CaseExplanation, Data, DatasetBuilder, ExperimentConfig, Mark, Method, ProgressSink, Relation,
};
use idokoro_schema::JobError;
use itertools::Itertools;
use strum::VariantArray;

use super::toy_network::{ToyNetwork, render_diagram};
use super::{LessonPage, LessonSettings};
use crate::number::{MISSING_TEXT, format_percent, format_significant};
use crate::table::TableCell;
use crate::{ItemBody, Localize, ReportItem, Table, tr};

/// The position of each town along one straight road.
const TOWN_POSITIONS_KM: [f64; 4] = [0.0, 10.0, 30.0, 100.0];

pub(super) async fn build_page(
    settings: &LessonSettings,
    lang: Lang,
    progress: &impl ProgressSink,
) -> Result<LessonPage, JobError> {
    const KM_PER_DEGREE_AT_EQUATOR: f64 = 111.319_490_8;
    let (network, name) =
        (&settings.network, tr!(lang, "Who counts as a neighbour", "隣接ユーザーとみなす関係"));
    let (slider, relation) =
        settings.build_slider(0, name, Relation::VARIANTS, Relation::Linked as usize, |relation| {
            relation.localize(lang)
        });
    let towns = ToyNetwork::TOWNS.into_iter().zip(TOWN_POSITIONS_KM).map(|(name, km)| CustomArea {
        code: name.into(),
        name: name.into(),
        parent: String::new(),
        centre: LatLon { lat: 0.0, lon: km / KM_PER_DEGREE_AT_EQUATOR },
        outline: None,
    });
    let mut builder = DatasetBuilder::default();
    network
        .homes
        .iter()
        .enumerate()
        .for_each(|(user, &home)| builder.add_label(&user.to_string(), AreaId::new(home)));
    network.iter_edges().for_each(|(from, to)| builder.add_follow(&*from.to_string(), &*to.to_string()));
    let (dataset, _) = builder.build(
        Atlas::from_custom_areas(towns.collect()).expect("the area codes are unique").into(),
        Formula::Hubeny,
        false,
    );

    let (data, subject) = (Data::from(dataset), network.subject);
    let evaluation = data
        .evaluate(&ExperimentConfig { relations: vec![relation], ..ExperimentConfig::default() }, progress)
        .await?;
    let user = data.iter_ids().nth(subject).expect("the subject is one of the users");
    let details = evaluation
        .explain_case(0, evaluation.report.validation_results[0].find_best_variant(), user, progress)
        .await;
    let Some(CaseExplanation::User(explanation)) = &details else { return Err(JobError::Cancelled) };
    let votes = explanation
        .votes
        .iter()
        .map(|&(town, votes)| format!("{} × {votes}", ToyNetwork::TOWNS[town.index()]))
        .join(", ");

    Ok(LessonPage {
        introduction: tr!(
            lang,
            "Ten users live in four towns on one road: A at 0 km, B at 10, C at 30 and D at 100. One user's home is hidden, and is guessed from the homes of their neighbours, who have bold arrows. Those can be their followees (whom they follow), their followers, those who are both (mutual), or those who are either (linked). Majority vote takes the commonest town. Geometric median takes the one with the least total distance to the others. The probability model takes the one that makes the links likeliest, as links get rarer with distance. Random neighbour draws one.",
            "一本の道沿いの四つの町（A：0 km地点、B：10 km、C：30 km、D：100 km）に10人が住んでいます。一人の居住地を隠し、隣接ユーザーの居住地から当ててみましょう。隣接ユーザー（太い矢印）は、フォロー先、フォロワー、その両方にあたる人（相互）、どちらかにあたる人（いずれか）から選べます。多数決は最も多い町を、幾何中央値は全員までの距離の合計が最小の町を選びます。確率モデルは「遠いほどつながりにくい」と考えて、いまのつながりが最も起こりやすい町を選び、ランダム選択はくじで一人を選びます。"
        ),
        sliders: vec![slider],
        finding: if votes.is_empty() {
            tr!(
                lang,
                "User {subject} has no such neighbour, so no method answers.",
                "ユーザー{subject}には該当する隣接ユーザーがいないため、どの手法も推定できません。"
            )
        } else {
            tr!(
                lang,
                "The neighbours of user {subject} live in: {votes}.",
                "ユーザー{subject}の隣接ユーザーの居住地：{votes}"
            )
        },
        diagram: Some(render_diagram(network, relation, lang).into_string()),
        items: vec![build_estimate_table(explanation, lang), build_score_table(explanation, lang)],
        exercise: tr!(
            lang,
            "At the start, user 0's linked neighbours live in A, A, B, C and D. Work out the total distance from A and from B. Which town does geometric median pick? What happens if user 5 moves to A?",
            "最初の状態では、ユーザー0の隣接ユーザー（いずれか）はA、A、B、C、Dに住んでいます。AとBそれぞれから全員までの距離の合計を求めてください。幾何中央値はどの町を選びますか。ユーザー5がAに引っ越すとどうなりますか。"
        ),
        answer: tr!(
            lang,
            "From A it is 0 + 0 + 10 + 30 + 100 = 140 km, and from B 10 + 10 + 0 + 20 + 90 = 130 km. So geometric median picks B, while majority vote picks A. Once user 5 moves, no neighbour lives in B, and both pick A: these methods can only name a neighbour's town.",
            "Aからは 0 + 0 + 10 + 30 + 100 = 140 km、Bからは 10 + 10 + 0 + 20 + 90 = 130 km です。幾何中央値はB、多数決はAを選びます。ユーザー5が引っ越すとBに住む隣接ユーザーがいなくなり、どちらもAを選びます。これらの手法は、隣接ユーザーが住む町しか答えられません。"
        ),
    })
}

fn build_estimate_table(explanation: &UserExplanation, lang: Lang) -> ReportItem {
    let rows = explanation.methods.iter().map(|(method, breakdown)| {
        let town = breakdown.estimate.map_or(MISSING_TEXT, |town| ToyNetwork::TOWNS[town.index()]);
        let town = if breakdown.tie_break.is_some() {
            tr!(lang, "{town} (a tie)", "{town}（同点）")
        } else {
            town.into()
        };
        vec![method.localize(lang).into(), town.into()]
    });
    let (user, truth) =
        (&explanation.user, explanation.truth.map_or(MISSING_TEXT, |town| ToyNetwork::TOWNS[town.index()]));
    ReportItem::new(
        "lesson-estimates",
        tr!(lang, "Each method's guess", "各手法の推定"),
        tr!(
            lang,
            "User {user} really lives in {truth}. A tie goes to the town where more of the other nine live, and then to the earlier letter.",
            "ユーザー{user}の本当の居住地は{truth}です。同点なら他の9人のうち住人が多い町を、それも同じならアルファベット順で先の町を選びます。"
        ),
        ItemBody::Table(Table::new([tr!(lang, "Method", "手法"), tr!(lang, "Town", "町")], [], rows)),
    )
}

/// Builds the table of the score that each method compares, in the terms of the introduction.
fn build_score_table(explanation: &UserExplanation, lang: Lang) -> ReportItem {
    let column = |requested: Method,
                  value: &dyn Fn(f64, &ScoreBreakdown) -> f64,
                  text: fn(f64) -> String,
                  town: AreaId| {
        let breakdown =
            explanation.methods.iter().find(|(method, _)| *method == requested).map(|(_, it)| it)?;
        let score = breakdown.candidates.iter().find(|candidate| candidate.area == town)?.score;
        let mark = (breakdown.estimate == Ok(town)).then_some(Mark::Best);
        Some(TableCell { mark, ..TableCell::from_number(Some(value(score, breakdown)), text) })
    };
    // The scores are log-likelihoods, so their softmax gives probabilities.
    let normalize_score = |score: f64, breakdown: &ScoreBreakdown| {
        1.0 / breakdown.candidates.iter().map(|other| (other.score - score).exp()).sum::<f64>()
    };
    let rows = explanation.votes.iter().map(|&(town, _)| {
        let scores = [
            column(Method::MAJORITY_VOTE, &|votes, _| votes, format_significant, town),
            column(Method::GEOMETRIC_MEDIAN, &|minus_km, _| minus_km.abs().round(), format_significant, town),
            column(Method::PROBABILITY_MODEL, &normalize_score, format_percent, town),
        ];
        let name = ToyNetwork::TOWNS[town.index()].to_owned();
        [name.into()].into_iter().chain(scores.map(Option::unwrap_or_default)).collect()
    });
    let number_headings = [
        tr!(lang, "Neighbours there", "隣接ユーザー数"),
        tr!(lang, "Total distance (km)", "距離の合計 (km)"),
        tr!(lang, "Chance", "確からしさ"),
    ];
    ReportItem::new(
        "lesson-workings",
        tr!(lang, "What they compare", "比べている値"),
        tr!(
            lang,
            "Majority vote takes the most neighbours, geometric median the least total distance, and the probability model the best chance among these towns.",
            "多数決は隣接ユーザー数が最大の町、幾何中央値は距離の合計が最小の町、確率モデルはこれらの町の中で最も確からしい町を選びます。"
        ),
        ItemBody::Table(Table::new([tr!(lang, "Town", "町")], number_headings, rows)),
    )
}
