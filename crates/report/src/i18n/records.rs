//! Localized text for run records and replays.

use idokoro_areas::Lang;
use idokoro_schema::{
    MismatchedFile, RecordError, RecordedResult, Replay, ReplayStatus, ResultChange, VersionedComponent,
};
use itertools::Itertools;

use super::Localize;
use crate::number::format_count;
use crate::{terms, tr};

impl Localize for RecordError {
    fn localize(&self, lang: Lang) -> String {
        match self {
            Self::NotARecord { file, detail } => tr!(
                lang,
                "{file} is not an Idokoro run record ({detail}).",
                "{file} はIdokoroの実行記録ではありません（{detail}）。"
            ),
            Self::FromLaterRelease { file, release } => tr!(
                lang,
                "{file} was made by Idokoro {release}, in a newer format. Update to open it.",
                "{file} は新しい形式（Idokoro {release}）で作られています。更新してから開いてください。"
            ),
            Self::FilesDiffer(files) => files.iter().map(|file| file.localize(lang)).join("\n"),
        }
    }
}

impl Localize for MismatchedFile {
    fn localize(&self, lang: Lang) -> String {
        let (Self { given, recorded, .. }, kind) = (self, self.kind.localize(lang).to_lowercase());
        tr!(
            lang,
            "{given} differs from the file of {kind} in the record ({recorded}): their SHA-256 hashes do not match.",
            "{given} は記録された{kind}のファイル（{recorded}）と内容が異なります（SHA-256が不一致）。"
        )
    }
}

/// The text is the verdict, followed by one line for each changed result.
impl Localize for Replay {
    fn localize(&self, lang: Lang) -> String {
        let release = &self.release;
        let verdict = match self.get_status() {
            ReplayStatus::Identical if self.has_digests => tr!(
                lang,
                "Replay is identical: the files and the numbers match the record, answer for answer.",
                "同一です。ファイルと数値は、個々の推定まで記録と一致しています。"
            ),
            ReplayStatus::Identical => tr!(
                lang,
                "Replay is identical in its totals, which are all that a record of this format holds.",
                "集計値は同一です。この形式の記録には集計値だけが含まれます。"
            ),
            ReplayStatus::Revised => tr!(
                lang,
                "Idokoro has been revised since release {release} made this record.",
                "この記録（Idokoro {release}）の作成後に改訂があります。"
            ),
            ReplayStatus::Differs => tr!(
                lang,
                "Replay differs from the record that Idokoro {release} made.",
                "再現の結果が、Idokoro {release} による記録と一致しません。"
            ),
        };
        [verdict].into_iter().chain(self.changes.iter().map(|change| change.localize(lang))).join("\n")
    }
}

impl Localize for ResultChange {
    fn localize(&self, lang: Lang) -> String {
        let missing = || tr!(lang, "no such result", "結果なし");
        let [recorded, now] = [&self.recorded, &self.now]
            .map(|result| result.as_ref().map_or_else(missing, |result| result.localize(lang)));
        let method = self.is_method_revised.then(|| tr!(lang, "the method", "手法"));
        let mut revised = method.into_iter().chain(self.revised_parts.iter().map(|part| part.localize(lang)));
        let (result_id, revised) = (&self.of, revised.join(&tr!(lang, ", ", "、")));
        match self.get_status() {
            ReplayStatus::Revised => tr!(
                lang,
                "{result_id}, revised since: {revised}. Recorded: {recorded}. Now: {now}.",
                "{result_id} の改訂箇所：{revised}。記録：{recorded}。今回：{now}。"
            ),
            _ => tr!(
                lang,
                "The result for {result_id} differs. Recorded: {recorded}. Now: {now}.",
                "{result_id} の結果が一致しません。記録：{recorded}。今回：{now}。"
            ),
        }
    }
}

impl Localize for RecordedResult {
    fn localize(&self, lang: Lang) -> String {
        let [cases, answered] = [self.users, self.answered].map(format_count);
        let statistics = [
            Some(tr!(lang, "{answered} of {cases} answered", "{cases}件中{answered}件を推定")),
            self.right.map(format_count).map(|right| tr!(lang, "{right} right", "正解{right}件")),
            self.mean_error_km.map(|km| tr!(lang, "mean error {km:.3} km", "平均誤差{km:.3} km")),
            self.digest.as_ref().map(|digest| tr!(lang, "digest {digest}", "ダイジェスト{digest}")),
        ];
        statistics.into_iter().flatten().join(&tr!(lang, ", ", "、"))
    }
}

terms!(VersionedComponent {
    Reader: "the reading of files", "ファイルの読み込み";
    Japan: "the built-in areas", "内蔵のエリア";
    World: "the built-in world", "内蔵の世界のエリア";
    Dictionary: "the dictionary", "辞書";
    Corpus: "the order and splits of posts", "投稿の順序と分割";
    GraphGenerator: "the generator of graphs", "合成グラフの生成";
    PostGenerator: "the generator of posts", "合成投稿の生成";
    DumpGenerator: "the generator of dumps", "合成ダンプの生成";
});
