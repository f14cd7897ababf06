//! The methods section of a report on posts.

use idokoro_areas::Lang;
use idokoro_engine::{ExperimentConfig, Method, Report, SplitBy, Validation};
use itertools::Itertools;

use crate::items::describe_confidence;
use crate::items::sentences::{describe_error_target, describe_imported_methods};
use crate::number::format_significant;
use crate::{Localize, MethodsSection, tr};

const REFERENCES: [&str; 4] = [
    "Ueda, Yamaguchi, Kitagawa and Amagasa. Tweet Location Inference via Label Propagation with Temporal \
     Association. University of Tsukuba.",
    "Zhou, Bousquet, Lal, Weston and Schölkopf (2004). Learning with Local and Global Consistency. NIPS 16.",
    "Chang and Lin (2011). LIBSVM: A Library for Support Vector Machines. ACM TIST 2(3).",
    "Asahara and Matsumoto (2003). IPADIC version 2.7.0 User's Manual. Nara Institute of Science and Technology.",
];

/// Describes the methods, features and training set of `report`.
pub fn build_methods_section(report: &Report, lang: Lang) -> MethodsSection {
    let study = &report.job.study;
    let ExperimentConfig { window_minutes, repeats, seed, .. } = *study;
    let methods = study.methods.iter().map(|method| method.localize(lang)).join(&tr!(lang, ", ", "、"));
    let percentage = format!("{}%", format_significant(100.0 * study.labelled));
    let training_set = match study.split_by {
        _ if report.validation_results[0].validation == Validation::Fixed => {
            tr!(lang, "the training posts of a fixed split", "固定の分割の学習用の投稿")
        }
        SplitBy::Post => tr!(lang, "{percentage} of the geotagged posts", "位置情報付き投稿の{percentage}"),
        SplitBy::User => {
            tr!(
                lang,
                "the geotagged posts of {percentage} of the users",
                "ユーザーの{percentage}の位置情報付き投稿"
            )
        }
    };
    let main = tr!(
        lang,
        "Where posts were sent was estimated following Ueda et al., with these methods: {methods}. Features are the tf-idf weights of place nouns, found with IPADIC and a gazetteer. A time link joins two posts of one user at most {window_minutes} minutes apart. Training used {training_set}, and other posts were tested (seed {seed}, repeats {repeats}). Settings that were not given were tuned on a validation part of the training posts. ",
        "Ueda et al. に従い、次の手法で投稿の発信地を推定した：{methods}。特徴量はIPADICと地名辞書で抽出した地名のtf-idfであり、同一ユーザーの{window_minutes}分以内の投稿を時間のリンクで結んだ。{training_set}で学習し、ほかの投稿で評価した（シード {seed}、繰り返し{repeats}回）。指定のないパラメータは学習用の投稿の一部を検証用として調整した。"
    );
    let confidence = study
        .methods
        .contains(&Method::FUSED)
        .then(|| describe_confidence(&Method::FUSED, study.to_decision_policy(), lang));
    MethodsSection {
        title: tr!(lang, "Post location estimation", "発信地推定の評価"),
        methods: [
            Some(main),
            describe_error_target(report, lang),
            describe_imported_methods(report, lang),
            confidence,
        ]
        .into_iter()
        .flatten()
        .collect(),
        references: &REFERENCES,
    }
}
