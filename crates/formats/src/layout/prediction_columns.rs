//! Normalizes the column names in a file of predictions, which may also contain the true locations.

use idokoro_schema::ColumnRole;
use itertools::Itertools;

use super::names::find_roles;

/// The prefixes and suffixes that mark a predicted column. Each precedes any that is a prefix of it.
const PREDICTION_AFFIXES: [&str; 10] =
    ["prediction", "predicted", "pred", "estimated", "estimate", "est", "guess", "answer", "推定", "予測"];
const SEPARATORS: [char; 4] = ['_', '-', '.', ' '];

/// Returns `names` with `pred_lat` renamed to `lat`, and so on. If any column is marked as predicted, unmarked
/// location columns hold the truth and their names are cleared.
pub fn normalize_prediction_headings(names: &[String]) -> Vec<String> {
    let unmarked = names
        .iter()
        .map(|name| strip_prediction_affix(name).filter(|stem| is_location_heading(stem)))
        .collect_vec();
    let has_affixes = unmarked.iter().any(Option::is_some);
    let rename = |(name, unmarked): (&String, Option<String>)| match unmarked {
        Some(name) => name,
        None if has_affixes && is_location_heading(name) => String::new(),
        None => name.clone(),
    };
    names.iter().zip(unmarked).map(rename).collect()
}

fn strip_prediction_affix(name: &str) -> Option<String> {
    let name = name.to_lowercase();
    let stem =
        PREDICTION_AFFIXES.iter().find_map(|affix| name.strip_prefix(affix).or(name.strip_suffix(affix)))?;
    Some(if stem.is_empty() { "area" } else { stem.trim_matches(SEPARATORS) }.into())
}

fn is_location_heading(name: &str) -> bool {
    !find_roles(&[ColumnRole::Home, ColumnRole::Parent, ColumnRole::Lat, ColumnRole::Lon], [name].into_iter())
        .is_empty()
}
