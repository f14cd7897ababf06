//! Detects auxiliary columns: an edge's weight and direction, and a post's interactions and author profile.

use idokoro_schema::{ColumnRole, Columns, Direction, InputKind};
use itertools::Itertools;

use super::names::find_roles;
use super::post_columns::is_profile_location;
use crate::cells::is_digits;
use crate::table::Row;

/// Adds the auxiliary roles to `columns`, even if the user selected those, because they change what a row means.
pub(super) fn add_auxiliary_roles(
    columns: &mut Columns,
    kind: InputKind,
    format_columns: Option<&Columns>,
    names: Option<&[String]>,
    body: &[&Row],
) {
    let cells = |column: usize| body.iter().map(move |row| row.get_cell(column));
    let mut found = match names {
        Some(names) => find_roles(kind.get_auxiliary_roles(), names.iter().map(String::as_str)),
        None if kind == InputKind::Edges && has_weights_in_third_column(body) => {
            [(ColumnRole::Weight, 2)].into()
        }
        None => Columns::new(),
    };
    found.retain(|&role, &mut column| match role {
        // "Type" may instead be the kind of interaction, such as a reply.
        ColumnRole::Direction => cells(column).any(|cell| Direction::from_cell(cell).is_some()),
        // "Mentions" may instead be the number of mentions.
        ColumnRole::Mentions => !(cells(column).all(is_digits) && cells(column).contains("0")),
        // "Split" may instead hold `train` or `test`.
        ColumnRole::Fold => cells(column).all(is_digits),
        ColumnRole::Location => is_profile_location(column, columns, names.unwrap_or_default(), body),
        _ => true,
    });
    found.extend(
        format_columns.into_iter().flatten().filter(|(role, _)| kind.get_auxiliary_roles().contains(role)),
    );
    for (role, column) in found {
        if !columns.values().contains(&column) {
            columns.entry(role).or_insert(column);
        }
    }
}

/// Returns whether the third column holds weights, as networkx and igraph write. Larger numbers are timestamps.
fn has_weights_in_third_column(body: &[&Row]) -> bool {
    const MAX_WEIGHT: f64 = 1e7;
    let is_weight = |row: &&Row| {
        row.width() == 3 && row.get_cell(2).parse().is_ok_and(|weight: f64| weight.abs() < MAX_WEIGHT)
    };
    10 * body.iter().filter(|row| is_weight(row)).count() > 9 * body.len()
}
