//! Sentences that the methods sections of both tasks share.

use idokoro_areas::Lang;
use idokoro_engine::{ErrorReference, Report};
use itertools::Itertools;

use crate::tr;

pub(super) fn describe_error_target(report: &Report, lang: Lang) -> Option<String> {
    (report.job.study.errors_to == ErrorReference::Point).then(|| {
        tr!(
            lang,
            "Errors were measured to each label's own coordinates. ",
            "誤差は各ラベルの座標までの距離とした。"
        )
    })
}

pub(super) fn describe_imported_methods(report: &Report, lang: Lang) -> Option<String> {
    let imported =
        report.validation_results[0].iter_variants().filter(|variant| variant.method.get_info().is_imported);
    let names = Some(imported.map(|variant| variant.method).join(", ")).filter(|names| !names.is_empty())?;
    Some(tr!(
        lang,
        "These answers were made elsewhere and scored on the same tests, with a missing one as an abstention: {names}. ",
        "次の回答は別途作成したもので、同じ評価対象で採点し、回答のないものは棄権とした：{names}。"
    ))
}
