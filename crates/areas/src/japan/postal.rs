//! Maps Japan Post's postal codes to municipalities.

use std::sync::LazyLock;

use super::format::{PlaceRowKind, PostalFile};
use super::rows::filter_rows;

/// Sorted pairs of a postal code and an area code. A few postal codes cover two areas.
static CODES: LazyLock<Vec<(u32, &str)>> = LazyLock::new(|| {
    let file: PostalFile = postcard::from_bytes(include_bytes!("../../data/japan-postal.bin"))
        .expect("the built-in postal codes are well formed");
    let by_area = file.areas.iter().zip(filter_rows(PlaceRowKind::Area));
    let mut codes: Vec<_> = by_area
        .flat_map(|(codes, row)| codes.to_numbers().into_iter().map(|code| (code, row.code.as_str())))
        .collect();
    codes.sort_unstable();
    codes
});

/// Returns the codes of the areas that `postal_code` covers, or an empty list if it is not in use.
pub fn find_areas_by_postal_code(postal_code: u32) -> Vec<&'static str> {
    let start = CODES.partition_point(|&(code, _)| code < postal_code);
    CODES[start..].iter().take_while(|&&(code, _)| code == postal_code).map(|&(_, area)| area).collect()
}
