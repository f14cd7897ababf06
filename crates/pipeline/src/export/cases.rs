//! Exports with one row per user or post.

use idokoro_areas::Lang;
use idokoro_engine::{
    CaseId, Data, ErrorReference, Evaluation, Goal, Job, Outcome, Prediction, Task, Validation, Variant,
};
use idokoro_schema::IdMode;

use super::Sheet;
use super::columns::{
    CONFIDENCE_COLUMNS, Column, POST_COLUMNS, PREDICTED_USER_COLUMNS, Row, SOURCE, TESTED_POST_COLUMNS,
    TESTED_USER_COLUMNS,
};
use super::id_mode::IdFormatter;

/// Returns one row per tested case, split and variant. Users are grouped by variant, and posts by repeat.
pub fn export_outcomes(evaluation: &Evaluation, id_mode: IdMode, lang: Lang) -> Sheet<'_> {
    let Evaluation { data, report, .. } = evaluation;
    let mut sets = Vec::new();
    for (result_index, validation_result) in report.validation_results.iter().enumerate() {
        let group_size = if data.get_task() == Task::Posts { 1 } else { validation_result.splits };
        for first in (0..validation_result.splits).step_by(group_size) {
            for variant in validation_result.iter_variants() {
                let outcomes =
                    evaluation.iter_split_outcomes(result_index, first..first + group_size, variant);
                sets.push((Some(validation_result.validation), variant, outcomes));
            }
        }
    }
    let row_count = report
        .validation_results
        .iter()
        .flat_map(|validation_result| &validation_result.results)
        .map(|result| result.tested)
        .sum();
    // An imported method may also supply probabilities.
    let has_probabilities =
        report.validation_results[0].results.iter().any(|result| result.calibration.is_some());
    build_sheet(
        data,
        &report.job,
        select_columns(&report.job, has_probabilities),
        sets,
        data.get_labels().iter_labelled(),
        id_mode,
        lang,
    )
    .with_row_count(row_count)
}

/// Returns one row per variant and unlabelled case, with its predicted area.
pub fn export_predictions(prediction: &Prediction, id_mode: IdMode, lang: Lang) -> Sheet<'_> {
    let sets = prediction
        .iter_variants()
        .map(|variant| (None, variant, prediction.iter_outcomes(variant)))
        .collect();
    let row_count = prediction.iter_variants().count() * prediction.get_targets().len();
    build_sheet(
        &prediction.data,
        &prediction.job,
        select_columns(&prediction.job, false),
        sets,
        prediction.get_targets().iter().copied(),
        id_mode,
        lang,
    )
    .with_row_count(row_count)
}

/// Like [`export_predictions`], but includes the labelled cases and a `source` column.
pub fn export_all_cases(prediction: &Prediction, id_mode: IdMode, lang: Lang) -> Sheet<'_> {
    export_selected_cases(prediction, Some, id_mode, lang)
}

/// Like [`export_all_cases`], but maps each outcome through `select` and omits those for which it returns `None`.
pub fn export_selected_cases<'a>(
    prediction: &'a Prediction,
    select: impl Fn(Outcome) -> Option<Outcome> + Copy + 'a,
    id_mode: IdMode,
    lang: Lang,
) -> Sheet<'a> {
    let Prediction { data, job, .. } = prediction;
    let select_outcomes = |variant| (None, variant, prediction.iter_all_outcomes(variant).filter_map(select));
    let sets = prediction.iter_variants().map(select_outcomes).collect();
    let cases = data.get_labels().iter_labelled().chain(prediction.get_targets().iter().copied());
    let row_count = prediction.iter_variants().count() * cases.clone().count();
    build_sheet(data, job, [select_columns(job, false), vec![SOURCE]].concat(), sets, cases, id_mode, lang)
        .with_row_count(row_count)
}

fn select_columns(job: &Job, has_probabilities: bool) -> Vec<Column> {
    let mut columns = match (job.task, job.goal) {
        (Task::Homes, Goal::Evaluate) => TESTED_USER_COLUMNS.to_vec(),
        (Task::Homes, Goal::Predict) => PREDICTED_USER_COLUMNS.to_vec(),
        (Task::Posts, Goal::Evaluate) => [POST_COLUMNS, TESTED_POST_COLUMNS].concat(),
        (Task::Posts, Goal::Predict) => POST_COLUMNS.to_vec(),
    };
    if has_probabilities || job.study.methods.iter().any(|method| method.get_info().gives_probabilities) {
        columns.extend(CONFIDENCE_COLUMNS);
    }
    columns
}

/// Builds a table from `sets`, sorting each set separately. `candidate_cases` must include every case in any set.
fn build_sheet<'a>(
    data: &'a Data,
    job: &Job,
    columns: Vec<Column>,
    sets: Vec<(Option<Validation>, Variant, impl Iterator<Item = Outcome> + 'a)>,
    candidate_cases: impl Iterator<Item = CaseId>,
    id_mode: IdMode,
    lang: Lang,
) -> Sheet<'a> {
    let formatter = if job.task == Task::Homes {
        IdFormatter::for_users(id_mode)
    } else {
        IdFormatter::for_posts(id_mode)
    };
    // Distances from a few estimates would reveal the exact coordinates of a pseudonymized case.
    let errors_to = if id_mode == IdMode::Ids { job.study.errors_to } else { ErrorReference::Centre };
    let (headings, cases): (Vec<_>, _) =
        (columns.iter().map(|&(heading, _)| heading).collect(), data.get_cases());
    let rows = sets.into_iter().flat_map(move |(validation, variant, outcomes)| {
        let sorted = formatter
            .sort_rows(outcomes, |outcome| (cases.get_sort_key(outcome.case), cases.get_name(outcome.case)));
        sorted.map(move |outcome| Row { data, id_mode, lang, errors_to, validation, variant, outcome })
    });
    let sheet =
        Sheet::new(headings, rows.map(move |row| columns.iter().map(|(_, value)| value(&row)).collect()));
    let sheet = formatter.protect_id_column(sheet, 0, candidate_cases.map(|case| cases.get_name(case)));
    let Data::Posts(posts) = data else { return sheet };
    IdFormatter::for_users(id_mode).protect_id_column(
        sheet,
        1,
        posts.corpus.authors.iter_ids().map(|author| posts.corpus.authors.get_name(author)),
    )
}
