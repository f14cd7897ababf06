//! The built-in atlas of Japan: the 1,892 municipalities and wards of 2024. `NOTICE.md` credits the sources.

mod doubtful;
pub mod format;
mod places;
mod postal;
mod regions;
mod rows;

use std::sync::LazyLock;

use geo::MultiPolygon;
use itertools::Itertools;

use self::format::{EncodedShape, PlaceRowKind, ShapeFile};
pub(crate) use self::places::build_places;
pub use self::postal::find_areas_by_postal_code;
pub use self::regions::{REGIONS, Region};
use self::rows::{filter_rows, format_name, to_place_ref};
pub(crate) use self::rows::{find_group, get_centre, is_designated_city};
pub use self::rows::{has_code, is_in_bounding_box};
use crate::{Area, AreaTable, Lang, ParentId};

/// The year of the municipal boundaries.
pub const BOUNDARY_YEAR: u16 = 2024;
/// The revision of the built-in areas. It increases whenever a shape, centre, population or name changes.
pub const REVISION: u32 = 2;

static SHAPES: LazyLock<ShapeFile> = LazyLock::new(|| {
    postcard::from_bytes(include_bytes!("../../data/japan-shapes.bin"))
        .expect("the built-in shapes are well formed")
});

/// Builds the table of the municipalities and wards, in code order.
pub(crate) fn build_table() -> AreaTable {
    let prefectures = filter_rows(PlaceRowKind::Prefecture).collect_vec();
    let areas = filter_rows(PlaceRowKind::Area).map(|row| {
        let parent = prefectures.partition_point(|prefecture| prefecture.code[..2] < row.code[..2]);
        Area {
            code: row.code.clone(),
            name: format_name(row),
            parent: ParentId(parent as u16),
            centre: get_centre(&row.code).expect("every built-in area has a centre"),
        }
    });
    AreaTable { areas: areas.collect(), parents: prefectures.iter().map(|row| to_place_ref(row)).collect() }
}

/// Decodes the outline of each area of [`build_table`].
pub(crate) fn decode_outlines() -> Vec<MultiPolygon> {
    SHAPES.areas.iter().map(EncodedShape::to_shape).collect()
}

pub(crate) fn get_attribution(lang: Lang) -> &'static str {
    match lang {
        Lang::Ja => "境界：気象庁の区域データ、国土交通省「位置参照情報」を加工して作成",
        Lang::En => "Boundaries derived from Japan Meteorological Agency and MLIT data",
    }
}

/// Returns the islands east of Hokkaido, which maps of Japan show but which belong to no area.
pub fn decode_backdrop() -> MultiPolygon {
    SHAPES.backdrop.to_shape()
}

/// Yields the number of towns (大字・町丁目) in each area of the atlas, capped at 250.
pub fn iter_town_counts() -> impl Iterator<Item = u32> {
    /// Kyoto and the grid cities of Hokkaido have thousands of towns of one block each.
    const MAX_TOWN_COUNT: u32 = 250;
    filter_rows(PlaceRowKind::Area).map(|row| row.towns.unwrap_or(0).min(MAX_TOWN_COUNT))
}

/// Yields each area's approximate population in thousands. It is accurate enough for a prior, not for rates.
pub(crate) fn iter_population_thousands() -> impl Iterator<Item = f32> {
    filter_rows(PlaceRowKind::Area).map(|row| row.hundreds.unwrap_or(0) as f32 / 10.0)
}
