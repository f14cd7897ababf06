//! Assigns a column to each role, from the user's selection, the column names or the column order.

use foldhash::HashSet;
use idokoro_schema::{ColumnRole, Columns, InputKind, LINK_ROLES, ReadErrorKind, ReadOptions};
use itertools::Itertools;

use super::names::{self, find_roles};
use super::post_columns::{disambiguate_post_columns, is_prose};
use crate::cells::parse_degrees;
use crate::table::Row;
use crate::times;

/// Returns whether there are at least `min_count` rows and their first column counts up from 0 or 1.
pub(super) fn has_row_numbers(rows: &[&Row], min_count: usize) -> bool {
    let numbers: Option<Vec<u64>> = rows.iter().map(|row| row.get_cell(0).parse().ok()).collect();
    numbers.is_some_and(|numbers| {
        numbers.len() >= min_count
            && numbers[0] <= 1
            && numbers.iter().tuple_windows().all(|(a, b)| a + 1 == *b)
    })
}

pub(super) fn resolve_selected_columns(
    choice: &ReadOptions,
    names: Option<&[String]>,
    width: usize,
) -> Result<Columns, ReadErrorKind> {
    let names = names.unwrap_or_default();
    let find = |(&role, requested): (&ColumnRole, &String)| {
        let by_number =
            requested.parse::<usize>().ok().filter(|number| (1..=width.max(names.len())).contains(number));
        let column =
            by_number.map(|number| number - 1).or_else(|| names.iter().position(|name| name == requested));
        Ok((role, column.ok_or_else(|| ReadErrorKind::NoSuchColumn(requested.clone()))?))
    };
    let columns: Columns = choice.columns.iter().map(find).collect::<Result<_, ReadErrorKind>>()?;
    if columns.values().all_unique() { Ok(columns) } else { Err(ReadErrorKind::ColumnUsedTwice) }
}

pub(super) fn detect_columns_by_name(
    kind: InputKind,
    names: &[String],
    body: &[&Row],
) -> Result<Columns, ReadErrorKind> {
    let cells = || names.iter().map(String::as_str);
    let mut columns = find_roles(kind.get_main_roles(), cells());
    if kind == InputKind::Posts && kind.find_missing_role(&columns).is_some() {
        // A file of posts may contain only interactions.
        columns.extend(find_roles(&LINK_ROLES, cells()));
    }
    if kind.find_missing_role(&columns).is_some() {
        let others = [InputKind::Areas, InputKind::Edges, InputKind::Labels]
            .into_iter()
            .filter(|&other| other != kind);
        if let Some(found) = others.into_iter().find(|&other| names::is_header_for(other, cells())) {
            return Err(ReadErrorKind::WrongKind { expected: kind, found });
        }
    }
    if kind == InputKind::Edges && columns.len() == 1 {
        // In "user, follower" and "user, friend", the user column is the remaining endpoint.
        let user = find_roles(
            &[ColumnRole::User],
            cells().map(|name| if name.eq_ignore_ascii_case("id") { "" } else { name }),
        );
        columns.extend(kind.find_missing_role(&columns).zip(user.into_values().next()));
    }

    if kind == InputKind::Posts {
        disambiguate_post_columns(&mut columns, names, body);
    }

    if kind == InputKind::Labels && kind.find_missing_role(&columns) == Some(ColumnRole::User) {
        // Use the only id column, such as 会員ID or respondent_id, if its values are unique.
        let is_id =
            |name: &str| ["ID", "ＩＤ", "_id", " id", "Id"].iter().any(|ending| name.ends_with(ending));
        let id_column =
            cells().positions(is_id).filter(|column| !columns.values().contains(column)).exactly_one().ok();
        let unique = id_column.filter(|&column| body.iter().map(|row| row.get_cell(column)).all_unique());
        columns.extend(unique.map(|column| (ColumnRole::User, column)));
    }

    // Unrecognized names are accepted if the unassigned columns are exactly as many as the missing roles.
    let is_unassigned =
        |column: &usize| !names::is_auxiliary_heading(&names[*column]) && !columns.values().contains(column);
    let unassigned = (0..names.len()).filter(is_unassigned).collect_vec();
    let mut completed = columns.clone();
    for &column in &unassigned {
        let Some(role) = kind.find_missing_role(&completed) else { return Ok(columns) };
        let has_degrees = body.first().is_some_and(|row| parse_degrees(row.get_cell(column)).is_some());
        if matches!(role, ColumnRole::Lat | ColumnRole::Lon) && (!has_degrees || unassigned.len() > 1) {
            return Ok(columns);
        }
        completed.insert(role, column);
    }
    Ok(completed)
}

/// Assigns roles in the default order. Returns none if the rows contradict it, so that the user is asked.
pub(super) fn detect_columns_by_position(kind: InputKind, body: &[&Row], width: usize) -> Columns {
    let columns = assign_default_order(kind, body, width);
    let filled_cell_count: usize = body.iter().map(|row| row.filled_count()).sum();
    let is_mostly_unused = kind != InputKind::Bots && 2 * columns.len() * body.len() < filled_cell_count;
    let source_column = columns.get(&ColumnRole::Source).filter(|_| width > 2);
    if is_mostly_unused || source_column.is_some_and(|&first| has_doubtful_endpoints(body, first, width)) {
        Columns::new()
    } else {
        columns
    }
}

/// Returns whether there is evidence that the two columns from `first` are not the endpoints of the edges.
fn has_doubtful_endpoints(body: &[&Row], first: usize, width: usize) -> bool {
    let values = |column: usize| body.iter().map(|row| row.get_cell(column)).collect::<HashSet<_>>();
    let is_measure = |cell: &str| {
        cell.contains([':', '/', '-']) && times::parse_time(cell).is_some()
            || cell.parse().is_ok_and(|value: f64| value.is_finite() && value.fract() != 0.0)
    };
    let has_measures =
        |column: usize| 2 * body.iter().filter(|row| is_measure(row.get_cell(column))).count() > body.len();
    if width <= first + 2 {
        return false;
    }
    // User ids occur at both endpoints, whereas an edge id never repeats.
    let [a, b, c] = [first, first + 1, first + 2].map(values);
    let later_pair_overlaps = 5 * b.intersection(&c).count() >= b.len().max(c.len());
    let is_first_unrelated = a.is_disjoint(&b) || a.len() == body.len() && b.len() < a.len() && c.len() > 5;
    has_row_numbers(body, 5)
        || has_measures(first)
        || has_measures(first + 1)
        || later_pair_overlaps && is_first_unrelated
}

fn assign_default_order(kind: InputKind, body: &[&Row], width: usize) -> Columns {
    // A sheet's table need not start in the first column.
    let first =
        (0..width).find(|&column| body.iter().any(|row| !row.get_cell(column).is_empty())).unwrap_or(0);
    let in_order = |roles: &[ColumnRole]| roles.iter().copied().zip(first..width).collect::<Columns>();
    let values = |column: usize| body.iter().filter_map(move |row| parse_degrees(row.get_cell(column)));
    let has_degrees = |column: &usize| {
        2 * values(*column).filter(|value| value.abs() <= 180.0).count() > body.len()
            && values(*column).any(|value| value.fract() != 0.0)
    };
    let coordinates = (first + 1..width).tuple_windows().find(|(a, b)| has_degrees(a) && has_degrees(b));

    match (kind, coordinates) {
        (InputKind::Labels | InputKind::Predictions(_), _)
            if coordinates.is_none_or(|(a, _)| a > first + 1) =>
        {
            in_order(&[ColumnRole::User, ColumnRole::Home])
        }
        (InputKind::Posts, None) if width == first + 2 => in_order(&[ColumnRole::User, ColumnRole::Home]),
        (InputKind::Labels | InputKind::Posts | InputKind::Predictions(_), _) => {
            // Only a longitude can exceed 90. If neither column does, the user has to select them.
            let exceeds_90 = |column| {
                2 * values(column).filter(|value| value.abs() > 90.0).count() > values(column).count()
            };
            let lat_lon = coordinates.and_then(|(a, b)| match (exceeds_90(a), exceeds_90(b)) {
                (false, true) => Some([(ColumnRole::Lat, a), (ColumnRole::Lon, b)]),
                (true, false) => Some([(ColumnRole::Lat, b), (ColumnRole::Lon, a)]),
                _ => None,
            });
            // A plain number could be an id, so a time must contain a colon.
            let find_majority_column = |predicate: fn(&str) -> bool| {
                (first + 1..width).find(|&column| {
                    2 * body.iter().filter(|row| predicate(row.get_cell(column))).count() > body.len()
                })
            };
            let time = find_majority_column(|cell| cell.contains(':') && times::parse_time(cell).is_some());
            let text = find_majority_column(|cell| is_prose(cell) && times::parse_time(cell).is_none());
            let post_columns = [(ColumnRole::Time, time), (ColumnRole::Text, text)]
                .into_iter()
                .filter(|_| kind == InputKind::Posts && lat_lon.is_some());
            let post_columns = post_columns.filter_map(|(role, column)| Some((role, column?)));
            in_order(&[ColumnRole::User])
                .into_iter()
                .chain(lat_lon.into_iter().flatten())
                .chain(post_columns)
                .collect()
        }
        (InputKind::Split, _) => in_order(&[ColumnRole::User, ColumnRole::Split]),
        (InputKind::Edges | InputKind::Areas | InputKind::Bots | InputKind::Profiles, _) => {
            in_order(kind.get_main_roles())
        }
    }
}
