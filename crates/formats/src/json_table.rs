//! Reads JSON objects or arrays as the rows of a table.

use idokoro_schema::{LineError, limits};
use indexmap::IndexSet;
use serde_json::value::RawValue;

use crate::table::{JsonValues, RawJsonObject, Row, RowKind, RowSource, format_json_value, mark_unreadable};

/// A row source whose columns are the JSON keys in order of appearance. Nested keys are named like `user.id`.
pub(crate) struct JsonTable {
    values: JsonValues,
    keys: IndexSet<String>,
}

impl JsonTable {
    /// Creates a table with one row for each of `values`.
    pub fn new(values: JsonValues) -> Self {
        Self { values, keys: IndexSet::new() }
    }
}

impl RowSource for JsonTable {
    fn read_row(&mut self, row: &mut Row) -> Result<bool, LineError> {
        let Some((number, line)) = self.values.read_next()? else { return Ok(false) };
        row.reset(number, RowKind::Data);
        let mut set = |key: String, value| {
            let column = self.keys.get_index_of(&key);
            let add_key = || (self.keys.len() < limits::MAX_COLUMNS).then(|| self.keys.insert_full(key).0);
            if let Some(column) = column.or_else(add_key) {
                row.set_cell(column, &format_json_value(value));
            }
        };
        if let Ok(object) = serde_json::from_str::<RawJsonObject>(line) {
            for (key, value) in object {
                match value.get().starts_with('{').then(|| serde_json::from_str::<RawJsonObject>(value.get()))
                {
                    Some(Ok(nested)) => {
                        nested.into_iter().for_each(|(inner, value)| set(format!("{key}.{inner}"), value))
                    }
                    _ => set(key, value),
                }
            }
        } else if let Ok(values) = serde_json::from_str::<Vec<&RawValue>>(line) {
            values
                .into_iter()
                .take(limits::MAX_COLUMNS)
                .for_each(|value| row.push(&format_json_value(value)));
        } else {
            mark_unreadable(line, row);
        }
        Ok(true)
    }

    fn get_column_names(&self) -> Option<Vec<String>> {
        (!self.keys.is_empty()).then(|| self.keys.iter().cloned().collect())
    }
}
