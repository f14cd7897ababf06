//! The preview of a file, which shows how it will be read.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{ColumnRole, Format, JobError, ResolvedFormat};

/// The first rows of a file, with its detected format and columns.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    /// The resolved format, or `None` if the file could not be split into rows.
    pub read_as: Option<ResolvedFormat>,
    /// The formats that the user can select for this kind of file.
    pub formats: Vec<Format>,
    /// The sheets of a workbook, the files of a zip archive, or the layers of TopoJSON.
    pub sheets: Vec<String>,
    /// The column names, or `None` if the file has no header.
    pub names: Option<Vec<String>>,
    /// The first data rows, all of the same length.
    pub rows: Vec<Vec<String>>,
    /// The 0-based column of each role.
    pub columns: BTreeMap<ColumnRole, usize>,
    /// The error that the user has to resolve with read options before the file can be loaded.
    pub problem: Option<JobError>,
}

impl Preview {
    /// Returns whether the file is usable and has no user column.
    pub fn lacks_users(&self) -> bool {
        self.problem.is_none() && !self.columns.contains_key(&ColumnRole::User)
    }
}
