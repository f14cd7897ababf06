//! Error messages for an invalid fixed split or predictions file.

use idokoro_areas::Lang;
use idokoro_schema::BenchmarkError;

use super::Localize;
use crate::tr;

impl Localize for BenchmarkError {
    fn localize(&self, lang: Lang) -> String {
        match self {
            Self::DisjointIds { given, labelled } => {
                let [given, labelled] = [given, labelled].map(|ids| ids.join(", "));
                tr!(
                    lang,
                    "no id is that of a labelled user or post. These look like {given}, and those like {labelled}. Write them as the export of the splits does.",
                    "ラベル付きのユーザーや投稿のIDが一つもありません。このファイルのIDは {given}、ラベル側は {labelled} のような形です。分割の書き出しと同じ表記にしてください。"
                )
            }
            Self::UnknownPartition(value) => tr!(
                lang,
                "“{value}” is no part of a split. Write train, dev or test.",
                "「{value}」は分割の区分ではありません。train、dev、test のいずれかにしてください。"
            ),
            Self::ConflictingPartitions(id) => tr!(
                lang,
                "“{id}” is in two parts of the split. If the file has several folds, keep the rows of one.",
                "「{id}」が分割の二つの区分にあります。複数の分割を含むファイルなら、一つの分割の行だけを残してください。"
            ),
            Self::ConflictingPredictions(id) => tr!(
                lang,
                "“{id}” has two different answers. Keep one method to a file, and tell answers for several splits apart by a column “fold”.",
                "「{id}」に異なる回答が二つあります。ファイルは手法ごとに分け、複数の分割への回答は「fold」列で区別してください。"
            ),
            Self::NotAProbability(value) => tr!(
                lang,
                "“{value}” is no probability. Write a number from 0 to 1, or leave it empty.",
                "「{value}」は確率ではありません。0以上1以下の数にするか、空欄にしてください。"
            ),
            Self::NotAFold(value) => tr!(
                lang,
                "“{value}” is no fold. They count from 1, as in the export of the splits.",
                "「{value}」は分割の番号ではありません。分割の書き出しと同じく1から数えます。"
            ),
        }
    }
}
