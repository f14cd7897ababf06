//! Matches English and Japanese column names to roles.

use std::sync::LazyLock;

use foldhash::HashMap;
use idokoro_areas::fold_name;
use idokoro_schema::{ColumnRole, Columns, InputKind};
use itertools::{Itertools, iproduct};
use strum::VariantArray;

/// Returns the name stems of `role` and the suffixes that they may take, each best first. `-` means no suffix.
fn get_name_patterns(role: ColumnRole) -> (&'static str, &'static str) {
    const USER_SUFFIXES: &str =
        "idstr id - userid user nodeid node screenname username name ユーザーid ユーザー ユーザ 名";
    const TARGET_SUFFIXES: &str = "useridstr userid userids authorid screenname screennames userscreenname username usernames user users author handle";
    const OPTIONAL_TARGET_SUFFIXES: &str = "useridstr userid userids authorid screenname screennames userscreenname username usernames user users author handle -";
    const AREA_SUFFIXES: &str = "code コード cd - id name 名";
    match role {
        ColumnRole::Source => {
            ("source src from follower フォロー元 フォロワー フォローする人 始点 ソース 元", USER_SUFFIXES)
        }
        ColumnRole::Target => (
            "target dst dest destination to followee followed following follows friend \
             フォロー先 フォロイー フォローされる人 フォロー 友人 友達 終点 ターゲット 先",
            USER_SUFFIXES,
        ),
        ColumnRole::User => (
            "user ユーザー ユーザ uid author account アカウント 利用者 投稿者 screenname handle node person member id",
            USER_SUFFIXES,
        ),
        ColumnRole::Home => (
            "area municipality 市区町村 市町村 自治体 団体 全国地方公共団体 地方公共団体 行政区域 home homearea 居住地 \
             居住市区町村 city jis lg 地域 エリア code コード ward residence location place 住所 場所 \
             address 所在地 現住所 郵便番号 postalcode postcode zipcode zip label ラベル",
            AREA_SUFFIXES,
        ),
        ColumnRole::Parent => (
            "parent n03001 prefecture pref 都道府県 県 state statefp province region",
            "- name 名 code コード",
        ),
        ColumnRole::Lat => ("lat latitude 緯度 北緯 homelat intptlat y", "- deg"),
        ColumnRole::Lon => ("lon lng long longitude 経度 東経 homelon homelng intptlon x", "- deg"),
        ColumnRole::Client => ("client source クライアント app via", "- name 名"),
        ColumnRole::Post => ("post tweet status checkin 投稿 ツイート", "idstr id 番号 no -"),
        ColumnRole::Time => (
            "createdat datetime timestamp time postedat created utctime 投稿日時 日時 投稿時刻 時刻 時間 作成日時",
            "- jst utc gmt ms",
        ),
        ColumnRole::Date => ("date 日付 投稿日 年月日", "- jst utc gmt"),
        ColumnRole::Text => (
            "fulltext text rawcontent tweettext posttext 本文 テキスト 投稿内容 投稿本文 内容 content body message caption comment コメント",
            "-",
        ),
        ColumnRole::Weight => ("weight edgeweight 重み ウェイト count value", "-"),
        ColumnRole::Direction => ("type edgetype direction", "-"),
        ColumnRole::Repost => {
            ("isretweet isrepost isrt retweetedstatus retweetof repostof repost tweettype", "- id idstr")
        }
        ColumnRole::Handle => (
            "screenname userscreenname authorscreenname handle authorhandle userhandle authorusername userusername username \
             スクリーンネーム",
            "-",
        ),
        ColumnRole::Mentions => {
            ("mentions mentioned mention usermentions メンション", OPTIONAL_TARGET_SUFFIXES)
        }
        ColumnRole::ReplyTo => ("inreplyto replyto repliedto 返信先 リプライ先", OPTIONAL_TARGET_SUFFIXES),
        ColumnRole::Quoted => ("quoted quote quotedstatus", TARGET_SUFFIXES),
        ColumnRole::Reposted => ("retweeted retweet retweetedstatus reposted repost", TARGET_SUFFIXES),
        ColumnRole::Location => (
            "userlocation authorlocation profilelocation プロフィールの場所 居住地 home residence location 場所 所在地",
            "-",
        ),
        ColumnRole::Description => {
            ("userdescription authordescription userbio authorbio bio 自己紹介 プロフィール description", "-")
        }
        ColumnRole::Split => ("split set subset partition part 分割 区分", "-"),
        ColumnRole::Probability => ("probability prob proba confidence 確率 確信度", "-"),
        ColumnRole::Fold => ("fold split repeat", "-"),
        ColumnRole::Code => (
            "code n03007 keycode areacode citycode 市区町村コード 団体コード 行政区域コード コード geoid fips id area",
            "-",
        ),
        ColumnRole::Name => {
            ("name n03004 sname areaname 市区町村名 市区町村 名称 名前 city municipality", "-")
        }
    }
}

/// The roles of each normalized name, with the rank of the match. A lower rank is better.
static ROLES_BY_NAME: LazyLock<HashMap<String, Vec<(ColumnRole, usize)>>> = LazyLock::new(|| {
    let mut roles = HashMap::<_, Vec<_>>::default();
    for &role in ColumnRole::VARIANTS {
        let (stems, suffixes) = get_name_patterns(role);
        for (rank, (stem, ending)) in iproduct!(stems.split_whitespace(), suffixes.split(' ')).enumerate() {
            roles.entry(normalize_name(&format!("{stem}{ending}"))).or_default().push((role, rank));
        }
    }
    roles
});

/// Returns `name` without case, punctuation or a unit in brackets.
fn normalize_name(name: &str) -> String {
    let name = &name[..name.floor_char_boundary(200)];
    fold_name(&name.split(['(', '（', '[']).next().unwrap_or(name).replace(['_', ' ', '.'], "-"))
}

/// Returns the best column in `names` for each of `roles`. A role is omitted if two columns match equally well.
pub fn find_roles<'a>(roles: &[ColumnRole], names: impl Iterator<Item = &'a str>) -> Columns {
    let names = names.collect_vec();
    let is_gephi_table = ["Id", "Label"].iter().all(|name| names.contains(name));
    let usable = names.iter().enumerate().filter(|(_, name)| !(is_gephi_table && is_drawing_attribute(name)));
    let candidates = usable
        .filter_map(|(column, name)| Some((column, ROLES_BY_NAME.get(&normalize_name(name))?)))
        .collect_vec();
    let mut columns = Columns::new();
    for &role in roles {
        let unassigned = candidates.iter().filter(|(column, _)| !columns.values().contains(column));
        let ranked = unassigned
            .filter_map(|(column, roles)| Some((roles.iter().find(|named| named.0 == role)?.1, *column)));
        if let [(_, column)] = ranked.min_set_by_key(|&(rank, _)| rank)[..] {
            columns.insert(role, column);
        }
    }
    columns
}

/// Returns whether `name` is a drawing attribute of a node: its display label or its x or y position.
fn is_drawing_attribute(name: &str) -> bool {
    ["label", "x", "y"].iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// Returns the columns in `names` that give the home of a graph node.
pub fn find_node_location_columns<'a>(names: impl Iterator<Item = &'a str>) -> Columns {
    let names = names.map(|name| if is_drawing_attribute(name) { "" } else { name });
    find_roles(&[ColumnRole::Home, ColumnRole::Parent, ColumnRole::Lat, ColumnRole::Lon], names)
}

/// Returns whether the edge attribute `name` is the weight.
pub fn is_weight(name: &str) -> bool {
    ["weight", "edge weight"].iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// Returns whether `name` is a profile column other than the location.
pub fn is_profile_heading(name: &str) -> bool {
    const SUFFIXES: &str = "description bio followerscount friendscount followingcount statusescount followers verified \
        自己紹介 プロフィール フォロワー数 フォロー数";
    let name = normalize_name(name);
    SUFFIXES.split_whitespace().any(|ending| name.ends_with(&normalize_name(ending)))
}

/// Returns whether the column `name` indicates UTC, as `created_at_utc` and `Date (UTC)` do.
pub fn is_utc_heading(name: &str) -> bool {
    let name = name.to_lowercase();
    // "UTC+9" does not indicate UTC.
    !name.contains('+') && (name.contains("utc") || name.contains("gmt"))
}

/// Returns whether `names` include every column that `kind` requires.
pub fn is_header_for<'a>(kind: InputKind, names: impl Iterator<Item = &'a str>) -> bool {
    kind.find_missing_role(&find_roles(kind.get_main_roles(), names)).is_none()
}

/// Returns whether `name` is empty or a common auxiliary column, which is never assigned a missing role.
pub fn is_auxiliary_heading(name: &str) -> bool {
    const EXTRAS: &str =
        "weight count type time timestamp date createdat note notes index no 重み 種類 日時 日付 備考 番号";
    let name = normalize_name(name);
    name.is_empty() || EXTRAS.split(' ').any(|extra| normalize_name(extra) == name)
}
