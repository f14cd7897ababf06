//! The notes under the map, the tables and the chart: which cases are counted, and how.

use idokoro_analysis::{CountedCases, Period, Subject};

use super::{MapSubject, PredictionContext};
use crate::items::maps::format_suppression_note;
use crate::number::{format_count, format_percent};
use crate::{Localize, tr};

impl PredictionContext<'_> {
    /// Returns the name of the time zone that periods follow.
    pub(super) fn format_zone(&self) -> String {
        match self.located.calendar.time_zone_name.as_str() {
            "Asia/Tokyo" => tr!(self.lang, "JST", "日本時間"),
            name => name.to_owned(),
        }
    }

    /// Returns whether the totals include cases whose place is not known.
    fn has_estimates(&self) -> bool {
        let is_estimated = self.get_map_subject() == MapSubject::Visitors
            || self.get_subject() == self.located.get_task_subject();
        is_estimated && self.options.selection.counted != CountedCases::Known
    }

    pub(super) fn format_map_note(&self) -> String {
        let (lang, selection) = (self.lang, self.options.selection);
        let unlocated = self
            .get_area_layout()
            .publish_unlocated(self.get_totals(self.get_period_start()))
            .map(format_count);
        let includes_unlocated =
            self.has_estimates() && self.located.has_enough_labels() && selection.min_probability <= 0.0;
        let unlocated = unlocated.map(|number| match includes_unlocated {
            true => tr!(
                lang,
                " The totals include {number} with no evidence, distributed by the known places.",
                "手がかりのない{number}件も、既知の場所の分布に基づいて含めています。"
            ),
            false => tr!(
                lang,
                " The map leaves out {number} with no place.",
                "場所のない{number}件は地図に含みません。"
            ),
        });
        self.format_note(self.get_period_start().is_some()) + &unlocated.unwrap_or_default()
    }

    /// Describes which cases are counted and how. If `is_by_period` is set, it also describes how time is divided.
    pub(super) fn format_note(&self, is_by_period: bool) -> String {
        let (lang, selection, method) =
            (self.lang, self.options.selection, self.located.variant.localize(self.lang));
        let cases = match selection.counted {
            _ if !self.has_estimates() => {
                tr!(lang, "Only known places are counted.", "既知の場所のみを集計しています。")
            }
            CountedCases::Estimated => tr!(
                lang,
                "Only estimated places are counted (method: {method}).",
                "推定した場所のみを集計しています（手法：{method}）。"
            ),
            _ => tr!(
                lang,
                "Known and estimated places are counted (method: {method}).",
                "既知の場所と推定した場所を集計しています（手法：{method}）。"
            ),
        };
        let is_partial = self.get_map_subject() == MapSubject::Visitors
            && self.located.get_task_subject() == Subject::Posts;
        let homes = is_partial.then(|| {
            tr!(lang, " Users without a known home are left out.", "居住地が不明なユーザーは含みません。")
        });
        let threshold = format_percent(selection.min_probability);
        let cutoff = (self.has_estimates() && selection.min_probability > 0.0).then(|| {
            tr!(
                lang,
                " Estimates with a probability under {threshold} are left out.",
                "確率が{threshold}未満の推定は含みません。"
            )
        });
        let correction = self.has_estimates().then(|| self.format_correction());
        let time = is_by_period.then(|| self.format_time_note());
        [Some(cases), homes, cutoff, correction, time, format_suppression_note(self.min_count, lang)]
            .into_iter()
            .flatten()
            .collect()
    }

    /// Describes how the labels correct the totals. The English text starts with a space.
    pub fn format_correction(&self) -> String {
        match (self.located.has_enough_labels(), self.located.has_label_shift()) {
            (false, _) => tr!(
                self.lang,
                " Too few places are known to correct the totals, so they have no intervals.",
                "既知の場所が少なく合計を補正できないため、信頼区間はありません。"
            ),
            (true, false) => tr!(
                self.lang,
                " Each total is a sum of probabilities, corrected with the known places.",
                "各合計は、確率の和を既知の場所で補正した値です。"
            ),
            (true, true) => tr!(
                self.lang,
                " The known places are not a random sample, so the totals are reweighted and the intervals widened.",
                "既知の場所は無作為標本ではないため、合計を重みづけで補正し、信頼区間を広げています。"
            ),
        }
    }

    fn format_time_note(&self) -> String {
        let (lang, calendar, zone) = (self.lang, &self.located.calendar, self.format_zone());
        let by_hour = self.get_period_length() == Some(Period::Hour);
        let omitted_count = calendar.undated_count + if by_hour { calendar.date_only_count } else { 0 };
        // The number of these posts may be below the suppression threshold, so a saved note omits it.
        let number = if self.min_count.is_active() {
            String::new()
        } else {
            format!(" ({})", format_count(omitted_count))
        };
        let omitted = (omitted_count > 0).then(|| {
            tr!(
                lang,
                " Posts without a time{number} are in no period, and count only under all time.",
                "日時のない投稿{number}はどの期間にも含まず、全期間でのみ集計します。"
            )
        });
        tr!(lang, " The time zone is {zone}.", "タイムゾーンは{zone}です。") + &omitted.unwrap_or_default()
    }
}
