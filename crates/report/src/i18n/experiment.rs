//! Messages for an invalid experiment configuration, which state the cause and the remedy.

use idokoro_areas::Lang;
use idokoro_engine::{Decay, ExperimentError, Method, OutOfRangeError, TooManyLabelsError, Validation};

use super::{Control, Localize};
use crate::number::{format_count, format_significant, pluralize};
use crate::tr;

impl Localize for ExperimentError {
    fn localize(&self, lang: Lang) -> String {
        let max_folds = Validation::MAX_FOLDS;
        match *self {
            Self::OutOfRange(OutOfRangeError { ref setting, min, max }) => {
                let [min_text, max_text] = [min, max].map(format_significant);
                tr!(
                    lang,
                    "Set “{setting}” to between {min_text} and {max_text}.",
                    "「{setting}」は{min_text}以上{max_text}以下にしてください。"
                )
            }
            Self::OtherTask(method, _) => tr!(
                lang,
                "{method} is a method for the other task. Choose another.",
                "{method} はもう一方の課題の手法です。別の手法を選んでください。"
            ),
            Self::NoPoints { without, labelled } => tr!(
                lang,
                "{without} of {labelled} {label_noun} came with no coordinates, so errors cannot be measured to points. Give latitudes and longitudes, or measure to centres.",
                "ラベル{labelled}件のうち{without}件に座標がないため、座標までの誤差を測れません。緯度と経度を与えるか、エリアの中心までの誤差にしてください。",
                label_noun = pluralize(labelled, "label", "labels")
            ),
            Self::NoFixedSplit => tr!(
                lang,
                "A fixed split needs a file of ids, each with train, dev or test. On the command line, write split:FILE.",
                "固定の分割には、IDごとに train、dev、test を書いたファイルが必要です。コマンドラインでは split:FILE と指定します。"
            ),
            Self::OneSidedSplit { train, test } => tr!(
                lang,
                "The split needs labels on both sides. Labels marked train: {train}; marked test: {test}.",
                "分割の両側にラベルが必要です。train のラベルは{train}件、test のラベルは{test}件です。"
            ),
            Self::UnusableName(ref name) => {
                let max_length = Method::MAX_NAME_LENGTH;
                tr!(
                    lang,
                    "“{name}” cannot name your answers. Use a name of 1 to {max_length} characters that no other method has.",
                    "「{name}」は回答の名前に使えません。ほかの手法と重ならない1〜{max_length}文字の名前にしてください。"
                )
            }
            Self::NoSuchFold { method, fold, folds } => tr!(
                lang,
                "{method} has answers for fold {fold}, and this validation's last is {folds}. Use the validation, repeats and seed that the splits were exported with.",
                "{method} には分割{fold}への回答がありますが、この検証の分割は{folds}個です。分割を書き出したときと同じ検証方法・繰り返し回数・シードにしてください。"
            ),
            Self::NoLabels => tr!(
                lang,
                "An evaluation tests methods on known homes, and no user's area is known. Add a file of labels, or posts with enough geotags. Homes can be estimated without labels: use Locate, or predict on the command line.",
                "評価には居住エリアが分かっているユーザーが必要ですが、一人もいません。ラベルのファイルか、位置情報付きの投稿を十分に含むファイルを追加してください。推定（コマンドラインでは predict）はラベルなしでも実行できます。"
            ),
            Self::NoAuthors => tr!(
                lang,
                "A split by user needs a column of users.",
                "ユーザー単位の分割にはユーザーの列が必要です。"
            ),
            Self::TooManyLabels(limit) => {
                limit.localize(lang)
                    + &tr!(
                        lang,
                        " Choose another method, or label a smaller share.",
                        "別の手法を選ぶか、ラベル率を下げてください。"
                    )
            }
            Self::TooManyEstimates { estimates, max } => {
                let [estimates, limit_text] = [estimates, max].map(format_count);
                tr!(
                    lang,
                    "This run would keep {estimates} estimates, and the limit is {limit_text}. Use fewer repeats, methods or relations.",
                    "保持する推定が{estimates}件になり、上限の{limit_text}件を超えます。繰り返し・手法・関係を減らしてください。"
                )
            }
            Self::NothingChosen => tr!(
                lang,
                "Choose at least one method, one relation and one validation, and an α for label propagation.",
                "手法・関係・検証方法をそれぞれ一つ以上選び、ラベル伝搬にはαを指定してください。"
            ),
            Self::FoldsOutOfRange { folds } => tr!(
                lang,
                "{folds} {fold_is} not possible. Use 2 to {max_folds} folds, or leave-one-out.",
                "{folds}分割はできません。分割数を2〜{max_folds}にするか、一個抜き交差検証を使ってください。",
                fold_is = pluralize(folds, "fold is", "folds are")
            ),
            Self::MoreFoldsThanLabels { folds, labelled } => {
                let fold_limit = labelled.min(max_folds as usize);
                tr!(
                    lang,
                    "There are more folds ({folds}) than labelled users ({labelled}). Use at most {fold_limit} folds, or leave-one-out.",
                    "分割数（{folds}）がラベル付きユーザー数（{labelled}）を超えています。{fold_limit}分割以下にするか、一個抜き交差検証を使ってください。"
                )
            }
            Self::ShareOutOfRange { share } => tr!(
                lang,
                "A labelled share of {share} is not possible. Use one above 0 and below 1, such as 0.1.",
                "ラベル率 {share} は指定できません。0より大きく1より小さい値（例：0.1）にしてください。"
            ),
            Self::ShareLeavesNone { share, labelled } => tr!(
                lang,
                "A share of {share} of {labelled} {label_noun}, or of their users, leaves none to train on or none to test. Use a share nearer to 0.5.",
                "ラベル{labelled}件（またはそのユーザー）にラベル率 {share} では、学習用か評価用が残りません。0.5に近い値にしてください。",
                label_noun = pluralize(labelled, "label", "labels")
            ),
            Self::RepeatsWithoutDraws => tr!(
                lang,
                "Leave-one-out and a fixed split have nothing to repeat. Use 1 repeat, or validate with kfold:K or labelled:F.",
                "一個抜き交差検証と固定の分割は繰り返せません。繰り返しを1回にするか、kfold:K か labelled:F で検証してください。"
            ),
            Self::NoExactLeaveOneOut(method) => {
                let (method, control) = (method.localize(lang), Control::Folds.format_reference(lang));
                tr!(
                    lang,
                    "{method} learns from all training labels at once here, so leave-one-out would not be exact. Validate with {control} instead.",
                    "この設定の{method}は学習ラベル全体から学習するため、一個抜き交差検証を厳密には行えません。{control} で検証してください。"
                )
            }
            Self::CrossedVoteLimits { min, max } => tr!(
                lang,
                "No user can be voted on with at most {max} {neighbour_noun} and at least {min}. Raise the most.",
                "隣接ユーザー数が{min}以上{max}以下では投票できません。上限を大きくしてください。",
                neighbour_noun = pluralize(max, "neighbour", "neighbours")
            ),
            Self::ImpossibleDecay(Decay { a, b, c }) => tr!(
                lang,
                "a = {a}, b = {b}, c = {c} give no probability. Use a > 0, b > 0 and c < 0, with a × b^c below 1.",
                "a = {a}、b = {b}、c = {c} では確率になりません。a > 0、b > 0、c < 0 かつ a × b^c < 1 にしてください。"
            ),
            Self::CannotPredict(method) => tr!(
                lang,
                "{method} reads true labels, so it cannot predict. Choose another method.",
                "{method} は正解ラベルを使うため、予測には使えません。別の手法を選んでください。"
            ),
        }
    }
}

impl Localize for TooManyLabelsError {
    fn localize(&self, lang: Lang) -> String {
        let (method, [labels, max_labels]) =
            (self.method.localize(lang), [self.labels, self.max].map(format_count));
        tr!(
            lang,
            "{method} was left out: it takes at most {max_labels} labels, and this run has {labels}.",
            "{method}は実行していません。扱えるラベルは{max_labels}件までですが、{labels}件あります。"
        )
    }
}
