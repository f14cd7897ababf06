//! Parsers for option values.

use std::fmt::Display;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use idokoro_areas::CellSize;
use idokoro_engine::setting::SettingValue;
use idokoro_schema::{ColumnRole, ReadOptions};
use strum::VariantArray;

/// Builds a parser that accepts the name of any variant of `T`.
pub fn build_enum_parser<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + Display + FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS.iter().map(T::to_string)).try_map(|name| name.parse::<T>())
}

/// Parses a column mapping such as `source=2,target=friend_id,header=no`.
pub fn parse_column_choice(text: &str) -> Result<ReadOptions, String> {
    let mut choice = ReadOptions::default();
    for part in text.split(',') {
        match part.split_once('=').ok_or("write ROLE=COLUMN, such as source=2,target=friend_id")? {
            ("header", flag @ ("yes" | "no")) => choice.header = Some(flag == "yes"),
            (role, column) => {
                let roles =
                    || ColumnRole::VARIANTS.iter().map(ColumnRole::to_string).collect::<Vec<_>>().join(", ");
                let role = role
                    .parse()
                    .map_err(|_| format!("“{role}” is not header=yes, header=no or one of: {}", roles()))?;
                choice.columns.insert(role, column.to_owned());
            }
        }
    }
    Ok(choice)
}

#[derive(Clone, Copy)]
pub enum Regions {
    Grid(CellSize),
    /// The atlas's areas, at the level that `--level` selects.
    Areas,
}

pub fn parse_regions(text: &str) -> Result<Regions, String> {
    match text.strip_prefix("grid:").map(f64::parse_text) {
        Some(Ok(degrees)) => {
            Ok(Regions::Grid(CellSize::try_from(degrees).map_err(|error| error.to_string())?))
        }
        _ if text == "areas" || text == "municipality" => Ok(Regions::Areas),
        _ => Err("write areas or municipality, or grid:DEGREES such as grid:1".into()),
    }
}
