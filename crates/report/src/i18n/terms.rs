//! The English and Japanese names of the engine's and the readers' enums.

use idokoro_areas::{BuiltIn, CellSize, Formula, Lang, Level};
use idokoro_engine::setting::Caption;
use idokoro_engine::{
    Abstention, Channel, Cutoff, DecisionRule, ErrorReference, Evidence, Fit, Interaction, MIN_EXAMPLE_COUNT,
    Method, Metric, PredictionSummary, Relation, SignificanceTest, Source, SplitBy, Stage, Task, TieBreak,
    Validation, Variant,
};
use idokoro_schema::{ColumnRole, InputKind, RowStatus, Slot};

use super::Localize;
use crate::number::{self, pluralize};
use crate::{terms, tr};

terms!(SplitBy {
    Post: "By post", "投稿単位";
    User: "By user", "ユーザー単位";
});

impl Localize for DecisionRule {
    fn localize(&self, lang: Lang) -> String {
        match self {
            Self::Area => tr!(lang, "The likeliest area", "最も確率の高いエリア"),
            Self::Distance => tr!(lang, "Least expected distance", "誤差距離の期待値が最小"),
            Self::Within(km) => tr!(lang, "Likeliest within {km} km", "{km} km以内の確率が最大"),
        }
    }
}

terms!(ErrorReference {
    Centre: "The true area's centre", "正解エリアの中心";
    Point: "The label's coordinates", "ラベルの座標";
});

terms!(Source {
    Label: "Label", "ラベル";
    Geotags: "Geotags", "位置情報";
    Profile: "Profile", "プロフィール";
    Estimate: "Estimate", "推定";
});

impl Localize for Channel {
    fn localize(&self, lang: Lang) -> String {
        match self {
            Self::Follow => tr!(lang, "follow", "フォロー"),
            Self::Direct(Interaction::Mention) => tr!(lang, "mention", "メンション"),
            Self::Direct(Interaction::Reply) => tr!(lang, "reply", "返信"),
            Self::Direct(Interaction::Quote) => tr!(lang, "quote", "引用"),
            Self::Direct(Interaction::Repost) => tr!(lang, "repost", "リポスト"),
            Self::SharedAccount => tr!(lang, "shared account", "共通のアカウント"),
        }
    }
}

terms!(Evidence {
    Neighbours: "Labelled neighbours", "ラベル付きの隣接ユーザー";
    CloseTies: "Neighbours with friends in common", "共通の友人がいる隣接ユーザー";
    LocalVoters: "Neighbours whose friends live near them", "友人が近くに住む隣接ユーザー";
    OnlyFollowers: "Followers not followed back", "片方向のフォロワー";
    OnlyFollowees: "Followees who do not follow back", "片方向のフォロー先";
    FriendsOfFriends: "Friends of friends", "友人の友人";
    EstimatedNeighbours: "Estimates of unlabelled neighbours", "ラベルのない隣接ユーザーの推定";
    Geotags: "The user's geotags", "本人の位置情報";
    Mentions: "Mentions", "メンション";
    Replies: "Replies", "返信";
    Quotes: "Quotes", "引用";
    Reposts: "Reposts", "リポスト";
    SharedAccounts: "Users who mention the same accounts", "同じアカウントに言及するユーザー";
    Profile: "The location in the profile", "プロフィールの場所";
    CoarseLabel: "A label that gives a larger place", "広い範囲を示すラベル";
    NamedPlaces: "Place names, by the gazetteer", "本文の地名（地名辞書）";
    SameNames: "Labelled posts with the same names", "同じ地名を含むラベル付き投稿";
    RecentPosts: "The author's labels close in time", "時間の近い本人のラベル付き投稿";
    AdjacentPosts: "The author's labels just before and after", "直前・直後の本人のラベル付き投稿";
    DailyRoutine: "The author's labels at this time of day", "同じ時間帯の本人のラベル付き投稿";
    AllPosts: "All of the author's labels", "本人のすべてのラベル付き投稿";
    RecentNames: "The author's place names close in time", "時間の近い本人の投稿の地名";
    AllNames: "Place names in all of their posts", "本人のすべての投稿の地名";
    Home: "The author's home", "投稿者の居住地";
    Words: "Words, as the labels place them", "単語（ラベルから学習）";
    RecentWords: "The author's words close in time", "時間の近い本人の投稿の単語";
    AllWords: "Words in the author's other posts", "本人のほかの投稿の単語";
    Crowd: "Where others were at about that time", "同じころにほかの人がいた場所";
});

terms!(Relation {
    Followee: "Followees", "フォロー先";
    Follower: "Followers", "フォロワー";
    Mutual: "Mutual", "相互";
    Linked: "Linked", "いずれか";
});

terms!(Metric {
    Precision: "Precision", "適合率";
    Recall: "Recall", "再現率";
    F1: "F1", "F値";
    Coverage: "Coverage", "カバー率";
    MeanErrorKm: "Mean error (km)", "平均誤差 (km)";
    MedianErrorKm: "Median error (km)", "誤差中央値 (km)";
    Within10Km: "Within 10 km", "10 km未満";
    Within25Km: "Within 25 km", "25 km未満";
    Within50Km: "Within 50 km", "50 km未満";
    Within161Km: "Within 161 km", "161 km未満";
    ParentPrecision: "Parent area precision", "上位エリア 適合率";
    ParentRecall: "Parent area recall", "上位エリア 再現率";
    ParentF1: "Parent area F1", "上位エリア F値";
    Accuracy: "Accuracy", "正解率";
    AccuracyWithPlaceNames: "With place names", "地名あり 正解率";
});

terms!(Abstention {
    NoLabelledNeighbour: "No labelled neighbour", "ラベル付きの隣接ユーザーなし";
    TooFewNeighbours: "Fewer neighbours than the limit", "隣接ユーザー数が下限未満";
    TooManyNeighbours: "More neighbours than the limit", "隣接ユーザー数が上限超過";
    TooFewVotes: "Fewer votes than the limit", "得票数が下限未満";
    NoTrainingLabels: "No training labels", "学習用のラベルなし";
    NoFit: "Too few links to fit the model", "モデルの当てはめに必要なリンクが不足";
    NoEvidence: "No evidence", "手がかりなし";
    NotSureEnough: "Not sure enough", "確信度が不足";
    ScatteredNeighbours: "The neighbours are too scattered", "隣接ユーザーが散らばりすぎ";
    NotInFile: "No answer in the file", "ファイルに回答なし";
    NoLabelInReach: "No link to any label", "ラベルにつながるリンクなし";
});

terms!(TieBreak {
    MoreResidents: "Tie: the area with more training users", "同点：学習ユーザーが多いエリア";
    LowerCode: "Tie: the lower code", "同点：コードが小さいエリア";
});

terms!(SignificanceTest {
    Mcnemar: "McNemar's exact test", "McNemarの正確検定";
    McnemarByUser: "McNemar's test, clustered by user", "ユーザー単位でまとめたMcNemar検定";
    PairedT: "Paired t-test over folds", "分割ごとの対応のあるt検定";
    CorrectedT: "Paired t-test with Nadeau and Bengio's correction", "Nadeau–Bengio補正つきの対応のあるt検定";
});

terms!(Stage {
    Generating: "Generating synthetic data", "合成データを生成中";
    ReadingAreas: "Reading areas", "エリアを読み込み中";
    ReadingLabels: "Reading labels", "ラベルを読み込み中";
    ReadingPosts: "Reading posts", "投稿を読み込み中";
    ReadingEdges: "Reading edges", "エッジを読み込み中";
    LoadingDictionary: "Loading the dictionary", "辞書を読み込み中";
    FindingPlaceNames: "Finding place names", "地名を抽出中";
    Linking: "Building the graph", "グラフを構築中";
    Estimating: "Estimating", "推定中";
    Hashing: "Hashing files", "ファイルのハッシュを計算中";
});

terms!(BuiltIn {
    Japan: "Japan", "日本";
    World: "World cities", "世界の都市";
});

terms!(Level {
    Ward: "Municipality and ward", "市区町村（政令市は区）";
    City: "City (wards merged)", "市（政令市の区を統合）";
    Prefecture: "Prefecture", "都道府県";
});

impl Localize for CellSize {
    fn localize(&self, lang: Lang) -> String {
        let degrees = self.to_degrees();
        tr!(lang, "Cells of {degrees}°", "{degrees}度グリッド")
    }
}

terms!(Formula {
    Hubeny: "Hubeny's formula", "ヒュベニの式";
    Geodesic: "geodesic distance", "測地線距離";
});

impl Localize for InputKind {
    fn localize(&self, lang: Lang) -> String {
        match self {
            Self::Edges => ["Edges", "エッジ"],
            Self::Labels => ["Home labels", "居住地ラベル"],
            Self::Posts => ["Posts", "投稿"],
            Self::Areas => ["Areas", "エリア"],
            Self::Bots => ["Bot list", "botの一覧"],
            Self::Profiles => ["Profiles", "プロフィール"],
            Self::Split => ["Fixed split", "固定の分割"],
            Self::Predictions(_) => ["Own answers", "独自の回答"],
        }
        .localize(lang)
    }
}

impl Localize for Slot {
    fn localize(&self, lang: Lang) -> String {
        match self {
            Self::Data(kind) => kind.localize(lang),
            Self::Predictions => InputKind::FIRST_PREDICTIONS.localize(lang),
            Self::Population => tr!(lang, "Population", "人口"),
            Self::Record => tr!(lang, "Run record", "実行記録"),
        }
    }
}

terms!(ColumnRole {
    Source: "Follower", "フォロー元";
    Target: "Followed", "フォロー先";
    User: "User", "ユーザー";
    Home: "Area", "エリア";
    Code: "Code", "コード";
    Name: "Name", "名称";
    Lat: "Latitude", "緯度";
    Lon: "Longitude", "経度";
    Parent: "Prefecture", "都道府県";
    Client: "Client", "クライアント";
    Post: "Post id", "投稿ID";
    Time: "Time", "日時";
    Date: "Date", "日付";
    Text: "Text", "本文";
    Weight: "Weight", "重み";
    Direction: "Direction", "向き";
    Repost: "Repost", "リポスト";
    Handle: "Handle", "ハンドル名";
    Mentions: "Mentions", "メンション";
    ReplyTo: "Reply to", "返信先";
    Quoted: "Quoted user", "引用元のユーザー";
    Reposted: "Reposted user", "リポスト元のユーザー";
    Location: "Profile location", "プロフィールの場所";
    Description: "Description", "自己紹介";
    Split: "Split", "分割";
    Probability: "Probability", "確率";
    Fold: "Fold", "分割の番号";
});

terms!(RowStatus {
    Kept: "kept", "採用";
    Merged: "merged", "統合";
    Remapped: "remapped", "読み替え";
    Rejected: "set aside", "除外";
});

impl Localize for Caption {
    fn localize(&self, lang: Lang) -> String {
        self[usize::from(lang == Lang::Ja)].into()
    }
}

impl Localize for Method {
    fn localize(&self, lang: Lang) -> String {
        self.get_info().title.localize(lang)
    }
}

impl Localize for Variant {
    fn localize(&self, lang: Lang) -> String {
        let method = self.method.localize(lang);
        match (self.relation, self.alpha) {
            (Some(relation), _) => format!("{method} / {}", relation.localize(lang)),
            (_, Some(alpha)) => format!("{method} (α = {})", number::format_exact(alpha)),
            _ => method,
        }
    }
}

/// The text gives the number of located cases out of all unlabelled cases.
impl Localize for PredictionSummary {
    fn localize(&self, lang: Lang) -> String {
        let (name, located) = (self.variant.localize(lang), self.placed.located_count());
        let [placed, cases] = [located, located + self.placed.unlocated].map(number::format_count);
        let sentence = match self.task {
            Task::Homes => tr!(
                lang,
                "{name} placed {placed} of {cases} unlabelled {user_noun}. ",
                "{name}：ラベルのない{cases}人のうち{placed}人を推定しました。",
                user_noun = pluralize(&cases, "user", "users")
            ),
            Task::Posts => tr!(
                lang,
                "{name} placed {placed} of {cases} {post_noun} without a geotag. ",
                "{name}：位置情報のない{cases}件のうち{placed}件を推定しました。",
                post_noun = pluralize(&cases, "post", "posts")
            ),
        };
        sentence + &self.fit.map(|fit| fit.localize(lang)).unwrap_or_default()
    }
}

impl Localize for Cutoff {
    fn localize(&self, lang: Lang) -> String {
        let [threshold, coverage] = [self.min_probability, self.coverage].map(number::format_percent);
        match self.precision.map(number::format_percent) {
            Some(precision) => tr!(
                lang,
                "Answering only when {threshold} sure covers {coverage} of those tested, and {precision} of the answers are right.",
                "確信度{threshold}以上の場合だけ答えると、評価対象の{coverage}に回答し、そのうち{precision}が正解です。"
            ),
            None => {
                tr!(lang, "No estimate is {threshold} sure.", "確信度が{threshold}以上の推定はありません。")
            }
        }
    }
}

impl Localize for Fit {
    fn localize(&self, lang: Lang) -> String {
        match *self {
            Self::Fixed => tr!(
                lang,
                "With under {MIN_EXAMPLE_COUNT} usable labels, the weights are fixed ones and the probabilities are rough.",
                "使えるラベルが{MIN_EXAMPLE_COUNT}件未満のため固定の重みを使っており、確率は目安です。"
            ),
            Self::Imported => {
                tr!(lang, "The probabilities are those in the file.", "確率はファイルの値です。")
            }
            Self::Fitted(examples) => {
                let examples = number::format_count(examples);
                tr!(
                    lang,
                    "The weights were fitted to {examples} labels.",
                    "重みは{examples}件のラベルに当てはめました。"
                )
            }
        }
    }
}

impl Localize for Validation {
    fn localize(&self, lang: Lang) -> String {
        match *self {
            Self::LeaveOneOut => tr!(lang, "leave-one-out", "一個抜き交差検証"),
            Self::Fixed => tr!(lang, "fixed split", "固定の分割"),
            Self::KFold(folds) => tr!(lang, "{folds}-fold", "{folds}分割交差検証"),
            Self::Labelled(fraction) => {
                let percent = number::format_significant(100.0 * fraction);
                tr!(lang, "{percent}% labelled", "ラベル率{percent}%")
            }
        }
    }
}
