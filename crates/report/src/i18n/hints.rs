//! One-line descriptions of each method, relation and metric.

use idokoro_areas::Lang;
use idokoro_engine::{Method, Metric, Relation};

use super::{Localize, ParentTerm};
use crate::tr;

/// A technical term that has a one-line description for newcomers.
pub trait Describe: Localize {
    /// Returns the description in `lang`, without a final full stop.
    fn describe_term(&self, lang: Lang) -> String;
}

impl Describe for Method {
    fn describe_term(&self, lang: Lang) -> String {
        match self.get_info().name {
            "probability-model" => [
                "The area that makes the distances to the neighbours likeliest",
                "隣接ユーザーまでの距離が最も起こりやすくなるエリア",
            ],
            "majority-vote" => ["The area where most neighbours live", "隣接ユーザーが最も多く住むエリア"],
            "geometric-median" => [
                "The neighbour's area that is nearest to all the others",
                "他の隣接ユーザーへの距離の合計が最小のエリア",
            ],
            "random-neighbor" => {
                ["The area of one neighbour, drawn at random", "無作為に選んだ隣接ユーザーのエリア"]
            }
            "most-common" => [
                "Always the area with the most labels: the guess to beat",
                "常にラベルが最も多いエリア（比較の基準）",
            ],
            "iterated-vote" => [
                "A vote in which estimated neighbours vote too",
                "推定済みの隣接ユーザーも加えて繰り返す多数決",
            ],
            "spatial-propagation" => [
                "The geometric median for five rounds, in which estimates count too (Jurgens 2013)",
                "推定も加えて幾何中央値を5回繰り返す（Jurgens 2013）",
            ],
            "total-variation" => [
                "The same along weighted links, for users whose neighbours lie within 100 km (Compton et al. 2014)",
                "重み付きのリンクで同様に繰り返し、隣接ユーザーが100 km以内に集まる場合だけ推定（Compton et al. 2014）",
            ],
            "oracle" => [
                "The best neighbour's area, picked knowing the answer",
                "正解を見て選んだ最良の隣接ユーザーのエリア",
            ],
            "learned" | "fused" => [
                "Weighs all the evidence, and says how sure it is",
                "すべての手がかりを重み付けし、確率も出力",
            ],
            "label-propagation" => [
                "Spreads geotags along shared place names and close times",
                "共通の地名と時間の近さに沿って位置情報を伝搬",
            ],
            "time-only" => [
                "Spreads geotags along each author's timeline alone",
                "本人の投稿の時間の近さだけで位置情報を伝搬",
            ],
            "svm" => ["A classifier on the place names in the text", "本文の地名による分類器"],
            _ => self.get_info().title,
        }
        .localize(lang)
    }
}

impl Describe for Relation {
    fn describe_term(&self, lang: Lang) -> String {
        match self {
            Self::Followee => ["Those whom the user follows or mentions", "本人がフォロー・言及している相手"],
            Self::Follower => ["Those who follow or mention the user", "本人をフォロー・言及している相手"],
            Self::Mutual => ["Those linked in both directions", "双方向につながっている相手"],
            Self::Linked => ["Those linked in either direction", "どちらかの向きでつながっている相手"],
        }
        .localize(lang)
    }
}

impl ParentTerm {
    /// Returns a one-line definition of `metric`.
    pub(crate) fn describe_metric(self, metric: Metric, lang: Lang) -> String {
        let parent = self.localize(lang);
        match metric {
            Metric::Precision => {
                tr!(lang, "Of the answers given, the share that is right", "回答のうち正解の割合")
            }
            Metric::Recall | Metric::Accuracy => {
                tr!(lang, "Of all who were tested, the share placed rightly", "評価対象のうち正解の割合")
            }
            Metric::F1 => tr!(lang, "The harmonic mean of precision and recall", "適合率と再現率の調和平均"),
            Metric::Coverage => {
                tr!(
                    lang,
                    "Of all who were tested, the share that got an answer",
                    "評価対象のうち回答した割合"
                )
            }
            Metric::MeanErrorKm => {
                tr!(lang, "The average distance from answer to truth", "回答から正解までの距離の平均")
            }
            Metric::MedianErrorKm => {
                tr!(lang, "Half of the answers are nearer than this", "回答の半数はこの距離より近い")
            }
            Metric::Within10Km | Metric::Within25Km | Metric::Within50Km | Metric::Within161Km => tr!(
                lang,
                "Of all who were tested, the share placed this near",
                "評価対象のうちこの距離未満に推定できた割合"
            ),
            Metric::ParentPrecision => {
                tr!(lang, "Precision, where the right {parent} is enough", "{parent}が合えば正解とした適合率")
            }
            Metric::ParentRecall => {
                tr!(lang, "Recall, where the right {parent} is enough", "{parent}が合えば正解とした再現率")
            }
            Metric::ParentF1 => {
                tr!(lang, "F1, where the right {parent} is enough", "{parent}が合えば正解としたF値")
            }
            Metric::AccuracyWithPlaceNames => {
                tr!(lang, "Accuracy on the posts that name a place", "地名を含む投稿に限った正解率")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use idokoro_engine::Task;

    use super::*;

    #[test]
    fn describes_every_method() {
        for method in [Task::Homes, Task::Posts].into_iter().flat_map(Task::get_methods) {
            assert_ne!(method.describe_term(Lang::En), method.localize(Lang::En));
        }
    }
}
