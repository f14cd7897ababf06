//! Generates profiles in common styles. The frequencies of the styles are not based on data.

use idokoro_areas::{AreaId, AreaTable, japan};
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::phrases::{DESCRIPTIONS, UNINFORMATIVE_LOCATIONS, sample_phrase};

/// A generated profile. Either field may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntheticProfile {
    /// The free-text location field.
    pub location: String,
    /// The free-text biography.
    pub description: &'static str,
}

/// Generates the profile of a user who lives in `home`. `other_home` is a former or second home.
pub(super) fn generate_profile(
    areas: &AreaTable,
    home: AreaId,
    other_home: AreaId,
    rng: &mut ChaCha8Rng,
) -> SyntheticProfile {
    let (town, prefecture, other) =
        (&areas[home].name, &areas[areas[home].parent], &areas[areas[other_home].parent]);
    let [short_name, other_short_name] =
        [prefecture, other].map(|name| name.ja.trim_suffix(['都', '府', '県']));
    let region =
        japan::REGIONS.iter().find(|region| region.prefectures.contains(&(areas[home].parent.index() + 1)));
    let location = match rng.random_range(0..100) {
        0..8 => format!("{}{}", prefecture.ja, town.ja),
        8..12 => format!("{}の端っこ", town.ja),
        12..15 => format!("{}, {}", town.en, prefecture.en),
        15..28 => short_name.to_owned(),
        28..34 => format!("{}, Japan", prefecture.en),
        34..38 => format!("{other_short_name}→{short_name}"),
        38..40 => format!("{other_short_name}出身 {short_name}在住"),
        40..42 => format!("{short_name} / {other_short_name}"),
        42..47 => region.map_or(short_name, |region| region.name).to_owned(),
        // This profile is out of date.
        47..50 => other.ja.clone(),
        50..68 => sample_phrase(&UNINFORMATIVE_LOCATIONS, rng).to_owned(),
        _ => String::new(),
    };
    SyntheticProfile { location, description: sample_phrase(&DESCRIPTIONS, rng) }
}
