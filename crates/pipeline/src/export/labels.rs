//! Exports the home labels that were derived from posts.

use idokoro_areas::{AreaTable, Lang};
use idokoro_schema::IdMode;

use super::Sheet;
use super::id_mode::IdFormatter;
use crate::Label;

/// Returns one row per label, in a layout that can be read back as a labels file.
pub fn export_labels<'a>(
    labels: &'a [Label],
    areas: &'a AreaTable,
    id_mode: IdMode,
    lang: Lang,
) -> Sheet<'a> {
    let formatter = IdFormatter::for_users(id_mode);
    let rows = formatter.sort_rows(labels.iter().enumerate(), |&(index, label)| (index, &label.user)).map(
        move |(_, label)| {
            let home = &areas[label.home];
            let mut row = vec![formatter.format_cell(&label.user)];
            row.extend([&home.code, home.name.get(lang), areas[home.parent].get(lang)].map(Into::into));
            row.extend([label.posts.into(), label.posts_at_home.into(), label.was_tied.into()]);
            row
        },
    );
    let sheet = Sheet::new(["user", "area", "area_name", "parent", "posts", "posts_in_area", "tied"], rows);
    formatter.protect_id_column(
        sheet.with_row_count(labels.len()),
        0,
        labels.iter().map(|label| label.user.as_str()),
    )
}
