//! Infers the input kind of a table from its header or its name.

use idokoro_schema::{ColumnRole, InputKind};

use super::MAX_HEADER_SEARCH_ROWS;
use super::names::{find_roles, is_header_for, is_profile_heading};
use crate::table::Table;

/// Returns the possible headers of `table`: the column names that its format declares, and each of its first rows.
pub fn iter_header_candidates(table: &Table) -> impl Iterator<Item = Vec<&str>> {
    let names = table.column_names.iter().map(|names| names.iter().map(String::as_str).collect());
    names.chain(table.sample.iter().take(MAX_HEADER_SEARCH_ROWS).map(|row| row.cells().collect()))
}

/// Returns whether any possible header of `table` names every column that `kind` requires.
pub fn has_header_for(table: &Table, kind: InputKind) -> bool {
    iter_header_candidates(table).any(|names| is_header_for(kind, names.into_iter()))
}

/// Returns the input kind that the first recognized header of `table` indicates.
pub fn infer_kind_from_header(table: &Table) -> Option<InputKind> {
    iter_header_candidates(table).find_map(|names| {
        let names = || names.iter().copied();
        let is_user_table =
            find_roles(&[ColumnRole::Post, ColumnRole::Text, ColumnRole::Lat], names()).is_empty();
        if is_user_table && is_header_for(InputKind::Profiles, names()) && names().any(is_profile_heading) {
            return Some(InputKind::Profiles);
        }
        let kinds =
            [InputKind::Edges, InputKind::Labels, InputKind::Areas, InputKind::Posts, InputKind::Split];
        let kind = kinds.into_iter().find(|&kind| is_header_for(kind, names()))?;
        let is_posts =
            !find_roles(&[ColumnRole::Post, ColumnRole::Time, ColumnRole::Text], names()).is_empty();
        let has_only_an_id =
            find_roles(&[ColumnRole::User], names().filter(|name| !name.eq_ignore_ascii_case("id")))
                .is_empty();
        Some(match kind {
            InputKind::Labels if is_posts => InputKind::Posts,
            InputKind::Areas if is_header_for(InputKind::Posts, names()) && is_posts => InputKind::Posts,
            InputKind::Labels
                if has_only_an_id && find_roles(InputKind::Areas.get_main_roles(), names()).len() >= 4 =>
            {
                InputKind::Areas
            }
            kind => kind,
        })
    })
}

/// Returns the input kind that a keyword in a sheet name, or in the last component of `path`, indicates.
pub fn infer_kind_from_name(path: &str) -> Option<InputKind> {
    let hints = [
        (InputKind::Areas, ".geojson .topojson"),
        (InputKind::Profiles, "profile プロフィール"),
        (InputKind::Split, "split 分割"),
        (InputKind::FIRST_PREDICTIONS, "answer predict estimate 推定 予測"),
        (InputKind::Edges, "edge follow friend network graph フォロー"),
        (InputKind::Labels, "label home 居住 ラベル"),
        (InputKind::Posts, "post tweet checkin dump 投稿"),
        (InputKind::Bots, "bot"),
    ];
    let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    let hint = hints.into_iter().find(|(_, words)| words.split(' ').any(|word| name.contains(word)));
    hint.map(|(kind, _)| kind)
}
