//! Sentences that summarize a prediction's cases and its measured accuracy.

use idokoro_analysis::{Accuracy, CaseCounts, CorrectCounts, Place};
use idokoro_engine::Task;

use super::PredictionContext;
use crate::items::format_area_name;
use crate::number::{format_count, format_percent, format_significant, pluralize};
use crate::{Localize, ParentTerm, tr};

impl PredictionContext<'_> {
    /// Describes how many cases in `stats` have a known place, and for how many others the evidence supports one.
    pub fn format_headline(&self, stats: CaseCounts) -> String {
        let lang = self.lang;
        let [all, known] = [stats.total_count(), stats.known].map(format_count);
        let known = match self.located.data.get_task() {
            Task::Homes => tr!(
                lang,
                "The home is known for {known} of {all} {users}.",
                "{all}人中{known}人の居住地が既知です。",
                users = pluralize(&all, "user", "users")
            ),
            Task::Posts => tr!(
                lang,
                "The place is known for {known} of {all} {posts}.",
                "{all}件中{known}件の発信地が既知です。",
                posts = pluralize(&all, "post", "posts")
            ),
        };
        let unclear_count =
            stats.total_count() - stats.known - stats.supported_areas - stats.supported_parents;
        let counts = [stats.supported_areas, stats.supported_parents, unclear_count];
        let ([areas, parents, unclear], parent) =
            (counts.map(format_count), ParentTerm::from_areas(self.located.get_areas()).localize(lang));
        let clauses = match self.located.variant.method.get_info().gives_probabilities {
            true => [
                tr!(lang, "points to an area for {areas}", "エリアまで絞り込めるものが{areas}件"),
                tr!(lang, "points to a {parent} for {parents}", "{parent}まで絞り込めるものが{parents}件"),
                tr!(lang, "is too weak for {unclear}", "手がかりが足りないものが{unclear}件"),
            ],
            false => [
                tr!(lang, "gives a guess for {areas}", "推定があるものが{areas}件"),
                String::new(),
                tr!(lang, "gives no guess for {unclear}", "推定がないものが{unclear}件"),
            ],
        };
        let clauses =
            clauses.into_iter().zip(counts).filter(|&(_, count)| count > 0).map(|(clause, _)| clause);
        let clauses = clauses.collect::<Vec<_>>();
        let others = match clauses.split_last() {
            None => return known,
            Some((last, [])) => last.clone(),
            Some((last, first)) => first.join(&tr!(lang, ", ", "、")) + &tr!(lang, " and {last}", "、{last}"),
        };
        tr!(lang, "{known} Of the rest, the evidence {others}.", "{known}残りは、{others}です。")
    }

    /// Describes the accuracy of the top prediction on held-out labels, against a constant baseline.
    ///
    /// Returns an empty string if every case in `stats` has a known place.
    pub fn format_accuracy(&self, stats: CaseCounts) -> String {
        let lang = self.lang;
        match self.located.measure_accuracy(self.options.selection) {
            _ if stats.known == stats.total_count() => String::new(),
            Some(accuracy) => self.format_measured_accuracy(accuracy),
            None => tr!(
                lang,
                "There are too few known places to check the estimates against.",
                "既知の場所が少ないため、推定の精度は確認できません。"
            ),
        }
    }

    fn format_measured_accuracy(&self, accuracy: Accuracy) -> String {
        let (lang, areas) = (self.lang, self.located.get_areas());
        let [tested, answered] = [accuracy.tested_count, accuracy.predicted_count].map(format_count);
        let overview = tr!(
            lang,
            "As a check, {tested} known places were hidden in turn, and {answered} of them got a best guess.",
            "確認のため既知の{tested}件を順に伏せて推定したところ、{answered}件で候補が得られました。"
        );
        let compare = |correct: CorrectCounts| {
            let (level, baseline) = match correct.baseline {
                Place::Area(area) => (tr!(lang, "area", "エリア"), format_area_name(areas, area, lang)),
                Place::Parent(parent) => {
                    (ParentTerm::from_areas(areas).localize(lang), areas[parent].get(lang).to_owned())
                }
                Place::Anywhere => return None,
            };
            let [accuracy_text, constant] = [correct.count, correct.baseline_count]
                .map(|count| format_percent(count as f64 / accuracy.predicted_count as f64));
            Some(tr!(
                lang,
                " The {level} was right for {accuracy_text}, against {constant} for always answering “{baseline}”.",
                "{level}の正解率は{accuracy_text}でした（常に「{baseline}」と答えた場合は{constant}）。"
            ))
        };
        let has_parents = areas.iter_parent_ids().len() < areas.len();
        let levels =
            [accuracy.areas, accuracy.parents.filter(|_| has_parents)].map(|it| it.and_then(compare));
        let distance = accuracy.median_error_km.filter(|&km| km > 0.0).map(format_significant).map(|km| {
            tr!(lang, " Half of the guesses were within {km} km.", "半数は誤差{km} km以内でした。")
        });
        [Some(overview)].into_iter().chain(levels).chain([distance]).flatten().collect()
    }
}
