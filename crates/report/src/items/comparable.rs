//! Checks whether a run used the same area units as a paper. Only then is its accuracy comparable with the published
//! values, since accuracy rises with the size of the areas.

use idokoro_areas::{Area, AreaTable, CellSize};

/// Returns whether `areas` are Japan's municipalities and wards, as in Hironaka et al. (2017). They may be custom
/// areas, with the boundaries of any year.
pub(super) fn are_municipalities(areas: &AreaTable) -> bool {
    let coded_count = areas.iter().filter(|(_, area)| parse_municipality_number(area).is_some()).count();
    2 * coded_count > areas.len() && !areas.iter().any(|(_, area)| is_city_with_wards(area))
}

/// Returns whether `areas` are the one-degree grid cells of Ueda et al.
pub(super) fn are_one_degree_cells(areas: &AreaTable) -> bool {
    areas.iter().map(|(_, area)| area.code.clone()).eq(CellSize::ONE_DEGREE.iter_codes())
}

/// Returns the last three digits of a Japanese municipality code, which may have a check digit or lack its leading
/// zero.
fn parse_municipality_number(area: &Area) -> Option<u32> {
    let is_in_japan = (20.0..46.0).contains(&area.centre.lat) && (122.0..154.0).contains(&area.centre.lon);
    let digits: u32 = area.code.parse().ok()?;
    let code = if area.code.len() == 6 { digits / 10 } else { digits };
    let (prefecture, number) = (code / 1000, code % 1000);
    (is_in_japan && (1..=47).contains(&prefecture) && number >= 100).then_some(number)
}

/// Returns whether `area` is a designated city. Those cities and their wards are numbered from 100 to 199.
fn is_city_with_wards(area: &Area) -> bool {
    parse_municipality_number(area).is_some_and(|number| number < 200) && area.name.ja.ends_with('市')
}

#[cfg(test)]
mod tests {
    use idokoro_areas::{Atlas, Level};

    use super::*;

    #[test]
    fn accepts_only_the_area_units_of_the_papers() {
        let at_level = |level| Atlas::get_japan().merge_to_level(level);
        let gridded =
            |degrees: f64| Atlas::get_japan().to_grid(degrees.try_into().expect("the size is valid"));
        let atlases = [
            at_level(Level::Ward),
            at_level(Level::City),
            at_level(Level::Prefecture),
            gridded(1.0),
            gridded(2.0),
        ];
        let apply_predicate =
            |predicate: fn(&AreaTable) -> bool| atlases.each_ref().map(|atlas| predicate(atlas.table()));
        assert_eq!(apply_predicate(are_municipalities), [true, false, false, false, false]);
        assert_eq!(apply_predicate(are_one_degree_cells), [false, false, false, true, false]);
    }
}
