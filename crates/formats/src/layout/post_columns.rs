//! Resolves the post columns whose role cannot be determined from the name alone.

use idokoro_schema::{ColumnRole, Columns};
use itertools::Itertools;

use super::names::is_profile_heading;
use crate::table::Row;

/// Corrects the roles in `columns` whose names are ambiguous, using the values in `body`.
pub(super) fn disambiguate_post_columns(columns: &mut Columns, names: &[String], body: &[&Row]) {
    if columns.contains_key(&ColumnRole::Lat) && columns.contains_key(&ColumnRole::Lon) {
        // If there are coordinates, a place name denotes only an enclosing region and is ignored.
        columns.retain(|role, _| !matches!(role, ColumnRole::Home | ColumnRole::Parent));
    }
    let has_posts = columns.contains_key(&ColumnRole::Text) || columns.contains_key(&ColumnRole::Time);
    if columns
        .get(&ColumnRole::Home)
        .is_some_and(|&place| has_posts && is_profile_location(place, columns, names, body))
    {
        columns.retain(|role, _| !matches!(role, ColumnRole::Home | ColumnRole::Parent));
    }
    let cells = |column: usize| body.iter().map(move |row| row.get_cell(column));
    // Columns named "tweet" or "投稿" may hold the text instead of the id.
    if let Some(&column) = columns.get(&ColumnRole::Post).filter(|&&column| cells(column).any(is_prose)) {
        columns.remove(&ColumnRole::Post);
        columns.entry(ColumnRole::Text).or_insert(column);
    }
    // A column named "id" is the post id, unless it is the only user column and some user has two rows.
    let is_bare_id = |name: &String| ["id", "id_str"].contains(&name.to_lowercase().as_str());
    let Some(column) =
        names.iter().rposition(is_bare_id).filter(|_| !columns.contains_key(&ColumnRole::Post))
    else {
        return;
    };
    let is_assigned = columns.values().contains(&column);
    if !is_assigned || columns.contains_key(&ColumnRole::Text) && cells(column).all_unique() {
        columns.retain(|_, other| *other != column);
        columns.insert(ColumnRole::Post, column);
    }
}

/// Returns whether the column at `place_column` is the author's profile location rather than the post's place.
pub(super) fn is_profile_location(
    place_column: usize,
    columns: &Columns,
    names: &[String],
    body: &[&Row],
) -> bool {
    let name = names[place_column].to_lowercase();
    let is_named = |words: &[&str]| words.iter().any(|word| name.starts_with(word));
    if is_named(&["home", "residence", "居住", "user", "author", "profile", "プロフィール"]) {
        return true;
    }
    if !is_named(&["location", "場所"]) {
        return false;
    }
    let rows_with_place = body.iter().filter(|row| !row.get_cell(place_column).is_empty());
    let by_author = rows_with_place
        .filter_map(|row| Some((row.get_cell(*columns.get(&ColumnRole::User)?), row.get_cell(place_column))))
        .into_group_map();
    let repeat_authors = by_author.values().filter(|places| places.len() > 1).collect_vec();
    // Few users edit their profile during a collection period, whereas many travel.
    let varying_author_count = repeat_authors.iter().filter(|places| !places.iter().all_equal()).count();
    if repeat_authors.is_empty() {
        names.iter().any(|name| is_profile_heading(name))
    } else {
        10 * varying_author_count <= repeat_authors.len()
    }
}

pub(super) fn is_prose(cell: &str) -> bool {
    cell.contains(' ') || cell.chars().any(|c| ('ぁ'..='ん').contains(&c))
}
