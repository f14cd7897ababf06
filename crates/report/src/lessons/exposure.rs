//! Lesson 5: what friends reveal, and how confidence should limit what is claimed.

use idokoro_areas::Lang;
use idokoro_engine::{
    Calibration, Data, ExperimentConfig, Method, Metric, ProgressSink, Relation, Report, Validation,
};
use idokoro_schema::JobError;

use super::{LessonPage, LessonSettings};
use crate::chart::{Series, Style};
use crate::items::{confidence_items, format_synthetic_warning};
use crate::number::format_percent;
use crate::{ItemBody, Localize, ReportItem, tr};

pub(super) async fn evaluate_model(data: Data, progress: &impl ProgressSink) -> Result<Report, JobError> {
    let study = ExperimentConfig {
        methods: vec![Method::LEARNED],
        relations: vec![Relation::Linked],
        validations: vec![Validation::Labelled(0.5)],
        ..ExperimentConfig::default()
    };
    Ok(data.evaluate(&study, progress).await?.report)
}

pub(super) fn build_page(settings: &LessonSettings, report: &Report, lang: Lang) -> LessonPage {
    let name = tr!(lang, "Answer only when this sure", "回答に必要な確信度");
    let (slider, min_percent) =
        settings.build_slider(0, name, &[0, 10, 20, 30, 40, 50, 60, 70], 0, |threshold: usize| {
            format!("{threshold}%")
        });
    let result = &report.validation_results[0].results[0];
    let calibration = result.calibration.as_ref();
    let parent = format_percent(result.get_value(Metric::ParentRecall).unwrap_or(0.0));

    LessonPage {
        introduction: tr!(
            lang,
            "In this synthetic network, half of the users say where they live. The others say nothing, and yet the links alone put {parent} of them in the right prefecture: keeping quiet does not keep a home private. But most guesses of the municipality are wrong, and acting on a wrong guess can harm someone. So each estimate comes with a probability, and a careful analyst claims only what is likely enough.",
            "この合成ネットワークでは、半数が居住地を公開しています。残りの人は何も明かしていないのに、つながりだけで{parent}の人の都道府県が当たります。自分が黙っていても居住地は守れないのです。一方で市区町村の推定は多くが外れ、誤った推定に基づく行動は人を傷つけかねません。そこで各推定に確率を付け、十分に確からしいことだけを主張します。"
        ),
        sliders: vec![slider],
        finding: calibration
            .map(|calibration| calibration.cutoffs[min_percent].localize(lang))
            .unwrap_or_default(),
        diagram: None,
        items: calibration
            .map(|calibration| build_charts(calibration, min_percent, lang))
            .unwrap_or_default(),
        exercise: tr!(
            lang,
            "Set the dial to 60%. May you now publish a list that says where these users live? May you use them to count how many live in each area?",
            "つまみを60%にしてください。残った人について「ここに住んでいる」という一覧を公開してよいでしょうか。また、この人たちだけでエリアごとの人数を数えてよいでしょうか。"
        ),
        answer: tr!(
            lang,
            "Neither. Many on the list would still be wrongly placed, and those rightly placed chose not to tell. The surest users are also no fair sample: they are few, and have many friends in one place. To count by area, sum everyone's probabilities, and publish only totals that are large.",
            "どちらもいけません。一覧にはまだ誤りが多く残り、正しく当てられた人も公開を望んでいません。また確信度の高い人は少数で、同じ場所に友人が多い人に偏っています。エリア別に数えるなら全員の確率を合計し、十分に大きい集計値だけを公開します。"
        ),
    }
}

/// Builds the confidence charts, each with a vertical line at the threshold `min_percent`.
fn build_charts(calibration: &Calibration, min_percent: usize, lang: Lang) -> Vec<ReportItem> {
    let cutoff = calibration.cutoffs[min_percent];
    let mut items = confidence_items(Some(calibration), &format_synthetic_warning(lang), lang);
    let lines = [
        (
            cutoff.min_probability,
            tr!(
                lang,
                "Answered from here up: {min_percent}% sure",
                "ここから右が回答（確信度{min_percent}%）"
            ),
        ),
        (
            cutoff.coverage,
            tr!(lang, "Answered up to here: {min_percent}% sure", "ここまでが回答（確信度{min_percent}%）"),
        ),
    ];
    for (item, (x, name)) in items.iter_mut().zip(lines) {
        if let ItemBody::Chart(chart) = &mut item.body {
            let points = vec![[x, 0.0], [x, cutoff.precision.unwrap_or(0.0)]];
            chart.series.push(Series::new(name, 1, Style::LineWithDots, points));
        }
    }
    items
}
