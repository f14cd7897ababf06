//! The administrative levels at which areas can be merged.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

/// The administrative level to which the areas of an atlas are merged.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Level {
    /// No merging. In Japan, the areas are municipalities and the wards of designated cities.
    #[default]
    Ward,
    /// Each designated city is one area. Tokyo's 23 special wards are municipalities and are not merged.
    City,
    /// Each parent is one area.
    Prefecture,
}
