//! The table of every variant's scores in one validation.

use idokoro_areas::Lang;
use idokoro_engine::{Fit, Mark, Measure, Metric, Task, ValidationResult, Variant, VariantResult};

use crate::i18n::{Localize, ParentTerm};
use crate::number::{self, MISSING_TEXT, format_count, format_exact, pluralize};
use crate::table::{Table, TableCell};
use crate::tr;

/// The columns of Tables 2 and 3 of Hironaka et al. (2017).
pub const MAIN_METRICS: [Metric; 6] = [
    Metric::Precision,
    Metric::Recall,
    Metric::F1,
    Metric::Coverage,
    Metric::MeanErrorKm,
    Metric::MedianErrorKm,
];

/// A table with one row for each variant and one column for each metric.
#[derive(Clone, Debug, PartialEq)]
pub struct ScoreTable {
    /// The headings of the method and variant columns.
    pub headings: [String; 2],
    /// The heading of each metric column.
    pub metrics: Vec<String>,
    /// A one-line description of each metric.
    pub hints: Vec<String>,
    /// The rows, in the order of the validation's results.
    pub rows: Vec<ScoreRow>,
    /// The text below the table, which explains the marks and gives any warnings.
    pub note: String,
}

/// The scores of one variant.
#[derive(Clone, Debug, PartialEq)]
pub struct ScoreRow {
    /// The localized name of the method.
    pub method: String,
    /// The relation or α of the variant, or a dash if it has neither.
    pub variant: String,
    /// One score for each metric column.
    pub scores: Vec<Score>,
}

/// The value of one metric for one variant.
#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    /// The identifier of the cell, such as `majority-vote/follower/f1`.
    pub id: String,
    /// The value and its confidence interval, or `None` if the metric is undefined.
    pub measure: Option<Measure>,
    /// Whether the value is a distance in km, as opposed to a fraction.
    pub is_distance: bool,
    /// The mark of the column's best value, with its significance. `None` for other values.
    pub mark: Option<Mark>,
}

impl Score {
    pub(crate) fn new(validation_result: &ValidationResult, result: &VariantResult, metric: Metric) -> Self {
        Self {
            id: format!("{}/{metric}", result.variant),
            measure: result.get_measure(metric),
            is_distance: metric.is_distance(),
            mark: validation_result.compute_mark(result.variant, metric),
        }
    }

    /// Returns the formatted value, or a dash if there is none.
    pub fn format_value(&self) -> String {
        self.to_cell().text
    }

    /// Returns the formatted lower and upper bounds of the confidence interval, if there is one.
    pub fn format_interval(&self) -> Option<[String; 2]> {
        Some(self.measure?.interval?.map(|bound| number::format_measure(self.is_distance, bound)))
    }

    pub(crate) fn to_cell(&self) -> TableCell {
        let value = self.measure.map(|measure| measure.value);
        TableCell {
            mark: self.mark,
            ..TableCell::from_number(value, |value| number::format_measure(self.is_distance, value))
        }
    }
}

impl ScoreTable {
    /// Builds the table of the main metrics of `task`. For homes, recall within 161 km is beside the mean and median
    /// error, as is usual in the literature.
    ///
    /// For homes, `is_wide` adds the precision at the parent level. `parent` names that level in both tasks.
    pub fn from_validation_result(
        task: Task,
        validation_result: &ValidationResult,
        is_wide: bool,
        parent: ParentTerm,
        lang: Lang,
    ) -> Self {
        let mut metrics = match task {
            Task::Homes => {
                let (fractions, errors) = MAIN_METRICS.split_at(4);
                let by_parent = is_wide.then_some(Metric::ParentPrecision);
                [fractions, &[Metric::Within161Km], errors, by_parent.as_slice()].concat()
            }
            Task::Posts => task.get_metrics().to_vec(),
        };
        metrics.retain(|&metric| {
            metric != Metric::ParentPrecision || validation_result.find_best_result(metric).is_some()
        });
        Self::new(task, validation_result, &metrics, parent, lang)
    }

    pub(crate) fn new(
        task: Task,
        validation_result: &ValidationResult,
        metrics: &[Metric],
        parent: ParentTerm,
        lang: Lang,
    ) -> Self {
        let rows = validation_result.results.iter().map(|result| {
            let [method, variant] = format_variant_names(result.variant, lang);
            ScoreRow {
                method,
                variant,
                scores: metrics.iter().map(|&metric| Score::new(validation_result, result, metric)).collect(),
            }
        });
        Self {
            headings: format_variant_headings(task, lang),
            metrics: metrics.iter().map(|&metric| parent.format_metric(metric, lang)).collect(),
            hints: metrics.iter().map(|&metric| parent.describe_metric(metric, lang)).collect(),
            rows: rows.collect(),
            note: format_notes(task, validation_result, lang).join(&tr!(lang, " ", "")),
        }
    }

    /// Converts the scores to a plain table, without their confidence intervals.
    pub fn to_table(&self) -> Table {
        self.build_table(Score::to_cell)
    }

    pub(crate) fn to_interval_table(&self) -> Table {
        self.build_table(|score| {
            score
                .format_interval()
                .map_or_else(|| TableCell::from_fraction(None), |bounds| bounds.join("–").into())
        })
    }

    fn build_table(&self, to_cell: impl Fn(&Score) -> TableCell) -> Table {
        let rows = self.rows.iter().map(|row| {
            let names = [&row.method, &row.variant].map(|name| TableCell::from(name.clone()));
            names.into_iter().chain(row.scores.iter().map(&to_cell)).collect()
        });
        Table::new(self.headings.clone(), self.metrics.clone(), rows)
    }
}

pub(crate) fn format_variant_headings(task: Task, lang: Lang) -> [String; 2] {
    [
        tr!(lang, "Method", "手法"),
        if task == Task::Homes { tr!(lang, "Relation", "関係") } else { "α".into() },
    ]
}

pub(crate) fn format_variant_names(Variant { method, relation, alpha }: Variant, lang: Lang) -> [String; 2] {
    let detail = relation.map(|relation| relation.localize(lang)).or(alpha.map(format_exact));
    [method.localize(lang), detail.unwrap_or_else(|| MISSING_TEXT.into())]
}

pub(crate) fn format_marks_note(lang: Lang) -> String {
    tr!(
        lang,
        "The best of each column is marked. * It beats every other cell at the 1% level; ** also after Holm's adjustment. On a single split only recall is tested.",
        "各列の最良値を強調。* は他のすべてに有意水準1%で勝るもの、** はHolm補正後も有意なもの。分割が一つの場合は再現率のみ検定。"
    )
}

/// Returns a warning for each imported method of `validation_result` that has predictions for training cases.
pub fn format_training_warnings(
    validation_result: &ValidationResult,
    lang: Lang,
) -> impl Iterator<Item = String> {
    validation_result.training_prediction_counts.iter().filter(|&&(_, answers)| answers > 0).map(move |&(method, answers)| {
        let answers = format_count(answers);
        tr!(
            lang,
            "{method} has answers for cases that train: {answers}. Only tested cases are scored; check that it was trained on the same split.",
            "{method} には学習側への回答が{answers}件あります。採点は評価側だけで行います。同じ分割で学習したか確認してください。"
        )
    })
}

fn format_notes(task: Task, validation_result: &ValidationResult, lang: Lang) -> Vec<String> {
    let labels = format_count(validation_result.labels);
    let mut notes = vec![match task {
        Task::Homes => format_marks_note(lang),
        Task::Posts => tr!(
            lang,
            "{labels} {post_trains}. Accuracy guesses the commonest region where there is no estimate. The best of each column is marked.",
            "学習用の投稿は{labels}件。正解率は、推定できない投稿を最頻の地域とみなして計算。各列の最良値を強調。",
            post_trains = pluralize(&labels, "post trains", "posts train")
        ),
    }];
    notes.extend(validation_result.skipped.iter().map(|limit| limit.localize(lang)));
    notes.extend(format_training_warnings(validation_result, lang));
    for result in validation_result
        .results
        .iter()
        .filter(|result| result.convergence.is_some_and(|solver| !solver.is_reached()))
    {
        let name = result.variant.localize(lang);
        notes.push(tr!(lang, "{name} did not converge.", "{name}は収束しませんでした。"));
    }
    let mut fits =
        validation_result.results.iter().filter_map(|result| Some(result.calibration.as_ref()?.fit));
    notes.extend(fits.find(|&fit| fit == Fit::Fixed).map(|fit| fit.localize(lang)));
    notes
}
