//! The methods section of a report on homes.

use idokoro_areas::Lang;
use idokoro_engine::{Decay, DecaySetting, ExperimentConfig, Method, Report};
use itertools::Itertools;

use crate::items::describe_confidence;
use crate::items::sentences::{describe_error_target, describe_imported_methods};
use crate::number::{format_count, pluralize};
use crate::{Localize, MethodsSection, tr};

const REFERENCES: [&str; 7] = [
    "Hironaka, Yoshida, Okabe and Umemura (2017). Analysis of Social Network Generation Methods for Home Location \
     Estimation in Japan. Transactions of the Japanese Society for Artificial Intelligence 32(1).",
    "Backstrom, Sun and Marlow (2010). Find Me If You Can: Improving Geographical Prediction with Social and \
     Spatial Proximity. WWW 2010.",
    "Davis Jr., Pappa, de Oliveira and de L. Arcanjo (2011). Inferring the Location of Twitter Messages Based on \
     User Relationships. Transactions in GIS 15(6).",
    "Jurgens (2013). That's What Friends Are For: Inferring Location in Online Social Media Platforms Based on \
     Social Relationships. ICWSM 2013.",
    "Compton, Jurgens and Allen (2014). Geotagging One Hundred Million Twitter Accounts with Total Variation \
     Minimization. IEEE BigData 2014.",
    "Holm (1979). A Simple Sequentially Rejective Multiple Test Procedure. Scandinavian Journal of Statistics 6(2).",
    "Nadeau and Bengio (2003). Inference for the Generalization Error. Machine Learning 52(3).",
];

/// Describes the methods, validation and significance tests of `report`.
pub fn build_methods_section(report: &Report, lang: Lang) -> MethodsSection {
    let study = &report.job.study;
    let list = |items: Vec<String>| items.join(&tr!(lang, ", ", "、")).to_lowercase();
    let methods = list(study.methods.iter().map(|method| method.localize(lang)).collect());
    let relations = list(study.relations.iter().map(|relation| relation.localize(lang)).collect());
    let validations = list(
        report
            .validation_results
            .iter()
            .map(|validation_result| validation_result.validation.localize(lang))
            .collect(),
    );
    let tests = report
        .validation_results
        .iter()
        .filter_map(|validation_result| Some(validation_result.comparisons.first()?.test.localize(lang)));
    let tests = tests.unique().join(&tr!(lang, "; ", "、"));
    let (seed, repeats) = (study.seed, study.repeats);

    let sentences = [
        Some(tr!(
            lang,
            "Homes were estimated from the links between users, following Hironaka et al. (2017). The methods ({methods}) were each run on these relations: {relations}. Ties go to the area with more training users, then to the lower code. ",
            "廣中ら（2017）に従い、ユーザー間のリンクから居住地を推定した。手法（{methods}）をそれぞれ次の関係に適用した：{relations}。同点の場合は学習ユーザーが多いエリア、次いでコードが小さいエリアを選んだ。"
        )),
        study.methods.contains(&Method::PROBABILITY_MODEL).then(|| describe_decay(study.decay, lang)),
        describe_vote_limits(study, lang).filter(|_| study.methods.contains(&Method::MAJORITY_VOTE)),
study.methods.contains(&Method::LEARNED).then(|| describe_confidence(&Method::LEARNED, study.to_decision_policy(), lang)),
        study.methods.contains(&Method::ORACLE).then(|| {
            tr!(lang, "The oracle picks the neighbour's home nearest to the true one; it is a ceiling, and takes no part in comparisons. ", "オラクルは正解に最も近い隣接ユーザーの居住地を選ぶ上限値であり、比較には含めない。")
        }),
        Some(tr!(lang, "Validation was {validations}, on splits shared by all methods (seed {seed}, repeats {repeats}). ", "検証は{validations}で行い、分割は全手法で共通とした（シード {seed}、繰り返し{repeats}回）。")),
        describe_error_target(report, lang),
        describe_imported_methods(report, lang),
        (!tests.is_empty()).then(|| tr!(lang, "Differences were tested at the 1% level, raw and with Holm's adjustment ({tests}).", "差の検定は有意水準1%で、補正なしとHolm補正の両方で行った（{tests}）。")),
    ];
    MethodsSection {
        title: tr!(lang, "Home location estimation", "居住地推定の評価"),
        methods: sentences.into_iter().flatten().collect(),
        references: &REFERENCES,
    }
}

fn describe_decay(decay: DecaySetting, lang: Lang) -> String {
    match decay {
        DecaySetting::Fixed(Decay { a, b, c }) => tr!(
            lang,
            "The probability model (Backstrom et al. 2010) used p = {a} (d + {b})^{c}, with d in miles. ",
            "確率モデル（Backstrom et al. 2010）では p = {a} (d + {b})^{c}（dはマイル）とした。"
        ),
        DecaySetting::Fitted => tr!(
            lang,
            "The probability model (Backstrom et al. 2010) was fitted to the training users of each split. ",
            "確率モデル（Backstrom et al. 2010）の定数は分割ごとに学習ユーザーへ当てはめた。"
        ),
    }
}

fn describe_vote_limits(study: &ExperimentConfig, lang: Lang) -> Option<String> {
    let ExperimentConfig { min_neighbours: min, max_neighbours, min_votes: votes, .. } = study;
    let max = max_neighbours.map_or_else(|| "∞".into(), format_count);
    study.has_vote_limits().then(|| {
        tr!(lang, "Majority vote answered only with {min} to {max} labelled neighbours and at least {votes} {vote_noun}. ", "多数決は、ラベル付きの隣接ユーザーが{min}〜{max}人で、得票が{votes}以上の場合に限って推定した。", vote_noun = pluralize(votes, "vote", "votes"))
    })
}
