//! The columns of the table of users or posts.

use idokoro_analysis::Place;
use idokoro_areas::{AreaTable, Lang};
use idokoro_report::items::format_area_name;
use idokoro_report::number::format_percent;
use idokoro_report::{Localize, tr};

use idokoro_protocol::{CaseRow, SortColumn};

/// A column, which is shown only if some row has a value in it.
pub struct Column {
    pub heading: String,
    pub is_number: bool,
    /// The sort key of the column. `None` if the rows cannot be sorted by it.
    pub order: Option<SortColumn>,
    pub cell: fn(&CaseRow, &AreaTable, Lang) -> Option<String>,
}

impl Column {
    fn with_sort_column(self, order: SortColumn) -> Self {
        Self { order: Some(order), ..self }
    }
}

fn format_place(place: Place, areas: &AreaTable, lang: Lang) -> Option<String> {
    match place {
        Place::Area(area) => Some(format_area_name(areas, area, lang)),
        Place::Parent(parent) => Some(areas[parent].get(lang).to_owned()),
        Place::Anywhere => None,
    }
}

pub fn list_columns(is_for_posts: bool, is_predicted: bool, lang: Lang) -> [Column; 9] {
    let text = |heading, cell| Column { heading, is_number: false, order: None, cell };
    let number = |heading, cell| Column { heading, is_number: true, order: None, cell };
    let id = if is_for_posts { tr!(lang, "Post", "投稿") } else { tr!(lang, "User", "ユーザー") };
    let estimate_column = match is_predicted {
        true => {
            text(tr!(lang, "Place", "場所"), |row, areas, lang| match (row.supported_place, row.estimate) {
                (Some(place), _) => format_place(place, areas, lang),
                (None, Ok(_)) => Some(tr!(lang, "Unclear", "絞り込めず")),
                (None, Err(reason)) => Some(reason.localize(lang)),
            })
        }
        false => text(tr!(lang, "Estimate", "推定"), |row, areas, lang| {
            Some(
                row.estimate
                    .map_or_else(|reason| reason.localize(lang), |area| format_area_name(areas, area, lang)),
            )
        }),
    };
    [
        text(id, |row, _, _| Some(row.name.clone())).with_sort_column(SortColumn::Id),
        text(tr!(lang, "Text", "本文"), |row, _, _| Some(row.text.clone()).filter(|text| !text.is_empty())),
        estimate_column.with_sort_column(SortColumn::Area),
        text(tr!(lang, "Source", "根拠"), |row, _, lang| Some(row.source?.localize(lang)))
            .with_sort_column(SortColumn::Source),
        text(tr!(lang, "Label", "ラベル"), |row, areas, lang| {
            Some(format_area_name(areas, row.truth?, lang))
        }),
        number(tr!(lang, "Error (km)", "誤差 (km)"), |row, _, _| row.error_km.map(|km| format!("{km:.1}"))),
        text(tr!(lang, "Best guess", "最有力候補"), |row, areas, lang| {
            format_place(row.best_guess?, areas, lang)
        }),
        number(tr!(lang, "Probability", "確率"), |row, _, _| Some(format_percent(row.probability?.into())))
            .with_sort_column(SortColumn::Probability),
        number(tr!(lang, "Neighbours there", "そこに住む隣接ユーザー"), |row, _, _| {
            row.votes.map(|[there, all]| format!("{there} / {all}"))
        }),
    ]
}
