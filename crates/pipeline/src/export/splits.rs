//! Exports the splits of an evaluation, so that an external method can be trained on them.

use idokoro_engine::{Evaluation, Task};
use idokoro_schema::IdMode;
use itertools::Itertools;

use super::id_mode::IdFormatter;
use super::{Sheet, Value};

/// Returns one row per trial, split and labelled case. The rows of one fold can be read back as a fixed split.
pub fn export_splits(evaluation: &Evaluation, id_mode: IdMode) -> Sheet<'_> {
    let Evaluation { data, report, .. } = evaluation;
    let (heading, formatter) = match data.get_task() {
        Task::Homes => ("user", IdFormatter::for_users(id_mode)),
        Task::Posts => ("post", IdFormatter::for_posts(id_mode)),
    };
    let (cases, labelled) = (data.get_cases(), data.get_labels().entries());
    let sorted_cases =
        formatter.sort_rows(labelled.iter(), |&&(case, _)| (cases.get_sort_key(case), cases.get_name(case)));
    let validation_results = report.validation_results.iter().enumerate();
    let folds = validation_results.flat_map(|(result_index, validation_result)| {
        (0..validation_result.splits).map(move |fold| (result_index, validation_result.validation, fold))
    });
    let row_count = folds.clone().count() * labelled.len();
    let rows = folds.cartesian_product(sorted_cases).map(
        move |((validation_result, validation, fold), &(case, area))| {
            vec![
                formatter.format_cell(cases.get_name(case)),
                Value::from(<&str>::from(evaluation.get_partition(validation_result, fold, case))),
                data.get_atlas().table()[area].code.as_str().into(),
                validation.to_string().into(),
                (fold + 1).into(),
            ]
        },
    );
    let sheet = Sheet::new([heading, "split", "true_area", "validation", "fold"], rows);
    formatter
        .protect_id_column(sheet, 0, labelled.iter().map(|&(case, _)| cases.get_name(case)))
        .with_row_count(row_count)
}
