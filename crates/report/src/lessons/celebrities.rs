//! Lesson 2: why followers predict a home better than followees.

use idokoro_areas::Lang;
use idokoro_engine::synth::Settings;
use idokoro_engine::{ExperimentConfig, Method, Metric, ProgressSink, Relation, Task};
use idokoro_schema::JobError;

use super::{LessonPage, LessonSettings, create_dataset_settings, generate_dataset};
use crate::number::format_percent;
use crate::{ItemBody, ParentTerm, ReportItem, ScoreTable, tr};

pub(super) async fn build_page(
    settings: &LessonSettings,
    lang: Lang,
    progress: &impl ProgressSink,
) -> Result<LessonPage, JobError> {
    let name = tr!(lang, "Follows that go to a celebrity", "有名人へのフォローの割合");
    let (slider, celebrities) =
        settings.build_slider(0, name, &[0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6], 3, format_percent);
    let study = ExperimentConfig { methods: vec![Method::MAJORITY_VOTE], ..ExperimentConfig::default() };
    let report = generate_dataset(Settings { celebrities, ..create_dataset_settings() }, progress)
        .await?
        .evaluate(&study, progress)
        .await?
        .report;
    let validation_result = &report.validation_results[0];
    let [followee, follower] = [Relation::Followee, Relation::Follower].map(|relation| {
        let precision = validation_result
            .get_result(Method::MAJORITY_VOTE.with_relation(relation))
            .and_then(|result| result.get_value(Metric::Precision));
        format_percent(precision.unwrap_or(0.0))
    });
    let score_table = ScoreTable::new(
        Task::Homes,
        validation_result,
        &[Metric::Precision, Metric::Coverage, Metric::MedianErrorKm],
        ParentTerm::Prefecture,
        lang,
    );

    Ok(LessonPage {
        introduction: tr!(
            lang,
            "People follow friends, who tend to live nearby, and celebrities, who live anywhere and do not follow back. So the accounts that you follow mix both kinds, while your followers are mostly people who know you. Hironaka et al. found that followers placed Japanese Twitter users best. Turn the dial to make a synthetic network with more or fewer follows of celebrities.",
            "人がフォローするのは、近くに住みがちな友人と、どこに住んでいるか分からずフォローも返さない有名人です。そのためフォロー先には両方が混ざりますが、フォロワーの多くは自分を知っている人です。廣中らは、日本のTwitterではフォロワーを使うと最もよく当たることを示しました。つまみを動かして、有名人へのフォローの割合が違う合成ネットワークを作ってみましょう。"
        ),
        sliders: vec![slider],
        finding: tr!(
            lang,
            "Majority vote is right for {follower} from followers, and for {followee} from followees.",
            "多数決の適合率は、フォロワーを使うと{follower}、フォロー先を使うと{followee}です。"
        ),
        diagram: None,
        items: vec![ReportItem::new(
            "lesson-relations",
            tr!(lang, "The four relations", "四つの関係"),
            score_table.note.clone(),
            // The method column is omitted: it is constant, and would take a third of a phone's width.
            ItemBody::Table(score_table.to_table().with_columns(&[1, 2, 3, 4])),
        )],
        exercise: tr!(
            lang,
            "Set the dial to 0%, and then to 60%. What happens to the gap in precision between followers and followees? What do followers pay for their precision?",
            "つまみを0%、次に60%にしてください。フォロワーとフォロー先の適合率の差はどうなりますか。また、フォロワーを使うことの代償は何でしょうか。"
        ),
        answer: tr!(
            lang,
            "With no celebrities the two are alike. At 60%, celebrities outvote friends among the followees, and precision falls well below the followers'. The price is coverage: more users have no follower than have no followee.",
            "有名人がいなければ両者はほぼ同じです。60%では、フォロー先の中で有名人の票が友人の票を上回り、適合率がフォロワーより大きく下がります。代償はカバー率です。フォロワーがいない人は、フォロー先がない人より多くなります。"
        ),
    })
}
