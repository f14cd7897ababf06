//! Localized text for the import report.

use idokoro_areas::Lang;
use idokoro_engine::homes::DatasetStats;
use idokoro_engine::posts::CorpusStats;
use idokoro_schema::{DumpStats, FileReport, ImportReport, Note, ProfileStats, Reason, RowStatus};
use itertools::Itertools;
use strum::VariantArray;

use super::Localize;
use super::controls::Control;
use crate::number::{format_count, pluralize};
use crate::{terms, tr};

terms!(Reason {
    Header: "header", "見出し行";
    Title: "above the table", "表より上の行";
    Comment: "comment", "コメント行";
    Blank: "empty row", "空行";
    NotJson: "not valid JSON", "JSONとして読めない行";
    ShortRow: "short row: too few cells", "列が足りない行";
    ExtraCells: "more cells than the table has columns", "表の列数より値が多い行";
    MissingId: "no id", "IDが空";
    RoundedId: "id rounded by a spreadsheet; export it again as text", "表計算ソフトで丸められたID（文字列として書き出し直してください）";
    GarbledId: "id is not valid text in the file's encoding", "文字コードが壊れているID";
    SelfLoop: "user follows themselves", "自分自身へのフォロー";
    RepeatedEdge: "repeats an earlier edge", "重複したエッジ";
    UnlabelledEndpoint: "has an unlabelled user, so these methods do not need it", "ラベルのないユーザーを含み、今回の手法には不要なエッジ";
    RepeatedLabel: "repeats an earlier label", "重複したラベル";
    ConflictingLabels: "user has more than one home", "居住地が複数あるユーザー";
    MissingHome: "no home", "居住地が空";
    UnknownCode: "unknown area code", "不明なエリアコード";
    BadCheckDigit: "wrong check digit", "検査数字が合わないコード";
    UnknownName: "unknown place name", "不明な地名";
    Ambiguous: "could mean more than one thing; add the prefecture, state or country, or use a code", "場所を一つに特定できません（都道府県・州・国の名前を補うかコードを使ってください）";
    SpansAreas: "covers several areas; name one, or choose a coarser level", "複数のエリアにまたがります（一つに絞るか、粒度を粗くしてください）";
    Retired: "former municipality, read as its successor", "旧市区町村を現在のエリアに読み替え";
    SmallTown: "a town of under 50,000 people, read as the nearest city", "人口5万人未満の町を最寄りの都市に読み替え";
    FarFromCities: "over 100 km from any city, read as the nearest", "どの都市からも100 km以上離れた座標を最寄りの都市に読み替え";
    BadCoordinates: "not a latitude and a longitude", "緯度・経度として読めない値";
    SwappedCoordinates: "latitude and longitude look swapped", "緯度と経度が逆のようです";
    OutsideAreas: "outside every area", "どのエリアにも含まれない座標";
    NoGeotag: "no point geotag", "地点の位置情報がない投稿";
    Bot: "posted by a bot", "botによる投稿";
    TooFewPosts: "user has too few geotagged posts", "位置情報付き投稿が少ないユーザー";
    MissingCode: "no area code", "エリアコードが空";
    Unassigned: "water, or land of no municipality", "水面または所属未定地";
    RepeatedArea: "another part of an earlier area", "既出のエリアの一部";
    RepeatedPost: "repeats an earlier post", "重複した投稿";
    ConflictingPosts: "different posts have this id", "同じIDで内容が異なる投稿";
    UnreadableTime: "time not understood, so it has no time links", "日時を読めないため時間のリンクなし";
    Repost: "a repost, whose words are not used", "リポストのため本文は不使用";
    NodeWithoutEdges: "a user without edges", "エッジのないユーザー";
    UnreadableWeight: "weight not understood, so it is 1", "重みを読めないため1とみなす";
    Coarse: "covers several areas, so it is kept coarsely: the user lives in one of them, and is not tested", "複数のエリアにまたがるため、その範囲内に住むものとして使用（評価の対象外）";
    Profile: "a profile without a post", "投稿のないプロフィール";
    RepeatedProfile: "another profile of the same user; the latest counts", "同じユーザーの別のプロフィール（最新のものを使用）";
    NoLabel: "no labelled user or post has this id", "ラベル付きのユーザー・投稿にないID";
    RepeatedId: "repeats an earlier row", "重複した行";
    Abstains: "no answer", "回答なし";
    NearestArea: "outside every area, so it counts as the nearest", "どのエリアにも含まれないため最寄りのエリアとみなす";
    DateOnly: "a date without a time, so it has no time links", "時刻がないため時間のリンクなし";
});

/// Returns the text of `reason`, followed by the setting that affects it, if there is one.
pub fn format_reason_with_remedy(reason: Reason, lang: Lang) -> String {
    let text = reason.localize(lang);
    let control = match reason {
        Reason::SpansAreas | Reason::Coarse => Control::Level.format_reference(lang),
        Reason::TooFewPosts => Control::MinPosts.format_reference(lang),
        _ => return text,
    };
    tr!(lang, "{text} ({control})", "{text}（{control}）")
}

/// The text has the value and its candidate places, without the line number.
impl Localize for Note {
    fn localize(&self, lang: Lang) -> String {
        let value = &self.value;
        let places = self
            .places
            .iter()
            .map(|place| format!("{} {}", place.code, place.name.get(lang)).trim().to_owned())
            .join(" / ");
        let quoted =
            if value.is_empty() { String::new() } else { tr!(lang, "“{value}”", "「{value}」") };
        if places.is_empty() { quoted } else { format!("{quoted} → {places}") }
    }
}

/// The text gives the row count of each status.
impl Localize for FileReport {
    fn localize(&self, lang: Lang) -> String {
        let status_counts = RowStatus::VARIANTS
            .iter()
            .filter(|&&status| status == RowStatus::Kept || self.count_rows(status) > 0)
            .map(|&status| {
                let (rows, status_name) = (format_count(self.count_rows(status)), status.localize(lang));
                tr!(lang, "{rows} {status_name}", "{status_name} {rows}")
            });
        let (rows, status_text) =
            (format_count(self.rows), status_counts.collect_vec().join(&tr!(lang, ", ", "、")));
        tr!(
            lang,
            "{rows} {row_noun}: {status_text}",
            "{rows}行：{status_text}",
            row_noun = pluralize(&rows, "row", "rows")
        )
    }
}

impl Localize for DatasetStats {
    fn localize(&self, lang: Lang) -> String {
        let [users, follows, labelled, joined] =
            [self.users, self.follows, self.labelled, self.labelled_in_graph].map(format_count);
        if self.follows == 0 {
            return tr!(
                lang,
                "{users} {user_noun}, of whom {labelled} {have} a label. There are no links among them.",
                "ユーザー{users}人、うちラベル付きは{labelled}人です。ユーザー間のリンクはありません。",
                user_noun = pluralize(&users, "user", "users"),
                have = pluralize(&labelled, "has", "have")
            );
        }
        tr!(
            lang,
            "{users} {user_noun} and {follows} {edge_noun}. {joined} of the {labelled} labelled {labelled_user_noun} {are} in the graph.",
            "ユーザー{users}人、エッジ{follows}件。ラベル付き{labelled}人のうち{joined}人がグラフに含まれます。",
            user_noun = pluralize(&users, "user", "users"),
            edge_noun = pluralize(&follows, "edge", "edges"),
            labelled_user_noun = pluralize(&labelled, "user", "users"),
            are = pluralize(&joined, "is", "are")
        )
    }
}

impl Localize for DumpStats {
    fn localize(&self, lang: Lang) -> String {
        let authors = format_count(self.authors);
        if self.link_count() == 0 {
            return tr!(
                lang,
                "The posts of {authors} {author_noun} have no mentions, replies, quotes or reposts.",
                "投稿者{authors}人の投稿に、メンション・返信・引用・リポストはありません。",
                author_noun = pluralize(&authors, "author", "authors")
            );
        }
        let [mentions, replies, quotes, reposts, joined] =
            [self.mentions, self.replies, self.quotes, self.reposts, self.links_to_authors].map(format_count);
        let links = tr!(
            lang,
            "The posts of {authors} {author_noun} have {mentions} {mention_noun}, {replies} {reply_noun}, {quotes} {quote_noun} and {reposts} {repost_noun}; {joined} of those {are} to another author.",
            "投稿者{authors}人の投稿に、メンション{mentions}件、返信{replies}件、引用{quotes}件、リポスト{reposts}件があり、うち{joined}件は他の投稿者宛てです。",
            author_noun = pluralize(&authors, "author", "authors"),
            mention_noun = pluralize(&mentions, "mention", "mentions"),
            reply_noun = pluralize(&replies, "reply", "replies"),
            quote_noun = pluralize(&quotes, "quote", "quotes"),
            repost_noun = pluralize(&reposts, "repost", "reposts"),
            are = pluralize(&joined, "is", "are")
        );
        let disputed = (self.disputed_handles > 0).then(|| {
            let handles = format_count(self.disputed_handles);
            tr!(
                lang,
                " {handles} {handle_belongs} to several accounts, and {are} joined to none.",
                "複数のアカウントが使っているハンドル名{handles}件は、どれにも対応付けていません。",
                handle_belongs = pluralize(&handles, "handle belongs", "handles belong"),
                are = pluralize(&handles, "is", "are")
            )
        });
        links + &disputed.unwrap_or_default()
    }
}

impl Localize for ProfileStats {
    fn localize(&self, lang: Lang) -> String {
        let [profiles, located, understood, copied] =
            [self.profiles, self.with_location, self.understood, self.used_as_labels].map(format_count);
        let summary = tr!(
            lang,
            "{profiles} {profile_noun}: {located} {have} a location, and {understood} of those {name_verb} a place.",
            "プロフィール{profiles}件のうち場所の記入は{located}件で、{understood}件から地名を読み取りました。",
            profile_noun = pluralize(&profiles, "profile", "profiles"),
            have = pluralize(&located, "has", "have"),
            name_verb = pluralize(&understood, "names", "name")
        );
        let copies = (self.used_as_labels > 0).then(|| {
            tr!(
                lang,
                " {copied} {are} the very text of their user's label, and {are} no evidence beside it.",
                "{copied}件はラベルと同じ文字列のため、手がかりには使いません。",
                are = pluralize(&copied, "is", "are")
            )
        });
        summary + &copies.unwrap_or_default()
    }
}

impl Localize for CorpusStats {
    fn localize(&self, lang: Lang) -> String {
        let [posts, authors, labelled, named] =
            [self.posts, self.authors, self.labelled_posts, self.with_place_names].map(format_count);
        let size = match self.authors {
            0 => tr!(
                lang,
                "{posts} {post_noun}: ",
                "投稿{posts}件。",
                post_noun = pluralize(&posts, "post", "posts")
            ),
            _ => tr!(
                lang,
                "{posts} {post_noun} by {authors} {user_noun}: ",
                "投稿{posts}件、投稿者{authors}人。",
                post_noun = pluralize(&posts, "post", "posts"),
                user_noun = pluralize(&authors, "user", "users")
            ),
        };
        let label_summary = tr!(
            lang,
            "{labelled} {have} a geotag, and {named} {name_verb} a place.",
            "位置情報付きは{labelled}件、地名を含むものは{named}件です。",
            have = pluralize(&labelled, "has", "have"),
            name_verb = pluralize(&named, "names", "name")
        );
        let no_time_note = (self.authors == 0 || self.with_time == 0).then(|| {
            tr!(
                lang,
                " Time links need both users and times, so there are none.",
                "ユーザーと日時の両方がないため、時間のリンクは使いません。"
            )
        });
        let no_text_note = (self.with_text == 0).then(|| {
            tr!(
                lang,
                " Without text there are no links by place name.",
                "本文がないため、地名のリンクは使いません。"
            )
        });
        [size, label_summary].into_iter().chain(no_time_note).chain(no_text_note).collect()
    }
}

/// Returns sentences on the size of the data and on the time zone of its timestamps.
pub(crate) fn describe_data_size(import: &ImportReport, lang: Lang) -> impl Iterator<Item = String> {
    let zone = import.get_time_zone_name();
    let time_zone =
        import.has_times().then(|| tr!(lang, "The time zone is {zone}.", "タイムゾーンは{zone}です。"));
    let assumed_zone_note =
        Some(import.zoneless_times).filter(|&times| times > 0).map(format_count).map(|times| {
            tr!(
                lang,
                "{times} {time_has} no zone, and {were} read as {zone}.",
                "タイムゾーンのない日時{times}件は{zone}の時刻とみなしました。",
                time_has = pluralize(&times, "time has", "times have"),
                were = pluralize(&times, "was", "were")
            )
        });
    let (dump, profiles) = (
        import.dump.map(|dump| dump.localize(lang)),
        import.profiles.map(|profiles| profiles.localize(lang)),
    );
    [
        import.posts.map(|posts| posts.localize(lang)),
        time_zone,
        assumed_zone_note,
        dump,
        profiles,
        import.graph_stats.map(|graph| graph.localize(lang)),
    ]
    .into_iter()
    .flatten()
}

/// Suggests the world atlas, if most of a file's coordinates are outside Japan.
fn suggest_world_atlas(import: &ImportReport, lang: Lang) -> Option<String> {
    let (file, control) = (&import.find_file_outside_japan()?.file, Control::World.format_reference(lang));
    Some(tr!(
        lang,
        "Most coordinates in {file} lie outside Japan, and were set aside. The world's cities can be the areas instead ({control}).",
        "{file} の座標の大半は日本国外のため除外しました。世界の都市をエリアにすることもできます（{control}）。"
    ))
}

/// Returns the summary and the warnings of `import`, with one message in each string.
pub fn summarize_import(import: &ImportReport, lang: Lang) -> Vec<String> {
    let ties = import.tied_homes.filter(|&tied| tied > 0).map(format_count).map(|tied| {
        tr!(
            lang,
            "For {tied} {user_noun} two areas had equally many posts, and the lower code was taken.",
            "{tied}人は投稿数が同じエリアが複数あり、コードが小さい方を採用しました。",
            user_noun = pluralize(&tied, "user", "users")
        )
    });
    let undirected = import.is_likely_undirected().then(|| {
let control = Control::Undirected.format_reference(lang);
        tr!(
            lang,
            "No follow is returned. If each row is a friendship listed once, read the edges as undirected ({control}).",
            "相互フォローが一件もありません。各行が一度だけ記録された友人関係なら、無向グラフとして読み込んでください（{control}）。"
        )
    });
    let lookalikes = (!import.lookalikes.is_empty()).then(|| {
        let pairs = import.lookalikes.iter().map(|pair| pair.join(" / ")).join(", ");
        tr!(
            lang,
            "Some ids look alike but count as different users: {pairs}.",
            "よく似たIDがありますが、別のユーザーとして扱いました：{pairs}。"
        )
    });
    describe_data_size(import, lang)
        .chain(ties)
        .chain(lookalikes)
        .chain(undirected)
        .chain(suggest_world_atlas(import, lang))
        .collect()
}

/// Describes which column of `table` was read as the population, and how many areas have a value in `residents`.
pub fn summarize_population(column: &str, residents: &[Option<u64>], lang: Lang) -> String {
    let [covered, area_count] = [residents.iter().flatten().count(), residents.len()].map(format_count);
    let people = format_count(residents.iter().flatten().sum::<u64>());
    let size = tr!(
        lang,
        "{people} {person_noun} in {covered} of {area_count} {area_noun}.",
        "{area_count}エリア中{covered}エリア、計{people}人。",
        person_noun = pluralize(&people, "person", "people"),
        area_noun = pluralize(&area_count, "area", "areas")
    );
    tr!(lang, "Population from the column “{column}”: {size}", "人口は列「{column}」から：{size}")
}
