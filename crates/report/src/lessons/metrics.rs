//! Lesson 3: precision, coverage and error distance.

use idokoro_areas::Lang;
use idokoro_engine::{Data, DistanceHistogram, ExperimentConfig, Method, Metric, ProgressSink, Relation};
use idokoro_schema::JobError;

use super::{LessonPage, LessonSettings};
use crate::items::{error_distribution, format_synthetic_warning};
use crate::number::{format_count, format_percent};
use crate::tr;

pub(super) async fn build_page(
    settings: &LessonSettings,
    data: Data,
    lang: Lang,
    progress: &impl ProgressSink,
) -> Result<LessonPage, JobError> {
    let name = tr!(lang, "Votes needed for an answer", "回答に必要な得票数");
    let (slider, min_vote_count) =
        settings.build_slider(0, name, &[1, 2, 3, 4, 5, 6], 0, |votes| votes.to_string());
    let study = ExperimentConfig {
        methods: vec![Method::MAJORITY_VOTE],
        relations: vec![Relation::Follower],
        min_votes: min_vote_count,
        ..ExperimentConfig::default()
    };
    let report = data.evaluate(&study, progress).await?.report;
    let result = &report.validation_results[0].results[0];
    let value = |metric| result.get_value(metric).unwrap_or(0.0);
    let [coverage, precision, recall] =
        [Metric::Coverage, Metric::Precision, Metric::Recall].map(value).map(format_percent);
    let [mean, median] = [Metric::MeanErrorKm, Metric::MedianErrorKm].map(value);
    let (prediction_count, far_percentage) =
        (format_count(result.answered), format_percent(compute_fraction_beyond(&result.errors, 100.0)));

    Ok(LessonPage {
        introduction: tr!(
            lang,
            "A method may decline to answer. Coverage is the share of users it answers for, precision is the share of its answers that are right, and recall is their product. A wrong answer can be the next town or the far end of Japan, so we also measure how far off it is. Here majority vote answers only when the winning area has enough votes.",
            "手法は「答えない」こともできます。答えた人の割合がカバー率、答えのうち正しかった割合が適合率、その積が再現率です。同じ不正解でも隣町と日本の反対側では違うので、どれだけ外れたかも測ります。ここでは、1位のエリアが十分な票を得たときだけ多数決が答えます。"
        ),
        sliders: vec![slider],
        finding: tr!(
            lang,
            "Coverage {coverage}, precision {precision}, recall {recall}. The error has a mean of {mean:.0} km and a median of {median:.0} km. Of the {prediction_count} answers, {far_percentage} are off by 100 km or more.",
            "カバー率{coverage}、適合率{precision}、再現率{recall}。誤差は平均{mean:.0} km、中央値{median:.0} kmです。{prediction_count}件の回答のうち{far_percentage}は100 km以上外れています。"
        ),
        diagram: None,
        items: vec![error_distribution(&result.errors, format_synthetic_warning(lang), lang)],
        exercise: tr!(
            lang,
            "Raise the dial from 1 to 5. Precision rises: has the method got better? Why does it fall at 6? And at 1, why is the mean error so much larger than the median?",
            "つまみを1から5まで上げると適合率が上がります。手法は良くなったと言えるでしょうか。6で下がるのはなぜでしょうか。また、1のときに誤差の平均が中央値よりずっと大きいのはなぜでしょうか。"
        ),
        answer: tr!(
            lang,
            "No answer has changed. The method only skips the hard users, so coverage and recall fall, and precision means little without them. At 6, about thirty answers are left, so each one moves precision by over three points, and the fall may be chance. At 1, about a third of the answers are off by 100 km or more, which the logarithmic axis makes look close. They pull the mean up, while the median says only how near the better half is.",
            "答えそのものは一つも変わっていません。難しい人を飛ばしただけなのでカバー率と再現率は下がっており、適合率だけでは比較できません。6では回答が30件ほどしか残らず、1件で適合率が3ポイント以上動くため、この低下は偶然かもしれません。1では回答の約3分の1が100 km以上外れています（対数軸では近く見えます）。これが平均を押し上げる一方、中央値は近い方の半数がどこまでに収まるかしか表しません。"
        ),
    })
}

/// Returns the fraction of `errors` of at least `km`, which must be a bin edge of the histogram.
fn compute_fraction_beyond(errors: &DistanceHistogram, km: f64) -> f64 {
    let nearer = errors.iter_cumulative().take_while(|&(edge, _)| edge.round() <= km).last();
    1.0 - nearer.map_or(0, |(_, count)| count) as f64 / errors.total_count() as f64
}
