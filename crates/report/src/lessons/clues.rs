//! Lesson 6: what words, mentions and a profile reveal about a home.

use std::cell::OnceCell;

use idokoro_areas::Lang;
use idokoro_engine::synth::Settings;
use idokoro_engine::{
    Data, Evidence, ExperimentConfig, Goal, Job, Method, Metric, ProgressSink, Task, Validation,
};
use idokoro_schema::{InputConfig, JobError, Source};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::resources::LessonResources;
use super::{LessonPage, LessonSettings, get_or_try_init};
use crate::items::format_synthetic_warning;
use crate::number::{format_count, format_percent};
use crate::table::TableCell;
use crate::{ItemBody, Localize, ReportItem, Table, terms, tr};

/// A source of evidence, in a dump of posts, for the home of their author.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Clue {
    /// The text of the user's posts.
    Words,
    /// The user's mentions, replies and reposts.
    Mentions,
    /// The location field of the user's profile.
    Profile,
}

idokoro_engine::impl_enum_setting!(Clue);

terms!(Clue {
    Words: "Words", "本文の言葉";
    Mentions: "Mentions", "メンション";
    Profile: "Profile", "プロフィール";
});

impl Clue {
    /// Returns the source of `evidence`. Evidence that is not in the user's own text comes from links.
    fn from_evidence(evidence: Evidence) -> Self {
        match evidence {
            Evidence::Words | Evidence::AllNames => Self::Words,
            Evidence::Profile => Self::Profile,
            _ => Self::Mentions,
        }
    }
}

/// The recall of one set of clues, at the area and prefecture levels.
#[derive(Clone, Copy)]
struct ClueRecall {
    tested_count: usize,
    area: f64,
    prefecture: f64,
}

/// A synthetic dump and its cached measurements.
#[derive(Default)]
pub(super) struct Experiment {
    dump: OnceCell<Data>,
    /// Indexed by a bit mask with one bit for each clue.
    recalls: [OnceCell<ClueRecall>; 1 << Clue::VARIANTS.len()],
}

impl Experiment {
    async fn measure_recall(
        &self,
        clues: &[Clue],
        resources: &impl LessonResources,
        progress: &impl ProgressSink,
    ) -> Result<ClueRecall, JobError> {
        let job = Job::new(Task::Homes, Goal::Predict);
        let dump = get_or_try_init(&self.dump, async || {
            let setup = InputConfig::new(Source::SyntheticDump(Settings {
                users: 3000,
                labelled: 1.0,
                ..Settings::new_sample()
            }));
            resources.load_data(&setup, &job).await
        });
        let dump = dump.await?;
        let measure = async || {
            let without = Evidence::VARIANTS
                .iter()
                .copied()
                .filter(|&kind| !clues.contains(&Clue::from_evidence(kind)));
            let validations = vec![Validation::Labelled(0.5)];
            // Without any clue the model would always abstain, so the baseline is used.
            let methods =
                if clues.is_empty() { vec![Method::MOST_COMMON] } else { job.study.methods.clone() };
            let study =
                ExperimentConfig { methods, without: without.collect(), validations, ..job.study.clone() };
            let report = dump.evaluate(&study, progress).await?.report;
            let result = &report.validation_results[0].results[0];
            let [area, prefecture] =
                [Metric::Recall, Metric::ParentRecall].map(|metric| result.get_value(metric).unwrap_or(0.0));
            Ok(ClueRecall { tested_count: result.tested, area, prefecture })
        };
        let mask = clues.iter().fold(0, |bits, &clue| bits | 1 << clue as usize);
        get_or_try_init(&self.recalls[mask], measure).await.copied()
    }

    /// Builds the lesson page for `settings.clues`.
    pub async fn build_page(
        &self,
        settings: &LessonSettings,
        lang: Lang,
        resources: &impl LessonResources,
        progress: &impl ProgressSink,
    ) -> Result<LessonPage, JobError> {
        let selected = &settings.clues;
        // The rows are: no clue, each enabled clue alone, and all enabled clues together.
        let single_clues = selected.iter().map(|&clue| vec![clue]);
        let mut rows = Vec::new();
        for clues in [Vec::new()].into_iter().chain(single_clues).chain([selected.clone()]).dedup() {
            let ClueRecall { area, prefecture, .. } =
                self.measure_recall(&clues, resources, progress).await?;
            let [area, prefecture] =
                [area, prefecture].map(|fraction| TableCell::from_number(Some(fraction), format_percent));
            rows.push(vec![
                TableCell { highlights: Some(Vec::new()), ..format_clues(&clues, lang).into() },
                area,
                prefecture,
            ]);
        }
        let current = self.measure_recall(selected, resources, progress).await?;
        let (clues, tested, [area, prefecture]) = (
            format_clues(selected, lang),
            format_count(current.tested_count),
            [current.area, current.prefecture].map(format_percent),
        );
        let number_headings = [
            tr!(lang, "Right municipality", "市区町村が正解"),
            tr!(lang, "Right prefecture", "都道府県が正解"),
        ];

        Ok(LessonPage {
            introduction: tr!(
                lang,
                "Here are the posts of 3,000 synthetic users, with no list of who follows whom. Some geotag their posts, which shows their homes. Half of those teach a model, and the other half have their geotags hidden and are guessed. Three clues are left: the words of their posts, which now and then name a place; their mentions, replies and reposts, which show whom they know; and the location in their profile, which may be vague, a joke or blank. With no clue, all that can be guessed is the place where most live.",
                "3,000人の合成ユーザーの投稿があり、フォロー関係は分かりません。一部の人は投稿に位置情報を付けているので居住地が分かります。その半数でモデルを学習し、残りの半数は位置情報を隠して当ててみます。残る手がかりは三つです。ときどき地名が出てくる本文の言葉、知り合いが分かるメンション・返信・リポスト、そして曖昧だったり冗談や空欄だったりするプロフィールの場所です。手がかりがなければ、最も人の多い場所を答えるしかありません。"
            ),
            sliders: Vec::new(),
            finding: tr!(
                lang,
                "{clues}: of {tested} users, {area} are put in the right municipality, and {prefecture} in the right prefecture.",
                "{clues}：{tested}人のうち、{area}は市区町村が、{prefecture}は都道府県が当たります。"
            ),
            diagram: None,
            items: vec![ReportItem::new(
                "lesson-clues",
                tr!(lang, "Each clue that is on, alone and together", "選んだ手がかりの単独と組み合わせ"),
                format_synthetic_warning(lang),
                ItemBody::Table(Table::new([tr!(lang, "Clues", "手がかり")], number_headings, rows)),
            )],
            exercise: tr!(
                lang,
                "Switch on each clue in turn, and then all three. Which gives away most? Someone empties their profile and never names a place: are they hidden?",
                "手がかりを一つずつ選び、最後に三つとも選んでください。最も多くを明かすのはどれでしょうか。プロフィールを空欄にし、地名も書かない人は、居住地を隠せるでしょうか。"
            ),
            answer: tr!(
                lang,
                "Here words give the municipality most often, since these users name their own town in about one post of thirty; among real users the order may differ. All three together give far more than any one. And no, they are not hidden: mentions alone seldom give the municipality, but give the prefecture for about three in ten, far more than a guess does, from what their friends tell.",
                "ここでは本文の言葉が最もよく市区町村を明かします。この合成ユーザーは30件に1件ほどの投稿で自分の町の名前を書くためで、実際のユーザーでは順序が違うかもしれません。三つを合わせると、どの一つよりもずっとよく当たります。また、隠すことはできません。メンションだけでは市区町村はめったに当たりませんが、都道府県は、友人が明かした情報から約3割が当たり、当て推量を大きく上回ります。"
            ),
        })
    }
}

fn format_clues(clues: &[Clue], lang: Lang) -> String {
    match clues {
        [] => tr!(lang, "No clue", "手がかりなし"),
        _ => clues.iter().map(|clue| clue.localize(lang)).join(" + "),
    }
}
